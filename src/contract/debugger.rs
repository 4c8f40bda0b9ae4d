//! Watching a search never changes it, and each kind of step stops where it says.

use super::deepening::Deepening;
use super::{CATALOG, easy_specs, finish, follow, lab, plain_record};
use crate::lab::{self, Family, Lab, Run, RunRecord, RunSpec, Status, Trace};
use crate::puzzles::cube::PocketCube;
use crate::solver::{Breakpoints, Control, Pace, Step, Visit};

/// Sets the pace, and gives the node that the run next pauses on.
fn go(lab: &mut Lab, run: &mut Run, pace: Pace) -> Option<Visit> {
    run.control.steer(|watch| watch.pace = pace);
    next_pause(lab, run)
}

fn next_pause(lab: &mut Lab, run: &mut Run) -> Option<Visit> {
    follow(lab, run, |run| run.control.watch().pace == Pace::Paused);
    run.control.watch().visit.clone().filter(|_| !run.is_finished())
}

fn deepening(scramble: &str) -> RunSpec {
    RunSpec::new(&Family::new(PocketCube::new()).solver(Deepening::default()).build(), scramble, "deepening")
}

#[test]
fn watched_stepped_and_traced_runs_equal_a_plain_one() {
    let (mut lab, folder) = (lab(1), tempfile::tempdir().unwrap());
    let essence =
        |record: &RunRecord| (record.status, record.nodes, record.solution.clone(), record.attempt.clone());
    for mut spec in easy_specs() {
        spec.limits.nodes = Some(5_000);
        let plain = essence(&plain_record(&mut lab, &spec));
        let start = spec.puzzle.state_of(&spec.input).unwrap();
        let is_opaque = spec.validate().unwrap().info().opaque.is_some();

        let watched = finish(&mut lab, &spec, Control::watched(Pace::Full, Breakpoints::default()));
        assert_eq!(essence(watched.record.as_ref().unwrap()), plain, "{} watched", spec.solver);
        assert!(is_opaque || watched.control.watch().tree.root().nodes == plain.1, "{}'s tree", spec.solver);

        let mut stepped =
            lab.start(spec.clone(), Control::watched(Pace::Until(Step::Node), Breakpoints::default()));
        next_pause(&mut lab, &mut stepped);
        for step in [Step::Node, Step::Backtrack, Step::DepthOrPhase, Step::Node, Step::Solution] {
            if let Some(visit) = go(&mut lab, &mut stepped, Pace::Until(step)) {
                assert!(
                    spec.puzzle.after(&start, &visit.path).is_ok(),
                    "{} shows an illegal path",
                    spec.solver
                );
            }
        }
        assert_eq!(go(&mut lab, &mut stepped, Pace::Full), None);
        assert_eq!(essence(stepped.record.as_ref().unwrap()), plain, "{} stepped", spec.solver);

        let path = folder.path().join("trace.jsonl");
        let (traced, is_truncated) = lab::write_trace(&mut lab, &spec, &path, 500, || false, drop).unwrap();
        assert_eq!(essence(&traced), plain, "{} traced", spec.solver);
        let trace = Trace::read(&CATALOG, &path).unwrap();
        assert_eq!(trace.record, traced);
        assert!(is_opaque || is_truncated || trace.tree.root().nodes == plain.1, "{}'s trace", spec.solver);
    }
}

#[test]
fn each_step_stops_where_it_says() {
    let mut lab = lab(1);
    let mut run =
        lab.start(deepening("R U"), Control::watched(Pace::Until(Step::Node), Breakpoints::default()));
    assert_eq!(next_pause(&mut lab, &mut run).unwrap().number, 1);
    // Bound 0 has 1 node, and bound 1 has 1 + 9.
    let expected = [
        (Step::Node, (2, 0, 1)),
        (Step::DepthOrPhase, (3, 1, 1)),
        (Step::Backtrack, (4, 1, 1)),
        (Step::DepthOrPhase, (12, 0, 2)),
        (Step::Backtrack, (15, 2, 2)),
    ];
    for (step, place) in expected {
        let visit = go(&mut lab, &mut run, Pace::Until(step)).unwrap();
        assert_eq!((visit.number, visit.depth, visit.phase), place);
    }
    let solution = go(&mut lab, &mut run, Pace::Until(Step::Solution)).unwrap();
    assert_eq!(
        (solution.is_solution, run.spec.puzzle.format_moves(&solution.path)),
        (true, "U' R'".to_owned())
    );
}

#[test]
fn breakpoints_pause_and_a_cancel_wakes_a_paused_run() {
    let mut lab = lab(1);
    let breakpoints = Breakpoints { depth: Some(3), nodes: Some(50), solution: false };
    let mut run = lab.start(deepening("R U F R U"), Control::watched(Pace::Full, breakpoints));
    assert_eq!(next_pause(&mut lab, &mut run).unwrap().number, 50);
    let deep = go(&mut lab, &mut run, Pace::Full).unwrap();
    assert_eq!((deep.number, deep.depth), (1 + 10 + 91 + 4, 3));
    lab.cancel(run.id);
    follow(&mut lab, &mut run, |_| false);
    assert_eq!(
        run.record.map(|record| (record.status, record.nodes)),
        Some((Status::Cancelled, deep.number))
    );
}
