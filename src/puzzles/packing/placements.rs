//! Every way to put a piece into the target. A move is an index into this list.

use std::collections::HashSet;
use std::ops::Range;

use super::geometry::{Turn, add, cells_of, subtract};
use super::target::Target;
use super::validate::over_limit;
use crate::capabilities::{Blueprint, Cell, Part, Voxel, bounding_box, box_cells};
use crate::model::Move;
use crate::store::InputError;

const MAX_PLACEMENTS: u64 = 4_000_000;
/// The cells of all placements. Solvers keep them in memory.
const MAX_ENTRIES: u64 = 400_000_000;

/// A shape that a piece takes when turned.
pub(super) struct Orientation {
    /// Sorted, in a box of `size` at the origin.
    pub cells: Vec<Cell>,
    pub size: Cell,
    /// Each way that the piece's colours can lie on those cells, with a turn that gives it.
    colourings: Vec<(Turn, Vec<u8>)>,
}

/// Two ways of turning a piece that cover the same cells are one placement.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    piece: u16,
    orientation: u8,
    /// The first turn that gives this orientation with colours that fit.
    pub turn: Turn,
    /// The least corner of the box round its cells.
    pub corner: Cell,
}

impl Placement {
    pub fn piece(self) -> usize {
        self.piece.into()
    }
}

pub(super) struct Placements {
    /// By piece.
    pub orientations: Vec<Vec<Orientation>>,
    /// Sorted by piece, orientation and corner.
    all: Vec<Placement>,
}

impl Placements {
    pub fn new(blueprint: &Blueprint, target: &Target) -> Result<Self, InputError> {
        let orientations: Vec<Vec<Orientation>> =
            blueprint.pieces.iter().map(|piece| orientations_of(piece, blueprint.mirrors)).collect();
        check_size(&orientations, target)?;
        let pairs: HashSet<[u8; 2]> = blueprint.colour_pairs.iter().copied().collect();
        let takes_anything = target.is_box() && target.voxels.iter().all(|voxel| voxel.colour == 0);
        let fits = |cell: Cell, colour: u8| {
            let under = target.number(cell).map(|number| target.voxels[number].colour);
            under.is_some_and(|under| colour == 0 || under == 0 || pairs.contains(&[colour, under]))
        };
        let mut anchors: Vec<Cell> = cells_of(&target.voxels).collect();
        anchors.sort_unstable();
        let mut all = Vec::new();
        for (piece, shapes) in orientations.iter().enumerate() {
            for (orientation, shape) in
                shapes.iter().enumerate().filter(|(_, shape)| target.offsets(shape.size) > 0)
            {
                // Whichever is fewer: the places in the box, or the cells for the piece's first one.
                let corners: Vec<Cell> = if target.offsets(shape.size) <= anchors.len() as u64 {
                    let room = add(subtract(target.size, shape.size), [1; 3]);
                    box_cells(room).map(|offset| add(target.least, offset)).collect()
                } else {
                    anchors.iter().map(|anchor| subtract(*anchor, shape.cells[0])).collect()
                };
                for corner in corners {
                    let colouring = shape.colourings.iter().find(|(_, colours)| {
                        let mut voxels = shape.cells.iter().zip(colours);
                        takes_anything || voxels.all(|(cell, colour)| fits(add(*cell, corner), *colour))
                    });
                    let (piece, orientation) = (piece as u16, orientation as u8);
                    all.extend(colouring.map(|&(turn, _)| Placement { piece, orientation, turn, corner }));
                }
            }
        }
        Ok(Self { orientations, all })
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, mv: Move) -> Option<Placement> {
        self.all.get(mv.index()).copied()
    }

    pub fn of_piece(&self, piece: usize) -> impl ExactSizeIterator<Item = Move> + use<> {
        let start_of = |piece| self.all.partition_point(|placement| placement.piece() < piece) as u32;
        Range { start: start_of(piece), end: start_of(piece + 1) }.map(Move)
    }

    pub fn orientation(&self, placement: Placement) -> &Orientation {
        &self.orientations[placement.piece()][usize::from(placement.orientation)]
    }

    /// In ascending order.
    pub fn cells(&self, mv: Move) -> impl Iterator<Item = Cell> {
        let placement = self[mv];
        self.orientation(placement).cells.iter().map(move |cell| add(*cell, placement.corner))
    }

    /// The placement of a piece on these cells, given in any order.
    pub fn on_cells(&self, piece: usize, cells: &[Cell]) -> Option<Move> {
        // Far cells are in no target, and would overflow.
        if cells.iter().flatten().any(|coordinate| coordinate.unsigned_abs() > 1 << 28) {
            return None;
        }
        let (corner, _) = bounding_box(cells.iter().copied());
        let mut shape: Vec<Cell> = cells.iter().map(|cell| subtract(*cell, corner)).collect();
        shape.sort_unstable();
        self.with_shape(piece, &shape, corner)
    }

    /// `shape` is sorted, and the box round it starts at the origin.
    pub fn with_shape(&self, piece: usize, shape: &[Cell], corner: Cell) -> Option<Move> {
        let orientation = self.orientations[piece].iter().position(|known| known.cells == shape)?;
        let key = |placement: &Placement| (placement.piece(), placement.orientation.into(), placement.corner);
        let index = self.all.binary_search_by_key(&(piece, orientation, corner), key).ok()?;
        Some(Move(index as u32))
    }
}

impl std::ops::Index<Move> for Placements {
    type Output = Placement;

    fn index(&self, mv: Move) -> &Placement {
        &self.all[mv.index()]
    }
}

fn orientations_of(piece: &Part, mirrors: bool) -> Vec<Orientation> {
    let mut orientations: Vec<Orientation> = Vec::new();
    for turn in Turn::all(mirrors) {
        let (cells, colours): (Vec<Cell>, Vec<u8>) =
            turn.shape(&piece.voxels).iter().map(|Voxel { cell, colour, .. }| (*cell, *colour)).unzip();
        match orientations.iter_mut().find(|known| known.cells == cells) {
            Some(known) if known.colourings.iter().any(|(_, other)| *other == colours) => {}
            Some(known) => known.colourings.push((turn, colours)),
            None => {
                let (_, size) = bounding_box(cells.iter().copied());
                orientations.push(Orientation { cells, size, colourings: vec![(turn, colours)] });
            }
        }
    }
    orientations
}

/// Refuses a puzzle whose placements would take too long to list, before listing any.
fn check_size(orientations: &[Vec<Orientation>], target: &Target) -> Result<(), InputError> {
    let (mut placements, mut entries) = (0, 0);
    for shape in orientations.iter().flatten() {
        let places = target.offsets(shape.size).min(target.len() as u64);
        placements += places;
        entries += places * shape.cells.len() as u64;
    }
    match () {
        () if placements > MAX_PLACEMENTS => {
            Err(over_limit("the placements to try", placements, MAX_PLACEMENTS))
        }
        () if entries > MAX_ENTRIES => Err(over_limit("the cells of all placements", entries, MAX_ENTRIES)),
        () => Ok(()),
    }
}
