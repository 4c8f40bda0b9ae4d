//! Plots and tables as files.

use std::path::Path;

use super::{Plot, Report, Table};
use crate::store::raster::svg_to_png;
use crate::store::{InputError, write_atomic};

/// About 300 dots an inch at the width of a page.
const PNG_SCALE: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlotFormat {
    Svg,
    Png,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableFormat {
    Csv,
    Markdown,
    Latex,
}

impl PlotFormat {
    /// Each with its name and its extension.
    pub const ALL: [(Self, &str, &str); 2] = [(Self::Svg, "SVG", "svg"), (Self::Png, "PNG", "png")];

    pub fn bytes(self, plot: &Plot) -> Result<Vec<u8>, InputError> {
        match self {
            Self::Svg => Ok(plot.to_svg().into_bytes()),
            Self::Png => svg_to_png(&plot.to_svg(), PNG_SCALE),
        }
    }
}

impl TableFormat {
    /// Each with its name and its extension.
    pub const ALL: [(Self, &str, &str); 3] =
        [(Self::Csv, "CSV", "csv"), (Self::Markdown, "Markdown", "md"), (Self::Latex, "LaTeX", "tex")];

    pub fn text(self, table: &Table) -> String {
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
        let mut files = 0;
        let mut write = |id: &str, extension: &str, bytes: &[u8]| {
            files += 1;
            write_atomic(&folder.join(format!("{id}.{extension}")), bytes)
        };
        for plot in self.plots(self.scattered_pairs()) {
            for (format, _, extension) in PlotFormat::ALL {
                write(&plot.id, extension, &format.bytes(&plot)?)?;
            }
        }
        for table in [self.summary_table(), self.tests_table(), self.slowest_table()] {
            for (format, _, extension) in TableFormat::ALL {
                write(table.id, extension, format.text(&table).as_bytes())?;
            }
        }
        Ok(files)
    }
}
