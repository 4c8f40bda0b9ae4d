//! Runs `puzzlelab` in a folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// A fresh working folder, which is also `PUZZLELAB_HOME`.
pub struct Sandbox(tempfile::TempDir);

pub struct Reply {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program with its arguments, split as a shell would, and all three streams piped.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlelab"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env("PUZZLELAB_HOME", self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Reply {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Reply {
        let mut child = self.command(arguments).spawn().unwrap();
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let reply =
            Reply { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) };
        assert!(!reply.err.contains("panicked"), "{}", reply.err);
        reply
    }
}

impl Reply {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    /// Checks for exit status 2, with `cause` in the message.
    #[track_caller]
    pub fn refused(self, cause: &str) {
        assert!(self.err.contains(cause), "`{cause}` is not in: {}", self.err);
        self.exits(2);
    }

    #[track_caller]
    pub fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn record(&self) -> Value {
        let [record] = self.records().try_into().unwrap();
        record
    }
}

/// A file of the project, quoted for [`Sandbox::run`].
pub fn project_file(relative: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(relative);
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}
