//! The supervisor's end of the connection to a viewer's window. A slow viewer blocks nothing else.

use std::time::Duration;

use diorama_compositor::Cursor;
use diorama_error::{Code, OrFail, Result};
use diorama_process::off_thread;
use tokio::net::UnixStream;
use tokio::sync::{Mutex, Notify, mpsc};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::protocol::{self, CONNECTION_BROKEN, Hello, Incoming, Outgoing, Request};
use super::{Access, Input, SharedPixels, Update, Viewer, Welcome};
use crate::call::Supervisor;

/// The minimum time between two frames: short enough for 60 a second that come unevenly.
pub(crate) const FRAME_INTERVAL: Duration = Duration::from_millis(10);
pub(crate) const MAX_WAITING_INPUT: usize = 1024;

struct Session {
    viewer: Viewer,
    outgoing: Mutex<Outgoing>,
    shown: Notify,
}

impl Supervisor {
    /// Serves a viewer, which has sent its magic byte, until it leaves or its display closes.
    pub async fn serve_viewer(&self, stream: UnixStream) {
        self.serve_own_viewer(stream, &CancellationToken::new()).await;
    }

    /// Serves a viewer that we have started, and cancels `appeared` once it has drawn a frame.
    pub(super) async fn serve_own_viewer(&self, stream: UnixStream, appeared: &CancellationToken) {
        if let Err(error) = self.run_viewer_session(stream, appeared).await {
            tracing::debug!(%error, "a viewer was lost");
        }
    }

    async fn run_viewer_session(&self, stream: UnixStream, appeared: &CancellationToken) -> Result<()> {
        let pixels = SharedPixels::create().or_fail(Code::Limit, "Cannot share memory with a viewer")?;
        pixels.send(&stream).await.or_fail(Code::Internal, CONNECTION_BROKEN)?;
        let (mut incoming, mut outgoing) = protocol::split(stream);
        let Some(hello) = incoming.next().await? else { return Ok(()) };
        let admitted = self.admit_viewer(hello).await;
        outgoing.send(admitted.as_ref().map(|(_, welcome)| welcome)).await?;

        let session = Session { viewer: admitted?.0, outgoing: Mutex::new(outgoing), shown: Notify::new() };
        let _operator = session.viewer.count_as_operator();
        let (inputs, waiting) = mpsc::channel(MAX_WAITING_INPUT);
        tokio::select! {
            () = session.viewer.display.closed().cancelled() => Ok(()),
            outcome = session.listen(incoming, inputs, appeared) => outcome,
            outcome = session.process_input(waiting) => outcome,
            outcome = session.send_frames(pixels) => outcome,
            outcome = session.send_status() => outcome,
        }
    }

    async fn admit_viewer(&self, hello: Hello) -> Result<(Viewer, Welcome)> {
        let viewer = Viewer::admit(self, &hello.version, &hello.display, hello.access)?;
        if hello.desktop.is(&viewer.display) {
            let reason =
                format!("Display {} cannot be viewed from inside itself. Do it on your desktop.", hello.display);
            return Err(Code::InvalidArgument.because(reason));
        }
        let welcome = viewer.welcome().await?;
        Ok((viewer, welcome))
    }
}

impl Session {
    async fn send(&self, update: Update) -> Result<()> {
        self.outgoing.lock().await.send(update).await
    }

    /// Input is queued, so that frames go on while an app is slow to take it.
    async fn listen(
        &self,
        mut incoming: Incoming,
        inputs: mpsc::Sender<Input>,
        appeared: &CancellationToken,
    ) -> Result<()> {
        while let Some(request) = incoming.next().await? {
            match request {
                Request::Shown => {
                    appeared.cancel();
                    self.shown.notify_one();
                }
                Request::Input(_) if self.viewer.access == Access::Watch => {}
                Request::Input(input) => inputs.send(input).await.or_fail(Code::Internal, CONNECTION_BROKEN)?,
            }
        }
        Ok(())
    }

    async fn send_frames(&self, mut pixels: SharedPixels) -> Result<()> {
        let mut frames = self.viewer.view().frames(Cursor::Shown);
        loop {
            let image = frames.next().await?.image;
            frames.pause_until(Instant::now() + FRAME_INTERVAL);
            let change;
            (change, pixels) = off_thread(move || (pixels.write(&image), pixels)).await?;
            if let Some(change) = change.or_fail(Code::Limit, "Cannot share a frame")? {
                self.send(Update::Frame(change)).await?;
                self.shown.notified().await;
            }
        }
    }

    async fn send_status(&self) -> Result<()> {
        let mut statuses = self.viewer.statuses();
        loop {
            self.send(Update::Status(statuses.next().await)).await?;
        }
    }

    async fn process_input(&self, mut inputs: mpsc::Receiver<Input>) -> Result<()> {
        let mut takeover = None;
        while let Some(input) = inputs.recv().await {
            self.viewer.note_unrecorded(&input);
            let answer = self.viewer.act(input, &mut takeover).await;
            if let Some(update) = answer.unwrap_or_else(|error| Some(Update::Notice(error.message))) {
                self.send(update).await?;
            }
        }
        Ok(())
    }
}
