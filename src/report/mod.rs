//! Results made readable: tables, plots and verdicts as plain data, and the files that publish them.

mod axis;
mod export;
mod figures;
mod html;
mod plot;
mod provenance;
mod svg;
mod table;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use axis::{Axis, round_step};
pub(crate) use export::{PlotFormat, TableFormat};
pub(crate) use plot::{Mark, Plot, Series};
pub(crate) use provenance::Provenance;
pub(crate) use table::{Cell, Column, Table, one_line};
pub(crate) use tables::RunColumn;

use crate::lab::comparison::{Comparison, Measure, Summary, Verdict};
use crate::lab::experiment::{Folder, Results};
use crate::store::text::grouped;

/// All that is said about one results folder, or about several laid over each other.
pub(crate) struct Report {
    pub title: String,
    pub description: String,
    pub comparison: Comparison,
    pub measure: Measure,
    pub summaries: Vec<Summary>,
    pub verdicts: Vec<Verdict>,
    /// What a reader must know before trusting the figures.
    pub warnings: Vec<String>,
    pub provenance: Vec<Provenance>,
}

impl Report {
    /// With no `measure`, the first experiment's own is used.
    pub fn new(all: &[Results], measure: Option<Measure>) -> Self {
        let manifest = all.first().map(|results| &results.folder.manifest);
        let measure = measure.or(manifest.map(|manifest| manifest.experiment.measure)).unwrap_or_default();
        let comparison = Results::compare(all);
        Self {
            title: manifest.map(|manifest| manifest.title()).unwrap_or_default(),
            description: manifest.map(|manifest| manifest.experiment.description.clone()).unwrap_or_default(),
            warnings: provenance::warnings(all, &comparison, measure),
            provenance: all.iter().map(Provenance::of).collect(),
            ..Self::of(comparison, measure)
        }
    }

    fn of(comparison: Comparison, measure: Measure) -> Self {
        let (title, description, warnings, provenance) = Default::default();
        let (summaries, verdicts) = (comparison.summaries(), comparison.verdicts(measure));
        Self { title, description, comparison, measure, summaries, verdicts, warnings, provenance }
    }

    /// The folder that an entrant comes from, and its index among that folder's solvers.
    pub fn origin(&self, entrant: usize) -> Option<(&Folder, usize)> {
        let folders = self.provenance.iter().map(|provenance| &provenance.folder);
        folders
            .flat_map(|folder| (0..folder.manifest.solvers.len()).map(move |solver| (folder, solver)))
            .nth(entrant)
    }

    /// All that a reader should know first: which folders are incomplete, and then the warnings.
    pub fn caveats(&self) -> impl Iterator<Item = String> {
        let incomplete = self.provenance.iter().filter_map(|Provenance { folder, done, .. }| {
            let (name, total) = (folder.name(), folder.manifest.runs());
            (*done < total).then(|| {
                format!("{name} is incomplete: {} of {} runs have a record.", grouped(done), grouped(total))
            })
        });
        incomplete.chain(self.warnings.iter().cloned())
    }

    /// The verdicts worth reading out: all of a few, but of many only those of neighbours, which
    /// in a sweep are one step apart.
    pub fn leading_verdicts(&self) -> impl Iterator<Item = &Verdict> {
        let are_few = self.comparison.entrants.len() <= 4;
        self.verdicts.iter().filter(move |verdict| are_few || verdict.entrants[0] + 1 == verdict.entrants[1])
    }
}
