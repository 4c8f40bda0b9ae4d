//! The report's tables: the summary, the paired tests, and the runs themselves.

use std::cmp::Ordering;

use super::Report;
use super::table::{Cell, Column, Table};
use crate::lab::comparison::{Comparison, Run, Summary, Verdict, factor};
use crate::store::text::{duration, grouped};

fn count(value: usize) -> Cell {
    Cell::Number(value as f64, grouped(value))
}

fn time(seconds: Option<f64>) -> Cell {
    Cell::number(seconds, duration)
}

fn rounded(value: Option<f64>) -> Cell {
    Cell::number(value, |value| grouped(format!("{value:.0}")))
}

fn decimal(value: Option<f64>) -> Cell {
    Cell::number(value, |value| format!("{value:.2}"))
}

fn p_value(p: Option<f64>) -> Cell {
    Cell::number(p, |p| if p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") })
}

/// Builds a table column by column, with one row for each of `items`.
struct Builder<'a, T> {
    items: &'a [T],
    table: Table,
}

impl<'a, T> Builder<'a, T> {
    fn new(id: &'static str, title: impl Into<String>, items: &'a [T]) -> Self {
        let rows = vec![Vec::new(); items.len()];
        Self { items, table: Table { id, title: title.into(), rows, ..Table::default() } }
    }

    fn column(&mut self, heading: &str, help: &'static str, cell: impl Fn(&T) -> Cell) {
        self.table.columns.push(Column { heading: heading.to_owned(), help, is_time: false });
        self.table.rows.iter_mut().zip(self.items).for_each(|(row, item)| row.push(cell(item)));
    }

    /// A column that is left out where it would hold only zeros and dashes.
    fn optional(&mut self, heading: &str, help: &'static str, cell: impl Fn(&T) -> Cell) {
        if self.items.iter().any(|item| !matches!(cell(item), Cell::Missing | Cell::Number(0.0, _))) {
            self.column(heading, help, cell);
        }
    }

    fn times(&mut self, heading: &str, help: &'static str, seconds: impl Fn(&T) -> Option<f64>) {
        self.column(heading, help, |item| time(seconds(item)));
        self.table.columns.last_mut().into_iter().for_each(|column| column.is_time = true);
    }
}

impl Report {
    pub fn summary_table(&self) -> Table {
        let all = &self.summaries;
        let mut table = Builder::<Summary>::new("summary", "Summary", all);
        table.column("Solver", "The solver, with the settings that differ from its defaults.", |row| {
            Cell::Text(row.solver.clone())
        });
        table.column("Runs", "The runs that have a record. A cancelled run has none.", |row| count(row.runs));
        table.column(
            "Coverage",
            "The share of runs that solved their position, or proved that it has no solution.",
            |row| {
                let percent = (row.runs > 0).then(|| 100.0 * row.finished as f64 / row.runs as f64);
                // Rounded down, so that one failure in many never shows as 100%.
                Cell::number(percent, |percent| format!("{}%", (percent * 10.0 + 1e-9).floor() / 10.0))
            },
        );
        table.times(
            "PAR2",
            "The mean search time, where an unfinished run costs twice the time limit.",
            |row| row.par2,
        );
        table.times(
            "Median time",
            "The median search time of all runs. It needs more than half to finish.",
            |row| row.median_seconds,
        );
        table.column("Median nodes", "Each solver has its own idea of a node: see the provenance.", |row| {
            rounded(row.median_nodes)
        });
        table.column("Mean length", "The mean length of the solver's own solutions.", |row| {
            decimal(row.mean_length)
        });
        let is_uneven =
            all.iter().any(|row| row.solved < row.runs && row.common_instances > 0) && all.len() > 1;
        if is_uneven {
            table.column(
                "Common length",
                "The mean length on the instances that every solver solved.",
                |row| decimal(row.common_mean_length),
            );
        }
        table.optional("Optimal", "Solutions that were proved shortest.", |row| count(row.optimal));
        table.optional("Mismatches", "The mean number of sides left unmatched.", |row| {
            decimal(row.mean_mismatches)
        });
        table.optional(
            "No solution",
            "Runs that proved there is no solution, or none within the length limit.",
            |row| count(row.finished - row.solved),
        );
        table.optional("Time-outs", "Runs that reached the time limit with no solution.", |row| {
            count(row.timeout)
        });
        table.optional(
            "Gave up",
            "Runs that stopped with no solution and no proof, as at the node limit.",
            |row| count(row.gave_up),
        );
        table.optional("Failed", "Runs that crashed, or whose answer did not replay.", |row| {
            count(row.failed)
        });
        table.optional("Invalid", "Runs on a position that could not be read.", |row| count(row.invalid));
        table.times("Slowest", "The longest search that finished.", |row| row.slowest_seconds);
        table.times("Median CPU", "The median CPU time, over all threads and child processes.", |row| {
            row.median_cpu_seconds
        });
        table.times(
            "Set-up",
            "The longest wait for tables or for a program to start. No other time includes it.",
            |row| row.setup_seconds,
        );

        let mut limits: Vec<String> = all.iter().filter_map(|row| row.time_limit.map(duration)).collect();
        limits.dedup();
        let notes = &mut table.table.notes;
        notes.push(match &limits[..] {
            [] => "With no time limit, PAR2 is the mean time, and is given only if every run finished."
                .to_owned(),
            _ => format!("PAR2 counts an unfinished run as twice the time limit of {}.", limits.join(" or ")),
        });
        if all.iter().any(|row| row.median_seconds.is_none()) {
            notes.push("A median is given only where more than half of the runs finished.".to_owned());
        }
        if is_uneven {
            let common = grouped(all[0].common_instances);
            notes.push(format!("Mean length is of each solver's own solutions; common length, of the instances that all solved ({common})."));
        }
        table.table
    }

