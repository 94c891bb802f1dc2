//! Server-side title bars and borders: their geometry, and what each part does. Pure arithmetic.

use diorama_geometry::{Point, Rect, Size};

use crate::Scale;
use crate::input::drag::{Grip, Side};

/// At scale 1.
const BAR_HEIGHT: u32 = 24;
const BORDER_WIDTH: u32 = 3;

/// How far the decorations extend beyond a window's content. All zero for a window that has none.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Decorations {
    pub bar: u32,
    /// On all four sides, above the bar too.
    pub border: u32,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Part {
    Handle(Grip),
    CloseButton,
}

/// The point of its frame by which an X11 app places a window. ICCCM calls it the window's gravity.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Gravity {
    pub x: Anchor,
    pub y: Anchor,
}

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Anchor {
    #[default]
    Start,
    Middle,
    End,
    /// The corner of the content, whatever the frame.
    Content,
}

impl Gravity {
    pub const STATIC: Self = Self { x: Anchor::Content, y: Anchor::Content };

    /// From the place that an app asks for to that of its content.
    pub fn offset(self, decorations: Decorations) -> (i32, i32) {
        let along = |anchor, before: u32, after: u32| match anchor {
            Anchor::Start => before as i32,
            Anchor::Middle => (before as i32 - after as i32) / 2,
            Anchor::End => -(after as i32),
            Anchor::Content => 0,
        };
        (along(self.x, decorations.border, decorations.border), along(self.y, decorations.top(), decorations.border))
    }

    pub fn content(self, asked: Rect, decorations: Decorations) -> Rect {
        let (dx, dy) = self.offset(decorations);
        asked.moved_by(dx, dy)
    }

    /// `content` at another size, with this point where it was.
    pub fn resized(self, content: Rect, size: Size) -> Rect {
        let along = |anchor, from: u32, to: u32| match anchor {
            Anchor::Start | Anchor::Content => 0,
            Anchor::Middle => from.checked_signed_diff(to).unwrap_or(0) / 2,
            Anchor::End => from.checked_signed_diff(to).unwrap_or(0),
        };
        let (dx, dy) = (along(self.x, content.width, size.width), along(self.y, content.height, size.height));
        Rect::at(content.moved_by(dx, dy).origin(), size)
    }
}

impl Decorations {
    pub fn at(scale: Scale) -> Self {
        Self { bar: scale.enlarge(BAR_HEIGHT), border: scale.enlarge(BORDER_WIDTH) }
    }

    pub fn if_framed(is_framed: bool, scale: Scale) -> Self {
        if is_framed { Self::at(scale) } else { Self::default() }
    }

    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    pub fn top(self) -> u32 {
        self.bar + self.border
    }

    pub fn around(self, content: Rect) -> Rect {
        let Rect { x, y, width, height } = content.grown_by(self.border);
        Rect::new(x, y.saturating_sub_unsigned(self.bar), width, height.saturating_add(self.bar))
    }

    /// The content rect that fits within `outer` together with its decorations. It is never empty.
    pub fn within(self, outer: Rect) -> Rect {
        let (x, y) = (outer.x.saturating_add_unsigned(self.border), outer.y.saturating_add_unsigned(self.top()));
        let width = outer.width.saturating_sub(2 * self.border);
        Rect::new(x, y, width.max(1), outer.height.saturating_sub(self.top() + self.border).max(1))
    }

    pub fn bar_of(self, content: Rect) -> Rect {
        Rect::new(content.x, content.y.saturating_sub_unsigned(self.bar), content.width, self.bar)
    }

    /// A square at the right end of the bar, unless that would leave nothing to drag the window by.
    pub fn close_button_of(self, content: Rect) -> Option<Rect> {
        let bar = self.bar_of(content);
        let button = Rect { x: bar.right().saturating_sub_unsigned(self.bar), width: self.bar, ..bar };
        (bar.width >= 2 * self.bar).then_some(button)
    }

    pub fn part_at(self, content: Rect, point: Point) -> Option<Part> {
        let outer = self.around(content);
        if !outer.contains(point) || content.contains(point) {
            return None;
        }
        if self.close_button_of(content).is_some_and(|button| button.contains(point)) {
            return Some(Part::CloseButton);
        }
        if self.bar_of(content).contains(point) {
            return Some(Part::Handle(Grip::Whole));
        }
        // The border is thin, so a corner includes some of both its edges.
        let side = |at: i32, start: i32, end: i32| {
            let (from_start, from_end) = (at.abs_diff(start), at.abs_diff(end));
            let nearer = if from_start < from_end { Side::Start } else { Side::End };
            (from_start.min(from_end) < self.bar / 2).then_some(nearer)
        };
        let (x, y) = (side(point.x, outer.x, outer.right() - 1), side(point.y, outer.y, outer.bottom() - 1));
        Some(Part::Handle(Grip::Edges { x, y }))
    }
}
