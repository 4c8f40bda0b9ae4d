//! The panels that look inside a search. All show the selected run.

mod children;
mod debugger;
mod heat_map;
mod icicle;
mod iterations;
mod profile;
mod row_heights;
mod run_view;
mod search_tree;
mod side_by_side;
mod steering;
mod trace_player;
mod trace_saver;

pub(super) use debugger::DebuggerPanel;
pub(super) use heat_map::HeatMapPanel;
pub(super) use profile::ProfilePanel;
pub(super) use search_tree::SearchTreePanel;
