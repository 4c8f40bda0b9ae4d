//! The packing puzzle file: JSON5 in, JSON out.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::geometry::cells_of;
use super::validate::{MAX_CELLS, MAX_COLOUR, piece_called, volume};
use crate::capabilities::{Blueprint, Cell, Part, Voxel, bounding_box, box_cells};
use crate::store::InputError;
use crate::store::json::{check_version, from_json5, version_of};
use crate::store::text::grouped;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FileV1 {
    #[serde(default, deserialize_with = "crate::store::json::whole")]
    version: Option<u32>,
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<String>,
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    size: Option<Exactly<3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Vec<Exactly<3>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    optional: Vec<Exactly<3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fill: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_holes: Option<u32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mirrors: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    colours: Vec<Exactly<4>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    colour_pairs: Vec<Exactly<2>>,
    pieces: Vec<PieceV1>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PieceV1 {
    name: String,
    cells: Vec<Exactly<3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    colours: Vec<Exactly<4>>,
}

/// A list of `N` whole numbers, no more and no fewer.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<i32>")]
struct Exactly<const N: usize>([i32; N]);

impl<const N: usize> TryFrom<Vec<f64>> for Exactly<N> {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        let count = numbers.len();
        let numbers: [f64; N] =
            numbers.try_into().map_err(|_| format!("expected {N} numbers, found {count}"))?;
        match numbers.iter().find(|number| f64::from(**number as i32) != **number) {
            Some(number) if number.fract() == 0.0 => {
                Err(format!("{number:e} is too large for a cell or a box"))
            }
            Some(number) => Err(format!("{number} is not a whole number")),
            None => Ok(Self(numbers.map(|number| number as i32))),
        }
    }
}

impl<const N: usize> From<Exactly<N>> for Vec<i32> {
    fn from(numbers: Exactly<N>) -> Self {
        numbers.0.into()
    }
}

pub(super) fn read(text: &str) -> Result<Blueprint, InputError> {
    check_version("puzzle file", version_of(text)?.unwrap_or(VERSION), VERSION)?;
    let file: FileV1 = from_json5(text)?;
    let cells = match (file.size, file.cells) {
        (Some(Exactly(size)), None) => cells_of_box(size)?,
        (None, Some(cells)) => cells,
        (None, None) => return Err(InputError::new("the target is missing: give `box` or `cells`")),
        (Some(_), Some(_)) => {
            return Err(InputError::new("give the target as `box` or as `cells`, not both"));
        }
    };
    let mut target: Vec<Voxel> = cells.iter().map(|cell| Voxel::plain(cell.0)).collect();
    let index_of = index_by_cell(&target);
    for Exactly(cell) in &file.optional {
        match index_of.get(cell) {
            Some(&index) if !target[index].is_optional => target[index].is_optional = true,
            _ => target.push(Voxel { is_optional: true, ..Voxel::plain(*cell) }),
        }
    }
    paint("the target", &mut target, &file.colours)?;
    let pieces = file.pieces.into_iter().map(read_piece).collect::<Result<Vec<_>, _>>()?;
    let pair =
        |pair: &Exactly<2>| Ok([colour("a colour pair", pair.0[0])?, colour("a colour pair", pair.0[1])?]);
    Ok(Blueprint {
        name: file.name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "packing".to_owned()),
        title: file.title,
        credit: file.credit,
        is_filled: file.fill.unwrap_or_else(|| is_filled_by_default(&target, &pieces)),
        target,
        max_holes: file.max_holes,
        pieces,
        mirrors: file.mirrors,
        colour_pairs: file.colour_pairs.iter().map(pair).collect::<Result<_, InputError>>()?,
    })
}

