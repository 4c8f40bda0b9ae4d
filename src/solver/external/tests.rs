//! Shell scripts that behave and misbehave, on a puzzle of counting down to zero.

use super::*;
use crate::model::{Figure, Move, Position, PuzzleInfo, Recipe, Rng};
use crate::solver::trial::Trial;
use crate::solver::{Limits, Outcome};
use crate::store::InputError;

/// A move subtracts its number.
struct Countdown;

impl Puzzle for Countdown {
    type State = u32;

    fn info(&self) -> PuzzleInfo {
        let name = "countdown".to_owned();
        PuzzleInfo { length_unit: "steps", ..PuzzleInfo::new(&name, &name) }
    }
    fn figures(&self) -> Vec<Figure> {
        Vec::new()
    }
    fn initial(&self) -> u32 {
        0
    }
    fn parse_position(&self, text: &str) -> Result<Position<u32>, InputError> {
        Ok(Position { start: text.parse().unwrap(), moves: Vec::new() })
    }
    fn format_state(&self, state: &u32) -> String {
        state.to_string()
    }
    fn parse_moves(&self, text: &str) -> Result<Vec<Move>, InputError> {
        let parse = |word: &str| word.parse().map(Move).map_err(|_| InputError::new("not a number"));
        text.split_whitespace().map(parse).collect()
    }
    fn move_name(&self, mv: Move) -> String {
        mv.0.to_string()
    }
    fn random_position(&self, _: Recipe, _: &mut Rng) -> Position<u32> {
        Position { start: 1, moves: Vec::new() }
    }
    fn apply(&self, state: &mut u32, mv: Move) -> Result<(), InputError> {
        *state = state.checked_sub(mv.0).ok_or_else(|| InputError::new("below zero"))?;
        Ok(())
    }
    fn is_solved(&self, state: &u32) -> bool {
        *state == 0
    }
}

fn run_within(limits: Limits, script: &str, start: u32) -> Outcome {
    let command = shlex::try_join(["sh", "-c", script]).unwrap();
    Trial { limits, ..Trial::default() }.run(&External { command, startup_seconds: 0.2 }, &Countdown, &start)
}

fn run(script: &str, start: u32) -> Outcome {
    run_within(Limits { seconds: Some(60.0), ..Limits::default() }, script, start)
}

#[test]
fn one_process_serves_every_position_and_its_claims_prove_nothing() {
    let script = r#"while read n; do echo "{\"solution\":\"$n\",\"optimal\":true,\"nodes\":$$}"; done"#;
    let outcomes = [5, 7, 9].map(|start| run(script, start));
    for (outcome, start) in outcomes.iter().zip([5, 7, 9]) {
        assert_eq!(outcome.best.as_ref().unwrap().solution.moves, [Move(start)]);
        assert!(!outcome.is_optimal());
        assert_eq!(outcome.statistics.nodes, outcomes[0].statistics.nodes);
        assert!(outcome.statistics.nodes > 0);
    }
    let denial = run(r#"read n; echo '{"status":"unsolvable"}'"#, 5).end;
    assert!(matches!(denial, Err(Halt::GaveUp(cause)) if cause.contains("no proof")));
}

#[test]
fn a_program_that_answers_once_is_started_again() {
    for start in 1..6 {
        assert!(run("read n; printf '%s\\r\\n' $n", start).best.is_some());
    }
}

#[test]
fn each_fault_fails_the_run_with_its_cause() {
    for (script, expected) in [
        ("while read n; do echo 1; done", "did not replay"),
        ("read n; echo what", "cannot read the program's answer `what`"),
        ("read n; echo '{\"solution\":'", "cannot read"),
        ("read n; echo '{}'", "no `solution`"),
        ("read n; echo out of luck >&2; exit 3", "3): out of luck"),
        ("read n; sleep 600 & kill -s KILL $$", "SIGKILL"),
        ("exit 0", "no answer"),
        ("yes 1", "did not replay"),
        ("yes | tr -d '\\n'", "line of over 1 MB"),
    ] {
        let end = run(script, 5).end;
        assert!(matches!(&end, Err(Halt::Failed(cause)) if cause.contains(expected)), "{script}: {end:?}");
    }
    for (command, expected) in [("", "name a program"), ("'a", "quote"), ("./absent", "no such program")] {
        let solver = External { command: command.to_owned(), ..External::default() };
        assert!(Solver::<Countdown>::check_ready(&solver).unwrap_err().contains(expected));
        let end = Trial::default().run(&solver, &Countdown, &5).end;
        assert!(matches!(&end, Err(Halt::Failed(cause)) if cause.contains(expected)), "{end:?}");
    }
}

#[test]
fn a_sound_solution_over_the_length_limit_is_not_a_lie() {
    let outcome = run_within(Limits { length: Some(1), ..Limits::default() }, "read n; echo 2 3", 5);
    assert!(matches!(outcome.end, Err(Halt::GaveUp(_))));
}

#[cfg(target_os = "linux")]
#[test]
fn no_descendant_outlives_a_time_out_a_crash_or_its_worker() {
    for (ending, seconds) in [("sleep 600", 2.0), ("exit 1", 60.0), ("echo $n; read n", 60.0)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = file.path().display();
        let script = format!(
            "sleep 600 & echo $! >>{path}; (setsid sleep 600 >/dev/null 2>&1 & echo $! >>{path}); read n; {ending}"
        );
        let limits = Limits { seconds: Some(seconds), ..Limits::default() };
        let outcome = std::thread::spawn(move || run_within(limits, &script, 5)).join().unwrap();
        assert_eq!(outcome.end == Err(Halt::TimeLimit), ending == "sleep 600");
        let ids = std::fs::read_to_string(&file).unwrap();
        assert_eq!(ids.lines().count(), 2);
        for id in ids.lines() {
            let is_gone = |_| {
                std::thread::sleep(Duration::from_millis(10));
                std::fs::read_to_string(format!("/proc/{id}/stat")).map_or(true, |stat| stat.contains(") Z"))
            };
            assert!((0..500).any(is_gone), "{ending}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_programs_cpu_time_is_counted() {
    // It spins until the kernel has charged it 20 ticks, so the load on the machine does not matter.
    let script = "read n; until read -r line </proc/$$/stat; set -- $line; [ $((${14} + ${15})) -ge 20 ]; do :; done; echo $n";
    assert!(run(script, 5).cpu_seconds > 0.1);
}
