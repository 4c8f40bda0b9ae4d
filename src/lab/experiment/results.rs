//! The runs of a results folder, read back and followed as the folder grows.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::journal::{Digest, Entry, read_lines};
use super::{Folder, Shard};
use crate::lab::comparison::{ComparedEntrant, Comparison, Fault, InstanceKey, Observation, SweepPlace};
use crate::lab::{RunRecord, Status};
use crate::settings::SolverName;
use crate::store::InputError;

/// Of a run's improvements, only the first and the latest are kept in memory.
const MAX_IMPROVEMENTS: usize = 32;
/// The records of this build do not tell a crash from a wrong answer, nor unreported nodes from none.
const FIRST_RELEASE: &str = "0.1.0";

pub(crate) struct Results {
    pub folder: Folder,
    runs: Vec<Observation>,
    seen: Vec<bool>,
    bookmarks: HashMap<PathBuf, Bookmark>,
    pub cpu_models: BTreeSet<String>,
    pub builds: BTreeSet<String>,
}

/// How far a file has been read.
struct Bookmark {
    file: FileIdentity,
    offset: u64,
    damaged_lines: usize,
}

/// Its time of creation and its inode, where the platform has them.
type FileIdentity = (Option<SystemTime>, Option<u64>);

fn identity(path: &Path) -> FileIdentity {
    let metadata = std::fs::metadata(path).ok();
    #[cfg(unix)]
    let inode = metadata.as_ref().map(std::os::unix::fs::MetadataExt::ino);
    #[cfg(not(unix))]
    let inode = None;
    (metadata.and_then(|metadata| metadata.created().ok()), inode)
}

impl Results {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let folder = Folder::open(path)?;
        let (runs, bookmarks, cpu_models, builds) = Default::default();
        let seen = vec![false; folder.manifest.runs()];
        let mut results = Self { folder, runs, seen, bookmarks, cpu_models, builds };
        results.refresh()?;
        Ok(results)
    }

    pub fn done(&self) -> usize {
        self.runs.len()
    }

    pub fn damaged_lines(&self) -> usize {
        self.bookmarks.values().map(|bookmark| bookmark.damaged_lines).sum()
    }

    pub fn is_complete(&self) -> bool {
        self.done() == self.seen.len()
    }

    /// Reads what has been added since, and tells whether there was anything.
    pub fn refresh(&mut self) -> Result<bool, InputError> {
        let (before, fingerprint) = (self.done(), self.folder.manifest.fingerprint());
        for path in self.folder.journals() {
            // If a merge has replaced the file, it is read again from the top.
            let file = identity(&path);
            let kept = self.bookmarks.remove(&path).filter(|bookmark| bookmark.file == file);
            let mut bookmark = kept.unwrap_or(Bookmark { file, offset: 0, damaged_lines: 0 });
            read_lines(&path, bookmark.offset, |line| {
                match line.entry(&self.folder.manifest, &fingerprint)? {
                    Entry::Run(index, digest) => self.add(index, digest),
                    Entry::Damaged => bookmark.damaged_lines += 1,
                    Entry::Nothing => {}
                }
                if !line.is_whole() {
                    return Ok(ControlFlow::Break(()));
                }
                bookmark.offset = line.span.end;
                Ok(ControlFlow::Continue(()))
            })?;
            self.bookmarks.insert(path, bookmark);
        }
        Ok(self.done() > before)
    }

    fn add(&mut self, index: usize, digest: Digest<'_>) {
        if std::mem::replace(&mut self.seen[index], true) {
            return;
        }
        for (known, name) in [(&mut self.cpu_models, &*digest.cpu_model), (&mut self.builds, digest.build)] {
            if !known.contains(name) && known.len() < 100 {
                known.insert(name.to_owned());
            }
        }
        let entrant = index % self.folder.manifest.solvers.len();
        let can_run_a_program =
            self.folder.manifest.solvers[entrant].settings.contains_key(SolverName::COMMAND);
        let nodes = reported_nodes(&digest, can_run_a_program);
        let fault = fault_of(&digest);
        let error = digest.error.filter(|_| matches!(digest.status, Status::Failed | Status::Invalid));
        let mut improvements = digest.statistics.improvements;
        if improvements.len() > MAX_IMPROVEMENTS {
            improvements.drain(1..=improvements.len() - MAX_IMPROVEMENTS);
        }
        improvements.shrink_to_fit();
        let hash = u64::from_str_radix(digest.instance_hash, 16).unwrap_or(0);
        self.runs.push(Observation {
            entrant,
            instance: InstanceKey { number: digest.instance, hash },
            repeat: digest.repeat,
            status: digest.status,
            fault,
            cause: error.map(|error| error.message.into()),
            length: digest.length,
            optimal: digest.optimal,
            nodes,
            seconds: digest.seconds,
            cpu_seconds: digest.cpu_seconds,
            table_seconds: digest.table_seconds,
            walk_length: digest.turns,
            violations: digest.mismatches,
            improvements,
        });
    }

    /// The folders laid over each other. Their entrants follow in order, named by folder if
    /// there are several.
    pub fn compare(all: &[Self]) -> Comparison {
        let (mut entrants, mut runs) = (Vec::new(), Vec::new());
        let names: Vec<String> = all.iter().map(|results| results.folder.name()).collect();
        for (index, results) in all.iter().enumerate() {
            let (manifest, first) = (&results.folder.manifest, entrants.len());
            let place = match &names[index] {
                _ if all.len() == 1 => String::new(),
                name if names[..index].contains(name) => format!(" [{name} #{}]", index + 1),
                name => format!(" [{name}]"),
            };
            let setting = manifest.experiment.sweep.as_ref().map(|sweep| &sweep.setting);
            entrants.extend(manifest.solvers.iter().map(|competitor| ComparedEntrant {
                label: format!("{}{place}", competitor.label),
                node: competitor.node.clone(),
                program: competitor.settings.get(SolverName::COMMAND).map(ToString::to_string),
                limits: manifest.limits(),
                sweep: competitor.swept.as_ref().zip(setting).map(|(swept, setting)| SweepPlace {
                    shared_label: format!("{}{place}", swept.family),
                    setting: setting.clone(),
                    value: swept.value.clone(),
                }),
            }));
            runs.extend(
                results.runs.iter().map(|run| Observation { entrant: first + run.entrant, ..run.clone() }),
            );
        }
        let unit = all.first().map(|results| results.folder.manifest.length_unit.clone());
        Comparison::new(entrants, runs, unit.unwrap_or_default())
    }
}

