//! Converts an app's coordinates to screen pixels.
//!
//! A Wayland app does not know its windows' positions, and a scaled app has its own units. Comparing the app's
//! rectangle for a whole window with the compositor's gives the origin and scale of everything in it.

use diorama_compositor::{LayerKind, Shell};
use diorama_geometry::{Point, Rect};
use diorama_toolkit::Quirks;

use super::clip::is_within;
use crate::WindowContext;

/// Besides the display's scale, an app may have one of its own. Those come in steps of a quarter.
const SCALE_STEPS: f64 = 4.0;
/// The rounding error allowed between two measurements of one window, in the app's units.
const ROUNDING: f64 = 2.0;
/// The most that a shadow or a border adds to the width or the height of a menu, in the app's units.
const MENU_MARGIN: f64 = 32.0;
/// The most that a shadow adds to a popover. The shadow of libadwaita's adds 46.
const POPOVER_MARGIN: f64 = 96.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    /// A point in the app's units, and the same on the screen.
    from: Point,
    to: Point,
    scale: f64,
    /// Whether the app's window had the shape of the compositor's.
    pub is_exact: bool,
}

impl Transform {
    pub fn of_window(extents: Rect, context: WindowContext, quirks: Quirks) -> Self {
        let (content, corner) = (context.window.rect, context.window.surface_origin);
        // GTK3 counts its shadow as a part of the window. The shadow is as wide on the right as on the left.
        let shadow = content.x.saturating_sub(corner.x);
        let surface = Rect::from_edges(corner.x, corner.y, content.right().saturating_add(shadow), content.bottom());
        let fits = [content, surface].map(|drawn| Self::over(extents, drawn, context.scene.scale.factor()));
        // On X11, GTK 3 counts the title bar and border that we draw.
        let mut layers = context.scene.layers.iter();
        let frame = layers.find(|layer| layer.kind == LayerKind::Frame && layer.window == Some(context.window.id));
        let on_frame = frame.map(|frame| (Self::over(extents, frame.rect, context.scene.scale.factor()), frame.rect));
        let is_congruent = |fit: Self, drawn: Rect| {
            fit.is_exact && fit.apply(extents).height.abs_diff(drawn.height) <= (ROUNDING * fit.scale) as u32
        };
        match fits {
            [on_content, _] if is_congruent(on_content, content) => on_content,
            _ if let Some((fit, _)) = on_frame.filter(|&(fit, frame)| is_congruent(fit, frame)) => fit,
            [_, on_surface] if on_surface.is_exact => on_surface,
            [on_content, _] if quirks.overstates_shadowed_windows && shadow > 0 => on_content,
            [on_content, _] if quirks.omits_window_border => on_content.centred_on(extents, content),
            // While a window is being resized, the app and the compositor disagree for a moment.
            [on_content, _] if context.window.shell == Shell::Wayland => on_content,
            [on_content, _] => Self { to: on_content.scaled(extents.origin()), ..on_content },
        }
    }

    fn over(extents: Rect, drawn: Rect, display_scale: f64) -> Self {
        let ratio = f64::from(drawn.width) / f64::from(extents.width);
        let own_scale = ((ratio * SCALE_STEPS).round() / SCALE_STEPS).max(1.0);
        let scale = if (display_scale - ratio).abs() < (own_scale - ratio).abs() { display_scale } else { own_scale };
        let is_exact = (f64::from(drawn.width) / scale - f64::from(extents.width)).abs() <= ROUNDING;
        Self { from: extents.origin(), to: drawn.origin(), scale, is_exact }
    }

    /// The transform inside the window's open menu of this size, and that menu's rect.
    pub fn of_popup(self, extents: Rect, context: WindowContext) -> Option<(Self, Rect)> {
        let reported = self.apply(extents);
        let size_error =
            |drawn: &Rect| drawn.width.abs_diff(reported.width).max(drawn.height.abs_diff(reported.height));
        let distance = |drawn: &Rect| drawn.x.abs_diff(reported.x).saturating_add(drawn.y.abs_diff(reported.y));
        let fitting = popups(context).filter(|drawn| f64::from(size_error(drawn)) <= MENU_MARGIN * self.scale);
        let drawn = fitting.min_by_key(|drawn| size_error(drawn).saturating_add(distance(drawn)))?;
        if is_within(reported, drawn) || is_within(drawn, reported) {
            return Some((self, drawn));
        }
        Some((self.centred_on(extents, drawn), drawn))
    }

