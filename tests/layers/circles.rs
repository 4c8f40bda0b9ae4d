//! No files import each other in a circle.
//!
//! A module and the files inside it count as one for this purpose: a folder's `mod.rs` declares the
//! types that its files share, and also calls them.

use std::collections::BTreeSet;

use crate::source::{Import, Source, sources};

const ITEMS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];

/// The circles that no small move would end, each with its reason.
const ALLOWED: &[&[&str]] = &[
    // A manifest reads and writes itself through its frozen form, which is made from it.
    &["lab/experiment/manifest", "lab/experiment/version1/manifest"],
    // A run's context holds the table cache, and a table is built under the probe of a run.
    &["solver/context", "solver/probe", "solver/run_state", "solver/table", "solver/table_cache"],
];

/// The index of the file that declares an import, unless it comes from another crate.
fn origin(import: &Import, sources: &[Source], declared: &[Vec<&str>]) -> Option<usize> {
    let as_module = [&import.from[..], std::slice::from_ref(&import.name)].concat();
    if let Some(module) = sources.iter().position(|source| source.module == as_module) {
        return Some(module);
    }

    let declaring = (0..sources.len()).filter(|file| {
        sources[*file].module.starts_with(&import.from) && declared[*file].contains(&import.name.as_str())
    });
    declaring.min_by_key(|file| sources[*file].module.len())
}

/// For each file, the files that it imports from.
fn import_graph(sources: &[Source]) -> Vec<Vec<usize>> {
    let declared: Vec<Vec<&str>> = sources.iter().map(|source| source.declared(&ITEMS)).collect();
    let mut graph = Vec::new();
    for source in sources {
        let imports = source.imports();
        let origins = imports.iter().filter_map(|import| origin(import, sources, &declared));
        graph.push(origins.filter(|other| !are_nested(source, &sources[*other])).collect());
    }
    graph
}

fn are_nested(first: &Source, second: &Source) -> bool {
    first.module.starts_with(&second.module) || second.module.starts_with(&first.module)
}

/// The files that one or more imports lead to from `start`.
fn reachable(graph: &[Vec<usize>], start: usize) -> BTreeSet<usize> {
    let mut reached = BTreeSet::new();
    let mut pending = graph[start].clone();
    while let Some(file) = pending.pop() {
        if reached.insert(file) {
            pending.extend(&graph[file]);
        }
    }
    reached
}

/// Each largest set of files that all reach each other.
fn circles(sources: &[Source]) -> BTreeSet<BTreeSet<String>> {
    let graph = import_graph(sources);
    let reached: Vec<_> = (0..sources.len()).map(|file| reachable(&graph, file)).collect();

    let mut circles = BTreeSet::new();
    for (file, others) in reached.iter().enumerate() {
        if others.contains(&file) {
            let members = others.iter().filter(|other| reached[**other].contains(&file));
            circles.insert(members.map(|member| sources[*member].name()).collect());
        }
    }
    circles
}

#[test]
fn files_do_not_import_each_other_in_a_circle() {
    let mut circles = circles(&sources());
    circles.retain(|circle| !ALLOWED.iter().any(|allowed| circle.iter().eq(allowed.iter())));
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_through_a_module_that_passes_names_on() {
    let files = [
        ("a", "pub(crate) use one::One;\npub(crate) use two::two;"),
        ("a/one", "use super::{two, three::Three};\npub(crate) struct One;"),
        ("a/two", "use crate::a::One;\npub(super) const fn two() {}"),
        ("a/three", "pub struct Three;"),
    ];
    let sources = files.map(|(path, code)| Source {
        module: path.split('/').map(str::to_owned).collect(),
        code: code.to_owned(),
    });
    assert_eq!(circles(&sources), [["a/one".to_owned(), "a/two".to_owned()].into()].into());
}
