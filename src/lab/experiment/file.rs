//! The experiment file, which the panel and `compare` share. These structs are its version 1.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::lab::Catalog;
use crate::lab::comparison::Measure;
use crate::store::text::{MEGABYTE, read_text};
use crate::store::{InputError, excerpt, json};

const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = MEGABYTE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Experiment {
    #[serde(deserialize_with = "version")]
    pub version: u32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// A built-in name or a path.
    pub puzzle: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<usize>,
    pub instances: Instances,
    pub solvers: Vec<Contestant>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
    pub limits: Budget,
    pub repeats: u32,
    pub threads_per_run: usize,
    /// Drawn when the experiment first runs, if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// What the verdicts and plots compare, unless the reader picks another.
    pub measure: Measure,
}

/// Positions from `file`, or else `count` random ones: uniform, or walks of each of `turns`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Instances {
    #[serde(default, deserialize_with = "json::whole", skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<Turns>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "`turns` takes a whole number, or {from, to, step}")]
pub(crate) enum Turns {
    Exactly(u32),
    Range {
        from: u32,
        to: u32,
        #[serde(default = "one")]
        step: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a solver is \"NAME:key=value,…\", or {solver, label}")]
pub(crate) enum Contestant {
    Plain(String),
    Labelled { solver: String, label: String },
}

/// Each solver that has `setting` runs once for each of `values`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sweep {
    pub setting: String,
    pub values: Vec<Value>,
}

/// The limits of each run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Budget {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    #[serde(default, deserialize_with = "json::whole", skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    #[serde(default, deserialize_with = "json::whole", skip_serializing_if = "Option::is_none")]
    pub length: Option<u32>,
    /// Taken from the preferences when the experiment first runs, if absent.
    #[serde(default, deserialize_with = "json::whole", skip_serializing_if = "Option::is_none")]
    pub megabytes: Option<u64>,
}

fn version<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    Ok(json::whole(input)?.unwrap_or(VERSION))
}

fn one() -> u32 {
    1
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            version: VERSION,
            title: String::new(),
            description: String::new(),
            puzzle: String::new(),
            problem: None,
            instances: Instances::default(),
            solvers: Vec::new(),
            sweep: None,
            limits: Budget::default(),
            repeats: 1,
            threads_per_run: 1,
            seed: None,
            measure: Measure::default(),
        }
    }
}

