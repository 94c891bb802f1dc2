//! Scenarios with data and with steps that hold steps, and suites that run in shards.

mod data;
mod flow;
mod home;
mod mistakes;
mod shards;

use serde_json::Value;

use crate::harness::{Output, Workspace};
use crate::scenarios::junit;

/// The first two lines of a scenario whose programs open no window.
const HEAD: &str = "display: {shell: wayland}\ntimeout_ms: 120000\n";

/// A step that adds a line to the file `log`.
fn log(text: &str) -> String {
    let args = serde_json::json!(["-c", r#"printf '%s\n' "$0" >> log"#, text]);
    format!("launch: {{app: sh, args: {args}, wait_for: exit}}")
}

/// Runs `diorama test` with reports in `out`, and returns JUnit's test cases too.
fn test(workspace: &Workspace, args: &[&str]) -> (Output, Vec<Value>) {
    let mut command = workspace.command(&["test", "--junit", "out/junit.xml", "--report", "out"]);
    let out = Output::of(command.args(args).env("FROM_ENV", "env").env("BEATEN", "env"));
    assert_ne!(out.code, Some(2), "{out:?}");
    (out, junit(&workspace.path("out/junit.xml")).as_array().unwrap().clone())
}

fn names(cases: &[Value]) -> Vec<&str> {
    cases.iter().map(|case| case["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in: {text}"));
}
