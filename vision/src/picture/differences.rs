//! Where two frames differ.

use diorama_geometry::Rect;
use image::RgbImage;

use super::{CHANNELS, bounds, rows};

/// Rows are compared in pieces of this many pixels, and changes this close together are one area.
const REACH: usize = 16;
/// Beyond this many areas, they are merged into one bounding box.
const MAX_AREAS: usize = 32;

/// Bounding boxes of the separate areas that changed; all of `after` if the sizes differ.
pub fn differences(before: &RgbImage, after: &RgbImage) -> Vec<Rect> {
    let whole = bounds(after);
    if bounds(before) != whole {
        return vec![whole];
    }
    let mut areas = Vec::new();
    for (y, (old, new)) in rows(before, whole).zip(rows(after, whole)).enumerate() {
        if old == new {
            continue;
        }
        let mut from = 0;
        while let Some((left, right)) = next_changed_run(old, new, from) {
            add(&mut areas, Rect::new(left as i32, y as i32, (right - left) as u32, 1));
            from = right;
        }
    }
    areas
}

/// The start and exclusive end of the next run of changed columns, at or after `from`.
fn next_changed_run(old: &[u8], new: &[u8], from: usize) -> Option<(usize, usize)> {
    const PIECE: usize = REACH * CHANNELS;
    let (old, new) = (&old[from * CHANNELS..], &new[from * CHANNELS..]);
    let mut changed = old.chunks(PIECE).zip(new.chunks(PIECE)).map(|(old, new)| old != new);
    let first = changed.position(|changed| changed)?;
    let last = first + changed.take_while(|&changed| changed).count();

    let mut bytes = first * PIECE..old.len().min((last + 1) * PIECE);
    let left = bytes.find(|&at| old[at] != new[at])?;
    let right = bytes.rfind(|&at| old[at] != new[at]).unwrap_or(left);
    Some((from + left / CHANNELS, from + right / CHANNELS + 1))
}

fn add(areas: &mut Vec<Rect>, mut area: Rect) {
    while let Some(near) = areas.iter().position(|other| area.grown_by(REACH as u32).intersection(*other).is_some()) {
        area = area.union(areas.remove(near));
    }
    if areas.len() == MAX_AREAS {
        area = areas.drain(..).fold(area, Rect::union);
    }
    areas.push(area);
}

#[cfg(test)]
mod tests {
    use image::Rgb;

    use super::*;

    fn changed_at(points: impl IntoIterator<Item = (u32, u32)>) -> Vec<Rect> {
        let before = RgbImage::new(301, 300);
        let mut after = before.clone();
        for (x, y) in points {
            after.put_pixel(x, y, Rgb([0, 0, 1]));
        }
        differences(&before, &after)
    }

    #[test]
    fn near_changes_share_a_tight_box_and_far_ones_do_not() {
        assert_eq!(changed_at([]), []);
        assert_eq!(changed_at([(15, 7), (20, 12), (300, 7)]), [Rect::new(300, 7, 1, 1), Rect::new(15, 7, 6, 6)]);
    }

    #[test]
    fn scattered_changes_are_all_covered_by_few_boxes() {
        let points: Vec<_> = (0..49).map(|n| (n % 7 * 45, n / 7 * 45)).collect();
        let areas = changed_at(points.clone());
        assert!(areas.len() <= MAX_AREAS);
        for (x, y) in points {
            assert!(areas.iter().any(|area| area.intersection(Rect::new(x as i32, y as i32, 1, 1)).is_some()));
        }
    }

    #[test]
    fn a_new_size_changes_everything() {
        assert_eq!(differences(&RgbImage::new(2, 3), &RgbImage::new(3, 2)), [Rect::new(0, 0, 3, 2)]);
    }
}
