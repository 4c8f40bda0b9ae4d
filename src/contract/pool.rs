//! The pool gives every run exactly one record, whatever its solver does.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rand::Rng as _;

use super::scripted::{Script, answer, scripted, spin};
use super::{client, plain_record};
use crate::lab::{Event, PuzzleBuilder, RunSpec, Status};
use crate::model::seeded;
use crate::puzzles::cube::PocketCube;
use crate::solver::Proof;

#[test]
fn a_solver_that_panics_or_lies_fails_its_own_run_only() {
    let faulty: [Script; 5] = [
        |_, _| panic!("on purpose"),
        |_, probe| {
            probe
                .parallel(|probe, thread| if thread == 1 { panic!("on purpose") } else { spin(probe) })
                .map(|_| Proof::Nothing)
        },
        |cube, probe| probe.found(answer(cube, "U")).or(Ok(())).map(|()| Proof::Optimal),
        |cube, probe| probe.found(answer(cube, "R'")).map(|()| Proof::NoneWithin(4)),
        |cube, probe| {
            probe
                .found(answer(cube, "R'"))
                .and_then(|()| probe.found(answer(cube, "")))
                .map(|()| Proof::Nothing)
        },
    ];
    let mut client = client(2);
    let wrong_answers = [None, None, Some("U"), Some("R'"), Some("")];
    for (script, wrong_answer) in faulty.into_iter().zip(wrong_answers) {
        let record = plain_record(&mut client, &scripted(script, &Arc::default()));
        assert_eq!(record.wrong_answer.as_deref(), wrong_answer);
        assert_eq!((record.status, record.solution, record.optimal), (Status::Failed, None, false));
    }
    let honest: Script = |cube, probe| probe.found(answer(cube, "R R R")).and_then(|()| spin(probe));
    let mut limited = scripted(honest, &Arc::default());
    limited.limits.nodes = Some(12_345);
    let record = plain_record(&mut client, &limited);
    assert_eq!(
        (record.status, record.length, record.optimal, record.nodes),
        (Status::Solved, Some(3), false, 12_345)
    );
}

#[test]
fn a_thousand_cancels_at_any_moment_give_one_record_each_and_leave_no_thread() {
    let (mut client, mut rng, alive) = (client(3), seeded(1), Arc::default());
    let endless = scripted(|_, probe| probe.parallel(|probe, _| spin(probe)).map(|_| Proof::Nothing), &alive);
    let mut records = BTreeMap::new();
    for round in 1..=250 {
        let ids = [(); 4].map(|()| client.submit(endless.clone()));
        for id in ids {
            std::thread::sleep(Duration::from_micros(rng.random_range(0..200)));
            client.cancel(id);
        }
        while records.len() < round * ids.len() {
            for (id, event) in client.wait(Duration::from_secs(1)) {
                assert!(!records.contains_key(&id), "an event came after the record");
                if let Event::Finished(record) = event {
                    records.insert(id, record.status);
                }
            }
        }
    }
    assert!(records.values().all(|status| *status == Status::Cancelled));
    client.submit(endless);
    drop(client);
    assert_eq!(Arc::strong_count(&alive), 1);
}

#[cfg(unix)]
#[test]
fn an_outside_solvers_record_tells_missing_nodes_from_none_and_a_wrong_answer_from_a_crash() {
    let puzzle = PuzzleBuilder::new(PocketCube::new()).build();
    let mut client = client(1);
    let mut record_of = |answer: &str| {
        let command = shlex::try_join(["sh", "-c", "read line; printf %s \"$0\"", answer]).unwrap();
        let record =
            plain_record(&mut client, &RunSpec::new(&puzzle, "R", format!("external:command={command}")));
        serde_json::to_value(record).unwrap()
    };

    let silent = record_of("R'\n");
    assert_eq!((&silent["nodes"], &silent["nodes_reported"]), (&0.into(), &false.into()));
    let counted = record_of("{\"solution\": \"R'\", \"nodes\": 0}\n");
    assert_eq!((&counted["status"], counted.get("nodes_reported")), (&"solved".into(), None));

    for wrong in ["U F", "no moves at all"] {
        let record = record_of(&format!("{wrong}\n"));
        assert_eq!((&record["status"], &record["wrong_answer"]), (&"failed".into(), &wrong.into()));
    }
    let crashed = record_of("");
    assert_eq!((&crashed["status"], crashed.get("wrong_answer")), (&"failed".into(), None));
}
