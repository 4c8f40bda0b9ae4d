//! Splits a problem into cases so that, of solutions that mirror or turn into each other, few are searched.
//!
//! If some symmetries all fix an item that is in exactly one option of every solution, they
//! permute that item's options, and options in one orbit lead to equally many solutions. So one
//! option per orbit is *pinned*, and weighted by the orbit's size. The symmetries that fix the
//! pinned option are then used again in the same way.

use std::collections::HashMap;

use super::tree::{Node, Step};
use super::{Candidates, Cover, Tree};
use crate::solver::{Halt, Probe};

const MAX_PINS: usize = 3;
/// Past this many cases, none is split further.
const MAX_CASES: usize = 4_096;

/// A permutation of the items that maps options to options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub items: Vec<u16>,
    /// The rotations are a normal subgroup, whose classes are counted too.
    pub is_rotation: bool,
}

impl Symmetry {
    pub(super) fn of(&self, item: usize) -> usize {
        self.items[item].into()
    }

    /// The items of an option's image, in ascending order.
    pub(super) fn image(&self, cover: &Cover, option: u32) -> Vec<u16> {
        let mut items: Vec<u16> = cover.items_of(option).map(|item| self.items[item]).collect();
        items.sort_unstable();
        items
    }
}

/// A group of symmetries, less its identity.
pub(crate) type Symmetries = Vec<Symmetry>;

/// The solutions that take some given options.
#[derive(Clone, Debug)]
pub(crate) struct Case<'a> {
    pub(super) path: Vec<Step>,
    /// How many solutions each of this case's stands for.
    pub weight: u64,
    /// The only symmetries that may map one of its solutions to itself.
    pub(super) suspects: Vec<&'a Symmetry>,
}

impl<'a> Case<'a> {
    /// The problem as it is.
    pub fn whole(symmetries: &'a Symmetries) -> Self {
        Self { path: Vec::new(), weight: 1, suspects: symmetries.iter().collect() }
    }

    /// Cases that hold at least one solution of every class, with weights that add up to them all.
    pub fn split<C: Candidates>(
        tree: &mut Tree<C>,
        symmetries: &'a Symmetries,
        probe: &mut Probe,
    ) -> Result<Vec<Self>, Halt> {
        let whole = Self::whole(symmetries);
        let mut cases = Vec::new();
        whole.clone().divide(&whole.suspects, tree, &mut cases, probe)?;
        Ok(cases)
    }

    #[cfg(feature = "internals")]
    pub fn pinned(&self) -> Vec<u32> {
        super::tree::options_of(&self.path)
    }

    /// `group` maps this case's solutions to one another.
    fn divide<C: Candidates>(
        self,
        group: &[&'a Symmetry],
        tree: &mut Tree<C>,
        cases: &mut Vec<Self>,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        probe.poll()?;
        let may_pin = !group.is_empty() && self.path.len() < MAX_PINS && cases.len() < MAX_CASES;
        let Some((item, fixing)) = may_pin.then(|| self.item_to_pin(group, tree)).flatten() else {
            cases.push(self);
            return Ok(());
        };
        let orbits = orbits(tree, item, &fixing, probe)?;
        if orbits.iter().all(|orbit| orbit.size == 1) {
            cases.push(self);
            return Ok(());
        }
        for Orbit { option, size, stabiliser } in orbits {
            // A suspect that fixes the item can only fix a solution by fixing the item's option.
            let is_cleared = |symmetry| fixing.contains(symmetry) && !stabiliser.contains(symmetry);
            let suspects = self.suspects.iter().filter(|symmetry| !is_cleared(*symmetry)).copied().collect();
            let path = [&self.path[..], &[Step::Take(option)]].concat();
            Self { path, weight: self.weight * size, suspects }.divide(&stabiliser, tree, cases, probe)?;
        }
        Ok(())
    }

    /// The item that the most symmetries fix, and of those the one with the fewest options.
    fn item_to_pin<C: Candidates>(
        &self,
        group: &[&'a Symmetry],
        tree: &mut Tree<C>,
    ) -> Option<(usize, Vec<&'a Symmetry>)> {
        tree.go_to(&self.path);
        let Node::Inner(_) = tree.node() else { return None };
        let fixing = |item: usize| group.iter().copied().filter(move |symmetry| symmetry.of(item) == item);
        let exact = tree.tally.open_items().filter(|item| tree.tally.is_exact(*item));
        let item = exact.filter(|item| fixing(*item).next().is_some()).min_by_key(|item| {
            (std::cmp::Reverse(fixing(*item).count()), tree.candidates.count(*item, u32::MAX))
        })?;
        Some((item, fixing(item).collect()))
    }
}

/// Options that can all be ruled out, and still leave a solution of every class.
pub(crate) fn redundant_options<C: Candidates>(
    tree: &mut Tree<C>,
    symmetries: &Symmetries,
    probe: &mut Probe,
) -> Result<Vec<u32>, Halt> {
    let whole = Case::whole(symmetries);
    let Some((item, fixing)) = whole.item_to_pin(&whole.suspects, tree) else { return Ok(Vec::new()) };
    let orbits = orbits(tree, item, &fixing, probe)?;
    let mut cursor = 0;
    let options = std::iter::from_fn(|| tree.candidates.next(item, &mut cursor));
    Ok(options.filter(|option| orbits.binary_search_by_key(option, |orbit| orbit.option).is_err()).collect())
}

struct Orbit<'a> {
    option: u32,
    size: u64,
    stabiliser: Vec<&'a Symmetry>,
}

/// The orbits of an item's live options under symmetries that fix the item.
fn orbits<'a, C: Candidates>(
    tree: &Tree<C>,
    item: usize,
    group: &[&'a Symmetry],
    probe: &mut Probe,
) -> Result<Vec<Orbit<'a>>, Halt> {
    let cover = tree.cover();
    let mut orbits: Vec<Orbit> = Vec::new();
    let mut orbit_of: HashMap<Vec<u16>, usize> = HashMap::new();
    let mut cursor = 0;
    while let Some(option) = tree.candidates.next(item, &mut cursor) {
        let items: Vec<u16> = cover.items_of(option).map(|item| item as u16).collect();
        if let Some(orbit) = orbit_of.remove(&items) {
            orbits[orbit].size += 1;
            continue;
        }
        probe.poll()?;
        let mut stabiliser = Vec::new();
        for symmetry in group {
            match symmetry.image(cover, option) {
                image if image == items => stabiliser.push(*symmetry),
                image => _ = orbit_of.insert(image, orbits.len()),
            }
        }
        orbits.push(Orbit { option, size: 1, stabiliser });
    }
    Ok(orbits)
}
