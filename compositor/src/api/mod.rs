//! The public API: the handle, and the values that pass through it.

pub mod arrangement;
pub mod config;
mod drop;
pub mod error;
pub mod handle;
mod idle;
mod input;
mod keymap;
pub mod monitors;
pub mod scale;
pub mod scene;
pub mod seat;
pub mod tray;
pub mod typing;
mod x11;
