//! `completions`: a script that teaches a shell the commands.

use clap::CommandFactory;

use super::output::print;
use super::{CommandLine, Exit, Failure};

/// Prints a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(puzzlelab completions bash)")]
pub(super) struct CompletionsArguments {
    shell: clap_complete::Shell,
}

pub(super) fn run(arguments: &CompletionsArguments) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), "puzzlelab", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Exit::Success)
}
