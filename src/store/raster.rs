//! SVG to PNG, with embedded fonts so that a picture is the same on every machine.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree, fontdb};

use super::InputError;

const MAX_PIXELS: f32 = 8192.0 * 8192.0;

static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    let text_family = load_font(&mut fonts, epaint_default_fonts::UBUNTU_LIGHT);
    let code_family = load_font(&mut fonts, epaint_default_fonts::HACK_REGULAR);

    // Serif is what an unknown family falls back to.
    fonts.set_serif_family(&text_family);
    fonts.set_sans_serif_family(text_family);
    fonts.set_monospace_family(code_family);
    Arc::new(fonts)
});

/// Returns the name of the font's family.
fn load_font(fonts: &mut fontdb::Database, file: &'static [u8]) -> String {
    let face_ids = fonts.load_font_source(fontdb::Source::Binary(Arc::new(file)));
    let face = fonts.face(face_ids[0]).expect("an embedded font has a face");
    let (family, _language) = &face.families[0];
    family.clone()
}

/// The PNG file of an SVG document, at `scale` pixels to its unit.
pub(crate) fn svg_to_png(svg: &str, scale: f32) -> Result<Vec<u8>, InputError> {
    draw(svg, scale, None)
}

/// The PNG file of an SVG document drawn over opaque RGBA pixels of the same size.
pub(crate) fn svg_over_pixels_to_png(svg: &str, pixels: Vec<u8>) -> Result<Vec<u8>, InputError> {
    draw(svg, 1.0, Some(pixels))
}

fn draw(svg: &str, scale: f32, backdrop: Option<Vec<u8>>) -> Result<Vec<u8>, InputError> {
    let options = Options { fontdb: FONTS.clone(), ..Options::default() };
    let tree = Tree::from_str(svg, &options).map_err(cannot_draw)?;

    let mut pixmap = canvas(&tree, scale, backdrop).ok_or_else(|| cannot_draw("it is empty or too large"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(cannot_draw)
}

fn canvas(tree: &Tree, scale: f32, backdrop: Option<Vec<u8>>) -> Option<Pixmap> {
    let size = tree.size().to_int_size().scale_by(scale)?;
    if size.width() as f32 * size.height() as f32 > MAX_PIXELS {
        return None;
    }
    match backdrop {
        Some(pixels) => Pixmap::from_vec(pixels, size),
        None => Pixmap::new(size.width(), size.height()),
    }
}

fn cannot_draw(cause: impl std::fmt::Display) -> InputError {
    InputError::new(format!("cannot draw the picture: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_drawn_with_no_system_font_and_scaled() {
        let svg =
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="10"><text y="9">H</text></svg>"#;
        let picture = Pixmap::decode_png(&svg_to_png(svg, 2.0).unwrap()).unwrap();
        assert_eq!((picture.width(), picture.height()), (40, 20));
        assert!(picture.pixels().iter().any(|pixel| pixel.alpha() > 0));
        assert!(svg_to_png(svg, 1e6).is_err() && svg_to_png("<svg", 1.0).is_err());
    }
}
