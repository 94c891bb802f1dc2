//! Detects a prefix that is in use outside the display. Windows would open elsewhere, or registry changes be lost.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use diorama_error::{Code, Result};
use tokio::time::{Instant, sleep};

use super::prefix;
use crate::processes::environment::Environment;
use crate::tree::{self, Process};

/// How long an idle wineserver may take to stop its services, write the registry and exit. It usually takes 2 to 5 s.
const EXIT_TIMEOUT: Duration = Duration::from_secs(30);
/// How often to check whether a program has joined it.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Wine starts these by itself when a prefix boots, and they may outlive the command. The kernel shortens the names.
const BOOT_PROGRAMS: [&str; 2] = ["wineboot.exe", "winemenubuilder"];

/// Waits for an idle wineserver outside the display to exit, and refuses one that is going to stay.
pub(super) async fn wait_until_free(prefix: &Path, keeper: u32) -> Result<()> {
    let deadline = Instant::now() + EXIT_TIMEOUT;
    let is_outside = |server: &Process| !tree::lineage(server.pid).any(|above| above.pid == keeper);
    while let Some(server) = find(prefix).filter(is_outside) {
        let is_persistent = server.has_argument("-p") || server.has_argument("--persistent");
        let advice = if let Some(Process { name, pid, .. }) = running_program(prefix) {
            format!("It runs {name} (pid {pid}). Close that program or its display")
        } else if is_persistent || Instant::now() >= deadline {
            "It is idle but does not exit. End it with `wineserver -k`".to_owned()
        } else {
            tokio::select! {
                Some(()) = server.exited() => {}
                () = sleep(POLL_INTERVAL) => {}
            }
            continue;
        };
        return Err(Code::LaunchFailed.because(format!(
            "The Wine prefix {} is in use outside this display, by the wineserver with pid {}. {advice}, or choose \
             another `home` or WINEPREFIX.",
            prefix.display(),
            server.pid
        )));
    }
    Ok(())
}

/// A wineserver holds its prefix open. Its socket cannot be used to find it: a sandbox or another TMPDIR hides that.
pub(super) fn find(prefix: &Path) -> Option<Process> {
    let prefix = identity(prefix)?;
    tree::all().filter(Process::is_wineserver).find(|server| {
        let mut open = fs::read_dir(format!("/proc/{}/fd", server.pid)).into_iter().flatten().flatten();
        open.any(|descriptor| identity(&descriptor.path()) == Some(prefix))
    })
}

/// A Windows program that keeps the prefix's wineserver alive.
fn running_program(folder: &Path) -> Option<Process> {
    tree::all().filter(is_windows_program).find(|process| uses_prefix(process, folder))
}

/// Whether the prefix has booted in the display of this keeper, and not yet shut down.
pub(super) fn has_services(folder: &Path, keeper: u32) -> bool {
    let is_service = |process: &&Process| process.is_wine_service() && !process.is_wineserver();
    tree::below(&[keeper]).iter().filter(is_service).any(|process| uses_prefix(process, folder))
}

fn uses_prefix(process: &Process, folder: &Path) -> bool {
    let prefix = tree::environment(process.pid).and_then(|variables| prefix(&Environment::from(variables)));
    prefix.and_then(|prefix| identity(&prefix)).is_some_and(|prefix| identity(folder) == Some(prefix))
}

fn is_windows_program(process: &Process) -> bool {
    let executable = fs::read_link(format!("/proc/{}/exe", process.pid)).unwrap_or_default();
    executable.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"wine"))
        && !process.is_wine_service()
        // A loader may turn out to be a service.
        && !process.is_wine_loader()
        && !BOOT_PROGRAMS.contains(&process.name.as_str())
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()))
}
