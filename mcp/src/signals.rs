//! The signals that ask a process to end.

use diorama_supervisor::{Code, OrFail, Result};
use tokio::signal::unix::{SignalKind, signal};

/// Starts to catch the signals that ask a process to end. The future is ready once one has come.
pub fn ending_signal() -> Result<impl Future<Output = ()>> {
    let catch = |kind| signal(kind).or_fail(Code::Internal, "Cannot catch signals");
    let (mut term, mut interrupt, mut hangup) =
        (catch(SignalKind::terminate())?, catch(SignalKind::interrupt())?, catch(SignalKind::hangup())?);
    Ok(async move {
        tokio::select! {
            _ = term.recv() => {}
            _ = interrupt.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}
