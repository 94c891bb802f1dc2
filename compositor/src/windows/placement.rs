//! Where windows go and how large they may be. Pure arithmetic.

use diorama_geometry::{Point, Rect, Size};

use super::decorations::Decorations;
use crate::WindowChange;

/// No window is given a longer side. X11 counts pixels in 16 signed bits.
const MAX_SIDE: u32 = 16_384;
/// How much of a window always stays on the screen, each way, so that it can be seen and clicked.
const REACHABLE: u32 = 32;

/// The lengths that an app accepts for one side of its window. Zero means unspecified.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct SideLimits {
    pub min: u32,
    pub max: u32,
    /// A terminal wants `base` plus a whole number of cells of `step` pixels.
    pub base: u32,
    pub step: u32,
}

impl SideLimits {
    /// From numbers as apps send them, which may be negative.
    pub fn new(min: i32, max: i32, base: i32, step: i32) -> Self {
        let [min, max, base, step] = [min, max, base, step].map(|length| length.try_into().unwrap_or(0));
        Self { min, max, base, step }
    }

    fn nearest(self, wanted: u32) -> u32 {
        let capped = if self.max == 0 { wanted } else { wanted.min(self.max) };
        let excess = capped.saturating_sub(self.base).checked_rem(self.step).unwrap_or(0);
        (capped - excess).max(self.min).clamp(1, MAX_SIDE)
    }
}

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct SizeLimits {
    pub width: SideLimits,
    pub height: SideLimits,
}

impl SizeLimits {
    /// The acceptable size that is nearest to `wanted`, and no larger unless the minimum is.
    pub fn nearest(self, wanted: Size) -> Size {
        Size::new(self.width.nearest(wanted.width), self.height.nearest(wanted.height))
    }
}

/// `rect`, with the position and size fields that the change sets.
pub fn changed(rect: Rect, WindowChange { x, y, width, height, .. }: WindowChange) -> Rect {
    Rect::new(x.unwrap_or(rect.x), y.unwrap_or(rect.y), width.unwrap_or(rect.width), height.unwrap_or(rect.height))
}

pub fn centred(size: Size, over: Rect) -> Rect {
    let centre = over.center();
    let corner =
        Point::new(centre.x.saturating_sub_unsigned(size.width / 2), centre.y.saturating_sub_unsigned(size.height / 2));
    Rect::at(corner, size)
}

/// `size`, or where that exceeds the screen, as much as fits with the decorations and the app's limits allow.
pub fn shrunk_to(screen: Size, size: Size, limits: SizeLimits, decorations: Decorations) -> Size {
    let space = decorations.within(screen.into());
    let width = if size.width > screen.width { space.width } else { size.width };
    let fitting = Size::new(width, if size.height > screen.height { space.height } else { size.height });
    if fitting == size { size } else { limits.nearest(fitting) }
}

/// Moves a window wholly onto the screen. If its decorations do not fit too, the content has priority.
pub fn on_screen(screen: Size, content: Rect, decorations: Decorations) -> Rect {
    let corner = decorations.within(pushed_onto(screen, decorations.around(content))).origin();
    let fitted = pushed_onto(screen, Rect::at(corner, content.size()));
    // Content that is cut off anyway keeps its title bar on the screen.
    if content.height > screen.height { Rect { y: corner.y.min(signed(screen.height) - 1), ..fitted } } else { fitted }
}

/// If `rect` is too large for the screen, its top left corner stays visible.
fn pushed_onto(screen: Size, rect: Rect) -> Rect {
    let within = |start: i32, length: u32, space: u32| start.min(signed(space.saturating_sub(length))).max(0);
    Rect { x: within(rect.x, rect.width, screen.width), y: within(rect.y, rect.height, screen.height), ..rect }
}

/// Moves `rect` just far enough for a corner of it to be on the screen.
pub fn reachable(screen: Size, rect: Rect) -> Rect {
    let within = |start: i32, length: u32, space: u32| {
        let shown = signed(REACHABLE.min(length).min(space));
        start.min(signed(space) - shown).max(shown - signed(length))
    };
    Rect { x: within(rect.x, rect.width, screen.width), y: within(rect.y, rect.height, screen.height), ..rect }
}

fn signed(length: u32) -> i32 {
    length.try_into().unwrap_or(i32::MAX)
}
