//! Repaints reverse video, and other highlights that fit their text closely, in the colours around them.
//!
//! There the letters touch the block's edge and make one shape with it, so that their line is not found, or misread.

use std::ops::Range;

use diorama_geometry::Rect;
use image::RgbImage;

use crate::colour::{Colour, alike, commonest, contrast};
use crate::picture::{bounds, colour_at, colours, rows};

const MIN_WIDTH: usize = 10;
const HEIGHTS: Range<u32> = 7..80;

/// `None` if the area has no such block.
pub(super) fn repainted(image: &RgbImage, area: Rect) -> Option<RgbImage> {
    let area = area.intersection(bounds(image))?;
    let mut repainted: Option<RgbImage> = None;
    for (y, row) in (area.y..).zip(rows(image, area)) {
        let mut x = area.x;
        for run in row.as_chunks::<3>().0.chunk_by(|left, right| left == right) {
            let top = Rect::new(x, y, run.len() as u32, 1);
            x = top.right();
            if run.len() >= MIN_WIDTH
                && let Some(block) = block_below(image, top, run[0])
                && let Some(around) = colour_beside(image, block, run[0])
            {
                repaint(image, repainted.get_or_insert_with(|| image.clone()), block, run[0], around);
            }
        }
    }
    repainted
}

/// The block whose first row is `top`, if it has something in it. It ends with a row that is nearly clear of ink.
fn block_below(image: &RgbImage, top: Rect, colour: Colour) -> Option<Rect> {
    let row = |down: i32| colours(image, top.moved_by(0, down));
    let has_colour = |x: i32, y: i32| colour_at(image, x, y).is_some_and(|other| alike(other, colour));
    let is_bounded = |down: i32| [top.x - 1, top.right()].into_iter().all(|x| !has_colour(x, top.y + down));
    if !is_bounded(0) || is_bounded(-1) && top.y > 0 && row(-1).all(|above| above == colour) {
        return None;
    }
    let (mut height, mut is_inked, mut holds_ink) = (0, false, false);
    for down in 0..HEIGHTS.end {
        let clear = row(down as i32).filter(|other| alike(*other, colour)).count() as u32;
        if !is_bounded(down as i32) || clear * 10 < top.width {
            break;
        }
        if clear * 5 >= top.width * 4 {
            (height, holds_ink) = (down + 1, is_inked);
        }
        is_inked |= clear < top.width;
    }
    // The background between a highlight and the window's edge goes on above and below.
    let goes_on = |down: i32| row(down).filter(|other| alike(*other, colour)).count() as u32 * 5 >= top.width * 4;
    let is_background = goes_on(-1) && goes_on(height as i32);
    (holds_ink && !is_background && HEIGHTS.contains(&height) && top.width > height).then_some(Rect { height, ..top })
}

/// `None` if the block's own colour is common there, as it is when the sides are only the stems of two letters.
fn colour_beside(image: &RgbImage, block: Rect, colour: Colour) -> Option<Colour> {
    let width = block.height / 2;
    let sides = [block.x - width as i32, block.right()].map(|x| Rect { x, width, ..block });
    let beside: Vec<Colour> = sides.into_iter().flat_map(|side| colours(image, side)).collect();
    let own = beside.iter().filter(|other| alike(**other, colour)).count();
    commonest(colours(image, sides[1])).filter(|around| own * 3 < beside.len() && !alike(*around, colour))
}

fn repaint(source: &RgbImage, target: &mut RgbImage, block: Rect, colour: Colour, around: Colour) {
    let full = colours(source, block).map(|other| contrast(other, colour)).max().unwrap_or(0).max(1);
    let ink = if contrast(around, [0; 3]) > contrast(around, [u8::MAX; 3]) { 0.0 } else { f32::from(u8::MAX) };
    for y in block.y as u32..block.bottom() as u32 {
        for x in block.x as u32..block.right() as u32 {
            let share = f32::from(contrast(source[(x, y)].0, colour)) / f32::from(full);
            target[(x, y)].0 = around.map(|channel| (f32::from(channel) + (ink - f32::from(channel)) * share) as u8);
        }
    }
}
