//! Reaching displays that live in another process: MCP over their control sockets.

mod background;
mod caller_meta;
mod client;
mod describe;
mod route;

pub(crate) use caller_meta::CallerMeta;
pub use describe::{display_of_x11_client, display_variables};
pub use route::call_anywhere;
