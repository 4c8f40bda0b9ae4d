use super::sample::{degenerate, faulty_run, of_runs, of_times, run};
use super::verdict::{PairCounts, TestKind};
use super::*;
use crate::solver::Improvement;

fn verdict(comparison: &Comparison, measure: Measure) -> Verdict {
    comparison.verdicts(measure).remove(0)
}

fn words(comparison: &Comparison, measure: Measure) -> String {
    verdict(comparison, measure).in_words(comparison)
}

/// Entrants `a` and `b`, whose runs on each instance `make` gives.
fn of_pairs(instances: usize, make: impl Fn(usize) -> [Observation; 2]) -> Comparison {
    of_runs(&["a", "b"], (0..instances).flat_map(make).collect())
}

/// A run that met a limit other than time after `seconds`.
fn stopped(entrant: usize, number: usize, seconds: f64) -> Observation {
    Observation { status: Status::GaveUp, length: None, ..run(entrant, number, Some(seconds)) }
}

#[test]
fn failures_stay_in_the_summary() {
    let comparison =
        of_times(&[&[Some(1.0), Some(2.0), Some(6.0), None], &[Some(3.0), None, None, Some(5.0)]]);
    let [a, b] = &comparison.summaries()[..] else { panic!() };
    assert_eq!((a.finished, a.timeout, a.par2, a.median_seconds), (3, 1, Some(7.25), Some(4.0)));
    assert_eq!((b.finished, b.par2, b.median_seconds), (2, Some(12.0), None));
    assert_eq!((a.mean_length, a.common_mean_length, a.common_instances), (Some(3.0), Some(1.0), 1));
    assert_eq!(a.upper_bound_medians, []);
}

#[test]
fn a_median_that_a_stopped_run_could_lower_is_marked_as_a_bound() {
    let runs = vec![run(0, 0, Some(2.0)), run(0, 1, Some(3.0)), stopped(0, 2, 1.0)];
    let summary = &of_runs(&["a"], runs).summaries()[0];
    assert_eq!(summary.median_seconds, Some(3.0));
    assert_eq!(summary.upper_bound_medians, [Measure::Time, Measure::Cpu, Measure::Nodes]);
}

#[test]
fn a_clear_win_gives_its_test_and_its_ratio() {
    let slow = [2.0, 8.0].repeat(4).into_iter().map(Some).collect::<Vec<_>>();
    assert_eq!(
        words(&of_times(&[&slow, &[Some(1.0); 8]]), Measure::Time),
        "Over 8 instances, b is faster than a, winning 8 and losing none \
         (two-sided Wilcoxon signed-rank test, p = 0.008). On the same 8 instances, the wall-clock search \
         time of a is 4.00 times that of b (geometric mean; 95% confidence interval 2.15 to 7.43, \
         by Student's t, assuming log-normal ratios). \
         On the 8 instances that both solved, the mean solution length is 5.00 turns for a and 1.00 for b."
    );
}

#[test]
fn time_outs_call_for_the_sign_test_and_mcnemar() {
    let slow = [[Some(2.0); 2].as_slice(), &[None; 14]].concat();
    let fast = [[Some(1.0); 14].as_slice(), &[None; 2]].concat();
    let comparison = of_times(&[&fast, &slow]);
    let verdict = verdict(&comparison, Measure::Time);
    let test = verdict.test.unwrap();
    assert_eq!((test.kind, verdict.winner(), verdict.coverage_winner()), (TestKind::Sign, Some(0), Some(0)));
    assert_eq!(verdict.pairs, PairCounts { wins: [14, 0], ties: 0, unknown: 2 });
    assert!((test.p.raw - 2.0 * 137.0 / 65_536.0).abs() < 1e-12);
    assert!((verdict.coverage.p.unwrap().corrected - 4.0 / 4_096.0).abs() < 1e-12);
    assert_eq!(
        verdict.in_words(&comparison),
        "Over 16 instances, a is faster than b, winning 14 and losing none, with the order unknown \
         on 2 (two-sided sign test with every unknown order counted against the leader, p = 0.004 after \
         Holm's correction for 2 tests). On only the 2 instances that both finished, the wall-clock search \
         time of b is 2.00 times that of a (geometric mean). On the 2 instances that both solved, the mean \
         solution length is 1.00 turns for a and 2.00 for b. Of the 16 instances, a finishes 14 and b \
         finishes 2, so a finishes more (exact McNemar test, p < 0.001 after Holm's correction for 2 tests)."
    );
}

