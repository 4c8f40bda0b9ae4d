//! The `render` command.

use crate::harness::Sandbox;

#[test]
fn every_built_in_puzzle_is_drawn_in_both_views_and_formats() {
    let sandbox = Sandbox::new();
    for record in sandbox.run("list --json").exits(0).records() {
        let puzzle = record["name"].as_str().unwrap();
        for view in ["3d", "net"] {
            sandbox.run(&format!("render {puzzle} --view {view} --size 60x40 --out a.svg")).exits(0);
            let svg = sandbox.read("a.svg");
            let paths = roxmltree::Document::parse(&svg)
                .unwrap()
                .descendants()
                .filter(|node| node.has_tag_name("path"))
                .count();
            assert!(paths > 1, "{puzzle} {view}");
        }
        sandbox.run(&format!("render {puzzle} --size 60x40 --out a.png")).exits(0);
        let picture = resvg::tiny_skia::Pixmap::load_png(sandbox.path("a.png")).unwrap();
        assert_eq!((picture.width(), picture.height()), (60, 40));
        assert!(picture.pixels().iter().any(|pixel| pixel.blue() < 200), "{puzzle}");
    }
}

#[test]
fn preferences_and_options_change_the_picture() {
    let sandbox = Sandbox::new();
    let draw = |options: &str| {
        sandbox.run(&format!("render pyramid-simple --solved --size 100 --out a.svg {options}")).exits(0);
        sandbox.read("a.svg")
    };
    assert!(draw("--view net --set appearance.colours.pyramid.red=#123456").contains("#123456"));
    let plain = draw("");
    assert_eq!(draw(""), plain);
    for options in [
        "--labels",
        "--move A1+",
        "--explode 1",
        "--orbit -90,0",
        "--set light.strength=1",
        "--set camera.field_of_view=1",
    ] {
        assert_ne!(draw(options), plain, "{options}");
    }
}

#[test]
fn a_refused_call_leaves_the_old_picture() {
    let sandbox = Sandbox::new();
    sandbox.write("a.svg", "old");
    sandbox.run("render cube --out a.jpg").refused(".png or .svg");
    sandbox
        .run("render pentultimate --design SuperIcosahedra --out a.svg")
        .refused("did you mean `SuperIcosahedron`");
    sandbox.run("render cube --size 100000 --out a.svg").refused("16 to 8192");
    sandbox.run("render cube --move 'R U' --out a.svg").refused("one move");
    sandbox.run("render pyramid-simple '1@A1 2@B1:0' --solved --out a.svg").exits(1);
    assert_eq!(sandbox.read("a.svg"), "old");
}
