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

impl Config {
    pub(crate) fn is_rootful(&self) -> bool {
        self.xwayland.as_ref().is_some_and(|xwayland| xwayland.mode.is_rootful())
    }
}

#[derive(Clone, Debug)]
pub struct XwaylandConfig {
    /// The path of Xwayland, or a command line that ends with it. The compositor appends its own arguments.
    pub command: Vec<OsString>,
    pub mode: X11Mode,
    /// Whether it starts with the display, and not when its first client connects.
    pub starts_at_once: bool,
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
    pub options: XServerOptions,
}

/// What only the command lines of Xvfb and xvfb-run can ask of the X server.
#[derive(Clone, Debug, Default)]
pub struct XServerOptions {
    /// The display number, if [`XwaylandConfig::number`] names none. It may be as high as Xvfb's.
    pub number: Option<u32>,
    /// They follow the compositor's own arguments, and so override them.
    pub arguments: Vec<String>,
    pub access: X11Access,
    /// Xauthority entries that admit a client of any user, beside the display's own cookie.
    pub cookies: Vec<u8>,
    /// Whether to listen on the abstract socket too, if [`XwaylandConfig::abstract_fallback`] allows one.
    pub abstract_socket: bool,
    /// Whether the root keeps the X server's own background, which is black unless `arguments` change it.
    pub keeps_background: bool,
}

/// Who may connect to the X server.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum X11Access {
    /// Those who have a cookie.
    #[default]
    Cookie,
    /// This user's processes, which the X server knows by their credentials. The user must have an account.
    ThisUser,
    /// The same for a user id with no account. Only the socket file's mode keeps others out, so there is no abstract
    /// socket, which has no mode.
    SocketOwner,
    /// Every process that can reach a socket.
    Anyone,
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

/// A display's X server, and the files that it leaves behind without cleanup.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct X11Server {
    pub number: u32,
    /// `None` until it is started.
    pub pid: Option<u32>,
    pub socket: PathBuf,
    /// Where clients look for `socket`. If that folder cannot be written, `socket` is beside the cookie instead.
    pub usual_socket: PathBuf,
    pub lock: PathBuf,
}
