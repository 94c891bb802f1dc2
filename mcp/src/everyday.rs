//! The shortest form of an operation, for `--tools core`: its everyday arguments, and the start of each description.

use std::collections::BTreeSet;

use diorama_supervisor::{Definition, Object};
use serde_json::Value;

use crate::brief;

/// A tool's description gets further sentences while it stays within this many bytes.
const DESCRIPTION_BYTES: usize = 135;
/// An argument's description that is shorter than this says little more than its name.
const TRIVIAL_BYTES: usize = 20;

pub fn description(definition: &Definition) -> &str {
    brief::first_sentences(&definition.description, DESCRIPTION_BYTES)
}

/// Makes the schemas of one tool list. An argument that several tools describe alike is described in the first.
#[derive(Default)]
pub struct Schemas {
    /// Each argument's name with its description.
    described: BTreeSet<(String, String)>,
}

impl Schemas {
    /// The schema does not forbid other properties, since the arguments that it leaves out are still accepted.
    pub fn next(&mut self, definition: &Definition) -> Object {
        let mut schema = definition.schema.clone();
        if let Some(Value::Object(arguments)) = schema.get_mut("properties") {
            arguments.retain(|name, _| definition.everyday.contains(&name.as_str()));
        }
        for (name, argument) in brief::properties(&mut schema) {
            let Value::Object(argument) = argument else { continue };
            brief::shorten(argument);
            argument.retain(|keyword, _| !matches!(keyword.as_str(), "minimum" | "maximum" | "default"));
            let Some(Value::String(description)) = argument.get_mut("description") else { continue };
            description.truncate(brief::first_sentences(description, 0).len());
            if description.len() < TRIVIAL_BYTES || !self.described.insert((name.clone(), description.clone())) {
                argument.shift_remove("description");
            }
        }
        schema
    }
}
