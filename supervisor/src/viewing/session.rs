//! The supervisor's end of one viewer's connection. A slow viewer blocks nothing else.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Cursor, Selection};
use diorama_display::WindowFilter;
use diorama_error::{Code, OrFail, Result};
use diorama_process::off_thread;
use tokio::net::UnixStream;
use tokio::sync::{Mutex, Notify, mpsc, watch};
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::protocol::{self, CONNECTION_BROKEN, Hello, Incoming, Outgoing, Request, VERSION};
use super::takeover::Takeover;
use super::{Access, Input, SharedPixels, Update, Welcome};
use crate::call::Supervisor;
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::policy::Policy;
use crate::properties::Capability;

/// The minimum time between two frames: short enough for 60 a second that come unevenly.
const FRAME_INTERVAL: Duration = Duration::from_millis(10);
const MAX_WAITING_INPUT: usize = 1024;

struct Session {
    display: Arc<OpenDisplay>,
    supervisor: Supervisor,
    /// The display's profile applies to a viewer too, since an agent can start one.
    policy: Policy,
    filter: Arc<dyn WindowFilter>,
    access: Access,
    outgoing: Mutex<Outgoing>,
    shown: Notify,
    has_control: watch::Sender<bool>,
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
        outgoing.send(admitted.as_ref().map(|(.., welcome)| welcome)).await?;
        let (display, policy, Welcome { access, .. }) = admitted?;

        let (shown, has_control) = Default::default();
        let (supervisor, filter, outgoing) = (self.clone(), Arc::new(policy.clone()), Mutex::new(outgoing));
        let session = Session { display, supervisor, policy, filter, access, outgoing, shown, has_control };
        let _operator = (access == Access::Operate).then(|| session.display.control.add_operator());
        let (inputs, waiting) = mpsc::channel(MAX_WAITING_INPUT);
        tokio::select! {
            () = session.display.closed().cancelled() => Ok(()),
            outcome = session.listen(incoming, inputs, appeared) => outcome,
            outcome = session.process_input(waiting) => outcome,
            outcome = session.send_frames(pixels) => outcome,
            outcome = session.send_status() => outcome,
        }
    }

    async fn admit_viewer(&self, hello: Hello) -> Result<(Arc<OpenDisplay>, Policy, Welcome)> {
        if hello.version != VERSION {
            return Err(Code::Unavailable.because(format!(
                "The display belongs to Diorama {VERSION}, and this viewer is {}. Use the same program for both.",
                hello.version
            )));
        }
        let display = self.displays().find(Some(&hello.display))?;
        if hello.desktop.is(&display) {
            let reason =
                format!("Display {} cannot be viewed from inside itself. Do it on your desktop.", display.id());
            return Err(Code::InvalidArgument.because(reason));
        }
        let policy = self.policy(&Caller { profile: Arc::default(), ..Caller::here() }, Some(&display));
        let allow = |capability| policy.allow(self.catalog().providing(capability));
        allow(Capability::Screenshot)?;
        let takes_input = allow(Capability::Click).and(allow(Capability::PressKey)).is_ok() && !policy.forces_dry_run();
        let access = if takes_input { hello.access } else { Access::Watch };
        let welcome = Welcome { title: display.title.clone(), size: display.scene().await?.size, access };
        Ok((display, policy, welcome))
    }
}

impl Session {
    fn allow(&self, capability: Capability) -> Result<()> {
        self.policy.allow(self.supervisor.catalog().providing(capability))
    }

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
                Request::Input(_) if self.access == Access::Watch => {}
                Request::Input(input) => inputs.send(input).await.or_fail(Code::Internal, CONNECTION_BROKEN)?,
            }
        }
        Ok(())
    }

    async fn send_frames(&self, mut pixels: SharedPixels) -> Result<()> {
        let mut frames = self.display.view(&self.filter).frames(Cursor::Shown);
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
        let (mut shared, mut has_control) = (self.display.control.shared.subscribe(), self.has_control.subscribe());
        let mut sent = None;
        loop {
            let (status, expiry) = shared.borrow_and_update().status(*has_control.borrow_and_update());
            if sent.replace(status.clone()).as_ref() != Some(&status) {
                self.send(Update::Status(status)).await?;
            }
            let changed = async {
                tokio::select! {
                    _ = shared.changed() => {}
                    _ = has_control.changed() => {}
                }
            };
            match expiry {
                Some(expiry) => timeout_at(expiry, changed).await.unwrap_or_default(),
                None => changed.await,
            }
        }
    }

    async fn process_input(&self, mut inputs: mpsc::Receiver<Input>) -> Result<()> {
        let mut takeover = None;
        while let Some(input) = inputs.recv().await {
            if let Err(error) = self.act(input, &mut takeover).await {
                self.send(Update::Notice(error.message)).await?;
            }
        }
        Ok(())
    }

    async fn act(&self, input: Input, takeover: &mut Option<Takeover>) -> Result<()> {
        let display = &self.display;
        if takeover.is_none() && input.takes_control() {
            self.has_control.send_replace(true);
            *takeover = Some(Takeover::begin(display, &self.filter).await);
        }
        match input {
            Input::HandBack => {
                *takeover = None;
                self.has_control.send_replace(false);
                Ok(())
            }
            Input::GetClipboard => {
                self.allow(Capability::ReadClipboard)?;
                let text = display.request(display.compositor.selection(Selection::Clipboard)).await?;
                let empty = || Update::Notice("The display's clipboard holds no text.".to_owned());
                self.send(text.filter(|text| !text.is_empty()).map_or_else(empty, Update::Clipboard)).await
            }
            Input::SetClipboard(text) => {
                self.allow(Capability::WriteClipboard)?;
                display.request(display.compositor.set_selection(Selection::Clipboard, text)).await?;
                self.send(Update::Notice("Your text is on the display's clipboard.".to_owned())).await
            }
            input => match takeover {
                Some(takeover) => takeover.forward(input).await,
                None => Ok(()),
            },
        }
    }
}
