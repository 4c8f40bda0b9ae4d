//! A short way to describe a [`Plot`].

use egui::Ui;

use super::{plot_export_menu, show_plot};
use crate::app::Actions;
pub(crate) use crate::report::Scale;
use crate::report::{self, Axis, Plot, PlotSeries};

#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Joined,
    Points,
}

pub(crate) struct Trace {
    pub name: String,
    pub colour: usize,
    pub mark: Mark,
    pub points: Vec<[f64; 2]>,
}

pub(crate) struct Chart(Plot);

impl Chart {
    pub const TIME: &str = "time (s)";

    pub fn new(title: &str, x: (&str, Scale), y: (&str, Scale), traces: Vec<Trace>) -> Self {
        let x = if x.0 == Self::TIME { Axis::time("time", x.1) } else { Axis::new(x.0, x.1) };
        let series = traces.into_iter().map(|one| {
            let mark = match one.mark {
                Mark::Joined => report::Mark::Joined,
                Mark::Points => report::Mark::Dots,
            };
            PlotSeries::new(one.name, one.colour, mark, one.points)
        });
        Self(Plot::new(title, x, Axis::new(y.0, y.1), series.collect()))
    }

    pub fn show(&self, ui: &mut Ui, height: f32, actions: &mut Actions) {
        show_plot(ui, &self.0, height, actions);
    }

    pub fn export_button(&self, ui: &mut Ui, actions: &mut Actions) {
        plot_export_menu(ui, &self.0, actions);
    }
}
