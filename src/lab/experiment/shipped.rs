//! The ready experiments, each of which teaches one thing in well under a minute.

use super::Experiment;

macro_rules! embed {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../resources/experiments/", $name, ".json5")))),*]
    };
}

/// Each name, and the text of its file.
const FILES: &[(&str, &str)] =
    &embed!("heuristic-size", "cube-solvers", "exact-cover", "tile-orders", "local-search");

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(name, _)| *name)
}

pub(crate) fn named(name: &str) -> Option<Experiment> {
    let (_, text) = FILES.iter().find(|(own, _)| *own == name)?;
    Some(Experiment::parse(text).expect("the ready experiments are sound"))
}
