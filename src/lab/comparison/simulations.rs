//! Seeded experiments on mock solvers whose true costs are known. They check that the verdicts err no more
//! often than they claim, whatever stops the runs.

use rand::Rng;

use super::sample::{faulty_run, of_runs, run};
use super::{Comparison, Fault, Measure, Observation};
use crate::lab::Status;
use crate::model::seeded;

const TRIALS: usize = 1_000;
const INSTANCES: usize = 30;
/// 5% of the trials, and three standard deviations of that count, since some thirty counts are held to it.
const MOST_FALSE_WINNERS: usize = 70;

/// What stops a mock run before it finishes.
#[derive(Clone, Copy, Debug)]
enum Stop {
    Never,
    TimeLimit(f64),
    NodeLimit(f64),
    /// The second solver alone meets it, as it would a memory budget, after this many seconds.
    SecondGivesUp(f64),
    /// The second solver gives up with this chance, at a random point of its search.
    SecondGivesUpAtRandom(f64),
    /// The second solver crashes in any run that would last longer than this.
    SecondCrashes(f64),
}

const STOPS: [Stop; 8] = [
    Stop::Never,
    Stop::TimeLimit(0.7),
    Stop::TimeLimit(8.0),
    Stop::NodeLimit(4_000.0),
    Stop::NodeLimit(60_000.0),
    Stop::SecondGivesUp(0.5),
    Stop::SecondGivesUpAtRandom(0.4),
    Stop::SecondCrashes(2.0),
];

/// Two mock solvers.
#[derive(Clone, Copy)]
struct Race {
    /// How many times as long the second truly takes.
    true_ratio: f64,
    nodes_per_second: [f64; 2],
    stop: Stop,
    instances: usize,
    repeats: u32,
}

impl Race {
    /// Equal in time and length, though the second's nodes are ten times as cheap.
    fn of_equals(stop: Stop) -> Self {
        Self { true_ratio: 1.0, nodes_per_second: [1e3, 1e4], stop, instances: INSTANCES, repeats: 1 }
    }

    fn simulate(self, trial: usize) -> Comparison {
        let mut rng = seeded(trial as u64);
        let mut runs = Vec::new();
        for number in 0..self.instances {
            let hardness = normal(&mut rng).exp();
            for repeat in 0..self.repeats {
                for (entrant, slowness) in [1.0, self.true_ratio].into_iter().enumerate() {
                    let needed = slowness * hardness * normal(&mut rng).exp();
                    runs.push(Observation { repeat, ..self.mock_run(entrant, number, needed, &mut rng) });
                }
            }
        }
        of_runs(&["a", "b"], runs)
    }

    /// A run that would finish after `needed` seconds, if nothing stopped it.
    fn mock_run(self, entrant: usize, number: usize, needed: f64, rng: &mut impl Rng) -> Observation {
        let speed = self.nodes_per_second[entrant];
        let allowed = match self.stop {
            Stop::TimeLimit(seconds) => seconds,
            Stop::NodeLimit(nodes) => nodes / speed,
            Stop::SecondGivesUp(seconds) if entrant == 1 => seconds,
            Stop::SecondGivesUpAtRandom(chance) if entrant == 1 && rng.random_bool(chance) => {
                needed * rng.random::<f64>()
            }
            Stop::SecondCrashes(seconds) if entrant == 1 && needed > seconds => {
                return Observation { seconds, ..faulty_run(entrant, number, Fault::Crash) };
            }
            _ => f64::INFINITY,
        };

        let spent = needed.min(allowed);
        let ended = Observation { nodes: Some((spent * speed) as u64), ..run(entrant, number, Some(spent)) };
        if needed <= allowed {
            Observation { length: Some(rng.random_range(15..25)), ..ended }
        } else {
            Observation { status: Status::GaveUp, length: None, ..ended }
        }
    }

    /// In how many trials any entrant is named the winner on a measure.
    fn winners(self, measure: Measure) -> usize {
        (0..TRIALS).filter(|trial| self.simulate(*trial).verdicts(measure)[0].winner().is_some()).count()
    }
}

/// A standard normal value, by the method of Box and Muller.
fn normal(rng: &mut impl Rng) -> f64 {
    let radius = (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt();
    radius * (std::f64::consts::TAU * rng.random::<f64>()).cos()
}

#[test]
fn equal_solvers_seldom_have_a_winner_under_any_limit() {
    for stop in STOPS {
        for measure in [Measure::Time, Measure::Length] {
            let winners = Race::of_equals(stop).winners(measure);
            assert!(winners <= MOST_FALSE_WINNERS, "{winners} on {measure:?} under {stop:?}");
        }
    }
}

#[test]
fn equal_node_counts_seldom_have_a_winner_when_one_solver_is_slower() {
    for stop in STOPS {
        let race = Race { true_ratio: 10.0, nodes_per_second: [1e4, 1e3], ..Race::of_equals(stop) };
        let winners = race.winners(Measure::Nodes);
        assert!(winners <= MOST_FALSE_WINNERS, "{winners} under {stop:?}");
    }
}

#[test]
fn stopped_repeats_make_no_false_winner() {
    for stop in [Stop::NodeLimit(20_000.0), Stop::SecondGivesUpAtRandom(0.4)] {
        let winners = Race { repeats: 3, instances: 20, ..Race::of_equals(stop) }.winners(Measure::Cpu);
        assert!(winners <= MOST_FALSE_WINNERS, "{winners} under {stop:?}");
    }
}

#[test]
fn a_solver_seldom_beats_itself_on_either_cost_or_coverage() {
    for stop in [Stop::TimeLimit(1.0), Stop::TimeLimit(8.0), Stop::NodeLimit(2_000.0)] {
        let race = Race { nodes_per_second: [1e3; 2], instances: 60, ..Race::of_equals(stop) };
        let mut winners = 0;
        for trial in 0..TRIALS {
            let verdict = race.simulate(trial).verdicts(Measure::Time).remove(0);
            winners += usize::from(verdict.winner().or(verdict.coverage_winner()).is_some());
        }
        assert!(winners <= MOST_FALSE_WINNERS, "{winners} under {stop:?}");
    }
}

#[test]
fn with_no_limit_the_test_spends_its_whole_level() {
    let winners = Race { instances: 60, ..Race::of_equals(Stop::Never) }.winners(Measure::Time);
    assert!((35..=MOST_FALSE_WINNERS).contains(&winners), "{winners}");
}

#[test]
fn a_true_winner_is_still_found_under_a_time_limit() {
    let race = Race { true_ratio: 8.0, ..Race::of_equals(Stop::TimeLimit(10.0)) };
    assert!(race.winners(Measure::Time) > TRIALS * 9 / 10);
}

#[test]
fn the_interval_covers_the_true_ratio_from_three_instances_up() {
    const TRIALS: usize = 2_000;
    for instances in [3, 4, 5, 10, 30] {
        let race = Race { true_ratio: 3.0, instances, ..Race::of_equals(Stop::Never) };
        let mut covered = 0;
        for trial in 0..TRIALS {
            let ratio = race.simulate(trial).verdicts(Measure::Time)[0].ratio.unwrap();
            let [low, high] = ratio.interval.unwrap();
            covered += usize::from((low..=high).contains(&race.true_ratio));
        }
        // 95%, give or take three standard deviations.
        assert!((1_870..=1_930).contains(&covered), "{covered} of {TRIALS} with {instances} instances");
    }
}
