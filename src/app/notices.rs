//! Short messages in the window's corner. An error stays until it is dismissed.

use egui::{Align2, Area, Context, Frame, Id, Order, Stroke};

use super::theme::Tones;

const SECONDS_SHOWN: f64 = 5.0;
const MAX_SHOWN: usize = 4;

struct Notice {
    text: String,
    is_error: bool,
    /// When it was first drawn.
    since: Option<f64>,
}

#[derive(Default)]
pub(super) struct Notices(Vec<Notice>);

impl Notices {
    pub fn push(&mut self, text: String, is_error: bool) {
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, is_error, since: None });
        if self.0.len() > MAX_SHOWN {
            self.0.remove(self.0.iter().position(|notice| !notice.is_error).unwrap_or(0));
        }
    }

    pub fn show(&mut self, context: &Context) {
        let now = context.time();
        self.0.retain_mut(|notice| {
            let left = *notice.since.get_or_insert(now) + SECONDS_SHOWN - now;
            if !notice.is_error && left > 0.0 {
                context.request_repaint_after_secs(left as f32);
            }
            notice.is_error || left > 0.0
        });
        if self.0.is_empty() {
            return;
        }
        let width = (context.content_rect().width() - 60.0).min(420.0);
        let area = Area::new(Id::unique("notices")).order(Order::Foreground);
        area.anchor(Align2::RIGHT_BOTTOM, [-12.0, -36.0]).show(context, |ui| {
            self.0.retain(|notice| {
                let tones = Tones::of(ui);
                let outline = Stroke::new(1.0, if notice.is_error { tones.bad } else { tones.link });
                let card = Frame::popup(ui.style()).stroke(outline).inner_margin(10).show(ui, |ui| {
                    ui.set_width(width);
                    ui.label(&notice.text);
                    notice.is_error && ui.small_button("Dismiss").clicked()
                });
                !card.inner
            });
        });
    }
}
