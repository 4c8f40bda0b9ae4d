//! Which runs of an experiment have a record, and which are still due.
//!
//! A run may have several records. That of its latest retry counts, and among equals the first
//! that is read. So a retry only ever adds records, and is as safe to kill as any other session.

use std::cmp::Ordering;
use std::ops::Range;

use super::version1::DigestV1;
use crate::lab::Status;

pub(super) struct RecordLedger {
    /// By the run's index.
    records: Vec<Option<CountedRecord>>,
}

#[derive(Clone, Copy)]
struct CountedRecord {
    retry: u32,
    has_failed: bool,
}

/// How a record stands to those of its run that were entered before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precedence {
    First,
    /// It comes from a later retry, and counts in their place.
    Newer,
    Equal,
    Older,
}

impl Precedence {
    /// Whether the record is, so far, the one that counts for its run.
    pub fn counts(self) -> bool {
        matches!(self, Self::First | Self::Newer)
    }
}

impl RecordLedger {
    pub fn new(runs: usize) -> Self {
        Self { records: vec![None; runs] }
    }

    pub fn enter(&mut self, index: usize, digest: &DigestV1<'_>) -> Precedence {
        let precedence = match self.records[index] {
            None => Precedence::First,
            Some(counted) => match digest.retry.cmp(&counted.retry) {
                Ordering::Greater => Precedence::Newer,
                Ordering::Equal => Precedence::Equal,
                Ordering::Less => Precedence::Older,
            },
        };

        if precedence.counts() {
            let has_failed = digest.status == Status::Failed;
            self.records[index] = Some(CountedRecord { retry: digest.retry, has_failed });
        }
        precedence
    }

    /// Whether a session with this retry number makes the run. With 0, it makes only missing runs.
    pub fn is_due(&self, index: usize, retry: u32) -> bool {
        match self.records[index] {
            None => true,
            Some(counted) => counted.has_failed && counted.retry < retry,
        }
    }

    pub fn count_due(&self, runs: Range<usize>, retry: u32) -> usize {
        runs.filter(|index| self.is_due(*index, retry)).count()
    }

    /// The least retry number with which every failed run among `runs` is due: 0 if none has failed.
    pub fn next_retry(&self, runs: Range<usize>) -> u32 {
        let failed = self.records[runs].iter().flatten().filter(|counted| counted.has_failed);
        failed.map(|counted| counted.retry.saturating_add(1)).fold(0, u32::max)
    }

    pub fn missing(&self) -> usize {
        self.records.iter().filter(|record| record.is_none()).count()
    }

    pub fn failed(&self) -> usize {
        self.records.iter().flatten().filter(|counted| counted.has_failed).count()
    }
}
