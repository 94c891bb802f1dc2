//! Termination signals.

use diorama_supervisor::{Code, OrFail, Result};
use tokio::signal::unix::{SignalKind, signal};

/// Installs handlers for SIGTERM, SIGINT and SIGHUP. The future is ready once one has arrived.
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
