//! The plots of a comparison. None drops a run that did not finish, unless its caption says so.

use std::collections::BTreeMap;

use super::axis::{Scale, round_step};
use super::plot::{Point, shortened};
use super::{Axis, Mark, Plot, Report, Series};
use crate::lab::comparison::statistics::{censored_median, mean};
use crate::lab::comparison::{Measure, Run};

const MAX_BINS: f64 = 40.0;
const ANYTIME_SAMPLES: u32 = 120;

impl Report {
    /// Every plot that has something to show, with a scatter for each of `pairs`.
    pub fn plots(&self, pairs: impl IntoIterator<Item = [usize; 2]>) -> Vec<Plot> {
        let mut plots = vec![Some(self.ecdf())];
        plots.extend(pairs.into_iter().map(|pair| Some(self.scatter(pair))));
        plots.extend([self.against_setting(), self.against_depth()]);
        // A puzzle whose solutions all have one length has nothing to say about it.
        let mut lengths = self.comparison.runs().iter().filter_map(|run| run.length);
        if lengths.next().is_some_and(|first| lengths.any(|length| length != first)) {
            plots.extend([Some(self.histogram()), Some(self.length_against_time()), self.anytime()]);
        }
        plots.into_iter().flatten().filter(|plot| !plot.is_empty()).collect()
    }

    fn axis(&self, measure: Measure) -> Axis {
        Axis::of_measure(measure, &self.comparison.length_unit)
    }

    /// One entrant's runs, with their indexes.
    fn runs_of(&self, entrant: usize) -> impl Iterator<Item = (usize, &Run)> {
        self.comparison.range_of(entrant).zip(self.comparison.runs_of(entrant))
    }

    fn series_of_each(&self, mark: Mark, points: impl Fn(usize) -> Vec<Point>) -> Vec<Series> {
        let entrants = self.comparison.entrants.iter().enumerate();
        entrants.map(|(index, entrant)| Series::new(&entrant.label, index, mark, points(index))).collect()
    }

    fn plot(
        &self,
        id: &str,
        name: &'static str,
        title: String,
        caption: &str,
        [x, y]: [Axis; 2],
        series: Vec<Series>,
    ) -> Plot {
        let mut caption = caption.to_owned();
        let entrants = &self.comparison.entrants;
        if (x.scale == Scale::LogCount || y.scale == Scale::LogCount)
            && entrants.iter().any(|entrant| entrant.node != entrants[0].node)
        {
            caption += " These solvers count different things as a node.";
        }
        Plot { id: id.to_owned(), name, title, caption, x, y, series }.fitted()
    }

    fn ecdf(&self) -> Plot {
        let (measure, x) = (self.measure, self.axis(self.measure));
        let spent = self.comparison.runs().iter().filter_map(|run| measure.spent(run));
        let end = x.place(spent.fold(0.0, f64::max));
        let series = self.series_of_each(Mark::Steps, |entrant| {
            let share = 100.0 / self.comparison.runs_of(entrant).len() as f64;
            let mut costs: Vec<(f64, usize)> = self
                .runs_of(entrant)
                .filter_map(|(index, run)| Some((x.place(measure.of(run)?), index)))
                .collect();
            costs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let start = Point { at: [costs.first().map_or(end, |(cost, _)| *cost), 0.0], run: None };
            let finish =
                (share.is_finite()).then_some(Point { at: [end, share * costs.len() as f64], run: None });
            let step = |((cost, index), rank): ((f64, usize), u32)| Point {
                at: [cost, share * f64::from(rank)],
                run: Some(index),
            };
            finish
                .and(Some(start))
                .into_iter()
                .chain(costs.into_iter().zip(1..).map(step))
                .chain(finish)
                .collect()
        });
        let caption = "Each curve rises by one step for each run that finished, and ends at the solver's coverage. Higher and further left is better.";
        let axes = [x, Axis::new("runs finished", Scale::Percent)];
        self.plot("ecdf", "ECDF", format!("Runs finished, by {}", measure.noun()), caption, axes, series)
    }

