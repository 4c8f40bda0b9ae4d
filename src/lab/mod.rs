//! What both fronts share: puzzles behind one type, the solver pool, records, the move stack and saves.

mod batch;
mod catalog;
pub(crate) mod comparison;
mod count_subject;
mod document;
mod erased;
pub(crate) mod experiment;
mod move_names;
mod pool;
pub(crate) mod position_list;
mod record;
mod run;
mod save;
mod stack;
mod trace;

pub(crate) use crate::model::AnyState;
pub(crate) use batch::{Batch, BatchOrder, BatchRun, run_batch, run_in_order, run_one};
pub(crate) use catalog::{Catalog, FileReader, PuzzleSource};
pub(crate) use count_subject::{CountSubject, CountedBoard};
pub(crate) use document::Document;
#[allow(unused_imports)]
pub(crate) use erased::PuzzleBuilder as Family;
pub(crate) use erased::{AnyPuzzle, AnySolver, PuzzleBuilder};
use move_names::MoveNames;
pub(crate) use pool::{Event, Pool, PoolClient, PoolClient as Lab, PoolTask, Priority, RunId};
pub(crate) use record::{RunRecord, Status};
pub(crate) use run::{Run, RunSpec};
pub(crate) use save::{Save, SaveFormat, SavedCamera};
pub(crate) use stack::MoveStack;
pub(crate) use trace::{Trace, write_trace};
