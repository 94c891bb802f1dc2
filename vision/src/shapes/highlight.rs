//! The area that an app has redrawn around a control, as it does to highlight what is under the pointer.

use diorama_geometry::Rect;
use image::RgbImage;

use crate::picture::rows;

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
