//! Looking up and ending the apps that have been launched.

use diorama_error::{Code, Result};
use nix::sys::signal::Signal;
use tokio::time::timeout;

use super::program::Program;
use super::{App, AppId, Processes, apps};
use crate::keeper::protocol::{ReaperRequest, SHUTDOWN_TIMEOUT};
use crate::tree;

impl Processes {
    pub fn apps(&self) -> Vec<App> {
        self.apps.read(|table| table.values().map(|entry| entry.app.clone()).collect())
    }

    pub fn app(&self, id: AppId) -> Option<App> {
        self.apps.read(|table| Some(table.get(&id)?.app.clone()))
    }

    /// The app that a process belongs to, however it has detached itself.
    pub fn app_of(&self, pid: u32) -> Option<AppId> {
        let lineage: Vec<_> = tree::lineage(pid).map(|process| process.pid).collect();
        let is_above = |program: &Program| lineage.contains(&program.reaper);
        self.apps.read(|table| Some(table.values().find(|entry| entry.program.as_ref().is_some_and(is_above))?.app.id))
    }

    /// Waits until [`Self::app_of`] knows every program that runs now. A quick one can act before its launch has returned.
    pub async fn await_launches(&self) {
        drop(self.starting.write().await);
    }

    /// The tail of an app's standard output and error. It is complete once the app no longer runs.
    pub fn output(&self, id: AppId) -> String {
        self.apps.read(|table| table.get(&id).map(apps::Entry::output).unwrap_or_default())
    }

    /// Ends an app and its descendants by SIGTERM, then SIGKILL.
    pub async fn stop(&self, id: AppId) -> Result<App> {
        self.apps.update(id, |entry| entry.detector.before_we_end_it());
        self.command(id, &ReaperRequest::Stop);
        let ended = self.apps.wait_until(|table| table.get(&id).is_none_or(|entry| !entry.app.running));
        let stuck = |_| Code::Unresponsive.because(format!("App {id} did not end, even by force. Close the display."));
        timeout(SHUTDOWN_TIMEOUT, ended).await.map_err(stuck)?;
        self.app(id).ok_or_else(|| Code::NotFound.because(format!("This display has no app {id}. `apps` lists them.")))
    }

    pub(super) fn command(&self, id: AppId, command: &ReaperRequest) {
        if let Some(program) = self.apps.read(|table| table.get(&id)?.program.clone()) {
            program.ipc.send(command);
        }
    }

    /// Kills one process, which has to be this display's.
    pub async fn kill(&self, pid: u32) -> Result<()> {
        match tree::lineage(pid).collect::<Vec<_>>().split_first() {
            Some((process, above)) if above.iter().any(|above| above.pid == self.keeper.pid) => {
                if let Some(app) = self.apps().into_iter().find(|app| app.running && app.pid == pid) {
                    self.apps.update(app.id, |entry| entry.detector.before_we_send(Signal::SIGKILL as i32));
                }
                process.signal(Signal::SIGKILL)
            }
            Some(_) => return Err(Code::Denied.because(format!("Process {pid} was not started in this display."))),
            None => {}
        }
        Ok(())
    }
}
