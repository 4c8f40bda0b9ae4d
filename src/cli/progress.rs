//! Progress on standard error: a bar on a terminal, and an occasional line in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::solver::Statistics;

/// A log gets its first line after the one wait, and more after each of the other.
const FIRST_LOG_LINE: Duration = Duration::from_secs(2);
const NEXT_LOG_LINE: Duration = Duration::from_secs(15);
const BAR_WIDTH: usize = 24;

/// Clears itself when dropped.
pub(super) struct Meter {
    bar: ProgressBar,
    next_log_line: Mutex<Instant>,
}

impl Meter {
    /// How often it wants a sample.
    pub const INTERVAL: Duration = Duration::from_millis(100);

    /// For a batch of `runs`, or for one piece of work.
    pub fn new(runs: Option<u64>) -> Self {
        let (bar, template) = match runs.filter(|runs| *runs > 1) {
            Some(runs) => (ProgressBar::new(runs), "[{bar:24}] {pos}/{len}, {eta} left  {wide_msg}"),
            None => (ProgressBar::no_length(), "{wide_msg}"),
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        Self { bar, next_log_line: Mutex::new(Instant::now() + FIRST_LOG_LINE) }
    }

    pub fn show(&self, statistics: &Statistics) {
        let message = match &statistics.progress {
            Some(progress) => {
                let done = "=".repeat((progress.fraction * BAR_WIDTH as f64) as usize);
                format!("{} [{done:BAR_WIDTH$}] {:.0}%", progress.label, progress.fraction * 100.0)
            }
            None => statistics.summary(),
        };
        self.bar.set_message(message);
        self.log();
    }

    /// Counts one run of the batch as done.
    pub fn advance(&self) {
        self.bar.set_message("");
        self.bar.inc(1);
        self.log();
    }

    pub fn note(&self, text: &str) {
        self.aside(|| output::note(text));
    }

    /// Prints without tearing the bar.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn log(&self) {
        if self.bar.is_hidden()
            && let Ok(mut next) = self.next_log_line.lock()
            && Instant::now() >= *next
        {
            *next = Instant::now() + NEXT_LOG_LINE;
            let done = self.bar.length().map(|runs| format!("{}/{runs}  ", self.bar.position()));
            output::tell(format!("{}{}", done.unwrap_or_default(), self.bar.message()).trim_end());
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
