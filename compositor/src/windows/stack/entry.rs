//! What the stack knows about one window.

use diorama_geometry::{Rect, Size};

use super::{Axes, StackingLevel, Strut};
use crate::windows::decorations::Decorations;
use crate::windows::placement::{self, SizeLimits};
use crate::windows::stretch::Stretch;
use crate::{Assignment, Scale, States, WindowId, WindowState};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Visibility {
    /// Not drawn and not listed yet.
    Unpainted,
    Shown,
    Minimized,
}

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Hints {
    pub parent: Option<WindowId>,
    pub limits: SizeLimits,
    /// A notification or the like, which gets the focus only by being activated.
    pub passive: bool,
    /// It takes no keys, like a clock. It gets the focus only if no other can have it, or if the user insists.
    pub refuses_focus: bool,
    pub level: StackingLevel,
    pub strut: Strut,
    /// It wants server-side decorations.
    pub framed: bool,
    /// The resolution that its app has switched to. The window is stretched by the ratio of the screen to that.
    pub mode: Option<Size>,
}

/// What happens to a window when it is first painted.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Arrival {
    pub raises: bool,
    pub focuses: bool,
}

impl Arrival {
    pub const IN_FRONT: Self = Self { raises: true, focuses: true };
    pub const IN_PLACE: Self = Self { raises: false, focuses: false };
}

#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Entry {
    pub id: WindowId,
    pub visibility: Visibility,
    pub hints: Hints,
    pub maximized: bool,
    pub fullscreen: bool,
    pub assignment: Assignment,
    /// Its place when it is neither maximised nor fullscreen.
    pub(super) floating: Rect,
    /// The one direction in which it is maximised, if any, while it still floats in the other.
    pub(super) single_axis: Axes,
    pub(super) arrival: Arrival,
}

impl Entry {
    pub fn is_floating(&self) -> bool {
        !self.maximized && !self.fullscreen
    }

    pub(super) fn floating_decorations(&self, scale: Scale) -> Decorations {
        Decorations::if_framed(self.hints.framed, scale)
    }

    pub fn state(&self) -> WindowState {
        self.states().effective()
    }

    pub(super) fn states(&self) -> States {
        let minimized = self.visibility == Visibility::Minimized;
        States { maximized: self.maximized, fullscreen: self.fullscreen, minimized }
    }

    /// The size nearest to `wanted` that its app accepts. Its current size is always accepted.
    pub(super) fn accepted(&self, wanted: Size) -> Size {
        if wanted == self.floating.size() { wanted } else { self.hints.limits.nearest(wanted) }
    }

    /// Keeps its rect the same in its app's pixels when the stretch changes.
    pub(super) fn restretch(&mut self, former: Stretch, screen: Size) {
        self.floating = Stretch::of_mode(self.hints.mode, screen).to_screen(former.to_app(self.floating));
    }

    pub(super) fn fit_onto(&mut self, screen: Size, scale: Scale) {
        let decorations = self.floating_decorations(scale);
        let size = placement::shrunk_to(screen, self.floating.size(), self.hints.limits, decorations);
        self.floating = placement::on_screen(screen, Rect::at(self.floating.origin(), size), decorations);
    }
}
