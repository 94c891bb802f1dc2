//! Writing a scenario, one step a line.

use std::time::Duration;

use diorama_error::{Code, Result};
use serde_json::Value;

use crate::call::{Catalog, Definition};
use crate::properties::{Capability, Object, Properties, WorksOn};
use crate::scenario_format::{ALLOW_ERROR, MAX_BYTES, VERSION, is_step};
use crate::secrets::Secrets;

/// Words that other readers of YAML take for something else than text.
const RESERVED: [&str; 9] = ["true", "false", "yes", "no", "on", "off", "y", "n", "null"];

/// Arguments that say something about another, and so are written after it.
const TRAILING: [&str; 5] = ["value", "contains", "matches", ALLOW_ERROR, "timeout_ms"];

/// A scenario to be written. Each `${` in its texts is already escaped, or starts a variable.
pub(crate) struct Draft {
    /// Comments for the top of the file.
    pub notes: Vec<String>,
    pub name: String,
    /// Whether a text has a variable.
    pub uses_variables: bool,
    pub timeout: Duration,
    pub display: Object,
    pub steps: Vec<DraftStep>,
}

pub(crate) struct DraftStep {
    pub definition: &'static Definition,
    pub arguments: Object,
}

impl Draft {
    pub fn to_yaml(&self, catalog: Catalog) -> Result<String> {
        let mut lines: Vec<_> = self.notes.iter().map(|note| comment(note)).collect();
        lines.push(format!("version: {VERSION}\nname: {}", text(&self.name)));
        if !self.display.is_empty() {
            let schemas = &catalog.providing(Capability::OpenDisplay).schema["properties"];
            lines.push(format!("display: {}", mapping(catalog, &self.display, schemas)));
        }
        lines.push(format!("timeout_ms: {}\nsteps:", self.timeout.as_millis()));
        lines.extend(self.steps.iter().map(|it| format!("  - {}", yaml_step(catalog, it.definition, &it.arguments))));
        let yaml = lines.join("\n") + "\n";
        if yaml.len() > MAX_BYTES {
            return Err(Code::Limit.because(format!("The scenario would be over the limit of {MAX_BYTES} bytes.")));
        }
        Ok(yaml)
    }
}

/// A call as a scenario would have it, without secrets. `is_resolved` says that its target was found, and so is no
/// unknown password field.
pub(crate) fn notation(
    catalog: Catalog,
    secrets: &Secrets,
    operation: &Properties,
    arguments: &Object,
    is_resolved: bool,
) -> String {
    let mut arguments = arguments.clone();
    // It names the display, which its reader knows.
    arguments.retain(|name, _| name != "id" || operation.works_on != WorksOn::Display);
    let mut arguments = Value::from(arguments);
    secrets.hide_in(&mut arguments);
    catalog.blank_possible_secrets(&mut arguments, (!is_resolved).then_some(operation));
    // The calls that only a scenario makes, such as its conditions, are not in the catalog.
    let definition = catalog.find(operation.name).ok();
    match (definition, arguments.as_object()) {
        (_, Some(arguments)) if arguments.is_empty() => operation.name.to_owned(),
        (Some(definition), Some(arguments)) => yaml_step(catalog, definition, arguments),
        _ => format!("{}: {}", operation.name, value(catalog, &arguments, &Value::Null)),
    }
}

pub(super) fn comment(note: &str) -> String {
    format!("# {}", note.replace(needs_escape, " "))
}

/// Without the dash before it.
pub(crate) fn yaml_step(catalog: Catalog, definition: &Definition, arguments: &Object) -> String {
    let main = definition.main.and_then(|main| arguments.get(main)).filter(|_| arguments.len() == 1);
    let given = match main {
        Some(main) if !main.is_array() => value(catalog, main, &Value::Null),
        _ => mapping(catalog, arguments, &definition.schema["properties"]),
    };
    format!("{}: {given}", definition.name)
}

fn mapping(catalog: Catalog, entries: &Object, schemas: &Value) -> String {
    let key = |name: &str| if schemas.get(name).is_some() { name.to_owned() } else { text(name) };
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|(name, _)| TRAILING.iter().position(|trailing| trailing == name));
    let entries: Vec<_> = entries
        .into_iter()
        .map(|(name, it)| format!("{}: {}", key(name), value(catalog, it, &schemas[name])))
        .collect();
    format!("{{{}}}", entries.join(", "))
}

pub(crate) fn value(catalog: Catalog, given: &Value, schema: &Value) -> String {
    let operation = given["tool"].as_str().filter(|_| is_step(schema)).and_then(|tool| catalog.find(tool).ok());
    match (given, operation) {
        (_, Some(definition)) => {
            let mut arguments = given["args"].as_object().cloned().unwrap_or_default();
            arguments.retain(|_, argument| !argument.is_null());
            format!("{{{}}}", yaml_step(catalog, definition, &arguments))
        }
        (Value::String(words), _) => text(words),
        (Value::Array(items), _) => {
            format!(
                "[{}]",
                items.iter().map(|item| value(catalog, item, &schema["items"])).collect::<Vec<_>>().join(", ")
            )
        }
        (Value::Object(entries), _) => mapping(catalog, entries, &schema["properties"]),
        (other, _) => other.to_string(),
    }
}

/// In the plainest style that every reader of YAML gives back unchanged.
fn text(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " _-+./".contains(c))
        && !RESERVED.contains(&text.to_lowercase().as_str());
    if is_plain {
        return text.to_owned();
    }
    if text.contains(['\\', '"']) && !text.contains(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escaped = |c: char| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        _ if needs_escape(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// What YAML forbids in a file, or takes for a line break.
fn needs_escape(c: char) -> bool {
    c.is_control() || ['\u{2028}', '\u{2029}', '\u{feff}', '\u{fffe}', '\u{ffff}'].contains(&c)
}
