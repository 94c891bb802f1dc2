//! A supervisor whose displays other processes of this user can reach.

use std::sync::Arc;
use std::time::Duration;

use diorama_supervisor::{Caller, Profile, Supervisor, page, viewing};
use rmcp::ServiceExt;
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::server::{Connection, Server};
use crate::tools::ToolSet;
use crate::transport::Lines;

/// How long the last replies may take to reach their callers at shutdown.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(300);

pub struct Host {
    pub supervisor: Supervisor,
    pub(crate) connections: TaskTracker,
}

impl Host {
    /// `profile` applies to every call, from any entry point.
    pub fn new(profile: Arc<Profile>) -> Self {
        let connections = TaskTracker::new();
        // A closed tracker still takes tasks; it only means that `wait` returns whenever there is none.
        connections.close();
        let tracker = connections.clone();
        let on_connection = move |supervisor, stream| drop(tracker.spawn(serve(supervisor, stream)));
        Self { supervisor: Supervisor::new(profile, on_connection), connections }
    }

    /// Closes every display, and returns when their processes and files are gone.
    pub async fn shut_down(&self) {
        self.supervisor.shut_down().await;
        let _ = tokio::time::timeout(DRAIN_TIMEOUT, self.connections.wait()).await;
    }
}

/// Serves a control connection, if it comes from this user: a viewer's, a page's or else MCP. Closing it cancels its calls.
pub(crate) async fn serve(supervisor: Supervisor, mut stream: UnixStream) {
    let Some(peer) = stream.peer_cred().ok().filter(|peer| peer.uid() == nix::unistd::geteuid().as_raw()) else {
        return;
    };
    // A connection that sends nothing was only a liveness check.
    let Ok(first) = stream.read_u8().await else { return };
    if first == viewing::VIEWER_MAGIC_BYTE {
        return supervisor.serve_viewer(stream).await;
    }
    if first == page::PAGE_MAGIC_BYTE {
        return supervisor.serve_page(stream).await;
    }
    let ended = CancellationToken::new();
    let (input, output) = stream.into_split();
    let input = std::io::Cursor::new([first]).chain(input);
    let caller = Caller { pid: peer.pid().unwrap_or_default().unsigned_abs(), ..Caller::here() };
    let server = Server::new(Connection::Control(supervisor), caller, ToolSet::All, ended.clone());
    if let Ok(service) = server.serve(Lines::new(input, output, ended)).await {
        let _ = service.waiting().await;
    }
}
