//! The places of windows: on which monitor, and beside the panels that reserve an edge of the screen.

use diorama_geometry::{Point, Rect, Size};

use super::{Entry, Stack};
use crate::windows::decorations::Decorations;
use crate::windows::placement;
use crate::windows::stretch::Stretch;
use crate::{Monitors, WindowId};

/// X11 counts pixels in 16 signed bits, and a frame lies a little further out.
const MAX_OFFSET: i32 = 32_000;

/// What a panel reserves of the screen's left, right, top and bottom edge.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Strut(pub [Reservation; 4]);

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Reservation {
    pub depth: u16,
    /// The first and the last pixel along the edge.
    pub span: [u16; 2],
}

impl Strut {
    /// Each edge counts only for an area that its reservation reaches into.
    fn leaves_of(self, area: Rect, screen: Rect) -> Rect {
        let reaching = |Reservation { depth, span: [first, last] }, start: i32, end: i32| {
            if i32::from(first) < end && i32::from(last) >= start { i32::from(depth) } else { 0 }
        };
        let [left, right] = [0, 1].map(|edge| reaching(self.0[edge], area.y, area.bottom()));
        let [top, bottom] = [2, 3].map(|edge| reaching(self.0[edge], area.x, area.right()));
        Rect::from_edges(left, top, screen.right() - right, screen.bottom() - bottom)
    }
}

/// The directions in which a window is maximised.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Axes {
    pub horizontal: bool,
    pub vertical: bool,
}

impl Axes {
    pub const BOTH: Self = Self { horizontal: true, vertical: true };

    pub fn includes(self, other: Self) -> bool {
        (self.horizontal || !other.horizontal) && (self.vertical || !other.vertical)
    }
}

impl Entry {
    pub fn maximized_axes(&self) -> Axes {
        if self.maximized { Axes::BOTH } else { self.single_axis }
    }

    /// Along an axis in which it is maximised, it keeps the place that it will go back to.
    fn float_at(&mut self, mut rect: Rect) {
        if self.single_axis.horizontal {
            (rect.x, rect.width) = (self.floating.x, self.floating.width);
        }
        if self.single_axis.vertical {
            (rect.y, rect.height) = (self.floating.y, self.floating.height);
        }
        self.floating = rect;
    }
}

impl Stack {
    pub fn monitors(&self) -> &Monitors {
        &self.monitors
    }

    /// What panels leave of `area`, or all of it if they would leave nothing.
    pub fn work_area(&self, area: Rect) -> Rect {
        let mut free = self.shown().map(|entry| entry.hints.strut.leaves_of(area, self.screen.into()));
        free.try_fold(area, Rect::intersection).unwrap_or(area)
    }

    /// The area that a window's content is meant to have. It is a whole number of its app's pixels.
    pub fn rect(&self, entry: &Entry) -> Rect {
        let (mut rect, axes) = (entry.floating, entry.maximized_axes());
        if entry.fullscreen {
            rect = self.monitors.nearest(rect);
        } else if axes != Axes::default() {
            let full = self.decorations(entry).within(self.work_area(self.monitors.nearest(rect)));
            if axes.horizontal {
                (rect.x, rect.width) = (full.x, full.width);
            }
            if axes.vertical {
                (rect.y, rect.height) = (full.y, full.height);
            }
        }
        let stretch = self.stretch(entry);
        stretch.to_screen(stretch.to_app(rect))
    }

    /// Gives a new window its first place: where it asks, or else centred on its parent or on the primary monitor.
    pub fn place(&mut self, id: WindowId, size: Size, asked: Option<Point>) {
        let Some(entry) = self.get(id) else { return };
        let parent = entry.hints.parent.and_then(|parent| self.get(parent));
        let backdrop = parent.map_or_else(|| self.work_area(self.monitors.primary()), |parent| self.rect(parent));
        let decorations = entry.floating_decorations(self.scale);
        let size = placement::shrunk_to(self.screen, size, entry.hints.limits, decorations);
        let rect = match asked {
            Some(corner) => placement::on_screen(self.screen, Rect::at(corner, size), decorations),
            None => self.on_monitor(self.monitors.nearest(backdrop), placement::centred(size, backdrop), decorations),
        };
        self.set_floating(id, rect);
    }

