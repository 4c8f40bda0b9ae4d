//! `report`: one self-contained page from a results folder.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};

use super::output::{self, print, print_json, tell};
use super::{Context, Exit, Failure};
use crate::lab::comparison::{Comparison, Measure, Verdict};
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
pub(super) struct ReportArguments {
    /// A results folder. Any further ones are laid over it
    #[arg(value_name = "DIR", required = true, num_args = 1..=8)]
    folders: Vec<PathBuf>,
    /// The page [default: DIR/report.html]
    #[arg(long, value_name = "F.html")]
    out: Option<PathBuf>,
    /// Also writes each plot as SVG, PNG and CSV, and each table as CSV, Markdown and LaTeX, into this folder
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
    Measure::ALL
        .into_iter()
        .find(|measure| measure.name() == name)
        .expect("the parser admits only these names")
}

pub(super) fn run(context: &Context, arguments: &ReportArguments) -> Result<Exit, Failure> {
    let mut all = Vec::new();
    for folder in &arguments.folders {
        all.push(Results::read(folder)?);
    }
    let page = arguments.out.clone().unwrap_or_else(|| all[0].folder.path.join("report.html"));
    check_is_html(&page)?;

    let report = Report::new(&all, arguments.measure.measure);
    write_atomic(&page, report.to_html().as_bytes())?;
    tell(format_args!("wrote {}", page.display()));
    if let Some(folder) = &arguments.export {
        let files = report.export(folder)?;
        tell(format_args!("wrote {files} files in {}", folder.display()));
    }

    if context.json {
        print_as_json(&report)?;
    } else {
        print(as_text(&report))?;
    }
    Ok(Exit::Success)
}

fn check_is_html(page: &Path) -> Result<(), InputError> {
    let Some(extension) = page.extension() else { return Ok(()) };
    if extension.eq_ignore_ascii_case("html") || extension.eq_ignore_ascii_case("htm") {
        return Ok(());
    }
    Err(InputError::new("the report is an .html file; --export writes the other formats").in_file(page))
}

/// One line for each summary and then for each verdict. Faults and warnings go to standard error.
fn print_as_json(report: &Report) -> Result<(), Failure> {
    for fault in &report.faults {
        output::note(one_line(&fault.sentence));
    }
    for caveat in report.caveats() {
        output::note(one_line(&caveat));
    }

    for summary in &report.summaries {
        print_json(summary)?;
    }
    for verdict in &report.verdicts {
        print_json(&verdict_json(verdict, &report.comparison))?;
    }
    Ok(())
}

/// Programs read these fields, so none is ever renamed or removed.
fn verdict_json(verdict: &Verdict, comparison: &Comparison) -> Value {
    json!({
        "solvers": verdict.entrants.map(|entrant| comparison.label(entrant)),
        "measure": verdict.measure,
        "instances": verdict.instances,
        "finished": verdict.coverage.finished,
        "wins": verdict.pairs.wins,
        "test": verdict.test.map(|test| test.kind.name()),
        "p": verdict.test.map(|test| test.p.raw),
        "holm_p": verdict.test.map(|test| test.p.corrected),
        "mcnemar_holm_p": verdict.coverage.p.map(|p| p.corrected),
        "ratio": verdict.ratio.map(|ratio| ratio.mean),
        "interval": verdict.ratio.and_then(|ratio| ratio.interval),
        "winner": verdict.winner().map(|entrant| comparison.label(entrant)),
        "verdict": verdict.in_words(comparison),
        "coverage_winner": verdict.coverage_winner().map(|entrant| comparison.label(entrant)),
        "ties": verdict.pairs.ties,
        "unknown": verdict.pairs.unknown,
        "tested_instances": verdict.pairs.total(),
        "ratio_instances": verdict.ratio.map(|ratio| ratio.instances),
        "faulty_instances": verdict.coverage.faulty,
        "holm_tests": verdict.corrected_tests,
    })
}

/// The faults, the summary, the verdicts and the warnings, for a terminal.
pub(super) fn as_text(report: &Report) -> String {
    let mut paragraphs = vec![lines("", report.provenance.iter().map(|provenance| provenance.headline()))];
    paragraphs.push(lines("Fault: ", report.faults.iter().map(|fault| fault.sentence.clone())));
    paragraphs.push(report.summary_table().to_text());
    for verdict in report.leading_verdicts() {
        paragraphs.push(lines("", [verdict.in_words(&report.comparison)]));
    }
    paragraphs.push(lines("Warning: ", report.caveats()));

    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n").trim_end().to_owned()
}

/// Each text on a line of its own, after `prefix`.
fn lines(prefix: &str, texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().map(|text| format!("{prefix}{}\n", one_line(&text))).collect()
}
