//! `compare`: every solver on every position, into a folder that can be resumed.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;

use super::options::LimitArguments;
use super::output::{self, print, tell};
use super::progress::Meter;
use super::report::{self, MeasureArgument};
use super::{Context, Exit, Failure, cluster, interrupt};
use crate::lab::experiment::{
    Contestant, Experiment, Folder, Instances, Merged, Order, Plan, Results, Session, Shard, Sweep, Turns,
    shipped,
};
use crate::report::Report;
use crate::solver::Statistics;
use crate::store::text::grouped;

const EXAMPLES: &str = "\
Examples:
  puzzlelab compare cube --solver two-phase --solver thistlethwaite --count 100 --out results
  puzzlelab compare cube --solver ida --sweep patterns=none,small --turns 3..6 --time-limit 1 --out sweep
  puzzlelab compare experiment.json5 --slurm 16 --sbatch=--time=2:00:00 --out big
  puzzlelab compare --merge part-1 part-2 --out whole";

/// Runs every solver on every position, and says which is better. The same command resumes
#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\nReady experiments: {}.", Vec::from_iter(shipped::names()).join(", ")))]
pub(super) struct Arguments {
    /// A puzzle's name or file, an experiment file, or a ready experiment. Options override an experiment's own
    #[arg(value_name = "PUZZLE|EXPERIMENT", required_unless_present = "merge")]
    subject: Option<String>,
    /// The results folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Which problem of an .xmpuzzle file, from 1
    #[arg(long, value_name = "N")]
    problem: Option<usize>,
    /// A solver with its settings; give one for each
    #[arg(long = "solver", value_name = "NAME[:key=value,…]")]
    solvers: Vec<String>,
    /// A list of positions; `-` is standard input
    #[arg(long, value_name = "F", conflicts_with_all = ["count", "turns"])]
    file: Option<PathBuf>,
    /// How many random states, orders of the pieces, or walks of each length [default: 20]
    #[arg(long, value_name = "N")]
    count: Option<u32>,
    /// Makes the positions random walks of this many moves: 6, 4..9 or 2..20:2
    #[arg(long, value_name = "N|FROM..TO[:STEP]")]
    turns: Option<Turns>,
    /// Runs each solver that has this setting once for each value
    #[arg(long, value_name = "KEY=A,B,…")]
    sweep: Option<Sweep>,
    /// Runs of each solver on each position, each with its own seed [default: 1]
    #[arg(long, value_name = "N")]
    repeats: Option<u32>,
    #[command(flatten)]
    limits: LimitArguments,
    /// Threads for each run of a solver that can use several, out of the pool [default: 1]
    #[arg(long, value_name = "N")]
    threads_per_run: Option<usize>,
    #[command(flatten)]
    measure: MeasureArgument,
    /// Lets an experiment file start the programs that it names, without asking
    #[arg(long)]
    allow_commands: bool,
    /// Runs only slice I of N
    #[arg(long, value_name = "I/N", group = "part")]
    shard: Option<Shard>,
    /// Leaves the slice in DIR/shards, for a later merge
    #[arg(long, requires = "shard")]
    no_merge: bool,
    /// Runs nothing, but merges DIR's slices and the records of these other folders
    #[arg(long, value_name = "OTHER", num_args = 0.., group = "part")]
    merge: Option<Vec<PathBuf>>,
    /// Submits N slices as a Slurm job array, and waits for their merge
    #[arg(long, value_name = "N", group = "part", value_parser = RangedU64ValueParser::<u32>::new().range(1..=100_000))]
    slurm: Option<u32>,
    /// Options for `sbatch`, as in --sbatch='--partition=long --mem=4G'
    #[arg(long, value_name = "OPTIONS", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
}

pub(super) fn run(context: &Context, arguments: &Arguments) -> Result<Exit, Failure> {
    let memory_bytes = context.limits().memory_bytes;
    if let Some(others) = &arguments.merge {
        let folder = match (&arguments.subject, others.first()) {
            (Some(subject), _) => {
                Folder::claim(&arguments.out, &arguments.plan(context, subject)?.0, memory_bytes)?
            }
            (None, Some(first)) if !Folder::holds_results(&arguments.out) => {
                let experiment = Experiment::read(&Folder::open(first)?.experiment_file(), &context.catalog)?;
                Folder::claim(&arguments.out, &Plan::new(experiment, &context.catalog)?, memory_bytes)?
            }
            (None, _) => Folder::open(&arguments.out)?,
        };
        return conclude(context, arguments, &folder, &folder.merge(others)?);
    }
    let (plan, is_from_file) = arguments.plan(context, arguments.subject.as_deref().unwrap_or_default())?;
    if is_from_file && !arguments.allow_commands {
        ask_to_allow(&plan)?;
    }
    plan.notes().iter().for_each(output::note);
    if arguments.shard.is_some() && plan.seed().is_none() && !Folder::holds_results(&arguments.out) {
        output::note("slices in other folders need the same --seed");
    }
    let folder = Folder::claim(&arguments.out, &plan, memory_bytes)?;
    tell(format_args!("seed: {}", folder.manifest.seed()));
    if let Some(slices) = arguments.slurm {
        let merged = cluster::run(&folder, slices, &arguments.sbatch, arguments.limits.threads)?;
        return conclude(context, arguments, &folder, &merged);
    }

    let mut session = Session::open(plan, folder.clone(), arguments.shard)?;
    let start = session.progress();
    if start.done > 0 {
        output::note(format_args!(
            "resuming: {} of {} runs are done",
            grouped(start.done),
            grouped(start.total)
        ));
    }
    let (meter, mut shown) = (Meter::new(Some((start.total - start.done) as u64)), start.done);
    session.run(&mut context.lab(arguments.limits.threads), |progress| {
        progress.notes.iter().for_each(|note| meter.note(note));
        (std::mem::replace(&mut shown, progress.done)..progress.done).for_each(|_| meter.advance());
        if progress.preparing.is_some() {
            meter.show(&Statistics { progress: progress.preparing.clone(), ..Statistics::default() });
        }
        if interrupt::has_come() { Order::Stop } else { Order::Go }
    })?;
    drop(meter);
    if arguments.no_merge {
        return Ok(if shown == start.total { Exit::Success } else { Exit::Unsolved });
    }
    conclude(context, arguments, &folder, &session.merge()?)
}

