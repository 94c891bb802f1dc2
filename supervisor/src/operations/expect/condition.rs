//! The conditions that `expect` takes, and how each is evaluated.

use std::fmt;

use diorama_compositor::Selection;
use diorama_display::{Locator, Purpose, WindowSelector, name_of};
use diorama_error::{Error, Result};
use diorama_process::FileWatch;

use super::app::AppCondition;
use super::baseline::Baseline;
use super::control::ExpectedDetails;
use super::count::{expect_absent, expect_count};
use super::stored::StoredCondition;
use super::unmet;
use crate::call::Call;
use crate::operations::input::quoted;

pub(super) enum Condition {
    Text(Locator),
    NoText(Locator),
    Window(WindowSelector),
    NoWindow(WindowSelector),
    Control(Locator, ExpectedDetails),
    Count(Locator, ExpectedDetails, usize),
    Clipboard(String),
    Notification(String),
    App(AppCondition),
    Stored(StoredCondition),
    Screenshot(Baseline),
}

pub(super) enum Checked {
    Holds,
    NotYet(Error),
    /// It does not hold yet, and may come true with no event.
    NotYetPolled(Error),
    /// A file's text could not be compared, so it is neither true nor false. The file may yet change.
    Unreadable {
        error: Error,
        is_polled: bool,
    },
    /// No more waiting can help.
    Never(Error),
}

impl Condition {
    pub async fn evaluate(&self, call: &Call, files: Option<&FileWatch>) -> Result<Checked> {
        let display = call.display()?;
        let error = match self {
            Self::Text(text) => {
                let search = text.search(call.view()?, Purpose::Presence).await?;
                let error = search.matches().is_empty().then(|| search.explain(unmet(self, "it is not there")));
                match error {
                    Some(error) if search.needs_polling => return Ok(Checked::NotYetPolled(error)),
                    error => error,
                }
            }
            Self::NoText(text) => return expect_absent(call, text, self).await,
            Self::Count(locator, details, count) => return expect_count(call, (locator, details), *count, self).await,
            Self::Window(wanted) => {
                let is_open = display.scene().await?.windows.iter().any(|window| wanted.matches(window));
                (!is_open).then(|| unmet(self, "there is none"))
            }
            Self::NoWindow(unwanted) => {
                let open = display.scene().await?.windows.into_iter().find(|window| unwanted.matches(window));
                open.map(|window| unmet(self, format!("{} is open", name_of(&window))))
            }
            Self::Control(control, details) => {
                let mismatch = details.mismatch(call, control, self).await?;
                return Ok(mismatch.map_or(Checked::Holds, Checked::NotYetPolled));
            }
            Self::Clipboard(wanted) => {
                let text =
                    display.request(display.compositor.selection(Selection::Clipboard)).await?.unwrap_or_default();
                (text != *wanted).then(|| unmet(self, format!("it holds {}", quoted(&text))))
            }
            Self::Notification(words) => super::notification::mismatch(call.view()?, words, self),
            Self::Stored(stored) => return stored.evaluate(call, files).await,
            Self::App(app) => return app.evaluate(call),
            Self::Screenshot(baseline) => return baseline.evaluate(call).await,
        };
        Ok(error.map_or(Checked::Holds, Checked::NotYet))
    }

    /// Whether it cannot come true once every app has crashed.
    pub fn needs_an_app(&self) -> bool {
        matches!(self, Self::Text(..) | Self::Window(_) | Self::Control(..) | Self::Count(_, _, 1..))
    }

    /// For the reply, if the condition can hold and yet be false.
    pub fn warning(&self) -> Option<&'static str> {
        match self {
            Self::NoText(locator) | Self::Count(locator, _, 0) => locator.absence_warning(),
            _ => None,
        }
    }

    /// Adds diagnostics to the error of the last evaluation.
    pub async fn explain(&self, call: &Call, error: Error) -> Result<Error> {
        Ok(match self {
            Self::Screenshot(baseline) => baseline.save_failure_images(call, error).await,
            _ => call.view()?.diagnose(error).await,
        })
    }
}

/// Completes a sentence that starts with "expect".
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place =
            |window: &Option<WindowSelector>| window.as_ref().map_or("on screen".into(), |it| format!("in the {it}"));
        match self {
            Self::Text(text) => write!(f, "{text} {}", place(&text.window)),
            Self::NoText(text) => write!(f, "{text} not to be {}", place(&text.window)),
            Self::Window(window) => write!(f, "a {window}"),
            Self::NoWindow(window) => write!(f, "no {window}"),
            Self::Control(control, details) => write!(f, "{control}{details} {}", place(&control.window)),
            Self::Count(locator, details, count) => {
                write!(f, "{locator}{details} {count} times {}", place(&locator.window))
            }
            Self::Clipboard(text) => write!(f, "{} on the clipboard", quoted(text)),
            Self::Notification(words) => write!(f, "a notification with {}", quoted(words)),
            Self::App(app) => app.fmt(f),
            Self::Stored(stored) => stored.fmt(f),
            Self::Screenshot(baseline) => write!(f, "what {baseline} shows"),
        }
    }
}
