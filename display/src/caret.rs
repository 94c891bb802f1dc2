//! Distinguishing a blinking caret from other changes.

use diorama_geometry::Rect;
use image::RgbImage;

/// The widest bar, and the thickest underscore.
const MAX_STROKE: u32 = 3;
const LINE_HEIGHTS: std::ops::RangeInclusive<u32> = 8..=64;
const CELL_WIDTHS: std::ops::RangeInclusive<u32> = 5..=24;

/// The area in which two pictures differ, unless only a caret has come or gone.
pub fn change_beyond_caret(before: &RgbImage, after: &RgbImage) -> Option<Rect> {
    if std::ptr::eq(before, after) {
        return None;
    }
    match diorama_vision::differences(before, after).as_slice() {
        [only] if is_caret(*only, before, after) => None,
        changes => changes.iter().copied().reduce(Rect::union),
    }
}

/// A caret is a thin bar, or a terminal's block or underscore: one cell that is all one colour on each side.
fn is_caret(rect: Rect, before: &RgbImage, after: &RgbImage) -> bool {
    let is_line_high = LINE_HEIGHTS.contains(&rect.height);
    let is_block = is_line_high && rect.height * 2 >= rect.width * 3;
    let is_cell = CELL_WIDTHS.contains(&rect.width) && (is_block || rect.height <= MAX_STROKE);
    let is_uniform = |image| {
        let cell = diorama_vision::crop(image, rect);
        cell.pixels().all(|pixel| Some(pixel) == cell.pixels().next())
    };
    (is_line_high && rect.width <= MAX_STROKE) || (is_cell && is_uniform(before) && is_uniform(after))
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    fn with_marks(marks: &[Rect]) -> Option<Rect> {
        let is_marked = |x, y| marks.iter().any(|mark| mark.contains(diorama_geometry::Point::new(x as i32, y as i32)));
        let after = RgbImage::from_fn(400, 200, |x, y| Rgb([if is_marked(x, y) { 255 } else { 0 }; 3]));
        change_beyond_caret(&RgbImage::new(400, 200), &after)
    }

    #[test]
    fn carets_are_no_change() {
        for caret in [Rect::new(9, 9, 1, 17), Rect::new(9, 9, 6, 13), Rect::new(9, 9, 8, 2)] {
            assert_eq!(with_marks(&[caret]), None, "{caret}");
        }
    }

    #[test]
    fn small_things_that_are_no_caret_are_a_change() {
        for mark in [Rect::new(9, 9, 12, 12), Rect::new(9, 9, 2, 2), Rect::new(9, 9, 1, 150)] {
            assert_eq!(with_marks(&[mark]), Some(mark));
        }
        let moved = [Rect::new(9, 9, 1, 17), Rect::new(300, 9, 1, 17)];
        assert_eq!(with_marks(&moved), Some(moved[0].union(moved[1])));
    }
}
