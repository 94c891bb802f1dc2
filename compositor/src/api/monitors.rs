//! The monitors that make up a screen.

use std::sync::Arc;

use diorama_geometry::{Point, Rect, Size};

/// At least one, side by side with their tops aligned. The first is the primary one.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Monitors(Arc<[Rect]>);

impl From<Size> for Monitors {
    fn from(size: Size) -> Self {
        Self([size.into()].into())
    }
}

impl Monitors {
    /// `None` if there are no sizes.
    pub fn side_by_side(sizes: &[Size]) -> Option<Self> {
        let place = |left: &mut i32, &size: &Size| {
            let rect = Rect::at(Point::new(*left, 0), size);
            *left = rect.right();
            Some(rect)
        };
        (!sizes.is_empty()).then(|| Self(sizes.iter().scan(0, place).collect()))
    }

    pub fn rects(&self) -> &[Rect] {
        &self.0
    }

    pub fn primary(&self) -> Rect {
        self.0[0]
    }

    /// The size that holds them all. No monitor shows the part of it that lies beneath a lower one.
    pub fn screen(&self) -> Size {
        self.0.iter().copied().fold(self.primary(), Rect::union).size()
    }

    /// Whether any part of `rect` is on a monitor.
    pub fn show(&self, rect: Rect) -> bool {
        self.0.iter().any(|monitor| monitor.intersection(rect).is_some())
    }

    /// The monitor that has most of `rect`'s columns, or the one at that end of the row.
    pub fn nearest(&self, rect: Rect) -> Rect {
        let overlap = |it: &Rect| i64::from(it.right().min(rect.right())) - i64::from(it.x.max(rect.x));
        // Of equals, `max_by_key` takes the last.
        self.0.iter().rev().copied().max_by_key(overlap).unwrap_or(self.primary())
    }
}
