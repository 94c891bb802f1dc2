//! A person watching a display, and stepping in.
//!
//! The viewer is another process, at the far end of a [`Link`]. It gets pixels through shared memory and everything
//! else as messages. What the person does bypasses the path of calls, and so is never traced.

mod audience;
mod desktop;
mod link;
mod pixels;
mod protocol;
mod session;
mod takeover;
mod window;

pub(crate) use audience::{Audience, Person};
pub use desktop::Desktop;
pub use diorama_compositor::{Button, MAX_SELECTION_BYTES, Press, RGB_FORMAT, letter};
pub use link::Link;
pub use pixels::{Change, SharedPixels};
pub use protocol::{Access, Control, GREETING, Input, Status, Update, Welcome};
