//! Two coordinates as a grid of cells, the first reduced by symmetry, and distances on that grid.

use super::coordinates::Coordinate;
use super::cubies::Cubies;
use super::symmetry::{SYMMETRIES, Symmetries, UPRIGHT};
use super::turns::{TURN_COUNT, Turn, TurnSet, each};
use crate::search::prefetch::prefetch_at;
use crate::solver::{Halt, Probe};

const UNKNOWN: u32 = u32::MAX;

/// A coordinate's class, and the symmetry through which it looks like the class's representative.
#[derive(Clone, Copy)]
pub(super) struct Member(u32);

impl Member {
    #[inline(always)]
    pub fn class(self) -> usize {
        self.0 as usize / UPRIGHT
    }

    #[inline(always)]
    pub fn symmetry(self) -> usize {
        self.0 as usize % UPRIGHT
    }
}

/// The values of a coordinate up to symmetry. Class 0 is solved.
pub(super) struct Classes {
    /// By the coordinate's value.
    pub members: Vec<Member>,
    /// Where each turn takes each representative.
    pub turned: Vec<[Member; TURN_COUNT]>,
    /// A bit for each symmetry but the identity that leaves a representative as it is.
    pub stabilizers: Vec<u16>,
}

impl Classes {
    /// Finds the values that `turns` reach, under the first `symmetries` upright ones.
    fn new(
        coordinate: Coordinate,
        symmetries: usize,
        turns: TurnSet,
        probe: &mut Probe,
    ) -> Result<Self, Halt> {
        let members = vec![Member(UNKNOWN); coordinate.size];
        let mut classes = Self { members, turned: Vec::new(), stabilizers: Vec::new() };
        let mut representatives = Vec::new();
        let inverses: Vec<usize> = (0..symmetries).map(|symmetry| SYMMETRIES.inverse(symmetry)).collect();
        let member_of = |classes: &mut Self, representatives: &mut Vec<Cubies>, cube: Cubies| {
            let value = (coordinate.read)(&cube);
            if classes.members[value].0 == UNKNOWN {
                let mut stabilizer = 0;
                // The identity comes last, so that it is what a symmetric representative keeps.
                for (index, inverse) in inverses.iter().enumerate().rev() {
                    let image = (coordinate.read)(&SYMMETRIES.upright[index].view(&cube));
                    classes.members[image] = Member((representatives.len() * UPRIGHT + inverse) as u32);
                    stabilizer |= u16::from(image == value && index > 0) << index;
                }
                classes.stabilizers.push(stabilizer);
                representatives.push(cube);
            }
            classes.members[value]
        };
        member_of(&mut classes, &mut representatives, Cubies::SOLVED);
        while let Some(cube) = representatives.get(classes.turned.len()).copied() {
            let mut row = [Member(0); TURN_COUNT];
            for turn in each(turns) {
                row[usize::from(turn)] = member_of(&mut classes, &mut representatives, cube.turned(turn));
            }
            classes.turned.push(row);
            if classes.turned.len().is_multiple_of(64) {
                probe.poll()?;
            }
        }
        classes.turned.shrink_to_fit();
        Ok(classes)
    }

    pub fn count(&self) -> usize {
        self.turned.len()
    }
}

/// What each turn and each symmetry does to the values of a coordinate.
pub(super) struct Values<T> {
    pub size: usize,
    turned: Vec<T>,
    viewed: Vec<T>,
}

impl<T: Copy + Default + TryFrom<usize>> Values<T> {
    pub fn new(
        size: usize,
        read: impl Fn(&Cubies) -> usize,
        symmetries: usize,
        turns: TurnSet,
        probe: &mut Probe,
    ) -> Result<Self, Halt> {
        let narrow = |value: usize| T::try_from(value).unwrap_or_default();
        let (mut turned, mut viewed) =
            (vec![T::default(); TURN_COUNT * size], vec![T::default(); symmetries * size]);
        let mut examples = vec![None; size];
        let mut waiting = vec![0];
        examples[0] = Some(Cubies::SOLVED);
        while let Some(value) = waiting.pop() {
            let cube = examples[value].unwrap_or(Cubies::SOLVED);
            for turn in each(turns) {
                let next = cube.turned(turn);
                let next_value = read(&next);
                turned[usize::from(turn) * size + value] = narrow(next_value);
                if examples[next_value].is_none() {
                    examples[next_value] = Some(next);
                    waiting.push(next_value);
                }
            }
            for (index, symmetry) in SYMMETRIES.upright[..symmetries].iter().enumerate() {
                viewed[index * size + value] = narrow(read(&symmetry.view(&cube)));
            }
            if value.is_multiple_of(64) {
                probe.poll()?;
            }
        }
        Ok(Self { size, turned, viewed })
    }

