//! Programs made with Inno Setup and .NET under Wine, and the installer examples.
//!
//! Their tools are not Debian packages, so `cargo test` leaves this target out:
//!
//! ```sh
//! DIORAMA_WINDOWS_TOOLS=$(scripts/fetch-windows-tools) cargo test --test windows_programs
//! ```

// So that clippy takes the fixtures for test code too.
#![cfg(test)]

mod breaks;
mod components;
mod dotnet;
mod examples;
#[allow(dead_code, unused_imports, reason = "the e2e target uses the rest")]
#[path = "../harness/mod.rs"]
mod harness;
mod inno;

use std::path::PathBuf;

use serde_json::json;

use harness::{Server, repository, require};

/// A file or folder of those that scripts/fetch-windows-tools has fetched.
#[track_caller]
fn tool(name: &str) -> PathBuf {
    let advice = "set DIORAMA_WINDOWS_TOOLS to the folder that scripts/fetch-windows-tools prints";
    let path = PathBuf::from(std::env::var_os("DIORAMA_WINDOWS_TOOLS").expect(advice)).join(name);
    assert!(path.exists(), "{} is missing: {advice}", path.display());
    path
}

/// Waits for the control. Focus and selection are left out, and no state may be unknown.
#[track_caller]
fn states_of(server: &Server, role: &str, name: &str) -> Vec<String> {
    server.call("expect", json!({"role": role, "name": name}));
    let tree = server.call("ui_tree", json!({"role": role, "name": name}));
    let node = tree["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap();
    assert!(node["unknown_states"].is_null(), "{node}");
    let states = node["states"].as_array().unwrap().iter().map(|state| state.as_str().unwrap().to_owned());
    states.filter(|state| state != "focused" && state != "selected").collect()
}

/// Copies a source file of this folder to the workspace, and runs a Windows compiler there, on a display of its own.
#[track_caller]
fn compile(server: &Server, source: &str, command: &[&str]) {
    require("wine", "wine");
    std::fs::copy(repository("tests/windows_programs").join(source), server.workspace.path(source)).unwrap();
    server.call("display_open", json!({"shell": "wayland"}));
    let args = [command, &[source]].concat();
    let compiled = server.call("launch", json!({"app": "wine", "args": args, "wait_for": "exit"}));
    assert_eq!(compiled["app"]["exit_code"], 0, "{compiled}");
    server.call("display_close", json!({}));
}
