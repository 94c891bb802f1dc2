//! Points, sizes and rectangles in pixels of the full-size screenshot, origin top left.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One pixel of the screen.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, JsonSchema, PartialEq, Serialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A width and a height.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, JsonSchema, PartialEq, Serialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }
}

impl From<(u32, u32)> for Size {
    fn from((width, height): (u32, u32)) -> Self {
        Self { width, height }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// An area.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, JsonSchema, PartialEq, Serialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

/// Apps and callers choose the numbers, so all arithmetic saturates.
impl Rect {
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    pub const fn at(origin: Point, size: Size) -> Self {
        Self::new(origin.x, origin.y, size.width, size.height)
    }

    /// The area between four edges, of which `right` and `bottom` lie outside it. Empty if they cross.
    pub fn from_edges(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self::new(left, top, right.max(left).abs_diff(left), bottom.max(top).abs_diff(top))
    }

    pub const fn origin(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub const fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// The first column beyond the area.
    pub const fn right(self) -> i32 {
        self.x.saturating_add_unsigned(self.width)
    }

    /// The first row below the area.
    pub const fn bottom(self) -> i32 {
        self.y.saturating_add_unsigned(self.height)
    }

    pub const fn center(self) -> Point {
        Point::new(self.x.saturating_add_unsigned(self.width / 2), self.y.saturating_add_unsigned(self.height / 2))
    }

    pub const fn area(self) -> u64 {
        self.width as u64 * self.height as u64
    }

    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether its sides differ by at most two pixels, as those of a check box that is found in an image do.
    pub fn is_nearly_square(self) -> bool {
        self.width.abs_diff(self.height) <= 2
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// The area that both cover, if there is any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (left, top) = (self.x.max(other.x), self.y.max(other.y));
        let shared = Self::from_edges(left, top, self.right().min(other.right()), self.bottom().min(other.bottom()));
        (!shared.is_empty()).then_some(shared)
    }

    /// The smallest area that covers both.
    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.x.min(other.x), self.y.min(other.y));
        Self::from_edges(left, top, self.right().max(other.right()), self.bottom().max(other.bottom()))
    }

    pub const fn moved_by(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x.saturating_add(dx), self.y.saturating_add(dy), self.width, self.height)
    }

    /// The area with `margin` added on every side.
    pub fn grown_by(self, margin: u32) -> Self {
        let (left, top) = (self.x.saturating_sub_unsigned(margin), self.y.saturating_sub_unsigned(margin));
        let right = self.right().saturating_add_unsigned(margin);
        Self::from_edges(left, top, right, self.bottom().saturating_add_unsigned(margin))
    }
}

impl From<Size> for Rect {
    fn from(size: Size) -> Self {
        Self::at(Point::default(), size)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.size(), self.origin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rects_that_only_touch_share_nothing() {
        assert_eq!(Rect::new(0, 0, 10, 10).intersection(Rect::new(10, 0, 10, 10)), None);
        assert_eq!(Rect::new(0, 0, 10, 10).intersection(Rect::new(9, -5, 10, 10)), Some(Rect::new(9, 0, 1, 5)));
    }

    #[test]
    fn extreme_numbers_saturate() {
        let huge = Rect::new(i32::MAX - 1, i32::MIN, u32::MAX, u32::MAX);
        assert_eq!(huge.right(), i32::MAX);
        assert_eq!(huge.union(Rect::new(i32::MIN, 0, 1, 1)).width, u32::MAX);
        assert!(huge.grown_by(9).contains(Point::new(i32::MAX - 5, 0)));
    }
}
