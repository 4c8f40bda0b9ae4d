//! A table as plain data, and its forms for a terminal, CSV, Markdown, LaTeX and HTML.

use std::fmt::Write;

use crate::store::{csv_text, escape_markup};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Table {
    /// Names its files.
    pub id: &'static str,
    pub title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
    /// What the headings alone do not say.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Column {
    pub heading: String,
    pub help: &'static str,
    /// Its numbers are seconds, which people see in the unit that suits each.
    pub is_time: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Text(String),
    /// The exact value, for programs, and its text for people.
    Number(f64, String),
    Missing,
}

impl Cell {
    pub fn number(value: Option<f64>, show: impl FnOnce(f64) -> String) -> Self {
        value.map_or(Self::Missing, |value| Self::Number(value, show(value)))
    }

    /// On one line, with nothing that a terminal would obey.
    pub fn shown(&self) -> String {
        match self {
            Self::Text(text) | Self::Number(_, text) => one_line(text),
            Self::Missing => "–".to_owned(),
        }
    }
}

pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Table {
    pub fn is_text(&self, column: usize) -> bool {
        self.rows.iter().any(|row| matches!(row[column], Cell::Text(_)))
    }

    fn text_columns(&self) -> Vec<bool> {
        (0..self.columns.len()).map(|column| self.is_text(column)).collect()
    }

    /// The headings and then the rows, each cell passed through `escape`.
    fn lines(&self, escape: impl Fn(&str) -> String) -> Vec<Vec<String>> {
        let headings = self.columns.iter().map(|column| escape(&one_line(&column.heading))).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| escape(&cell.shown())).collect());
        std::iter::once(headings).chain(rows).collect()
    }

    fn padded(&self, mut lines: Vec<Vec<String>>) -> Vec<Vec<String>> {
        for (column, is_text) in self.text_columns().into_iter().enumerate() {
            let width =
                lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).clamp(3, 200);
            for cell in lines.iter_mut().map(|line| &mut line[column]) {
                *cell = if is_text { format!("{cell:<width$}") } else { format!("{cell:>width$}") };
            }
        }
        lines
    }

    pub fn to_text(&self) -> String {
        let lines = self.padded(self.lines(str::to_owned)).into_iter().map(|line| line.join("  "));
        let notes = self.notes.iter().map(|note| one_line(note));
        lines.chain(notes).map(|line| format!("{}\n", line.trim_end())).collect()
    }

    /// Exact numbers, with times in seconds.
    pub fn to_csv(&self) -> String {
        let heading =
            |column: &Column| format!("{}{}", column.heading, if column.is_time { " (s)" } else { "" });
        let field = |cell: &Cell| match cell {
            Cell::Text(text) => csv_text(text),
            Cell::Number(value, _) => value.to_string(),
            Cell::Missing => String::new(),
        };
        // Writing rows of one length to memory cannot fail.
        let mut writer = csv::Writer::from_writer(Vec::new());
        _ = writer.write_record(self.columns.iter().map(heading));
        self.rows.iter().for_each(|row| _ = writer.write_record(row.iter().map(field)));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    pub fn to_markdown(&self) -> String {
        let mut lines = self.padded(self.lines(escape_markdown));
        let rule = |(heading, is_text): (&String, bool)| {
            let dashes = "-".repeat(heading.chars().count() - 1);
            if is_text { format!(":{dashes}") } else { format!("{dashes}:") }
        };
        lines.insert(1, lines[0].iter().zip(self.text_columns()).map(rule).collect());
        let rows = lines.iter().map(|line| format!("| {} |\n", line.join(" | ")));
        rows.chain(self.notes.iter().map(|note| format!("\n{}\n", escape_markdown(&one_line(note)))))
            .collect()
    }

    /// A `tabular` that needs no package.
    pub fn to_latex(&self) -> String {
        let alignment: String =
            self.text_columns().iter().map(|is_text| if *is_text { 'l' } else { 'r' }).collect();
        let mut out: String =
            self.notes.iter().map(|note| format!("% {}\n", escape_latex(&one_line(note)))).collect();
        _ = writeln!(out, "\\begin{{tabular}}{{{alignment}}}\n\\hline");
        for (index, line) in self.padded(self.lines(escape_latex)).iter().enumerate() {
            _ = writeln!(out, "{} \\\\{}", line.join(" & "), if index == 0 { "\n\\hline" } else { "" });
        }
        out + "\\hline\n\\end{tabular}\n"
    }

    pub fn to_html(&self) -> String {
        let classes: Vec<&str> =
            self.text_columns().iter().map(|is_text| if *is_text { " class=\"text\"" } else { "" }).collect();
        let mut out = "<div class=\"wide\"><table>\n".to_owned();
        for (index, line) in self.lines(escape_markup).iter().enumerate() {
            out += "<tr>";
            for ((cell, class), column) in line.iter().zip(&classes).zip(&self.columns) {
                _ = match index {
                    0 => write!(out, "<th{class} title=\"{}\">{cell}</th>", escape_markup(column.help)),
                    _ => write!(out, "<td{class}>{cell}</td>"),
                };
            }
            out += "</tr>\n";
        }
        out + &format!("</table></div>\n<p class=\"note\">{}</p>\n", escape_markup(&self.notes.join(" ")))
    }
}

fn escape_markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '&' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

fn escape_latex(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        // At the start of a row these would be read as arguments of the `\\` before it.
        '[' | '*' => format!("{{{c}}}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        'µ' => "$\\mu$".to_owned(),
        '–' => "--".to_owned(),
        _ => c.to_string(),
    };
    text.replace("--", "-\u{0}-").chars().map(escape).collect::<String>().replace('\u{0}', "{}")
}
