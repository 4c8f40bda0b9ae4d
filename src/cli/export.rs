//! `export`: a packing puzzle's integer programme, for any MILP solver.

use std::path::PathBuf;

use serde_json::json;

use super::options::PuzzleArguments;
use super::output::{print, print_json};
use super::{Context, Exit, Failure, output_file};
use crate::capabilities::{ModelFormat, ModelSize, Programme};
use crate::store::text::grouped;
use crate::store::{InputError, excerpt};

/// Writes a packing puzzle's integer programme as an LP or MPS file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  puzzlelab export soma --out soma.lp && cbc soma.lp solve")]
pub(super) struct ExportArguments {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// The file to write; its extension, .lp or .mps, picks the format
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(super) fn run(context: &Context, arguments: &ExportArguments) -> Result<Exit, Failure> {
    let out = &arguments.out;
    let extension = out.extension().unwrap_or_default();
    let named_format = ModelFormat::ALL.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    let Some((name, format)) = named_format else {
        return Err(InputError::new("a model file must end in .lp or .mps").in_file(out).into());
    };
    arguments.puzzle.check_output(context, out)?;

    let puzzle = arguments.puzzle.open(context)?;
    let Some(programme) = puzzle.capabilities().get::<dyn Programme>() else {
        let id = excerpt(&puzzle.info().id);
        return Err(Failure::because(format!("`{id}` has no integer programme; packing puzzles do")));
    };
    let ModelSize { binaries, constraints } =
        output_file::write_with(out, |file| programme.export(format, file))?;

    if context.json {
        let file = out.to_string_lossy();
        print_json(
            &json!({ "file": file, "format": name, "variables": binaries, "constraints": constraints }),
        )?;
    } else {
        let (binaries, constraints) = (grouped(binaries), grouped(constraints));
        print(format_args!("wrote {}: {binaries} binaries, {constraints} constraints", out.display()))?;
    }
    Ok(Exit::Success)
}
