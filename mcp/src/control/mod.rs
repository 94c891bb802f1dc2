//! Reaching displays that live in another process: MCP over their control sockets.

mod background;
mod caller_meta;
mod client;
mod route;

pub(crate) use caller_meta::CallerMeta;
pub use route::call_anywhere;
