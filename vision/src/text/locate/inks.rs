//! Finds the colours in which text may be drawn over a picture.
//!
//! A picture's colours vary from pixel to pixel, so one vivid colour that recurs along sharp edges is likely an ink.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use diorama_geometry::Rect;
use image::RgbImage;

use crate::colour::{Colour, alike, contrast};
use crate::picture::{bounds, rows};

/// The side of the squares that are each judged to be a part of a picture or not.
const CELL: u32 = 32;
/// The least difference between the channels of an ink. White and black are looked for anyway.
const MIN_CHROMA: u8 = 80;
const EDGE_CONTRAST: u8 = 64;
/// About as many as a short word has.
const MIN_EDGE_PIXELS: usize = 16;
/// Each costs a search for lines.
const MAX_INKS: usize = 6;

/// Each ink, with the area in which it was seen. `pictures` are known to lie on one.
pub(super) fn coloured(pane: &RgbImage, pictures: &[Rect]) -> Vec<(Colour, Rect)> {
    let corners = (0..pane.height()).step_by(CELL as usize);
    let corners = corners.flat_map(|y| (0..pane.width()).step_by(CELL as usize).map(move |x| (x as i32, y as i32)));
    let cells = corners.filter_map(|(x, y)| Rect::new(x, y, CELL, CELL).intersection(bounds(pane)));
    let is_known = |cell: Rect| pictures.iter().any(|it| it.width > 3 * it.height && it.intersection(cell).is_some());

    let mut seen: BTreeMap<Colour, (usize, Rect)> = BTreeMap::new();
    for cell in cells.filter(|&cell| is_textured(pane, cell) || is_known(cell)) {
        for [left, _, pixel] in rows(pane, cell).flat_map(|row| row.as_chunks::<3>().0.array_windows()) {
            if contrast(*left, *pixel) >= EDGE_CONTRAST && chroma(*pixel) >= MIN_CHROMA {
                let (count, area) = seen.entry(*pixel).or_insert((0, cell));
                (*count, *area) = (*count + 1, area.union(cell));
            }
        }
    }
    let mut common: Vec<_> = seen.into_iter().filter(|(_, (count, _))| *count >= MIN_EDGE_PIXELS).collect();
    common.sort_by_key(|(_, (count, _))| Reverse(*count));
    let mut inks: Vec<(Colour, Rect)> = Vec::new();
    for (colour, (_, area)) in common {
        if inks.len() < MAX_INKS && !inks.iter().any(|(ink, _)| alike(*ink, colour)) {
            inks.push((colour, area));
        }
    }
    inks
}

/// Whether most pixels differ from their neighbours in every sampled row, unlike those of a control or a gradient.
fn is_textured(pane: &RgbImage, cell: Rect) -> bool {
    rows(pane, cell).step_by(4).all(|row| {
        let changes = row.as_chunks::<3>().0.array_windows().filter(|[left, right]| left != right).count();
        changes as u32 * 4 > cell.width
    })
}

fn chroma([red, green, blue]: Colour) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}
