//! Writing to the standard streams.

use std::fmt::Display;
use std::io::Write;

use diorama_supervisor::Error;
use serde_json::json;

/// A reader that has gone, as `head` does, is no failure of ours.
pub fn out(text: impl Display) {
    let _ = write!(std::io::stdout(), "{text}");
}

pub fn complain(error: &Error) {
    err(&format!("diorama: {} [{}]", error.message, code_name(error)));
}

/// As replies spell it.
pub fn code_name(error: &Error) -> String {
    json!(error.code).as_str().unwrap_or_default().to_owned()
}

pub fn err(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", harmless(line));
}

/// Apps choose their titles and output, and must not get to steer the terminal through them.
pub fn harmless(text: &str) -> String {
    let escaped =
        |c: char| if c.is_control() && !"\n\t".contains(c) { c.escape_default().collect() } else { String::from(c) };
    text.chars().map(escaped).collect()
}
