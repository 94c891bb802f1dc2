//! One thing that a person did, with the screen as it was before.

use diorama_accessibility::Role;
use diorama_compositor::{Button, Scene};
use diorama_display::{Capture, Observation};
use diorama_geometry::Point;

use super::menus::MenuChain;

pub(crate) enum Gesture {
    Click {
        press: Pressed,
        menus: Option<MenuChain>,
    },
    /// From the press to the release.
    Drag {
        press: Pressed,
        route: Vec<Point>,
    },
    Scroll {
        seen: Option<Box<Observation>>,
        point: Point,
        notches: Point,
        modifiers: Vec<String>,
    },
    Text(Box<Typed>),
    Key {
        combo: String,
        scene: Scene,
        pastes_password: bool,
    },
    Clipboard(String),
}

pub(crate) struct Pressed {
    /// `None` for a further press of a double click, which has the screen of the first.
    pub seen: Option<Box<Observation>>,
    pub point: Point,
    pub button: Button,
    pub modifiers: Vec<String>,
}

pub(crate) struct Typed {
    pub text: String,
    pub before: Capture,
    /// The role of the control that took the text, if the app exposes it.
    pub role: Option<Role>,
    /// The screen once it had been typed.
    pub after: Capture,
}
