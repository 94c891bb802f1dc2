//! Sends requests to one helper, one at a time. A task owns the pipes, so a cancelled call cannot desynchronise them.

use std::fmt;
use std::time::Duration;

use diorama_compositor::Window;
use diorama_error::{Code, OrFail, Result};
use diorama_geometry::Point;
use diorama_process::Helper;
use futures::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_util::codec::{FramedRead, LinesCodec};

use super::reply::Reply;

const MAX_REPLY_BYTES: usize = 8 << 20;
const MAX_WAITING: usize = 16;
/// A helper has its own timeouts for apps, so one that takes this long to reply is stuck, and is stopped.
const TIMEOUT: Duration = Duration::from_secs(20);

/// In the format that `helper/main.c` parses.
pub(super) struct Request(String);

impl Request {
    pub fn new(verb: impl fmt::Display, window: u32, item: u64, text: &str) -> Self {
        Self(format!("{verb} {window} {item} {}\n{text}", text.len()))
    }

    /// A request about a top-level window, which the helper finds by its X11 id or else by its title.
    pub fn about(verb: &str, window: &Window, number: u64) -> Self {
        Self::new(verb, window.x11_id.unwrap_or(0), number, &window.title)
    }

    /// Only the helper knows whether the window is a virtual desktop, in which the second point counts.
    pub fn at(window: &Window, on_screen: Point, in_window: Point) -> Self {
        let (id, title) = (window.x11_id.unwrap_or(0), &window.title);
        let points = format!("{} {} {} {}", on_screen.x, on_screen.y, in_window.x, in_window.y);
        Self(format!("at {id} 0 {} {points}\n{title}", title.len()))
    }
}

type Pending = (Request, oneshot::Sender<String>);

#[derive(Clone)]
pub(crate) struct Channel(mpsc::Sender<Pending>);

impl Channel {
    pub(super) fn to(helper: Helper) -> Self {
        let (sender, requests) = mpsc::channel(MAX_WAITING);
        tokio::spawn(relay(helper, requests));
        Self(sender)
    }

    pub(super) fn is_open(&self) -> bool {
        !self.0.is_closed()
    }

    pub(super) async fn send(&self, request: Request) -> Result<Reply> {
        let (sender, answer) = oneshot::channel();
        // A failed send drops `sender`, which fails the await below.
        self.0.send((request, sender)).await.ok();
        let line = answer.await.map_err(|_| {
            Code::Unavailable.because("The helper that reads Wine's controls has ended. It needs a 64-bit Wine prefix.")
        })?;
        serde_json::from_str(&line).or_fail(Code::Internal, "The helper that reads Wine's controls sent bad JSON")
    }
}

/// Runs until the helper or the display has gone.
async fn relay(mut helper: Helper, mut requests: mpsc::Receiver<Pending>) -> Option<()> {
    let mut lines = FramedRead::new(&mut helper.output, LinesCodec::new_with_max_length(MAX_REPLY_BYTES));
    loop {
        let (Request(request), reply_to) = tokio::select! {
            pending = requests.recv() => pending?,
            _ = lines.next() => return None,
        };
        if reply_to.is_closed() {
            continue;
        }
        let exchange = async {
            helper.input.write_all(request.as_bytes()).await.ok()?;
            lines.next().await?.ok()
        };
        reply_to.send(timeout(TIMEOUT, exchange).await.ok()??).ok();
    }
}
