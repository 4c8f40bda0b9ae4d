use glam::{Affine3A, Quat, Vec3};
use rand::Rng as _;

use super::*;
use crate::model::seeded;
use crate::render::Meshes;
use crate::scene::{Instance, Mesh, NetLabel, Pose, Slot};
use crate::settings::Colour;

const SIZE: UVec2 = UVec2::new(120, 100);

fn look() -> Look {
    Look::with_palette([0x000000, 0xff0000, 0x00ff00, 0x0000ff].map(Colour::hex).to_vec())
}

fn pixels(png: &[u8]) -> Vec<[u8; 4]> {
    resvg::tiny_skia::Pixmap::decode_png(png).unwrap().data().as_chunks().0.to_vec()
}

/// The PNG's pixels, and the SVG's once drawn.
fn both_pictures(mesh: Mesh, camera: &Camera) -> [Vec<[u8; 4]>; 2] {
    let instances = vec![Instance { mesh: 0, world_from_mesh: Affine3A::IDENTITY, piece: None }];
    let (meshes, look) = (Meshes::new(vec![mesh]), look());
    let posed = PosedPuzzle::new(&meshes, &Pose { instances, labels: Vec::new() }, &look);
    let svg = String::from_utf8(of_posed(&posed, camera, SIZE, Format::Svg).unwrap()).unwrap();
    // With no hairlines and no anti-aliasing, each pixel shows the one face at its centre.
    let svg = svg.replace(r#"stroke-width="0.6""#, r#"stroke-width="0" shape-rendering="crispEdges""#);
    [of_posed(&posed, camera, SIZE, Format::Png).unwrap(), svg_to_png(&svg, 1.0).unwrap()]
        .map(|png| pixels(&png))
}

#[test]
fn a_coplanar_sticker_shows_from_every_side_in_both_formats() {
    let mut mesh = Mesh::default();
    let square = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];
    mesh.add_polygon(&square, Slot::BODY);
    mesh.add_polygon(&square.map(|corner| corner * 0.5), Slot(1));
    for step in 0..6 {
        let view = Quat::from_rotation_z(step as f32) * Quat::from_rotation_x(0.2 * step as f32);
        for picture in both_pictures(mesh.clone(), &Camera::new(view)) {
            let [red, green, ..] = picture[(SIZE.x * SIZE.y / 2 + SIZE.x / 2) as usize];
            assert!(red > 180 && green < 30, "step {step}");
            assert_eq!(picture[0], [255; 4]);
        }
    }
}

#[test]
fn the_svg_agrees_with_the_depth_buffer_where_faces_cross() {
    let mut rng = seeded(1);
    for _ in 0..5 {
        let mut mesh = Mesh::default();
        for index in 0..16 {
            let corners = [(); 3].map(|()| Vec3::from_array([(); 3].map(|()| rng.random_range(-0.9..0.9))));
            mesh.add_polygon(&corners, Slot(index % 4));
        }
        let [png, svg] = both_pictures(mesh, &Camera::new(Quat::IDENTITY));
        // The two are anti-aliased differently, so only pixels away from any edge must agree.
        let is_within =
            |limit: u8, a: [u8; 4], b: [u8; 4]| a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) < limit);
        let width = SIZE.x as usize;
        let is_inner = |at: &usize| {
            let around = [at - width, *at, at + width].into_iter().flat_map(|row| &png[row - 1..=row + 1]);
            png[*at] != [255; 4] && around.into_iter().all(|pixel| is_within(3, *pixel, png[*at]))
        };
        let inner: Vec<usize> = (width + 1..png.len() - width - 1).filter(is_inner).collect();
        assert!(inner.len() > 500);
        for at in inner {
            assert!(is_within(30, png[at], svg[at]), "pixel {at}: {:?} against {:?}", png[at], svg[at]);
        }
    }
}

#[test]
fn a_label_stays_text_and_is_drawn_only_on_request() {
    let label = NetLabel { text: "<script>".into(), centre: Vec2::ZERO, height: 1.0, always: false };
    let net = Net { labels: vec![label], ..Net::default() };
    let labelled = Look { labels: true, ..look() };
    let svg = String::from_utf8(of_net(&net, &labelled, SIZE, Format::Svg).unwrap()).unwrap();
    assert!(
        roxmltree::Document::parse(&svg).unwrap().descendants().any(|node| node.text() == Some("<script>"))
    );
    let has_ink = |look: &Look| {
        pixels(&of_net(&net, look, SIZE, Format::Png).unwrap()).iter().any(|pixel| pixel[0] < 99)
    };
    assert!(has_ink(&labelled) && !has_ink(&look()));
}

#[test]
fn a_vast_picture_or_an_unknown_extension_is_refused() {
    assert!(of_net(&Net::default(), &look(), UVec2::splat(100_000), Format::Png).is_err());
    assert_eq!(Format::of_path(Path::new("a.PNG")), Ok(Format::Png));
    assert!(Format::of_path(Path::new("a.jpg")).unwrap_err().message.contains(".svg"));
}
