//! Draws one of the report's plots, with zooming, and finds the run under the pointer.

use egui::{Color32, Label, RichText, Stroke, Ui};
use egui_plot::{Bar, BarChart, GridInput, GridMark, Line, MarkerShape, PlotUi, Points};

use super::selection::describe;
use crate::app::theme::Tones;
use crate::report::{Axis, Mark, Plot, Report, Series};

const SHAPES: [(MarkerShape, &str); 4] = [
    (MarkerShape::Circle, "●"),
    (MarkerShape::Square, "■"),
    (MarkerShape::Up, "▲"),
    (MarkerShape::Diamond, "◆"),
];
/// In points: how near the pointer must be, and how near two dots may be before one stands for both.
const REACH: f64 = 12.0;
const GRAIN: f32 = 3.0;

/// Fills `height`, and gives the index of the run that was clicked.
pub(super) fn show(
    ui: &mut Ui,
    plot: &Plot,
    report: &Report,
    selected: Option<usize>,
    height: f32,
) -> Option<usize> {
    let (tones, top) = (Tones::of(ui), ui.cursor().top());
    legend(ui, plot);
    let size = egui::vec2(ui.available_width(), (height - (ui.cursor().top() - top) - 6.0).max(160.0));
    let title = |axis: &Axis| format!("{}{}", axis.label, if axis.is_log() { " (log)" } else { "" });
    let shown = egui_plot::Plot::new((&plot.id, &plot.x.label, &plot.y.label))
        .height(size.y)
        .allow_scroll(false)
        .show_crosshair(false)
        .grid_color(tones.line)
        .set_margin_fraction(egui::Vec2::ZERO)
        .include_x(plot.x.range[0])
        .include_x(plot.x.range[1])
        .include_y(plot.y.range[0])
        .include_y(plot.y.range[1])
        .x_axis_label(title(&plot.x))
        .y_axis_label(title(&plot.y))
        .y_axis_min_width(46.0)
        .x_grid_spacer(|input| marks(&plot.x, &input, size.x / 70.0))
        .y_grid_spacer(|input| marks(&plot.y, &input, size.y / 40.0))
        .x_axis_formatter(|mark, _| plot.x.show(mark.value))
        .y_axis_formatter(|mark, range| {
            // At the very foot, a label would run into the other axis's first one. Zero is short enough.
            let height = (mark.value - range.start()) / (range.end() - range.start()) * f64::from(size.y);
            if height < 6.0 && mark.value != 0.0 { String::new() } else { plot.y.show(mark.value) }
        })
        .show(ui, |canvas| {
            let bounds = canvas.plot_bounds();
            let view = match canvas.auto_bounds().all() {
                true => [plot.x.range, plot.y.range],
                false => [0, 1].map(|axis| [bounds.min()[axis], bounds.max()[axis]]),
            };
            for series in &plot.series {
                let grain = if series.mark == Mark::Steps { 1.0 } else { GRAIN };
                draw(
                    canvas,
                    series,
                    series.thinned(view, [size.x, size.y].map(|side| (side / grain) as usize)),
                    tones,
                );
            }
        });

    // A plot learns the room that its axes take only by being drawn.
    let frame = *shown.transform.frame();
    if ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or(shown.response.id.with("frame"), egui::Rect::NOTHING), frame)
    }) != frame
    {
        ui.ctx().request_repaint();
    }
    let transform = &shown.transform;
    let ring = |at: [f64; 2], colour: Color32| {
        let painter = ui.painter().with_clip_rect(*transform.frame());
        painter.circle_stroke(transform.position_from_point(&at.into()), 6.5, Stroke::new(1.8, colour));
    };
    let mut points = plot.series.iter().flat_map(|series| &series.points);
    selected
        .and_then(|_| points.find(|point| point.run == selected))
        .inspect(|point| ring(point.at, tones.strong));

    let pointer = shown.response.hover_pos().or(shown.response.interact_pointer_pos())?;
    let at = transform.value_from_position(pointer);
    let (_, point) = plot.nearest([at.x, at.y], transform.dpos_dvalue().map(f64::abs), REACH)?;
    ring(point.at, tones.link);
    let run = &report.comparison.runs()[point.run?];
    let mut text = describe(run, report);
    if plot.series.iter().any(|series| matches!(series.mark, Mark::Bars { .. })) {
        text = format!("{} runs. The slowest is {text}", point.at[1]);
    }
    let response =
        shown.response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(text);
    point.run.filter(|_| response.clicked())
}

fn legend(ui: &mut Ui, plot: &Plot) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        let help = format!("{}\n\nDrag to pan, Ctrl+wheel to zoom, double-click to fit.", plot.caption);
        ui.label(RichText::new(&plot.title).small().strong()).on_hover_text(help);
        for series in plot.series.iter().filter(|series| !series.name.is_empty()) {
            let symbol = match series.mark {
                Mark::Steps => "━",
                Mark::Crosses => "×",
                Mark::Bars { .. } => "■",
                _ => SHAPES[series.style % SHAPES.len()].1,
            };
            let text = RichText::new(format!("{symbol} {}", series.name)).small();
            ui.add(Label::new(text.color(Tones::of(ui).series(series.style))).extend());
        }
    });
}

fn marks(axis: &Axis, input: &GridInput, room: f32) -> Vec<GridMark> {
    // egui_plot fades a mark by its step, and ours are all meant to be read.
    let step_size = input.base_step_size * 12.0;
    axis.ticks(input.bounds.into(), room as usize)
        .into_iter()
        .map(|value| GridMark { value, step_size })
        .collect()
}

fn draw(canvas: &mut PlotUi, series: &Series, places: Vec<[f64; 2]>, tones: &Tones) {
    let colour = tones.series(series.style);
    let line = |places: Vec<[f64; 2]>| {
        Line::new("", places).allow_band(false).allow_hover(false).color(colour).width(1.8)
    };
    let dots = |places: Vec<[f64; 2]>, radius: f32, opacity: f32| {
        let shape = SHAPES[series.style % SHAPES.len()].0;
        Points::new("", places)
            .allow_hover(false)
            .color(colour.gamma_multiply(opacity))
            .shape(shape)
            .radius(radius)
    };
    match series.mark {
        Mark::Steps => canvas.line(line(places)),
        Mark::Guide => canvas.line(line(places).color(tones.weak).width(1.0)),
        Mark::Line => {
            canvas.line(line(places.clone()));
            canvas.points(dots(places, 4.5, 1.0));
        }
        Mark::Dots => canvas.points(dots(places, if series.points.len() > 300 { 2.2 } else { 3.2 }, 0.75)),
        Mark::Cloud => canvas.points(dots(places, 2.0, 0.45)),
        Mark::Crosses => canvas.points(dots(places, 4.5, 1.0).shape(MarkerShape::Cross)),
        Mark::Bars { width } => {
            let bar =
                |[x, y]: [f64; 2]| Bar::new(x, y).width(width).fill(colour).stroke(Stroke::new(0.5, colour));
            canvas.bar_chart(BarChart::new("", places.into_iter().map(bar).collect()).allow_hover(false));
        }
    }
}