    /// Places a popover, whose reported position is meaningless and whose size includes its shadow. It was opened
    /// after the `enclosing` ones.
    pub fn of_popover(self, extents: Rect, enclosing: usize, context: WindowContext) -> Option<(Self, Rect)> {
        let reported = self.apply(extents);
        let margins = -MENU_MARGIN..=POPOVER_MARGIN;
        let fits = |own: u32, drawn: u32| margins.contains(&((f64::from(own) - f64::from(drawn)) / self.scale));
        let mut oldest_first = popups(context).rev().skip(enclosing);
        let drawn =
            oldest_first.find(|drawn| fits(reported.width, drawn.width) && fits(reported.height, drawn.height))?;
        Some((self.centred_on(extents, drawn), drawn))
    }

    pub fn centred_on(self, extents: Rect, drawn: Rect) -> Self {
        Self { from: extents.center(), to: drawn.center(), ..self }
    }

    /// For controls that lie this much further right and down than they say.
    pub fn moved_by(self, dx: i32, dy: i32) -> Self {
        Self { from: Point::new(self.from.x.saturating_sub(dx), self.from.y.saturating_sub(dy)), ..self }
    }

    /// Chromium reports its own controls in scaled units and a page's in pixels. Such a page is wider than its
    /// container by exactly the scale.
    pub fn of_page(self, page: Rect, container: Rect) -> Self {
        let is_in_pixels = (f64::from(page.width) / self.scale - f64::from(container.width)).abs() <= ROUNDING;
        if is_in_pixels { Self { from: self.scaled(self.from), scale: 1.0, ..self } } else { self }
    }

    /// Where one toolkit's controls lie inside another's, each has an origin of its own. The outermost control of the
    /// inner one covers its container exactly, whatever position it gives.
    pub fn of_nested(self, extents: Rect, container: Rect) -> Self {
        let is_covering = fills(extents, container) && fills(container, extents);
        if is_covering { Self { from: extents.origin(), to: self.apply(container).origin(), ..self } } else { self }
    }

    fn scaled(self, point: Point) -> Point {
        Point::new((f64::from(point.x) * self.scale).round() as i32, (f64::from(point.y) * self.scale).round() as i32)
    }

    pub fn apply(self, extents: Rect) -> Rect {
        let on_screen = |x: i32, y: i32| {
            let offset = self.scaled(Point::new(x.saturating_sub(self.from.x), y.saturating_sub(self.from.y)));
            Point::new(self.to.x.saturating_add(offset.x), self.to.y.saturating_add(offset.y))
        };
        let (first, last) = (on_screen(extents.x, extents.y), on_screen(extents.right(), extents.bottom()));
        Rect::from_edges(first.x, first.y, last.x, last.y)
    }

    /// Converts a screen point to the app's units.
    pub fn to_app(self, point: Point) -> Point {
        let back = Self { from: self.to, to: self.from, scale: self.scale.recip(), ..self };
        back.apply(Rect::new(point.x, point.y, 0, 0)).origin()
    }
}

/// Whether a control is at least as large as its container.
pub(super) fn fills(extents: Rect, container: Rect) -> bool {
    let reaches = |own: u32, other: u32| f64::from(own) + ROUNDING >= f64::from(other);
    reaches(extents.width, container.width) && reaches(extents.height, container.height)
}

/// Where the window's open menus are, newest first.
pub(super) fn popups(context: WindowContext<'_>) -> impl DoubleEndedIterator<Item = Rect> {
    let is_its = move |window: Option<_>| window.is_none_or(|id| id == context.window.id);
    context.scene.popups().filter(move |layer| is_its(layer.window)).map(|layer| layer.rect)
}
