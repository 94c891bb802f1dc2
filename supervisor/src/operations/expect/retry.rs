//! Evaluating `expect`'s conditions again at each change, until all hold or the time is up.

use std::time::Duration;

use diorama_display::WaitKind;
use diorama_error::{Code, Result};
use diorama_process::FileWatch;
use tokio::time::sleep;

use super::condition::{Checked, Condition};
use crate::call::Call;

/// How often to read a control or the clipboard, which can change with no event.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// inotify misses changes on network file systems and behind links.
const FILE_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Limits how often a file that changes constantly is read.
const FILE_MIN_INTERVAL: Duration = Duration::from_millis(20);

pub(super) async fn await_all(call: &Call, conditions: &[Condition]) -> Result<()> {
    let watching = if conditions.iter().any(Condition::needs_an_app) { WaitKind::Content } else { WaitKind::Anything };
    let mut watch = call.view()?.watch(watching);
    let mut files = None;
    'checking: loop {
        for condition in conditions {
            let checked = condition.evaluate(call, files.as_ref()).await?;
            let is_polled = matches!(checked, Checked::NotYetPolled(_) | Checked::Unreadable { is_polled: true, .. })
                || matches!(condition, Condition::Clipboard(_));
            let error = match checked {
                Checked::Holds => continue,
                Checked::Never(error) => error,
                Checked::NotYet(error) | Checked::NotYetPolled(error) | Checked::Unreadable { error, .. } => {
                    let has_time = match (condition, &files) {
                        _ if is_polled => watch.changed_or_after(POLL_INTERVAL).await,
                        (Condition::Stored(_), Some(files)) => tokio::select! {
                            biased;
                            has_time = watch.changed_or_after(FILE_POLL_INTERVAL) => has_time,
                            () = async { files.changed().await; sleep(FILE_MIN_INTERVAL).await } => Ok(true),
                        },
                        // A file that is there at the first check costs no inotify instance.
                        (Condition::Stored(_), None) => {
                            files = FileWatch::new();
                            watch.changed_or_after(FILE_MIN_INTERVAL).await
                        }
                        _ => watch.changed().await,
                    };
                    match has_time {
                        Ok(true) => continue 'checking,
                        Ok(false) => error.and(format_args!("Waited {} ms.", call.timeout().millis())),
                        Err(crash) if crash.code == Code::LaunchFailed => match condition {
                            Condition::App(app) if app.ends_by_crash(call).await? => continue 'checking,
                            _ => error,
                        },
                        Err(other) => return Err(other),
                    }
                }
            };
            return Err(condition.explain(call, error).await?);
        }
        return Ok(());
    }
}
