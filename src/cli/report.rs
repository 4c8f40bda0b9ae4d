//! `report`: one self-contained page from a results folder.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::output::{self, print, print_json, tell};
use super::{Context, Exit, Failure};
use crate::lab::comparison::Measure;
use crate::lab::experiment::Results;
use crate::report::{Report, one_line};
use crate::store::{InputError, write_atomic};

const EXAMPLES: &str = "\
Examples:
  puzzlelab report results --out results.html
  puzzlelab report before after --measure nodes --export figures";

/// Writes one self-contained HTML page, with plots, verdicts and provenance, from a results folder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A results folder. Any further ones are laid over it
    #[arg(value_name = "DIR", required = true, num_args = 1..=8)]
    folders: Vec<PathBuf>,
    /// The page [default: DIR/report.html]
    #[arg(long, value_name = "F.html")]
    out: Option<PathBuf>,
    /// Also writes each plot as SVG and PNG, and each table as CSV, Markdown and LaTeX, into this folder
    #[arg(long, value_name = "FOLDER")]
    export: Option<PathBuf>,
    #[command(flatten)]
    measure: MeasureArgument,
}

#[derive(clap::Args)]
pub(super) struct MeasureArgument {
    /// The cost that verdicts and plots compare [default: the experiment's, or else time]
    #[arg(long, value_parser = PossibleValuesParser::new(Measure::ALL.map(Measure::name)).map(measure_named))]
    pub measure: Option<Measure>,
}

fn measure_named(name: String) -> Measure {
    Measure::ALL.into_iter().find(|measure| measure.name() == name).unwrap_or_default()
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    let all = arguments.folders.iter().map(|path| Results::read(path)).collect::<Result<Vec<_>, _>>()?;
    let page = arguments.out.clone().unwrap_or_else(|| all[0].folder.path.join("report.html"));
    if page
        .extension()
        .is_some_and(|extension| !["html", "htm"].iter().any(|html| extension.eq_ignore_ascii_case(html)))
    {
        return Err(InputError::new("the report is an .html file; --export writes the other formats")
            .in_file(&page)
            .into());
    }
    let report = Report::new(&all, arguments.measure.measure);
    write_atomic(&page, report.to_html().as_bytes())?;
    tell(format_args!("wrote {}", page.display()));
    if let Some(folder) = &arguments.export {
        let files = report.export(folder)?;
        tell(format_args!("wrote {files} files in {}", folder.display()));
    }
    if !context.json {
        return print(as_text(&report)).map(|()| Exit::Success);
    }
    report.caveats().for_each(|caveat| output::note(one_line(&caveat)));
    report.summaries.iter().try_for_each(print_json)?;
    let label = |entrant: usize| &report.comparison.entrants[entrant].label;
    for verdict in &report.verdicts {
        print_json(&json!({
            "solvers": verdict.entrants.map(label),
            "measure": verdict.measure,
            "instances": verdict.instances,
            "finished": verdict.finished,
            "wins": verdict.wins,
            "test": verdict.test.map(|test| test.name()),
            "p": verdict.test.and(Some(verdict.p)),
            "holm_p": verdict.test.and(Some(verdict.corrected_p)),
            "mcnemar_holm_p": verdict.coverage_p,
            "ratio": verdict.ratio.map(|ratio| ratio.mean),
            "interval": verdict.ratio.and_then(|ratio| ratio.interval),
            "winner": verdict.winner().map(label),
            "verdict": verdict.sentence(&report.comparison),
        }))?;
    }
    Ok(Exit::Success)
}

/// The summary and the verdicts, for a terminal.
pub(super) fn as_text(report: &Report) -> String {
    let verdicts = report.leading_verdicts().map(|verdict| verdict.sentence(&report.comparison));
    let remarks = verdicts.chain(report.caveats().map(|caveat| format!("Warning: {caveat}")));
    let remarks: String = remarks.map(|remark| format!("\n{}", one_line(&remark))).collect();
    let facts = report.provenance.iter().map(|provenance| one_line(&provenance.headline()) + "\n");
    format!("{}\n{}{remarks}", String::from_iter(facts), report.summary_table().to_text())
        .trim_end()
        .to_owned()
}
