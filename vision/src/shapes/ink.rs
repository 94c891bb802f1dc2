//! Comparing the shapes that are drawn in a rect, whatever their colours.

use diorama_geometry::Rect;
use image::RgbImage;

use crate::picture::rows;

/// Less contrast than this, summed over the channels, is the shading of a background.
const MIN_CONTRAST: u16 = 36;
/// Antialiasing differs by less than this share of the contrast between dark on light and light on dark.
const MAX_DIFFERENCE: f32 = 0.4;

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
}
