//! The threads that serve a child's standard streams, so that no pipe can block a run or fill memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::process;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

use super::GRACE;
use crate::store::text::MEGABYTE;

pub(super) const MAX_LINE_BYTES: u64 = MEGABYTE;
const ERROR_TAIL_BYTES: usize = 4096;

pub(super) enum Output {
    Line(String),
    /// A line past [`MAX_LINE_BYTES`]. Nothing is read after it.
    Flood,
}

pub(super) struct Pipes {
    input: Sender<String>,
    pub output: Receiver<Output>,
    error_tail: Arc<Mutex<Vec<u8>>>,
    errors_closed: Receiver<()>,
    /// Declared last, so that it waits after the channels above have let the threads go.
    _threads: Threads,
}

/// Disconnects when every thread has ended.
struct Threads(Receiver<()>);

impl Drop for Threads {
    fn drop(&mut self) {
        // Not a join: a process beyond our reach could hold a pipe open for ever.
        _ = self.0.recv_timeout(GRACE);
    }
}

impl Pipes {
    pub fn attach(process: &mut process::Child) -> Self {
        let (alive, threads) = bounded::<()>(0);
        let serve = |work: Box<dyn FnOnce() + Send>| {
            let alive = alive.clone();
            // Without its thread a stream just closes, which the run reports.
            _ = thread::Builder::new().name("child pipe".to_owned()).spawn(move || {
                work();
                drop(alive);
            });
        };
        let (input, requests) = unbounded::<String>();
        if let Some(mut stdin) = process.stdin.take() {
            serve(Box::new(move || {
                _ = requests.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
            }));
        }
        let (lines, output) = bounded(16);
        if let Some(stdout) = process.stdout.take() {
            serve(Box::new(move || forward_lines(stdout, &lines)));
        }
        let error_tail = Arc::<Mutex<Vec<u8>>>::default();
        let (errors_open, errors_closed) = bounded(0);
        if let Some(stderr) = process.stderr.take() {
            let tail = error_tail.clone();
            serve(Box::new(move || {
                keep_tail(stderr, &tail);
                drop(errors_open);
            }));
        }
        Self { input, output, error_tail, errors_closed, _threads: Threads(threads) }
    }

    pub fn send(&self, line: &str) {
        _ = self.input.send(format!("{line}\n"));
    }

    /// Fit to quote. Call it after the program's end.
    pub fn last_error_line(&self) -> Option<String> {
        _ = self.errors_closed.recv_timeout(GRACE);
        let tail = self.error_tail.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(&tail);
        let line = text.lines().map(str::trim).rfind(|line| !line.is_empty())?;
        Some(line.chars().filter(|c| !c.is_control()).take(200).collect())
    }
}

fn forward_lines(stream: impl Read, lines: &Sender<Output>) {
    let mut stream = BufReader::new(stream);
    loop {
        let mut bytes = Vec::new();
        let Ok(1..) = stream.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes) else { return };
        if bytes.len() as u64 > MAX_LINE_BYTES {
            _ = lines.send(Output::Flood);
            return;
        }
        let line = String::from_utf8_lossy(&bytes).trim_end_matches(['\n', '\r']).to_owned();
        if lines.send(Output::Line(line)).is_err() {
            return;
        }
    }
}

fn keep_tail(mut stream: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut chunk = vec![0; 1 << 16];
    while let Ok(read @ 1..) = stream.read(&mut chunk) {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&chunk[read.saturating_sub(ERROR_TAIL_BYTES)..read]);
        let excess = tail.len().saturating_sub(ERROR_TAIL_BYTES);
        tail.drain(..excess);
    }
}
