//! Divides a problem into cases, so that few of the solutions that are images of each other are searched.
//!
//! Take an item that is in exactly one option of every solution, and the symmetries that fix it.
//! They permute that item's options, and options in one orbit lead to equally many solutions. So
//! one option of each orbit is *pinned*, and weighted by the size of the orbit. The pinned option's
//! *stabiliser*, the symmetries that fix it, is then used again in the same way.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::branching::CoverNode;
use super::live_options::LiveOptions;
use super::problem::Cover;
use super::tree::{CoverTree, Decision};
use crate::solver::{Halt, Probe};

const MAX_PINS: usize = 3;
/// Past this many cases, none is divided further.
const MAX_CASES: usize = 4_096;

/// A permutation of the items that maps options to options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ItemSymmetry {
    /// The image of each item.
    pub items: Vec<u16>,
    /// The rotations are a normal subgroup, whose classes are counted too.
    pub is_rotation: bool,
}

impl ItemSymmetry {
    pub(super) fn image_of_item(&self, item: usize) -> usize {
        self.items[item].into()
    }

    /// The items of an option's image, in ascending order.
    pub(super) fn image_of_option(&self, cover: &Cover, option: u32) -> Vec<u16> {
        let mut items: Vec<u16> = cover.items_of(option).map(|item| self.items[item]).collect();
        items.sort_unstable();
        items
    }
}

/// An option's items, in the form in which [`ItemSymmetry::image_of_option`] gives those of its images.
pub(super) fn own_items(cover: &Cover, option: u32) -> Vec<u16> {
    cover.items_of(option).map(|item| item as u16).collect()
}

/// A group of symmetries, less its identity.
pub(crate) type ItemSymmetries = Vec<ItemSymmetry>;

/// The solutions that take some pinned options.
#[derive(Clone, Debug)]
pub(crate) struct SymmetryCase<'a> {
    /// The way from the root of the tree, which takes the pinned options.
    pub(super) path: Vec<Decision>,
    /// How many solutions of the whole problem each solution of this case stands for.
    pub weight: u64,
    /// The only symmetries that may map one of its solutions to itself.
    pub(super) may_fix_a_solution: Vec<&'a ItemSymmetry>,
}

impl<'a> SymmetryCase<'a> {
    /// The problem as it is.
    pub fn whole(symmetries: &'a ItemSymmetries) -> Self {
        Self { path: Vec::new(), weight: 1, may_fix_a_solution: symmetries.iter().collect() }
    }

    /// Cases that hold at least one solution of every class, and whose weighted counts add up to the whole.
    pub fn split<L: LiveOptions>(
        tree: &mut CoverTree<L>,
        symmetries: &'a ItemSymmetries,
        probe: &mut Probe,
    ) -> Result<Vec<Self>, Halt> {
        let all_symmetries: Vec<&ItemSymmetry> = symmetries.iter().collect();
        let mut cases = Vec::new();
        Self::whole(symmetries).divide(&all_symmetries, tree, &mut cases, probe)?;
        Ok(cases)
    }

    #[cfg(feature = "internals")]
    pub fn pinned(&self) -> Vec<u32> {
        super::tree::options_of(&self.path)
    }

