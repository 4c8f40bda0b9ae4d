//! Solving the pyramid by hand.

use egui::{Event, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::Bench;
use crate::app::widgets::NetView;
use crate::prefs::Command;

impl Bench {
    /// Presses at `from`, moves to `to` if that is elsewhere, and lets go.
    fn drag_tile(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = [0.5, 1.0]
            .map(|part| Event::PointerMoved(from.lerp(to, part)))
            .into_iter()
            .filter(|_| from != to);
        for event in [Event::PointerMoved(from), button(from, true)]
            .into_iter()
            .chain(moves)
            .chain([button(to, false)])
        {
            self.0.input_mut().events.push(event);
            self.0.step();
        }
        self.0.run_steps(2);
    }

    fn middle_of(&self, label: &str) -> Pos2 {
        self.0.get_by_label(label).rect().center()
    }

    fn place(&self, name: &str) -> Pos2 {
        let puzzle = self.workspace().puzzle();
        let net = puzzle.shape().net(0, &puzzle.initial());
        let centre = net.labels.iter().find(|label| label.text == name).unwrap().centre;
        NetView::fit(&net, self.0.get_by_label("The board").rect()).screen_of(centre)
    }
}

#[test]
fn tiles_are_dragged_turned_returned_and_finished() {
    let home = tempfile::tempdir().unwrap();
    let mut bench = Bench::open(home.path(), "pyramid-simple");
    bench.act(crate::app::Action::ShowPanel("tiles"));
    bench.drag_tile(bench.middle_of("Tile 1"), bench.middle_of("The puzzle") - vec2(30.0, 0.0));
    assert_eq!(bench.moves_made(), "1@A1:0");
    bench.act(Command::ToggleNet);
    let tray = bench.middle_of("Tile 2");
    bench.drag_tile(bench.place("A1"), bench.place("C1"));
    bench.drag_tile(bench.place("C1"), bench.place("C1"));
    bench.drag_tile(tray, bench.place("C1"));
    assert_eq!(bench.moves_made(), "1@A1:0 A1=C1 C1+ xC1 2@C1:0");
    bench.act(Command::Undo);
    bench.drag_tile(bench.place("C1"), tray);
    assert_eq!(bench.moves_made(), "1@A1:0 A1=C1 C1+ xC1");

    bench.set_position("1@A1 2@B1:0");
    assert!(bench.shows("1 edge does not match"));
    bench.set_position("1@A1");
    bench.click("Finish");
    bench.wait_for(|bench| bench.shows("Solved: every edge matches."));
}
