//! The supervisor's end of one viewer's connection. Whatever waits here for the viewer keeps nobody else waiting.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Cursor, Selection};
use tokio::net::UnixStream;
use tokio::sync::{Mutex, Notify, mpsc, watch};
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_util::sync::CancellationToken;

use super::protocol::{self, BROKEN, Hello, Incoming, Outgoing, Request, VERSION};
use super::takeover::Takeover;
use super::{Access, Input, SharedPixels, Update, Welcome};
use crate::display::Display;
use crate::policy::Policy;
use crate::{Caller, Code, OrFail, Result, Supervisor, operations};

/// The least time between two frames: short enough for 60 a second that come unevenly.
const FRAME_PACE: Duration = Duration::from_millis(10);
const MAX_WAITING_INPUT: usize = 1024;

struct Session {
    display: Arc<Display>,
    /// A viewer is a door like any other: an agent can start one too.
    policy: Policy,
    access: Access,
    outgoing: Mutex<Outgoing>,
    shown: Notify,
    has_control: watch::Sender<bool>,
}

impl Supervisor {
    /// Serves a viewer, which has sent its greeting, until it leaves or its display closes.
    pub async fn serve_viewer(&self, stream: UnixStream) {
        self.serve_own_viewer(stream, &CancellationToken::new()).await;
    }

    /// The same, tripping `appeared` once the viewer has drawn a frame.
    pub(super) async fn serve_own_viewer(&self, stream: UnixStream, appeared: &CancellationToken) {
        if let Err(error) = self.attend_viewer(stream, appeared).await {
            tracing::debug!(%error, "a viewer was lost");
        }
    }

    async fn attend_viewer(&self, stream: UnixStream, appeared: &CancellationToken) -> Result<()> {
        let pixels = SharedPixels::create().or_fail(Code::Limit, "Cannot share memory with a viewer")?;
        pixels.send(&stream).await.or_fail(Code::Internal, BROKEN)?;
        let (mut incoming, mut outgoing) = protocol::split(stream);
        let Some(hello) = incoming.next().await? else { return Ok(()) };
        let admitted = self.admit_viewer(hello).await;
        outgoing.send(admitted.as_ref().map(|(.., welcome)| welcome)).await?;
        let (display, policy, Welcome { access, .. }) = admitted?;

        let (shown, has_control) = Default::default();
        let session = Session { display, policy, access, outgoing: Mutex::new(outgoing), shown, has_control };
        let _operator = (access == Access::Operate).then(|| session.display.audience.admit_operator());
        let (inputs, waiting) = mpsc::channel(MAX_WAITING_INPUT);
        tokio::select! {
            () = session.display.closed.cancelled() => Ok(()),
            outcome = session.listen(incoming, inputs, appeared) => outcome,
            outcome = session.obey(waiting) => outcome,
            outcome = session.send_frames(pixels) => outcome,
            outcome = session.send_status() => outcome,
        }
    }

    async fn admit_viewer(&self, hello: Hello) -> Result<(Arc<Display>, Policy, Welcome)> {
        if hello.version != VERSION {
            return Err(Code::Unavailable.because(format!(
                "The display belongs to Diorama {VERSION}, and this viewer is {}. Use the same program for both.",
                hello.version
            )));
        }
        let display = self.display(Some(&hello.display))?;
        if hello.desktop.is(&display) {
            let reason = format!("Display {} cannot be viewed from inside itself. Do it on your desktop.", display.id);
            return Err(Code::InvalidArgument.because(reason));
        }
        let policy = Policy::of(self, &Caller { profile: Arc::default(), ..Caller::here() }, Some(&display));
        allow(&policy, "screenshot")?;
        let takes_input = ["click", "key"].iter().all(|tool| allow(&policy, tool).is_ok()) && !policy.forces_dry_run();
        let access = if takes_input { hello.access } else { Access::Watch };
        let welcome = Welcome { title: display.title.clone(), size: display.scene().await?.size, access };
        Ok((display, policy, welcome))
    }
}

fn allow(policy: &Policy, tool: &str) -> Result<()> {
    policy.allow(operations::find(tool)?)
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
                Request::Input(_) if self.access == Access::Watch => {}
                Request::Input(input) => inputs.send(input).await.or_fail(Code::Internal, BROKEN)?,
            }
        }
        Ok(())
    }

    async fn send_frames(&self, mut pixels: SharedPixels) -> Result<()> {
        let display = &self.display;
        let mut activity = display.activity();
        loop {
            let next = Instant::now() + FRAME_PACE;
            activity.mark_unchanged();
            let frame = display.ask(display.compositor.capture(Cursor::Shown)).await?;
            let (policy, display) = (self.policy.clone(), display.clone());
            let change;
            (change, pixels) =
                crate::off_thread(move || (pixels.write(&policy.blank(&display, frame).image), pixels)).await?;
            if let Some(change) = change.or_fail(Code::Limit, "Cannot share a frame")? {
                self.send(Update::Frame(change)).await?;
                self.shown.notified().await;
            }
            sleep_until(next).await;
            activity.changed().await.or_fail(Code::Internal, BROKEN)?;
        }
    }

    async fn send_status(&self) -> Result<()> {
        let (mut stage, mut has_control) = (self.display.audience.stage.subscribe(), self.has_control.subscribe());
        let mut sent = None;
        loop {
            let (status, expiry) = stage.borrow_and_update().status(*has_control.borrow_and_update());
            if sent.replace(status.clone()).as_ref() != Some(&status) {
                self.send(Update::Status(status)).await?;
            }
            let changed = async {
                tokio::select! {
                    _ = stage.changed() => {}
                    _ = has_control.changed() => {}
                }
            };
            match expiry {
                Some(expiry) => timeout_at(expiry, changed).await.unwrap_or_default(),
                None => changed.await,
            }
        }
    }

    async fn obey(&self, mut inputs: mpsc::Receiver<Input>) -> Result<()> {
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
            *takeover = Some(Takeover::begin(display, &self.policy).await);
        }
        match input {
            Input::HandBack => {
                *takeover = None;
                self.has_control.send_replace(false);
                Ok(())
            }
            Input::GetClipboard => {
                allow(&self.policy, "clipboard_get")?;
                let text = display.ask(display.compositor.selection(Selection::Clipboard)).await?;
                let empty = || Update::Notice("The display's clipboard holds no text.".to_owned());
                self.send(text.filter(|text| !text.is_empty()).map_or_else(empty, Update::Clipboard)).await
            }
            Input::SetClipboard(text) => {
                allow(&self.policy, "clipboard_set")?;
                display.ask(display.compositor.set_selection(Selection::Clipboard, text)).await?;
                self.send(Update::Notice("Your text is on the display's clipboard.".to_owned())).await
            }
            input => match takeover {
                Some(takeover) => takeover.pass_on(input).await,
                None => Ok(()),
            },
        }
    }
}
