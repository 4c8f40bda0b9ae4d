//! Writes a model in the LP and MPS formats. Binary `n` is named `xn`.

use std::io::{self, Write};

use super::model::{Constraint, Model, Relation};
use crate::capabilities::{ModelFormat, ModelSize, Programme};
use crate::puzzles::packing::Packing;

/// Some readers refuse long lines.
const TERMS_PER_LINE: usize = 10;
const MAX_COMMENT_CHARS: usize = 200;

impl Programme for Packing {
    fn export(&self, format: ModelFormat, out: &mut dyn Write) -> io::Result<ModelSize> {
        // Flushing while the model is built lets a writer that has been interrupted say so at once.
        let cover = self.cover_of_remainder(&self.empty_board(), |_| out.flush())?;
        let model = Model::new(&cover, || out.flush())?;

        let comment = match format {
            ModelFormat::Lp => '\\',
            ModelFormat::Mps => '*',
        };
        writeln!(out, "{comment} A polycube packing from puzzlelab. Each binary is one placement:")?;
        let placements = cover.moves(&Vec::from_iter(cover.options()));
        for (binary, placement) in placements.into_iter().enumerate() {
            writeln!(out, "{comment} x{binary} {}", fit_for_comment(&self.write_move(placement)))?;
        }

        write_model(&model, format, out)?;
        Ok(ModelSize { binaries: model.binaries, constraints: model.constraints.len() })
    }
}

/// Old readers know only ASCII, and short lines. The end is kept, since it holds the piece's place.
fn fit_for_comment(placement: &str) -> String {
    let excess = placement.chars().count().saturating_sub(MAX_COMMENT_CHARS);
    placement.chars().skip(excess).map(|c| if c.is_ascii() { c } else { '?' }).collect()
}

pub(super) fn write_model(model: &Model, format: ModelFormat, out: &mut dyn Write) -> io::Result<()> {
    match format {
        ModelFormat::Lp => write_lp(model, out),
        ModelFormat::Mps => write_mps(model, out),
    }
}

fn write_lp(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    // The format needs an objective, and a term in every sum, so `0 x0` stands for nothing.
    writeln!(out, "Minimize\n obj: 0 x0\nSubject To")?;
    for constraint in &model.constraints {
        write_lp_constraint(constraint, out)?;
    }

    write!(out, "Binaries")?;
    for binary in 0..model.binaries.max(1) {
        if binary.is_multiple_of(TERMS_PER_LINE) {
            writeln!(out)?;
        }
        write!(out, " x{binary}")?;
    }
    writeln!(out, "\nEnd")
}

fn write_lp_constraint(constraint: &Constraint, out: &mut dyn Write) -> io::Result<()> {
    write!(out, " {}:", constraint.name)?;
    if constraint.terms.is_empty() {
        write!(out, " 0 x0")?;
    }

    for (index, (binary, coefficient)) in constraint.terms.iter().enumerate() {
        if index > 0 && index.is_multiple_of(TERMS_PER_LINE) {
            write!(out, "\n   ")?;
        }
        if *coefficient < 0 {
            write!(out, " -")?;
        } else if index > 0 {
            write!(out, " +")?;
        }
        match coefficient.abs() {
            1 => write!(out, " x{binary}")?,
            factor => write!(out, " {factor} x{binary}")?,
        }
    }

    let relation = match constraint.relation {
        Relation::AtMost => "<=",
        Relation::Exactly => "=",
        Relation::AtLeast => ">=",
    };
    writeln!(out, " {relation} {}", constraint.bound)
}

/// Keeps to the fixed columns, so that readers of both fixed and free MPS take it.
fn write_mps(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    // The format lists the terms by binary, so they are sorted that way as the rows go by.
    writeln!(out, "NAME          packing\nROWS\n N  obj")?;
    let mut columns = vec![Vec::new(); model.binaries];
    for constraint in &model.constraints {
        let relation = match constraint.relation {
            Relation::AtMost => 'L',
            Relation::Exactly => 'E',
            Relation::AtLeast => 'G',
        };
        writeln!(out, " {relation}  {}", constraint.name)?;
        for (binary, coefficient) in &constraint.terms {
            columns[*binary as usize].push((&constraint.name, coefficient));
        }
    }

    writeln!(out, "COLUMNS\n    MARKER    'MARKER'                 'INTORG'")?;
    for (binary, column) in columns.iter().enumerate() {
        for (row, coefficient) in column {
            writeln!(out, "    x{binary:<7}  {row:<8}  {coefficient:>12}")?;
        }
    }
    writeln!(out, "    MARKER    'MARKER'                 'INTEND'")?;

    writeln!(out, "RHS")?;
    for Constraint { name, bound, .. } in &model.constraints {
        writeln!(out, "    rhs       {name:<8}  {bound:>12}")?;
    }

    writeln!(out, "BOUNDS")?;
    for binary in 0..model.binaries {
        writeln!(out, " UP bound     x{binary:<7}  {:>12}", 1)?;
    }
    writeln!(out, "ENDATA")
}