    pub fn tests_table(&self) -> Table {
        let label = |verdict: &Verdict, side: usize| {
            Cell::Text(self.comparison.entrants[verdict.entrants[side]].label.clone())
        };
        let bound = |verdict: &Verdict, end: usize| {
            Cell::number(verdict.ratio.and_then(|ratio| Some(ratio.interval?[end])), factor)
        };
        let mut table = Builder::<Verdict>::new(
            "tests",
            format!("Paired tests of {}", self.measure.noun()),
            &self.verdicts,
        );
        table.column("A", "The first solver.", |row| label(row, 0));
        table.column("B", "The second solver.", |row| label(row, 1));
        table.column(
            "Instances",
            "The instances that both have run. Repeats count once, by their median.",
            |row| count(row.instances),
        );
        table.column("A wins", "Instances where A cost less, or alone finished.", |row| count(row.wins[0]));
        table.column("B wins", "Instances where B cost less, or alone finished.", |row| count(row.wins[1]));
        table.column("B / A", "The geometric mean ratio of the costs, where both finished.", |row| {
            Cell::number(row.ratio.map(|ratio| ratio.mean), factor)
        });
        table.column("95% from", "The lower end of the ratio's bootstrap interval.", |row| bound(row, 0));
        table.column("95% to", "The upper end of the ratio's bootstrap interval.", |row| bound(row, 1));
        table.column(
            "Test",
            "The sign test if any run did not finish; otherwise Wilcoxon's, on log ratios.",
            |row| row.test.map_or(Cell::Missing, |test| Cell::Text(test.name().to_owned())),
        );
        table.column("p", "Two-sided, before correction.", |row| p_value(row.test.and(Some(row.p))));
        table.column("Holm p", "Corrected for all the tests in this table.", |row| {
            p_value(row.test.and(Some(row.corrected_p)))
        });
        table.optional("McNemar p", "The exact test of coverage, corrected likewise.", |row| {
            p_value(row.coverage_p)
        });
        table.column("Winner", "The solver with the lower cost, if Holm's p is below 0.05.", |row| match row
            .winner()
        {
            Some(winner) => Cell::Text(if winner == row.entrants[0] { "A" } else { "B" }.to_owned()),
            None => Cell::Missing,
        });
        table.table.notes.push(
            "The instance is the unit. Ratios are geometric means over the instances that both finished, with bootstrap intervals. \
             Holm's correction covers every test in the table."
                .to_owned(),
        );
        table.table
    }

    pub(super) fn slowest_table(&self) -> Table {
        let mut slowest = RunColumn::Time.sorted(&self.comparison, true);
        slowest.truncate(10);
        Table { id: "slowest", title: "The slowest runs".to_owned(), ..self.runs_table(&slowest) }
    }

    /// The runs with these indexes, in this order.
    pub fn runs_table(&self, indexes: &[usize]) -> Table {
        let mut table = Builder::<usize>::new("runs", "Runs", indexes);
        for column in RunColumn::ALL {
            table.column(column.heading(), "", |index| {
                column.cell(&self.comparison, &self.comparison.runs()[*index])
            });
            table
                .table
                .columns
                .last_mut()
                .into_iter()
                .for_each(|last| last.is_time = matches!(column, RunColumn::Time | RunColumn::Cpu));
        }
        table.table
    }
}

/// A column of the table of runs, which may be too long to hold as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunColumn {
    Solver,
    Instance,
    Repeat,
    Status,
    Length,
    Time,
    Cpu,
    Nodes,
}

impl RunColumn {
    pub const ALL: [Self; 8] = [
        Self::Solver,
        Self::Instance,
        Self::Repeat,
        Self::Status,
        Self::Length,
        Self::Time,
        Self::Cpu,
        Self::Nodes,
    ];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Solver => "Solver",
            Self::Instance => "Instance",
            Self::Repeat => "Repeat",
            Self::Status => "Status",
            Self::Length => "Length",
            Self::Time => "Time",
            Self::Cpu => "CPU",
            Self::Nodes => "Nodes",
        }
    }

    fn key(self, run: &Run) -> Option<f64> {
        Some(match self {
            Self::Solver => run.entrant as f64,
            Self::Instance => run.instance.number.into(),
            Self::Repeat => run.repeat.into(),
            Self::Status => f64::from(run.status as u8),
            Self::Length => run.length?.into(),
            Self::Time => run.seconds,
            Self::Cpu => run.cpu_seconds,
            Self::Nodes => run.nodes as f64,
        })
    }

    pub fn cell(self, comparison: &Comparison, run: &Run) -> Cell {
        match self {
            Self::Solver => Cell::Text(comparison.entrants[run.entrant].label.clone()),
            Self::Status => {
                Cell::Text(format!("{}{}", run.status, if run.optimal { ", optimal" } else { "" }))
            }
            Self::Time | Self::Cpu => time(self.key(run)),
            _ => rounded(self.key(run)),
        }
    }

    /// The indexes of all runs, sorted by this column. Those with no value come last either way.
    pub fn sorted(self, comparison: &Comparison, descending: bool) -> Vec<usize> {
        let mut keyed: Vec<(Option<f64>, usize)> =
            comparison.runs().iter().map(|run| self.key(run)).zip(0..).collect();
        keyed.sort_by(|(a, _), (b, _)| match (a, b) {
            (Some(a), Some(b)) if descending => b.total_cmp(a),
            (Some(a), Some(b)) => a.total_cmp(b),
            (None, None) => Ordering::Equal,
            _ => a.is_none().cmp(&b.is_none()),
        });
        keyed.into_iter().map(|(_, index)| index).collect()
    }
}
