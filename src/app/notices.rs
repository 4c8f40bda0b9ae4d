//! Short messages in the window's corner. An error stays until it is dismissed.

use egui::{Align2, Area, Context, Frame, Id, Order, Stroke, Ui};

use super::theme::Tones;
use crate::store::InputError;

const SECONDS_SHOWN: f64 = 5.0;
const MAX_SHOWN: usize = 4;
const MAX_WIDTH: f32 = 420.0;

struct Notice {
    text: String,
    is_error: bool,
    /// When it was first drawn.
    since: Option<f64>,
}

#[derive(Default)]
pub(super) struct Notices(Vec<Notice>);

impl Notices {
    /// Shows a message for a few seconds.
    pub fn inform(&mut self, text: String) {
        self.push(Notice { text, is_error: false, since: None });
    }

    pub fn report(&mut self, error: &InputError) {
        self.push(Notice { text: error.to_string(), is_error: true, since: None });
    }

    pub fn show(&mut self, context: &Context) {
        self.drop_expired(context);
        if self.0.is_empty() {
            return;
        }

        let width = (context.content_rect().width() - 60.0).min(MAX_WIDTH);
        let area = Area::new(Id::unique("notices")).order(Order::Foreground);
        area.anchor(Align2::RIGHT_BOTTOM, [-12.0, -36.0]).show(context, |ui| {
            self.0.retain(|notice| !notice.show(ui, width));
        });
    }

    fn push(&mut self, notice: Notice) {
        self.0.retain(|earlier| earlier.text != notice.text);
        self.0.push(notice);

        // An error makes way only if there is nothing but errors.
        if self.0.len() > MAX_SHOWN {
            match self.0.iter().position(|notice| !notice.is_error) {
                Some(oldest_message) => self.0.remove(oldest_message),
                None => self.0.remove(0),
            };
        }
    }

    /// Also asks for a frame at the moment that each of the others will expire.
    fn drop_expired(&mut self, context: &Context) {
        let now = context.time();
        self.0.retain_mut(|notice| {
            if notice.is_error {
                return true;
            }
            let seconds_left = *notice.since.get_or_insert(now) + SECONDS_SHOWN - now;
            if seconds_left > 0.0 {
                context.request_repaint_after_secs(seconds_left as f32);
            }
            seconds_left > 0.0
        });
    }
}

impl Notice {
    /// Draws the notice, and tells whether the user has dismissed it.
    fn show(&self, ui: &mut Ui, width: f32) -> bool {
        let tones = Tones::of(ui);
        let outline = Stroke::new(1.0, if self.is_error { tones.bad } else { tones.link });
        let card = Frame::popup(ui.style()).stroke(outline).inner_margin(10).show(ui, |ui| {
            ui.set_width(width);
            ui.label(&self.text);
            self.is_error && ui.small_button("Dismiss").clicked()
        });
        card.inner
    }
}
