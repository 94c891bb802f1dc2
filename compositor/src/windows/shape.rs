//! The outline of an X11 window that is not a rectangle.

use std::sync::Arc;

use diorama_geometry::{Point, Rect};

/// Rects in the app's pixels, counted from the window's corner. `None` is the whole window.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Shape {
    pub drawn: Option<Arc<[Rect]>>,
    pub input: Option<Arc<[Rect]>>,
}

impl Shape {
    pub fn takes_pointer_at(&self, point: Point) -> bool {
        [&self.drawn, &self.input].into_iter().flatten().all(|rects| rects.iter().any(|rect| rect.contains(point)))
    }
}