#[test]
fn a_stopped_run_loses_only_if_it_had_spent_more() {
    for (spent, winner) in [(1.0, None), (2.0, None), (3.0, Some(0))] {
        let comparison = of_pairs(30, |number| [run(0, number, Some(2.0)), stopped(1, number, spent)]);
        for measure in [Measure::Time, Measure::Cpu, Measure::Nodes] {
            let verdict = verdict(&comparison, measure);
            assert_eq!((verdict.winner(), verdict.coverage_winner()), (winner, Some(0)));
        }
    }
}

#[test]
fn a_winner_must_hold_however_the_unknown_pairs_fall() {
    for (unknown, winner) in [(4, Some(0)), (10, None), (60, None)] {
        let fast = [vec![Some(1.0); 20], vec![None; unknown]].concat();
        let slow = [vec![Some(2.0); 20], vec![None; unknown]].concat();
        assert_eq!(verdict(&of_times(&[&fast, &slow]), Measure::Time).winner(), winner, "{unknown}");
    }
}

#[test]
fn lengths_are_compared_only_where_both_solved() {
    let short = [vec![Some(3.0); 8], vec![None; 22]].concat();
    let comparison = of_times(&[&[Some(9.0); 30], &short]);
    let found = verdict(&comparison, Measure::Length);
    assert_eq!((found.pairs.wins, found.winner(), found.coverage_winner()), ([0, 8], Some(1), Some(0)));
    assert!(
        words(&comparison, Measure::Length).starts_with("Over the 8 instances that both solved (out of 30)")
    );

    let comparison = of_times(&[&[Some(9.0); 30], &[None; 30]]);
    assert_eq!(verdict(&comparison, Measure::Length).winner(), None);
    assert!(words(&comparison, Measure::Length).contains("there is none that both solved"));
}

#[test]
fn a_fault_is_never_a_loss() {
    for fault in Fault::ALL {
        let late_fault = |number| Observation { seconds: 9.0, ..faulty_run(1, number, fault) };
        let comparison = of_pairs(30, |number| [run(0, number, Some(1.0)), late_fault(number)]);
        for measure in Measure::ALL {
            let verdict = verdict(&comparison, measure);
            assert_eq!(
                (verdict.pairs.wins, verdict.winner(), verdict.coverage_winner()),
                ([0, 0], None, None)
            );
            assert!(
                verdict
                    .in_words(&comparison)
                    .contains("not counted as a loss: b had a fault on 30 instances")
            );
        }
    }
}

#[test]
fn faults_cannot_make_a_winner_of_coverage() {
    let comparison = of_pairs(16, |number| match number {
        0..8 => [run(0, number, Some(1.0)), run(1, number, None)],
        _ => [faulty_run(0, number, Fault::Crash), faulty_run(1, number, Fault::Crash)],
    });
    assert_eq!(verdict(&comparison, Measure::Time).coverage_winner(), None);
}

#[test]
fn an_unreadable_position_is_named_and_left_out() {
    let unreadable = |entrant| Observation {
        status: Status::Invalid,
        cause: Some("line 3: X is not a turn".into()),
        ..run(entrant, 2, None)
    };
    let comparison = of_pairs(4, |number| match number {
        2 => [unreadable(0), unreadable(1)],
        _ => [run(0, number, Some(1.0)), run(1, number, Some(2.0))],
    });
    let summary = &comparison.summaries()[0];
    assert_eq!((summary.runs, summary.finished, summary.invalid, summary.par2), (3, 3, 1, Some(1.0)));
    let verdict = verdict(&comparison, Measure::Time);
    assert_eq!((verdict.instances, verdict.test.unwrap().kind), (3, TestKind::Wilcoxon));
    assert_eq!(comparison.unreadable.len(), 1);
    assert_eq!(comparison.unreadable[0].cause, "line 3: X is not a turn");
}

#[test]
fn repeats_do_not_multiply_the_evidence() {
    let repeats = (0..40).map(|index| Observation {
        repeat: index as u32,
        ..run(index % 2, 0, Some(1.0 + (index % 2) as f64))
    });
    let verdict = verdict(&of_runs(&["a", "b"], repeats.collect()), Measure::Time);
    assert_eq!((verdict.instances, verdict.winner()), (1, None));
}

#[test]
fn stopped_repeats_bound_their_median() {
    let runs = [run(0, 0, Some(5.0)), run(0, 0, Some(7.0)), stopped(0, 0, 1.0)];
    assert_eq!(Bounds::median_of(&runs, Measure::Time), Bounds { low: 5.0, high: 7.0 });
    assert_eq!(Bounds::median_of(&runs, Measure::Length).exact(), Some(6.0));
    assert_eq!(Bounds::median_of(&runs[1..], Measure::Length).at_most(), None);
}

