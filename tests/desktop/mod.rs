//! The desktop's services: notifications, URLs, the tray, portals and the keyring.

mod fonts;
mod notifications;
mod portals;
mod tray;
mod urls;

use serde_json::{Value, json};

use crate::harness::{PYTHON, Server, repository};

/// A server with an empty display, plain or in a sandbox.
fn open(sandbox: bool, mut more: Value) -> Server {
    let server = Server::start();
    more["opengl"] = false.into();
    if sandbox {
        (more["sandbox"], more["share_ro"]) = (true.into(), json!([repository("tests/apps")]));
    }
    server.call("display_open", more);
    server
}

/// Runs a shell command to its end, which must be a success. The reply has the events that it caused.
#[track_caller]
fn run(server: &Server, command: &str) -> Value {
    let reply = server.call("launch", json!({"app": "sh", "args": ["-c", command], "wait_for": "exit"}));
    assert_eq!(reply["app"]["exit_code"], 0, "{command}: {reply}");
    reply
}

/// The command by which an app makes a request in this way.
fn request(way: &str, text: &str) -> String {
    format!("{PYTHON} '{}' {way} '{text}'", repository("tests/apps/desktop_requests.py").display())
}

/// Starts a shell command, and returns at once.
fn start(server: &Server, command: &str) {
    server.call("launch", json!({"app": "sh", "args": ["-c", command]}));
}
