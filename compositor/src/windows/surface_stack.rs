//! The surface stack: what is on the screen, in order. Drawing, hit testing and the scene all read it, so they agree.

use diorama_geometry::{Point, Rect};
use smithay::desktop::WindowSurfaceType;
use smithay::desktop::utils::under_from_surface_tree;
use wayland_server::protocol::wl_surface::WlSurface;

use super::decorations::{Decorations, Part};
use super::placement;
use super::stack::Entry;
use super::stretch::Stretch;
use crate::display::State;
use crate::protocols::surface::{content_area, has_buffer, to_logical_point};
use crate::{Layer, LayerKind, Shell, WindowId};

/// A window or a popup: a surface with its subsurfaces, at a place on the screen.
#[derive(Clone, Debug, PartialEq)]
pub struct StackedSurface {
    pub surface: WlSurface,
    /// The corner of the surface, which lies outside the layer's rect if there is a shadow.
    pub origin: Point,
    pub layer: Layer,
    pub shell: Shell,
    pub decorations: Decorations,
    /// From the surface's pixels to the screen's, both counted from `origin`.
    pub stretch: Stretch,
}

/// The surface or subsurface that takes the pointer at some point.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub surface: WlSurface,
    pub origin: Point,
    pub stacked: StackedSurface,
}

impl StackedSurface {
    fn new(surface: WlSurface, corner: Point, window: Option<WindowId>, kind: LayerKind, shell: Shell) -> Option<Self> {
        let content = content_area(&surface);
        let origin = Point::new(corner.x.saturating_sub(content.x), corner.y.saturating_sub(content.y));
        let layer = Layer { rect: Rect::at(corner, content.size()), window, kind };
        let (decorations, stretch) = Default::default();
        has_buffer(&surface).then_some(Self { surface, origin, layer, shell, decorations, stretch })
    }

    /// Only X11 surfaces are stretched, and they have neither shadows nor subsurfaces.
    fn stretched(self, stretch: Stretch) -> Self {
        let (own, size) = (self.layer.rect.size(), stretch.to_screen(self.layer.rect).size());
        let layer = Layer { rect: Rect::at(self.layer.rect.origin(), size), ..self.layer };
        Self { layer, stretch: Stretch::new(own, size), ..self }
    }

    /// Maps a screen point to where the app's pixel under it would be without the stretch.
    pub fn unstretched(&self, point: Point) -> Point {
        let Point { x, y } = self.origin;
        let within = self.stretch.point_to_app(Point::new(point.x.saturating_sub(x), point.y.saturating_sub(y)));
        Point::new(x.saturating_add(within.x), y.saturating_add(within.y))
    }

    /// Its own layer, and then that of its decorations if it has any.
    pub fn layers(&self) -> impl Iterator<Item = Layer> + use<> {
        let frame = Layer { rect: self.decorations.around(self.layer.rect), kind: LayerKind::Frame, ..self.layer };
        std::iter::once(self.layer).chain((!self.decorations.is_none()).then_some(frame))
    }

    fn part_at(&self, point: Point) -> Option<Part> {
        self.decorations.part_at(self.layer.rect, point)
    }

    fn hit(&self, point: Point) -> Option<Hit> {
        let (point, origin) = (to_logical_point(self.unstretched(point)).to_f64(), to_logical_point(self.origin));
        let (surface, origin) = under_from_surface_tree(&self.surface, point, origin, WindowSurfaceType::ALL)?;
        Some(Hit { surface, origin: Point::new(origin.x, origin.y), stacked: self.clone() })
    }
}

impl State {
    /// Topmost first. Popups are above all windows.
    pub fn surface_stack(&self) -> Vec<StackedSurface> {
        let windows = self.windows.stack.shown().filter_map(|entry| self.stacked_window(entry));
        self.stacked_x11_popups().chain(self.stacked_wayland_popups()).chain(windows).collect()
    }

    pub fn hit(&self, point: Point) -> Option<Hit> {
        self.stacked_at(point).filter(|stacked| stacked.part_at(point).is_none())?.hit(point)
    }

    /// The part of a title bar or border that is visible at a point, and its window.
    pub fn decoration_at(&self, point: Point) -> Option<(WindowId, Part)> {
        let stacked = self.stacked_at(point)?;
        stacked.layer.window.zip(stacked.part_at(point))
    }

    pub fn window_at(&self, point: Point) -> Option<WindowId> {
        self.stacked_at(point)?.layer.window
    }

    pub fn stacked_at(&self, point: Point) -> Option<StackedSurface> {
        self.surface_stack()
            .into_iter()
            .find(|stacked| stacked.part_at(point).is_some() || stacked.hit(point).is_some())
    }

    /// How a window is drawn, or would be if it were not minimised or on another workspace.
    pub fn stacked_window(&self, entry: &Entry) -> Option<StackedSurface> {
        let corner = self.windows.stack.rect(entry).origin();
        let shell = if self.windows.is_x11(entry.id) { Shell::X11 } else { Shell::Wayland };
        let stacked =
            StackedSurface::new(self.surface_of(entry.id)?, corner, Some(entry.id), LayerKind::Content, shell)?;
        Some(
            StackedSurface { decorations: self.windows.stack.decorations(entry), ..stacked }
                .stretched(self.windows.stack.stretch(entry)),
        )
    }

    fn stacked_x11_popups(&self) -> impl Iterator<Item = StackedSurface> {
        self.windows.x11_popups.iter().filter_map(|popup| {
            let owner = popup.owner.filter(|&owner| self.windows.is_x11(owner));
            let stack = &self.windows.stack;
            if owner.and_then(|owner| stack.get(owner)).is_some_and(|entry| !stack.is_on_shown_workspace(entry)) {
                return None;
            }
            let (surface, screen) = (self.x11_surface(popup.surface)?, stack.screen());
            let stretch = Stretch::of_mode(popup.mode, screen);
            let mut place = stretch.to_screen(Rect::at(popup.origin, content_area(&surface).size()));
            // Wine 8 fits its menus onto the monitor as it was before the switch.
            if popup.mode.is_some() && Rect::from(screen).contains(popup.origin) {
                place = placement::on_screen(screen, place, Decorations::default());
            }
            Some(StackedSurface::new(surface, place.origin(), owner, LayerKind::Popup, Shell::X11)?.stretched(stretch))
        })
    }

    fn stacked_wayland_popups(&self) -> impl Iterator<Item = StackedSurface> {
        let newest_first = self.protocols.xdg_shell.popup_surfaces().iter().rev();
        newest_first.filter(|popup| popup.alive()).filter_map(|popup| {
            let (owner, corner) = self.anchor_of(popup.wl_surface())?;
            self.windows.stack.shown().find(|entry| entry.id == owner)?;
            StackedSurface::new(popup.wl_surface().clone(), corner, Some(owner), LayerKind::Popup, Shell::Wayland)
        })
    }
}
