use glam::Vec3;
use rand::Rng as _;

use super::*;
use crate::capabilities::Gesture;
use crate::model::{AnyState, seeded};
use crate::scene::{Hit, Motion, Shape};

pub(super) fn bundled() -> [Pyramid; 3] {
    Bundled::ALL.map(|bundled| bundled.load().unwrap())
}

/// A solvable set in which every pattern is equally likely.
pub(super) fn uniform(size: usize, segments: usize, seed: u64) -> Pyramid {
    let patterns: Vec<SidePattern> = (0..=SidePattern::MAX >> (tile::MAX_SEGMENTS - segments)).collect();
    Pyramid::painted(size, segments, &patterns, seed)
}

/// The tiles named a, b, c, … of a size-1 pyramid.
fn file_with(sides: &[&str]) -> String {
    let tiles: Vec<String> =
        ('a'..).zip(sides).map(|(name, sides)| format!("{{name: '{name}', sides: {sides}}}")).collect();
    format!("{{size: 1, tiles: [\n{}]}}", tiles.join(",\n"))
}

const PLAIN: &str = "['0110', '0110', '0110']";

#[test]
fn a_faulty_file_is_refused_with_the_tile_and_its_line() {
    let refusal = |text: String| Pyramid::read(&text).unwrap_err().to_string();
    let first_is = |sides: &str| refusal(file_with(&[sides, PLAIN, PLAIN, PLAIN]));
    assert_eq!(
        first_is("['011', '011', '011']"),
        "line 2: tile `a`: side \"011\" has length 3, but other sides have 4"
    );
    assert!(
        first_is("['0110', '01x0', '0110']").contains("tile `a`: side \"01x0\" has the unknown symbol `x`")
    );
    assert!(first_is("['0110', '0110']").contains("tile `a`: `sides` must be three"));
    assert!(first_is("[1000, 1000, 1000]").contains("tile `a`: `sides` must be three"));
    assert!(first_is("['', '', '']").contains("tile `a`: side \"\" has length 0"));
    assert!(refusal(file_with(&[PLAIN; 3])).contains("needs 4 tiles, but there are 3; the last is tile `c`"));
    assert!(
        refusal(file_with(&[PLAIN; 5]))
            .starts_with("line 6: size 1 needs 4 tiles, but there are 5; tile `e`")
    );
    assert!(
        refusal(file_with(&[PLAIN; 4]).replace("'c'", "'a'"))
            .starts_with("line 4: tile `a`: the name is repeated")
    );
    for size in ["0", "-1", "1.5", "33", "1e300", "NaN"] {
        assert!(refusal(format!("{{size: {size}, tiles: []}}")).contains("from 1 to 32"));
    }
    assert!(refusal("{version: 2}".to_owned()).contains("newer"));
}

#[test]
fn the_sample_of_version_1_opens_and_is_still_what_its_seed_generates() {
    let sample = Pyramid::read(include_str!("../../../tests/samples/pyramid-1.json")).unwrap();
    assert_eq!(sample.tiles, Pyramid::read(&sample.generate(1, 1).unwrap()).unwrap().tiles);
}

#[test]
fn damaged_files_and_positions_never_panic() {
    let [_, pocket, _] = bundled();
    let mut rng = seeded(1);
    let moves = pocket.random_position(Recipe::Walk(6), &mut rng).moves;
    let board = pocket.after(&pocket.initial(), &moves).unwrap();
    let history = format!("{} A1=B2 A2+ xC1", pocket.format_moves(&moves));
    for text in
        [pocket.file_text(), history, pocket.format_state(&board), pocket.board_json(&board).to_string()]
    {
        for _ in 0..200 {
            let mut damaged: Vec<char> = text.chars().collect();
            let symbols: Vec<char> = "019-+=@:,%\"[]{}xAé ".chars().collect();
            for _ in 0..rng.random_range(1..4) {
                let at = rng.random_range(0..damaged.len());
                damaged
                    .splice(at..at + rng.random_range(0..2), symbols.get(rng.random_range(0..24)).copied());
            }
            let damaged: String = damaged.into_iter().collect();
            if let Ok(puzzle) = Pyramid::read(&damaged) {
                assert_eq!(Pyramid::read(&puzzle.file_text()).unwrap().tiles, puzzle.tiles);
            }
            if let Ok(board) = pocket.state_of(&damaged) {
                assert_eq!(pocket.state_of(&pocket.format_state(&board)), Ok(board));
            }
        }
    }
}

#[test]
fn any_tile_name_makes_a_move_that_reads_back_in_any_tile_order() {
    let mut tiles = uniform(1, 4, 0).tiles;
    for (tile, name) in tiles.iter_mut().zip(["a b+c,d", "=1+1 & 100%", "<é>@A1:0\n", "board:[x"]) {
        tile.name = name.to_owned();
    }
    let puzzle = Pyramid::new("odd".to_owned(), Tetrahedron::new(1), 4, tiles);
    let mut steps: Vec<TileMove> = (0..4)
        .map(|place| TileMove::Add { place, laid: LaidTile { tile: 3 - place, turn: place % 3 } })
        .collect();
    steps.extend([
        TileMove::Turn { place: 1, clockwise: false },
        TileMove::Swap { place: 0, other: 3 },
        TileMove::Remove { place: 2 },
    ]);
    let moves: Vec<Move> = steps.into_iter().map(Move::from).collect();
    let text = puzzle.format_moves(&moves);
    assert_eq!(puzzle.parse_moves(&text).unwrap(), moves);
    let board = puzzle.state_of(&text).unwrap();
    let stored = puzzle.reordered(&mut seeded(2)).unwrap().definition().unwrap().to_string();
    let other = Pyramid::read(&stored).unwrap();
    assert_ne!(other.tiles, puzzle.tiles);
    for text in [text, puzzle.format_state(&board), puzzle.board_json(&board).to_string()] {
        assert_eq!(other.board_json(&other.state_of(&text).unwrap()), puzzle.board_json(&board));
    }
}

