//! The figures behind the verdicts: one row for each pair of entrants.

use super::{ColumnBuilder, count, text};
use crate::lab::comparison::{Measure, Verdict, show_p, show_ratio};
use crate::report::{DataTable, Report, TableCell};

type VerdictBuilder<'a> = ColumnBuilder<'a, Verdict>;

impl Report {
    pub fn tests_table(&self) -> DataTable {
        let title = format!("Paired tests of {}", self.measure.noun());
        let mut builder = ColumnBuilder::new("tests", title, &self.verdicts);
        builder.column("A", "The first solver.", |row| text(self.comparison.label(row.entrants[0])));
        builder.column("B", "The second solver.", |row| text(self.comparison.label(row.entrants[1])));
        add_pairs(&mut builder, self.measure);
        add_ratio(&mut builder);
        add_tests(&mut builder);

        builder.note("The instance is the unit, and its repeats count once, by their median.");
        if self.measure == Measure::Length {
            builder.note("Lengths are compared only on the instances that both solved.");
        }
        if self.verdicts.iter().any(|row| row.pairs.unknown > 0) {
            builder.note("The sign test counts each instance whose order is unknown against the leader.");
        }
        builder.note(format!(
            "B / A is the {} of B over that of A. A verdict's sentence inverts a ratio that is under 1.",
            self.measure.noun()
        ));
        builder.note(
            "A ratio is the geometric mean over the instances where both costs are known, with Student's 95% \
             interval on the logarithms. Holm's correction covers every test in the table, McNemar's included.",
        );
        builder.table
    }
}

fn add_pairs(builder: &mut VerdictBuilder<'_>, measure: Measure) {
    builder.column("Instances", "The instances that both have run.", |row| count(row.instances));
    if measure == Measure::Length {
        builder
            .column("Both solved", "The instances that the test is about.", |row| count(row.pairs.total()));
    }
    builder.column("A wins", "Instances where A certainly cost less.", |row| tested(row, row.pairs.wins[0]));
    builder.column("B wins", "Instances where B certainly cost less.", |row| tested(row, row.pairs.wins[1]));
    builder.optional_column("Ties", "Instances where they cost the same.", |row| tested(row, row.pairs.ties));
    let help = "Instances where a run had a fault, or was stopped before it had spent more than the other.";
    builder.optional_column("Order unknown", help, |row| tested(row, row.pairs.unknown));
}

fn add_ratio(builder: &mut VerdictBuilder<'_>) {
    builder.column("B / A", "The geometric mean ratio of the costs, where both are known.", |row| {
        TableCell::number(row.ratio.map(|ratio| ratio.mean), show_ratio)
    });
    if builder.items.iter().any(|row| row.ratio.is_some_and(|ratio| ratio.instances < row.pairs.total())) {
        builder.column("Ratio over", "The instances that the ratio is about.", |row| match row.ratio {
            Some(ratio) => count(ratio.instances),
            None => TableCell::Missing,
        });
    }
    let help = "The lower end of the ratio's interval. It needs three instances, and ratios that differ.";
    builder.column("95% from", help, |row| interval_end(row, 0));
    builder.column("95% to", "The upper end of the ratio's interval.", |row| interval_end(row, 1));
}

fn add_tests(builder: &mut VerdictBuilder<'_>) {
    let help = "Wilcoxon's, on log ratios, if every cost is known; otherwise the sign test.";
    builder.column("Test", help, |row| match row.test {
        Some(test) => text(test.kind.name()),
        None => TableCell::Missing,
    });
    builder.column("p", "Two-sided, before correction.", |row| {
        TableCell::number(row.test.map(|test| test.p.raw), show_p)
    });
    builder.column("Holm p", "Corrected for all the tests in this table.", |row| {
        TableCell::number(row.test.map(|test| test.p.corrected), show_p)
    });
    let help = "The solver with the lower cost, if Holm's p is below 0.05.";
    builder.column("Winner", help, |row| side_of(row, row.winner()));

    if builder.items.iter().any(|row| row.coverage.p.is_some()) {
        builder.column("McNemar p", "The exact test of coverage, with Holm's correction.", |row| {
            TableCell::number(row.coverage.p.map(|p| p.corrected), show_p)
        });
        let help = "The solver that finishes more instances, if McNemar's p is below 0.05.";
        builder.column("Finishes more", help, |row| side_of(row, row.coverage_winner()));
    }
}

/// A number of instances, which means nothing where there was no test.
fn tested(verdict: &Verdict, instances: usize) -> TableCell {
    if verdict.test.is_some() { count(instances) } else { TableCell::Missing }
}

fn interval_end(verdict: &Verdict, end: usize) -> TableCell {
    let interval = verdict.ratio.and_then(|ratio| ratio.interval);
    TableCell::number(interval.map(|interval| interval[end]), show_ratio)
}

fn side_of(verdict: &Verdict, entrant: Option<usize>) -> TableCell {
    match entrant {
        Some(entrant) if entrant == verdict.entrants[0] => text("A"),
        Some(_) => text("B"),
        None => TableCell::Missing,
    }
}