fn fault_of(digest: &Digest<'_>) -> Option<Fault> {
    if digest.status != Status::Failed {
        None
    } else if digest.wrong_answer.is_some() {
        Some(Fault::WrongAnswer)
    } else if digest.build == FIRST_RELEASE {
        Some(Fault::Unspecified)
    } else {
        Some(Fault::Crash)
    }
}

/// `None` if the solver did not report its nodes.
fn reported_nodes(digest: &Digest<'_>, can_run_a_program: bool) -> Option<u64> {
    let may_be_unreported = digest.build == FIRST_RELEASE && can_run_a_program && digest.nodes == 0;
    if digest.nodes_reported == Some(false) || may_be_unreported { None } else { Some(digest.nodes) }
}

impl Folder {
    /// The whole record of one run, where `solver` is an index into the manifest's.
    pub fn record(&self, solver: usize, instance: u32, repeat: u32) -> Result<RunRecord, InputError> {
        let name = self.manifest.solvers.get(solver).map_or("", |competitor| &competitor.name);
        let wanted = self.manifest.index_of(instance.into(), repeat.into(), name);
        let (fingerprint, mut found) = (self.manifest.fingerprint(), None);
        // Far cheaper than parsing every line of a large file.
        let is_other_instance = |line: &[u8]| {
            let head = String::from_utf8_lossy(&line[..line.len().min(256)]);
            let number = head.split_once("\"instance\":").and_then(|(_, rest)| rest.split_once(','));
            number
                .and_then(|(number, _)| number.trim().parse().ok())
                .is_some_and(|number: u32| number != instance)
        };
        for path in self.journals() {
            read_lines(&path, 0, |line| {
                if found.is_none()
                    && !is_other_instance(line.bytes)
                    && let Entry::Run(index, _) = line.entry(&self.manifest, &fingerprint)?
                    && Some(index) == wanted
                {
                    found = Some(
                        serde_json::from_slice(line.bytes)
                            .map_err(|cause| InputError::new(cause.to_string()))?,
                    );
                }
                Ok(if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        }
        found.ok_or_else(|| InputError::new("the run's record is no longer there").in_file(&self.path))
    }

    /// Visits the text of each merged record, or of each of one shard's, in order, until `visit` breaks.
    pub fn each_record(
        &self,
        shard: Option<Shard>,
        mut visit: impl FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(), InputError> {
        let (manifest, fingerprint) = (&self.manifest, self.manifest.fingerprint());
        let slice = shard.map_or(0..manifest.runs(), |shard| shard.runs(manifest));
        read_lines(&self.records_file(), 0, |line| {
            Ok(match line.entry(manifest, &fingerprint)? {
                Entry::Run(index, _) if slice.contains(&index) => {
                    visit(String::from_utf8_lossy(line.bytes).trim_end())
                }
                _ => ControlFlow::Continue(()),
            })
        })
    }
}