pub(super) fn write(blueprint: &Blueprint) -> Value {
    let Blueprint { target, pieces, is_filled, .. } = blueprint;
    let list = |voxels: &[Voxel]| cells_of(voxels).map(Exactly).collect::<Vec<_>>();
    let (least, size) = bounding_box(cells_of(target));
    let is_box = !target.is_empty() && least == [0; 3] && volume(size) == target.len() as u128;
    let piece = |part: &Part| {
        let is_range = part.min != part.max;
        PieceV1 {
            name: part.name.clone(),
            cells: list(&part.voxels),
            count: (!is_range && part.max != 1).then_some(part.max),
            min: is_range.then_some(part.min),
            max: is_range.then_some(part.max),
            colours: colours_of(&part.voxels),
        }
    };
    let file = FileV1 {
        version: Some(VERSION),
        name: Some(blueprint.name.clone()),
        title: blueprint.title.clone(),
        credit: blueprint.credit.clone(),
        size: is_box.then_some(Exactly(size)),
        cells: (!is_box).then(|| list(target)),
        optional: target.iter().filter(|voxel| voxel.is_optional).map(|voxel| Exactly(voxel.cell)).collect(),
        fill: (*is_filled || is_filled_by_default(target, pieces)).then_some(*is_filled),
        max_holes: blueprint.max_holes,
        mirrors: blueprint.mirrors,
        colours: colours_of(target),
        colour_pairs: blueprint.colour_pairs.iter().map(|pair| Exactly(pair.map(i32::from))).collect(),
        pieces: pieces.iter().map(piece).collect(),
    };
    serde_json::to_value(file).unwrap_or_default()
}

/// The file with a line to each field and to each piece.
pub(super) fn text(blueprint: &Blueprint) -> String {
    let line = |(key, value): (&String, &Value)| match value {
        Value::Array(pieces) if key == "pieces" => {
            let lines: Vec<String> = pieces.iter().map(|piece| format!("    {piece}")).collect();
            format!("  \"{key}\": [\n{}\n  ]", lines.join(",\n"))
        }
        _ => format!("  \"{key}\": {value}"),
    };
    let lines: Vec<String> = write(blueprint).as_object().into_iter().flatten().map(line).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

/// Optional cells, or a choice of how many pieces to use, make sense only if the rest must be covered.
fn is_filled_by_default(target: &[Voxel], pieces: &[Part]) -> bool {
    target.iter().any(|voxel| voxel.is_optional) || pieces.iter().any(|piece| piece.min != piece.max)
}

fn cells_of_box(size: Cell) -> Result<Vec<Exactly<3>>, InputError> {
    match volume(size) {
        _ if size.iter().any(|side| *side < 1) => {
            Err(InputError::new(format!("the `box` {size:?} is empty: each side must be at least 1")))
        }
        cells if cells > MAX_CELLS as u128 => Err(InputError::new(format!(
            "the `box` {size:?} is too large: it has {} cells, over the limit of {}",
            grouped(cells),
            grouped(MAX_CELLS)
        ))),
        _ => Ok(box_cells(size).map(Exactly).collect()),
    }
}

fn read_piece(piece: PieceV1) -> Result<Part, InputError> {
    let what = piece_called(&piece.name);
    let (min, max) = match (piece.count, piece.min, piece.max) {
        (count, None, None) => (count.unwrap_or(1), count.unwrap_or(1)),
        (None, Some(min), Some(max)) => (min, max),
        _ => return Err(InputError::new(format!("{what} takes either `count`, or both `min` and `max`"))),
    };
    let mut voxels: Vec<Voxel> = piece.cells.iter().map(|cell| Voxel::plain(cell.0)).collect();
    paint(&what, &mut voxels, &piece.colours)?;
    Ok(Part { name: piece.name, voxels, min, max })
}

fn index_by_cell(voxels: &[Voxel]) -> HashMap<Cell, usize> {
    cells_of(voxels).zip(0..).collect()
}

fn paint(what: &str, voxels: &mut [Voxel], colours: &[Exactly<4>]) -> Result<(), InputError> {
    let index_of = index_by_cell(voxels);
    for &Exactly([x, y, z, number]) in colours {
        let voxel =
            index_of.get(&[x, y, z]).map(|index| &mut voxels[*index]).filter(|voxel| voxel.colour == 0);
        let fault =
            || format!("{what} has a colour for {:?}, which is not its cell or has one already", [x, y, z]);
        voxel.ok_or_else(|| InputError::new(fault()))?.colour = colour(what, number)?;
    }
    Ok(())
}

fn colour(what: &str, number: i32) -> Result<u8, InputError> {
    let colour = u8::try_from(number).ok().filter(|colour| (1..=MAX_COLOUR).contains(colour));
    colour.ok_or_else(|| InputError::new(format!("{what} has colour {number}, not 1 to {MAX_COLOUR}")))
}

fn colours_of(voxels: &[Voxel]) -> Vec<Exactly<4>> {
    let coloured = voxels.iter().filter(|voxel| voxel.colour != 0);
    coloured.map(|&Voxel { cell: [x, y, z], colour, .. }| Exactly([x, y, z, colour.into()])).collect()
}
