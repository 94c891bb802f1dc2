//! A regex as an argument or in a profile.

use std::fmt;

use diorama_error::{Code, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::budget::with_budget;
use crate::{Options, Regex};

/// A regex that ignores letter case.
#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(source: &str) -> Result<Self, String> {
        let options = Options { ignore_case: true, ..Options::default() };
        Regex::new(source, options).map(Self).map_err(|error| error.to_string())
    }

    pub fn matches(&self, text: &str) -> bool {
        crate::outcomes::is_match(&self.0, text)
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

/// Counts the regexes that `read` parses as those of one request. If one is past a limit, the error's code is `limit`.
pub fn with_regex_budget<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    match with_budget(read) {
        (Err(error), true) => Err(Error { code: Code::Limit, ..error }),
        (outcome, _) => outcome,
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        Self::new(&source)
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.as_str().to_owned()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.as_str())
    }
}
