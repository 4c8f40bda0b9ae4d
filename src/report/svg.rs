//! Draws a plot as a self-contained SVG, legible in print and in grey.

use std::fmt::Write;

use super::plot::series_colour;
use super::{Axis, Mark, Plot, Series};
use crate::store::escape_markup;

const WIDTH: f64 = 640.0;
/// The frame's left and right, and its bottom and top.
const FRAME: [[f64; 2]; 2] = [[78.0, WIDTH - 22.0], [372.0, 40.0]];
const LEGEND_TOP: f64 = FRAME[1][0] + 66.0;
const LEGEND_ROW: f64 = 19.0;
/// Wide enough for any sans-serif at the size used.
const CHARACTER_WIDTH: f64 = 7.0;
const DASHES: [&str; 5] = ["none", "8 3", "2 2.5", "9 3 2 3", "4 4"];

impl Plot {
    pub fn to_svg(&self) -> String {
        let mut body = String::new();
        self.draw_axes(&mut body);
        for series in &self.series {
            let cells = if series.mark == Mark::Steps { [1080, 1] } else { [270, 166] };
            let places = series.thinned([self.x.range, self.y.range], cells);
            let pixels: Vec<[f64; 2]> = places.into_iter().map(|at| self.pixel(at)).collect();
            let bar_width = |width| self.pixel([width, 0.0])[0] - self.pixel([0.0, 0.0])[0];
            match series.mark {
                Mark::Bars { width } => draw_bars(&mut body, series, &pixels, bar_width(width), FRAME[1][0]),
                _ => draw_marks(&mut body, series, &pixels, &pixels),
            }
        }
        let height = self.draw_legend(&mut body);
        let (title, caption) = (escape_markup(&self.title), escape_markup(&self.caption));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
             role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\">\n\
             <title>{title}</title><desc>{caption}</desc>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
             <text x=\"{}\" y=\"25\" font-size=\"15\" font-weight=\"bold\">{title}</text>\n{body}</svg>\n",
            FRAME[0][0]
        )
    }

    fn pixel(&self, at: [f64; 2]) -> [f64; 2] {
        let along = |axis: &Axis, [start, end]: [f64; 2], place: f64| {
            start + (place - axis.range[0]) / (axis.range[1] - axis.range[0]) * (end - start)
        };
        [along(&self.x, FRAME[0], at[0]), along(&self.y, FRAME[1], at[1])]
    }

    fn draw_axes(&self, out: &mut String) {
        let [[left, right], [bottom, top]] = FRAME;
        let (mut grid, mut marks) = (String::new(), String::new());
        let longest =
            self.x.ticks(self.x.range, 12).iter().map(|place| self.x.show(*place).chars().count()).max();
        let room = (right - left) / (longest.unwrap_or(0) as f64 * CHARACTER_WIDTH + 20.0);
        for place in self.x.ticks(self.x.range, (room as usize).min(12)) {
            let (x, label) = (self.pixel([place, 0.0])[0], escape_markup(&self.x.show(place)));
            _ = write!(grid, "M{x:.1} {top}V{bottom}");
            _ = write!(marks, "M{x:.1} {bottom}v4");
            _ = writeln!(
                out,
                "<text x=\"{x:.1}\" y=\"{}\" text-anchor=\"middle\">{label}</text>",
                bottom + 19.0
            );
        }
        for place in self.y.ticks(self.y.range, 9) {
            let (y, label) = (self.pixel([0.0, place])[1], escape_markup(&self.y.show(place)));
            _ = write!(grid, "M{left} {y:.1}H{right}");
            _ = write!(marks, "M{left} {y:.1}h-4");
            _ = writeln!(
                out,
                "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>",
                left - 7.0,
                y + 4.5
            );
        }
        let name = |axis: &Axis| escape_markup(&axis.label) + if axis.is_log() { " (log scale)" } else { "" };
        let (across, up) = (name(&self.x), name(&self.y));
        let (centre, below, middle) = ((left + right) / 2.0, bottom + 40.0, (top + bottom) / 2.0);
        _ = writeln!(
            out,
            "<path d=\"{grid}\" stroke=\"#e4e4e4\" fill=\"none\"/>\n\
             <path d=\"M{left} {top}V{bottom}H{right}{marks}\" stroke=\"#333\" fill=\"none\"/>\n\
             <text x=\"{centre}\" y=\"{below}\" text-anchor=\"middle\">{across}</text>\n\
             <text transform=\"translate(18 {middle}) rotate(-90)\" text-anchor=\"middle\">{up}</text>"
        );
    }

    /// Returns the height of the whole picture.
    fn draw_legend(&self, out: &mut String) -> f64 {
        let (mut x, mut y) = (FRAME[0][0], LEGEND_TOP);
        for series in self.series.iter().filter(|series| !series.name.is_empty()) {
            let width = 50.0 + series.name.chars().count() as f64 * CHARACTER_WIDTH;
            if x + width > WIDTH && x > FRAME[0][0] {
                (x, y) = (FRAME[0][0], y + LEGEND_ROW);
            }
            match series.mark {
                Mark::Bars { .. } => draw_bars(out, series, &[[x + 17.0, y - 10.0]], 14.0, y + 1.0),
                _ => draw_marks(out, series, &[[x, y - 4.5], [x + 26.0, y - 4.5]], &[[x + 13.0, y - 4.5]]),
            }
            _ = writeln!(out, "<text x=\"{}\" y=\"{y}\">{}</text>", x + 32.0, escape_markup(&series.name));
            x += width;
        }
        y + 14.0
    }
}

