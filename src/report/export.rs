//! Plots and tables as files.

use std::path::Path;

use super::{DataTable, Plot, Report};
use crate::store::raster::svg_to_png;
use crate::store::{InputError, write_atomic};

/// About 300 dots an inch at the width of a page.
const PNG_SCALE: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlotFormat {
    Svg,
    Png,
    /// The values of its points.
    Csv,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableFormat {
    Csv,
    Markdown,
    Latex,
}

impl PlotFormat {
    pub const ALL: [Self; 3] = [Self::Svg, Self::Png, Self::Csv];

    pub fn name(self) -> &'static str {
        match self {
            Self::Svg => "SVG",
            Self::Png => "PNG",
            Self::Csv => "CSV",
        }
    }

    /// The first is the one that a new file gets.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Svg => &["svg"],
            Self::Png => &["png"],
            Self::Csv => &["csv"],
        }
    }

    pub fn bytes(self, plot: &Plot) -> Result<Vec<u8>, InputError> {
        match self {
            Self::Svg => Ok(plot.to_svg().into_bytes()),
            Self::Png => svg_to_png(&plot.to_svg(), PNG_SCALE),
            Self::Csv => Ok(plot.to_csv().into_bytes()),
        }
    }
}

impl TableFormat {
    pub const ALL: [Self; 3] = [Self::Csv, Self::Markdown, Self::Latex];

    pub fn name(self) -> &'static str {
        match self {
            Self::Csv => "CSV",
            Self::Markdown => "Markdown",
            Self::Latex => "LaTeX",
        }
    }

    /// The first is the one that a new file gets.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Csv => &["csv"],
            Self::Markdown => &["md"],
            Self::Latex => &["tex"],
        }
    }

    pub fn text(self, table: &DataTable) -> String {
        match self {
            Self::Csv => table.to_csv(),
            Self::Markdown => table.to_markdown(),
            Self::Latex => table.to_latex(),
        }
    }
}

impl Report {
    /// Writes every plot and table of the page in every format, and returns how many files that made.
    pub fn export(&self, folder: &Path) -> Result<usize, InputError> {
        let plots = self.published_plots();
        for plot in &plots {
            for format in PlotFormat::ALL {
                let path = folder.join(format!("{}.{}", plot.id, format.extensions()[0]));
                write_atomic(&path, &format.bytes(plot)?)?;
            }
        }

        let mut tables = vec![self.summary_table(), self.tests_table(), self.slowest_table()];
        if !self.faults.is_empty() {
            tables.push(self.faults_table(usize::MAX));
        }
        for table in &tables {
            for format in TableFormat::ALL {
                let path = folder.join(format!("{}.{}", table.id, format.extensions()[0]));
                write_atomic(&path, format.text(table).as_bytes())?;
            }
        }
        Ok(plots.len() * PlotFormat::ALL.len() + tables.len() * TableFormat::ALL.len())
    }
}
