//! Requests to one helper, in turn. A task owns its pipes, so a call that is cancelled leaves them in step.

use std::fmt;
use std::time::Duration;

use diorama_compositor::Window;
use futures::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;
use tokio_util::codec::{FramedRead, LinesCodec};

use super::Reply;
use crate::processes::Helper;
use crate::{Code, OrFail, Result};

const MAX_REPLY_BYTES: usize = 8 << 20;
const MAX_WAITING: usize = 16;
/// A helper bounds its own waits for an app, so one that is silent for this long is itself stuck, and is stopped.
const PATIENCE: Duration = Duration::from_secs(20);

/// As `helper/main.c` reads it.
pub(super) struct Request(String);

impl Request {
    pub fn new(verb: impl fmt::Display, window: u32, item: u64, text: &str) -> Self {
        Self(format!("{verb} {window} {item} {}\n{text}", text.len()))
    }

    pub fn about(verb: &str, window: &Window, number: u64) -> Self {
        Self::new(verb, window.x11_id.unwrap_or(0), number, &window.title)
    }
}

type Question = (Request, oneshot::Sender<String>);

#[derive(Clone)]
pub(in crate::controls) struct Channel(mpsc::Sender<Question>);

impl Channel {
    pub(super) fn to(helper: Helper) -> Self {
        let (sender, questions) = mpsc::channel(MAX_WAITING);
        tokio::spawn(relay(helper, questions));
        Self(sender)
    }

    pub(super) fn is_open(&self) -> bool {
        !self.0.is_closed()
    }

    pub(super) async fn ask(&self, request: Request) -> Result<Reply> {
        let (sender, answer) = oneshot::channel();
        // If this fails it drops the sender, which is noticed next.
        self.0.send((request, sender)).await.ok();
        let line = answer.await.map_err(|_| {
            Code::Unavailable.because("The helper that reads Wine's controls has ended. It needs a 64-bit Wine prefix.")
        })?;
        serde_json::from_str(&line).or_fail(Code::Internal, "The helper that reads Wine's controls sent nonsense")
    }
}

/// Runs until the helper or the display has gone.
async fn relay(mut helper: Helper, mut questions: mpsc::Receiver<Question>) -> Option<()> {
    let mut lines = FramedRead::new(&mut helper.output, LinesCodec::new_with_max_length(MAX_REPLY_BYTES));
    loop {
        let (Request(request), asker) = tokio::select! {
            question = questions.recv() => question?,
            _ = lines.next() => return None,
        };
        if asker.is_closed() {
            continue;
        }
        let exchange = async {
            helper.input.write_all(request.as_bytes()).await.ok()?;
            lines.next().await?.ok()
        };
        asker.send(timeout(PATIENCE, exchange).await.ok()??).ok();
    }
}
