//! Finding the user's own desktop, although MCP clients start their servers with hardly any environment.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use diorama_error::{Code, Error, Result};
use diorama_process::tree;
use nix::unistd::Uid;
use serde::{Deserialize, Serialize};

use crate::caller::Caller;
use crate::displays::OpenDisplay;

/// How to connect to a desktop: by Wayland, by X11 or by both.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub struct Desktop {
    /// The whole path of a socket that exists.
    wayland: Option<PathBuf>,
    x11: Option<OsString>,
    x11_cookies: Option<OsString>,
}

impl Desktop {
    /// The one that this process's environment names.
    pub fn here() -> Result<Self> {
        Self::named_in(&std::env::vars_os().collect())
            .ok_or_else(|| missing("neither WAYLAND_DISPLAY nor DISPLAY leads to one"))
    }

    /// The caller's desktop, else that of its nearest ancestor process, else the user's first Wayland socket. The
    /// display `shown` is skipped, since the caller may be running on it.
    pub(crate) fn of(caller: &Caller, shown: Option<&OpenDisplay>) -> Result<Self> {
        let parents = tree::lineage(caller.pid).filter_map(|process| Self::named_in(&tree::environment(process.pid)?));
        let last_resort = std::iter::once_with(|| Self::in_runtime_folder(&runtime_folder(&caller.env))).flatten();
        let mut found = Self::named_in(&caller.env).into_iter().chain(parents).chain(last_resort);
        found.find(|desktop| !shown.is_some_and(|display| desktop.is(display))).ok_or_else(|| {
            missing("neither this process nor one above it has WAYLAND_DISPLAY or DISPLAY")
                .and("With `visible: false` the display works unseen.")
        })
    }

    fn named_in(env: &BTreeMap<OsString, OsString>) -> Option<Self> {
        let get = |name: &str| env.get(OsStr::new(name)).filter(|value| !value.is_empty()).cloned();
        let wayland = get("WAYLAND_DISPLAY").map(|name| runtime_folder(env).join(name)).filter(|path| is_socket(path));
        let desktop = Self { wayland, x11: get("DISPLAY"), x11_cookies: get("XAUTHORITY") };
        (desktop.wayland.is_some() || desktop.x11.is_some()).then_some(desktop)
    }

    fn in_runtime_folder(folder: &Path) -> Option<Self> {
        let entries = std::fs::read_dir(folder).ok()?.flatten();
        let named = entries.filter(|entry| entry.file_name().as_bytes().starts_with(b"wayland-"));
        let socket = named.map(|entry| entry.path()).filter(|path| is_socket(path)).min()?;
        Some(Self { wayland: Some(socket), ..Self::default() })
    }

    /// Whether this desktop is `display` itself, where a viewer would feed its own input back in a loop.
    pub(super) fn is(&self, display: &OpenDisplay) -> bool {
        let own = display.processes.client_env();
        match &self.wayland {
            Some(socket) => *socket == display.processes.wayland_socket(),
            None => self.x11.as_deref() == own.get("DISPLAY").map(OsStr::new),
        }
    }

    /// Points a command at this desktop and no other, with nothing that would let its window take the focus.
    pub(super) fn set_env(&self, command: &mut tokio::process::Command) {
        let variables = [
            ("WAYLAND_DISPLAY", self.wayland.as_deref().map(Path::as_os_str)),
            ("DISPLAY", self.x11.as_deref()),
            ("XAUTHORITY", self.x11_cookies.as_deref()),
            ("WAYLAND_SOCKET", None),
            ("XDG_ACTIVATION_TOKEN", None),
            ("DESKTOP_STARTUP_ID", None),
        ];
        for (name, value) in variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }

    pub fn has_wayland(&self) -> bool {
        self.wayland.is_some()
    }
}

fn missing(reason: &str) -> Error {
    Code::Unavailable.because(format!("There is no desktop to open a viewer on: {reason}."))
}

fn runtime_folder(env: &BTreeMap<OsString, OsString>) -> PathBuf {
    env.get(OsStr::new("XDG_RUNTIME_DIR")).map_or_else(|| format!("/run/user/{}", Uid::effective()).into(), Into::into)
}

fn is_socket(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.file_type().is_socket())
}
