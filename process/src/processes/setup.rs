//! What a caller chooses for a display's processes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sandbox::Sandbox;

#[derive(Clone, Debug, Eq, PartialEq)]
pub enum HomeChoice {
    /// A fresh folder that is removed with the display.
    Temp,
    /// A persistent folder, created if missing.
    Kept(PathBuf),
    /// The user's real home.
    User,
}

// The kinds of display server that an app is offered. A doc comment here would end up in the tools' schemas.
#[derive(Clone, Copy, Debug, Deserialize, Eq, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ShellChoice {
    Wayland,
    X11,
    Both,
}

/// Settings for all apps of a display.
pub struct Setup {
    pub display: String,
    pub home: HomeChoice,
    /// The real path of a folder that a throwaway home starts as a copy of.
    pub home_from: Option<PathBuf>,
    /// The caller's environment, which is scrubbed.
    pub inherited: BTreeMap<OsString, OsString>,
    /// What the caller set, which is not.
    pub env: BTreeMap<String, String>,
    /// Absolute, or with a leading `~` for the display's home.
    pub cwd: PathBuf,
    pub shell: ShellChoice,
    pub audio: bool,
    /// Whether the bus may start the installed portals, and a throwaway keyring.
    pub portals: bool,
    /// The dots per inch of a display that is scaled.
    pub dpi: Option<u32>,
    /// For the fonts that a new Wine prefix falls back on.
    pub find_font: super::wine::FontFinder,
    pub sandbox: Option<Sandbox>,
    /// Whether a command is going to be started in this process's own terminal.
    pub foreground: bool,
    /// Further files to remove with the display, even if the supervisor is killed.
    pub also_remove: Vec<PathBuf>,
}

/// A display's X server, as the keeper and the sandbox have to know it.
#[derive(Clone)]
pub struct X11Display {
    pub number: u32,
    pub socket: PathBuf,
    /// Where clients look for `socket`.
    pub usual_socket: PathBuf,
    pub lock: PathBuf,
}

/// One app to start. What it leaves out comes from the display's [`Setup`].
#[derive(Clone, Default)]
pub struct Launch {
    pub app: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
    pub shell: Option<ShellChoice>,
}
