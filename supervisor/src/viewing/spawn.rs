//! `visible`: the viewer that the supervisor itself starts for a display.

use std::os::fd::OwnedFd;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use diorama_error::{Code, OrFail, Result};
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::process::{Child, Command};

use super::Desktop;
use crate::call::{Call, Supervisor};
use crate::displays::{OpenDisplay, ViewerProcess};

const FAILED: &str = "The viewer could not open";
const MIN_START_TIMEOUT: Duration = Duration::from_secs(10);
/// How long to wait for the error output of a viewer that has disconnected.
const STDERR_TIMEOUT: Duration = Duration::from_secs(5);
const STDERR_BYTES: u64 = 2000;

impl OpenDisplay {
    /// Starts a viewer unless one is running, and waits until it shows the display.
    pub async fn show(self: &Arc<Self>, call: &Call, desktop: &Desktop) -> Result<()> {
        let (viewer, task) = {
            let mut own = self.viewer.lock();
            if own.as_ref().is_some_and(|viewer| !viewer.ended.is_cancelled()) {
                return Ok(());
            }
            let (child, stream) = start(self.id(), desktop).or_fail(Code::Unavailable, FAILED)?;
            let viewer = own.insert(ViewerProcess::default()).clone();
            (viewer.clone(), tokio::spawn(serve(call.supervisor.clone(), child, stream, viewer)))
        };
        let unwanted = viewer.dismissed.drop_guard_ref();
        let reason = tokio::select! {
            biased;
            () = viewer.appeared.cancelled() => {
                unwanted.disarm();
                return Ok(());
            }
            message = task => message.unwrap_or_default(),
            () = tokio::time::sleep(call.timeout().length.max(MIN_START_TIMEOUT)) => "The desktop does not answer.".to_owned(),
        };
        Err(Code::Unavailable.because(format!("{FAILED}. {reason}")))
    }
}

fn start(id: &str, desktop: &Desktop) -> std::io::Result<(Child, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    let mut command = Command::new("/proc/self/exe");
    command.arg0("diorama").args(["view", "--attached", "--", id]).current_dir("/").env_remove("DIORAMA_LOG");
    command.stdin(OwnedFd::from(theirs.into_std()?)).stdout(Stdio::null()).stderr(Stdio::piped());
    desktop.set_env(&mut command);
    Ok((command.kill_on_drop(true).spawn()?, ours))
}

/// Serves the viewer until it exits. Returns its stderr if it never appeared.
async fn serve(supervisor: Supervisor, mut child: Child, stream: UnixStream, viewer: ViewerProcess) -> String {
    let _ended = viewer.ended.drop_guard_ref();
    let mut message = String::new();
    let serving = async {
        let Some(mut stderr) = child.stderr.take() else { return };
        // Its libraries may go on writing there, and a full pipe would freeze it.
        let discarding = async {
            viewer.appeared.cancelled().await;
            tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await.ok();
            std::future::pending().await
        };
        tokio::select! {
            () = supervisor.serve_own_viewer(stream, &viewer.appeared) => {}
            () = discarding => {}
        }
        if !viewer.appeared.is_cancelled() {
            let _ = tokio::time::timeout(STDERR_TIMEOUT, stderr.take(STDERR_BYTES).read_to_string(&mut message)).await;
        }
    };
    viewer.dismissed.run_until_cancelled(serving).await;
    let _ = child.kill().await;
    message.trim().to_owned()
}
