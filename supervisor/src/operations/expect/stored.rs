//! Expecting what apps have stored.

use std::fmt;

use diorama_error::Result;
use diorama_process::FileWatch;
use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Checked;
use super::content::Content;
use super::{file, goes_with, unmet};
use crate::call::Operation;
use crate::call::{Call, HostPath};
use crate::operations::Files;
use crate::operations::input::quoted;

#[derive(Deserialize, JsonSchema)]
pub(super) struct StoredChecks {
    /// This file or folder exists. A leading ~ is the display's home.
    file: Option<HostPath>,
    /// Text in that file.
    contains: Option<String>,
}

pub(super) enum StoredCondition {
    File { file: HostPath, contains: Option<String> },
}

impl StoredChecks {
    /// The part of `content` that is about something stored. The rest is about a control.
    pub fn share_of(&self, _content: &Content) -> Content {
        Content::default()
    }

    /// `content` is its own share.
    pub fn check(&self, _content: &Content) -> Result<()> {
        goes_with("`contains`", self.contains.is_some(), "`file`", self.file.is_some())
    }

    /// Refuses to look inside what the profile does not let the caller read.
    pub fn allow(&self, call: &Call, _content: &Content) -> Result<()> {
        if self.contains.is_some() { call.allow_as(&Files::PROPERTIES) } else { Ok(()) }
    }

    pub fn conditions(&self, _content: &Content) -> Vec<StoredCondition> {
        let file = |file: &HostPath| StoredCondition::File { file: file.clone(), contains: self.contains.clone() };
        self.file.iter().map(file).collect()
    }
}

impl StoredCondition {
    /// It is evaluated again when a path that it adds to `files` changes, and every second.
    pub async fn evaluate(&self, call: &Call, files: Option<&FileWatch>) -> Result<Checked> {
        let Self::File { file, contains } = self;
        let mismatch = file::mismatch(call, file, contains.clone(), files).await?;
        Ok(mismatch.map_or(Checked::Holds, |mismatch| Checked::NotYet(unmet(self, mismatch))))
    }
}

/// Completes a sentence that starts with "expect".
impl fmt::Display for StoredCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { file, contains: None } => write!(f, "the file {file}"),
            Self::File { file, contains: Some(text) } => write!(f, "{} in the file {file}", quoted(text)),
        }
    }
}
