//! The panels that look inside a search. All show the selected run.

mod debugger;
mod heat_map;
mod icicle;
mod profile;
mod search_tree;
mod trace_player;

pub(super) use debugger::Debugger;
pub(super) use heat_map::HeatMap;
pub(super) use profile::Profile;
pub(super) use search_tree::TreePanel;

use crate::app::Action;
use crate::app::display::Preview;
use crate::lab::Run;
use crate::model::Move;
use crate::solver::Visit;
use crate::store::text::grouped;

/// Shows the position that `path` leads to from a run's start.
fn preview(run: &Run, path: &[Move], caption: String) -> Action {
    let puzzle = &run.spec.puzzle;
    let state = puzzle.state_of(&run.spec.input).and_then(|start| puzzle.after(&start, path));
    Action::Preview(state.ok().map(|state| Preview { state, path: path.to_vec(), caption }))
}

fn preview_visit(run: &Run, visit: &Visit) -> Action {
    let kind = if visit.is_solution { "solution at node" } else { "node" };
    preview(run, &visit.path, format!("{}, {kind} {}", run.spec.solver, grouped(visit.number)))
}

fn phase_name(run: &Run, phase: usize) -> &str {
    run.statistics.phases.get(phase).map_or("search", |phase| &phase.name)
}

/// Where a search stands, in a line.
fn whereabouts(run: &Run, visit: &Visit) -> String {
    let (number, phase) = (grouped(visit.number), phase_name(run, visit.phase));
    match visit.is_solution {
        true => format!("A solution, after node {number} ({phase})"),
        false => format!("Node {number}, at depth {} ({phase})", visit.depth),
    }
}

/// Why a run's solver cannot be stepped, if it cannot.
fn opaque(run: &Run) -> Option<&'static str> {
    run.spec.puzzle.solver(&run.spec.solver).ok()?.info().opaque
}
