//! A supervisor whose displays other processes of this user can reach.

use std::sync::Arc;
use std::time::Duration;

use diorama_supervisor::{Caller, Profile, Supervisor, viewing};
use rmcp::ServiceExt;
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::server::{Connection, Server};
use crate::transport::Lines;

/// How long the last replies get to reach their callers when the process is about to end.
const FAREWELL: Duration = Duration::from_millis(300);

pub struct Host {
    pub supervisor: Supervisor,
    pub(crate) connections: TaskTracker,
}

impl Host {
    /// `profile` binds every call, whichever door it comes by.
    pub fn new(profile: Arc<Profile>) -> Self {
        let connections = TaskTracker::new();
        // A closed tracker still takes tasks; it only means that `wait` answers whenever there is none.
        connections.close();
        let tracker = connections.clone();
        let door = move |supervisor, stream| drop(tracker.spawn(serve(supervisor, stream)));
        Self { supervisor: Supervisor::new(profile, door), connections }
    }

    /// Closes every display, and answers when nothing is left of any.
    pub async fn shut_down(&self) {
        self.supervisor.shut_down().await;
        let _ = tokio::time::timeout(FAREWELL, self.connections.wait()).await;
    }
}

/// Serves a control connection, if it comes from this user: a viewer's, or else MCP. Hanging up cancels its calls.
pub(crate) async fn serve(supervisor: Supervisor, mut stream: UnixStream) {
    let Some(peer) = stream.peer_cred().ok().filter(|peer| peer.uid() == nix::unistd::geteuid().as_raw()) else {
        return;
    };
    // A connection that ends without a word was only a check that the socket is alive.
    let Ok(first) = stream.read_u8().await else { return };
    if first == viewing::GREETING {
        return supervisor.serve_viewer(stream).await;
    }
    let ended = CancellationToken::new();
    let (input, output) = stream.into_split();
    let input = std::io::Cursor::new([first]).chain(input);
    let caller = Caller { pid: peer.pid().unwrap_or_default().unsigned_abs(), ..Caller::here() };
    let server = Server::new(Connection::Control(supervisor), caller, ended.clone());
    if let Ok(service) = server.serve(Lines::new(input, output, ended)).await {
        let _ = service.waiting().await;
    }
}
