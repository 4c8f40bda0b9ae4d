//! SVG to PNG, with embedded fonts so that a picture is the same on every machine.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree, fontdb};

use super::InputError;

const MAX_PIXELS: f32 = 8192.0 * 8192.0;

static FONTS: LazyLock<Arc<fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    let [text, code] = [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR].map(|font| {
        let faces = fonts.load_font_source(fontdb::Source::Binary(Arc::new(font)));
        let family = faces.first().and_then(|face| fonts.face(*face)?.families.first());
        family.map(|(name, _)| name.clone()).unwrap_or_default()
    });
    // Serif is what an unknown family falls back to.
    fonts.set_serif_family(&text);
    fonts.set_sans_serif_family(text);
    fonts.set_monospace_family(code);
    Arc::new(fonts)
});

/// The PNG file of an SVG document, at `scale` pixels to its unit.
pub(crate) fn svg_to_png(svg: &str, scale: f32) -> Result<Vec<u8>, InputError> {
    draw(svg, scale, None)
}

/// The PNG file of an SVG document drawn over opaque RGBA pixels of the same size.
pub(crate) fn svg_over_pixels_to_png(svg: &str, pixels: Vec<u8>) -> Result<Vec<u8>, InputError> {
    draw(svg, 1.0, Some(pixels))
}

fn draw(svg: &str, scale: f32, backdrop: Option<Vec<u8>>) -> Result<Vec<u8>, InputError> {
    let failed = |cause: &dyn std::fmt::Display| InputError::new(format!("cannot draw the picture: {cause}"));
    let options = Options { fontdb: FONTS.clone(), ..Options::default() };
    let tree = Tree::from_str(svg, &options).map_err(|cause| failed(&cause))?;
    let size = tree.size().to_int_size().scale_by(scale);
    let size = size.filter(|size| size.width() as f32 * size.height() as f32 <= MAX_PIXELS);
    let pixmap = size.and_then(|size| match backdrop {
        Some(pixels) => Pixmap::from_vec(pixels, size),
        None => Pixmap::new(size.width(), size.height()),
    });
    let mut pixmap = pixmap.ok_or_else(|| failed(&"it is empty or too large"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(|cause| failed(&cause))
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
