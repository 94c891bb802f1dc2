//! Crashes: noticing them, ending waits, and failing scenarios.

mod scenarios;
mod signals;
mod wine;

use serde_json::{Value, json};

use crate::harness::{PYTHON, Workspace};

/// The arguments that launch ledger.py from a shell script, in which `$LEDGER` is its command.
fn ledger(workspace: &Workspace, script: &str) -> Value {
    workspace.write("ledger.py", include_str!("ledger.py"));
    json!({"app": "sh", "args": ["-c", script.replace("$LEDGER", &format!("{PYTHON} ledger.py"))]})
}

#[track_caller]
fn assert_says(text: &Value, words: &[&str]) {
    assert!(words.iter().all(|word| text.as_str().is_some_and(|text| text.contains(word))), "{words:?}: {text}");
}
