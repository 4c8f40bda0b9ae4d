//! `tables`: the cache of large tables.

use serde_json::json;

use super::output::{note, print_columns, print_json};
use super::{Context, Exit, Failure};
use crate::solver::{TableCache, TableFile};
use crate::store::text::size;

const EXAMPLES: &str = "\
Examples:
  puzzlelab tables list
  puzzlelab tables build cube --solver two-phase:tables=large
  puzzlelab tables clear pentultimate";

/// Lists, builds or removes the cached tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    action: Action,
    /// Only this puzzle's tables
    puzzle: Option<String>,
    /// Builds for this solver and its settings [default: every solver, at its defaults]
    #[arg(long, value_name = "NAME[:key=value,…]", requires = "puzzle")]
    solver: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Action {
    /// Shows the tables on disk
    List,
    /// Builds those that are missing or damaged
    Build,
    /// Removes them; each is rebuilt when next needed
    Clear,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    if arguments.action != Action::Build && !arguments.solver.is_empty() {
        return Err(Failure::because("--solver goes only with `tables build`"));
    }
    let puzzle = arguments.puzzle.as_deref().map(|name| context.catalog.open(name, None)).transpose()?;
    if arguments.action == Action::Build {
        let cache = TableCache::that_must_save(context.folders.tables.clone());
        let all = || context.catalog.ids().map(|id| context.catalog.built_in(id)).collect();
        for puzzle in puzzle.clone().map_or_else(all, |puzzle| Ok(vec![puzzle]))? {
            let own = puzzle.solvers().into_iter().filter(|info| info.id != crate::solver::External::ID);
            let defaults: Vec<String> = own.map(|info| info.id.to_owned()).collect();
            for name in if arguments.solver.is_empty() { &defaults } else { &arguments.solver } {
                let solver = puzzle.solver(name)?;
                context.with_probe(|probe| solver.prepare(&cache, probe))?;
            }
        }
    }
    let mut files = context.cache.files();
    files.retain(|file| puzzle.as_ref().is_none_or(|puzzle| file.puzzle == puzzle.info().id));
    let total = format!("{} tables, {}", files.len(), size(files.iter().map(|file| file.bytes).sum()));
    if arguments.action == Action::Clear {
        files.iter().try_for_each(TableFile::remove)?;
        note(format_args!("removed {total}"));
        return Ok(Exit::Success);
    }
    if context.json {
        for TableFile { puzzle, name, bytes, path } in &files {
            print_json(
                &json!({"puzzle": puzzle, "name": name, "bytes": bytes, "path": path.to_string_lossy()}),
            )?;
        }
    } else {
        let row = |file: &TableFile| [file.puzzle.clone(), file.name.clone(), size(file.bytes)];
        print_columns(&files.iter().map(row).collect::<Vec<_>>())?;
    }
    note(format_args!("{total}, in {}", context.folders.tables.display()));
    Ok(Exit::Success)
}
