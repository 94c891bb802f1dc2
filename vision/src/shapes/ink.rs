//! Finding and comparing the shapes that are drawn in a rect, whatever their colours.

use diorama_geometry::Rect;
use image::RgbImage;

use crate::picture::{bounds, rows};

/// Less contrast than this, summed over the channels, is the shading of a background.
const MIN_CONTRAST: u16 = 36;
/// Antialiasing differs by less than this share of the contrast between dark on light and light on dark.
const MAX_DIFFERENCE: f32 = 0.4;
/// How many pixels a box's border may take.
const BORDER: i32 = 3;

/// Whether both show the same shapes in `rect`. A button that is highlighted or pulses stays the same.
pub fn same_ink(before: &RgbImage, after: &RgbImage, rect: Rect) -> bool {
    if before.dimensions() != after.dimensions() {
        return false;
    }
    rows(before, rect).eq(rows(after, rect))
        || ink(before, rect).iter().zip(ink(after, rect)).all(|(old, new)| (old - new).abs() <= MAX_DIFFERENCE)
}

/// Whether `rect` holds only a background.
pub fn is_blank(image: &RgbImage, rect: Rect) -> bool {
    ink(image, rect).iter().all(|&ink| ink == 0.0)
}

/// The smallest rect around what is drawn inside the border of a box. `None` if that is blank.
pub fn drawn_part(image: &RgbImage, rect: Rect) -> Option<Rect> {
    let inside = inside_border(image, rect)?;
    let points = (inside.y..inside.bottom()).flat_map(|y| (inside.x..inside.right()).map(move |x| (x, y)));
    let drawn = points.zip(ink(image, inside)).filter(|(_, ink)| *ink > MAX_DIFFERENCE);
    drawn.map(|((x, y), _)| Rect::new(x, y, 1, 1)).reduce(Rect::union)
}

/// Whether a button ends in an arrow that stands apart from its text, as a drop-down does.
pub fn has_arrow(image: &RgbImage, button: Rect) -> bool {
    let gap = |text: Rect| Rect { x: text.right() - text.height as i32 / 6, width: text.height / 6 + 1, ..text };
    // The focus ring of GTK 3 is drawn just inside the border.
    let ring = button.height as i32 / 12;
    let inside = Rect::from_edges(button.x + ring, button.y + ring, button.right() - ring, button.bottom() - ring);
    left_of_arrow(image, inside).is_some_and(|text| is_blank(image, gap(text)))
}

/// The inside of a drop-down up to its arrow. `None` if its last shape is not wider than high, as an arrow is.
pub fn left_of_arrow(image: &RgbImage, rect: Rect) -> Option<Rect> {
    let inside = inside_border(image, rect)?;
    // A short box is mostly text, so each row's background is taken from its end.
    let is_ink = |x: i32, y: i32| {
        let pixel = |x: i32| image.get_pixel(x as u32, y as u32).0;
        distance(pixel(x), pixel(inside.right() - 1)) >= MIN_CONTRAST
    };
    let has_ink = |&x: &i32| (inside.y..inside.bottom()).any(|y| is_ink(x, y));
    let last = (inside.x..inside.right()).rfind(has_ink)?;
    let gap = (inside.x..last).rfind(|x| !has_ink(x))?;
    let height = (inside.y..inside.bottom()).filter(|&y| (gap..=last).any(|x| is_ink(x, y))).count();
    (last - gap > height as i32).then(|| Rect::from_edges(inside.x, inside.y, gap, inside.bottom()))
}

fn inside_border(image: &RgbImage, rect: Rect) -> Option<Rect> {
    let inside = Rect::from_edges(rect.x + BORDER, rect.y + BORDER, rect.right() - BORDER, rect.bottom() - BORDER);
    inside.intersection(bounds(image))
}

/// How far each pixel is from the background, from 0 to 1. Each row has its own, since buttons are shaded vertically.
fn ink(image: &RgbImage, rect: Rect) -> Vec<f32> {
    let mut contrasts = Vec::new();
    for row in rows(image, rect) {
        let pixels = row.as_chunks::<3>().0;
        let (mut sorted, middle) = (pixels.to_vec(), pixels.len() / 2);
        let background = *sorted.select_nth_unstable_by_key(middle, |pixel| distance(*pixel, [0; 3])).1;
        contrasts.extend(pixels.iter().map(|&pixel| distance(pixel, background)));
    }
    let strongest = contrasts.iter().copied().max().filter(|&strongest| strongest >= MIN_CONTRAST);
    contrasts.into_iter().map(|contrast| strongest.map_or(0.0, |max| f32::from(contrast) / f32::from(max))).collect()
}

fn distance(one: [u8; 3], other: [u8; 3]) -> u16 {
    one.into_iter().zip(other).map(|(one, other)| u16::from(one.abs_diff(other))).sum()
}

#[cfg(test)]
mod tests {
    use diorama_geometry::Point;
    use image::Rgb;

    use super::*;

    const ALL: Rect = Rect::new(0, 0, 20, 8);

    fn strokes(columns: &[u32], ink: [u8; 3], paper: [u8; 3]) -> RgbImage {
        RgbImage::from_fn(20, 8, |x, _| Rgb(if columns.contains(&x) { ink } else { paper }))
    }

    #[test]
    fn other_colours_are_the_same_ink_and_one_more_stroke_is_not() {
        let plain = strokes(&[3, 9], [0; 3], [240; 3]);
        assert!(same_ink(&plain, &strokes(&[3, 9], [255; 3], [40, 90, 200]), ALL));
        assert!(!same_ink(&plain, &strokes(&[3, 9, 15], [0; 3], [240; 3]), ALL));
        assert!(!same_ink(&plain, &strokes(&[], [0; 3], [240; 3]), ALL));
        assert!(is_blank(&plain, Rect::new(10, 0, 10, 8)) && !is_blank(&plain, ALL));
    }

    #[test]
    fn an_arrow_is_cut_off_and_a_letter_is_not_taken_for_one() {
        let rect = Rect::new(0, 0, 60, 20);
        let with_last = |last: Rect| {
            let is_ink = |x, y| [Rect::new(8, 5, 2, 10), last].iter().any(|it| it.contains(Point::new(x, y)));
            RgbImage::from_fn(60, 20, |x, y| Rgb([if is_ink(x as i32, y as i32) { 0 } else { 240 }; 3]))
        };
        assert_eq!(left_of_arrow(&with_last(Rect::new(40, 8, 10, 5)), rect), Some(Rect::new(3, 3, 36, 14)));
        assert_eq!(left_of_arrow(&with_last(Rect::new(40, 5, 6, 10)), rect), None);
        assert!(has_arrow(&with_last(Rect::new(40, 8, 10, 5)), rect));
        let mut focused = with_last(Rect::new(40, 8, 10, 5));
        (3..17).step_by(2).for_each(|y| focused.put_pixel(56, y, Rgb([100; 3])));
        assert!(has_arrow(&focused, rect));
        assert!(!has_arrow(&with_last(Rect::new(11, 8, 10, 5)), rect), "a wide letter follows the others closely");
        assert_eq!(drawn_part(&with_last(Rect::new(40, 8, 10, 5)), rect), Some(Rect::new(8, 5, 42, 10)));
    }
}
