//! One call, written for each way of making it.

use serde::Serialize;
use serde_json::Value;

use super::python;
use super::write::yaml_step;
use crate::call::Catalog;
use crate::properties::{Capability, Object};
use crate::scenario_format::escape;
use crate::secrets::replace_strings;

#[derive(Serialize)]
pub(crate) struct Snippets {
    command: String,
    yaml: String,
    python: String,
}

impl Snippets {
    /// For arguments that are texts, numbers and switches.
    pub fn of(catalog: Catalog, operation: Capability, arguments: &Object, display: &str) -> Self {
        let definition = catalog.providing(operation);
        let flag = |(name, value): (&String, &Value)| {
            let flag = format!("--{}", name.replace('_', "-"));
            match value {
                Value::Bool(true) => vec![flag],
                Value::String(text) => vec![flag, text.clone()],
                other => vec![flag, other.to_string()],
            }
        };
        let words = ["diorama", &definition.name.replace('_', "-"), "--id", display].map(str::to_owned);
        let mut escaped = arguments.clone();
        escaped.values_mut().for_each(|value| replace_strings(value, &mut escape));
        Self {
            command: shell_words::join(words.into_iter().chain(arguments.iter().flat_map(flag))),
            yaml: format!("- {}", yaml_step(catalog, definition, &escaped)),
            python: python::call(definition, &escaped).unwrap_or_else(|error| format!("# {error}")),
        }
    }
}
