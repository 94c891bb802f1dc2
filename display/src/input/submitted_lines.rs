//! Several lines for a field of one line. After each Return an app may disable the field or clear it late, as while it
//! saves an entry, and keys that come meanwhile are lost.

use std::time::Duration;

use diorama_accessibility::{FocusWatch, Handle, LineField};
use diorama_error::{Code, Result};
use tokio::time::{Instant, sleep};

use super::InputGuard;
use super::field_text::holds;

/// A field that keeps its text costs this much for each line.
const CLEAR_TIMEOUT: Duration = Duration::from_millis(500);
const ENABLE_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// What gets the Returns in the middle of a text.
pub(super) enum ReturnTarget {
    Unknown,
    Field(Handle),
    /// An editor, a terminal or any other control that needs no care.
    Other,
}

impl ReturnTarget {
    pub async fn of(focused: Option<Handle>, watch: &FocusWatch) -> Self {
        match focused {
            Some(field) if matches!(watch.line_field(&field).await, Some(LineField::Focused(_))) => Self::Field(field),
            _ => Self::Other,
        }
    }

    /// After the Return that ends `line`, waits until the field is ready for the next.
    pub async fn await_ready(&mut self, input: &InputGuard<'_>, watch: &FocusWatch, line: &str) -> Result<()> {
        let (Self::Field(field), started) = (&*self, Instant::now()) else { return Ok(()) };
        loop {
            let is_waiting = match watch.line_field(field).await {
                Some(LineField::Focused(text)) => {
                    !line.is_empty() && text.ends_with(line) && started.elapsed() < CLEAR_TIMEOUT
                }
                Some(LineField::Disabled) => started.elapsed() < ENABLE_TIMEOUT,
                None => {
                    *self = Self::Unknown;
                    return Ok(());
                }
            };
            if !is_waiting {
                return input.await_effect().await.map(drop);
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    /// Fails if the field holds only the end of `line`, or none of it.
    pub async fn check(&self, watch: &FocusWatch, line: &str) -> Result<()> {
        let Self::Field(field) = self else { return Ok(()) };
        match watch.line_field(field).await {
            Some(LineField::Focused(text)) if !holds(&text, line) && line.trim_end().ends_with(text.trim_end()) => {
                Err(Code::NotFound.because(
                    "The app dropped keys that came after a Return. Look, and then type one line in each call.",
                ))
            }
            _ => Ok(()),
        }
    }
}
