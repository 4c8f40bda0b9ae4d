//! A puzzle that has no shape.

use super::*;
use crate::contract::new_family;

/// The texts that the last frame painted.
fn painted_texts(bench: &Bench) -> Vec<String> {
    let mut texts = Vec::new();
    for clipped in &bench.0.output().shapes {
        if let egui::Shape::Text(text) = &clipped.shape {
            texts.push(text.galley.text().to_owned());
        }
    }
    texts
}

#[test]
fn a_puzzle_with_no_shape_is_shown_as_text_and_solved() {
    let home = tempfile::tempdir().unwrap();
    let mut bench = Bench::open(home.path(), "cube");
    let cube = bench.workspace().puzzle().clone();
    bench.act(Change::Puzzle(new_family::catalog().built_in("breakfast").unwrap()));
    bench.set_position("f3");
    bench.press(Modifiers::NONE, Key::N);
    bench.wait_for(|bench| painted_texts(bench).contains(&"3 2 1 4 5".to_owned()));
    assert!(painted_texts(&bench).contains(&"not solved".to_owned()));
    assert!(!bench.shows("Drag to orbit") && !bench.shows("Recentre"));

    bench.click("Solve");
    bench.wait_for(|bench| painted_texts(bench).contains(&"1 2 3 4 5".to_owned()));
    assert_eq!(bench.moves_made(), "f3 f3");

    bench.act(Change::Puzzle(cube));
    assert!(bench.shows("Recentre"));
}