    #[inline(always)]
    pub fn turned(&self, turn: Turn) -> &[T] {
        &self.turned[usize::from(turn) * self.size..][..self.size]
    }

    #[inline(always)]
    pub fn viewed(&self, symmetry: usize) -> &[T] {
        &self.viewed[symmetry * self.size..][..self.size]
    }
}

/// What a grid tracks.
#[derive(Clone, Copy)]
pub(super) struct CoordinatePair {
    /// Each of its classes is a row.
    pub rows: Coordinate,
    pub columns: Coordinate,
    /// How many of the upright symmetries apply.
    pub symmetries: usize,
}

/// A cube's cell in a grid, when it is seen through `symmetry`.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    class: u16,
    column: u16,
    pub symmetry: u8,
}

pub(super) struct Grid {
    pattern: CoordinatePair,
    pub turns: TurnSet,
    pub rows: Classes,
    pub columns: Values<u16>,
    pub symmetries: &'static Symmetries,
}

impl Grid {
    pub fn new(pattern: CoordinatePair, turns: TurnSet, probe: &mut Probe) -> Result<Self, Halt> {
        let rows = Classes::new(pattern.rows, pattern.symmetries, turns, probe)?;
        let columns =
            Values::new(pattern.columns.size, pattern.columns.read, pattern.symmetries, turns, probe)?;
        Ok(Self { pattern, turns, rows, columns, symmetries: &SYMMETRIES })
    }

    pub fn cell_count(&self) -> usize {
        self.rows.count() * self.columns.size
    }

    #[inline(always)]
    pub fn cell(&self, cursor: Cursor) -> usize {
        usize::from(cursor.class) * self.columns.size + usize::from(cursor.column)
    }

    #[inline(always)]
    pub fn locate(&self, cube: &Cubies) -> Cursor {
        let member = self.rows.members[(self.pattern.rows.read)(cube)];
        self.cursor(member, (self.pattern.columns.read)(cube), 0)
    }

    #[inline(always)]
    pub fn step(&self, from: Cursor, turn: Turn) -> Cursor {
        let seen = self.symmetries.upright[usize::from(from.symmetry) % UPRIGHT].seen[usize::from(turn)];
        let member = self.rows.turned[usize::from(from.class)][usize::from(seen)];
        let column = self.columns.turned[usize::from(seen) * self.columns.size + usize::from(from.column)];
        self.cursor(member, column.into(), from.symmetry)
    }

    /// Prepares for [`Grid::locate`], if its table is too large to stay in the cache.
    #[inline(always)]
    pub fn prefetch_locating(&self, cube: &Cubies) {
        if self.rows.members.len() > 1 << 16 {
            prefetch_at(&self.rows.members, (self.pattern.rows.read)(cube));
        }
    }

    /// Prepares for steps from `cursor`.
    #[inline(always)]
    pub fn prefetch_steps(&self, cursor: Cursor) {
        let (turned, first) = (self.rows.turned.as_flattened(), usize::from(cursor.class) * TURN_COUNT);
        prefetch_at(turned, first);
        prefetch_at(turned, first + TURN_COUNT - 1);
    }

    #[inline(always)]
    fn cursor(&self, member: Member, column: usize, seen_through: u8) -> Cursor {
        Cursor {
            class: member.class() as u16,
            column: self.columns.viewed[member.symmetry() * self.columns.size + column],
            symmetry: self.symmetries.then[usize::from(seen_through) % UPRIGHT][member.symmetry()],
        }
    }

    /// The first cell of the row that `turn` leads to from row `class`, and where each column goes.
    #[inline(always)]
    pub fn neighbours(&self, class: usize, turn: Turn) -> (usize, impl Fn(usize) -> usize) {
        let member = self.rows.turned[class][usize::from(turn)];
        let (turned, viewed) = (self.columns.turned(turn), self.columns.viewed(member.symmetry()));
        (member.class() * self.columns.size, |column| usize::from(viewed[usize::from(turned[column])]))
    }

