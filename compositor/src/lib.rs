//! One headless display: protocols, windows, input, capture and Xwayland.
//!
//! A display is a thread that owns all of its state. [`Compositor`] is the handle through which others send it
//! requests. Every coordinate in this API is a pixel of the full-size screenshot.

mod activity;
mod api;
mod clients;
mod display;
mod input;
mod libraries;
mod protocols;
mod render;
mod selection;
mod windows;
mod xwayland;

pub use activity::{is_exiting, is_process_busy};
pub use api::arrangement::{Arrangement, Assignment, Rearrangement, States, Transition, WindowPlacement, Workspace};
pub use api::config::{Config, X11Access, X11Mode, X11Server, XServerOptions, XwaylandConfig};
pub use api::error::{Error, Result};
pub use api::handle::Compositor;
pub use api::monitors::Monitors;
pub use api::scale::Scale;
pub use api::scene::{
    Cursor, Event, Frame, Layer, LayerKind, PointerHold, Scene, Shell, Window, WindowChange, WindowId, WindowState,
    ancestry,
};
pub use api::seat::{Button, MAX_SELECTION_BYTES, Press, Selection};
pub use api::tray::{Dismissal, TrayRequest, XembedIcon};
pub use api::typing::{CommandCheck, Confirmed, Typing};
pub use input::combo::{Combo, ComboError};
pub use input::key::Key;
pub use input::keymap_files::ensure_keymap_folder;
pub use input::scope::{InputScope, PressCheck};
pub use libraries::{PIXMAN, SystemLibrary, XKBCOMMON};
pub use render::RGB_FORMAT;
pub use render::fonts::font_file_with;
pub use render::text::render_text;
pub use windows::stretch::Stretch;
pub use xwayland::reserve_x11_number;

#[cfg(test)]
mod tests;
