//! What a results folder is of, and where it came from. These structs are its version 1.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::instances::{Source, reordered};
use super::plan::{MAX_COMPETITORS, MAX_RUNS, SECONDS};
use super::{Experiment, Plan, Turns};
use crate::lab::{AnyPuzzle, Catalog, PuzzleSource};
use crate::model::fresh_seed;
use crate::solver::Limits;
use crate::store::text::{MEGABYTE, read_text};
use crate::store::{InputError, json};

const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 64 * MEGABYTE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub version: u32,
    /// With its seed and its memory limit settled.
    pub experiment: Experiment,
    pub puzzle: PuzzleSource,
    pub puzzle_title: String,
    pub length_unit: String,
    pub instances: u64,
    pub instances_are: String,
    /// Of the positions, if they came from a file.
    pub positions_hash: Option<String>,
    pub solvers: Vec<Competitor>,
    /// UTC.
    pub created: String,
    pub build: String,
    pub platform: String,
}

/// One solver with one choice of settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Competitor {
    /// What its records are called: `solver`, numbered if that runs more than once.
    pub name: String,
    pub solver: String,
    pub label: String,
    /// Completes "a node is …".
    pub node: String,
    /// Every setting, defaults included.
    pub settings: Map<String, Value>,
    pub swept: Option<SweptValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SweptValue {
    pub family: String,
    pub value: String,
}

