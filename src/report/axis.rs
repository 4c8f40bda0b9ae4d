//! A plot's axis: where a value lies on it, and its ticks.

use crate::lab::comparison::Measure;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Axis {
    pub label: String,
    pub scale: Scale,
    /// The ends, as places. On a log scale a place is the logarithm of the value.
    pub range: [f64; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scale {
    Whole,
    Percent,
    LogCount,
    LogSeconds,
    /// The names stand at 0, 1, 2 and so on.
    Names(Vec<String>),
}

impl Axis {
    pub fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale, range: [0.0, 1.0] }
    }

    pub fn of_measure(measure: Measure, length_unit: &str) -> Self {
        match measure {
            Measure::Length => Self::new(format!("{} ({length_unit})", measure.noun()), Scale::Whole),
            Measure::Nodes => Self::new(measure.noun(), Scale::LogCount),
            Measure::Time | Measure::Cpu => Self::new(measure.noun(), Scale::LogSeconds),
        }
    }

    pub fn is_log(&self) -> bool {
        matches!(self.scale, Scale::LogCount | Scale::LogSeconds)
    }

    pub fn place(&self, value: f64) -> f64 {
        match self.scale {
            Scale::LogCount => value.max(Measure::Nodes.floor()).log10(),
            Scale::LogSeconds => value.max(Measure::Time.floor()).log10(),
            _ => value,
        }
    }

    /// Sets the range to hold `places`, with a margin.
    pub(super) fn fit(&mut self, places: impl Iterator<Item = f64>) {
        let ends = places.fold(None, |ends: Option<[f64; 2]>, at| {
            Some(ends.map_or([at; 2], |[low, high]| [low.min(at), high.max(at)]))
        });
        let [low, high] = ends.unwrap_or([0.0, 1.0]);
        let least = if self.is_log() { 0.05 } else { 0.5 };
        let margin = ((high - low) * 0.04).max(if low == high { 0.6 } else { least });
        self.range = match &self.scale {
            Scale::Percent => [0.0, 103.0],
            Scale::Names(names) => [-0.5, names.len() as f64 - 0.5],
            _ => [low - margin, high + margin],
        };
    }

    /// At most about `room` round places between `low` and `high`.
    pub fn ticks(&self, [low, high]: [f64; 2], room: usize) -> Vec<f64> {
        let room = room.max(2) as f64;
        let mut ticks = match &self.scale {
            Scale::Names(names) => {
                multiples(low.max(0.0), high.min(names.len() as f64 - 1.0), ((high - low) / room).ceil())
            }
            Scale::Whole => multiples(low.max(0.0), high, round_step((high - low) / room).max(1.0)),
            Scale::Percent => multiples(low.max(0.0), high.min(100.0), round_step((high - low) / room)),
            _ if high - low < 0.9 => {
                let [low, high] = [low, high].map(|place| 10_f64.powf(place));
                let step = round_step((high - low) / room * 1.5).max(if self.scale == Scale::LogCount {
                    1.0
                } else {
                    0.0
                });
                multiples(low, high, step).into_iter().map(f64::log10).collect()
            }
            _ if (high - low) * 3.0 <= room.clamp(5.0, 7.0) => {
                let within = |decade: f64| [1.0, 2.0, 5.0].map(|digit: f64| decade + digit.log10());
                multiples(low.floor(), high, 1.0).into_iter().flat_map(within).collect()
            }
            _ => multiples(low, high, ((high - low) / room).ceil()),
        };
        ticks
            .retain(|place| (low..=high).contains(place) && (self.scale != Scale::LogCount || *place >= 0.0));
        ticks
    }

    /// The value at a place, short enough for a tick.
    pub fn show(&self, place: f64) -> String {
        let scaled = |value: f64, units: &[(f64, &str)]| {
            let (size, unit) = units.iter().rfind(|(size, _)| value >= size * 0.9999).unwrap_or(&units[0]);
            format!("{}{unit}", short(value / size))
        };
        match &self.scale {
            Scale::Whole => short(place),
            Scale::Percent => format!("{}%", short(place)),
            Scale::Names(names) => names.get(place.round() as usize).cloned().unwrap_or_default(),
            Scale::LogSeconds => scaled(10_f64.powf(place), &[(1e-6, " µs"), (1e-3, " ms"), (1.0, " s")]),
            Scale::LogCount => {
                scaled(10_f64.powf(place), &[(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")])
            }
        }
    }
}

/// Up to three decimals, with no trailing zeros.
fn short(value: f64) -> String {
    format!("{:.3}", value + 0.0).trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The least of 1, 2 or 5 times a power of ten that is at least `step`.
pub(crate) fn round_step(step: f64) -> f64 {
    let power = 10_f64.powf(step.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|round| *round >= step)
        .unwrap_or(10.0 * power)
}

fn multiples(low: f64, high: f64, step: f64) -> Vec<f64> {
    let first = (low / step).ceil();
    (0..200).map(|index| (first + f64::from(index)) * step).take_while(|place| *place <= high).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, range: [f64; 2]) -> String {
        let axis = Axis::new("", scale);
        axis.ticks(range, 7).into_iter().map(|place| axis.show(place)).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn ticks_are_round_at_every_zoom() {
        assert_eq!(labels(Scale::LogSeconds, [-4.2, 0.1]), "100 µs, 1 ms, 10 ms, 100 ms, 1 s");
        assert_eq!(labels(Scale::LogCount, [2.5, 4.1]), "500, 1k, 2k, 5k, 10k");
        assert_eq!(labels(Scale::LogCount, [3.1, 3.5]), "1.5k, 2k, 2.5k, 3k");
        assert_eq!(labels(Scale::Whole, [-0.5, 2.5]), "0, 1, 2");
        assert_eq!(labels(Scale::Percent, [0.0, 103.0]), "0%, 20%, 40%, 60%, 80%, 100%");
        assert_eq!(labels(Scale::Percent, [5.0, 5.0]), "");
    }
}
