//! The report as one page that needs no script, no font and no network.

use std::fmt::Write;

use super::{Report, Table};
use crate::store::escape_markup;

const STYLE: &str = include_str!("../../resources/report.css");
const MAX_SCATTERS: usize = 6;

impl Report {
    /// The pairs whose scatter is published.
    pub(super) fn scattered_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.leading_verdicts().take(MAX_SCATTERS).map(|verdict| verdict.entrants)
    }

    pub fn to_html(&self) -> String {
        let title = escape_markup(&self.title);
        let mut out = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n"
        );
        let paragraph = |out: &mut String, class: &str, text: &str| {
            if !text.is_empty() {
                _ = writeln!(out, "<p class=\"{class}\">{}</p>", escape_markup(text));
            }
        };
        let table = |out: &mut String, table: Table| {
            if !table.rows.is_empty() {
                _ = write!(out, "<h2>{}</h2>\n{}", escape_markup(&table.title), table.to_html());
            }
        };
        self.provenance.iter().for_each(|provenance| paragraph(&mut out, "note", &provenance.headline()));
        paragraph(&mut out, "lead", &self.description);
        self.caveats().for_each(|caveat| paragraph(&mut out, "warning", &caveat));
        table(&mut out, self.summary_table());
        if !self.verdicts.is_empty() {
            out += "<h2>Verdicts</h2>\n";
        }
        self.leading_verdicts()
            .for_each(|verdict| paragraph(&mut out, "verdict", &verdict.sentence(&self.comparison)));

        out += "<h2>Plots</h2>\n<div class=\"plots\">\n";
        let plots = self.plots(self.scattered_pairs());
        paragraph(&mut out, "note", if plots.is_empty() { "There is no run to plot yet." } else { "" });
        for plot in plots {
            _ = writeln!(
                out,
                "<figure>{}<figcaption>{}</figcaption></figure>",
                plot.to_svg(),
                escape_markup(&plot.caption)
            );
        }
        out += "</div>\n";
        table(&mut out, self.tests_table());
        table(&mut out, self.slowest_table());

        out += "<h2>Provenance</h2>\n";
        for provenance in &self.provenance {
            out += "<dl>\n";
            for (label, value) in &provenance.facts {
                _ = writeln!(out, "<dt>{}</dt><dd>{}</dd>", escape_markup(label), escape_markup(value));
            }
            out += "</dl>\n";
        }
        out + "</body>\n</html>\n"
    }
}
