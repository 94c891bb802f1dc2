//! Moving and resizing a window with the pointer: by the frame that we draw, or once its app has asked for that.

use diorama_geometry::{Point, Rect, Size};

use crate::WindowId;
use crate::display::State;
use crate::windows::decorations::Part;
use crate::windows::placement::SizeLimits;

/// Left or top, and right or bottom.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Side {
    Start,
    End,
}

/// What follows the pointer.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Grip {
    Whole,
    Edges { x: Option<Side>, y: Option<Side> },
}

#[derive(Clone, Copy)]
pub struct Drag {
    window: WindowId,
    grip: Grip,
    began_with: Rect,
    limits: SizeLimits,
}

impl Drag {
    fn rect_after(self, from: Point, to: Point) -> Rect {
        let (start, dx, dy) = (self.began_with, to.x - from.x, to.y - from.y);
        let Grip::Edges { x, y } = self.grip else { return start.moved_by(dx, dy) };
        let stretched = |length: u32, side, by: i32| match side {
            Some(Side::Start) => length.saturating_add_signed(-by),
            Some(Side::End) => length.saturating_add_signed(by),
            None => length,
        };
        let size = self.limits.nearest(Size::new(stretched(start.width, x, dx), stretched(start.height, y, dy)));
        let left = if x == Some(Side::Start) { start.right().saturating_sub_unsigned(size.width) } else { start.x };
        let top = if y == Some(Side::Start) { start.bottom().saturating_sub_unsigned(size.height) } else { start.y };
        Rect::at(Point::new(left, top), size)
    }
}

impl State {
    pub(super) fn press_decoration(&mut self) {
        if let Some((window, Part::Handle(grip))) = self.decoration_at(self.pointer.position) {
            self.begin_drag(window, grip);
        }
    }

    /// Ends a drag, or asks a window to close if the press began and ends on its button.
    pub(super) fn release_window(&mut self) {
        if let Some(drag) = self.pointer.grab.as_ref().and_then(|grab| grab.drag) {
            return self.windows.stack.remember_drag(drag.window, drag.began_with);
        }
        let Some(grab) = self.pointer.grab.as_ref().filter(|grab| grab.stacked.is_none()) else {
            return;
        };
        if let Some(pressed @ (window, Part::CloseButton)) = self.decoration_at(grab.began_at)
            && self.decoration_at(self.pointer.position) == Some(pressed)
        {
            // A window whose button shows is still there.
            let _ = self.request_close(window);
        }
    }

    /// Does nothing unless a button is down on that window, and the window is floating.
    pub fn begin_drag(&mut self, window: WindowId, grip: Grip) {
        let stack = &self.windows.stack;
        let is_pressed = self.pointer_window() == Some(window);
        let entry = stack.get(window).filter(|entry| is_pressed && entry.is_floating());
        if let (Some(entry), Some(grab)) = (entry, &mut self.pointer.grab) {
            grab.drag.get_or_insert(Drag { window, grip, began_with: stack.rect(entry), limits: entry.hints.limits });
            self.continue_drag();
        }
    }

    /// Makes the dragged window follow the pointer, and returns whether there is one.
    ///
    /// The distance counts from the press and not from the app's request, so a slow app gets the same result.
    pub(super) fn continue_drag(&mut self) -> bool {
        let Some((from, Some(drag))) = self.pointer.grab.as_ref().map(|grab| (grab.began_at, grab.drag)) else {
            return false;
        };
        self.windows.stack.reshape(drag.window, drag.rect_after(from, self.pointer.position));
        true
    }
}
