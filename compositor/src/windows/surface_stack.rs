//! The surface stack: what is on the screen, in order. Drawing, hit testing and the scene all read it, so they agree.

use diorama_geometry::{Point, Rect};
use smithay::backend::renderer::utils::with_renderer_surface_state;
use smithay::desktop::WindowSurfaceType;
use smithay::desktop::utils::under_from_surface_tree;
use smithay::utils::Rectangle;
use smithay::wayland::compositor::get_children;
use wayland_server::protocol::wl_surface::WlSurface;

use super::decorations::{Decorations, Part};
use super::placement;
use super::shape::Shape;
use super::stack::{Entry, Visibility};
use super::stretch::Stretch;
use crate::display::State;
use crate::protocols::surface::{content_area, from_logical_rect, has_buffer, to_logical_point};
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
    shape: Shape,
    /// The surface is X11's root, of which only the layer's rect belongs to this.
    pub is_in_root: bool,
    /// Only a window in the root is on the screen before it is painted.
    pub is_painted: bool,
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
        let layer = Layer::new(Rect::at(corner, content.size()), window, kind);
        has_buffer(&surface).then(|| Self::plain(surface, origin, layer, shell))
    }

    fn in_root(root: WlSurface, layer: Layer, stretch: Stretch) -> Self {
        Self { stretch, is_in_root: true, ..Self::plain(root, Point::default(), layer, Shell::X11) }
    }

    fn plain(surface: WlSurface, origin: Point, layer: Layer, shell: Shell) -> Self {
        let (decorations, stretch, shape) = Default::default();
        Self { surface, origin, layer, shell, decorations, stretch, shape, is_in_root: false, is_painted: true }
    }

    /// Whether both are the same window or popup, wherever it was then.
    pub fn is(&self, other: &Self) -> bool {
        let is_same_layer = (self.layer.window, self.layer.kind) == (other.layer.window, other.layer.kind);
        self.surface == other.surface && (is_same_layer || !self.is_in_root)
    }

    /// Whether the root's picture shows it just as it is to be drawn.
    pub fn is_as_in_root(&self) -> bool {
        self.is_in_root && self.is_painted
    }

    /// The parts of the screen that show it, or `None` if all of its surface is drawn.
    pub fn drawn_parts(&self) -> Option<Vec<Rect>> {
        let content = self.layer.rect;
        let on_screen =
            |&part: &Rect| self.stretch.to_screen(part).moved_by(content.x, content.y).intersection(content);
        let shaped = self.shape.drawn.as_ref().map(|parts| parts.iter().filter_map(on_screen).collect());
        shaped.or_else(|| self.is_in_root.then(|| vec![content]))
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

    /// Where its own subsurfaces show on the screen.
    pub fn subsurfaces(&self) -> Vec<Rect> {
        let view = |child: &WlSurface| with_renderer_surface_state(child, |state| state.view()).flatten();
        let rects = get_children(&self.surface)
            .into_iter()
            .filter(|child| *child != self.surface)
            .filter_map(|child| view(&child));
        rects
            .map(|view| from_logical_rect(Rectangle::new(view.offset, view.dst)).moved_by(self.origin.x, self.origin.y))
            .collect()
    }

    pub fn layers(&self) -> impl Iterator<Item = Layer> + use<> {
        layers_of(self.layer, self.decorations)
    }

    /// Whether its surface or its decorations do.
    pub fn takes_pointer_at(&self, point: Point) -> bool {
        self.part_at(point).is_some() || self.hit(point).is_some()
    }

    pub fn part_at(&self, point: Point) -> Option<Part> {
        self.decorations.part_at(self.layer.rect, point)
    }

    pub fn hit(&self, point: Point) -> Option<Hit> {
        let content = self.layer.rect;
        let within = Point::new(point.x.saturating_sub(content.x), point.y.saturating_sub(content.y));
        if !self.shape.takes_pointer_at(self.stretch.point_to_app(within))
            || self.is_in_root && !content.contains(point)
        {
            return None;
        }
        let (point, origin) = (to_logical_point(self.unstretched(point)).to_f64(), to_logical_point(self.origin));
        let (surface, origin) = under_from_surface_tree(&self.surface, point, origin, WindowSurfaceType::ALL)?;
        Some(Hit { surface, origin: Point::new(origin.x, origin.y), stacked: self.clone() })
    }
}

/// A window's own layer, and then that of its decorations if it has any.
pub fn layers_of(content: Layer, decorations: Decorations) -> impl Iterator<Item = Layer> {
    let frame = Layer { rect: decorations.around(content.rect), kind: LayerKind::Frame, ..content };
    std::iter::once(content).chain((!decorations.is_none()).then_some(frame))
}

impl State {
    /// Topmost first. Popups are above all windows.
    pub fn surface_stack(&self) -> Vec<StackedSurface> {
        let entries = self.windows.stack.entries().iter().filter(|entry| self.occupies_screen(entry));
        let windows = entries.filter_map(|entry| self.stacked_window(entry));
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
        self.surface_stack().into_iter().find(|stacked| stacked.takes_pointer_at(point))
    }

    /// How a window is drawn, or would be if it were not minimised or on another workspace.
    pub fn stacked_window(&self, entry: &Entry) -> Option<StackedSurface> {
        let (stack, surface) = (&self.windows.stack, self.surface_of(entry.id)?);
        let layer = Layer::new(stack.rect(entry), Some(entry.id), LayerKind::Content);
        let stacked = match self.windows.x11_window(entry.id) {
            Some(window) => self.stacked_x11(surface, layer, stack.stretch(entry), &window.shape)?,
            None => StackedSurface::new(surface, layer.rect.origin(), layer.window, layer.kind, Shell::Wayland)?,
        };
        let is_painted = entry.visibility != Visibility::Unpainted;
        Some(StackedSurface { decorations: stack.decorations(entry), is_painted, ..stacked })
    }

    /// A surface of its own decides the layer's size, since it follows a resize only later.
    fn stacked_x11(&self, surface: WlSurface, layer: Layer, stretch: Stretch, shape: &Shape) -> Option<StackedSurface> {
        let stacked = if self.is_rootful() {
            StackedSurface::in_root(surface, layer, stretch)
        } else {
            StackedSurface::new(surface, layer.rect.origin(), layer.window, layer.kind, Shell::X11)?.stretched(stretch)
        };
        let layer = Layer { is_shaped: shape.drawn.is_some(), ..stacked.layer };
        Some(StackedSurface { layer, shape: shape.clone(), ..stacked })
    }

    fn stacked_x11_popups(&self) -> impl Iterator<Item = StackedSurface> {
        self.windows.x11_popups.iter().filter(|popup| self.windows.shows_x11_popup(popup)).filter_map(|popup| {
            let (owner, stack) = (popup.owner.filter(|&owner| self.windows.is_x11(owner)), &self.windows.stack);
            let (surface, screen) = (self.x11_root().or_else(|| self.x11_surface(popup.surface))?, stack.screen());
            let stretch = Stretch::of_mode(popup.mode, screen);
            let mut rect = stretch.to_screen(popup.rect);
            // Wine 8 fits its menus onto the monitor as it was before the switch.
            if popup.mode.is_some() && !self.is_rootful() && Rect::from(screen).contains(popup.rect.origin()) {
                rect = placement::on_screen(screen, rect, Decorations::default());
            }
            self.stacked_x11(surface, Layer::new(rect, owner, LayerKind::Popup), stretch, &popup.shape)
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
