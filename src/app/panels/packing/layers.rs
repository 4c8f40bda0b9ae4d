//! The position layer by layer, as a picture or as text.

use std::sync::Arc;

use egui::{Label, RichText, ScrollArea, Sense, Ui};

use super::assembly_of;
use crate::app::files::file_stem;
use crate::app::panels::Panel;
use crate::app::widgets::NetView;
use crate::app::{Action, Actions, View};
use crate::lab::{AnyPuzzle, AnyState};
use crate::render::Look;
use crate::scene::Net;

/// With more cells than this the pieces' names would be too small to read.
const MAX_LABELLED_CELLS: usize = 400;

#[derive(Default)]
pub(crate) struct Layers {
    shows_text: bool,
    drawn: Option<Drawn>,
}

/// The last position shown.
struct Drawn {
    puzzle: AnyPuzzle,
    state: AnyState,
    net: Net,
    text: String,
}

impl Panel for Layers {
    fn id(&self) -> &'static str {
        "layers"
    }

    fn title(&self) -> &'static str {
        "Layers"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        assembly_of(puzzle).is_some()
    }

    fn scrolls(&self) -> bool {
        false
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let (puzzle, Some(assembly)) = (view.puzzle, assembly_of(view.puzzle)) else { return };
        let state = view.display.preview.as_ref().map_or(view.stack.state(), |preview| &preview.state);
        self.drawn
            .take_if(|drawn| !Arc::ptr_eq(&drawn.puzzle, puzzle) || !puzzle.same_state(&drawn.state, state));
        let Drawn { net, text, .. } = self.drawn.get_or_insert_with(|| Drawn {
            puzzle: puzzle.clone(),
            state: state.clone(),
            net: puzzle.shape().net(view.display.design, state),
            text: assembly.layers(&puzzle.format_state(state)).unwrap_or_else(|error| error.message),
        });
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.shows_text, false, "Picture")
                .on_hover_text("In each layer x runs right and y up.");
            ui.selectable_value(&mut self.shows_text, true, "Text").on_hover_text("A dot is an empty cell.");
            if ui.button("Copy").on_hover_text("Put the layers on the clipboard, as text.").clicked() {
                ui.ctx().copy_text(text.clone());
                actions.push(Action::Notify("Copied the layers.".to_owned()));
            }
            if ui.button("Save…").on_hover_text("Save the layers as a text file.").clicked() {
                let (name, text) = (format!("{}.txt", file_stem(puzzle)), text.clone());
                actions.save_file("Save the layers", &name, &["txt"], |_| Ok(text.into_bytes()));
            }
        });
        if self.shows_text {
            let label = Label::new(RichText::new(&*text).monospace()).extend().selectable(true);
            ScrollArea::both().auto_shrink(false).show(ui, |ui| ui.add(label));
        } else {
            let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
            let look = Look { labels: net.labels.len() <= MAX_LABELLED_CELLS, ..view.display.look.clone() };
            NetView::fit(net, response.accessible_name("Layers").rect.shrink(4.0)).paint(&painter, &look);
        }
    }
}
