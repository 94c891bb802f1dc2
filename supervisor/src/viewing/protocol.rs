//! The messages between a viewer and a display's supervisor: one JSON value a line.

use diorama_compositor::{Button, MAX_SELECTION_BYTES, Press};
use diorama_error::{Code, OrFail, Result};
use diorama_geometry::{Point, Size};
use futures::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

use super::{Change, Desktop};
use crate::control::Status;

/// A viewer's first byte on a control socket. No JSON starts with it, so it cannot be from an MCP client.
pub const VIEWER_MAGIC_BYTE: u8 = b'V';
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// A full clipboard in which every byte needs JSON's longest escape.
const MAX_LINE_BYTES: usize = 7 * MAX_SELECTION_BYTES;
pub(crate) const CONNECTION_BROKEN: &str = "The link between the viewer and the display broke";

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum Access {
    Watch,
    Operate,
}

/// The viewer's first line. The answer is a [`Welcome`] or an error.
#[derive(Deserialize, Serialize)]
pub(super) struct Hello {
    pub version: String,
    pub display: String,
    pub access: Access,
    pub desktop: Desktop,
}

#[derive(Deserialize, Serialize)]
pub struct Welcome {
    pub title: String,
    pub size: Size,
    /// Less than was asked for, if the display's profile allows no input.
    pub access: Access,
}

#[derive(Deserialize, Serialize)]
pub(super) enum Request {
    /// The viewer has taken the last frame out of the shared memory, and is ready for another.
    Shown,
    Input(Input),
}

/// What the person does. A button, a key or a clipboard's text takes control; the rest counts only after that.
#[derive(Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum Input {
    Move(Point),
    Button {
        button: Button,
        press: Press,
        at: Point,
        modifiers: Vec<String>,
    },
    Scroll {
        dx: i32,
        dy: i32,
    },
    /// The modifiers that are down now, by the names that `key` takes.
    Modifiers(Vec<String>),
    KeyDown {
        key: String,
        modifiers: Vec<String>,
    },
    KeyUp(String),
    /// Characters that no key of the display's keyboard has.
    Text(String),
    /// The viewer has lost the focus, and will get no release events.
    ReleaseAll,
    SetClipboard(String),
    GetClipboard,
    HandBack,
    /// Takes control without sending any input.
    TakeControl,
}

#[derive(Deserialize, Serialize)]
pub enum Update {
    /// The shared memory stays as it is until the viewer says that it has shown this.
    Frame(Change),
    Status(Status),
    /// The answer to [`Input::GetClipboard`].
    Clipboard(String),
    /// A sentence for the person.
    Notice(String),
}

pub(super) struct Incoming(FramedRead<OwnedReadHalf, LinesCodec>);
pub(super) struct Outgoing(FramedWrite<OwnedWriteHalf, LinesCodec>);

pub(super) fn split(stream: UnixStream) -> (Incoming, Outgoing) {
    let (input, output) = stream.into_split();
    let codec = || LinesCodec::new_with_max_length(MAX_LINE_BYTES);
    (Incoming(FramedRead::new(input, codec())), Outgoing(FramedWrite::new(output, codec())))
}

impl Incoming {
    /// `None` once the other side has gone.
    pub async fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let Some(Ok(line)) = self.0.next().await else { return Ok(None) };
        serde_json::from_str(&line).map(Some).or_fail(Code::Internal, CONNECTION_BROKEN)
    }
}

impl Outgoing {
    pub async fn send(&mut self, message: impl Serialize) -> Result<()> {
        let line = serde_json::to_string(&message).or_fail(Code::Internal, CONNECTION_BROKEN)?;
        self.0.send(line).await.or_fail(Code::NoDisplay, CONNECTION_BROKEN)
    }
}
