//! A plot with labelled axes, a legend, colour-blind-safe colours, log scales and CSV export.

use egui::{Color32, Ui};
use egui_plot::{
    Bar, BarChart, GridInput, GridMark, HoverPosition, Legend, Line, LineStyle, MarkerShape, Plot, Points,
};

use super::compact;
use crate::app::Actions;
use crate::app::theme::Tones;
use crate::report::round_step;
use crate::store::{InputError, csv_text};

/// Longer traces are thinned to about this many points for drawing. Export has them all.
const MAX_DRAWN: usize = 2_000;
const SHAPES: [MarkerShape; 4] =
    [MarkerShape::Circle, MarkerShape::Square, MarkerShape::Diamond, MarkerShape::Up];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scale {
    #[default]
    Linear,
    /// Linear, with marks at whole numbers only.
    Whole,
    /// Leaves out what is not above zero.
    Log,
}

impl Scale {
    fn place(self, value: f64) -> f64 {
        if self == Self::Log { value.log10() } else { value }
    }

    fn value(self, place: f64) -> f64 {
        if self == Self::Log { 10_f64.powf(place) } else { place }
    }

    /// The places that an axis shows at least, so that even a single point has marks round it.
    fn framing(self, [least, greatest]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Log => [least.floor(), greatest.max(least.floor() + 1.0)],
            _ if least < greatest => [least, greatest],
            Self::Whole => [(least - 1.0).max(0.0), least + 1.0],
            Self::Linear => [0.0, if least == 0.0 { 1.0 } else { 2.0 * least }],
        }
    }

    /// Round values: steps of 1, 2 or 5 times a power of ten, or whole powers on a log scale.
    fn marks(self, input: &GridInput, points_apart: f64) -> Vec<GridMark> {
        let (least, greatest) = input.bounds;
        let step = round_step(input.base_step_size * points_apart / 8.0);
        let is_whole = self == Self::Whole || self == Self::Log && greatest - least > 1.0;
        let step = if is_whole { step.max(1.0) } else { step };
        let indexes = ((least / step).ceil() as i64..=(greatest / step).floor() as i64).take(200);
        // egui_plot fades a mark by its step, and ours are all meant to be read.
        let step_size = step.max(input.base_step_size * 12.0);
        indexes.map(|index| GridMark { value: index as f64 * step, step_size }).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Line,
    Dashes,
    /// A line with a marker at each point.
    Joined,
    /// Each value holds until the next.
    Steps,
    Points,
    Bars,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trace {
    pub name: String,
    /// An index into the theme's series colours, which also picks the marker.
    pub colour: usize,
    pub mark: Mark,
    pub points: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chart {
    pub title: String,
    /// Each axis's quantity, with its unit.
    pub x: String,
    pub y: String,
    pub x_scale: Scale,
    pub y_scale: Scale,
    pub traces: Vec<Trace>,
}

impl Chart {
    /// As the name of the x axis, this starts it at zero and gives each mark the unit that suits it.
    pub const TIME: &str = "time (s)";

    pub fn new(title: &str, x: (&str, Scale), y: (&str, Scale), traces: Vec<Trace>) -> Self {
        Self {
            title: title.to_owned(),
            x: x.0.to_owned(),
            y: y.0.to_owned(),
            x_scale: x.1,
            y_scale: y.1,
            traces,
        }
    }

    /// Fills the width and `height`, title included. Gives the trace and point that was clicked.
    pub fn show(&self, ui: &mut Ui, height: f32, actions: &mut Actions) -> Option<(usize, usize)> {
        let tones = Tones::of(ui);
        let top = ui.cursor().top();
        ui.horizontal(|ui| {
            ui.strong(&self.title).on_hover_text("Drag to pan, Ctrl+wheel to zoom, double-click to fit.");
            self.export_button(ui, actions);
        });
        let (x_scale, y_scale) = (self.x_scale, self.y_scale);
        let is_time = self.x == Self::TIME;
        let (x_name, x_text): (&str, fn(f64) -> String) =
            if is_time { ("time", time_mark) } else { (&self.x, compact) };
        let mut plot = Plot::new(&self.title)
            .height((height - (ui.cursor().top() - top)).max(90.0))
            .allow_scroll(false)
            .show_crosshair(false)
            .grid_color(tones.line)
            .x_axis_label(x_name)
            .y_axis_label(&self.y)
            .y_axis_min_width(34.0)
            .set_margin_fraction([0.04, 0.1].into())
            .x_grid_spacer(move |input| x_scale.marks(&input, 60.0))
            .y_grid_spacer(move |input| y_scale.marks(&input, 24.0))
            .x_axis_formatter(move |mark, _| x_text(x_scale.value(mark.value)))
            .y_axis_formatter(move |mark, _| compact(y_scale.value(mark.value)))
            .label_formatter(|hover| {
                let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else { return None };
                let (x, y) = (x_text(x_scale.value(position.x)), compact(y_scale.value(position.y)));
                Some(format!("{plot_name}\n{x_name}: {x}\n{}: {y}", self.y))
            });
        let places: Vec<[f64; 2]> = self.traces.iter().flat_map(|trace| self.drawn(trace)).collect();
        let [across, up] = [0, 1].map(|axis| extent(&places, axis));
        plot = x_scale.framing(across).into_iter().fold(plot, Plot::include_x);
        if is_time && x_scale != Scale::Log {
            plot = plot.include_x(0.0);
        }
        plot = y_scale.framing(up).into_iter().fold(plot, Plot::include_y);
        let legend = Legend::default().position(emptiest_corner(&places, [across, up]));
        plot = plot.legend(legend.text_style(egui::TextStyle::Small).follow_insertion_order(true));
        let shown = plot.show(ui, |plot| {
            self.traces.iter().for_each(|trace| self.draw(plot, trace, tones.series(trace.colour)));
        });
        if places.is_empty() {
            let font = egui::TextStyle::Body.resolve(ui.style());
            ui.painter().text(
                shown.response.rect.center(),
                egui::Align2::CENTER_CENTER,
                "Nothing to plot yet",
                font,
                tones.weak,
            );
        }
        let pointer = shown.response.interact_pointer_pos().filter(|_| shown.response.clicked())?;
        let distance = |point: &[f64; 2]| {
            Some(shown.transform.position_from_point(&self.place(*point)?.into()).distance(pointer))
        };
        let points = self.traces.iter().enumerate().flat_map(|(trace, Trace { points, .. })| {
            points
                .iter()
                .enumerate()
                .filter_map(move |(index, point)| Some((distance(point)?, (trace, index))))
        });
        points.filter(|(distance, _)| *distance < 12.0).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at)
    }

    pub fn export_button(&self, ui: &mut Ui, actions: &mut Actions) {
        if ui.small_button("CSV…").on_hover_text("Save this plot's data.").clicked() {
            let (chart, name) =
                (self.clone(), self.title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-"));
            actions
                .save_file("Export the plot's data", &format!("{name}.csv"), &["csv"], move |_| chart.csv());
        }
    }

    fn place(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        Some([self.x_scale.place(x), self.y_scale.place(y)])
            .filter(|place| place.iter().all(|n| n.is_finite()))
    }

    fn drawn(&self, trace: &Trace) -> Vec<[f64; 2]> {
        let stride = trace.points.len().div_ceil(MAX_DRAWN).max(1);
        let last = trace.points.last().filter(|_| stride > 1);
        trace.points.iter().step_by(stride).chain(last).filter_map(|point| self.place(*point)).collect()
    }

    fn draw(&self, plot: &mut egui_plot::PlotUi, trace: &Trace, colour: Color32) {
        let points = self.drawn(trace);
        let line =
            |points: Vec<[f64; 2]>| Line::new(&trace.name, points).allow_band(false).color(colour).width(1.8);
        let shape = SHAPES[trace.colour % SHAPES.len()];
        let markers =
            |points: Vec<[f64; 2]>| Points::new(&trace.name, points).color(colour).shape(shape).radius(3.0);
        match trace.mark {
            // A line of one point would not show.
            Mark::Line | Mark::Dashes if points.len() == 1 => plot.points(markers(points)),
            Mark::Line => plot.line(line(points)),
            Mark::Dashes => plot.line(line(points).style(LineStyle::dashed_loose())),
            Mark::Points => plot.points(markers(points)),
            Mark::Joined => {
                plot.line(line(points.clone()));
                plot.points(markers(points));
            }
            Mark::Steps => {
                let corners = points.windows(2).flat_map(|pair| [pair[0], [pair[1][0], pair[0][1]]]);
                plot.line(line(corners.chain(points.last().copied()).collect()));
                plot.points(markers(points));
            }
            Mark::Bars => {
                let gap = points.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).reduce(f64::min);
                let bar = |[x, y]: [f64; 2]| {
                    Bar::new(x, y).width(0.8 * gap.unwrap_or(1.0)).fill(colour.gamma_multiply(0.7))
                };
                plot.bar_chart(
                    BarChart::new(&trace.name, points.into_iter().map(bar).collect()).color(colour),
                );
            }
        }
    }

    fn csv(&self) -> Result<Vec<u8>, InputError> {
        let failure = |cause: csv::Error| InputError::new(cause.to_string());
        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(["series", &self.x, &self.y].map(csv_text)).map_err(failure)?;
        for trace in &self.traces {
            for [x, y] in &trace.points {
                table.write_record([csv_text(&trace.name), x.to_string(), y.to_string()]).map_err(failure)?;
            }
        }
        table.into_inner().map_err(|cause| InputError::new(cause.to_string()))
    }
}

fn time_mark(seconds: f64) -> String {
    match seconds.abs() {
        0.0 => "0".to_owned(),
        ..0.000_999_5 => format!("{} µs", compact(seconds * 1e6)),
        ..0.999_5 => format!("{} ms", compact(seconds * 1e3)),
        _ => format!("{} s", compact(seconds)),
    }
}

/// The least and greatest place along one axis.
fn extent(places: &[[f64; 2]], axis: usize) -> [f64; 2] {
    let spans = places.iter().map(|place| [place[axis]; 2]);
    spans.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0])
}

/// The upper corner with fewer points near it.
fn emptiest_corner(places: &[[f64; 2]], extents: [[f64; 2]; 2]) -> egui_plot::Corner {
    let [middle_x, middle_y] = extents.map(|[least, greatest]| least.midpoint(greatest));
    let upper = places.iter().filter(|[_, y]| *y > middle_y);
    let lean: isize = upper.map(|[x, _]| if *x < middle_x { 1 } else { -1 }).sum();
    if lean > 0 { egui_plot::Corner::RightTop } else { egui_plot::Corner::LeftTop }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_takes_the_unit_that_suits_it() {
        assert_eq!([0.0, 2e-5, 1e-3, 0.25, 30.0].map(time_mark), ["0", "20 µs", "1 ms", "250 ms", "30 s"]);
    }

    #[test]
    fn exported_names_stay_text() {
        let trace =
            Trace { name: "=1+1, too".to_owned(), colour: 0, mark: Mark::Line, points: vec![[-1.0, 2.5]] };
        let chart = Chart::new("", ("depth", Scale::Whole), ("nodes", Scale::Log), vec![trace]);
        assert_eq!(chart.csv().unwrap(), b"series,depth,nodes\n\"'=1+1, too\",-1,2.5\n");
    }
}
