use rand::Rng as _;

use super::sample::{degenerate, of_runs, of_times, run};
use super::verdict::Test;
use super::*;
use crate::model::seeded;

fn sentence(comparison: &Comparison, measure: Measure) -> String {
    comparison.verdicts(measure)[0].sentence(comparison)
}

#[test]
fn failures_stay_in_the_summary() {
    let comparison =
        of_times(&[&[Some(1.0), Some(2.0), Some(6.0), None], &[Some(3.0), None, None, Some(5.0)]]);
    let [a, b] = &comparison.summaries()[..] else { panic!() };
    assert_eq!((a.finished, a.timeout, a.par2, a.median_seconds), (3, 1, Some(7.25), Some(4.0)));
    assert_eq!((b.finished, b.par2, b.median_seconds), (2, Some(12.0), None));
    assert_eq!((a.mean_length, a.common_mean_length, a.common_instances), (Some(3.0), Some(1.0), 1));
}

#[test]
fn a_clear_win_is_one_sentence_with_its_ratio() {
    let comparison = of_times(&[&[Some(4.0); 8], &[Some(1.0); 8]]);
    assert_eq!(
        sentence(&comparison, Measure::Time),
        "b is faster than a: on 8 instances, a takes 4.00 times as long \
         (95% interval 4.00 to 4.00; Wilcoxon, p = 0.008)."
    );
}

#[test]
fn time_outs_call_for_the_sign_test_and_mcnemar() {
    let slow = [[Some(2.0); 3].as_slice(), &[None; 9]].concat();
    let fast = [[Some(1.0); 10].as_slice(), &[None; 2]].concat();
    let verdict = &of_times(&[&fast, &slow]).verdicts(Measure::Time)[0];
    assert_eq!((verdict.test, verdict.wins, verdict.winner()), (Some(Test::Sign), [10, 0], Some(0)));
    assert!((verdict.p - 2.0 / 1024.0).abs() < 1e-12 && (verdict.corrected_p - 4.0 / 1024.0).abs() < 1e-12);
    assert!((verdict.coverage_p.unwrap() - 2.0 / 128.0).abs() < 1e-12);
    assert_eq!(verdict.ratio.unwrap().instances, 3);
}

#[test]
fn repeats_do_not_multiply_the_evidence() {
    let repeats = (0..40)
        .map(|index| Run { repeat: index as u32, ..run(index % 2, 0, Some(1.0 + (index % 2) as f64)) });
    let verdict = &of_runs(&["a", "b"], repeats.collect()).verdicts(Measure::Time)[0];
    assert_eq!((verdict.instances, verdict.winner()), (1, None));
}

#[test]
fn only_like_is_compared_with_like() {
    let mut comparison = of_times(&[&[Some(8.0); 9], &[None; 9]]);
    comparison.entrants[1].time_limit = Some(1.0);
    assert_eq!(comparison.verdicts(Measure::Time)[0].wins, [0, 0], "the smaller time limit holds for both");

    let mut comparison = of_times(&[&[Some(1.0); 9], &[Some(2.0); 9]]);
    comparison.entrants[1].node = "something else".to_owned();
    assert!(sentence(&comparison, Measure::Nodes).contains("different things"));

    let stranger = Run { instance: Instance { number: 0, hash: 7 }, ..run(1, 0, Some(2.0)) };
    assert_eq!(
        of_runs(&["a", "b"], vec![run(0, 0, Some(1.0)), stranger]).verdicts(Measure::Time)[0].instances,
        0
    );
}

#[test]
fn a_false_claim_of_optimality_is_caught() {
    let boast = Run { optimal: true, ..run(1, 0, Some(5.0)) };
    assert_eq!(of_runs(&["a", "b"], vec![run(0, 0, Some(4.0)), boast.clone()]).refuted(), [&boast]);
}

#[test]
fn degenerate_results_name_no_winner() {
    for comparison in degenerate() {
        for measure in Measure::ALL {
            let verdicts = comparison.verdicts(measure);
            assert_eq!(verdicts[0].winner(), None);
            let all =
                format!("{verdicts:?} {:?} {}", comparison.summaries(), verdicts[0].sentence(&comparison));
            assert!(!all.contains("NaN") && !all.contains("inf"), "{all}");
        }
    }
}

#[test]
fn a_solver_beats_itself_in_about_one_trial_in_twenty() {
    const TRIALS: u64 = 1_000;
    // The sign test is discrete and shares its level with McNemar's, so it errs less often.
    for (limit, expected) in [(f64::INFINITY, 35..=65), (3.0, 10..=55)] {
        let has_winner = |trial: &u64| {
            let mut rng = seeded(*trial);
            let mut runs = Vec::new();
            for instance in 0..60 {
                let hardness: f64 = rng.random_range(0.1..1.0);
                for entrant in 0..2 {
                    let seconds = hardness / rng.random_range(0.01..1.0);
                    runs.push(run(entrant, instance, Some(seconds).filter(|seconds| *seconds < limit)));
                }
            }
            of_runs(&["a", "b"], runs).tests(Measure::Time, 0)[0].winner().is_some()
        };
        let wins = (0..TRIALS).filter(has_winner).count();
        assert!(expected.contains(&wins), "{wins} of {TRIALS}");
    }
}
