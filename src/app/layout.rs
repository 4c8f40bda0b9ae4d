//! Arrangements of panels as plain data: the named ones, and the stored form of the user's own.

use serde::{Deserialize, Serialize};

use crate::store::{InputError, json};

/// In a window of fewer points than this, a column's lower area joins the upper one as tabs.
const LEAST_SPLIT_HEIGHT: f32 = 500.0;

/// One of the five areas that a named layout fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Area {
    Left,
    LowerLeft,
    Centre,
    Right,
    LowerRight,
}

/// An arrangement for one kind of work. Ids of panels that do not apply to the puzzle are skipped.
#[derive(Debug, PartialEq)]
pub(crate) struct NamedLayout {
    pub name: &'static str,
    pub purpose: &'static str,
    /// The shares of the width that the left and right columns take.
    columns: [f32; 2],
    /// The share of each of those columns that its upper area takes.
    rows: [f32; 2],
    pub(super) areas: &'static [(Area, &'static [&'static str])],
}

pub(crate) static LAYOUTS: [NamedLayout; 4] = [
    NamedLayout {
        name: "Solve",
        purpose: "Race solvers on one position, and step through a solution.",
        columns: [0.23, 0.40],
        rows: [0.56, 0.5],
        areas: &[
            (Area::Left, &["stack"]),
            (Area::LowerLeft, &["transformations", "tiles", "pieces", "layers"]),
            (Area::Centre, &["viewport"]),
            (Area::Right, &["solvers"]),
            (Area::LowerRight, &["statistics", "preferences", "puzzle"]),
        ],
    },
    NamedLayout {
        name: "Compare",
        purpose: "Run solvers on many positions, and read the verdict.",
        columns: [0.27, 0.25],
        rows: [0.5, 0.5],
        areas: &[
            (Area::Left, &["experiment"]),
            (Area::Centre, &["results"]),
            (Area::Right, &["viewport"]),
            (Area::LowerRight, &["stack", "statistics"]),
        ],
    },
    NamedLayout {
        name: "Inspect",
        purpose: "Pause a search, step it, and see where its time goes.",
        columns: [0.25, 0.385],
        rows: [0.55, 0.5],
        areas: &[
            (Area::Left, &["viewport"]),
            (Area::LowerLeft, &["stack", "heat-map", "inspectors"]),
            (Area::Centre, &["search-tree", "profile", "heuristics", "census"]),
            (Area::Right, &["solvers"]),
            (Area::LowerRight, &["debugger", "statistics"]),
        ],
    },
    NamedLayout {
        name: "Design",
        purpose: "Draw a puzzle, paint a position or change its look.",
        columns: [0.34, 0.33],
        rows: [0.68, 0.55],
        areas: &[
            (Area::Left, &["editor", "paint", "tiles", "transformations"]),
            (Area::LowerLeft, &["puzzle", "pieces", "layers"]),
            (Area::Centre, &["viewport"]),
            (Area::Right, &["preferences", "solvers"]),
            (Area::LowerRight, &["stack"]),
        ],
    },
];

impl NamedLayout {
    /// Where this layout keeps a panel, and the panels that share its area.
    pub(super) fn home_of(&self, id: &str) -> Option<(Area, &'static [&'static str])> {
        self.areas.iter().copied().find(|(_, ids)| ids.contains(&id))
    }

    fn tree(&self, height: f32) -> Pane {
        let tabs = |wanted: &[Area]| {
            let areas = self.areas.iter().filter(|(area, _)| wanted.contains(area));
            Pane::Tabs {
                ids: areas.flat_map(|(_, ids)| *ids).map(|id| (*id).to_owned()).collect(),
                active: 0,
            }
        };
        let split = |stacked, fraction, panes| Pane::Split { stacked, fraction, panes: Box::new(panes) };
        let column = |fraction, upper, lower| match height >= LEAST_SPLIT_HEIGHT {
            true => split(true, fraction, [tabs(&[upper]), tabs(&[lower])]),
            false => tabs(&[upper, lower]),
        };
        let left = column(self.rows[0], Area::Left, Area::LowerLeft);
        let right = column(self.rows[1], Area::Right, Area::LowerRight);
        let middle_share = 1.0 - self.columns[1] / (1.0 - self.columns[0]);
        split(false, self.columns[0], [left, split(false, middle_share, [tabs(&[Area::Centre]), right])])
    }
}

/// Part of version 1 of the stored layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pane {
    Tabs {
        ids: Vec<String>,
        active: usize,
    },
    /// The first pane is the left or upper one, and takes `fraction` of the room.
    Split {
        stacked: bool,
        fraction: f32,
        panes: Box<[Pane; 2]>,
    },
}

impl Pane {
    /// The dock stores its tree as a heap, whose size doubles with each level.
    const MAX_DEPTH: usize = 12;

    /// Only the tabs that `keep` accepts, with no empty pane and every number in range.
    pub fn pruned(self, depth: usize, keep: &mut impl FnMut(&str) -> bool) -> Option<Self> {
        match self {
            Self::Tabs { mut ids, active } => {
                let active = ids.get(active).cloned();
                ids.retain(|id| keep(id));
                let active = ids.iter().position(|id| Some(id) == active.as_ref()).unwrap_or(0);
                (!ids.is_empty()).then_some(Self::Tabs { ids, active })
            }
            Self::Split { .. } if depth == Self::MAX_DEPTH => None,
            Self::Split { stacked, fraction, panes } => {
                match panes.map(|pane| pane.pruned(depth + 1, keep)) {
                    [Some(first), Some(second)] => {
                        let fraction = if fraction.is_finite() { fraction.clamp(0.02, 0.98) } else { 0.5 };
                        Some(Self::Split { stacked, fraction, panes: Box::new([first, second]) })
                    }
                    [first, second] => first.or(second),
                }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Floating {
    /// Left, top, width and height.
    pub place: [f32; 4],
    pub pane: Pane,
}

/// `layout.json5`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LayoutV1 {
    pub version: u32,
    /// The named layout that it began as.
    pub name: String,
    pub main: Option<Pane>,
    pub floating: Vec<Floating>,
    /// Panels that come back with a puzzle that they apply to.
    pub dormant: Vec<String>,
}

impl LayoutV1 {
    pub const VERSION: u32 = 1;

    /// A named layout, as it suits a window of that `height`.
    pub fn of(named: &NamedLayout, height: f32) -> Self {
        let (name, main) = (named.name.to_owned(), Some(named.tree(height)));
        Self { version: Self::VERSION, name, main, floating: Vec::new(), dormant: Vec::new() }
    }

    pub fn parse(text: &str) -> Result<Self, InputError> {
        json::check_version("layout", json::version_of(text)?.unwrap_or(Self::VERSION), Self::VERSION)?;
        json::from_json5(text)
    }
}
