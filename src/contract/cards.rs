//! Every solver has a card in `docs/solvers/`, in the one layout, that agrees with its code.

use std::collections::{BTreeMap, BTreeSet};

use super::{project, puzzles};

const FACTS: [&str; 5] = ["Puzzles", "Proves", "A node is", "Threads", "Tables"];
const SETTINGS_HEADER: &str = "| Setting | Default | Meaning |";
const NO_SETTINGS: &str = "It has no settings.";

/// A solver's settings by key, each with its default on every puzzle that has the solver.
type Defaults = BTreeMap<String, BTreeSet<String>>;

fn defaults_by_solver() -> BTreeMap<&'static str, Defaults> {
    let mut solvers = BTreeMap::<_, Defaults>::new();
    for puzzle in puzzles() {
        for info in puzzle.solvers() {
            let defaults = solvers.entry(info.id).or_default();
            for entry in puzzle.solver(info.id).unwrap().entries() {
                // What `list` prints can be given back as a setting.
                puzzle.solver(&format!("{}:{}={}", info.id, entry.key, entry.value)).unwrap();
                defaults.entry(entry.key).or_default().insert(entry.value);
            }
        }
    }
    solvers
}

/// The cells of the rows of the first table in `text`, without its header.
fn first_table(text: &str) -> Vec<Vec<&str>> {
    let lines =
        text.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    lines.skip(2).map(|line| line.trim_matches('|').split('|').map(str::trim).collect()).collect()
}

/// The parts of a cell that are set as code.
fn code_spans(cell: &str) -> BTreeSet<&str> {
    cell.split('`').skip(1).step_by(2).collect()
}

fn check_card(id: &str, card: &str, defaults: &Defaults) -> Result<(), String> {
    let sections: Vec<&str> = card.split("\n## ").collect();
    let [opening, method, settings, ..] = sections[..] else {
        return Err("it needs the sections Method and Settings".to_owned());
    };
    if !method.starts_with("Method\n") || !settings.starts_with("Settings\n") {
        return Err("its first sections must be Method and Settings".to_owned());
    }

    let paragraphs: Vec<&str> = opening.trim().split("\n\n").collect();
    let [title, _purpose, facts] = paragraphs[..] else {
        return Err("it must open with a title, one paragraph and a table".to_owned());
    };
    if title != format!("# `{id}`") {
        return Err(format!("its title is {title}"));
    }

    let names: Vec<&str> = first_table(facts).iter().map(|row| row[0]).collect();
    if names != FACTS {
        return Err(format!("its table has the rows {names:?}"));
    }
    check_settings(settings, defaults)
}

fn check_settings(section: &str, defaults: &Defaults) -> Result<(), String> {
    let wanted = if defaults.is_empty() { NO_SETTINGS } else { SETTINGS_HEADER };
    if !section.contains(wanted) {
        return Err(format!("its settings lack: {wanted}"));
    }

    let mut unlisted = defaults.clone();
    for row in first_table(section) {
        let key = row[0].trim_matches('`');
        let Some(values) = unlisted.remove(key) else {
            return Err(format!("the solver has no setting `{key}`, or it is listed twice"));
        };

        // An empty default cannot be set as code, so it is described in words.
        let values: BTreeSet<&str> =
            values.iter().map(String::as_str).filter(|value| !value.is_empty()).collect();
        if code_spans(row[1]) != values {
            return Err(format!("the default of `{key}` is {values:?}, not {}", row[1]));
        }
    }

    match unlisted.keys().next() {
        Some(key) => Err(format!("the setting `{key}` has no row")),
        None => Ok(()),
    }
}

#[test]
fn every_solver_has_a_card_that_agrees_with_its_code_and_is_in_the_index() {
    let index = std::fs::read_to_string(project("docs/solvers/README.md")).unwrap();
    let mut faults = Vec::new();
    for (id, defaults) in defaults_by_solver() {
        let card = std::fs::read_to_string(project(&format!("docs/solvers/{id}.md")));
        let checked =
            card.map_err(|cause| cause.to_string()).and_then(|card| check_card(id, &card, &defaults));
        if let Err(fault) = checked {
            faults.push(format!("docs/solvers/{id}.md: {fault}"));
        }
        if !index.contains(&format!("({id}.md)")) {
            faults.push(format!("docs/solvers/README.md does not list `{id}`"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_card_that_strays_from_its_code_or_the_layout_is_refused() {
    let facts: String = FACTS.iter().map(|fact| format!("| {fact} | x |\n")).collect();
    let settings = format!("{SETTINGS_HEADER}\n|---|---|---|\n| `beam` | `4` | x |\n");
    let card = format!(
        "# `a`\n\nFor tests.\n\n| | |\n|---|---|\n{facts}\n## Method\n\nx\n\n## Settings\n\n{settings}"
    );
    let defaults = Defaults::from([("beam".to_owned(), BTreeSet::from(["4".to_owned()]))]);
    assert_eq!(check_card("a", &card, &defaults), Ok(()));

    let changes = [
        ("`4`", "`5`"),
        ("`beam`", "`width`"),
        ("| `beam` | `4` | x |", ""),
        ("Threads", "Cores"),
        ("Method", "How"),
    ];
    for (right, wrong) in changes {
        assert!(check_card("a", &card.replace(right, wrong), &defaults).is_err(), "{wrong}");
    }
}
