//! `completions`: a script that teaches a shell the commands.

use super::output::print;
use super::{Exit, Failure};

/// Prints a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(puzzlelab completions bash)")]
pub(super) struct CompletionsArguments {
    shell: clap_complete::Shell,
}

pub(super) fn run(
    arguments: &CompletionsArguments,
    mut command_line: clap::Command,
) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command_line, "puzzlelab", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Exit::Success)
}
