//! What can go wrong with a request.

use diorama_error::Code;
use diorama_geometry::Point;

use crate::WindowId;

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
    #[error("The input is meant for {intended}, but would land on {}. `windows` tells where each is.", obstacle(*by))]
    Covered { intended: WindowId, by: Option<WindowId> },
    #[error("The target changed as it was to be pressed.")]
    TargetChanged,
    /// Typed text stopped reaching its window.
    #[error("{0}")]
    Interrupted(String),
    #[error("{0}")]
    Blocked(String),
    #[error("{0}")]
    Unresponsive(String),
    #[error("The character U+{:04X} cannot be typed, as no key stands for it.", u32::from(*.0))]
    Untypable(char),
    /// Something that this display cannot change.
    #[error("{0}")]
    Fixed(&'static str),
    #[error("{0}")]
    Limit(String),
}

impl From<Error> for diorama_error::Error {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Gone(_) => Code::Internal,
            Error::Start(_) => Code::Unavailable,
            Error::NoWindow(_) | Error::NoFocus | Error::TargetChanged | Error::Interrupted(_) => Code::NotFound,
            Error::OffScreen(_)
            | Error::PointerLocked
            | Error::Covered { .. }
            | Error::Untypable(_)
            | Error::Fixed(_) => Code::InvalidArgument,
            Error::Blocked(_) => Code::Denied,
            Error::Unresponsive(_) => Code::Unresponsive,
            Error::Limit(_) => Code::Limit,
        };
        code.because(error.to_string())
    }
}

fn obstacle(window: Option<WindowId>) -> String {
    window.map_or_else(|| "no window".to_owned(), |id| id.to_string())
}
