//! Writes a model in the LP and MPS formats. Binary `n` is named `xn`.

use std::convert::Infallible;
use std::io::{self, Write};

use super::model::{Model, Sense};
use crate::capabilities::{ModelFormat, ModelSize, Programme};
use crate::model::Move;
use crate::puzzles::packing::Packing;

/// Some readers refuse long lines.
const TERMS_PER_LINE: usize = 10;

impl Programme for Packing {
    fn export(&self, format: ModelFormat, out: &mut dyn Write) -> io::Result<ModelSize> {
        let Ok(cover) = self.remainder::<Infallible>(&self.empty_board(), |_| Ok(()));
        let model = Model::new(&cover);
        let comment = if format == ModelFormat::Lp { '\\' } else { '*' };
        writeln!(out, "{comment} A polycube packing from puzzlelab. Each binary is one placement:")?;
        let placements: Vec<Move> = cover.moves(&Vec::from_iter(cover.options()));
        for (binary, mv) in placements.into_iter().enumerate() {
            // Old readers know only ASCII, and short lines.
            let name: String =
                self.write_move(mv).chars().map(|c| if c.is_ascii() { c } else { '?' }).collect();
            writeln!(out, "{comment} x{binary} {}", &name[name.len().saturating_sub(200)..])?;
        }
        write_model(&model, format, out)?;
        Ok(ModelSize { binaries: model.binaries, constraints: model.rows.len() })
    }
}

pub(super) fn write_model(model: &Model, format: ModelFormat, out: &mut dyn Write) -> io::Result<()> {
    match format {
        ModelFormat::Lp => write_lp(model, out),
        ModelFormat::Mps => write_mps(model, out),
    }
}

fn write_lp(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Minimize\n obj: 0 x0\nSubject To")?;
    for row in &model.rows {
        write!(out, " {}:", row.name)?;
        if row.terms.is_empty() {
            write!(out, " 0 x0")?;
        }
        for (index, (binary, coefficient)) in row.terms.iter().enumerate() {
            if index > 0 && index.is_multiple_of(TERMS_PER_LINE) {
                write!(out, "\n   ")?;
            }
            let sign = match (index, *coefficient < 0) {
                (_, true) => " -",
                (0, false) => "",
                (_, false) => " +",
            };
            match coefficient.abs() {
                1 => write!(out, "{sign} x{binary}")?,
                factor => write!(out, "{sign} {factor} x{binary}")?,
            }
        }
        let sense = match row.sense {
            Sense::AtMost => "<=",
            Sense::Exactly => "=",
            Sense::AtLeast => ">=",
        };
        writeln!(out, " {sense} {}", row.bound)?;
    }
    write!(out, "Binaries")?;
    for binary in 0..model.binaries.max(1) {
        write!(out, "{} x{binary}", if binary.is_multiple_of(TERMS_PER_LINE) { "\n" } else { "" })?;
    }
    writeln!(out, "\nEnd")
}

/// Keeps to the fixed columns, so that readers of both fixed and free MPS take it.
fn write_mps(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "NAME          packing\nROWS\n N  obj")?;
    let mut columns = vec![Vec::new(); model.binaries];
    for row in &model.rows {
        let sense = match row.sense {
            Sense::AtMost => 'L',
            Sense::Exactly => 'E',
            Sense::AtLeast => 'G',
        };
        writeln!(out, " {sense}  {}", row.name)?;
        row.terms.iter().for_each(|(binary, factor)| columns[*binary as usize].push((&row.name, factor)));
    }
    writeln!(out, "COLUMNS\n    MARKER    'MARKER'                 'INTORG'")?;
    for (binary, column) in columns.iter().enumerate() {
        column
            .iter()
            .try_for_each(|(row, factor)| writeln!(out, "    x{binary:<7}  {row:<8}  {factor:>12}"))?;
    }
    writeln!(out, "    MARKER    'MARKER'                 'INTEND'\nRHS")?;
    model
        .rows
        .iter()
        .try_for_each(|row| writeln!(out, "    rhs       {:<8}  {:>12}", row.name, row.bound))?;
    writeln!(out, "BOUNDS")?;
    (0..model.binaries).try_for_each(|binary| writeln!(out, " UP bound     x{binary:<7}  {:>12}", 1))?;
    writeln!(out, "ENDATA")
}