#[test]
fn illegal_moves_are_refused_with_their_cause() {
    let [simple, ..] = bundled();
    for (text, cause) in [
        ("1@A1 2@A1", "place A1 already holds tile `1`"),
        ("1@A1 1@B1", "tile `1` already lies on A1"),
        ("xA1", "place A1 is empty"),
        ("A1=B1", "both empty"),
        ("1@A2", "places run from A1 to D1"),
        ("9@A1", "no tile `9`"),
        ("1@A1:3", "0, 1 or 2"),
        ("[{tile: '1', corners: [[1,0,0,0], [0,1,0,0], [0,0,1,1]]}]", "not those of a place"),
    ] {
        assert!(simple.state_of(text).unwrap_err().message.contains(cause), "{text}");
    }
}

#[test]
fn a_tile_is_drawn_with_its_corners_where_its_record_says_and_facing_out() {
    let vertices = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]].map(Vec3::from);
    let [_, pocket, _] = bundled();
    for (place, turn) in (0..48).map(|way| (way / 3, way % 3)) {
        let board = pocket
            .after(&pocket.initial(), &[TileMove::Add { place, laid: LaidTile { tile: 0, turn } }.into()])
            .unwrap();
        let corners: [[f32; 4]; 3] =
            serde_json::from_value(pocket.board_json(&board)[0]["corners"].clone()).unwrap();
        let [a, b, c] = corners.map(|weights| {
            vertices
                .iter()
                .zip(weights)
                .map(|(vertex, weight)| vertex.normalize() * weight / 2.0)
                .sum::<Vec3>()
        });
        assert!(a.dot(b.cross(c)) < 0.0, "the corners run clockwise");
        let world_from_mesh = pocket.pose(0, &board, None).instances[1].world_from_mesh;
        for (flat, corner) in net::UPRIGHT.into_iter().zip([a, b, c]) {
            assert!(
                world_from_mesh.transform_point3(Vec3::new(flat.x, -flat.y, 0.0)).abs_diff_eq(corner, 1e-5)
            );
        }
        assert!(world_from_mesh.matrix3.determinant() > 0.0);
        let [a, b, c] = pocket.net_corners(place);
        assert!((b - a).perp_dot(c - a) > 0.0, "the net shows the outside");
    }
}

#[test]
fn a_finished_motion_looks_like_the_next_board_and_mismatches_are_marked() {
    let [simple, ..] = bundled();
    let mut board = simple.initial();
    for mv in simple.parse_moves("1@A1 2@B1:1 A1+ A1=C1 3@A1 xB1").unwrap() {
        let nearly = simple.pose(0, &board, Some(Motion { mv, progress: 0.9999 }));
        simple.apply(&mut board, mv).unwrap();
        let tiles = simple.pose(0, &board, None).instances.into_iter().filter(|instance| instance.mesh > 1);
        for tile in tiles {
            let mut shown = nearly.instances.iter().filter(|instance| instance.mesh == tile.mesh);
            assert!(shown.any(|instance| instance.world_from_mesh.abs_diff_eq(tile.world_from_mesh, 0.01)));
        }
        let marks =
            simple.net(0, &board).polygons.iter().filter(|polygon| polygon.slot == net::MISMATCH).count();
        assert_eq!(marks, 2 * simple.mismatches(&board));
    }
    let hit = Hit { piece: Some(0), point: Vec3::ZERO, normal: Vec3::Z };
    assert_eq!(simple.format_moves(&simple.moves_at(&board, hit)), "C1+ C1-");
}

#[test]
fn gestures_lay_exchange_replace_and_return_tiles() {
    let [simple, ..] = bundled();
    let state = |text: &str| AnyState::new(simple.state_of(text).unwrap());
    let mut text = String::new();
    for (gesture, pieces) in [
        (Gesture::Drop { piece: 0, site: 2 }, [None, None, Some(0), None]),
        (Gesture::Drop { piece: 1, site: 0 }, [Some(1), None, Some(0), None]),
        (Gesture::Drop { piece: 1, site: 2 }, [Some(0), None, Some(1), None]),
        (Gesture::Drop { piece: 3, site: 2 }, [Some(0), None, Some(3), None]),
        (Gesture::Return { piece: 0 }, [None, None, Some(3), None]),
    ] {
        text = format!("{text} {}", simple.format_moves(&simple.moves_for(&state(&text), gesture)));
        let contents = simple.contents(&state(&text));
        assert_eq!(contents.sites.iter().map(|site| site.piece).collect::<Vec<_>>(), pieces);
        assert_eq!(contents.loose.len(), pieces.iter().filter(|piece| piece.is_none()).count());
    }
    let sites = simple.fitting_sites(&state(&text), 0);
    assert!(!sites.is_empty());
    for site in sites {
        let moves = simple.format_moves(&simple.moves_for(&state(&text), Gesture::Drop { piece: 0, site }));
        assert_eq!(simple.contents(&state(&format!("{text} {moves}"))).mismatches, 0);
    }
}
