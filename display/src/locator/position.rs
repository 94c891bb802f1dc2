//! A place given in coordinates.

use diorama_compositor::{Scene, Window};
use diorama_error::{Code, Result};
use diorama_geometry::{Point, Rect};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Target;
use crate::view::View;
use crate::window_selector::WindowSelector;

/// A point, and the window that must get the input.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Position {
    /// In screenshot pixels.
    pub x: Option<i32>,
    pub y: Option<i32>,
    /// An id, or a regex on title and app_id. It is raised first, and input that would miss it is refused.
    pub window: Option<WindowSelector>,
    /// Count points from the window's corner.
    #[serde(default)]
    pub relative: bool,
}

impl Position {
    pub fn point(&self) -> Result<Option<Point>> {
        if self.relative && self.window.is_none() {
            return Err(Code::InvalidArgument.because("`relative` counts from a window: give `window` too."));
        }
        match (self.x, self.y) {
            (Some(x), Some(y)) => Ok(Some(Point::new(x, y))),
            (None, None) => Ok(None),
            _ => Err(Code::InvalidArgument.because("Give both `x` and `y`.")),
        }
    }

    /// Where a point that the caller gave is on the screen.
    pub fn on_screen(&self, point: Point, window: Option<&Window>, scene: &Scene) -> Result<Point> {
        let origin = window.filter(|_| self.relative).map(|window| window.rect.origin()).unwrap_or_default();
        let point = Point::new(point.x.saturating_add(origin.x), point.y.saturating_add(origin.y));
        if !Rect::from(scene.size).contains(point) {
            return Err(Code::InvalidArgument.because(format!("{point} is off the screen, which is {}.", scene.size)));
        }
        Ok(point)
    }

    /// Waits for the window, if one is named. Without a point the pointer stays where it is.
    pub async fn resolve(&self, view: View<'_>) -> Result<Target> {
        let named = view.await_window_if(self.window.as_ref()).await?;
        // A dry run makes no later request that would notice a dead display.
        let scene = if view.dry_run { view.scene().await?.into() } else { view.screen.last_scene() };
        let point = self.point()?.map(|point| self.on_screen(point, named.as_ref(), &scene)).transpose()?;
        // A dry run raises nothing, so all that it can check is that the window lies at the point.
        if let (Some(point), Some(window), true) = (point, &named, view.dry_run) {
            let parts = scene.layers.iter().filter(|layer| layer.window == Some(window.id)).map(|layer| layer.rect);
            if !parts.chain([window.rect]).any(|part| part.contains(point)) {
                let by = scene.window_at(point).map(|other| other.id);
                return Err(diorama_compositor::Error::Covered { intended: window.id, by }.into());
            }
        }
        let window = named.clone().or_else(|| scene.window_at(point.unwrap_or(scene.pointer)).cloned());
        window.iter().try_for_each(|window| view.allow_window(&scene, window))?;
        Ok(Target { point, raise: named, window, element: None })
    }
}
