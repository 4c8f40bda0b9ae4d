//! `convert`: a save in another format.

use std::path::PathBuf;

use super::{Context, Exit, Failure, interrupt};
use crate::lab::{Save, SaveFormat};

/// Converts a save between .bc, .json, .json5 and .ron, by extension
#[derive(clap::Args)]
#[command(after_help = "Example:\n  puzzlelab convert game.bc game.json5")]
pub(super) struct ConvertArguments {
    /// A save of puzzlelab's, or of Pentultimate Solver's
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The save to write
    #[arg(value_name = "OUT")]
    output: PathBuf,
}

pub(super) fn run(context: &Context, arguments: &ConvertArguments) -> Result<Exit, Failure> {
    SaveFormat::of(&arguments.output)?;
    // The output may be the input: the save is read whole first, and converting in place upgrades it.
    let save = Save::read(&context.catalog, &arguments.input)?;

    // The write takes a moment, and is left to end so that no part of a file stays behind.
    interrupt::catch();
    save.write(&arguments.output)?;
    Ok(Exit::Success)
}