    /// Breadth-first search from solved, on zeroed cells. Each cell's first byte becomes its
    /// distance plus one, or stays 0 if that distance is over `deepest`. `report` is given the
    /// share of cells reached.
    pub fn measure<const WIDTH: usize>(
        &self,
        cells: &mut [[u8; WIDTH]],
        deepest: u8,
        mut report: impl FnMut(f64) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let size = self.columns.size;
        let mut chosen = vec![0; size + 1];
        let (mut frontier, mut reached) = (1, 1);
        // Early on, most rows have nothing to do.
        let mut latest_mark = vec![0; self.rows.count()];
        (cells[0][0], latest_mark[0]) = (1, 1);
        for mark in 1..=deepest {
            // Late on, it is quicker to ask which unreached cells lie next to the frontier.
            let pulls = frontier * 3 > cells.len() - reached;
            let reached_before = reached;
            for class in 0..self.rows.count() {
                if class.is_multiple_of(16) {
                    report(reached as f64 / cells.len() as f64)?;
                }
                if !pulls && latest_mark[class] < mark {
                    continue;
                }
                let wanted = if pulls { 0 } else { mark };
                let mut count = 0;
                for (column, cell) in cells[class * size..][..size].iter().enumerate() {
                    chosen[count] = column;
                    count += usize::from(cell[0] == wanted);
                }
                if count > 0 && pulls {
                    reached += self.pull(cells, class, &mut chosen[..count], mark);
                    latest_mark[class] = mark + 1;
                } else if count > 0 {
                    reached += self.push(cells, class, &chosen[..count], mark);
                    let targets = each(self.turns).map(|turn| self.rows.turned[class][usize::from(turn)]);
                    targets.for_each(|target| latest_mark[target.class()] = mark + 1);
                }
            }
            reached += self.mark_twins(cells, mark + 1);
            frontier = reached - reached_before;
            if frontier == 0 || reached == cells.len() {
                break;
            }
        }
        Ok(())
    }

    /// Marks the unreached neighbours of these columns of a row, and counts them.
    fn push<const WIDTH: usize>(
        &self,
        cells: &mut [[u8; WIDTH]],
        class: usize,
        columns: &[usize],
        mark: u8,
    ) -> usize {
        let mut marked = 0;
        for turn in each(self.turns) {
            let (first, next) = self.neighbours(class, turn);
            for column in columns {
                let cell = &mut cells[first + next(*column)][0];
                let is_new = u8::from(*cell == 0);
                *cell += is_new * (mark + 1);
                marked += usize::from(is_new);
            }
        }
        marked
    }

    /// Marks those of these unreached columns of a row that have a neighbour at `mark`, and counts them.
    fn pull<const WIDTH: usize>(
        &self,
        cells: &mut [[u8; WIDTH]],
        class: usize,
        columns: &mut [usize],
        mark: u8,
    ) -> usize {
        let mut left = columns.len();
        for turn in each(self.turns) {
            let (first, next) = self.neighbours(class, turn);
            for index in 0..std::mem::take(&mut left) {
                let column = columns[index];
                let is_next = cells[first + next(column)][0] == mark;
                cells[class * self.columns.size + column][0] = u8::from(is_next) * (mark + 1);
                columns[left] = column;
                left += usize::from(!is_next);
            }
        }
        columns.len() - left
    }

    /// In a symmetric row, several cells stand for the same cube, and a push reaches only one.
    fn mark_twins<const WIDTH: usize>(&self, cells: &mut [[u8; WIDTH]], mark: u8) -> usize {
        let mut marked = 0;
        for (row, stabilizer) in cells.chunks_mut(self.columns.size).zip(&self.rows.stabilizers) {
            for symmetry in each((*stabilizer).into()) {
                for (column, twin) in self.columns.viewed(symmetry.into()).iter().enumerate() {
                    if row[column][0] == mark && row[usize::from(*twin)][0] == 0 {
                        row[usize::from(*twin)][0] = mark;
                        marked += 1;
                    }
                }
            }
        }
        marked
    }
}
