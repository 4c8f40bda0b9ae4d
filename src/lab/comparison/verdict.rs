//! Is one solver better than another? Paired tests, an effect size and one sentence.

use super::statistics::{Ratio, holm, sign_test, wilcoxon};
use super::{Comparison, Measure};
use crate::store::text::{counted, grouped};

const SIGNIFICANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Sign,
    Wilcoxon,
}

impl Test {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sign => "sign test",
            Self::Wilcoxon => "Wilcoxon",
        }
    }
}

/// Two entrants on the instances that both have run. Arrays are in the order of `entrants`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Verdict {
    pub entrants: [usize; 2],
    pub measure: Measure,
    pub instances: usize,
    pub finished: [usize; 2],
    /// On how many instances each had the lower cost, or alone finished.
    pub wins: [usize; 2],
    /// The test of cost, unless the costs are different things.
    pub test: Option<Test>,
    pub p: f64,
    /// After Holm's correction over all the tests of all pairs, as is `coverage_p`.
    pub corrected_p: f64,
    /// McNemar's, if there is an instance that just one of them finished.
    pub coverage_p: Option<f64>,
    /// The second's cost over the first's, where both finished.
    pub ratio: Option<Ratio>,
    /// The side that the test of cost favours, however slightly.
    leader: usize,
}

impl Comparison {
    /// One verdict for each pair of entrants.
    pub fn verdicts(&self, measure: Measure) -> Vec<Verdict> {
        // Large samples could not afford many resamples while their results are live.
        let pairs_of_runs = (self.runs().len() * self.entrants.len() / 2).max(1);
        self.tests(measure, (4_000_000 / pairs_of_runs).clamp(400, 5_000))
    }

    pub(super) fn tests(&self, measure: Measure, resamples: usize) -> Vec<Verdict> {
        let count = self.entrants.len();
        let pairs = (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second]));
        let mut verdicts: Vec<Verdict> = pairs.map(|pair| self.verdict(pair, measure, resamples)).collect();
        let mut p_values: Vec<&mut f64> = Vec::new();
        for verdict in &mut verdicts {
            p_values.extend(verdict.test.and(Some(&mut verdict.corrected_p)));
            p_values.extend(&mut verdict.coverage_p);
        }
        let corrected = holm(&p_values.iter().map(|p| **p).collect::<Vec<_>>());
        p_values.into_iter().zip(corrected).for_each(|(p, corrected)| *p = corrected);
        verdicts
    }

    fn verdict(&self, entrants: [usize; 2], measure: Measure, resamples: usize) -> Verdict {
        let floored = |value: Option<f64>| value.map_or(f64::INFINITY, |value| value.max(measure.floor()));
        let costs: Vec<[f64; 2]> =
            self.pairs(entrants, measure).iter().map(|pair| pair.map(|cost| floored(cost.value))).collect();
        let count = |holds: fn(f64, f64) -> bool| {
            [0, 1].map(|side| costs.iter().filter(|pair| holds(pair[side], pair[1 - side])).count())
        };
        let finished = count(|own, _| own.is_finite());
        let alone = count(|own, other| own.is_finite() && !other.is_finite());
        let wins = count(|own, other| own < other);
        // The larger over the smaller, so that equal ratios either way round tie exactly.
        let log_ratio = |[a, b]: [f64; 2]| (a.max(b) / a.min(b)).ln().copysign(b - a);
        let logs: Vec<f64> =
            costs.iter().copied().filter(|[a, b]| (a + b).is_finite()).map(log_ratio).collect();
        let [first, second] = entrants.map(|entrant| &self.entrants[entrant]);
        let (test, p, leader) = if measure == Measure::Nodes && first.node != second.node {
            (None, 1.0, 0)
        } else if logs.len() < costs.len() {
            (Some(Test::Sign), sign_test(wins[0], wins[1]), usize::from(wins[1] > wins[0]))
        } else {
            let ranks = wilcoxon(&logs);
            (Some(Test::Wilcoxon), ranks.p, usize::from(ranks.leans_negative))
        };
        Verdict {
            entrants,
            measure,
            instances: costs.len(),
            finished,
            wins,
            test,
            p,
            corrected_p: p,
            coverage_p: (alone != [0, 0]).then(|| sign_test(alone[0], alone[1])),
            ratio: test.and_then(|_| Ratio::of_logs(&logs, resamples)),
            leader,
        }
    }
}

