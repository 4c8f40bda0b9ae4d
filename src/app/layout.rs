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
    left: SideColumn,
    right: SideColumn,
    pub(super) areas: &'static [(Area, &'static [&'static str])],
}

#[derive(Debug, PartialEq)]
struct SideColumn {
    /// Its share of the window's width.
    width: f32,
    /// The share of its height that its upper area takes.
    upper_height: f32,
}

pub(crate) static LAYOUTS: [NamedLayout; 4] = [
    NamedLayout {
        name: "Solve",
        purpose: "Race solvers on one position, and step through a solution.",
        left: SideColumn { width: 0.23, upper_height: 0.56 },
        right: SideColumn { width: 0.40, upper_height: 0.5 },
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
        left: SideColumn { width: 0.27, upper_height: 0.5 },
        right: SideColumn { width: 0.25, upper_height: 0.5 },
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
        left: SideColumn { width: 0.25, upper_height: 0.55 },
        right: SideColumn { width: 0.385, upper_height: 0.5 },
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
        left: SideColumn { width: 0.34, upper_height: 0.68 },
        right: SideColumn { width: 0.33, upper_height: 0.55 },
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

    /// The ids of the panels in some areas, in order.
    pub(super) fn ids_in(&self, wanted: &[Area]) -> Vec<String> {
        let mut ids = Vec::new();
        for (area, members) in self.areas {
            if wanted.contains(area) {
                ids.extend(members.iter().map(|id| (*id).to_owned()));
            }
        }
        ids
    }

    fn tree(&self, height: f32) -> Pane {
        let left = self.side_column(&self.left, Area::Left, Area::LowerLeft, height);
        let right = self.side_column(&self.right, Area::Right, Area::LowerRight, height);
        let centre = self.tabs(&[Area::Centre]);

        // The second split divides only what the left column leaves.
        let centre_share = 1.0 - self.right.width / (1.0 - self.left.width);
        let rest = Pane::Split { stacked: false, fraction: centre_share, panes: Box::new([centre, right]) };
        Pane::Split { stacked: false, fraction: self.left.width, panes: Box::new([left, rest]) }
    }

    fn side_column(&self, column: &SideColumn, upper: Area, lower: Area, height: f32) -> Pane {
        if height < LEAST_SPLIT_HEIGHT {
            return self.tabs(&[upper, lower]);
        }
        let panes = Box::new([self.tabs(&[upper]), self.tabs(&[lower])]);
        Pane::Split { stacked: true, fraction: column.upper_height, panes }
    }

    fn tabs(&self, areas: &[Area]) -> Pane {
        Pane::Tabs { ids: self.ids_in(areas), active: 0 }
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
    pub fn pruned(self, keep: &mut impl FnMut(&str) -> bool) -> Option<Self> {
        self.pruned_at(0, keep)
    }

    fn pruned_at(self, depth: usize, keep: &mut impl FnMut(&str) -> bool) -> Option<Self> {
        match self {
            Self::Tabs { mut ids, active } => {
                let active_id = ids.get(active).cloned();
                ids.retain(|id| keep(id));
                if ids.is_empty() {
                    return None;
                }
                // If the front tab has gone, the first takes its place.
                let active = ids.iter().position(|id| Some(id) == active_id.as_ref()).unwrap_or(0);
                Some(Self::Tabs { ids, active })
            }
            Self::Split { .. } if depth == Self::MAX_DEPTH => None,
            Self::Split { stacked, fraction, panes } => {
                let [first, second] = *panes;
                match (first.pruned_at(depth + 1, keep), second.pruned_at(depth + 1, keep)) {
                    (Some(first), Some(second)) => {
                        let fraction = if fraction.is_finite() { fraction.clamp(0.02, 0.98) } else { 0.5 };
                        Some(Self::Split { stacked, fraction, panes: Box::new([first, second]) })
                    }
                    (Some(only), None) | (None, Some(only)) => Some(only),
                    (None, None) => None,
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
        Self {
            version: Self::VERSION,
            name: named.name.to_owned(),
            main: Some(named.tree(height)),
            floating: Vec::new(),
            dormant: Vec::new(),
        }
    }

    pub fn parse(text: &str) -> Result<Self, InputError> {
        json::check_version("layout", json::version_of(text)?.unwrap_or(Self::VERSION), Self::VERSION)?;
        json::from_json5(text)
    }
}
