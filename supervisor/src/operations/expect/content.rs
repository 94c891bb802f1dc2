//! What a control, a file or a registry value is expected to hold.

use std::fmt;

use diorama_error::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::Call;
use crate::operations::input::quoted;
use crate::operations::text_search::{first_match, line_regex};

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub(super) struct Content {
    /// The whole value of the control or registry value.
    pub value: Option<String>,
    /// A regex on the control's value or name, the file or the registry value.
    pub matches: Option<String>,
}

impl Content {
    pub fn is_given(&self) -> bool {
        self.value.is_some() || self.matches.is_some()
    }

    pub fn check(&self) -> Result<()> {
        self.matches.iter().try_for_each(|source| line_regex("matches", source).map(drop))
    }

    /// What is left once `taken` has been applied to something else.
    pub fn without(&self, taken: &Self) -> Self {
        Self {
            value: self.value.clone().filter(|_| taken.value.is_none()),
            matches: self.matches.clone().filter(|_| taken.matches.is_none()),
        }
    }

    /// Such as `to hold "5"`. Empty if nothing is given.
    pub fn describe(&self, quote: fn(&str) -> String) -> String {
        let value = self.value.iter().map(|value| format!("to hold {}", quote(value)));
        let regex = self.matches.iter().map(|source| format!("to match /{source}/"));
        value.chain(regex).collect::<Vec<_>>().join(" and ")
    }

    /// Whether the regex, if there is one, matches somewhere in a text.
    pub async fn regex_matches(&self, call: &Call, text: &str) -> Result<bool> {
        let Some(source) = &self.matches else { return Ok(true) };
        Ok(first_match(call, line_regex("matches", source)?, || text.to_owned()).await?.is_some())
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(quoted))
    }
}
