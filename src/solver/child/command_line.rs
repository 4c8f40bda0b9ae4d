//! The text of a `command` setting: how it is split into words, and whether its program can start.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::store::excerpt;

/// Where Unix looks for a program when `PATH` is not set.
const DEFAULT_SEARCH_PATH: &str = "/bin:/usr/bin";
/// Linux reads no more than this of a script's `#!` line.
const MAX_INTERPRETER_LINE_BYTES: u64 = 256;

/// What a backslash means in a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backslash {
    /// It takes the next character literally, as in a Unix shell.
    Escapes,
    /// It is a character like any other, because Windows separates folders with it.
    IsLiteral,
}

/// A program and its arguments. No shell is involved, so nothing is expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SolverCommand {
    pub program: String,
    pub arguments: Vec<String>,
}

impl SolverCommand {
    /// Splits `text` at blanks that are not within quotes.
    pub fn parse(text: &str) -> Result<Self, String> {
        let backslash = if cfg!(windows) { Backslash::IsLiteral } else { Backslash::Escapes };
        let mut arguments = split(text, backslash)?;
        if arguments.is_empty() {
            return Err("`command` is empty: name a program, as in command=PROGRAM".to_owned());
        }
        let program = arguments.remove(0);
        Ok(Self { program, arguments })
    }

    /// Checks, without starting it, that the program exists and may be run.
    pub fn check_program(&self) -> Result<(), String> {
        let found = find_program(&self.program).and_then(|path| check_interpreter(&path));
        found.map_err(|cause| format!("cannot start `{}`: {cause}", excerpt(&self.program)))
    }
}

fn split(text: &str, backslash: Backslash) -> Result<Vec<String>, String> {
    if text.contains('\0') {
        return Err("`command` holds a zero byte".to_owned());
    }

    let words = match backslash {
        Backslash::Escapes => shlex::split(text),
        // No command holds a zero byte, so one can stand in for each backslash while quotes are read.
        Backslash::IsLiteral => shlex::split(&text.replace('\\', "\0"))
            .map(|words| words.iter().map(|word| word.replace('\0', "\\")).collect()),
    };
    words.ok_or_else(|| "`command` has an unclosed quote, or ends in a backslash".to_owned())
}

/// The file that the operating system would run for `program`.
fn find_program(program: &str) -> Result<PathBuf, String> {
    let mut cause = "no such program";
    for candidate in places_to_look(program) {
        if !candidate.is_file() {
            continue;
        }
        if is_executable(&candidate) {
            return Ok(candidate);
        }
        cause = "the file is not executable";
    }
    Err(cause.to_owned())
}

fn places_to_look(program: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if program.contains(std::path::is_separator) {
        folders.push(PathBuf::new());
    } else {
        if cfg!(windows)
            && let Ok(own_file) = env::current_exe()
        {
            folders.extend(own_file.parent().map(Path::to_owned));
        }
        let search_path = env::var_os("PATH").unwrap_or_else(|| DEFAULT_SEARCH_PATH.into());
        folders.extend(env::split_paths(&search_path));
    }

    let mut places = Vec::new();
    for folder in folders {
        if cfg!(windows) {
            places.push(folder.join(format!("{program}.exe")));
        }
        places.push(folder.join(program));
    }
    places
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
}

#[cfg(not(unix))]
fn is_executable(_path: &Path) -> bool {
    true
}

/// A script that begins with `#!` starts only if the interpreter that it names does.
fn check_interpreter(program: &Path) -> Result<(), String> {
    // A program may be executable without being readable.
    let mut head = Vec::new();
    if let Ok(file) = File::open(program) {
        _ = file.take(MAX_INTERPRETER_LINE_BYTES).read_to_end(&mut head);
    }
    let head = String::from_utf8_lossy(&head);
    let Some((line, _)) = head.strip_prefix("#!").and_then(|rest| rest.split_once('\n')) else {
        return Ok(());
    };

    let words: Vec<&str> = line.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
    let interpreter = match words[..] {
        [launcher, name] if launcher.ends_with("/env") && !name.starts_with('-') => name,
        [name, ..] => name,
        [] => return Ok(()),
    };
    if interpreter.ends_with('\r') {
        return Err("its `#!` line has a Windows line ending".to_owned());
    }
    match find_program(interpreter) {
        Ok(_) => Ok(()),
        Err(cause) => Err(format!("its `#!` line names `{}`: {cause}", excerpt(interpreter))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_its_backslashes() {
        let cases: [(&str, &[&str]); 4] = [
            (r"C:\tools\solver.exe -n 3", &[r"C:\tools\solver.exe", "-n", "3"]),
            (r#""C:\Program Files\s.exe" "D:\out\" x"#, &[r"C:\Program Files\s.exe", r"D:\out\", "x"]),
            (r"\\server\share\s.exe 'a\b c' .\", &[r"\\server\share\s.exe", r"a\b c", r".\"]),
            (r#""C:\Users\O'Brien\s.exe""#, &[r"C:\Users\O'Brien\s.exe"]),
        ];
        for (text, words) in cases {
            assert_eq!(split(text, Backslash::IsLiteral).unwrap(), words);
        }
    }

    #[test]
    fn unix_quotes_as_a_shell_does() {
        let words = split(r#"my\ solver "a \" b" '$HOME'"#, Backslash::Escapes).unwrap();
        assert_eq!(words, ["my solver", "a \" b", "$HOME"]);

        for backslash in [Backslash::Escapes, Backslash::IsLiteral] {
            assert!(split("solver 'a", backslash).unwrap_err().contains("quote"));
            assert!(split("solver a\0b", backslash).unwrap_err().contains("zero byte"));
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_program_that_cannot_start_is_refused_with_the_cause() {
        use std::os::unix::fs::PermissionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("solver");
        let command = SolverCommand { program: path.display().to_string(), arguments: Vec::new() };
        assert!(command.check_program().unwrap_err().contains("no such program"));

        for (script, mode, fault) in [
            ("#!/bin/sh\n", 0o644, Some("not executable")),
            ("#!/bin/sh\r\n", 0o755, Some("Windows line ending")),
            ("#!/no/such/shell -e\n", 0o755, Some("names `/no/such/shell`")),
            ("#!/usr/bin/env no-such-python\n", 0o755, Some("names `no-such-python`")),
            ("#!/usr/bin/env sh\n", 0o755, None),
            ("#! /bin/sh -e\n", 0o755, None),
        ] {
            std::fs::write(&path, script).unwrap();
            std::fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
            match fault {
                Some(fault) => assert!(command.check_program().unwrap_err().contains(fault), "{script}"),
                None => assert_eq!(command.check_program(), Ok(())),
            }
        }
        assert_eq!(SolverCommand::parse("sh -c true").unwrap().check_program(), Ok(()));
    }
}
