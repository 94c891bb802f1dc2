//! The viewer's end of its connection to a display.

use std::os::fd::AsFd;
use std::time::Duration;

use diorama_error::{Code, Error, OrFail, Result};
use tokio::io::AsyncWriteExt;
use tokio::net::UnixStream;
use tokio::sync::mpsc;

use super::protocol::{self, CONNECTION_BROKEN, Hello, Incoming, Request, VERSION};
use super::{Access, Desktop, Input, SharedPixels, Update, VIEWER_MAGIC_BYTE, Welcome};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(30);
/// Beyond this many, the supervisor has stalled, and the viewer must stay alive to be closed.
const MAX_UNSENT: usize = 4096;

pub struct Link {
    pub welcome: Welcome,
    pub pixels: SharedPixels,
    requests: mpsc::Sender<Request>,
}

impl Link {
    /// Attaches through a display's control socket. `listener` gets each update, and then `None` at the display's end.
    pub async fn connect(
        mut control: UnixStream,
        display: String,
        access: Access,
        listener: impl Fn(Option<Update>) + Send + 'static,
    ) -> Result<Self> {
        control.write_u8(VIEWER_MAGIC_BYTE).await.or_fail(Code::NoDisplay, CONNECTION_BROKEN)?;
        Self::attach(control, display, access, listener).await
    }

    /// Connects a viewer that the supervisor has started, whose standard input is the connection.
    pub async fn inherit(
        display: String,
        access: Access,
        listener: impl Fn(Option<Update>) + Send + 'static,
    ) -> Result<Self> {
        let stream =
            std::io::stdin().as_fd().try_clone_to_owned().and_then(|socket| UnixStream::from_std(socket.into()));
        Self::attach(stream.or_fail(Code::Internal, CONNECTION_BROKEN)?, display, access, listener).await
    }

    async fn attach(
        stream: UnixStream,
        display: String,
        access: Access,
        listener: impl Fn(Option<Update>) + Send + 'static,
    ) -> Result<Self> {
        let hello = Hello { version: VERSION.to_owned(), display, access, desktop: Desktop::here()? };
        let handshake = async {
            let pixels = SharedPixels::receive(&stream).await.or_fail(Code::NoDisplay, CONNECTION_BROKEN)?;
            let (mut incoming, mut outgoing) = protocol::split(stream);
            outgoing.send(hello).await?;
            let answer: Option<Result<Welcome>> = incoming.next().await?;
            let welcome = answer.ok_or("the display has closed").or_fail(Code::NoDisplay, CONNECTION_BROKEN)??;
            Ok::<_, Error>((welcome, pixels, incoming, outgoing))
        };
        let (welcome, pixels, incoming, mut outgoing) = tokio::time::timeout(HANDSHAKE_TIMEOUT, handshake)
            .await
            .or_fail(Code::Unresponsive, "The process that has the display does not answer")??;

        let (requests, mut unsent) = mpsc::channel(MAX_UNSENT);
        tokio::spawn(listen(incoming, listener));
        tokio::spawn(async move {
            while let Some(request) = unsent.recv().await
                && outgoing.send(request).await.is_ok()
            {}
        });
        Ok(Self { welcome, pixels, requests })
    }

    pub fn send(&self, input: Input) {
        let _ = self.requests.try_send(Request::Input(input));
    }

    /// Gives the shared memory back, for the next frame.
    pub fn frame_shown(&self) {
        let requests = self.requests.clone();
        // Unlike input it must never be dropped, and there is at most one.
        tokio::spawn(async move { requests.send(Request::Shown).await.unwrap_or_default() });
    }
}

async fn listen(mut incoming: Incoming, listener: impl Fn(Option<Update>)) {
    while let Ok(Some(update)) = incoming.next().await {
        listener(Some(update));
    }
    listener(None);
}