    /// Appends this case to `cases`, or else the parts into which `symmetries` divide it. They must
    /// map its solutions to one another.
    fn divide<L: LiveOptions>(
        self,
        symmetries: &[&'a ItemSymmetry],
        tree: &mut CoverTree<L>,
        cases: &mut Vec<Self>,
        probe: &mut Probe,
    ) -> Result<(), Halt> {
        probe.poll()?;
        let may_pin = !symmetries.is_empty() && self.path.len() < MAX_PINS && cases.len() < MAX_CASES;
        let pinning = if may_pin { Pinning::best(tree, &self.path, symmetries, probe)? } else { None };

        // Where every orbit is a single option, to pin one saves nothing.
        let Some(pinning) = pinning.filter(|pinning| pinning.orbits.iter().any(|orbit| orbit.size > 1))
        else {
            cases.push(self);
            return Ok(());
        };

        for orbit in &pinning.orbits {
            let mut part = self.clone();
            part.path.push(Decision::Take(orbit.first_option));
            part.weight *= orbit.size;

            // A symmetry that fixes the item can fix a solution only by fixing the item's option.
            part.may_fix_a_solution.retain(|symmetry| {
                !pinning.fixing_item.contains(symmetry) || orbit.stabiliser.contains(symmetry)
            });

            part.divide(&orbit.stabiliser, tree, cases, probe)?;
        }
        Ok(())
    }
}

/// Options that can all be ruled out, and still leave a solution of every class.
pub(crate) fn redundant_options<L: LiveOptions>(
    tree: &mut CoverTree<L>,
    symmetries: &ItemSymmetries,
    probe: &mut Probe,
) -> Result<Vec<u32>, Halt> {
    let all_symmetries: Vec<&ItemSymmetry> = symmetries.iter().collect();
    let Some(pinning) = Pinning::best(tree, &[], &all_symmetries, probe)? else { return Ok(Vec::new()) };

    let kept: HashSet<u32> = pinning.orbits.iter().map(|orbit| orbit.first_option).collect();
    Ok(tree.live.of_item(pinning.item).filter(|option| !kept.contains(option)).collect())
}

/// An item whose option is to be pinned, and the choices for it.
struct Pinning<'a> {
    item: usize,
    /// The symmetries that fix the item.
    fixing_item: Vec<&'a ItemSymmetry>,
    /// The orbits of its live options under those.
    orbits: Vec<OptionOrbit<'a>>,
}

struct OptionOrbit<'a> {
    first_option: u32,
    size: u64,
    /// The symmetries that fix the first option.
    stabiliser: Vec<&'a ItemSymmetry>,
}

impl<'a> Pinning<'a> {
    /// At the end of `path`, the item that the most symmetries fix, and of those the one with the
    /// fewest options. `None` if they fix no item that can be pinned. The tree is left at that node.
    fn best<L: LiveOptions>(
        tree: &mut CoverTree<L>,
        path: &[Decision],
        symmetries: &[&'a ItemSymmetry],
        probe: &mut Probe,
    ) -> Result<Option<Self>, Halt> {
        tree.go_to(path);
        if !matches!(tree.node(), CoverNode::Inner(_)) {
            return Ok(None);
        }

        let best_item = (tree.open.iter())
            .filter(|item| tree.open.needs_exactly_one(*item) && !fixing(symmetries, *item).is_empty())
            .min_by_key(|item| (Reverse(fixing(symmetries, *item).len()), tree.live.count(*item, u32::MAX)));
        let Some(item) = best_item else { return Ok(None) };

        let fixing_item = fixing(symmetries, item);
        let orbits = orbits(tree, item, &fixing_item, probe)?;
        Ok(Some(Self { item, fixing_item, orbits }))
    }
}

fn fixing<'a>(symmetries: &[&'a ItemSymmetry], item: usize) -> Vec<&'a ItemSymmetry> {
    symmetries.iter().copied().filter(|symmetry| symmetry.image_of_item(item) == item).collect()
}

/// The orbits of an item's live options, under symmetries that fix the item.
fn orbits<'a, L: LiveOptions>(
    tree: &CoverTree<L>,
    item: usize,
    symmetries: &[&'a ItemSymmetry],
    probe: &mut Probe,
) -> Result<Vec<OptionOrbit<'a>>, Halt> {
    let cover = tree.cover();
    let mut orbits: Vec<OptionOrbit> = Vec::new();
    // The images of the orbits' first options that are still to come, each with the number of its orbit.
    let mut expected: HashMap<Vec<u16>, usize> = HashMap::new();

    for option in tree.live.of_item(item) {
        let items = own_items(cover, option);
        if let Some(orbit) = expected.remove(&items) {
            orbits[orbit].size += 1;
            continue;
        }

        probe.poll()?;
        let mut stabiliser = Vec::new();
        for symmetry in symmetries {
            let image = symmetry.image_of_option(cover, option);
            if image == items {
                stabiliser.push(*symmetry);
            } else {
                expected.insert(image, orbits.len());
            }
        }
        orbits.push(OptionOrbit { first_option: option, size: 1, stabiliser });
    }
    Ok(orbits)
}
