//! `convert`: a save in another format.

use std::path::PathBuf;

use super::{Context, Exit, Failure};
use crate::lab::{Save, SaveFormat};

/// Converts a save between .bc, .json, .json5 and .ron, by extension
#[derive(clap::Args)]
#[command(after_help = "Example:\n  puzzlelab convert game.bc game.json5")]
pub(super) struct Arguments {
    /// A save of puzzlelab's, or of Pentultimate Solver's
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The save to write
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    SaveFormat::of(&arguments.output)?;
    Save::read(&context.catalog, &arguments.input)?.write(&arguments.output)?;
    Ok(Exit::Success)
}
