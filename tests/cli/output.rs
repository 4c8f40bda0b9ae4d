//! What a command may print, and which files it may write.

use crate::harness::Sandbox;

/// Escape, a one-character escape sequence, a bell and a carriage return.
const CONTROLS: [char; 4] = ['\u{1b}', '\u{9b}', '\u{7}', '\r'];
const ONE_CELL: &str =
    "{title: '\\u001b[31m\\u009b\\u0007\\rred', box: [1, 1, 1], pieces: [{name: 'a', cells: [[0, 0, 0]]}]}";

#[test]
fn control_characters_in_files_and_arguments_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("titled.json5", ONE_CELL);
    sandbox.write("misspelt.json5", ONE_CELL.replace("title", "'\\u001b[2J'"));
    sandbox.write("list.txt", "R \u{1b}[2J U\n");

    for call in [
        "info titled.json5",
        "info titled.json5 --json",
        "info misspelt.json5",
        "info 'no\u{1b}[2Jfile'",
        "solve cube --file list.txt",
        "solve cube '\u{9b}2J' --json",
        "solve cube R --solver 'ida:\u{1b}[2J=1'",
        "solve cube R --threads '\u{1b}]0;title\u{7}\u{9b}\r'",
        "export soma --out '\u{1b}[2J/soma.txt'",
        "compare titled.json5 --solver dlx --solver bitboard --count 2 --out results",
        "report results",
    ] {
        let reply = sandbox.run(call);
        let printed = reply.out + &reply.err;
        assert!(!printed.is_empty() && !printed.contains(CONTROLS), "{call:?} printed {printed:?}");
    }

    let info = sandbox.run("info titled.json5 --json").record();
    assert_eq!(info["title"], "\u{1b}[31m\u{9b}\u{7}\rred");
}

#[test]
fn no_command_overwrites_its_input() {
    let sandbox = Sandbox::new();
    sandbox.run("generate pyramid-pocket --seed 1 --out tiles.json").exits(0);
    sandbox.write("puzzle.lp", ONE_CELL);
    sandbox.write("puzzle.svg", ONE_CELL);

    for (input, call) in [
        ("tiles.json", "generate tiles.json --seed 2 --out ./tiles.json"),
        ("puzzle.lp", "export puzzle.lp --out puzzle.lp"),
        ("puzzle.svg", "render puzzle.svg --out puzzle.svg"),
    ] {
        let before = sandbox.read(input);
        sandbox.run(call).refused("also an input");
        assert_eq!(sandbox.read(input), before);
    }

    // A built-in puzzle is not read from the file that happens to have its name.
    for _ in 0..2 {
        sandbox.run("generate pyramid-pocket --seed 1 --out pyramid-pocket").exits(0);
    }
}
