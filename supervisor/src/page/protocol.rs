//! The messages between the browser view and a display's supervisor. web/view/protocol.js has their types for the page.
//!
//! On the control socket each has its length before it. One that starts with [`FRAME_BYTE`] is a frame, and any other JSON.

use diorama_accessibility::Ref;
use diorama_geometry::Point;
use serde::{Deserialize, Serialize};
use tokio::net::UnixStream;
use tokio_util::codec::{Framed, LengthDelimitedCodec};

use super::calls::{CallPicture, CallSummary};
use super::inspector::{Inspected, Matches, Tree};
use super::steps::{File, StepList};
use crate::export::Language;
use crate::properties::Object;
use crate::viewing::{Access, Input, Welcome};

/// The first byte of such a connection on a control socket.
pub const PAGE_MAGIC_BYTE: u8 = b'P';
pub const FRAME_BYTE: u8 = 0;
/// The limit for a message from the page.
pub const MAX_REQUEST_BYTES: usize = 4 << 20;

pub type PageSocket = Framed<UnixStream, LengthDelimitedCodec>;

/// The web server limits what the page sends, and only this user can connect.
pub fn page_socket(stream: UnixStream) -> PageSocket {
    LengthDelimitedCodec::builder().max_frame_length(u32::MAX as usize).new_framed(stream)
}

/// The first message, which the web server sends itself, so that the page cannot choose its access.
#[derive(Deserialize, Serialize)]
pub struct PageHello {
    pub version: String,
    pub display: String,
    pub access: Access,
    /// For a tile: small frames, a few a second, and only the status beside them.
    pub is_thumbnail: bool,
}

#[derive(Deserialize)]
pub(super) enum Request {
    /// The page has drawn a frame.
    Shown,
    Input(Input),
    /// The screen at the call of this number.
    Picture(u64),
    Inspect(Question),
    Recording(RecorderCommand),
}

/// The answer repeats `serial`.
#[derive(Clone, Deserialize)]
pub(super) enum Question {
    Point { serial: u64, at: Point },
    Control { serial: u64, id: Ref },
    Search { serial: u64, locator: String },
    Tree,
}

#[derive(Deserialize)]
pub(super) enum RecorderCommand {
    Start,
    Stop,
    /// By a step's id.
    Delete(u64),
    MakeSecret(u64),
    /// With `expect`'s arguments.
    Assert(Object),
    Save(Language),
    /// Ends `diorama record`.
    Finish,
}

/// The page also gets the status, the clipboard and the notices of [`crate::viewing::Update`].
#[derive(Serialize)]
pub(super) enum Update {
    Welcome {
        #[serde(flatten)]
        viewer: Welcome,
        /// Why the profile leaves no inspector, and so no recorder.
        no_inspector: Option<String>,
    },
    /// The last message, with the reason.
    Refused(String),
    Closed,
    Calls(Vec<CallSummary>),
    Picture(CallPicture),
    Inspected {
        serial: u64,
        found: Option<Box<Inspected>>,
        error: Option<String>,
    },
    Matches(Matches),
    Tree(Tree),
    Steps(StepList),
    File(File),
}
