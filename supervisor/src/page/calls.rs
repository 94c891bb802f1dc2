//! The agent's calls, for the list beside the screen.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use diorama_error::{Code, OrFail, Result, shorten};
use diorama_geometry::{Point, Size};
use serde::Serialize;

use super::Session;
use super::protocol::Update;
use crate::arguments::millis;
use crate::export::notation;
use crate::trace::{CallOutcome, Entry};
use crate::viewing::CONNECTION_BROKEN;

/// Calls can come by the thousand in a second, and nobody reads that fast.
pub(super) const UPDATE_INTERVAL: Duration = Duration::from_millis(50);
const MAX_CALLS: usize = 500;
const MAX_CHARACTERS: usize = 4000;

#[derive(Serialize)]
pub(super) struct CallSummary {
    number: u64,
    words: String,
    source: String,
    status: &'static str,
    result: String,
    took_ms: u64,
    point: Option<Point>,
    has_picture: bool,
}

#[derive(Serialize)]
pub(super) struct CallPicture {
    number: u64,
    /// In Base64, with its size. `None` if the trace no longer has it.
    png: Option<(String, Size)>,
    is_before: bool,
}

impl Session {
    pub(super) async fn send_calls(&self) -> Result<()> {
        let trace = &self.viewer.display.trace;
        let (mut count, mut sent) = (trace.count.subscribe(), 0);
        loop {
            let entries = trace.entries_after(sent, MAX_CALLS);
            sent = entries.iter().map(|entry| entry.number).max().unwrap_or(sent);
            self.outgoing.send(Update::Calls(entries.iter().map(|entry| self.summary(entry)).collect())).await?;
            tokio::time::sleep(UPDATE_INTERVAL).await;
            count.wait_for(|count| *count > sent).await.map(drop).or_fail(Code::Internal, CONNECTION_BROKEN)?;
        }
    }

    fn summary(&self, entry: &Entry) -> CallSummary {
        let (secrets, catalog) = (self.viewer.supervisor.secrets(), self.viewer.supervisor.catalog());
        let source = notation(catalog, secrets, entry.operation, &entry.arguments, entry.has_found_control());
        let source = shorten(&source, MAX_CHARACTERS);
        let result = match &entry.outcome {
            CallOutcome::Failed(error) => error.message.clone(),
            _ => entry.events().join(" "),
        };
        CallSummary {
            number: entry.number,
            words: entry.with_cause(&entry.description.as_ref().map_or_else(|| source.clone(), |it| secrets.hide(it))),
            source,
            status: entry.status(),
            result: shorten(&secrets.hide(&result), MAX_CHARACTERS),
            took_ms: millis(entry.took),
            point: entry.mark.point,
            has_picture: entry.before.is_some() || entry.after.is_some(),
        }
    }

    pub(super) async fn send_pictures(&self) -> Result<()> {
        let mut wanted = self.picture.subscribe();
        wanted.mark_changed();
        loop {
            wanted.changed().await.or_fail(Code::Internal, CONNECTION_BROKEN)?;
            let Some(number) = *wanted.borrow_and_update() else { continue };
            let (frame, is_before) = match self.viewer.display.trace.call(number).await {
                Some(traced) if traced.before.is_some() => (traced.before, true),
                traced => (traced.and_then(|traced| traced.after), false),
            };
            let png = frame.map(|frame| (BASE64_STANDARD.encode(&frame.png), frame.scene.size));
            self.outgoing.send(Update::Picture(CallPicture { number, png, is_before })).await?;
        }
    }
}
