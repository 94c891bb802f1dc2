//! The Wine prefix of the program behind a window, and how to start another program in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use diorama_compositor::Window;
use diorama_process::{Launch, tree};
use diorama_toolkit::AppKind;

/// Variables that Wine passes between its own processes, and that would mislead a new one.
const WINE_INTERNAL: [&str; 3] = ["WINELOADERNOEXEC", "WINEPRELOADRESERVE", "WINESERVERSOCKET"];
/// Besides Wine's own variables, these decide which prefix, server and libraries a process gets.
const PREFIX_VARIABLES: [&str; 5] = ["HOME", "LD_LIBRARY_PATH", "PATH", "TMPDIR", "XDG_RUNTIME_DIR"];

pub(crate) struct Prefix {
    loader: String,
    env: BTreeMap<String, String>,
}

impl Prefix {
    pub fn of(window: &Window) -> Option<Self> {
        Self::of_process(window.pid?, window.app_kind())
    }

    pub fn of_process(pid: u32, kind: &AppKind) -> Option<Self> {
        let loader = kind.wine_loader.as_deref()?;
        // The 32-bit loader would hand the helper to start.exe, which waits for it and so keeps Wine alive.
        let wide = format!("{loader}64");
        let loader = if Path::new(&wide).exists() { wide } else { loader.to_owned() };
        let environment = tree::environment(pid)?;
        let variables = environment.iter().filter_map(|(name, value)| name.to_str().zip(value.to_str()));
        let needed = variables.filter(|(name, _)| {
            PREFIX_VARIABLES.contains(name) || name.starts_with("WINE") && !WINE_INTERNAL.contains(name)
        });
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
