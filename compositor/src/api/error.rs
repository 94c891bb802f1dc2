//! What can go wrong with a request.

use diorama_geometry::Point;

use crate::{Window, WindowId};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is a whole sentence for the user.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("The display has ended: {0}.")]
    Gone(String),
    #[error("The display could not start: {0}.")]
    Start(String),
    #[error("There is no window {0}; it may have closed.")]
    NoWindow(WindowId),
    #[error("No window has the keyboard focus, so keys would go nowhere.")]
    NoFocus,
    #[error("The point {0} is off the screen.")]
    OffScreen(Point),
    #[error("An app has locked the pointer, so it has no position; move it with dx and dy.")]
    PointerLocked,
    #[error("The input is meant for {aim}, but would land on {}. `windows` tells where each is.", obstacle(*by))]
    Covered { aim: WindowId, by: Option<WindowId> },
    #[error("The input would reach {}, which is blocked.", .0.id)]
    Blocked(Box<Window>),
    #[error("{0}")]
    Unresponsive(String),
    #[error("The character U+{:04X} cannot be typed, as no key stands for it.", u32::from(*.0))]
    Untypable(char),
    #[error("{0}")]
    Limit(String),
}

fn obstacle(window: Option<WindowId>) -> String {
    window.map_or_else(|| "no window".to_owned(), |id| id.to_string())
}
