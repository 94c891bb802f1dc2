//! The error type of every operation.

use std::any::Any;
use std::{fmt, io};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Messages quote arguments, which can be megabytes long.
const MAX_MESSAGE_CHARACTERS: usize = 40_000;

/// The kind of failure. Programs branch on it, so the names are fixed.
#[derive(Clone, Copy, Debug, Deserialize, Eq, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidArgument,
    NoDisplay,
    NotFound,
    Ambiguous,
    Timeout,
    LaunchFailed,
    Unresponsive,
    Denied,
    // Something that Diorama itself needs is missing. The message names its package.
    Unavailable,
    Limit,
    Paused,
    // An `expect` did not hold.
    Failed,
    Internal,
}

impl Code {
    /// An error of this kind. The message says what was wrong and what to do next.
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: shorten(&message.into(), MAX_MESSAGE_CHARACTERS), details: Box::default() }
    }

    /// The name used in replies.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// A full disk is a limit, whatever was being written.
    pub fn unless_full(self, cause: &io::Error) -> Self {
        if matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded) {
            Self::Limit
        } else {
            self
        }
    }
}

/// Why a call failed. Further fields depend on the failure.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// Facts for programs, beside the message.
    #[serde(flatten)]
    pub details: Box<Map<String, Value>>,
}

impl Error {
    /// Adds a machine-readable field.
    pub fn with(mut self, name: &str, detail: impl Serialize) -> Self {
        self.details.insert(name.to_owned(), serde_json::to_value(detail).unwrap_or_default());
        self
    }

    pub fn and(mut self, sentence: impl fmt::Display) -> Self {
        self.message = format!("{} {sentence}", self.message);
        self
    }
}

/// Truncates to `max` characters and an ellipsis.
pub fn shorten(text: &str, max: usize) -> String {
    match text.char_indices().nth(max) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Turns a library's error into ours, saying what was being done.
pub trait OrFail<T> {
    fn or_fail(self, code: Code, what: impl fmt::Display) -> Result<T>;
}

impl<T, E: fmt::Display + Any> OrFail<T> for Result<T, E> {
    fn or_fail(self, code: Code, what: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| {
            let code = (&cause as &dyn Any).downcast_ref().map_or(code, |cause| code.unless_full(cause));
            code.because(format!("{what}: {}.", cause.to_string().trim_end_matches('.')))
        })
    }
}
