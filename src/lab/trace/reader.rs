//! Opens a trace, so that any of its moments can be reached at once.

use std::path::Path;

use super::version1::{EventV1, HeaderV1, MARK, VERSION};
use crate::lab::{Catalog, MoveNames, PuzzleSource, RunRecord, RunSpec, Status};
use crate::model::Move;
use crate::solver::{DepthRow, MAX_CUT_CAUSES, Phase, SearchTree, Statistics, Visit};
use crate::store::text::{self, MEGABYTE, grouped};
use crate::store::{InputError, json};

const MAX_TRACE_BYTES: u64 = 256 * MEGABYTE;
const MAX_PATH_MOVES: usize = 10_000;
const MAX_PHASES: usize = 10_000;
/// Far more than any search drops at one node, and small enough that no total overflows.
const MAX_CUT_CHILDREN: u64 = 1 << 36;

pub(crate) struct Trace {
    pub spec: RunSpec,
    /// The run's own, or one made from the events if the file is cut off.
    pub record: RunRecord,
    pub tree: SearchTree,
    pub notes: Vec<String>,
    /// Each node and solution, in order.
    moments: Vec<Moment>,
    /// Paths share their beginnings: a move, and the link before it.
    links: Vec<(Move, Option<u32>)>,
}

struct Moment {
    last_link: Option<u32>,
    number: u32,
    depth: u32,
    phase: u16,
    is_solution: bool,
}

/// A trace while it is being read.
struct Reading {
    trace: Trace,
    names: MoveNames,
    statistics: Statistics,
    latest: Visit,
    latest_links: Vec<u32>,
    has_ended: bool,
}

impl Trace {
    /// Whether a file that begins so is a trace.
    pub fn is_marked(head: &str) -> bool {
        head.lines().next().is_some_and(|line| line.contains(MARK))
    }

    pub fn read(catalog: &Catalog, path: &Path) -> Result<Self, InputError> {
        Self::parse(catalog, &text::read_text(path, MAX_TRACE_BYTES)?).map_err(|error| error.in_file(path))
    }

    pub fn parse(catalog: &Catalog, text: &str) -> Result<Self, InputError> {
        let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).peekable();
        let (first, _) = lines.next().ok_or_else(|| InputError::new("the trace is empty"))?;
        let mut reading = Reading::begin(catalog, first).map_err(|error| error.at_line(1))?;
        while let Some((line, number)) = lines.next() {
            match serde_json::from_str(line) {
                Ok(event) => {
                    reading.take(event).map_err(|error| InputError::new(error.message).at_line(number))?
                }
                Err(_) if lines.peek().is_none() && !reading.has_ended => {}
                Err(cause) => {
                    return Err(InputError::new(format!("this is not an event: {cause}")).at_line(number));
                }
            }
        }
        let Reading { mut trace, statistics, has_ended, .. } = reading;
        if !has_ended {
            let nodes = grouped(statistics.nodes);
            trace.notes.push(format!(
                "The trace is cut off. It is shown up to its last whole event: {nodes} nodes."
            ));
            (trace.record.nodes, trace.record.statistics) = (statistics.nodes, Some(statistics));
        }
        Ok(trace)
    }

    /// How many nodes and solutions it holds.
    pub fn moments(&self) -> usize {
        self.moments.len()
    }

    pub fn visit(&self, index: usize) -> Option<Visit> {
        let moment = self.moments.get(index)?;
        let links = std::iter::successors(moment.last_link, |link| self.links[*link as usize].1);
        let mut path: Vec<Move> = links.map(|link| self.links[link as usize].0).collect();
        path.reverse();
        let Moment { number, depth, phase, is_solution, .. } = *moment;
        Some(Visit { number: number.into(), depth: depth as usize, phase: phase.into(), path, is_solution })
    }

    pub fn next_solution(&self, after: usize) -> Option<usize> {
        (after + 1..self.moments.len()).find(|index| self.moments[*index].is_solution)
    }
}

