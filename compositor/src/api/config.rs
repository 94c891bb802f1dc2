//! How a display is set up.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::{Monitors, Scale};

#[derive(Clone, Debug)]
pub struct Config {
    /// Names the display's thread and its output.
    pub name: String,
    pub monitors: Monitors,
    pub scale: Scale,
    pub wayland_socket: PathBuf,
    /// `None` for a display that offers only Wayland.
    pub xwayland: Option<XwaylandConfig>,
}

#[derive(Clone, Debug)]
pub struct XwaylandConfig {
    /// The path of Xwayland, or a command line that ends with it. The compositor appends its own arguments.
    pub command: Vec<OsString>,
    pub mode: X11Mode,
    /// The X display number. `None` picks a free, high one.
    pub number: Option<u32>,
    /// Whether X clients get GLX, which costs about 50 MB.
    pub opengl: bool,
    /// A folder private to this display, for Xwayland's scratch files.
    pub folder: PathBuf,
    pub auth_file: PathBuf,
    /// Whether to listen on the abstract socket if `/tmp/.X11-unix` cannot be written. A sandbox must not get one: it
    /// is denied abstract sockets, and libxcb tries no other socket after that refusal.
    pub abstract_fallback: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum X11Mode {
    /// Each X11 window has a surface of its own, and the root has no pixels.
    Rootless,
    /// X11 draws its windows into the root, which X11 clients can read.
    Rootful,
    /// Rootful, and the windows are left to the apps or to a window manager of theirs. They count as one window.
    Unmanaged,
}

impl X11Mode {
    pub fn is_rootful(self) -> bool {
        self != Self::Rootless
    }
}

/// A running Xwayland, and the files that it leaves behind without cleanup.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct X11Server {
    pub number: u32,
    pub pid: u32,
    pub socket: PathBuf,
    /// Where clients look for `socket`. If that folder cannot be written, `socket` is beside the cookie instead.
    pub usual_socket: PathBuf,
    pub lock: PathBuf,
}
