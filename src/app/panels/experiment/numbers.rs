//! An experiment's numbers as settings, so that they get the usual editors and help.

use crate::lab::experiment::{Budget, Experiment, Instances, Turns};
use crate::settings::{Form, Settings};

pub(super) struct Counts<'a>(pub &'a mut Instances);

impl Settings for Counts<'_> {
    fn describe(&mut self, form: &mut Form) {
        let Instances { count, turns, .. } = self.0;
        let help = if turns.is_some() { "How many walks of each length." } else { "How many instances." };
        form.integer("count", help, count.get_or_insert(Instances::DEFAULT_COUNT), 1..=10_000_000);
        if let Some(turns) = turns {
            let [mut from, mut to, mut step] = turns.bounds();
            form.integer("shortest", "The random moves in the shortest walks.", &mut from, 0..=100_000);
            to = to.max(from);
            form.integer("longest", "The random moves in the longest walks.", &mut to, 0..=100_000);
            form.integer("step", "From one length of walk to the next.", &mut step, 1..=100_000);
            if turns.bounds() != [from, to, step] {
                *turns = Turns::Range { from: from.min(to), to, step };
            }
        }
    }
}

/// Zero stands for no limit.
pub(super) struct Conditions<'a>(pub &'a mut Experiment);

impl Settings for Conditions<'_> {
    fn describe(&mut self, form: &mut Form) {
        let Experiment {
            limits: Budget { seconds, nodes, length, .. }, repeats, threads_per_run, seed, ..
        } = self.0;
        let help = "How long each run may search, without loading its tables. 0 is no limit.";
        zero_is_none(seconds, |value| form.number("time_limit", help, value, 0.0..=1e7).unit("s"));
        let help = "How many nodes each run may expand. 0 is no limit.";
        zero_is_none(nodes, |value| _ = form.integer("max_nodes", help, value, 0..=1 << 53));
        let help = "The longest solution to accept. 0 is no limit.";
        zero_is_none(length, |value| _ = form.integer("max_length", help, value, 0..=1_000_000));
        let help = "Runs of each solver on each instance, each with its own seed. Tests use their median.";
        form.integer("repeats", help, repeats, 1..=100_000);
        let help =
            "Threads for a solver that can use several, out of the pool. With one, runs repeat exactly.";
        form.integer("threads_per_run", help, threads_per_run, 1..=256);
        form.integer(
            "seed",
            "It decides the instances and every run's random choices.",
            seed.get_or_insert(0),
            0..=1 << 53,
        );
    }
}

fn zero_is_none<T: Default + PartialEq + Copy>(limit: &mut Option<T>, describe: impl FnOnce(&mut T)) {
    let mut value = limit.unwrap_or_default();
    describe(&mut value);
    *limit = Some(value).filter(|value| *value != T::default());
}
