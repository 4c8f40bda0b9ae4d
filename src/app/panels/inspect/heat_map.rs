//! Where on a placement puzzle a search keeps retrying.

use std::collections::HashMap;

use egui::{Align2, Color32, FontId, Rect, RichText, Sense, Ui, vec2};

use crate::app::panels::Panel;
use crate::app::theme::Tones;
use crate::app::widgets::{Chart, Mark, NetView, Scale, Trace, compact, hint};
use crate::app::{Actions, View};
use crate::lab::{AnyPuzzle, Run, RunId};
use crate::model::Move;
use crate::scene::Net;
use crate::store::text::grouped;

/// From cold to hot. It grows lighter all the way, so it reads without colour vision.
const RAMP: [[u8; 3]; 5] = [[20, 14, 54], [100, 26, 128], [190, 56, 100], [248, 140, 40], [252, 246, 170]];
const SCALE_HEIGHT: f32 = 26.0;

#[derive(Default)]
pub(in crate::app::panels) struct HeatMap {
    /// The run and the node count that `tries` and `net` were made for.
    made_for: Option<(RunId, u64)>,
    tries: HashMap<u32, u64>,
    net: Net,
    is_sampled: bool,
}

impl Panel for HeatMap {
    fn id(&self) -> &'static str {
        "heat-map"
    }

    fn title(&self) -> &'static str {
        "Heat map"
    }

    fn applies(&self, puzzle: &AnyPuzzle) -> bool {
        puzzle.info().starts_empty
    }

    fn scrolls(&self) -> bool {
        false
    }

    fn ui(&mut self, ui: &mut Ui, view: &View, actions: &mut Actions) {
        let run = view.runs.selected().inspect(|run| self.refresh(run, view.display.design));
        let Some((run, hottest)) = run.zip(self.tries.values().copied().max()) else {
            return hint(
                ui,
                "Press Solve, or Record in the Debugger, to see where the search keeps retrying.",
            );
        };
        ui.horizontal_wrapped(|ui| {
            ui.strong(format!("{}: pieces laid on each place", view.runs.label(run)));
            if self.is_sampled {
                ui.label(RichText::new("sampled").weak());
            }
            self.chart().export_button(ui, actions);
        });
        let (response, painter) =
            ui.allocate_painter(ui.available_size().max(vec2(60.0, 80.0)), Sense::hover());
        let (picture, scale) = response.rect.split_top_bottom_at_y(response.rect.bottom() - SCALE_HEIGHT);
        let net = NetView::fit(&self.net, picture.shrink(4.0));
        let tries_at = |site: u32| self.tries.get(&site).copied().unwrap_or(0);
        net.paint(&painter, &view.display.look);
        net.wash(&painter, |site| Some(ramp((tries_at(site) as f32).ln_1p() / (hottest as f32).ln_1p())));
        net.paint_lines(&painter, &view.display.look);
        paint_scale(ui, scale, hottest);
        if let Some(site) = response.hover_pos().and_then(|pointer| net.site_at(pointer)) {
            response
                .on_hover_text_at_pointer(format!("Place {site}: {} pieces laid", grouped(tries_at(site))));
        }
    }
}

impl HeatMap {
    fn refresh(&mut self, run: &Run, design: usize) {
        let watch = run.control.watch();
        let version = Some((run.id, watch.tree.root().nodes));
        if self.made_for == version {
            return;
        }
        let arrivals: Vec<(Move, u64)> =
            watch.tree.arrivals.iter().map(|(mv, nodes)| (*mv, *nodes)).collect();
        self.is_sampled = watch.tree.is_sampled;
        drop(watch);
        let puzzle = &run.spec.puzzle;
        if self.made_for.is_none_or(|(id, _)| id != run.id) {
            self.net = puzzle.net(design, &puzzle.initial());
        }
        self.made_for = version;
        self.tries.clear();
        for (mv, nodes) in arrivals {
            puzzle.sites_of(mv).into_iter().for_each(|site| *self.tries.entry(site).or_default() += nodes);
        }
    }

    /// The map's data, for export.
    fn chart(&self) -> Chart {
        let mut points: Vec<[f64; 2]> =
            self.tries.iter().map(|(site, tries)| [f64::from(*site), *tries as f64]).collect();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let trace = Trace { name: "heat".to_owned(), colour: 0, mark: Mark::Points, points };
        Chart::new("Heat map", ("place", Scale::Whole), ("pieces laid", Scale::Log), vec![trace])
    }
}

fn ramp(heat: f32) -> Color32 {
    let place = heat.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
    let below = (place as usize).min(RAMP.len() - 2);
    let [colder, hotter] =
        [below, below + 1].map(|stop| Color32::from_rgb(RAMP[stop][0], RAMP[stop][1], RAMP[stop][2]));
    colder.lerp_to_gamma(hotter, place - below as f32)
}

fn paint_scale(ui: &Ui, room: Rect, hottest: u64) {
    const BANDS: usize = 48;
    let bar =
        Rect::from_center_size(room.center_top() + vec2(0.0, 5.0), vec2(room.width().min(260.0) - 20.0, 8.0));
    for band in 0..BANDS {
        let heat = band as f32 / BANDS as f32;
        ui.painter().rect_filled(bar.with_min_x(bar.left() + heat * bar.width()), 0.0, ramp(heat));
    }
    let labels = [
        (bar.left_bottom(), Align2::LEFT_TOP, "0".to_owned()),
        (bar.center_bottom(), Align2::CENTER_TOP, "log scale".to_owned()),
        (bar.right_bottom(), Align2::RIGHT_TOP, compact(hottest as f64)),
    ];
    for (at, anchor, text) in labels {
        ui.painter().text(at + vec2(0.0, 2.0), anchor, text, FontId::proportional(11.0), Tones::of(ui).text);
    }
}