impl Verdict {
    /// The entrant with the lower cost, if chance does not explain it.
    pub fn winner(&self) -> Option<usize> {
        (self.corrected_p < SIGNIFICANCE).then_some(self.entrants[self.leader])
    }

    pub fn sentence(&self, comparison: &Comparison) -> String {
        let names = self.entrants.map(|entrant| &comparison.entrants[entrant].label);
        let (advantage, both) = (self.measure.advantage(), format!("{} and {}", names[0], names[1]));
        let all = instances(self.instances);
        if self.instances == 0 {
            return format!("Cannot tell: {both} have not run the same instance.");
        }
        if self.finished == [0, 0] {
            return format!("Cannot tell: {both} both finished none of {all}.");
        }
        let Some(test) = self.test else {
            let coverage = self.coverage_clause(names);
            return format!("Cannot tell: {both} count different things as a node{coverage}.");
        };
        if self.wins == [0, 0] {
            return format!("No difference in {}: {both} tie on {all}.", self.measure.noun());
        }
        let (ahead, behind) = if self.winner().is_some() { (self.leader, 1 - self.leader) } else { (0, 1) };
        let ratio = self.ratio.map(|ratio| if ahead == 0 { ratio } else { ratio.inverse() });
        let claim = match self.winner() {
            None => format!("Cannot tell which of {both} {advantage}"),
            // Winning most instances and losing on average are both possible at once.
            Some(_) if ratio.is_some_and(|ratio| ratio.mean <= 1.0) || ratio.is_none() => {
                format!("{} beats {} on {} of {all}", names[ahead], names[behind], grouped(self.wins[ahead]))
            }
            Some(_) => format!("{} {advantage} than {}", names[ahead], names[behind]),
        };
        let score = match test {
            Test::Sign => format!(" on {} wins to {}", grouped(self.wins[ahead]), grouped(self.wins[behind])),
            Test::Wilcoxon => String::new(),
        };
        let evidence = format!("{}{score}, {}", test.name(), p_value(self.corrected_p));
        let effect = match ratio {
            None => format!(" ({evidence})"),
            Some(ratio) => {
                let interval = ratio.interval.map_or_else(String::new, |[low, high]| {
                    format!("95% interval {} to {}; ", factor(low), factor(high))
                });
                let scope = match ratio.instances {
                    count if count == self.instances => all,
                    count => format!("the {} that both finished", instances(count)),
                };
                let multiple = self.measure.multiple(&factor(ratio.mean));
                format!(": on {scope}, {} {multiple} ({interval}{evidence})", names[behind])
            }
        };
        format!("{claim}{effect}{}.", self.coverage_clause(names))
    }

    fn coverage_clause(&self, names: [&String; 2]) -> String {
        let Some(p) = self.coverage_p.filter(|p| *p < SIGNIFICANCE) else { return String::new() };
        let more = usize::from(self.finished[1] > self.finished[0]);
        let joint = if self.winner() == Some(self.entrants[more]) { "and" } else { "but" };
        let [own, other] = [more, 1 - more].map(|side| grouped(self.finished[side]));
        format!(", {joint} {} finishes more ({own} against {other}; McNemar, {})", names[more], p_value(p))
    }
}

fn instances(count: usize) -> String {
    counted(count as u64, "instances")
}

fn p_value(p: f64) -> String {
    if p < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p:.3}") }
}

/// A ratio to three figures, or four just above 1, where the difference is what matters.
pub(crate) fn factor(ratio: f64) -> String {
    match ratio {
        999.5.. => grouped(format!("{ratio:.0}")),
        1.0..1.1 => format!("{ratio:.3}"),
        _ => format!("{ratio:.*}", (2.0 - ratio.log10().floor()).clamp(0.0, 15.0) as usize),
    }
}
