//! Keeps `TMPDIR` away from the builds of Wine that crash on it.
//!
//! Debian and Ubuntu patch Wine to put wineserver's socket in `/run/user/UID`, or in `TMPDIR` where that folder is
//! missing, as it is in most containers. The patch for Wine 10 passes the variable's own memory to `free`, so every Wine
//! process aborts, whatever the value. The patch for Wine 8 frees a copy.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use diorama_error::Result;
use nix::unistd::Uid;

use crate::processes::environment::Environment;
use crate::processes::invocation::Invocation;

/// Only the packages of Debian and its derivatives have this file.
const DEBIAN_WINESERVER: &str = "/usr/lib/wine/wineserver";
const WINE_INF: &str = "/usr/share/wine/wine.inf";
const LAST_UNAFFECTED_VERSION: u32 = 8;

/// Replaces `TMPDIR` for all apps if Wine would crash on it, since any script or terminal may start Wine.
pub(in crate::processes) fn replace_for_display(env: &mut Environment) {
    if is_affected() && fs::read_dir(format!("/run/user/{}", Uid::current())).is_err() {
        replace(env);
    }
}

/// Replaces even a `TMPDIR` that the caller set in `env`, if the command is an affected Wine itself.
pub(in crate::processes) fn replace_for_command(command: &mut Invocation) {
    if super::is_wine(command) && is_affected() {
        replace(&mut command.env);
    }
}

/// Python, Node.js and Ruby fall back on `TMP` and `TEMP`, which Wine ignores.
fn replace(env: &mut Environment) {
    if let Some(folder) = env.get("TMPDIR").map(ToOwned::to_owned) {
        env.set("TMP", &folder);
        env.set("TEMP", &folder);
    }
    env.remove(&["TMPDIR"]);
}

fn is_affected() -> bool {
    Path::new(DEBIAN_WINESERVER).exists() && major_version().is_none_or(|major| major > LAST_UNAFFECTED_VERSION)
}

fn major_version() -> Option<u32> {
    let mut lines = BufReader::new(File::open(WINE_INF).ok()?).lines().map_while(Result::ok);
    lines.find_map(|line| line.strip_prefix(";; Version: Wine ")?.split('.').next()?.parse().ok())
}
