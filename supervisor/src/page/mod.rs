//! The supervisor's end of a connection from the browser view, which `diorama view --web` relays.

mod assertions;
mod calls;
mod frames;
mod input;
mod inspector;
mod protocol;
mod search;
mod steps;

use std::sync::Arc;

use diorama_error::{Code, Error, OrFail, Result, shorten};
use futures::stream::{SplitSink, SplitStream};
use futures::{SinkExt, StreamExt};
use serde::Serialize;
use tokio::net::UnixStream;
use tokio::sync::{Mutex, Semaphore, mpsc, watch};
use tokio::time::Instant;
use tokio_util::bytes::Bytes;

use self::input::Command;
pub use self::protocol::{FRAME_BYTE, MAX_REQUEST_BYTES, PAGE_MAGIC_BYTE, PageHello, PageSocket, page_socket};
use self::protocol::{Question, Request, Update};
use crate::call::Supervisor;
use crate::properties::Capability;
use crate::viewing::{self, Access, CONNECTION_BROKEN, MAX_WAITING_INPUT, Viewer};

/// A second frame can be on its way while the first is drawn, which doubles the rate over a distant link.
const FRAMES_IN_FLIGHT: usize = 2;
const QUOTED_CHARACTERS: usize = 200;

struct Session {
    viewer: Arc<Viewer>,
    outgoing: Outgoing,
    /// One for each frame that the page is ready for.
    frame_permits: Semaphore,
    /// Only the latest of each kind is answered.
    pointing: watch::Sender<Option<Question>>,
    search: watch::Sender<Option<Question>>,
    tree: watch::Sender<Option<Question>>,
    picture: watch::Sender<Option<u64>>,
}

struct Outgoing(Mutex<SplitSink<PageSocket, Bytes>>);

impl Outgoing {
    async fn send(&self, update: impl Serialize) -> Result<()> {
        self.send_bytes(serde_json::to_vec(&update).or_fail(Code::Internal, CONNECTION_BROKEN)?).await
    }

    async fn send_bytes(&self, message: Vec<u8>) -> Result<()> {
        self.0.lock().await.send(message.into()).await.or_fail(Code::NoDisplay, CONNECTION_BROKEN)
    }
}

impl Supervisor {
    /// Serves a page, whose relay has sent its magic byte, until it leaves or its display closes.
    pub async fn serve_page(&self, stream: UnixStream) {
        let (outgoing, mut incoming) = page_socket(stream).split();
        let outgoing = Outgoing(Mutex::new(outgoing));
        let Some(Ok(hello)) = incoming.next().await else { return };
        let admit = |hello: PageHello| {
            let access = if hello.is_thumbnail { Access::Watch } else { hello.access };
            Ok((Viewer::admit(self, &hello.version, &hello.display, access)?, hello.is_thumbnail))
        };
        let (viewer, is_thumbnail) = match serde_json::from_slice(&hello).map_err(malformed).and_then(admit) {
            Ok(admitted) => admitted,
            Err(error) => return drop(outgoing.send(closing_message(error)).await),
        };
        let (pointing, search, tree, picture) = Default::default();
        let (viewer, frame_permits) = (Arc::new(viewer), Semaphore::new(FRAMES_IN_FLIGHT));
        let session = Session { viewer, outgoing, frame_permits, pointing, search, tree, picture };
        // Control has been handed back by the time that this returns, however long the last message takes.
        if let Err(error) = session.run(incoming, is_thumbnail).await {
            let _ = session.outgoing.send(closing_message(error)).await;
        }
    }
}

fn closing_message(error: Error) -> Update {
    if error.code == Code::NoDisplay { Update::Closed } else { Update::Refused(error.message) }
}

fn malformed(cause: serde_json::Error) -> Error {
    Code::InvalidArgument
        .because(format!("A message is malformed: {}.", shorten(&cause.to_string(), QUOTED_CHARACTERS)))
}

impl Session {
    async fn run(&self, incoming: SplitStream<PageSocket>, is_thumbnail: bool) -> Result<()> {
        let no_inspector = self.allow_inspecting().err().map(|error| error.message);
        self.outgoing.send(Update::Welcome { viewer: self.viewer.welcome().await?, no_inspector }).await?;
        let _operator = self.viewer.count_as_operator();
        let (commands, waiting) = mpsc::channel(MAX_WAITING_INPUT);
        let serve = async {
            tokio::select! {
                outcome = self.listen(incoming, commands) => outcome,
                outcome = self.send_frames(is_thumbnail) => outcome,
                outcome = self.send_status() => outcome,
                outcome = self.process_commands(waiting) => outcome,
                outcome = self.send_calls(), if !is_thumbnail => outcome,
                outcome = self.send_pictures(), if !is_thumbnail => outcome,
                outcome = self.answer_questions(), if !is_thumbnail => outcome,
                outcome = self.send_steps(), if !is_thumbnail => outcome,
            }
        };
        self.viewer.display.while_open(serve).await?
    }

    /// The inspector and the recorder show what these two operations do.
    fn allow_inspecting(&self) -> Result<()> {
        self.viewer.allow(Capability::ReadControls).and(self.viewer.allow(Capability::ReadText))
    }

    /// Sends what has an app's text in it.
    async fn send_redacted(&self, update: impl Serialize) -> Result<()> {
        let mut update = serde_json::to_value(update).or_fail(Code::Internal, CONNECTION_BROKEN)?;
        self.viewer.supervisor.secrets().hide_in(&mut update);
        self.outgoing.send(update).await
    }

    async fn notify(&self, error: Error) -> Result<()> {
        self.send_redacted(viewing::Update::Notice(error.message)).await
    }

    /// Commands are queued, so that frames go on while an app is slow to take its input.
    async fn listen(&self, mut incoming: SplitStream<PageSocket>, commands: mpsc::Sender<Command>) -> Result<()> {
        while let Some(Ok(message)) = incoming.next().await {
            let command = match serde_json::from_slice(&message).map_err(malformed)? {
                Request::Shown => {
                    self.frame_permits
                        .add_permits(usize::from(self.frame_permits.available_permits() < FRAMES_IN_FLIGHT));
                    continue;
                }
                Request::Picture(number) => {
                    self.picture.send_replace(Some(number));
                    continue;
                }
                Request::Inspect(question) => {
                    let latest = match question {
                        Question::Point { .. } | Question::Control { .. } => &self.pointing,
                        Question::Search { .. } => &self.search,
                        Question::Tree => &self.tree,
                    };
                    latest.send_replace(Some(question));
                    continue;
                }
                _ if self.viewer.access == Access::Watch => continue,
                Request::Input(input) => Command::Input(input::checked(input)?, Instant::now()),
                Request::Recording(command) => Command::Recorder(command),
            };
            commands.send(command).await.or_fail(Code::Internal, CONNECTION_BROKEN)?;
        }
        Ok(())
    }

    async fn send_status(&self) -> Result<()> {
        let mut statuses = self.viewer.statuses();
        loop {
            self.outgoing.send(viewing::Update::Status(statuses.next().await)).await?;
            tokio::time::sleep(calls::UPDATE_INTERVAL).await;
        }
    }
}
