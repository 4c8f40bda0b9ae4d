//! What is left of a position, as an exact-cover problem; and the simple reasons why nothing fits.

use crate::model::Solution;
use crate::puzzles::packing::validate::piece_called;
use crate::puzzles::packing::{Board, Packing};
use crate::search::cover::{Cover, Group};
use crate::solver::{Counts, Goal, Halt, Probe, Proof, Task};
use crate::store::text::grouped;

impl Packing {
    /// The cells are the board's empty ones, in order, and the groups are the pieces. `tick` is
    /// called now and then with the bytes taken since the last time.
    pub(super) fn remainder<E>(
        &self,
        board: &Board,
        mut tick: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Cover, E> {
        let mut renumbered = vec![None; self.target.len()];
        let mut optional = Vec::new();
        for cell in board.empty_cells() {
            renumbered[cell] = Some(optional.len() as u16);
            optional.push(self.target.voxels[cell].is_optional);
        }
        let groups: Vec<Group> = (self.blueprint.pieces.iter().zip(&board.copies))
            .map(|(piece, placed)| Group { min: piece.min.saturating_sub(*placed), max: piece.max - placed })
            .collect();
        let spare = (optional.len() as u64).saturating_sub(self.volume(&groups, |group| group.min));
        let max_gaps = self.blueprint.max_holes.unwrap_or(u32::MAX).min(spare as u32);
        let mut cover = Cover::new(optional, max_gaps, groups.clone());
        let (mut cells, mut bytes) = (Vec::new(), 0);
        for piece in (0..groups.len()).filter(|piece| groups[*piece].max > 0) {
            for mv in self.placements.of_piece(piece) {
                cells.clear();
                cells.extend(self.covered_by(mv).map_while(|cell| renumbered[cell]));
                if cells.len() == self.blueprint.pieces[piece].voxels.len() {
                    cover.add_option(piece, &cells, mv);
                    bytes += 10 + 2 * cells.len() as u64;
                }
                if mv.0.is_multiple_of(256) {
                    tick(std::mem::take(&mut bytes))?;
                }
            }
        }
        tick(bytes).map(|()| cover)
    }

    fn volume(&self, groups: &[Group], copies: fn(&Group) -> u32) -> u64 {
        let pieces = self.blueprint.pieces.iter().zip(groups);
        pieces.map(|(piece, group)| piece.voxels.len() as u64 * u64::from(copies(group))).sum()
    }

    /// Why there is no solution, where that can be seen without a search.
    fn obstacle(&self, board: &Board, cover: &Cover) -> Option<String> {
        let (left, room) =
            if board.placed.is_empty() { ("", "the target") } else { (" left", "the space left") };
        let cells = cover.cell_count() as u64;
        let least = self.volume(cover.groups(), |group| group.min);
        if least > cells {
            let (least, cells) = (grouped(least), grouped(cells));
            return Some(format!(
                "too much volume: the pieces{left} have {least} cells, but {room} has only {cells}"
            ));
        }
        let mut is_reached = vec![false; cover.item_count()];
        cover.options().flat_map(|option| cover.items_of(option)).for_each(|item| is_reached[item] = true);
        let (cell_is_reached, piece_fits) = is_reached.split_at(cover.cell_count());
        if let Some(piece) =
            (0..piece_fits.len()).find(|piece| cover.groups()[*piece].min > 0 && !piece_fits[*piece])
        {
            return Some(format!(
                "{} fits nowhere in {room}",
                piece_called(&self.blueprint.pieces[piece].name)
            ));
        }
        let (most, needed) =
            (self.volume(cover.groups(), |group| group.max), cells - u64::from(cover.max_gaps()));
        if most < needed {
            let (most, needed) = (grouped(most), grouped(needed));
            return Some(format!(
                "too little volume: the pieces{left} have {most} cells, but {needed} must be filled"
            ));
        }
        let stranded =
            (0..cover.cell_count()).position(|cell| !cell_is_reached[cell] && !cover.is_optional(cell))?;
        let cell = self.target.voxels[board.empty_cells().nth(stranded)?].cell;
        Some(format!("no piece can cover cell {cell:?}, which must be filled"))
    }
}

/// A task in exact-cover form.
pub(super) struct Remainder<'a> {
    pub task: &'a Task<'a, Packing>,
    pub cover: Cover,
}

impl<'a> Remainder<'a> {
    /// Runs `search`, which must go to the end or halt, unless the task is plainly hopeless.
    pub fn solve(
        task: &'a Task<'a, Packing>,
        probe: &mut Probe,
        search: impl FnOnce(&Self, &mut Probe) -> Result<(), Halt>,
    ) -> Result<Proof, Halt> {
        if task.goal == Goal::Count {
            probe.counted(Counts::default());
        }
        let cover = task.puzzle.remainder(task.start, |bytes| {
            probe.reserve("the placements", bytes)?;
            probe.poll()
        })?;
        if let Some(reason) = task.puzzle.obstacle(task.start, &cover) {
            return Ok(Proof::Impossible(reason));
        }
        let [shortest, _] = cover.lengths();
        if let Some(limit) = task.limits.length.filter(|limit| u64::from(*limit) < shortest) {
            return Ok(Proof::NoneWithin(limit));
        }
        probe.lower_bound(shortest as u32);
        match search(&Self { task, cover }, probe) {
            Ok(()) => Ok(Proof::Exhausted),
            Err(Halt::Enough) if task.goal == Goal::One => Ok(Proof::Nothing),
            Err(halt) => Err(halt),
        }
    }

    /// Whether the limit on length rules out some numbers of pieces that the puzzle allows.
    pub fn is_length_limited(&self) -> bool {
        (self.max_options() as u64) < self.cover.lengths()[1]
    }

    pub fn max_options(&self) -> usize {
        self.task.limits.length.map_or(usize::MAX, |limit| limit as usize)
    }

    /// Hands in a solution unless it is too long, and halts if one was all that was wanted.
    pub fn hand_in(&self, options: &[u32], probe: &mut Probe) -> Result<(), Halt> {
        if options.len() > self.max_options() {
            return Ok(());
        }
        probe.found(Solution::new(self.cover.moves(options)))?;
        if self.task.goal == Goal::One { Err(Halt::Enough) } else { Ok(()) }
    }
}
