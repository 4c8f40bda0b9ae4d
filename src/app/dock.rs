//! Which panels are open, and where.

use egui::{Context, Id, Pos2, Ui, Vec2};
use egui_dock::{DockArea, DockState, Node, NodeIndex, Split, Surface, SurfaceIndex, TabViewer, Tree};

use super::layout::{Area, Floating, LAYOUTS, LayoutV1, NamedLayout, Pane};
use super::panels::Panel;
use super::{Actions, View, theme};

pub(super) struct Dock {
    state: DockState<String>,
    pub named: &'static NamedLayout,
    /// The open panels that do not apply to the current puzzle.
    dormant: Vec<String>,
}

impl Dock {
    /// Any layout is safe: unknown and repeated panels are dropped, and numbers brought into range.
    pub fn new(layout: LayoutV1, applies: &dyn Fn(&str) -> bool) -> Self {
        let named = LAYOUTS.iter().find(|named| named.name == layout.name).unwrap_or(&LAYOUTS[0]);
        let (mut seen, mut dormant) = (Vec::<String>::new(), layout.dormant);
        let mut keep = |id: &str| {
            let is_new = !seen.iter().any(|other| other == id);
            if applies(id) { &mut seen } else { &mut dormant }.push(id.to_owned());
            is_new && applies(id)
        };
        let mut state = DockState::new(Vec::new());
        match layout.main.and_then(|pane| pane.pruned(0, &mut keep)) {
            Some(pane) => fill(state.main_surface_mut(), NodeIndex::root(), pane),
            None => *state.main_surface_mut() = Tree::default(),
        }
        for Floating { place, pane } in layout.floating {
            let Some(pane) = pane.pruned(0, &mut keep) else { continue };
            let surface = state.add_window(Vec::new());
            fill(&mut state[surface], NodeIndex::root(), pane);
            let [left, top, width, height] =
                place.map(|n| if n.is_finite() { n.clamp(0.0, 8000.0) } else { 0.0 });
            if let Some(window) = state.get_window_state_mut(surface) {
                window
                    .set_position(Pos2::new(left, top))
                    .set_size(Vec2::new(width, height).max(Vec2::splat(160.0)));
            }
        }
        let mut dock = Self { state, named, dormant };
        dock.suit(applies);
        dock
    }

    pub fn layout(&self, context: &Context) -> LayoutV1 {
        let floating = |(index, surface): (SurfaceIndex, &Surface<String>)| {
            let Surface::Window(tree, _) = surface else { return None };
            let drawn = tree.root_node()?.rect().filter(|rect| rect.is_finite());
            let area = context.memory(|memory| memory.area_rect(Id::unique(format!("window {index:?}"))));
            let rect = area.or(drawn)?.round();
            let place = [rect.left(), rect.top(), rect.width(), rect.height()];
            Some(Floating { place, pane: pane_at(tree, NodeIndex::root())? })
        };
        LayoutV1 {
            main: pane_at(self.state.main_surface(), NodeIndex::root()),
            floating: self.state.iter_surfaces_indexed().filter_map(floating).collect(),
            dormant: self.dormant.clone(),
            version: LayoutV1::VERSION,
            name: self.named.name.to_owned(),
        }
    }

    /// Puts away the panels that do not apply to a new puzzle, and brings back those that do.
    pub fn suit(&mut self, applies: &dyn Fn(&str) -> bool) {
        let open = self.state.iter_all_tabs().map(|(_, id)| id.clone());
        let unfit: Vec<String> = open.filter(|id| !applies(id)).collect();
        for id in std::mem::take(&mut self.dormant).into_iter().chain(unfit) {
            if applies(&id) {
                self.add(&id);
            } else if !self.dormant.contains(&id) {
                self.close(&id);
                self.dormant.push(id);
            }
        }
    }

    pub fn is_open(&self, id: &str) -> bool {
        self.state.find_tab_from(|tab| tab == id).is_some()
    }

    /// Whether it is the front tab of its area.
    pub fn is_in_front(&self, id: &str) -> bool {
        self.state.iter_leaves().any(|(_, leaf)| leaf.tabs.get(leaf.active.0).is_some_and(|tab| tab == id))
    }

    pub fn close(&mut self, id: &str) {
        if let Some(path) = self.state.find_tab_from(|tab| tab == id) {
            self.state.remove_tab(path);
        }
    }

    /// Opens a panel if need be, and brings it to the front.
    pub fn reveal(&mut self, id: &str) {
        self.add(id);
        if let Some(path) = self.state.find_tab_from(|tab| tab == id) {
            _ = self.state.set_active_tab(path);
        }
    }