    /// Moves and resizes a window as far as its limits and the screen allow.
    pub fn reshape(&mut self, id: WindowId, wanted: Rect) {
        let Some(size) = self.get(id).map(|entry| entry.accepted(wanted.size())) else { return };
        self.set_floating(id, placement::reachable(self.screen, Rect::at(wanted.origin(), size)));
    }

    /// Like [`Self::reshape`], but also off the screen. The user's focus brings it back.
    pub fn reshape_freely(&mut self, id: WindowId, wanted: Rect) {
        if let Some(entry) = self.get_mut(id) {
            let [x, y] = [wanted.x, wanted.y].map(|start| start.clamp(-MAX_OFFSET, MAX_OFFSET));
            entry.float_at(Rect::at(Point::new(x, y), entry.accepted(wanted.size())));
        }
    }

    /// Gives a window the same place on another monitor, counted from 0, as far as it fits there.
    pub fn move_to_monitor(&mut self, id: WindowId, monitor: usize) {
        let Some((entry, &to)) = self.get(id).zip(self.monitors.rects().get(monitor)) else { return };
        let (from, decorations) = (self.monitors.nearest(entry.floating), entry.floating_decorations(self.scale));
        if from == to {
            return;
        }
        let size = placement::shrunk_to(to.size(), entry.floating.size(), entry.hints.limits, decorations);
        let moved = Rect::at(entry.floating.moved_by(to.x - from.x, 0).origin(), size);
        self.set_floating(id, self.on_monitor(to, moved, decorations));
    }

    /// Maximises a window in these directions, or stops that, and leaves the other direction as it is.
    pub fn maximize_along(&mut self, id: WindowId, axes: Axes, on: bool) {
        let Some(entry) = self.get_mut(id) else { return };
        let now = entry.maximized_axes();
        let horizontal = if axes.horizontal { on } else { now.horizontal };
        let wanted = Axes { horizontal, vertical: if axes.vertical { on } else { now.vertical } };
        entry.maximized = wanted == Axes::BOTH;
        entry.single_axis = if entry.maximized { Axes::default() } else { wanted };
    }

    pub fn push_onto_screen(&mut self, id: WindowId) {
        let Some(entry) = self.get(id) else { return };
        self.set_floating(
            id,
            placement::on_screen(self.screen, entry.floating, entry.floating_decorations(self.scale)),
        );
    }

    /// Records the size that an app chose. A window that was wholly on the screen stays so.
    pub fn resized(&mut self, id: WindowId, size: Size) {
        let Some(entry) = self.get(id).filter(|entry| entry.floating.size() != size) else { return };
        let (screen, former, wanted) = (self.screen, entry.floating, Rect::at(entry.floating.origin(), size));
        let kept_with = |decorations: &Decorations| placement::on_screen(screen, former, *decorations) == former;
        let rect = match [entry.floating_decorations(self.scale), Decorations::default()].into_iter().find(kept_with) {
            Some(decorations) => placement::on_screen(screen, wanted, decorations),
            None => placement::reachable(screen, wanted),
        };
        self.set_floating(id, rect);
    }

    /// Moves, and if need be shrinks, every window onto other monitors.
    pub fn set_monitors(&mut self, monitors: Monitors) {
        let screen = monitors.screen();
        let former = std::mem::replace(&mut self.screen, screen);
        self.monitors = monitors;
        for entry in &mut self.entries {
            entry.restretch(Stretch::of_mode(entry.hints.mode, former), screen);
            entry.fit_onto(screen, self.scale);
        }
    }

    /// A window that no monitor would show goes onto the nearest.
    pub(super) fn set_floating(&mut self, id: WindowId, mut rect: Rect) {
        let Some(decorations) = self.get(id).map(|entry| entry.floating_decorations(self.scale)) else { return };
        if !self.monitors.show(rect) {
            rect = self.on_monitor(self.monitors.nearest(rect), rect, decorations);
        }
        self.get_mut(id).into_iter().for_each(|entry| entry.float_at(rect));
    }

    /// Moves content wholly onto a monitor. If it is too wide for that, it stays on the screen.
    fn on_monitor(&self, monitor: Rect, content: Rect, decorations: Decorations) -> Rect {
        let placed = placement::on_screen(monitor.size(), content.moved_by(-monitor.x, 0), decorations);
        placement::on_screen(self.screen, placed.moved_by(monitor.x, 0), decorations)
    }
}
