//! `expect`, and baselines.

use serde_json::{Value, json};

use crate::harness::{Server, require};

/// A terminal with no caret, which runs a script.
fn open_terminal(server: &Server, id: &str, script: &str) {
    require("xterm", "xterm");
    let script = format!(r"printf '\033[?25l'; {script}");
    let args = json!(["-T", "Ledger", "-fa", "DejaVu Sans Mono", "-fs", "12", "-e", "sh", "-c", script]);
    server.call("display_open", json!({"id": id, "app": "xterm", "args": args}));
}

#[track_caller]
fn unmet(server: &Server, mut arguments: Value, words: &str) -> Value {
    arguments["timeout_ms"] = 0.into();
    server.fail_saying("expect", arguments, "failed", words)
}

#[test]
fn each_condition_holds_or_says_what_was_there_instead() {
    let server = Server::start();
    open_terminal(&server, "one", r#"echo Balance due; read answer; echo "got $answer" > ~/answer.txt"#);
    server.call("expect", json!({"text": "Balance due", "window": "Ledger", "no_text": "Paid", "no_window": "Error"}));
    unmet(&server, json!({"text": "Balance paid"}), "Balance due");
    unmet(&server, json!({"no_text": "Balance"}), "Balance due");
    unmet(&server, json!({"window": "Error"}), "Ledger");
    unmet(&server, json!({"no_window": "Ledger"}), "is open");
    unmet(&server, json!({"exit_code": 0}), "still running");
    unmet(&server, json!({"file": "~/answer.txt"}), "no such file");
    server.call("clipboard_set", json!({"text": "copied"}));
    server.call("expect", json!({"clipboard": "copied"}));
    unmet(&server, json!({"clipboard": "other"}), "copied");

    let waiting = server.begin("expect", json!({"file": "~/answer.txt", "contains": "got yes", "timeout_ms": 120_000}));
    server.call("type", json!({"text": "yes\n"}));
    assert!(!server.finish(waiting).is_error);
    unmet(&server, json!({"file": "~/answer.txt", "contains": "got no"}), "got yes");
    server.call("expect", json!({"exit_code": 0, "no_window": "Ledger"}));
    unmet(&server, json!({"exit_code": 3}), "ended with 0");
    server.fail("expect", json!({}), "invalid_argument");
    server.fail("expect", json!({"contains": "got"}), "invalid_argument");
}

#[test]
fn two_displays_draw_the_same_pixels_and_a_difference_gets_a_diff_image() {
    let server = Server::start();
    for id in ["one", "two"] {
        open_terminal(&server, id, "echo Balance due; cat");
        server.call("expect", json!({"id": id, "text": "Balance due"}));
    }
    unmet(&server, json!({"id": "one", "screenshot": "base.png"}), "no such file");
    assert!(!server.workspace.path("base.png").exists());
    server.call("expect", json!({"id": "one", "screenshot": "base.png", "update": true}));
    server.call("expect", json!({"id": "two", "screenshot": "base.png"}));

    server.call("type", json!({"id": "two", "text": "overdrawn"}));
    let found = server.call("wait", json!({"id": "two", "text": "overdrawn"}))["match"]["rect"].take();
    let error = unmet(&server, json!({"id": "two", "screenshot": "base.png"}), "pixels differ");
    let difference = image::open(server.workspace.path("base.diff.png")).unwrap().into_rgb8();
    assert_eq!(error["differing"], difference.pixels().filter(|pixel| pixel.0 == [255, 0, 0]).count());

    let row = json!({"x": 0, "y": found["y"].as_i64().unwrap() - 8, "width": 1280, "height": 32});
    server.call("expect", json!({"id": "two", "screenshot": "base.png", "mask": [row]}));
    server.call("expect", json!({"id": "two", "screenshot": "base.png", "tolerance": 0.01}));
}
