//! A place given in coordinates.

use diorama_compositor::{Scene, Window};
use diorama_geometry::{Point, Rect};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Target, WindowRef};
use crate::call::Call;
use crate::{Code, Result};

/// A point, and the window that must get the input.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub(crate) struct Position {
    /// In screenshot pixels.
    pub x: Option<i32>,
    pub y: Option<i32>,
    /// An id, or a regex on title and app_id. It is raised first, and input that would miss it is refused.
    pub window: Option<WindowRef>,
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
    pub async fn target(&self, call: &Call) -> Result<Target> {
        let display = call.display()?;
        let named = WindowRef::awaited_if(self.window.as_ref(), call).await?;
        // A dry run sends nothing that would find a dead display out.
        let scene = if call.is_dry_run() { display.scene().await?.into() } else { display.compositor.last_scene() };
        let point = self.point()?.map(|point| self.on_screen(point, named.as_ref(), &scene)).transpose()?;
        // A dry run raises nothing, so all that it can tell is whether the window lies at the point.
        if let (Some(point), Some(window), true) = (point, &named, call.is_dry_run()) {
            let parts = scene.layers.iter().filter(|layer| layer.window == Some(window.id)).map(|layer| layer.rect);
            if !parts.chain([window.rect]).any(|part| part.contains(point)) {
                let by = scene.window_at(point).map(|other| other.id);
                return Err(diorama_compositor::Error::Covered { aim: window.id, by }.into());
            }
        }
        let under = named.clone().or_else(|| scene.window_at(point.unwrap_or(scene.pointer)).cloned());
        if let Some(window) = &under {
            call.policy.allow_window(display, &scene, window)?;
        }
        Ok(Target { point, named, under, label: None })
    }
}
