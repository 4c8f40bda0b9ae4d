//! What a partial solution still has to do.

use super::{Cover, DeadEnd, bits};

#[derive(Clone, Debug)]
pub(crate) struct Tally<'a> {
    pub(super) cover: &'a Cover,
    /// The undecided cells, and the groups that may give another option.
    open: Vec<u64>,
    /// How many more options each group may give.
    pub(super) left: Vec<u32>,
    pub(super) gaps_left: u32,
    open_cells: u32,
    open_required_cells: u32,
    total_left: u64,
    total_need: u64,
}

impl<'a> Tally<'a> {
    pub(super) fn new(cover: &'a Cover) -> Self {
        let [total_need, total_left] = cover.lengths();
        let mut tally = Self {
            cover,
            open: bits::full(cover.item_count()),
            left: cover.groups.iter().map(|group| group.max).collect(),
            gaps_left: cover.max_gaps,
            open_cells: cover.cell_count() as u32,
            open_required_cells: cover.optional.iter().filter(|is_optional| !**is_optional).count() as u32,
            total_left,
            total_need,
        };
        for group in (0..cover.groups.len()).filter(|group| cover.groups[*group].max == 0) {
            tally.toggle(cover.cell_count() + group);
        }
        tally
    }

    pub(super) fn open_items(&self) -> impl Iterator<Item = usize> {
        bits::ones(&self.open)
    }

    pub(super) fn open_item_count(&self) -> usize {
        self.open.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn is_open(&self, item: usize) -> bool {
        self.open[item / 64] >> (item % 64) & 1 == 1
    }

    /// The group that an item is, unless it is a cell.
    pub(super) fn group(&self, item: usize) -> Option<usize> {
        item.checked_sub(self.cover.cell_count())
    }

    /// How many more options a group must give.
    pub(super) fn need(&self, group: usize) -> u32 {
        let bounds = self.cover.groups[group];
        self.left[group].saturating_sub(bounds.max - bounds.min)
    }

    pub(super) fn may_stay_empty(&self, cell: usize) -> bool {
        self.cover.optional[cell] && self.gaps_left > 0
    }

    /// Whether every solution from here takes exactly one more option with this open item.
    pub(super) fn is_exact(&self, item: usize) -> bool {
        match self.group(item) {
            Some(group) => self.left[group] == 1 && self.need(group) == 1,
            None => !self.may_stay_empty(item),
        }
    }

    /// Whether most cells will stay empty while some group is still short. Deciding an optional
    /// cell then gains almost nothing.
    pub(super) fn is_sparse(&self) -> bool {
        self.total_need > 0 && self.gaps_left * 2 > self.open_cells
    }

    /// Once the cells or the groups are used up: whether that is a solution.
    pub(super) fn verdict(&self) -> Option<Result<(), DeadEnd>> {
        (self.open_cells == 0 || self.total_left == 0).then_some(match () {
            () if self.total_need > 0 => Err(DeadEnd::Group),
            () if self.open_required_cells > 0 => Err(DeadEnd::Cell),
            () if self.open_cells > self.gaps_left => Err(DeadEnd::Gaps),
            () => Ok(()),
        })
    }

    /// Uses an item once. Returns whether that closed it.
    pub(super) fn spend(&mut self, item: usize) -> bool {
        if let Some(group) = self.group(item) {
            self.total_need -= u64::from(self.need(group) > 0);
            self.total_left -= 1;
            self.left[group] -= 1;
            if self.left[group] > 0 {
                return false;
            }
        } else {
            self.open_cells -= 1;
            self.open_required_cells -= u32::from(!self.cover.optional[item]);
        }
        self.toggle(item);
        true
    }

    /// Undoes [`Tally::spend`]. Returns whether that opened the item.
    pub(super) fn refund(&mut self, item: usize) -> bool {
        if let Some(group) = self.group(item) {
            self.left[group] += 1;
            self.total_left += 1;
            self.total_need += u64::from(self.need(group) > 0);
            if self.left[group] > 1 {
                return false;
            }
        } else {
            self.open_cells += 1;
            self.open_required_cells += u32::from(!self.cover.optional[item]);
        }
        self.toggle(item);
        true
    }

    fn toggle(&mut self, item: usize) {
        self.open[item / 64] ^= 1 << (item % 64);
    }
}