    /// Opens a panel behind those that it shares an area with in a named layout.
    fn add(&mut self, id: &str) {
        if self.is_open(id) {
            return;
        }
        let beside_statistics = self.named.home_of("statistics").or(self.named.home_of("preferences"));
        let (area, mates) = self.named.home_of(id).or(beside_statistics).unwrap_or((Area::Right, &[]));
        let mut leaves = self.state.iter_leaves_mut().map(|(_, leaf)| leaf);
        if let Some(leaf) = leaves.find(|leaf| leaf.tabs.iter().any(|tab| mates.contains(&tab.as_str()))) {
            leaf.tabs.push(id.to_owned());
            return;
        }
        drop(leaves);
        let tree = self.state.main_surface_mut();
        let leaf_in = |wanted: Area| {
            let ids = self.named.areas.iter().filter(|(area, _)| *area == wanted).flat_map(|(_, ids)| *ids);
            ids.filter_map(|id| tree.find_tab_from(|tab| tab == id)).map(|(node, _)| node).next()
        };
        let beside = |area, split, fraction| leaf_in(area).map(|node| (node, split, fraction));
        let root = NodeIndex::root();
        let (node, split, fraction) = match area {
            Area::Left => beside(Area::LowerLeft, Split::Above, 0.56).unwrap_or((root, Split::Left, 0.23)),
            Area::LowerLeft => beside(Area::Left, Split::Below, 0.56).unwrap_or((root, Split::Left, 0.23)),
            Area::Centre => beside(Area::Right, Split::Left, 0.5).unwrap_or((root, Split::Right, 0.6)),
            Area::Right => beside(Area::LowerRight, Split::Above, 0.5).unwrap_or((root, Split::Right, 0.62)),
            Area::LowerRight => beside(Area::Right, Split::Below, 0.5).unwrap_or((root, Split::Right, 0.62)),
        };
        if tree.num_tabs() == 0 {
            *tree = Tree::new(vec![id.to_owned()]);
        } else {
            tree.split_tabs(node, split, fraction, vec![id.to_owned()]);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut [Box<dyn Panel>], view: &View, actions: &mut Actions) {
        if self.state.main_surface().num_tabs() == 0 {
            let hint = "No panel is docked. Open one from the Panels menu, or choose a layout above.";
            super::widgets::hint(&mut ui.new_child(egui::UiBuilder::new()), hint);
        }
        DockArea::new(&mut self.state)
            .style(theme::dock_style(ui))
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut Tabs { panels, view, actions });
    }
}

/// Builds `pane` in place of the leaf at `node`.
fn fill(tree: &mut Tree<String>, node: NodeIndex, pane: Pane) {
    match pane {
        Pane::Tabs { ids, active } => {
            tree[node] = Node::leaf_with(ids);
            _ = tree.set_active_tab(node, active);
        }
        Pane::Split { stacked, fraction, panes } => {
            let split = if stacked { Split::Below } else { Split::Right };
            // A split needs a tab on each side, which `fill` then replaces.
            tree[node] = Node::leaf(String::new());
            let children = tree.split(node, split, fraction, Node::leaf(String::new()));
            children.into_iter().zip(*panes).for_each(|(child, pane)| fill(tree, child, pane));
        }
    }
}

fn pane_at(tree: &Tree<String>, index: NodeIndex) -> Option<Pane> {
    match tree.iter().nth(index.0)? {
        Node::Empty => None,
        Node::Leaf(leaf) => Some(Pane::Tabs { ids: leaf.tabs.clone(), active: leaf.active.0 }),
        node @ (Node::Vertical(split) | Node::Horizontal(split)) => Some(Pane::Split {
            stacked: node.is_vertical(),
            fraction: split.fraction,
            panes: Box::new([pane_at(tree, index.left())?, pane_at(tree, index.right())?]),
        }),
    }
}

struct Tabs<'a> {
    panels: &'a mut [Box<dyn Panel>],
    view: &'a View<'a>,
    actions: &'a mut Actions,
}

impl Tabs<'_> {
    fn panel(&self, id: &str) -> Option<&dyn Panel> {
        self.panels.iter().map(Box::as_ref).find(|panel| panel.id() == id)
    }
}

impl TabViewer for Tabs<'_> {
    type Tab = String;

    fn id(&mut self, id: &mut String) -> Id {
        Id::unique(("panel", id))
    }

    fn title(&mut self, id: &mut String) -> egui::WidgetText {
        self.panel(id).map_or("", Panel::title).into()
    }

    fn ui(&mut self, ui: &mut Ui, id: &mut String) {
        let Some(panel) = self.panels.iter_mut().find(|panel| panel.id() == id) else { return };
        let room = ui.available_rect_before_wrap();
        panel.ui(ui, self.view, self.actions);
        if panel.hosts_overlays() {
            let layout = egui::Layout::bottom_up(egui::Align::LEFT);
            let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(room.shrink(8.0)).layout(layout));
            for panel in self.panels.iter_mut().filter(|panel| panel.applies(self.view.puzzle)) {
                panel.overlay(&mut ui, self.view, self.actions);
            }
        }
    }

    fn scroll_bars(&self, id: &String) -> [bool; 2] {
        [self.panel(id).is_some_and(Panel::scrolls); 2]
    }

    fn tab_style_override(&self, id: &String, style: &egui_dock::TabStyle) -> Option<egui_dock::TabStyle> {
        let mut style = self.panel(id)?.hosts_overlays().then(|| style.clone())?;
        style.tab_body.inner_margin = egui::Margin::ZERO;
        Some(style)
    }
}
