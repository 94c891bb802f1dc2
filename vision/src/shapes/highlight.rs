//! How an app highlights a control: what is under the pointer, or a row that is selected.

use diorama_geometry::{Point, Rect};
use image::RgbImage;

use crate::colour::{commonest, contrast};
use crate::picture::{colour_at, colours, rows};

/// Selecting a row changes its colour by at least this in some channel. Pointing at it, or a stripe, changes less.
const SELECTION_CONTRAST: u8 = 60;
/// A background is told from about this many of its pixels.
const BACKGROUND_SAMPLES: u64 = 4096;

/// Whether the colour at a point has changed as that of a row does when it is selected.
pub fn shows_new_selection(before: &RgbImage, after: &RgbImage, Point { x, y }: Point) -> bool {
    colour_at(before, x, y)
        .zip(colour_at(after, x, y))
        .is_some_and(|(old, new)| contrast(old, new) >= SELECTION_CONTRAST)
}

/// Whether a row has a colour far from that of most of its list.
pub fn is_highlighted(image: &RgbImage, row: Rect, list: Rect) -> bool {
    let background =
        |rect: Rect| commonest(colours(image, rect).step_by((rect.area() / BACKGROUND_SAMPLES) as usize | 1));
    background(row).zip(background(list)).is_some_and(|(own, usual)| contrast(own, usual) >= SELECTION_CONTRAST)
}

/// The bounds of what has changed inside `rect`, widened by up to `reach` on each side while the change goes on there.
pub fn redrawn_around(before: &RgbImage, after: &RgbImage, rect: Rect, reach: u32) -> Option<Rect> {
    if before.dimensions() != after.dimensions() {
        return None;
    }
    let has_changed = |line: &Rect| !rows(before, *line).eq(rows(after, *line));
    let row = |y: i32| Rect::new(rect.x, y, rect.width, 1);
    let column = |x: i32| Rect::new(x, rect.y, 1, rect.height);
    let lines = |start: i32, end: i32, line: &dyn Fn(i32) -> Rect| {
        let is_changed = |place: &i32| has_changed(&line(*place));
        let (first, last) = ((start..end).find(is_changed)?, (start..end).rfind(is_changed)?);
        let first = (start.saturating_sub_unsigned(reach)..first).rev().take_while(is_changed).last().unwrap_or(first);
        let last = (last + 1..end.saturating_add_unsigned(reach)).take_while(is_changed).last().unwrap_or(last);
        Some((first, last + 1))
    };
    let (top, bottom) = lines(rect.y, rect.bottom(), &row)?;
    let (left, right) = lines(rect.x, rect.right(), &column)?;
    Some(Rect::from_edges(left, top, right, bottom))
}
