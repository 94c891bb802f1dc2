//! Viewers: a person watching a display, and taking control of it.
//!
//! The viewer is another process, at the far end of a [`Link`]. It gets pixels through shared memory and everything
//! else as messages. What the person does bypasses the path of calls, and so is never traced.

mod desktop;
mod link;
mod pixels;
mod protocol;
mod session;
mod spawn;
mod takeover;
mod viewer;

pub use desktop::Desktop;
pub use diorama_compositor::{Button, MAX_SELECTION_BYTES, Press, RGB_FORMAT, render_text};
pub use link::Link;
pub use pixels::{Change, SharedPixels};
pub(crate) use protocol::CONNECTION_BROKEN;
pub use protocol::{Access, Input, Update, VERSION, VIEWER_MAGIC_BYTE, Welcome};
pub(crate) use session::{FRAME_INTERVAL, MAX_WAITING_INPUT};
pub(crate) use takeover::Takeover;
pub(crate) use viewer::Viewer;

pub use crate::control::{Control, Status};
