//! Each kind of list against the positions that it holds.

use rand::Rng as _;
use rand::seq::IndexedRandom;

use super::PositionList;
use crate::model::seeded;
use crate::store::InputError;

const CSTIMER_TEXT: &str = "Generado por csTimer el 2026-01-05\navg of 5: 12.34\n\nLista de tiempos:\n\
    1. (9.87)   R U2 F'\n2. DNF(12.34)[pop [sic]]   B2 L'   @2026-01-05 10:11:12\n3. 1:02.50+ [R, U]\n4. 8.00";
const CSTIMER_CSV: &str = "No.;Time;Comment;Scramble;Date;P.1\n1;14.20+;\"slow; pop\nagain\";R U2 F';2026-01-05;12.20\n\
    \n2;9.00;;B2 L';2026-01-05;9.00\n;;;;;\n3;9.00;\"\"\"a\"\"\";;2026-01-05;9.00";
const WCA_EXPORT: &str =
    "scrambleId\teventId\tscramble\n1\t222\tR U\n2\t333bf\tR U Rw'\n3\t333mbf\tF2 D|L B\n4\tminx\tR++ D--\n";
const TNOODLE: &str = r#"{"competitionName": "x", "wcif": {"events": [
    {"id": "222", "rounds": [{"scrambleSets": [{"scrambles": ["R U"], "extraScrambles": []}]}]},
    {"id": "333", "rounds": [{"scrambleSets": [{"scrambles": ["R U2 F'",
        "B2 L'"], "extraScrambles": ["D\u0027"]}]}]}]}}"#;

fn parse(text: &str, puzzle: &str) -> Result<PositionList, InputError> {
    PositionList::parse(text, &crate::catalog::standard().built_in(puzzle).unwrap())
}

#[track_caller]
fn check(text: &str, positions: &[(usize, &str)], notes: &[&str]) {
    let list = parse(text, "cube").unwrap();
    assert_eq!(
        list.positions.iter().map(|listed| (listed.line, &*listed.text)).collect::<Vec<_>>(),
        positions
    );
    assert_eq!(list.notes, notes);
}

#[test]
fn numbers_go_and_bad_lines_stay() {
    check(
        "R X\n# mine\n1. R U\n2) (R U)3\n\n(3) F\n// none\n4.\n\"R, U\"\n2.5 R",
        &[(1, "R X"), (3, "R U"), (4, "(R U)3"), (6, "F"), (9, "R, U"), (10, "2.5 R")],
        &[
            "skipped 2 comment lines (first on line 2)",
            "skipped 1 blank line (line 5)",
            "skipped 1 line with no scramble (line 8)",
        ],
    );
}

#[test]
fn cstimer_sessions() {
    let empty = "skipped 1 line with no scramble (line 8)";
    let notes = ["skipped 3 header lines (first on line 1)", "skipped 1 blank line (line 3)", empty];
    check(CSTIMER_TEXT, &[(5, "R U2 F'"), (6, "B2 L'"), (7, "[R, U]")], &notes);
    let empty = "skipped 1 line with no scramble (line 7)";
    let notes = [
        "skipped 1 header line (line 1)",
        "skipped 2 blank lines (first on line 4)",
        empty,
        "read 1 row with a quoted cell of several lines (line 2)",
    ];
    check(CSTIMER_CSV, &[(2, "R U2 F'"), (5, "B2 L'")], &notes);
}

#[test]
fn competitions_give_the_events_of_the_puzzle_in_hand() {
    let notes = [
        "skipped 1 header line (line 1)",
        "skipped 2 scrambles for another puzzle's event (first on line 2)",
    ];
    check(WCA_EXPORT, &[(3, "R U Rw'"), (4, "F2 D"), (4, "L B")], &notes);
    let notes = ["skipped 1 scramble for another puzzle's event (line 2)"];
    check(TNOODLE, &[(3, "R U2 F'"), (4, "B2 L'"), (4, "D'")], &notes);
    for text in [WCA_EXPORT, TNOODLE] {
        let positions = parse(text, "cube-2x2x2").unwrap().positions;
        assert_eq!(positions.iter().map(|listed| &listed.text).collect::<Vec<_>>(), ["R U"]);
    }
}

#[test]
fn a_damaged_table_is_never_misread() {
    let notes = [
        "skipped 3 header lines (first on line 1)",
        "check 1 row whose cells do not match the header (line 3)",
    ];
    check("My solves\n#, \"SCRAMBLE\"\n1,R, U\nn,scramble\n2,F", &[(3, "1,R, U"), (5, "F")], &notes);
    assert_eq!(parse("scramble,note\nR,\"oops\nU,fine\n", "cube").unwrap_err().line, Some(2));
    assert!(parse("Scramble;scramble\nR;U", "cube").unwrap_err().message.contains("both named"));
    assert_eq!(parse(&TNOODLE[..150], "cube").unwrap_err().line, Some(3));
}

#[test]
fn a_state_may_be_wrapped_over_lines() {
    let faces = "UUFUUFUUF\nRRRRRRRRR\nFFDFFDFFD\nDDBDDBDDB\nLLLLLLLLL\nUBBUBBUBB";
    check(faces, &[(1, faces)], &[]);
    assert_eq!(parse(&vec![faces.replace('\n', ""); 2].join("\n"), "cube").unwrap().positions.len(), 2);
}

#[test]
fn damaged_lists_are_read_or_refused_with_a_line() {
    let (cube, mut rng) = (crate::catalog::standard().built_in("cube").unwrap(), seeded(8));
    let marks: Vec<char> = "\"\n\t,;.:()[]{}@#|1é\u{feff}".chars().collect();
    for sample in [CSTIMER_TEXT, CSTIMER_CSV, WCA_EXPORT, TNOODLE].into_iter().cycle().take(2_000) {
        let mut letters: Vec<char> = sample.chars().collect();
        for _ in 0..3 {
            let at = rng.random_range(0..letters.len());
            letters.splice(at..at + rng.random_range(0..2), marks.choose(&mut rng).copied());
        }
        letters.truncate(rng.random_range(0..3 * letters.len()));
        let text: String = letters.into_iter().collect();
        match PositionList::parse(&text, &cube) {
            Ok(list) => assert!(list.positions.iter().all(|listed| listed.line <= text.lines().count())),
            Err(error) => assert!(error.line.is_some(), "{error}"),
        }
    }
}
