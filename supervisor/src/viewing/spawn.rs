//! `visible`: the viewer that the supervisor itself starts for a display.

use std::os::fd::OwnedFd;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio::process::{Child, Command};
use tokio_util::sync::CancellationToken;

use super::Desktop;
use crate::call::Call;
use crate::display::Display;
use crate::{Code, OrFail, Result, Supervisor};

const FAILED: &str = "The viewer could not open";
const LEAST_START_TIME: Duration = Duration::from_secs(10);
/// For a viewer that has hung up to say why.
const LAST_WORDS_TIME: Duration = Duration::from_secs(5);
const LAST_WORDS_BYTES: u64 = 2000;

#[derive(Default)]
pub(super) struct OwnViewer(Mutex<Option<Life>>);

#[derive(Clone, Default)]
struct Life {
    appeared: CancellationToken,
    dismissed: CancellationToken,
    ended: CancellationToken,
}

impl Display {
    pub fn is_visible(&self) -> bool {
        self.audience.own_viewer.0.lock().as_ref().is_some_and(|life| !life.ended.is_cancelled())
    }

    /// Answers once a viewer shows the display. If one does already, no other is started.
    pub async fn show(self: &Arc<Self>, call: &Call, desktop: &Desktop) -> Result<()> {
        let (life, task) = {
            let mut own = self.audience.own_viewer.0.lock();
            if own.as_ref().is_some_and(|life| !life.ended.is_cancelled()) {
                return Ok(());
            }
            let (child, stream) = start(&self.id, desktop).or_fail(Code::Unavailable, FAILED)?;
            let life = own.insert(Life::default()).clone();
            (life.clone(), tokio::spawn(accompany(call.supervisor.clone(), child, stream, life)))
        };
        let unwanted = life.dismissed.drop_guard_ref();
        let reason = tokio::select! {
            biased;
            () = life.appeared.cancelled() => {
                unwanted.disarm();
                return Ok(());
            }
            last_words = task => last_words.unwrap_or_default(),
            () = tokio::time::sleep(call.timeout().max(LEAST_START_TIME)) => "The desktop does not answer.".to_owned(),
        };
        Err(Code::Unavailable.because(format!("{FAILED}. {reason}")))
    }

    /// Ends the viewer that [`Self::show`] started. Those that a person opened stay.
    pub async fn hide(&self) {
        let life = self.audience.own_viewer.0.lock().clone();
        if let Some(life) = life {
            life.dismissed.cancel();
            life.ended.cancelled().await;
        }
    }
}

fn start(id: &str, desktop: &Desktop) -> std::io::Result<(Child, UnixStream)> {
    let (ours, theirs) = UnixStream::pair()?;
    let mut command = Command::new("/proc/self/exe");
    command.arg0("diorama").args(["view", "--attached", "--", id]).current_dir("/").env_remove("DIORAMA_LOG");
    command.stdin(OwnedFd::from(theirs.into_std()?)).stdout(Stdio::null()).stderr(Stdio::piped());
    desktop.offer_to(&mut command);
    Ok((command.kill_on_drop(true).spawn()?, ours))
}

/// Serves the viewer to its end, and answers with its complaint if it never appeared.
async fn accompany(supervisor: Supervisor, mut child: Child, stream: UnixStream, life: Life) -> String {
    let _ended = life.ended.drop_guard_ref();
    let mut complaint = String::new();
    let serving = async {
        let Some(mut stderr) = child.stderr.take() else { return };
        // Its libraries may go on writing there, and a full pipe would freeze it.
        let discarding = async {
            life.appeared.cancelled().await;
            tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await.ok();
            std::future::pending().await
        };
        tokio::select! {
            () = supervisor.serve_own_viewer(stream, &life.appeared) => {}
            () = discarding => {}
        }
        if !life.appeared.is_cancelled() {
            let _ = tokio::time::timeout(LAST_WORDS_TIME, stderr.take(LAST_WORDS_BYTES).read_to_string(&mut complaint))
                .await;
        }
    };
    life.dismissed.run_until_cancelled(serving).await;
    let _ = child.kill().await;
    complaint.trim().to_owned()
}
