//! The operations as MCP tools: on stdio for a client, and on control sockets for the command line.

mod approval;
mod background;
mod brief;
mod control;
mod everyday;
mod help;
mod host;
mod server;
mod signals;
mod stdio;
mod streams;
mod tools;
mod transport;
mod wire;

pub use background::serve_background;
pub use control::{call_anywhere, display_of_x11_client, display_variables};
pub use host::Host;
pub use signals::ending_signal;
pub use stdio::{Displays, serve_stdio};
pub use tools::ToolSet;
