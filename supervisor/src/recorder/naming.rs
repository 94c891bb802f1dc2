//! The arguments by which a step names what a person has pointed at.

use diorama_compositor::Window;
use diorama_display::Pointed;
use diorama_geometry::Point;
use serde_json::{Value, json};

use crate::export::WindowNames;
use crate::properties::Object;
use crate::viewing::Viewer;

pub(crate) struct Naming<'a> {
    names: WindowNames<'a>,
    windows: &'a [Window],
}

impl<'a> Naming<'a> {
    pub fn new(viewer: &'a Viewer, windows: &'a [Window]) -> Self {
        Self { names: WindowNames::among(viewer.supervisor.secrets(), &viewer.display, windows.iter()), windows }
    }

    /// A pattern that matches this window alone, or else its id.
    pub fn window(&self, window: &Window) -> String {
        self.names.unique_pattern(window, self.windows).unwrap_or_else(|| window.id.to_string())
    }

    pub fn locator(&self, pointed: &Pointed) -> Option<Object> {
        let mut locator = object(json!(pointed.locator.as_ref()?));
        if let Some(window) = locator.get_mut("window") {
            *window = self.window(&pointed.window).into();
        }
        Some(locator)
    }

    /// It counts from the window's corner, since a display of another size puts the window elsewhere.
    pub fn position(&self, window: &Window, point: Point) -> Object {
        let (x, y) = (point.x - window.rect.x, point.y - window.rect.y);
        object(json!({"x": x, "y": y, "relative": true, "window": self.window(window)}))
    }
}

pub(super) fn object(value: Value) -> Object {
    if let Value::Object(object) = value { object } else { Object::new() }
}
