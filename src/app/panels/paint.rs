//! Enters a real puzzle's position by painting its net, with any fault marked on the stickers.

use egui::{Button, Color32, Sense, Stroke, Ui, vec2};

use crate::app::action::Change;
use crate::app::panel::Panel;
use crate::app::theme::{Tones, colour32};
use crate::app::widgets::{NetView, outlined_text, primary_button};
use crate::app::{Actions, View};
use crate::capabilities::Painting;
use crate::lab::AnyPuzzle;
use crate::scene::{Net, Slot};

const BRUSH_SIZE: f32 = 28.0;
const UNPAINTED: Color32 = Color32::from_gray(90);

#[derive(Default)]
pub(super) struct Paint {
    puzzle_id: String,
    stickers: Vec<Slot>,
    brush: usize,
}

impl Panel for Paint {
    fn id(&self) -> &'static str {
        "paint"
    }

    fn title(&self) -> &'static str {
        "Paint"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        puzzle.capabilities().get::<dyn Painting>().is_some()
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let Some(painting) = view.puzzle.capabilities().get::<dyn Painting>() else { return };
        if self.puzzle_id != view.puzzle.info().id {
            *self = Self { puzzle_id: view.puzzle.info().id.clone(), stickers: painting.blank(), brush: 0 };
        }
        let brushes = painting.brushes();
        ui.horizontal_wrapped(|ui| self.brush_buttons(ui, &brushes, view));
        let position = painting.state(&self.stickers);
        let marked = position.as_ref().map_or_else(|fault| &fault.sites[..], |_| &[]);
        self.canvas(ui, &painting.net(&self.stickers), &brushes, marked, view);
        ui.horizontal_wrapped(|ui| {
            let set = ui.add_enabled(position.is_ok(), primary_button(ui, "Set position"));
            let set = set.on_disabled_hover_text("Paint every sticker of a possible position first.");
            if let (true, Ok(state)) =
                (set.on_hover_text("Start afresh from the painted position.").clicked(), &position)
            {
                actions.push(Change::Position(view.puzzle.format_state(state)));
            }
            if ui.button("From viewport").on_hover_text("Paint the current position, to edit it.").clicked() {
                self.stickers = painting.stickers(view.stack.state());
            }
            if ui.button("Clear").on_hover_text("Wipe the paint off.").clicked() {
                self.stickers = painting.blank();
            }
        });
        let tones = Tones::of(ui);
        match &position {
            Ok(_) => ui.colored_label(tones.good, "This position can be solved."),
            Err(fault) => match fault.error.code {
                Some(code) => ui.colored_label(tones.bad, format!("Error {code}: {}.", fault.error)),
                None => {
                    ui.weak(format!("{}. Choose a colour, then click or drag over the net.", fault.error))
                }
            },
        };
    }
}

impl Paint {
    fn brush_buttons(&mut self, ui: &mut Ui, brushes: &[(String, Slot)], view: &View) {
        for (index, (name, slot)) in brushes.iter().enumerate() {
            let outline = if index == self.brush {
                Stroke::new(3.0, Tones::of(ui).link)
            } else {
                Stroke::new(1.0, Tones::of(ui).line)
            };
            let button = Button::new("").fill(colour32(view.display.look.colour(*slot))).stroke(outline);
            let button = ui.add_sized([BRUSH_SIZE; 2], button).accessible_name(format!("Colour {name}"));
            outlined_text(ui.painter(), button.rect.center(), name, BRUSH_SIZE / 2.0);
            let count = self.stickers.iter().filter(|sticker| *sticker == slot).count();
            let help =
                format!("Colour {name}: on {count} stickers.\nRight-click a sticker to pick up its colour.");
            if button.on_hover_text(help).clicked() {
                self.brush = index;
            }
        }
    }

    fn canvas(&mut self, ui: &mut Ui, net: &Net, brushes: &[(String, Slot)], marked: &[usize], view: &View) {
        let width = ui.available_width();
        let height = (width * 0.76).min(ui.available_height() - 80.0).max(140.0);
        let (response, painter) = ui.allocate_painter(vec2(width, height), Sense::click_and_drag());
        let response = response.accessible_name("Net to paint");
        let shown = NetView::fit(net, response.rect.shrink(2.0));
        shown.paint(&painter, &view.display.look);
        shown.wash(&painter, |site| (self.stickers[site as usize] == Slot::BODY).then_some(UNPAINTED));
        for polygon in net
            .polygons
            .iter()
            .filter(|polygon| polygon.site.is_some_and(|site| marked.contains(&(site as usize))))
        {
            let corners: Vec<_> = polygon.corners.iter().map(|corner| shown.screen_of(*corner)).collect();
            let sticker = egui::Rect::from_points(&corners);
            // A sign as well as a colour, since the sticker under it may be any colour.
            painter.add(egui::Shape::closed_line(corners, Stroke::new(2.5, Color32::MAGENTA)));
            outlined_text(&painter, sticker.center(), "!", sticker.height() * 0.8);
        }
        let Some(site) = response.interact_pointer_pos().and_then(|pointer| shown.site_at(pointer)) else {
            return;
        };
        let sticker = &mut self.stickers[site as usize];
        if response.secondary_clicked() {
            self.brush = brushes.iter().position(|(_, slot)| slot == sticker).unwrap_or(self.brush);
        } else if response.clicked() || ui.input(|input| input.pointer.primary_down()) {
            *sticker = brushes[self.brush].1;
        }
        ui.ctx().request_repaint();
    }
}
