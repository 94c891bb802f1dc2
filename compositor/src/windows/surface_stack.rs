//! What is on the screen, in order. Drawing, hit testing and the scene all read this one list, so they agree.

use diorama_geometry::{Point, Rect};
use smithay::desktop::WindowSurfaceType;
use smithay::desktop::utils::under_from_surface_tree;
use wayland_server::protocol::wl_surface::WlSurface;

use super::placement;
use super::stack::Entry;
use super::stretch::Stretch;
use super::trim::{Part, Trim};
use crate::display::State;
use crate::protocols::surface::{content_area, has_buffer, to_logical_point};
use crate::{Layer, LayerKind, Shell, WindowId};

/// A window or a popup: a surface with its subsurfaces, at a place on the screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub surface: WlSurface,
    /// The corner of the surface, which lies outside the layer's rect if there is a shadow.
    pub origin: Point,
    pub layer: Layer,
    pub shell: Shell,
    pub trim: Trim,
    /// From the surface's pixels to the screen's, both counted from `origin`.
    pub stretch: Stretch,
}

/// The surface or subsurface that takes the pointer at some point.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub surface: WlSurface,
    pub origin: Point,
    pub sheet: Sheet,
}

impl Sheet {
    fn new(surface: WlSurface, corner: Point, window: Option<WindowId>, kind: LayerKind, shell: Shell) -> Option<Self> {
        let content = content_area(&surface);
        let origin = Point::new(corner.x.saturating_sub(content.x), corner.y.saturating_sub(content.y));
        let layer = Layer { rect: Rect::at(corner, content.size()), window, kind };
        let (trim, stretch) = Default::default();
        has_buffer(&surface).then_some(Self { surface, origin, layer, shell, trim, stretch })
    }

    /// Only X11 surfaces are stretched, and they have neither shadows nor subsurfaces.
    fn stretched(self, stretch: Stretch) -> Self {
        let (own, size) = (self.layer.rect.size(), stretch.to_screen(self.layer.rect).size());
        let layer = Layer { rect: Rect::at(self.layer.rect.origin(), size), ..self.layer };
        Self { layer, stretch: Stretch::new(own, size), ..self }
    }

    /// Where the app's pixel that shows at a point would be, were it not stretched.
    pub fn unstretched(&self, point: Point) -> Point {
        let Point { x, y } = self.origin;
        let within = self.stretch.point_to_app(Point::new(point.x.saturating_sub(x), point.y.saturating_sub(y)));
        Point::new(x.saturating_add(within.x), y.saturating_add(within.y))
    }

    /// Its own, and then its frame's if it has one.
    pub fn layers(&self) -> impl Iterator<Item = Layer> + use<> {
        let frame = Layer { rect: self.trim.around(self.layer.rect), kind: LayerKind::Frame, ..self.layer };
        std::iter::once(self.layer).chain((!self.trim.is_none()).then_some(frame))
    }

    fn part_at(&self, point: Point) -> Option<Part> {
        self.trim.part_at(self.layer.rect, point)
    }

    fn hit(&self, point: Point) -> Option<Hit> {
        let (point, origin) = (to_logical_point(self.unstretched(point)).to_f64(), to_logical_point(self.origin));
        let (surface, origin) = under_from_surface_tree(&self.surface, point, origin, WindowSurfaceType::ALL)?;
        Some(Hit { surface, origin: Point::new(origin.x, origin.y), sheet: self.clone() })
    }
}

impl State {
    /// Topmost first. Popups are above all windows.
    pub fn sheets(&self) -> Vec<Sheet> {
        let windows = self.windows.stack.shown().filter_map(|entry| self.window_sheet(entry));
        self.x11_popup_sheets().chain(self.wayland_popup_sheets()).chain(windows).collect()
    }

    pub fn hit(&self, point: Point) -> Option<Hit> {
        self.sheet_at(point).filter(|sheet| sheet.part_at(point).is_none())?.hit(point)
    }

    /// The part of a title bar or border that shows at a point, and whose it is.
    pub fn trim_at(&self, point: Point) -> Option<(WindowId, Part)> {
        let sheet = self.sheet_at(point)?;
        sheet.layer.window.zip(sheet.part_at(point))
    }

    pub fn window_at(&self, point: Point) -> Option<WindowId> {
        self.sheet_at(point)?.layer.window
    }

    pub fn sheet_at(&self, point: Point) -> Option<Sheet> {
        self.sheets().into_iter().find(|sheet| sheet.part_at(point).is_some() || sheet.hit(point).is_some())
    }

    /// How a window is drawn, or would be if it were not minimised or on another workspace.
    pub fn window_sheet(&self, entry: &Entry) -> Option<Sheet> {
        let corner = self.windows.stack.rect(entry).origin();
        let shell = if self.windows.is_x11(entry.id) { Shell::X11 } else { Shell::Wayland };
        let sheet = Sheet::new(self.surface_of(entry.id)?, corner, Some(entry.id), LayerKind::Content, shell)?;
        Some(Sheet { trim: self.windows.stack.trim(entry), ..sheet }.stretched(self.windows.stack.stretch(entry)))
    }

    fn x11_popup_sheets(&self) -> impl Iterator<Item = Sheet> {
        self.windows.x11_popups.iter().filter_map(|popup| {
            let owner = popup.owner.filter(|&owner| self.windows.is_x11(owner));
            let stack = &self.windows.stack;
            if owner.and_then(|owner| stack.get(owner)).is_some_and(|entry| !stack.is_here(entry)) {
                return None;
            }
            let (surface, screen) = (self.x11_surface(popup.surface)?, stack.screen());
            let stretch = Stretch::of_mode(popup.mode, screen);
            let mut place = stretch.to_screen(Rect::at(popup.origin, content_area(&surface).size()));
            // Wine 8 fits its menus onto the monitor as it was before the switch.
            if popup.mode.is_some() && Rect::from(screen).contains(popup.origin) {
                place = placement::on_screen(screen, place, Trim::default());
            }
            Some(Sheet::new(surface, place.origin(), owner, LayerKind::Popup, Shell::X11)?.stretched(stretch))
        })
    }

    fn wayland_popup_sheets(&self) -> impl Iterator<Item = Sheet> {
        let newest_first = self.protocols.xdg_shell.popup_surfaces().iter().rev();
        newest_first.filter(|popup| popup.alive()).filter_map(|popup| {
            let (owner, corner) = self.anchor_of(popup.wl_surface())?;
            self.windows.stack.shown().find(|entry| entry.id == owner)?;
            Sheet::new(popup.wl_surface().clone(), corner, Some(owner), LayerKind::Popup, Shell::Wayland)
        })
    }
}