    fn scatter(&self, pair: [usize; 2]) -> Plot {
        let (measure, axis) = (self.measure, self.axis(self.measure));
        let costs = self.comparison.pairs(pair, measure);
        let spent =
            costs.iter().flatten().filter_map(|cost| measure.spent(&self.comparison.runs()[cost.run]));
        let [low, high] = spent
            .map(|value| axis.place(value))
            .fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        let [low, high] = if low <= high { [low, high] } else { [0.0, 1.0] };
        let border = high + ((high - low) * 0.06).max(if axis.is_log() { 0.1 } else { 1.0 });
        let (mut finished, mut unfinished) = (Vec::new(), Vec::new());
        for both in &costs {
            let at = both.map(|cost| cost.value.map_or(border, |value| axis.place(value)));
            // The costlier of the two is the one that calls for an explanation.
            let point = Point { at, run: Some(both[usize::from(at[1] > at[0])].run) };
            if at.contains(&border) { &mut unfinished } else { &mut finished }.push(point);
        }
        let guide = |corners: &[[f64; 2]]| {
            Series::new("", 0, Mark::Guide, corners.iter().map(|at| Point { at: *at, run: None }).collect())
        };
        let top = if unfinished.is_empty() { high } else { border };
        let mut series =
            vec![guide(&[[low, low], [top, top]]), Series::new("both finished", 0, Mark::Dots, finished)];
        if !unfinished.is_empty() {
            series.push(guide(&[[low, border], [border, border], [border, low]]));
            series.push(Series::new("unfinished, on the border", 1, Mark::Crosses, unfinished));
        }
        let names = pair.map(|entrant| shortened(&self.comparison.entrants[entrant].label));
        let caption = format!(
            "One point for each instance. Above the diagonal {} did better; below it, {}.",
            names[0], names[1]
        );
        let axes = names.map(|name| Axis { label: format!("{name}: {}", axis.label), ..axis.clone() });
        let id = format!("scatter-{}-{}", pair[0] + 1, pair[1] + 1);
        self.plot(
            &id,
            "Scatter",
            format!("Two solvers' {}, instance by instance", measure.noun()),
            &caption,
            axes,
            series,
        )
    }

    fn histogram(&self) -> Plot {
        let lengths = || self.comparison.runs().iter().filter_map(|run| run.length);
        let spread = lengths().max().unwrap_or(0) - lengths().min().unwrap_or(0) + 1;
        let bin = round_step(f64::from(spread) / MAX_BINS).max(1.0);
        let mut bins: Vec<BTreeMap<u32, (f64, usize)>> =
            vec![BTreeMap::new(); self.comparison.entrants.len()];
        let runs = self.comparison.runs();
        for (index, run) in runs.iter().enumerate() {
            let Some(length) = run.length else { continue };
            let (count, slowest) = bins[run.entrant].entry(length / bin as u32).or_insert((0.0, index));
            *count += 1.0;
            *slowest = if run.seconds > runs[*slowest].seconds { index } else { *slowest };
        }
        // Solvers far apart in length need not make room for each other.
        let sharers = |number: &u32, before: usize| {
            bins[..before].iter().filter(|own| own.contains_key(number)).count() as f64
        };
        let crowd = bins
            .iter()
            .flat_map(BTreeMap::keys)
            .map(|number| sharers(number, bins.len()))
            .fold(1.0, f64::max);
        let width = 0.86 * bin / crowd;
        let series = self.series_of_each(Mark::Bars { width }, |entrant| {
            let bar = |(number, (count, slowest)): (&u32, &(f64, usize))| {
                let shift = sharers(number, entrant) - (sharers(number, bins.len()) - 1.0) / 2.0;
                let centre = f64::from(*number) * bin + (bin - 1.0) / 2.0;
                Point { at: [centre + shift * width, *count], run: Some(*slowest) }
            };
            bins[entrant].iter().map(bar).collect()
        });
        let binning = if bin > 1.0 { format!(", in bins of {bin}") } else { String::new() };
        let caption = format!(
            "How many runs found a solution of each length{binning}. Runs with no solution are not shown."
        );
        let axes = [self.axis(Measure::Length), Axis::new("runs", Scale::Whole)];
        let mut plot = self.plot("lengths", "Lengths", "Solution lengths".to_owned(), &caption, axes, series);
        plot.y.range[0] = 0.0;
        plot.x.range = [plot.x.range[0] - width / 2.0, plot.x.range[1] + width / 2.0];
        plot
    }

    fn length_against_time(&self) -> Plot {
        let x = self.axis(Measure::Time);
        let series = self.series_of_each(Mark::Dots, |entrant| {
            let dot = |(index, run): (usize, &Run)| {
                Some(Point { at: [x.place(run.seconds), run.length?.into()], run: Some(index) })
            };
            self.runs_of(entrant).filter_map(dot).collect()
        });
        let caption = "One point for each solution. Lower and further left is better. Runs with no solution are not shown.";
        self.plot(
            "length-time",
            "Length, time",
            "Length against time".to_owned(),
            caption,
            [x, self.axis(Measure::Length)],
            series,
        )
    }

    /// Only if some solver improved on its first solution.
    fn anytime(&self) -> Option<Plot> {
        let runs = self.comparison.runs();
        runs.iter().find(|run| run.improvements.len() > 1)?;
        let x = self.axis(Measure::Time);
        let end = x.place(runs.iter().map(|run| run.seconds).fold(0.0, f64::max));
        let series = self.series_of_each(Mark::Steps, |entrant| {
            let solved = || self.comparison.runs_of(entrant).iter().filter(|run| run.length.is_some());
            let firsts = solved().filter_map(|run| run.improvements.first());
            let Some(start) = firsts.map(|first| x.place(first.seconds)).reduce(f64::max) else {
                return Vec::new();
            };
            let sample = |step: u32| {
                let at = start + (end - start) * f64::from(step) / f64::from(ANYTIME_SAMPLES);
                let by = 10_f64.powf(at) * (1.0 + 1e-9);
                let best = |run: &Run| {
                    Some(f64::from(run.improvements.iter().rfind(|found| found.seconds <= by)?.length))
                };
                Some(Point { at: [at, mean(solved().filter_map(best))?], run: None })
            };
            (0..=ANYTIME_SAMPLES).filter_map(sample).collect()
        });
        let caption = "The mean length of the best solution so far, over the runs that found one, from the moment that they all had.";
        let y = Axis::new(format!("mean best length ({})", self.comparison.length_unit), Scale::Whole);
        Some(self.plot(
            "anytime",
            "Best so far",
            "Best length against time".to_owned(),
            caption,
            [x, y],
            series,
        ))
    }

