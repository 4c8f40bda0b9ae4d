//! No command: the workbench.

use std::path::PathBuf;

use clap::CommandFactory;

use super::{Call, Context, Exit, Failure};
use crate::store::{InputError, suggestion};

pub(super) fn run(context: Context, notes: Vec<String>, file: Option<PathBuf>) -> Result<Exit, Failure> {
    if let Some(path) = &file
        && !path.exists()
        && !context.catalog.ids().any(|id| path.as_os_str() == id)
    {
        let call = Call::command();
        let hint = suggestion(&path.to_string_lossy(), call.get_subcommands().map(clap::Command::get_name));
        return Err(InputError::new(format!("there is no such file, puzzle or command; {hint}"))
            .in_file(path)
            .into());
    }
    open(context, notes, file)?;
    Ok(Exit::Success)
}

#[cfg(feature = "gui")]
fn open(context: Context, notes: Vec<String>, file: Option<PathBuf>) -> Result<(), InputError> {
    let Context { catalog, folders, preferences, .. } = context;
    crate::app::open(crate::app::Launch { catalog, folders, preferences, notes, file })
}

#[cfg(not(feature = "gui"))]
fn open(_: Context, _: Vec<String>, _: Option<PathBuf>) -> Result<(), InputError> {
    Err(InputError::new(
        "this build has no workbench (the `gui` feature); `puzzlelab --help` lists its commands",
    ))
}
