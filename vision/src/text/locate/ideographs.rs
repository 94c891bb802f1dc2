//! Completes the boxes of Chinese, Japanese and Korean text.
//!
//! Lines are found as chains of shapes that share a top or a bottom. An ideograph is several shapes that share neither,
//! or looks like a tick box, so a box may lack its first characters or hold only their lower halves.

use diorama_geometry::Rect;
use image::RgbImage;

use super::TextBox;
use super::edges::MAX_LETTER_HEIGHT;
use crate::colour::{Colour, commonest, contrast};
use crate::picture::{bounds, colour_at};

/// Less contrast than this with the background is a gradient or the soft edge of a stroke.
const INK_CONTRAST: u8 = 40;

/// Grows each box over the ink that adjoins it, and joins those that then overlap. Gives only those that have changed.
pub(in crate::text) fn completed(pane: &RgbImage, boxes: &[TextBox]) -> Vec<TextBox> {
    let mut grown: Vec<TextBox> = boxes.iter().map(|&found| complete(pane, found).unwrap_or(found)).collect();
    grown.sort_by_key(|found| std::cmp::Reverse(found.rect.width * found.rect.height));
    let mut kept: Vec<TextBox> = Vec::new();
    for found in grown {
        let is_level = |other: Rect| other.height <= found.rect.height * 5 / 2;
        let is_mostly_in =
            |other: Rect| other.intersection(found.rect).is_some_and(|both| both.height * 3 > found.rect.height * 2);
        match kept.iter_mut().find(|other| is_level(other.rect) && is_mostly_in(other.rect)) {
            Some(other) => other.rect = other.rect.union(found.rect),
            None => kept.push(found),
        }
    }
    let is_new = |own: &TextBox| !boxes.iter().any(|found| (found.rect, found.baseline) == (own.rect, own.baseline));
    kept.into_iter().filter(is_new).collect()
}

/// `None` if the ink goes on for more than a line's height, as that of a picture or a frame does.
fn complete(pane: &RgbImage, found: TextBox) -> Option<TextBox> {
    let around = found.rect.grown_by(2).intersection(bounds(pane))?;
    let rim = (around.x..around.right()).flat_map(|x| [(x, around.y), (x, around.bottom() - 1)]);
    let background = commonest(rim.map(|(x, y)| pane[(x as u32, y as u32)].0))?;
    let ink = InkMap { pane, background };
    let max_height = (found.rect.height * 5 / 2).min(MAX_LETTER_HEIGHT);

    let mut rect = found.rect;
    loop {
        let before = rect;
        rect = ink.taller(rect, max_height)?;
        rect = ink.wider(ink.wider(rect, -1), 1);
        if rect == before {
            break;
        }
    }
    let is_baseline_wrong = (rect.bottom() - found.baseline) * 10 > rect.height as i32 * 3;
    let baseline = if is_baseline_wrong { rect.bottom() - rect.height as i32 / 12 } else { found.baseline };
    Some(TextBox { rect, baseline, ..found })
}

struct InkMap<'a> {
    pane: &'a RgbImage,
    background: Colour,
}

impl InkMap<'_> {
    fn is_ink(&self, x: i32, y: i32) -> bool {
        colour_at(self.pane, x, y).is_some_and(|colour| contrast(colour, self.background) >= INK_CONTRAST)
    }

    /// Adds the rows above and below into which strokes go on.
    fn taller(&self, mut rect: Rect, max_height: u32) -> Option<Rect> {
        let columns = rect.x..rect.right();
        let continues = |y: i32| {
            let is_border = (columns.start - 1..=columns.end).all(|x| self.is_ink(x, y));
            !is_border && columns.clone().any(|x| self.is_ink(x, y))
        };
        while rect.height <= max_height {
            let (up, down) = (i32::from(continues(rect.y - 1)), i32::from(continues(rect.bottom())));
            if up + down == 0 {
                return Some(rect);
            }
            rect = Rect::from_edges(rect.x, rect.y - up, rect.right(), rect.bottom() + down);
        }
        None
    }

    /// Adds the columns to the left (-1) or the right (1) that hold ink, up to a border or a gap as wide as a space.
    fn wider(&self, mut rect: Rect, direction: i32) -> Rect {
        let max_gap = rect.height as i32 / 3;
        let (mut x, mut gap) = (if direction < 0 { rect.x } else { rect.right() - 1 }, 0);
        while gap <= max_gap {
            x += direction;
            if (rect.y - 2..rect.bottom() + 2).all(|y| self.is_ink(x, y)) {
                break;
            } else if (rect.y..rect.bottom()).any(|y| self.is_ink(x, y)) {
                (rect, gap) = (rect.union(Rect::new(x, rect.y, 1, rect.height)), 0);
            } else {
                gap += 1;
            }
        }
        rect
    }
}
