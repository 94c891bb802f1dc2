//! What a caller asks for: which window, how much of its tree, and what to do to a control.

use diorama_compositor::{Scene, Stretch, Window};
use diorama_error::{Code, Error};
use diorama_geometry::Point;
use diorama_process::Processes;

use crate::vocabulary::Action;

/// A window to read, and where to find out more about it.
#[derive(Clone, Copy)]
pub struct WindowContext<'a> {
    pub processes: &'a Processes,
    pub scene: &'a Scene,
    pub window: &'a Window,
    pub stretch: Stretch,
}

/// How much of a tree is needed. A reader may give more.
#[derive(Clone, Copy)]
pub struct Scope {
    pub extent: Extent,
    /// False if the caller can do with pixels alone. Then no bus is started for an app that is not known to use it.
    pub is_required: bool,
    /// The caller needs no cells of a spreadsheet, which take longer to read than the rest of its window.
    pub skips_sheets: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Extent {
    /// The window's own node.
    Window,
    /// The controls that lie at one point.
    At(Point),
    InView,
    /// Also the controls that are scrolled out of view, but not those of a closed menu or another tab.
    WithScrolledAway,
}

#[derive(Clone)]
pub enum Interaction {
    Invoke(Action),
    Set(String),
    ScrollIntoView,
    Focus,
}

pub(crate) fn unresponsive() -> Error {
    Code::Unresponsive.because("The app does not answer. It may still act on this: look before trying again.")
}
