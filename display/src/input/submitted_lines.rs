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

    /// After the Return that ends `line`, waits until the field is ready for the next. False if the app has disabled it,
    /// and has not enabled it with the focus again.
    pub async fn await_ready(&mut self, input: &InputGuard<'_>, watch: &FocusWatch, line: &str) -> Result<bool> {
        let (Self::Field(field), started) = (&*self, Instant::now()) else { return Ok(true) };
        let mut was_disabled = false;
        loop {
            match watch.line_field(field).await {
                Some(LineField::Focused(text)) => {
                    if line.is_empty() || !text.ends_with(line) || started.elapsed() >= CLEAR_TIMEOUT {
                        return input.await_effect().await.map(|_| true);
                    }
                }
                Some(LineField::Disabled) if started.elapsed() < ENABLE_TIMEOUT => was_disabled = true,
                Some(LineField::Disabled) | None => {
                    *self = Self::Unknown;
                    return Ok(!was_disabled);
                }
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    /// Fails if the field holds only the end of `line`. Returns a doubt if it is empty, since some fields submit themselves.
    pub async fn check(&self, watch: &FocusWatch, line: &str) -> Result<Option<String>> {
        let Self::Field(field) = self else { return Ok(None) };
        match watch.line_field(field).await {
            Some(LineField::Focused(text)) if holds(&text, line) => Ok(None),
            Some(LineField::Focused(text)) if text.trim().is_empty() => Ok(Some(
                "The field was empty after a line that followed a Return, which it may have dropped.".to_owned(),
            )),
            Some(LineField::Focused(text)) if line.trim_end().ends_with(text.trim_end()) => Err(Code::NotFound
                .because("The app dropped keys that came after a Return. Look, and then type one line in each call.")),
            _ => Ok(None),
        }
    }
}
