//! The real window, under Xvfb: GL output, the numpad, and the advice given without a display.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::Sandbox;

/// A child that ends with the test, pass or fail.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The deadline only ends a hung test.
fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_done() {
        assert!(Instant::now() < deadline, "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(200));
    }
}

/// Whether the screen has large areas of pure red, green and blue, which only the shaders draw.
fn shows_stickers(sandbox: &Sandbox) -> bool {
    let dump = std::fs::read(sandbox.path("Xvfb_screen0")).unwrap();
    let pixels = dump[dump.len() - 1280 * 720 * 4..].as_chunks::<4>().0;
    let is_pure = |pixel: &[u8; 4], channel| {
        (0..3).all(|other| if other == channel { pixel[other] > 70 } else { pixel[other] < 30 })
    };
    (0..3).all(|channel| pixels.iter().step_by(7).filter(|pixel| is_pure(pixel, channel)).count() > 300)
}

#[test]
fn with_no_display_the_error_names_another_way() {
    let reply = Sandbox::new().run("");
    assert!(reply.err.contains("puzzlelab solve"), "{}", reply.err);
    reply.refused("no display");
}

#[test]
fn the_window_draws_the_puzzle_takes_the_numpad_and_keeps_its_position() {
    let sandbox = Sandbox::new();
    let mut server = Command::new("Xvfb");
    server
        .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24", "-fbdir"])
        .arg(sandbox.path(""));
    let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut server = Owned(server.expect("this test needs Xvfb and xdotool (on Debian: xvfb and xdotool)"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");
    let xdotool = |words: &str| {
        assert!(
            Command::new("xdotool")
                .env("DISPLAY", &display)
                .args(words.split(' '))
                .status()
                .unwrap()
                .success()
        );
    };

    let mut workbench =
        Owned(sandbox.command("").env("DISPLAY", &display).stderr(Stdio::inherit()).spawn().unwrap());
    wait_for("the puzzle to be drawn", || {
        assert_eq!(workbench.0.try_wait().unwrap(), None);
        shows_stickers(&sandbox)
    });
    // With no window manager, nothing else gives the window the focus.
    xdotool("search --onlyvisible --name puzzlelab windowfocus --sync");
    // By keycode: numpad 0, NumLock, numpad 0 again, and the digit row's 0.
    xdotool("key 90 77 90 19 ctrl+q");
    wait_for("it to quit", || workbench.0.try_wait().unwrap().is_some());
    assert!(workbench.0.wait().unwrap().success());

    sandbox.run("convert last-session.bc save.json").exits(0);
    let save: serde_json::Value = serde_json::from_str(&sandbox.read("save.json")).unwrap();
    assert_eq!(save["moves"], "A A");
}
