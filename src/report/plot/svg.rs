//! Draws a plot as a self-contained SVG, legible in print and in grey.

use std::fmt::{self, Write};

use super::{Mark, Plot, PlotSeries};
use crate::report::one_line;
use crate::settings::Colour;
use crate::store::escape_markup;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, with a yellow dark enough for paper.
const PALETTE: [u32; 8] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x8a7f00, 0x222222];
const DASHES: [&str; 5] = ["none", "8 3", "2 2.5", "9 3 2 3", "4 4"];

const WIDTH: f64 = 640.0;
/// The edges of the frame that holds the data.
const LEFT: f64 = 78.0;
const RIGHT: f64 = WIDTH - 26.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 372.0;
const FRAME_SIZE: [f64; 2] = [RIGHT - LEFT, BOTTOM - TOP];
/// The legend stands below the axis, where it can cover no data.
const LEGEND_TOP: f64 = BOTTOM + 66.0;
const LEGEND_ROW: f64 = 19.0;

const FONT_SIZE: f64 = 13.0;
const TITLE_FONT_SIZE: f64 = 15.0;
/// Wide enough for any sans-serif at [`FONT_SIZE`].
const LETTER_WIDTH: f64 = 7.0;

/// A position in the picture, from its top left corner.
type Pixel = [f64; 2];