    /// Against the walk's length or, where positions have none, the solution's.
    fn against_depth(&self) -> Option<Plot> {
        let runs = self.comparison.runs();
        let varies = |depth: fn(&Run) -> Option<u32>| {
            let mut depths = runs.iter().filter_map(depth);
            depths.next().is_some_and(|first| depths.any(|other| other != first))
        };
        let (depth, label): (fn(&Run) -> Option<u32>, _) = if varies(|run| run.turns) {
            (|run| run.turns, "length of the random walk")
        } else if self.measure != Measure::Length
            && runs.iter().all(|run| run.optimal)
            && varies(|run| run.length)
        {
            (|run| run.length, "optimal length")
        } else {
            return None;
        };
        let entrants = self.comparison.entrants.iter().enumerate();
        let groups = entrants.map(|(index, entrant)| {
            let placed = self.runs_of(index).filter_map(|(index, run)| Some((f64::from(depth(run)?), index)));
            (entrant.label.as_str(), placed.collect())
        });
        let x = Axis::new(format!("{label} ({})", self.comparison.length_unit), Scale::Whole);
        Some(self.trend("depth", "By depth", "depth", x, groups.collect()))
    }

    fn against_setting(&self) -> Option<Plot> {
        let entrants = self.comparison.entrants.iter().enumerate();
        let swept: Vec<_> =
            entrants.filter_map(|(index, entrant)| Some((index, entrant.swept.as_ref()?))).collect();
        let setting = &swept.first()?.1.setting;
        let mut values: Vec<&str> = Vec::new();
        let mut groups: Vec<(&str, Vec<(f64, usize)>)> = Vec::new();
        for (entrant, swept) in swept.iter().filter(|(_, swept)| swept.setting == *setting) {
            if !values.contains(&swept.value.as_str()) {
                values.push(&swept.value);
            }
            if groups.last().is_none_or(|(family, _)| *family != swept.family) {
                groups.push((&swept.family, Vec::new()));
            }
            let place = values.iter().position(|value| *value == swept.value)? as f64;
            groups.last_mut()?.1.extend(self.comparison.range_of(*entrant).map(|index| (place, index)));
        }
        let x = Axis::new(shortened(setting), Scale::Names(values.into_iter().map(shortened).collect()));
        Some(self.trend("setting", "By setting", &shortened(setting), x, groups))
    }

    /// Each group's runs at their places along `x`, under a line of medians.
    fn trend(
        &self,
        id: &str,
        name: &'static str,
        against: &str,
        x: Axis,
        groups: Vec<(&str, Vec<(f64, usize)>)>,
    ) -> Plot {
        let (measure, y, runs) = (self.measure, self.axis(self.measure), self.comparison.runs());
        let (mut clouds, mut lines) = (Vec::new(), Vec::new());
        let spacing = 0.4 / groups.len().max(4) as f64;
        let middle = (groups.len() as f64 - 1.0) / 2.0;
        for (style, (label, mut placed)) in groups.into_iter().enumerate() {
            let cost = |index: usize| measure.of(&runs[index]);
            let rank = |index: usize| cost(index).unwrap_or(f64::INFINITY);
            placed.sort_by(|a, b| a.0.total_cmp(&b.0).then(rank(a.1).total_cmp(&rank(b.1))));
            let point = |place: f64, value: f64, index: usize| Point {
                at: [place + (style as f64 - middle) * spacing, y.place(value)],
                run: Some(index),
            };
            for (mark, finished) in [(Mark::Cloud, true), (Mark::Crosses, false)] {
                let chosen = placed.iter().filter(|(_, index)| runs[*index].finished() == finished);
                let points = chosen
                    .filter_map(|(place, index)| Some(point(*place, measure.spent(&runs[*index])?, *index)));
                clouds.push(Series::new("", style, mark, points.collect()));
            }
            let median = |level: &[(f64, usize)]| {
                let (place, index) = level[level.len() / 2];
                Some(point(place, censored_median(level.iter().map(|(_, index)| cost(*index)))?, index))
            };
            lines.push(Series::new(
                label,
                style,
                Mark::Line,
                placed.chunk_by(|a, b| a.0 == b.0).filter_map(median).collect(),
            ));
        }
        clouds.append(&mut lines);
        let caption = "Lines join the medians, where more than half finished. A dot is a run; a cross, one that did not finish, at what it had spent.";
        let mut title = format!("{} against {against}", measure.noun());
        title[..1].make_ascii_uppercase();
        self.plot(id, name, title, caption, [x, y], clouds)
    }
}
