//! `diorama mcp`: the server on standard input and output.

use std::time::Duration;

use diorama_supervisor::{Caller, Code, OrFail, Result};
use rmcp::ServiceExt;
use tokio_util::sync::CancellationToken;

use crate::host::Host;
use crate::server::{Connection, Server};
use crate::signals::ending_signal;
use crate::streams;
use crate::tools::ToolSet;
use crate::transport::Lines;

/// How long calls that are under way when the input ends may take to finish.
const SHUTDOWN_GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub enum Displays {
    /// Its own, which end with it.
    Own { keep_last_frames: bool },
    /// The command line's, which outlive it.
    Shared,
}

/// Serves until the input ends or a signal asks to, then closes the server's own displays.
pub async fn serve_stdio(caller: Caller, displays: Displays, tools: ToolSet) -> Result<()> {
    let signalled = ending_signal()?;
    let host = Host::new(caller.profile.clone());
    let connection = match displays {
        Displays::Own { keep_last_frames } => {
            if keep_last_frames {
                host.supervisor.keep_last_frames();
            }
            Connection::Client(host.supervisor.clone())
        }
        Displays::Shared => Connection::SharingClient,
    };
    let (ended, cancel_all) = (CancellationToken::new(), CancellationToken::new());
    let serving = async {
        let transport = Lines::new(streams::input(), streams::output(), ended.clone());
        match Server::new(connection, caller, tools, cancel_all.clone()).serve(transport).await {
            Ok(service) => service.waiting().await.map(drop).or_fail(Code::Internal, "The MCP server failed"),
            Err(_) if ended.is_cancelled() => Ok(()),
            Err(cause) => Err(cause).or_fail(Code::InvalidArgument, "The client did not start an MCP conversation"),
        }
    };
    let outcome = tokio::select! {
        outcome = serving => outcome,
        () = signalled => Ok(()),
        () = async { ended.cancelled().await; tokio::time::sleep(SHUTDOWN_GRACE).await } => Ok(()),
    };
    cancel_all.cancel();
    host.shut_down().await;
    outcome
}
