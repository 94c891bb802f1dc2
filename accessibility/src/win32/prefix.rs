//! Telling a Wine program from the process behind a window, and how to start another beside it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use diorama_compositor::Window;

use crate::keeper::tree;
use crate::processes::Launch;

/// What Wine hands from one of its processes to the next, and which would mislead a new one.
const HANDED_DOWN: [&str; 3] = ["WINELOADERNOEXEC", "WINEPRELOADRESERVE", "WINESERVERSOCKET"];
/// Besides Wine's own variables, these decide which prefix, server and libraries a process gets.
const DECISIVE: [&str; 5] = ["HOME", "LD_LIBRARY_PATH", "PATH", "TMPDIR", "XDG_RUNTIME_DIR"];

pub(in crate::controls) struct Prefix {
    loader: String,
    env: BTreeMap<String, String>,
}

impl Prefix {
    pub fn of(window: &Window) -> Option<Self> {
        let pid = window.pid?;
        let program = fs::read_link(format!("/proc/{pid}/exe")).ok()?;
        let loader = program.to_str()?.trim_end_matches("-preloader");
        if !matches!(loader.rsplit('/').next(), Some("wine" | "wine64")) {
            return None;
        }
        // The 32-bit loader would hand the helper to start.exe, which waits for it and so keeps Wine alive.
        let wide = format!("{loader}64");
        let loader = if Path::new(&wide).exists() { wide } else { loader.to_owned() };
        let environment = tree::environment(pid)?;
        let variables = environment.iter().filter_map(|(name, value)| name.to_str().zip(value.to_str()));
        let needed = variables
            .filter(|(name, _)| DECISIVE.contains(name) || name.starts_with("WINE") && !HANDED_DOWN.contains(name));
        Some(Self { loader, env: needed.map(|(name, value)| (name.into(), value.into())).collect() })
    }

    /// The same for all programs that share a wineserver.
    pub fn folder(&self) -> PathBuf {
        let in_home = || Path::new(self.env.get("HOME").map_or("", String::as_str)).join(".wine");
        self.env.get("WINEPREFIX").map_or_else(in_home, PathBuf::from)
    }

    pub fn launch(&self, program: &Path) -> Launch {
        let args = vec![program.to_string_lossy().into_owned()];
        Launch { app: self.loader.clone(), args, env: self.env.clone(), cwd: Some("/".into()), shell: None }
    }
}
