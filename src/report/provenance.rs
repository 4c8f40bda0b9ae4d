//! Where results came from, and what about that should give a reader pause.

use std::collections::BTreeSet;

use crate::lab::comparison::{Comparison, Measure};
use crate::lab::experiment::{Folder, Results};
use crate::store::text::{duration, grouped, size};

/// One folder's facts.
pub(crate) struct Provenance {
    pub folder: Folder,
    pub done: usize,
    /// Each with its label.
    pub facts: Vec<(String, String)>,
}

impl Provenance {
    /// What was run on, in one line.
    pub fn headline(&self) -> String {
        let manifest = &self.folder.manifest;
        format!("{}: {}, seed {}.", manifest.puzzle_title, manifest.instances_are, manifest.seed())
    }

    pub(super) fn of(results: &Results) -> Self {
        let (folder, manifest) = (&results.folder, &results.folder.manifest);
        let (experiment, limits) = (&manifest.experiment, manifest.limits());
        let budget = [
            Some(limits.seconds.map_or("no time limit".to_owned(), duration)),
            limits.nodes.map(|nodes| format!("{} nodes", grouped(nodes))),
            limits.length.map(|length| format!("{length} {}", manifest.length_unit)),
            Some(format!("{} of memory", size(limits.memory_bytes))),
        ];
        let list = |names: &BTreeSet<String>| Vec::from_iter(names.iter().cloned()).join("; ");
        let facts = [
            ("Folder", folder.name()),
            ("Puzzle", format!("{} ({})", manifest.puzzle_title, manifest.puzzle.id)),
            ("Instances", manifest.instances_are.clone()),
            ("Hash of the positions", manifest.positions_hash.clone().unwrap_or_default()),
            ("Runs", format!("{} of {}", grouped(results.done()), grouped(manifest.runs()))),
            ("Repeats", experiment.repeats.to_string()),
            ("Limits of a run", Vec::from_iter(budget.into_iter().flatten()).join(", ")),
            ("Threads of a run", format!("at most {}", experiment.threads_per_run)),
            ("Seed", manifest.seed().to_string()),
            ("Processor", list(&results.cpu_models)),
            ("Platform", manifest.platform.clone()),
            ("Version of puzzlelab", list(&results.builds)),
            ("Begun", manifest.created.clone()),
            ("Hash of the experiment", manifest.fingerprint()),
            ("Command", experiment.command_line("results".as_ref())),
        ];
        let mut facts: Vec<(String, String)> = facts
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(label, value)| (label.to_owned(), value))
            .collect();
        facts.extend(manifest.solvers.iter().map(|solver| {
            let settings =
                solver.settings.iter().map(|(key, value)| format!("{key}={}", value.as_str().unwrap_or("")));
            let settings = Some(Vec::from_iter(settings).join(", ")).filter(|settings| !settings.is_empty());
            let (id, settings) =
                (solver.solver.split(':').next().unwrap_or(""), settings.unwrap_or("no settings".to_owned()));
            (format!("Solver {}", solver.label), format!("{id} with {settings}. A node is {}.", solver.node))
        }));
        Self { folder: folder.clone(), done: results.done(), facts }
    }
}

pub(super) fn warnings(all: &[Results], comparison: &Comparison, measure: Measure) -> Vec<String> {
    let mut warnings = Vec::new();
    for results in all {
        let name = results.folder.name();
        if results.damaged_lines() > 0 {
            warnings.push(format!(
                "{name} has {} damaged lines, which are left out.",
                grouped(results.damaged_lines())
            ));
        }
    }
    let mut mixed = |what: &str, names: BTreeSet<&String>| {
        if names.len() > 1 {
            warnings.push(format!(
                "The runs come from different {what}: {}.",
                Vec::from_iter(names.into_iter().cloned()).join("; ")
            ));
        }
    };
    mixed(
        "processors, so their times may not compare",
        all.iter().flat_map(|results| &results.cpu_models).collect(),
    );
    mixed("versions of puzzlelab", all.iter().flat_map(|results| &results.builds).collect());
    mixed("puzzles", all.iter().map(|results| &results.folder.manifest.puzzle.id).collect());
    let differ = |same: fn(&Results, &Results) -> bool| all.iter().any(|results| !same(results, &all[0]));
    if differ(|a, b| a.folder.manifest.limits() == b.folder.manifest.limits()) {
        warnings.push(
            "The folders have different limits. Paired tests hold both solvers to the smaller time limit."
                .to_owned(),
        );
    }
    if differ(|a, b| a.folder.manifest.has_instances_of(&b.folder.manifest)) {
        warnings.push(
            "The folders have different instances. Paired tests use only those that they share.".to_owned(),
        );
    }
    // Only Linux tells a child's CPU time; elsewhere a run with next to none has spent it there.
    let runs = comparison
        .runs()
        .iter()
        .filter(|run| cfg!(target_os = "linux") || run.cpu_seconds > run.seconds / 20.0);
    let [wall, cpu] = runs.fold([0.0; 2], |[wall, cpu], run| [wall + run.seconds, cpu + run.cpu_seconds]);
    if measure == Measure::Time && wall > 1.0 && cpu > 0.0 && wall > 1.5 * cpu {
        let ratio = wall / cpu;
        warnings.push(format!(
            "The runs took {ratio:.1} times their CPU time. If the machine was busy, compare by CPU time."
        ));
    }
    if let refuted @ [first, ..] = &comparison.refuted()[..] {
        let (solver, instance) = (&comparison.entrants[first.entrant].label, first.instance.number);
        warnings.push(format!(
            "Another run's solution refutes the proof of {} runs, such as {solver} on instance {instance}.",
            grouped(refuted.len())
        ));
    }
    warnings
}
