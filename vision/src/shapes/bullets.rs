//! Recognising the row of bullets or asterisks that a password field draws.

use std::ops::RangeInclusive;

use diorama_geometry::Rect;
use image::RgbImage;
use xxhash_rust::xxh3::xxh3_64;

use crate::picture::crop;

/// The widths of a glyph. A background, a border and a dotted outline repeat at a shorter period.
const WIDTHS: RangeInclusive<usize> = 4..=48;
/// An area is searched in overlapping bands of this height, since it may hold other lines.
const BAND_ROWS: u32 = 12;

/// How often one glyph repeats in a row, pixel for pixel, somewhere in an area. 0 if none does.
pub fn count_bullets(image: &RgbImage, area: Rect) -> usize {
    let tops = (0..area.height.saturating_sub(BAND_ROWS / 2).max(1)).step_by(BAND_ROWS as usize / 2);
    let band =
        |top| Rect::new(area.x, area.y.saturating_add_unsigned(top), area.width, BAND_ROWS.min(area.height - top));
    tops.map(|top| count_in_band(&crop(image, band(top)))).max().unwrap_or(0)
}

fn count_in_band(band: &RgbImage) -> usize {
    let column = |x| xxh3_64(&(0..band.height()).flat_map(|y| band.get_pixel(x, y).0).collect::<Vec<_>>());
    let columns: Vec<_> = (0..band.width()).map(column).collect();
    let is_glyph =
        |cell: &[u64]| (1..*WIDTHS.start()).all(|period| cell.iter().zip(&cell[period..]).any(|(a, b)| a != b));
    let count = |width: usize| {
        let repeats: Vec<_> =
            (0..columns.len().saturating_sub(width)).map(|x| (x, columns[x] == columns[x + width])).collect();
        let runs = repeats.chunk_by(|one, other| one.1 == other.1).filter(|run| run[0].1 && run.len() >= width);
        runs.filter(|run| is_glyph(&columns[run[0].0..][..2 * width])).map(|run| run.len() / width + 1).max()
    };
    WIDTHS.filter_map(count).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    /// A glyph 6 pixels wide for each of these heights, in a field with a border.
    fn longest_run(heights: &[u32]) -> usize {
        let is_ink = |x: u32, y: u32| {
            y == 0 || x % 6 > 1 && heights.get(x as usize / 6).is_some_and(|&it| (14 - it..14).contains(&y))
        };
        let image = RgbImage::from_fn(120, 16, |x, y| Rgb([if is_ink(x, y) { 20 } else { 250 }; 3]));
        count_bullets(&image, Rect::new(0, 0, 120, 16))
    }

    #[test]
    fn bullets_count_beside_a_caret_and_letters_do_not() {
        assert_eq!(longest_run(&[4, 4, 4, 4, 4, 12]), 5);
        assert_eq!(longest_run(&[11, 7, 7, 10, 7, 11]), 2);
        assert_eq!(longest_run(&[]), 0);
    }
}