impl Manifest {
    /// What the plan leaves open is taken from `earlier`, or else chosen now.
    pub(super) fn of(plan: &Plan, earlier: Option<&Self>, memory_bytes: u64) -> Self {
        let mut experiment = plan.experiment.clone();
        let earlier = earlier.map(|earlier| &earlier.experiment);
        experiment.seed = experiment.seed.or(earlier.and_then(|earlier| earlier.seed)).or(Some(fresh_seed()));
        let megabytes = experiment.limits.megabytes.or(earlier.and_then(|earlier| earlier.limits.megabytes));
        experiment.limits.megabytes = megabytes.or(Some(memory_bytes / MEGABYTE));
        let positions_hash = match &plan.source {
            Source::Random { .. } => None,
            Source::File(list) => {
                let texts: Vec<&str> = list.positions.iter().map(|listed| listed.text.as_str()).collect();
                Some(format!("{:016x}", xxh3_64(texts.join("\n").as_bytes())))
            }
        };
        Self {
            version: VERSION,
            experiment,
            puzzle: plan.puzzle.source(),
            puzzle_title: plan.puzzle.info().title.clone(),
            length_unit: plan.puzzle.info().length_unit.to_owned(),
            instances: plan.source.count(),
            instances_are: plan.source.describe(&plan.puzzle),
            positions_hash,
            solvers: plan.competitors.clone(),
            created: utc(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())),
            build: crate::store::build_id().to_owned(),
            platform: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self, InputError> {
        Self::parse(&read_text(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))
    }

    pub(super) fn parse(text: &str) -> Result<Self, InputError> {
        json::check_version("results folder", json::version_of(text)?.unwrap_or(VERSION), VERSION)?;
        let manifest: Self = json::from_json5(text)?;
        let runs = manifest.instances.saturating_mul(manifest.experiment.repeats.into());
        let runs = runs.saturating_mul(manifest.solvers.len() as u64);
        let has_sound_limit = manifest.limits().seconds.is_none_or(|seconds| SECONDS.contains(&seconds));
        if !(1..=MAX_RUNS).contains(&runs) || manifest.solvers.len() > MAX_COMPETITORS || !has_sound_limit {
            return Err(InputError::new("its numbers are not those of any experiment"));
        }
        Ok(manifest)
    }

    pub fn seed(&self) -> u64 {
        self.experiment.seed.unwrap_or(0)
    }

    pub fn limits(&self) -> Limits {
        let budget = self.experiment.limits;
        let memory_bytes = budget.megabytes.unwrap_or(0).saturating_mul(MEGABYTE);
        Limits {
            seconds: budget.seconds,
            nodes: budget.nodes,
            length: budget.length,
            solutions: None,
            memory_bytes,
        }
    }

    pub fn title(&self) -> String {
        let labels: Vec<&str> = self.solvers.iter().map(|competitor| competitor.label.as_str()).collect();
        match labels.join(" against ") {
            _ if !self.experiment.title.is_empty() => self.experiment.title.clone(),
            solvers if solvers.len() <= 80 => format!("{}: {solvers}", self.puzzle_title),
            _ => format!("{}: a comparison of solvers", self.puzzle_title),
        }
    }

    /// The puzzle as one instance's runs saw it.
    pub fn puzzle_of(&self, instance: u64, catalog: &Catalog) -> Result<AnyPuzzle, InputError> {
        let puzzle = catalog.recreate(&self.puzzle)?;
        Ok(if self.positions_hash.is_some() { puzzle } else { reordered(&puzzle, self.seed(), instance) })
    }

    pub fn has_instances_of(&self, other: &Self) -> bool {
        let draw =
            |one: &Self| one.positions_hash.is_none().then_some((one.seed(), one.experiment.instances.turns));
        (self.instances, &self.positions_hash, draw(self))
            == (other.instances, &other.positions_hash, draw(other))
    }

    /// A round is every solver on one repeat of one instance.
    pub(super) fn rounds(&self) -> usize {
        self.instances as usize * self.experiment.repeats as usize
    }

    pub fn runs(&self) -> usize {
        self.rounds() * self.solvers.len()
    }

    /// A run's place in the order of instance, repeat and solver, if it belongs here.
    pub(super) fn index_of(&self, instance: u64, repeat: u64, name: &str) -> Option<usize> {
        let repeats = u64::from(self.experiment.repeats);
        let solver = self.solvers.iter().position(|competitor| competitor.name == name)?;
        (instance < self.instances && repeat < repeats)
            .then(|| (instance * repeats + repeat) as usize * self.solvers.len() + solver)
    }

    /// All that decides the runs, and nothing that only names or presents them.
    fn identity(&self) -> [(&'static str, Value); 10] {
        let experiment = &self.experiment;
        let definition =
            self.puzzle.definition.as_ref().map(|text| format!("{:016x}", xxh3_64(text.as_bytes())));
        let names: Vec<&str> = self.solvers.iter().map(|competitor| competitor.name.as_str()).collect();
        [
            ("puzzle", json!(self.puzzle.id)),
            ("puzzle's hash", json!(definition)),
            ("solvers", json!(names)),
            ("number of instances", json!(self.instances)),
            ("turns", json!(experiment.instances.turns.as_ref().map(Turns::to_string))),
            ("positions' hash", json!(self.positions_hash)),
            ("limits", json!(experiment.limits)),
            ("repeats", json!(experiment.repeats)),
            ("threads per run", json!(experiment.threads_per_run)),
            ("seed", json!(experiment.seed)),
        ]
    }

    /// Stamped on every record, so that a stray one is noticed.
    pub fn fingerprint(&self) -> String {
        let values = Value::from_iter(self.identity().map(|(_, value)| value));
        format!("{:016x}", xxh3_64(values.to_string().as_bytes()))
    }

    /// How `wanted` differs from this stored one, if it does.
    pub(super) fn difference(&self, wanted: &Self) -> Option<String> {
        let mut pairs = self.identity().into_iter().zip(wanted.identity());
        let ((what, stored), (_, wanted)) = pairs.find(|(stored, wanted)| stored != wanted)?;
        let show = |value: Value| if value.is_null() { "none".to_owned() } else { value.to_string() };
        Some(format!("{what}: {} there, {} here", show(stored), show(wanted)))
    }
}

/// `YYYY-MM-DD hh:mm:ss UTC`.
fn utc(unix_seconds: u64) -> String {
    let (mut days, mut year, mut month) = (unix_seconds / 86_400, 1970_u64, 1);
    loop {
        let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
        if days < length {
            break;
        }
        (days, year, month) = (days - length, year + u64::from(month == 12), month % 12 + 1);
    }
    let [hour, minute, second] = [unix_seconds / 3600 % 24, unix_seconds / 60 % 60, unix_seconds % 60];
    format!("{year}-{month:02}-{:02} {hour:02}:{minute:02}:{second:02} UTC", days + 1)
}

#[cfg(test)]
#[test]
fn dates_allow_for_leap_years() {
    assert_eq!(utc(1_709_251_199), "2024-02-29 23:59:59 UTC");
}