impl Reading {
    fn begin(catalog: &Catalog, line: &str) -> Result<Self, InputError> {
        if !Trace::is_marked(line) {
            return Err(InputError::new("this is not a trace: its header is wrong"));
        }
        json::check_version("trace", json::version_of(line)?.unwrap_or(0), VERSION)?;
        let header: HeaderV1 = json::from_json5(line)?;
        let puzzle = catalog.recreate(&PuzzleSource { id: header.puzzle, definition: header.definition })?;
        puzzle.state_of(&header.input)?;
        let spec = RunSpec::new(&puzzle, header.input, header.solver);
        let record = RunRecord::unstarted(&spec, Status::Cancelled, None);
        let (tree, notes, moments, links) = Default::default();
        Ok(Self {
            trace: Trace { spec, record, tree, notes, moments, links },
            names: MoveNames::new(&puzzle),
            statistics: Statistics {
                cut_causes: header.cut_causes,
                phases: vec![Phase::unnamed()],
                ..Statistics::default()
            },
            latest: Visit { number: 0, depth: 0, phase: 0, path: Vec::new(), is_solution: false },
            latest_links: Vec::new(),
            has_ended: false,
        })
    }

    fn take(&mut self, event: EventV1) -> Result<(), InputError> {
        let require = |holds: bool, what: &str| holds.then_some(()).ok_or_else(|| InputError::new(what));
        require(!self.has_ended, "an event follows the trace's end")?;
        match event {
            EventV1::Phase { name } => {
                require(
                    self.statistics.phases.len() < MAX_PHASES,
                    "there are more phases than the limit of 10,000",
                )?;
                self.statistics.enter_phase(&name);
            }
            EventV1::Expand { depth, keep, moves } => {
                let moves = self.names.read(&moves, MAX_PATH_MOVES)?;
                require(keep <= self.latest.path.len(), "`keep` is more than the previous node's moves")?;
                require(
                    depth.max(keep + moves.len()) <= MAX_PATH_MOVES,
                    "the node is deeper than the limit of 10,000",
                )?;
                self.statistics.nodes += 1;
                self.row(depth).expanded += 1;
                self.latest.path.splice(keep.., moves.iter().copied());
                self.latest_links.truncate(keep);
                for mv in moves {
                    self.trace.links.push((mv, self.latest_links.last().copied()));
                    self.latest_links.push(self.trace.links.len() as u32 - 1);
                }
                (self.latest.depth, self.latest.phase) = (depth, self.statistics.current_phase);
                self.trace.tree.add_nodes(self.latest.phase, &self.latest.path, 1);
                self.remember(self.latest_links.last().copied(), depth, false);
            }
            EventV1::Cut { depth, cause, children } => {
                let is_possible =
                    cause < MAX_CUT_CAUSES && depth <= MAX_PATH_MOVES && children < MAX_CUT_CHILDREN;
                require(is_possible, "the cut's depth, cause or number of children is out of range")?;
                self.row(depth).cut[cause] += children;
                self.trace.tree.add_cut(&self.latest, depth, cause, children);
            }
            EventV1::Solution { moves } => {
                let moves = self.names.read(&moves, MAX_PATH_MOVES)?;
                let RunSpec { puzzle, input, .. } = &self.trace.spec;
                let end = puzzle.after(&puzzle.state_of(input)?, &moves)?;
                require(puzzle.is_solved(&end), "this solution does not solve the trace's position")?;
                self.trace.tree.add_solution(self.statistics.current_phase, &moves);
                let last_link = moves.iter().fold(None, |before, mv| {
                    self.trace.links.push((*mv, before));
                    Some(self.trace.links.len() as u32 - 1)
                });
                self.remember(last_link, moves.len(), true);
            }
            EventV1::End { truncated, record } => {
                let record = RunRecord::from(*record);
                record.replay(&self.trace.spec.puzzle)?;
                if truncated {
                    let (kept, all) = (grouped(self.statistics.nodes), grouped(record.nodes));
                    self.trace
                        .notes
                        .push(format!("The trace holds the first {kept} of the search's {all} nodes."));
                }
                (self.trace.record, self.has_ended) = (record, true);
            }
        }
        Ok(())
    }

    fn row(&mut self, depth: usize) -> &mut DepthRow {
        let rows = &mut self.statistics.phases[self.statistics.current_phase].depths;
        let depth = depth.min(DepthRow::MAX_DEPTH);
        rows.resize(rows.len().max(depth + 1), DepthRow::default());
        &mut rows[depth]
    }

    fn remember(&mut self, last_link: Option<u32>, depth: usize, is_solution: bool) {
        let (number, phase) = (self.statistics.nodes as u32, self.statistics.current_phase as u16);
        self.trace.moments.push(Moment { last_link, number, depth: depth as u32, phase, is_solution });
    }
}
