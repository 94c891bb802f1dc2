//! Flood fill, which finds areas of one colour.

use diorama_geometry::{Point, Rect};
use image::RgbImage;

use crate::picture::bounds;

/// Neighbours in a shaded background differ by at most this much in each channel.
const MAX_STEP: u8 = 2;

/// Finds the areas of one colour within a part of an image. Each pixel belongs to the first that reaches it.
pub(super) struct Fill<'a> {
    image: &'a RgbImage,
    pub area: Rect,
    is_taken: Vec<bool>,
}

impl<'a> Fill<'a> {
    pub fn new(image: &'a RgbImage, area: Rect) -> Self {
        let area = area.intersection(bounds(image)).unwrap_or_default();
        Self { image, area, is_taken: vec![false; area.area() as usize] }
    }

    /// Keeps every area out of `rect`.
    pub fn exclude(&mut self, rect: Rect) {
        let rect = rect.intersection(self.area).unwrap_or_default();
        for y in rect.y..rect.bottom() {
            (rect.x..rect.right()).for_each(|x| _ = self.take(Point::new(x, y)));
        }
    }

    /// The bounding box of the area at `seed`. `None` if that has been returned before, or lies outside.
    pub fn at(&mut self, seed: Point) -> Option<Rect> {
        if !(self.area.contains(seed) && self.take(seed)) {
            return None;
        }
        let (mut first, mut last, mut pending) = (seed, seed, vec![seed]);
        while let Some(point @ Point { x, y }) = pending.pop() {
            (first, last) = (Point::new(first.x.min(x), first.y.min(y)), Point::new(last.x.max(x), last.y.max(y)));
            for next in [Point::new(x, y - 1), Point::new(x, y + 1), Point::new(x - 1, y), Point::new(x + 1, y)] {
                if self.area.contains(next) && self.are_alike(point, next) && self.take(next) {
                    pending.push(next);
                }
            }
        }
        Some(Rect::from_edges(first.x, first.y, last.x + 1, last.y + 1))
    }

    fn are_alike(&self, one: Point, other: Point) -> bool {
        let [one, other] = [one, other].map(|point| self.image.get_pixel(point.x as u32, point.y as u32).0);
        one.into_iter().zip(other).all(|(one, other)| one.abs_diff(other) <= MAX_STEP)
    }

    /// False if the pixel was taken already.
    fn take(&mut self, point: Point) -> bool {
        let index = (point.y - self.area.y) as usize * self.area.width as usize + (point.x - self.area.x) as usize;
        !std::mem::replace(&mut self.is_taken[index], true)
    }
}