#[test]
fn a_larger_budget_wins_nothing() {
    let mut comparison = of_pairs(9, |number| [run(0, number, Some(8.0)), stopped(1, number, 1.0)]);
    comparison.entrants[1].limits.seconds = Some(1.0);
    let found = verdict(&comparison, Measure::Time);
    assert_eq!((found.pairs.wins, found.coverage.finished), ([0, 0], [0, 0]));

    comparison.entrants[1].limits = Limits { nodes: Some(1_000), ..comparison.entrants[0].limits };
    assert_eq!(verdict(&comparison, Measure::Time).coverage_winner(), None);
    assert!(words(&comparison, Measure::Time).ends_with("under different limits."));
}

#[test]
fn a_first_solution_within_the_smaller_time_limit_counts_as_finished() {
    let improvements = vec![Improvement { seconds: 0.5, length: 9 }, Improvement { seconds: 7.0, length: 8 }];
    let improving = |number| Observation { improvements: improvements.clone(), ..run(0, number, Some(8.0)) };
    let mut comparison = of_pairs(9, |number| [improving(number), run(1, number, Some(1.0))]);
    comparison.entrants[1].limits.seconds = Some(1.0);
    assert_eq!(verdict(&comparison, Measure::Length).coverage.finished, [9, 9]);
}

#[test]
fn only_like_is_compared_with_like() {
    let mut comparison = of_times(&[&[Some(1.0); 9], &[Some(2.0); 9]]);
    comparison.entrants[1].node = "something else".to_owned();
    assert!(words(&comparison, Measure::Nodes).contains("different things"));
    comparison.entrants[1].node.clear();
    comparison.entrants[1].program = Some("./mine".to_owned());
    assert!(words(&comparison, Measure::Nodes).contains("different things"));

    let stranger = Observation { instance: InstanceKey { number: 0, hash: 7 }, ..run(1, 0, Some(2.0)) };
    assert_eq!(
        verdict(&of_runs(&["a", "b"], vec![run(0, 0, Some(1.0)), stranger]), Measure::Time).instances,
        0
    );
}

#[test]
fn nodes_that_were_not_reported_are_absent() {
    let silent = |number| Observation { nodes: None, ..run(1, number, Some(1.0)) };
    let comparison = of_pairs(30, |number| [run(0, number, Some(1.0)), silent(number)]);
    assert_eq!(comparison.summaries()[1].median_nodes, None);
    assert_eq!(verdict(&comparison, Measure::Nodes).test, None);
    assert!(words(&comparison, Measure::Nodes).ends_with("b does not report its nodes."));
}

#[test]
fn a_refuted_proof_is_a_fault() {
    let boast = Observation { optimal: true, ..run(1, 0, Some(5.0)) };
    let denial = Observation { status: Status::Unsolvable, length: None, ..run(1, 0, Some(0.1)) };
    for claim in [boast, denial] {
        let comparison = of_runs(&["a", "b"], vec![run(0, 0, Some(4.0)), claim]);
        let summary = &comparison.summaries()[1];
        assert_eq!((summary.false_proofs, summary.finished, summary.optimal), (1, 0, 0));
        assert_eq!(verdict(&comparison, Measure::Time).pairs.unknown, 1);
    }
}

#[test]
fn a_win_in_ranks_that_the_mean_contradicts_is_not_called_faster() {
    let mostly_fast = [vec![Some(1.0); 28], vec![Some(9.0); 2]].concat();
    let said = words(&of_times(&[&mostly_fast, &[Some(1.01); 30]]), Measure::Time);
    assert!(
        said.contains("a ranks ahead of b") && said.contains("time of a is 1.15 times that of b"),
        "{said}"
    );
}

#[test]
fn a_significant_p_is_never_shown_at_the_level() {
    assert_eq!([0.0004, 0.0123, 0.0497, 0.05].map(show_p), ["<0.001", "0.012", "<0.05", "0.050"]);
}

#[test]
fn degenerate_results_name_no_winner() {
    for comparison in degenerate() {
        for measure in Measure::ALL {
            let verdict = verdict(&comparison, measure);
            assert_eq!((verdict.winner(), verdict.coverage_winner()), (None, None));
            let all = format!("{verdict:?} {:?} {}", comparison.summaries(), verdict.in_words(&comparison));
            assert!(!all.contains("NaN") && !all.contains("inf"), "{all}");
        }
    }
}

#[test]
fn a_winner_whose_interval_includes_one_gets_a_caveat() {
    let mut times = vec![Some(1.1); 19];
    times.push(Some(0.01));
    let said = words(&of_times(&[&times, &[Some(1.0); 20]]), Measure::Time);
    assert!(said.starts_with("Over 20 instances") && said.contains("That interval includes 1"), "{said}");
}