fn draw_bars(out: &mut String, series: &Series, tops: &[[f64; 2]], width: f64, base: f64) {
    let bar = |[x, y]: &[f64; 2]| {
        format!("M{:.1} {base}V{:.1}h{width:.1}V{base}z", x - width / 2.0, y.min(base - 1.0))
    };
    _ = writeln!(
        out,
        "<path d=\"{}\" fill=\"{}\"/>",
        tops.iter().map(bar).collect::<String>(),
        series_colour(series.style)
    );
}

/// A line through `corners` and a symbol at each of `dots`, as far as the series has either.
fn draw_marks(out: &mut String, series: &Series, corners: &[[f64; 2]], dots: &[[f64; 2]]) {
    let colour = series_colour(series.style);
    let stroke = match series.mark {
        Mark::Guide => Some("stroke=\"#777\" stroke-dasharray=\"4 4\"".to_owned()),
        Mark::Steps | Mark::Line => {
            let dashes = DASHES[series.style % DASHES.len()];
            Some(format!(
                "stroke=\"{colour}\" stroke-width=\"2\" stroke-linejoin=\"round\" stroke-dasharray=\"{dashes}\""
            ))
        }
        _ => None,
    };
    if let Some(stroke) = stroke {
        let points: Vec<String> = corners.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        _ = writeln!(out, "<polyline points=\"{}\" fill=\"none\" {stroke}/>", points.join(" "));
    }
    let filled =
        |size, opacity| (symbol(series.style, size), format!("fill=\"{colour}\" fill-opacity=\"{opacity}\""));
    let (shape, paint) = match series.mark {
        Mark::Line => filled(4.0, 1.0),
        Mark::Dots if series.points.len() > 300 => filled(2.2, 0.6),
        Mark::Dots => filled(3.2, 0.75),
        Mark::Cloud => filled(2.0, 0.35),
        Mark::Crosses => {
            ("m-3 -3l6 6m0 -6l-6 6".to_owned(), format!("stroke=\"{colour}\" stroke-width=\"1.3\""))
        }
        _ => return,
    };
    let path: String = dots.iter().map(|[x, y]| format!("M{x:.1} {y:.1}{shape}")).collect();
    _ = writeln!(out, "<path d=\"{path}\" {paint}/>");
}

/// A circle, a square, a triangle or a diamond around the current point.
fn symbol(style: usize, radius: f64) -> String {
    let (side, long) = (2.0 * radius, 1.25 * radius);
    match style % 4 {
        0 => format!("m-{radius} 0a{radius} {radius} 0 1 0 {side} 0a{radius} {radius} 0 1 0 -{side} 0"),
        1 => format!("m-{radius} -{radius}h{side}v{side}h-{side}z"),
        2 => format!("m0 -{long}l{long} {side}h-{}z", 2.0 * long),
        _ => format!("m0 -{long}l{long} {long}l-{long} {long}l-{long} -{long}z"),
    }
}
