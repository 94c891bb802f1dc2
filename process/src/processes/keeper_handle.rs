//! Starts a display's keeper, and cleans up if it dies.

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde::de::IgnoredAny;
use tokio::process::{Child, Command};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::Wake;
use super::apps::Apps;
use super::program::IpcSocket;
use crate::descriptors;
use crate::keeper::protocol::{LAST_GRACE, Request, SHUTDOWN_TIMEOUT};
use crate::keeper::{KEEPER, KEEPER_WITH_TERMINAL, cleanup};

/// How long a close waits. A keeper that is still removing a large home then finishes by itself.
const CLOSE_TIMEOUT: Duration = SHUTDOWN_TIMEOUT.saturating_add(LAST_GRACE).saturating_add(LAST_GRACE);

/// Whether the keeper leaves a launcher in our process group, for a command that has to stay in our terminal.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Terminal {
    Shared,
    Left,
}

pub(super) struct Keeper {
    pub ipc: IpcSocket,
    pub pid: u32,
    state: Arc<KeeperState>,
}

struct KeeperState {
    /// The launcher in the terminal or in the sandbox, if there is one.
    second_launcher: OnceLock<IpcSocket>,
    failure: OnceLock<String>,
    wake: Wake,
    /// Set once we have asked for the end, or the keeper has died.
    ending: CancellationToken,
    /// Set once the keeper has ended and the files are gone.
    finished: CancellationToken,
}

impl KeeperState {
    fn end(&self) {
        self.ending.cancel();
        if let Some(launcher) = self.second_launcher.get() {
            launcher.send(&Request::Close);
        }
    }

    fn fail(&self, reason: String) {
        self.failure.get_or_init(|| reason);
        (self.wake)();
    }
}

impl Keeper {
    /// `paths` are removed when the keeper ends, however it does.
    pub fn start(paths: Vec<PathBuf>, terminal: Terminal, apps: Apps, wake: Wake) -> io::Result<Self> {
        let (second_launcher, failure, ending, finished) = Default::default();
        let state = Arc::new(KeeperState { second_launcher, failure, wake, ending, finished });
        let (ipc, child) = spawn(&paths, terminal, &state).inspect_err(|_| cleanup::remove(&paths))?;
        let pid = child.id().unwrap_or_default();
        tokio::spawn(watch(child, paths, apps, state.clone()));
        Ok(Self { ipc, pid, state })
    }

    pub fn second_launcher(&self) -> Option<&IpcSocket> {
        self.state.second_launcher.get()
    }

    /// From now on the sandbox closes with the display, and the display fails with the sandbox.
    pub fn adopt_sandbox(&self, launcher: IpcSocket) {
        self.state.second_launcher.get_or_init(|| launcher.clone());
        let state = self.state.clone();
        tokio::spawn(async move {
            launcher.receive::<IgnoredAny>().await;
            if !state.ending.is_cancelled() {
                state.fail("The display's sandbox has ended, and its apps with it.".to_owned());
            }
        });
    }

    pub fn failure(&self) -> Option<String> {
        self.state.failure.get().cloned()
    }

    /// Sends SIGCONT, in case someone has stopped it.
    pub fn resume(&self) {
        // Until `watch` has reaped it, the pid is the keeper's.
        if !self.state.ending.is_cancelled() {
            let _ = kill(Pid::from_raw(self.pid.cast_signed()), Signal::SIGCONT);
        }
    }

    pub async fn close(&self) {
        if !self.state.ending.is_cancelled() {
            self.resume();
            self.state.end();
            self.ipc.send(&Request::Close);
        }
        let _ = timeout(CLOSE_TIMEOUT, self.state.finished.cancelled()).await;
    }
}

impl Drop for Keeper {
    /// The keeper itself ends when its socket closes.
    fn drop(&mut self) {
        self.state.end();
    }
}

fn spawn(paths: &[PathBuf], terminal: Terminal, state: &KeeperState) -> io::Result<(IpcSocket, Child)> {
    let (ipc, socket) = IpcSocket::new()?;
    // This leads to our program even after an upgrade has replaced the file.
    let mut command = Command::new("/proc/self/exe");
    command.arg0("diorama").current_dir("/").stdin(socket).stdout(Stdio::null()).stderr(Stdio::null());
    if terminal == Terminal::Shared {
        let (launcher, socket) = IpcSocket::new()?;
        state.second_launcher.get_or_init(|| launcher);
        command.arg(KEEPER_WITH_TERMINAL).stdout(socket);
    } else {
        command.arg(KEEPER);
    }
    Ok((ipc, command.arg(descriptors::inherited_limit().to_string()).args(paths).spawn()?))
}

async fn watch(mut child: Child, paths: Vec<PathBuf>, apps: Apps, state: Arc<KeeperState>) {
    let status = child.wait().await;
    state.end();
    if !status.as_ref().is_ok_and(ExitStatus::success) {
        let cause = status.map_or_else(|error| error.to_string(), |status| status.to_string());
        state.fail(format!("The display's keeper process died ({cause}), and its apps were ended."));
        // The reapers detect this themselves. Until they have finished, an app may still write to its home.
        let _ = timeout(SHUTDOWN_TIMEOUT, apps.wait_until(|table| table.values().all(|entry| entry.program.is_none())))
            .await;
        let _ = tokio::task::spawn_blocking(move || cleanup::remove(&paths)).await;
    }
    state.finished.cancel();
}
