//! What the reader and the writer of scenarios agree on: the version, the size, and `${NAME}` in values.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::Arc;

use diorama_error::Result;
use serde_json::Value;

pub(crate) const VERSION: u32 = 1;
pub(crate) const MAX_BYTES: usize = 8 << 20;

/// The variable that has the path of the display's home, unless something else defines it.
pub(crate) const DISPLAY_HOME: &str = "DISPLAY_HOME";

/// The keys of a step that let the scenario go on after it has failed.
pub(crate) const OPTIONAL: &str = "optional";
pub(crate) const ALLOW_ERROR: &str = "allow_error";

pub(crate) type Environment = BTreeMap<OsString, OsString>;

const OPENING: &str = "${";
const LITERAL: &str = "$${";
/// A dollar sign that does not make the variable after it a literal.
const DOLLAR: &str = "${$}";

/// Whether a schema is that of one step of a batch or a rule.
pub(crate) fn is_step(schema: &Value) -> bool {
    schema["properties"].get("tool").is_some()
}

/// The text with its variables filled in. Their values are not searched for more.
pub(crate) fn fill(
    mut text: &str,
    mut value_of: impl FnMut(&str) -> Result<Arc<str>, String>,
) -> Result<String, String> {
    let mut filled = String::new();
    while let Some((before, after)) = text.split_once(OPENING) {
        if let Some(before) = before.strip_suffix('$') {
            filled.extend([before, OPENING]);
            text = after;
            continue;
        }
        if let Some(rest) = text[before.len()..].strip_prefix(DOLLAR) {
            filled.extend([before, "$"]);
            text = rest;
            continue;
        }
        let (name, rest) = after.split_once('}').filter(|(name, _)| is_name(name)).ok_or_else(|| {
            format!("`{OPENING}` starts a variable, such as ${{NAME}}. To keep it as it is, write `{LITERAL}`.")
        })?;
        filled.extend([before, &*value_of(name)?]);
        if filled.len() > MAX_BYTES {
            return Err(format!("With its variables filled in, this is over the limit of {MAX_BYTES} bytes."));
        }
        text = rest;
    }
    Ok(filled + text)
}

/// What [`fill`] turns back into `text`.
pub(crate) fn escape(text: &str) -> String {
    text.replace(OPENING, LITERAL)
}

/// Adds a variable to text that is already escaped.
pub(crate) fn append_variable(text: &mut String, name: &str) {
    let before = text.trim_end_matches('$');
    *text = format!("{before}{}{OPENING}{name}}}", DOLLAR.repeat(text.len() - before.len()));
}

/// Whether a variable can have this name.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
