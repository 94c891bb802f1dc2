//! Expecting what apps have stored: files, and Wine's registry.

use std::fmt;

use diorama_error::{Code, Result, shorten};
use diorama_process::FileWatch;
use diorama_process::registry::RegistryPath;
use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Checked;
use super::content::Content;
use super::{file, goes_with, registry};
use crate::call::{Call, HostPath, Operation};
use crate::operations::Files;
use crate::operations::input::quoted;

/// How many of the names in a folder or a key a failure shows.
pub(super) const MAX_NAMES: usize = 12;
const NAME_CHARACTERS: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub(super) struct StoredChecks {
    /// This file or glob exists. ~ is the display's home.
    file: Option<HostPath>,
    /// It does not.
    no_file: Option<HostPath>,
    /// This Wine key or value exists: HKLM\Software\Acme.
    registry: Option<RegistryPath>,
    /// It does not.
    no_registry: Option<RegistryPath>,
    /// Text in that file or registry value.
    contains: Option<String>,
}

pub(super) enum StoredCondition {
    File(HostPath, ExpectedText),
    NoFile(HostPath),
    Registry(RegistryPath, ExpectedText),
    NoRegistry(RegistryPath),
}

/// What a file or a registry value has to hold.
pub(super) struct ExpectedText {
    pub contains: Option<String>,
    pub content: Content,
}

impl StoredChecks {
    /// The part of `content` that is about something stored. The rest is about a control.
    pub fn share_of(&self, content: &Content) -> Content {
        match (&self.registry, &self.file) {
            (Some(_), _) => content.clone(),
            (None, Some(_)) => Content { value: None, ..content.clone() },
            (None, None) => Content::default(),
        }
    }

    /// `content` is its own share.
    pub fn check(&self, content: &Content) -> Result<()> {
        let has_subject = self.file.is_some() || self.registry.is_some();
        goes_with("`contains`", self.contains.is_some(), "`file` or `registry`", has_subject)?;
        if self.file.is_some() && self.registry.is_some() && (self.contains.is_some() || content.matches.is_some()) {
            let reason = "`contains` and `matches` are about one thing. Expect `file` and `registry` in a call each.";
            return Err(Code::InvalidArgument.because(reason));
        }
        Ok(())
    }

    /// An empty text usually comes from a variable that was meant to have a value.
    pub fn warning(&self) -> Option<&'static str> {
        (self.contains.as_deref() == Some("")).then_some("`contains` is empty, so any text satisfies it.")
    }

    /// Refuses to look inside what the profile does not let the caller read.
    pub fn allow(&self, call: &Call, content: &Content) -> Result<()> {
        let reads_text = self.contains.is_some() || content.is_given();
        let lists_names = self.no_file.is_some() || self.registry.is_some() || self.no_registry.is_some();
        if reads_text || lists_names { call.allow_as(&Files::PROPERTIES) } else { Ok(()) }
    }

    pub fn conditions(&self, content: &Content) -> Vec<StoredCondition> {
        let wanted = |content| ExpectedText { contains: self.contains.clone(), content };
        let of_file = Content { value: None, ..content.clone() };
        let conditions = [
            self.file.clone().map(|file| StoredCondition::File(file, wanted(of_file))),
            self.no_file.clone().map(StoredCondition::NoFile),
            self.registry.clone().map(|path| StoredCondition::Registry(path, wanted(content.clone()))),
            self.no_registry.clone().map(StoredCondition::NoRegistry),
        ];
        conditions.into_iter().flatten().collect()
    }
}

impl StoredCondition {
    /// It is evaluated again when a path that it adds to `files` changes, and every second.
    pub async fn evaluate(&self, call: &Call, files: Option<&FileWatch>) -> Result<Checked> {
        match self {
            Self::File(path, wanted) => file::evaluate(call, self, path, wanted, files).await,
            Self::NoFile(path) => file::evaluate_absence(call, self, path).await,
            Self::Registry(path, wanted) => registry::evaluate(call, self, path, wanted).await,
            Self::NoRegistry(path) => registry::evaluate_absence(call, self, path).await,
        }
    }
}

impl ExpectedText {
    pub fn is_given(&self) -> bool {
        self.contains.is_some() || self.content.is_given()
    }

    fn describe(&self, f: &mut fmt::Formatter<'_>, subject: fmt::Arguments, quote: fn(&str) -> String) -> fmt::Result {
        let content = self.content.describe(quote);
        match (self.contains.as_deref().map(quote), self.content.is_given()) {
            (None, false) => write!(f, "{subject}"),
            (None, true) => write!(f, "{subject} {content}"),
            (Some(text), false) => write!(f, "{text} in {subject}"),
            (Some(text), true) => write!(f, "{subject} to contain {text} and {content}"),
        }
    }
}

/// Completes a sentence that starts with "expect".
impl fmt::Display for StoredCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file, wanted) => wanted.describe(f, format_args!("the file {file}"), quoted),
            Self::NoFile(file) => write!(f, "no file {file}"),
            Self::Registry(path, wanted) => {
                wanted.describe(f, format_args!("the registry entry {path}"), registry::quoted)
            }
            Self::NoRegistry(path) => write!(f, "no registry entry {path}"),
        }
    }
}

/// The first few names, for a failure's message.
pub(super) fn listed(names: &[String]) -> String {
    let shown: Vec<_> = names.iter().take(MAX_NAMES).map(|name| shorten(name, NAME_CHARACTERS)).collect();
    match names.len() {
        0 => "nothing".to_owned(),
        count if count > MAX_NAMES => format!("{} and more", shown.join(", ")),
        _ => shown.join(", "),
    }
}