impl Arguments {
    /// Also tells whether the solvers come from a file, which may be someone else's.
    fn plan(&self, context: &Context, subject: &str) -> Result<(Plan, bool), Failure> {
        let (path, is_built_in) = (Path::new(subject), context.catalog.ids().any(|id| id == subject));
        let is_file = !is_built_in && Experiment::is_file(path);
        let mut experiment = match shipped::named(subject) {
            _ if is_file => Experiment::read(path, &context.catalog)?,
            Some(ready) => ready?,
            None => Experiment { puzzle: subject.to_owned(), ..Experiment::default() },
        };
        if !self.solvers.is_empty() {
            experiment.solvers = self.solvers.iter().cloned().map(Contestant::Plain).collect();
        }
        let Instances { count, turns, .. } = experiment.instances;
        if self.file.is_some() {
            experiment.instances = Instances { file: self.file.clone(), ..Instances::default() };
        } else if self.count.is_some() || self.turns.is_some() {
            experiment.instances =
                Instances { count: self.count.or(count), turns: self.turns.or(turns), file: None };
        }
        let (given, limits) = (&self.limits, &mut experiment.limits);
        limits.seconds = given.time_limit.or(limits.seconds);
        limits.nodes = given.max_nodes.or(limits.nodes);
        limits.length = given.max_length.or(limits.length);
        experiment.problem = self.problem.or(experiment.problem);
        experiment.sweep = self.sweep.clone().or(experiment.sweep);
        experiment.repeats = self.repeats.unwrap_or(experiment.repeats);
        experiment.threads_per_run = self.threads_per_run.unwrap_or(experiment.threads_per_run);
        experiment.seed = given.seed.or(experiment.seed);
        experiment.measure = self.measure.measure.unwrap_or(experiment.measure);
        let plan = Plan::new(experiment, &context.catalog);
        Ok((plan.map_err(|error| if is_file { error.in_file(path) } else { error })?, is_file))
    }
}

fn ask_to_allow(plan: &Plan) -> Result<(), Failure> {
    let commands: String = plan.commands().iter().map(|command| format!("\n  {command}")).collect();
    if commands.is_empty() {
        return Ok(());
    }
    if std::io::stdin().is_terminal() {
        tell(format_args!("This experiment starts programs, with your rights:{commands}\nRun them? [y/N]"));
        let answer = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        if ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
            return Ok(());
        }
    }
    Err(Failure::because(format!(
        "nothing was run; if you trust these programs, add --allow-commands:{commands}"
    )))
}

/// Prints the summary, and with `--json` the records.
fn conclude(
    context: &Context,
    arguments: &Arguments,
    folder: &Folder,
    merged: &Merged,
) -> Result<Exit, Failure> {
    merged.notes.iter().for_each(output::note);
    let summary = report::as_text(&Report::new(&[Results::read(&folder.path)?], arguments.measure.measure));
    if context.json {
        tell(summary);
        let mut printed = Ok(());
        folder.each_record(arguments.shard, |record| {
            printed = print(record);
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        printed?;
    } else {
        print(summary)?;
    }
    if let Some(slices) = arguments.slurm.or(arguments.shard.map(|shard| shard.count)).or(merged.slices) {
        let unfinished = merged.unfinished(folder, slices);
        if !unfinished.is_empty() {
            output::note(format_args!(
                "of {slices} slices, these are missing or unfinished: {}",
                Shard::ranges(&unfinished)
            ));
        }
        if arguments.shard.is_some_and(|shard| !unfinished.contains(&shard)) {
            return Ok(Exit::Success);
        }
    }
    if merged.missing() == 0 {
        return Ok(Exit::Success);
    }
    if arguments.merge.is_none() {
        output::note(format_args!("{} runs are left; the same command resumes", grouped(merged.missing())));
    }
    Ok(Exit::Unsolved)
}
