//! Text over a picture, as in a game's menu.
//!
//! The picture's edges run into the letters and make one shape with them. But such text is nearly always white, black or
//! of one vivid colour, so it is looked for again with every other colour taken away.

use diorama_geometry::Rect;
use image::RgbImage;

use super::{TextBox, inks, text_boxes};
use crate::colour::{Colour, contrast};
use crate::picture::{bounds, crop, rows};

const INKS: [Colour; 2] = [[255; 3], [0; 3]];
const NO_INK: Colour = [0; 3];
/// A colour further than this from the ink is a part of the picture.
const INK_TOLERANCE: u8 = 64;
/// A picture is more likely to come near a vivid colour than near white or black.
const COLOURED_INK_TOLERANCE: u8 = 48;
/// How far a line of text may reach beyond the pieces of it that were found.
const REACH: u32 = 150;
/// The rows that show a box's background lie this far from it, clear of its letters' soft edges.
const CLEARANCE: i32 = 2;
/// Neighbours with this contrast are on two sides of an edge, even where a panel dims the picture.
const EDGE_CONTRAST: u8 = 12;
/// Two boxes whose sides are no further apart than this are one.
const SLACK: u32 = 2;

/// Text on a picture that is not among the `found` boxes of `pane`. Each result comes with its pixels on a plain
/// background.
pub(in crate::text) fn overlaid_text(pane: &RgbImage, found: &[TextBox]) -> Vec<(TextBox, RgbImage)> {
    let pictures: Vec<Rect> = found.iter().map(|found| found.rect).filter(|&rect| is_on_picture(pane, rect)).collect();
    let white_and_black = pictures.iter().copied().reduce(Rect::union).map(|area| INKS.map(|ink| (ink, area)));
    let is_within = |inner: Rect, outer: Rect| outer.grown_by(SLACK).intersection(inner) == Some(inner);
    // On a plain background, a part of a known box is only what is left of thin letters.
    let is_known = |rect| {
        let mut around = found.iter().filter(|known| is_within(rect, known.rect));
        around.any(|known| is_within(known.rect, rect) || !is_on_picture(pane, rect))
    };
    let mut overlaid = Vec::new();
    for (ink, area) in white_and_black.into_iter().flatten().chain(inks::coloured(pane, &pictures)) {
        let Some(area) = area.grown_by(REACH).intersection(bounds(pane)) else { continue };
        let Some(mut mask) = ink_mask(crop(pane, area), ink) else { continue };
        for text in text_boxes(&mut mask) {
            let (place, rect) = (text.moved_by(area.origin()), text.rect);
            let stands_clear = || beside(&mask, rect).all(|row| row.iter().all(|pixel| *pixel == NO_INK));
            if rect.width > rect.height && stands_clear() && !is_known(place.rect) {
                overlaid.push((place, crop(&mask, rect)));
            }
        }
    }
    overlaid
}

/// A mask of the pixels that have this colour. `None` if there are so many that it must be the background.
fn ink_mask(mut pixels: RgbImage, ink: Colour) -> Option<RgbImage> {
    let colours: &mut [Colour] = pixels.as_chunks_mut().0;
    let mut inked = 0;
    let tolerance = if INKS.contains(&ink) { INK_TOLERANCE } else { COLOURED_INK_TOLERANCE };
    for colour in colours.iter_mut() {
        let distance = contrast(*colour, ink);
        inked += usize::from(distance <= tolerance);
        *colour = if distance <= tolerance { [u8::MAX - distance; 3] } else { NO_INK };
    }
    (inked * 4 < colours.len()).then_some(pixels)
}

/// Borders of controls are horizontal or vertical, so the edges above and below a text are equal. A picture's differ.
fn is_on_picture(pane: &RgbImage, text: Rect) -> bool {
    let mut edges = beside(pane, text).map(|row| row.array_windows().map(|[a, b]| contrast(*a, *b) >= EDGE_CONTRAST));
    edges.next().zip(edges.next()).is_some_and(|(above, below)| above.ne(below))
}

/// A row just above a text and one just below it, as far as the image has them.
fn beside(image: &RgbImage, text: Rect) -> impl Iterator<Item = &[Colour]> {
    let strip = move |y| Rect::new(text.x, y, text.width, 1).intersection(bounds(image));
    let strips = [text.y - 1 - CLEARANCE, text.bottom() + CLEARANCE].into_iter().filter_map(strip);
    strips.flat_map(|strip| rows(image, strip)).map(|row| row.as_chunks().0)
}
