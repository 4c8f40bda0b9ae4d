//! A table as plain data, and its forms for a terminal, CSV, Markdown, LaTeX and HTML.

use crate::store::{csv_text, escape_markup};

/// Markdown's rule under a heading needs three characters.
const LEAST_WIDTH: usize = 3;
/// One long cell does not widen its whole column past this.
const MOST_WIDTH: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DataTable {
    /// Names its files.
    pub id: &'static str,
    pub title: String,
    pub columns: Vec<TableColumn>,
    pub rows: Vec<Vec<TableCell>>,
    /// What the headings alone do not say.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TableColumn {
    pub heading: &'static str,
    pub help: &'static str,
    /// Its numbers are seconds, which people see in the unit that suits each.
    pub is_time: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TableCell {
    Text(String),
    Number {
        /// For programs.
        exact: f64,
        /// For people.
        shown: String,
    },
    Missing,
}

impl TableCell {
    pub fn number(value: Option<f64>, show: impl FnOnce(f64) -> String) -> Self {
        match value {
            Some(exact) => Self::Number { exact, shown: show(exact) },
            None => Self::Missing,
        }
    }

    /// On one line, with nothing that a terminal would obey.
    pub fn shown(&self) -> String {
        match self {
            Self::Text(shown) | Self::Number { shown, .. } => one_line(shown),
            Self::Missing => "–".to_owned(),
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    fn csv_field(&self) -> String {
        match self {
            Self::Text(text) => csv_text(text),
            Self::Number { exact, .. } => exact.to_string(),
            Self::Missing => String::new(),
        }
    }
}

/// A text with a space in place of each control character.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Rows of one length as CSV.
pub(super) fn write_csv(rows: &[Vec<String>]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("the rows have one length");
    }
    let bytes = writer.into_inner().expect("memory takes all that is written to it");
    String::from_utf8(bytes).expect("quoting keeps text valid")
}

impl DataTable {
    /// For each column, whether it holds text, which is set to the left. Numbers are set to the right.
    pub fn text_columns(&self) -> Vec<bool> {
        (0..self.columns.len()).map(|column| self.rows.iter().any(|row| row[column].is_text())).collect()
    }

    /// The headings and then the rows, each cell passed through `escape`.
    fn lines(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut lines = vec![self.columns.iter().map(|column| escape(column.heading)).collect()];
        for row in &self.rows {
            lines.push(row.iter().map(|cell| escape(&cell.shown())).collect());
        }
        lines
    }

    /// The same, with the cells of each column padded to one width.
    fn aligned_lines(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut lines = self.lines(escape);
        for (column, is_text) in self.text_columns().into_iter().enumerate() {
            let widths = lines.iter().map(|line| line[column].chars().count());
            let width = widths.fold(LEAST_WIDTH, usize::max).min(MOST_WIDTH);
            for line in &mut lines {
                let cell = &line[column];
                line[column] = if is_text { format!("{cell:<width$}") } else { format!("{cell:>width$}") };
            }
        }
        lines
    }

    pub fn to_text(&self) -> String {
        let mut out = String::new();
        for line in self.aligned_lines(str::to_owned) {
            out += line.join("  ").trim_end();
            out += "\n";
        }
        for note in &self.notes {
            out += &one_line(note);
            out += "\n";
        }
        out
    }

    /// Exact numbers, with times in seconds.
    pub fn to_csv(&self) -> String {
        let mut headings = Vec::new();
        for column in &self.columns {
            let unit = if column.is_time { " (s)" } else { "" };
            headings.push(format!("{}{unit}", column.heading));
        }

        let mut rows = vec![headings];
        for row in &self.rows {
            rows.push(row.iter().map(TableCell::csv_field).collect());
        }
        write_csv(&rows)
    }

    pub fn to_markdown(&self) -> String {
        let mut lines = self.aligned_lines(escape_markdown);
        let mut rule = Vec::new();
        for (heading, is_text) in lines[0].iter().zip(self.text_columns()) {
            let dashes = "-".repeat(heading.chars().count() - 1);
            rule.push(if is_text { format!(":{dashes}") } else { format!("{dashes}:") });
        }
        lines.insert(1, rule);

        let mut out = String::new();
        for line in lines {
            out += &format!("| {} |\n", line.join(" | "));
        }
        for note in &self.notes {
            out += &format!("\n{}\n", escape_markdown(&one_line(note)));
        }
        out
    }

    /// A `tabular` that needs no package, with the notes as comments above it.
    pub fn to_latex(&self) -> String {
        let mut out = String::new();
        for note in &self.notes {
            out += &format!("% {}\n", escape_latex(&one_line(note)));
        }

        let alignment: String =
            self.text_columns().into_iter().map(|is_text| if is_text { 'l' } else { 'r' }).collect();
        out += &format!("\\begin{{tabular}}{{{alignment}}}\n\\hline\n");
        for (index, line) in self.aligned_lines(escape_latex).iter().enumerate() {
            out += &format!("{} \\\\\n", line.join(" & "));
            if index == 0 {
                out += "\\hline\n";
            }
        }
        out + "\\hline\n\\end{tabular}\n"
    }

    pub fn to_html(&self) -> String {
        let text_columns = self.text_columns();
        let mut out = "<div class=\"wide\"><table>\n".to_owned();
        for (index, line) in self.lines(escape_markup).iter().enumerate() {
            out += "<tr>";
            for (column, cell) in line.iter().enumerate() {
                let class = if text_columns[column] { " class=\"text\"" } else { "" };
                if index == 0 {
                    let help = escape_markup(self.columns[column].help);
                    out += &format!("<th{class} title=\"{help}\">{cell}</th>");
                } else {
                    out += &format!("<td{class}>{cell}</td>");
                }
            }
            out += "</tr>\n";
        }
        out + &format!("</table></div>\n<p class=\"note\">{}</p>\n", escape_markup(&self.notes.join(" ")))
    }
}

fn escape_markdown(text: &str) -> String {
    let mut out = String::new();
    for letter in text.chars() {
        match letter {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '&' | '$' => out.extend(['\\', letter]),
            _ => out.push(letter),
        }
    }
    out
}

fn escape_latex(text: &str) -> String {
    let mut out = String::new();
    for letter in text.chars() {
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => out.extend(['\\', letter]),
            // At the start of a row these would be read as arguments of the `\\` before it.
            '[' | '*' => out.extend(['{', letter, '}']),
            // Two hyphens together would be set as a dash.
            '-' if out.ends_with('-') => out += "{}-",
            '\\' => out += "\\textbackslash{}",
            '~' => out += "\\textasciitilde{}",
            '^' => out += "\\textasciicircum{}",
            '<' => out += "\\textless{}",
            '>' => out += "\\textgreater{}",
            '|' => out += "\\textbar{}",
            'µ' => out += "$\\mu$",
            '≤' => out += "$\\le$",
            '–' => out += "--",
            _ => out.push(letter),
        }
    }
    out
}
