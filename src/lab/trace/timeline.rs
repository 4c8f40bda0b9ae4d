//! A trace's nodes and solutions in order, stored so that any of them can be reached at once.

use crate::model::Move;
use crate::solver::Visit;

/// A node or a solution is a *moment*. Paths share their beginnings, so each moment costs little.
#[derive(Default)]
pub(super) struct Timeline {
    moments: Vec<Moment>,
    links: Vec<PathLink>,
    /// The links of the latest node's path.
    latest_links: Vec<u32>,
}

/// A [`Visit`] in few bytes. The limits on a trace keep each number within its type.
struct Moment {
    last_link: Option<u32>,
    number: u32,
    depth: u32,
    phase: u16,
    is_solution: bool,
}

/// The last move of a path.
struct PathLink {
    mv: Move,
    before: Option<u32>,
}

impl Timeline {
    pub fn len(&self) -> usize {
        self.moments.len()
    }

    pub fn visit(&self, index: usize) -> Option<Visit> {
        let Moment { last_link, number, depth, phase, is_solution } = *self.moments.get(index)?;

        let mut path = Vec::new();
        let mut next = last_link;
        while let Some(link) = next {
            let PathLink { mv, before } = self.links[link as usize];
            path.push(mv);
            next = before;
        }
        path.reverse();

        Some(Visit { number: number.into(), depth: depth as usize, phase: phase.into(), path, is_solution })
    }

    pub fn next_solution(&self, after: usize) -> Option<usize> {
        (after + 1..self.moments.len()).find(|index| self.moments[*index].is_solution)
    }

    /// Adds a node whose first `shared` moves are those of the node before.
    pub fn add_node(&mut self, visit: &Visit, shared: usize) {
        self.latest_links.truncate(shared);
        for mv in &visit.path[shared..] {
            let link = self.add_link(*mv, self.latest_links.last().copied());
            self.latest_links.push(link);
        }
        self.add_moment(visit, self.latest_links.last().copied());
    }

    pub fn add_solution(&mut self, visit: &Visit) {
        let mut last_link = None;
        for mv in &visit.path {
            last_link = Some(self.add_link(*mv, last_link));
        }
        self.add_moment(visit, last_link);
    }

    fn add_link(&mut self, mv: Move, before: Option<u32>) -> u32 {
        self.links.push(PathLink { mv, before });
        self.links.len() as u32 - 1
    }

    fn add_moment(&mut self, visit: &Visit, last_link: Option<u32>) {
        self.moments.push(Moment {
            last_link,
            number: visit.number as u32,
            depth: visit.depth as u32,
            phase: visit.phase as u16,
            is_solution: visit.is_solution,
        });
    }
}
