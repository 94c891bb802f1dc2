//! One line of text as pixels. The font is part of the binary, so a title looks the same on every machine, unless it
//! has letters that only an installed font has.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont};
use diorama_geometry::Size;
use image::GrayImage;

use super::fonts::font_with;

/// The line's height, as a share of the picture's.
const LINE_SHARE: f32 = 0.64;
const ELLIPSIS: char = '…';

static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid"));

/// Returns an alpha mask that is as high as `space` and no wider. Longer text is cut off with an ellipsis.
pub fn render_text(text: &str, space: Size) -> GrayImage {
    let (glyphs, width) = lay_out(text, space);
    let mut mask = GrayImage::new((width.ceil() as u32).clamp(1, space.width.max(1)), space.height);
    for outline in glyphs.into_iter().filter_map(|(font, glyph)| font.outline_glyph(glyph)) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            let place = x.checked_add_signed(corner.x as i32).zip(y.checked_add_signed(corner.y as i32));
            if let Some(pixel) = place.and_then(|(x, y)| mask.get_pixel_mut_checked(x, y)) {
                pixel[0] = pixel[0].saturating_add((coverage * 255.0) as u8);
            }
        });
    }
    mask
}

fn lay_out(text: &str, space: Size) -> (Vec<(&'static FontRef<'static>, Glyph)>, f32) {
    let font = FONT.as_scaled(space.height as f32 * LINE_SHARE);
    let baseline = ((space.height as f32 - font.height()) / 2.0 + font.ascent()).round();
    // A scale is the height of a line, which differs among fonts whose letters are of one size.
    let line_height = |font: &FontRef| font.height_unscaled() / font.units_per_em().unwrap_or(font.height_unscaled());
    let font_for = |character| {
        let chosen = (FONT.glyph_id(character).0 == 0).then(|| font_with(character)).flatten();
        chosen.map_or(font, |chosen| chosen.as_scaled(font.scale.y * line_height(chosen) / line_height(&FONT)))
    };
    let advance = |character| {
        let font = font_for(character);
        font.h_advance(font.glyph_id(character))
    };
    let characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let fits = characters.clone().map(advance).sum::<f32>() <= space.width as f32;
    let limit = space.width as f32 - if fits { 0.0 } else { advance(ELLIPSIS) };
    let mut extent = 0.0;
    let shown = characters.take_while(|&character| {
        extent += advance(character);
        extent <= limit
    });

    let (mut glyphs, mut end) = (Vec::new(), 0.0);
    for character in shown.chain((!fits).then_some(ELLIPSIS)) {
        let font = font_for(character);
        glyphs.push((font.font, font.glyph_id(character).with_scale_and_position(font.scale, (end, baseline))));
        end += advance(character);
    }
    (glyphs, end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_stays_within_its_space() {
        for text in ["", "Setup", "日本語 😀 \u{202e}\0\n עברית", &"W".repeat(512), &"\u{301}".repeat(512)] {
            for width in [0, 1, 10, 300] {
                let mask = render_text(text, Size::new(width, 24));
                assert!(mask.width() <= width.max(1) && mask.height() == 24, "{text:?} in {width}");
            }
        }
    }

    #[test]
    fn a_long_text_ends_in_an_ellipsis() {
        let last = |text: &str| lay_out(text, Size::new(100, 24)).0.pop().unwrap().1.id;
        assert_eq!((last("Save"), last(&"Save".repeat(9))), (FONT.glyph_id('e'), FONT.glyph_id(ELLIPSIS)));
    }
}
