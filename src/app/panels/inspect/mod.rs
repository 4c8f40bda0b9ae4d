//! The panels that look inside a search. All show the selected run.

mod debugger;
mod heat_map;
mod icicle;
mod iterations;
mod profile;
mod run_view;
mod search_tree;
mod trace_player;

pub(super) use debugger::DebuggerPanel as Debugger;
pub(super) use heat_map::HeatMapPanel as HeatMap;
pub(super) use profile::ProfilePanel as Profile;
pub(super) use search_tree::SearchTreePanel as TreePanel;