impl Experiment {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        json::check_version("experiment", json::version_of(text)?.unwrap_or(VERSION), VERSION)?;
        let experiment: Self = json::from_json5(text)?;
        if experiment.puzzle.is_empty() {
            return Err(InputError::new("an experiment needs a `puzzle`"));
        }
        Ok(experiment)
    }

    /// Whether text means to be an experiment rather than a puzzle or a save, however faulty it is.
    pub fn is_text(text: &str) -> bool {
        let is_key = |(at, key): (usize, &str)| {
            let follows_gap = text[..at].ends_with(|c: char| c.is_whitespace() || "{,\"'".contains(c));
            follows_gap
                && text[at + key.len()..].trim_start_matches(['"', '\'']).trim_start().starts_with(':')
        };
        let has_key = |key: &str| text.match_indices(key).any(is_key);
        text.contains('{') && (has_key("solvers") || has_key("instances")) && !has_key("instances_are")
    }

    pub fn is_file(path: &Path) -> bool {
        path.is_file() && read_text(path, MAX_FILE_BYTES).is_ok_and(|text| Self::is_text(&text))
    }

    /// The paths in the file are taken from the file's own folder.
    pub fn read(path: &Path, catalog: &Catalog) -> Result<Self, InputError> {
        let mut experiment =
            Self::parse(&read_text(path, MAX_FILE_BYTES)?).map_err(|error| error.in_file(path))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let beside = folder.join(&experiment.puzzle);
        let is_built_in = catalog.ids().any(|id| id == experiment.puzzle);
        if !is_built_in && (experiment.puzzle.contains(['.', '/', '\\']) || beside.exists()) {
            experiment.puzzle = beside.to_string_lossy().into_owned();
        }
        experiment.instances.file = experiment.instances.file.map(|file| folder.join(file));
        Ok(experiment)
    }

    pub fn to_file(&self) -> Result<Vec<u8>, InputError> {
        let text = json5::to_string(self).map_err(|cause| InputError::new(cause.to_string()))?;
        Ok(format!("{text}\n").into_bytes())
    }

    /// The `compare` command that makes the same runs, quoted for a POSIX shell.
    pub fn command_line(&self, folder: &Path) -> String {
        let mut words = vec!["puzzlelab".to_owned(), "compare".to_owned(), self.puzzle.clone()];
        let mut add = |option: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|value| [option.to_owned(), value]));
        };
        fn text(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        add("--problem", text(self.problem));
        self.solvers.iter().for_each(|contestant| add("--solver", text(Some(contestant.solver()))));
        add("--sweep", text(self.sweep.as_ref()));
        add("--file", text(self.instances.file.as_deref().map(Path::display)));
        add("--count", text(self.instances.count));
        add("--turns", text(self.instances.turns));
        add("--time-limit", text(self.limits.seconds));
        add("--max-nodes", text(self.limits.nodes));
        add("--max-length", text(self.limits.length));
        add("--set", self.limits.megabytes.map(|megabytes| format!("solving.memory={megabytes}")));
        add("--repeats", text(Some(self.repeats).filter(|repeats| *repeats != 1)));
        add("--threads-per-run", text(Some(self.threads_per_run).filter(|threads| *threads != 1)));
        add(
            "--measure",
            text(Some(self.measure).filter(|measure| *measure != Measure::Time).map(Measure::name)),
        );
        add("--seed", text(self.seed));
        add("--out", text(Some(folder.display())));
        shell_line(&words)
    }
}

/// Words that a POSIX shell reads back as they are.
pub(super) fn shell_line(words: &[String]) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=,+".contains(c);
    let quoted = |word: &String| match word {
        _ if !word.is_empty() && word.chars().all(is_plain) => word.clone(),
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

impl Instances {
    pub const DEFAULT_COUNT: u32 = 20;
}

impl Contestant {
    /// `NAME[:key=value,…]`.
    pub fn solver(&self) -> &str {
        let (Self::Plain(solver) | Self::Labelled { solver, .. }) = self;
        solver
    }

    pub fn label(&self) -> Option<&str> {
        match self {
            Self::Plain(_) => None,
            Self::Labelled { label, .. } => Some(label),
        }
    }
}

impl Turns {
    /// The first, the last and the step.
    pub fn bounds(self) -> [u32; 3] {
        match self {
            Self::Exactly(turns) => [turns, turns, 1],
            Self::Range { from, to, step } => [from, to, step],
        }
    }
}

impl FromStr for Turns {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let number = |part: &str| {
            let refusal = format!("turns are written 6, 4..9 or 2..20:2, not `{}`", excerpt(text));
            part.trim().parse().map_err(|_| InputError::new(refusal))
        };
        let Some((from, rest)) = text.split_once("..").or_else(|| text.split_once('-')) else {
            return number(text).map(Self::Exactly);
        };
        let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
        Ok(Self::Range { from: number(from)?, to: number(to)?, step: number(step)? })
    }
}

impl fmt::Display for Turns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bounds() {
            [from, to, _] if from == to => write!(out, "{from}"),
            [from, to, 1] => write!(out, "{from}..{to}"),
            [from, to, step] => write!(out, "{from}..{to}:{step}"),
        }
    }
}

impl Sweep {
    /// The values as settings take them.
    pub fn texts(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.values.iter().map(text).collect()
    }
}

impl FromStr for Sweep {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let refusal = || InputError::new(format!("a sweep is written KEY=A,B,C, not `{}`", excerpt(text)));
        let (setting, values) = text.split_once('=').ok_or_else(refusal)?;
        let values = values.split(',').map(str::trim).filter(|value| !value.is_empty()).map(Value::from);
        Ok(Self { setting: setting.trim().to_owned(), values: values.collect() })
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.setting, self.texts().join(","))
    }
}