impl Plot {
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.write_svg(&mut svg).expect("a string takes all that is written to it");
        svg
    }

    fn write_svg(&self, out: &mut String) -> fmt::Result {
        // The legend decides the height, which the opening tag needs.
        let mut legend = String::new();
        let height = self.draw_legend(&mut legend)?;
        let (title, caption) = (as_text(&self.title), as_text(&self.caption));
        let size = fitting_size(&self.title, TITLE_FONT_SIZE, RIGHT - LEFT);

        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" \
             font-size=\"{FONT_SIZE}\">"
        )?;
        writeln!(out, "<title>{title}</title><desc>{caption}</desc>")?;
        writeln!(out, r##"<rect width="100%" height="100%" fill="#fff"/>"##)?;
        writeln!(out, r#"<text x="{LEFT}" y="25" font-size="{size:.1}" font-weight="bold">{title}</text>"#)?;

        self.draw_ticks(out)?;
        self.draw_axis_titles(out)?;
        for series in &self.series {
            self.draw_series(out, series)?;
        }
        writeln!(out, "{legend}</svg>")
    }

    fn pixel(&self, [x, y]: [f64; 2]) -> Pixel {
        let ([left, right], [bottom, top]) = (self.x.range, self.y.range);
        [
            LEFT + (x - left) / (right - left) * FRAME_SIZE[0],
            BOTTOM - (y - bottom) / (top - bottom) * FRAME_SIZE[1],
        ]
    }

    fn pixels(&self, places: impl IntoIterator<Item = [f64; 2]>) -> Vec<Pixel> {
        places.into_iter().map(|place| self.pixel(place)).collect()
    }

    /// The grid, the two axes and their ticks with their labels.
    fn draw_ticks(&self, out: &mut String) -> fmt::Result {
        let mut grid = String::new();
        let mut axes = format!("M{LEFT} {TOP}V{BOTTOM}H{RIGHT}");

        for tick in self.x.level_ticks(self.x.range, FRAME_SIZE[0], LETTER_WIDTH, WIDTH - RIGHT) {
            let [x, _] = self.pixel([tick.place, 0.0]);
            write!(grid, "M{x:.1} {TOP}V{BOTTOM}")?;
            write!(axes, "M{x:.1} {BOTTOM}v4")?;
            let (y, label) = (BOTTOM + 19.0, as_text(&tick.label));
            writeln!(out, r#"<text x="{x:.1}" y="{y}" text-anchor="middle">{label}</text>"#)?;
        }
        for tick in self.y.upright_ticks(self.y.range, FRAME_SIZE[1]) {
            let [_, y] = self.pixel([0.0, tick.place]);
            write!(grid, "M{LEFT} {y:.1}H{RIGHT}")?;
            write!(axes, "M{LEFT} {y:.1}h-4")?;
            let (x, baseline, label) = (LEFT - 7.0, y + 4.5, as_text(&tick.label));
            writeln!(out, r#"<text x="{x}" y="{baseline:.1}" text-anchor="end">{label}</text>"#)?;
        }

        writeln!(out, r##"<path d="{grid}" stroke="#e4e4e4" fill="none"/>"##)?;
        writeln!(out, r##"<path d="{axes}" stroke="#333" fill="none"/>"##)
    }

    fn draw_axis_titles(&self, out: &mut String) -> fmt::Result {
        let below = format!("translate({} {})", LEFT.midpoint(RIGHT), BOTTOM + 40.0);
        let beside = format!("translate(18 {}) rotate(-90)", TOP.midpoint(BOTTOM));
        for (title, transform, room) in
            [(self.x.title(), below, FRAME_SIZE[0]), (self.y.title(), beside, FRAME_SIZE[1] + 2.0 * TOP)]
        {
            let (size, title) = (fitting_size(&title, FONT_SIZE, room), as_text(&title));
            writeln!(
                out,
                r#"<text transform="{transform}" font-size="{size:.1}" text-anchor="middle">{title}</text>"#
            )?;
        }
        Ok(())
    }

    fn draw_series(&self, out: &mut String, series: &PlotSeries) -> fmt::Result {
        if let Mark::Bars { width } = series.mark {
            let pixel_width = self.pixel([width, 0.0])[0] - self.pixel([0.0, 0.0])[0];
            return draw_bars(out, series, &self.pixels(series.places()), pixel_width, BOTTOM);
        }

        let view = [self.x.range, self.y.range];
        draw_line(out, series, &self.pixels(series.corners(view, FRAME_SIZE)))?;
        draw_dots(out, series, &self.pixels(series.dots(view, FRAME_SIZE)))
    }

    /// Returns the height of the whole picture.
    fn draw_legend(&self, out: &mut String) -> Result<f64, fmt::Error> {
        let (mut x, mut baseline) = (LEFT, LEGEND_TOP);
        for series in self.series.iter().filter(|series| series.is_in_legend) {
            let name = series.legend_name();
            let width = 50.0 + name.chars().count() as f64 * LETTER_WIDTH;
            if x + width > WIDTH && x > LEFT {
                x = LEFT;
                baseline += LEGEND_ROW;
            }

            let middle = baseline - 4.5;
            if let Mark::Bars { .. } = series.mark {
                draw_bars(out, series, &[[x + 17.0, baseline - 10.0]], 14.0, baseline + 1.0)?;
            } else {
                draw_line(out, series, &[[x, middle], [x + 26.0, middle]])?;
                draw_dots(out, series, &[[x + 13.0, middle]])?;
            }
            writeln!(out, r#"<text x="{}" y="{baseline}">{}</text>"#, x + 32.0, as_text(&name))?;
            x += width;
        }
        Ok(baseline + 14.0)
    }
}

/// Any text, made safe to stand between tags.
fn as_text(text: &str) -> String {
    escape_markup(&one_line(text))
}

/// The font size, up to `wanted`, at which a text fits into `room`.
fn fitting_size(text: &str, wanted: f64, room: f64) -> f64 {
    let width_at_size_one = text.chars().count() as f64 * LETTER_WIDTH / FONT_SIZE;
    wanted.min(room / width_at_size_one)
}

fn colour(series: &PlotSeries) -> Colour {
    Colour::hex(PALETTE[series.style % PALETTE.len()])
}

fn draw_bars(out: &mut String, series: &PlotSeries, tops: &[Pixel], width: f64, base: f64) -> fmt::Result {
    let mut path = String::new();
    for [x, y] in tops {
        // Even the lowest bar must show.
        let top = y.min(base - 1.0);
        write!(path, "M{:.1} {base}V{top:.1}h{width:.1}V{base}z", x - width / 2.0)?;
    }
    writeln!(out, r#"<path d="{path}" fill="{}"/>"#, colour(series))
}

/// Draws nothing for a series that has no line.
fn draw_line(out: &mut String, series: &PlotSeries, corners: &[Pixel]) -> fmt::Result {
    let own_colour = colour(series).to_string();
    let (colour, width, dashes) = match series.mark {
        Mark::Reference => ("#777", 1, "4 4"),
        Mark::Dashes => (&*own_colour, 2, "6 5"),
        Mark::Line | Mark::Joined | Mark::DottedSteps => (&*own_colour, 2, "none"),
        // Steps have no dots to tell them apart in grey.
        Mark::Steps => (&*own_colour, 2, DASHES[series.style % DASHES.len()]),
        Mark::Dots | Mark::Cloud | Mark::Crosses | Mark::Bars { .. } => return Ok(()),
    };

    let points: Vec<String> = corners.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    writeln!(
        out,
        "<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" \
         stroke-linejoin=\"round\" stroke-dasharray=\"{dashes}\"/>",
        points.join(" ")
    )
}

/// Draws nothing for a series that has no dots.
fn draw_dots(out: &mut String, series: &PlotSeries, centres: &[Pixel]) -> fmt::Result {
    let Some(look) = series.dot_look() else { return Ok(()) };
    let colour = colour(series);
    let (shape, paint) = if series.mark == Mark::Crosses {
        ("m-3 -3l6 6m0 -6l-6 6".to_owned(), format!(r#"stroke="{colour}" stroke-width="1.3""#))
    } else {
        (symbol(series.style, look.radius), format!(r#"fill="{colour}" fill-opacity="{}""#, look.opacity))
    };

    let path: String = centres.iter().map(|[x, y]| format!("M{x:.1} {y:.1}{shape}")).collect();
    writeln!(out, r#"<path d="{path}" {paint}/>"#)
}

/// A circle, a square, a triangle or a diamond around the current point.
fn symbol(style: usize, radius: f32) -> String {
    let (side, long) = (2.0 * radius, 1.25 * radius);
    match style % 4 {
        0 => format!("m-{radius} 0a{radius} {radius} 0 1 0 {side} 0a{radius} {radius} 0 1 0 -{side} 0"),
        1 => format!("m-{radius} -{radius}h{side}v{side}h-{side}z"),
        2 => format!("m0 -{long}l{long} {side}h-{}z", 2.0 * long),
        _ => format!("m0 -{long}l{long} {long}l-{long} {long}l-{long} -{long}z"),
    }
}
