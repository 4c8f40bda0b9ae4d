//! The threads that serve a child's standard streams, so that no pipe can block a run or fill memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::process;
use std::sync::Arc;
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use parking_lot::Mutex;

use super::PIPE_GRACE;
use crate::store::text::MEGABYTE;

pub(super) const MAX_LINE_BYTES: u64 = MEGABYTE;
/// With this many lines unread, the program has to wait.
const MAX_UNREAD_LINES: usize = 16;
/// How much of the end of standard error is kept.
const ERROR_TAIL_BYTES: usize = 4096;
const ERROR_CHUNK_BYTES: usize = 1 << 16;
const MAX_QUOTED_CHARS: usize = 200;

pub(super) enum OutputLine {
    Text(String),
    /// A line past [`MAX_LINE_BYTES`]. Nothing is read after it.
    TooLong,
}

pub(super) struct Pipes {
    /// `None` once it has been closed.
    input: Option<Sender<String>>,
    pub output: Receiver<OutputLine>,
    error_tail: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when standard error has closed.
    errors_closed: Receiver<()>,
    /// Declared last, so that it waits after the channels above have let the threads go.
    _threads: PipeThreads,
}

/// Each thread holds a sender of this channel, so it disconnects when all have ended.
struct PipeThreads(Receiver<()>);

impl Drop for PipeThreads {
    fn drop(&mut self) {
        // Not a join: a process beyond our reach could hold a pipe open for ever.
        _ = self.0.recv_timeout(PIPE_GRACE);
    }
}

impl Pipes {
    pub fn attach(process: &mut process::Child) -> Self {
        let stdin = process.stdin.take().expect("standard input was piped");
        let stdout = process.stdout.take().expect("standard output was piped");
        let stderr = process.stderr.take().expect("standard error was piped");
        let (alive, all_ended) = bounded(0);

        let (input, lines_to_write) = unbounded();
        spawn(alive.clone(), move || write_lines(stdin, &lines_to_write));

        let (lines_read, output) = bounded(MAX_UNREAD_LINES);
        spawn(alive.clone(), move || read_lines(stdout, &lines_read));

        let error_tail = Arc::new(Mutex::new(Vec::new()));
        let tail = error_tail.clone();
        let (errors_open, errors_closed) = bounded(0);
        spawn(alive, move || {
            keep_tail(stderr, &tail);
            drop(errors_open);
        });

        Self { input: Some(input), output, error_tail, errors_closed, _threads: PipeThreads(all_ended) }
    }

    pub fn send(&self, line: &str) {
        let input = self.input.as_ref().expect("nothing is sent after the input is closed");
        _ = input.send(format!("{line}\n"));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Fit to quote. Call it after the program's end.
    pub fn last_error_line(&self) -> Option<String> {
        _ = self.errors_closed.recv_timeout(PIPE_GRACE);

        let tail = self.error_tail.lock();
        let text = String::from_utf8_lossy(&tail);
        let line = text.lines().map(str::trim).rfind(|line| !line.is_empty())?;
        Some(line.chars().filter(|c| !c.is_control()).take(MAX_QUOTED_CHARS).collect())
    }
}

fn spawn(alive: Sender<()>, work: impl FnOnce() + Send + 'static) {
    // Without its thread a stream just closes, which the run reports.
    _ = thread::Builder::new().name("child pipe".to_owned()).spawn(move || {
        work();
        drop(alive);
    });
}

fn write_lines(mut stream: impl Write, lines: &Receiver<String>) {
    for line in lines {
        if stream.write_all(line.as_bytes()).is_err() {
            return;
        }
    }
}

fn read_lines(stream: impl Read, lines: &Sender<OutputLine>) {
    let mut stream = BufReader::new(stream);
    loop {
        let mut bytes = Vec::new();
        match stream.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes) {
            Ok(0) | Err(_) => return,
            Ok(count) if count as u64 > MAX_LINE_BYTES => {
                _ = lines.send(OutputLine::TooLong);
                return;
            }
            Ok(_) => {}
        }

        let line = String::from_utf8_lossy(&bytes).trim_end_matches(['\n', '\r']).to_owned();
        if lines.send(OutputLine::Text(line)).is_err() {
            return;
        }
    }
}

fn keep_tail(mut stream: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut chunk = vec![0; ERROR_CHUNK_BYTES];
    while let Ok(count @ 1..) = stream.read(&mut chunk) {
        let mut tail = tail.lock();
        tail.extend(&chunk[count.saturating_sub(ERROR_TAIL_BYTES)..count]);
        let excess = tail.len().saturating_sub(ERROR_TAIL_BYTES);
        tail.drain(..excess);
    }
}
