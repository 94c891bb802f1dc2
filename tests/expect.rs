//! `expect`, and baselines.

use serde_json::{Value, json};

use crate::harness::{PYTHON, Server, TIMEOUT_MS, eventually, repository, require};

/// A terminal with no caret, which runs a script.
fn open_terminal(server: &Server, id: &str, script: &str) {
    require("xterm", "xterm");
    let script = format!(r"printf '\033[?25l'; {script}");
    let args = json!(["-T", "Ledger", "-fa", "DejaVu Sans Mono", "-fs", "12", "-e", "sh", "-c", script]);
    server.call("display_open", json!({"id": id, "app": "xterm", "args": args}));
}

#[track_caller]
fn unmet(server: &Server, arguments: Value, words: &str) -> Value {
    server.fail_expect(arguments, "failed", words)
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

    let waiting =
        server.begin("expect", json!({"file": "~/answer.txt", "contains": "got yes", "timeout_ms": TIMEOUT_MS}));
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
    let all = json!([{"x": 0, "y": 0, "width": 9000, "height": 9000}]);
    server.fail_saying(
        "expect",
        json!({"id": "two", "screenshot": "base.png", "mask": all}),
        "invalid_argument",
        "nothing",
    );
    server.call("expect", json!({"id": "two", "screenshot": "base.png", "tolerance": 0.01}));
}

#[test]
fn absence_needs_a_window_that_has_been_shown_and_an_app_that_has_not_crashed() {
    let server = Server::start();
    require("xterm", "xterm");
    let launch = |ending: &str| {
        let script =
            format!("while [ ! -e start ]; do sleep 0.05; done; rm start; xterm -e 'echo Ready; read a'; {ending}");
        json!({"app": "sh", "args": ["-c", script]})
    };
    let run_to_its_end = || {
        server.workspace.write("start", "");
        server.call("expect", json!({"text": "Ready", "no_text": "Fatal"}));
        server.call("key", json!({"combo": "Return", "settle_ms": 0}));
    };
    server.call("display_open", launch("exit 0"));
    unmet(&server, json!({"no_text": "Fatal"}), "no window has been shown");
    unmet(&server, json!({"text": "Fatal", "count": 0}), "no window has been shown");
    server.fail_saying(
        "wait",
        json!({"text": "Fatal", "gone": true, "timeout_ms": 0}),
        "timeout",
        "no window has been",
    );
    run_to_its_end();
    server.call("expect", json!({"exit_code": 0, "no_text": "Ready"}));
    server.call("expect", json!({"text": "Ready", "count": 0}));

    server.call("launch", launch("ulimit -c 0; kill -SEGV $$"));
    unmet(&server, json!({"no_text": "Fatal"}), "a2 has shown no window");
    run_to_its_end();
    eventually("the crash", || (server.call("apps", json!({}))["apps"][1]["crashed"] == true).then_some(()));
    server.call("expect", json!({"no_window": "."}));
    unmet(&server, json!({"no_text": "Fatal"}), "a2 has crashed");
    server.call("launch", json!({"app": "sh", "args": ["-c", "ulimit -c 0; kill -SEGV $$"], "wait_for": "exit"}));
    unmet(&server, json!({"no_text": "Fatal"}), "a3 has crashed");
    server.call("expect", json!({"exit_code": 139, "no_text": "Fatal"}));
}

#[test]
fn a_word_in_reverse_video_is_not_absent() {
    require("xterm", "xterm");
    let server = Server::start();
    let script = r"printf '\033[?25l\033[7mFatal\033[0m stop\n\nErrors: 0\n\nSaved'; read answer";
    server.call("display_open", json!({"app": "xterm", "args": ["-fn", "fixed", "-e", "sh", "-c", script]}));
    server.call("wait", json!({"text": "Saved"}));
    unmet(&server, json!({"no_text": "Fatal"}), "Fatal stop");
    unmet(&server, json!({"text": "Fatal", "count": 0}), "the count is 1");
    server.fail("wait", json!({"text": "Fatal", "gone": true, "timeout_ms": 1000}), "timeout");
    for text in ["Terror", "Error", "Save failed", "Final"] {
        server.call("expect", json!({"no_text": text, "timeout_ms": 0}));
    }
}

#[test]
fn the_absence_of_a_very_short_text_holds_with_a_warning() {
    let server = Server::start();
    open_terminal(&server, "one", "echo Balance due; read answer");
    server.call("wait", json!({"text": "Balance due"}));
    for (text, is_short) in [("H6", true), ("Paid", false)] {
        for (tool, arguments) in [
            ("expect", json!({"no_text": text})),
            ("expect", json!({"text": text, "count": 0})),
            ("wait", json!({"text": text, "gone": true})),
        ] {
            let reply = server.call(tool, arguments);
            let warning = reply["warning"].as_str().unwrap_or_default();
            assert_eq!(warning.contains("one or two characters"), is_short, "{tool} {text}: {reply}");
        }
    }
}

#[test]
fn matches_are_counted_and_compared_with_a_regex() {
    let server = Server::start();
    server.open_labels(&["Copy|Copy|off:Copy", "say:Build 4071|entry:"]);
    server.call("expect", json!({"text": "Copy", "count": 3}));
    server.call("expect", json!({"role": "button", "name": "Copy", "count": 3}));
    server.call("expect", json!({"text": "Copy", "state": "disabled", "count": 1}));
    server.call("expect", json!({"role": "checkbox", "count": 0}));
    let error = unmet(&server, json!({"role": "button", "name": "Copy", "count": 2}), "the count is 3");
    assert_eq!((&error["expected"], &error["actual"]), (&json!(2), &json!(3)));
    unmet(&server, json!({"text": "Copy", "count": 0}), "the count is 3");
    unmet(&server, json!({"text": "Paste", "count": 1}), "the count is 0");
    server.fail("expect", json!({"count": 1}), "invalid_argument");
    server.fail("expect", json!({"text": "Copy", "role": "button", "count": 1}), "invalid_argument");

    server.call("ui_action", json!({"role": "textbox", "value": "a".repeat(5000) + "Z"}));
    unmet(&server, json!({"role": "textbox", "matches": "Z", "count": 0}), "only the first 4096");
    server.call("ui_action", json!({"role": "textbox", "value": "AB-12"}));
    server.call("expect", json!({"role": "textbox", "matches": r"^[A-Z]+-\d+$"}));
    server.call("expect", json!({"role": "label", "matches": r"^Build \d{4}$"}));
    unmet(&server, json!({"role": "textbox", "matches": "^ab"}), "it holds \"AB-12\"");
    server.fail("expect", json!({"role": "textbox", "matches": "("}), "invalid_argument");
    server.fail("expect", json!({"matches": "AB"}), "invalid_argument");
}

#[test]
fn a_control_is_not_absent_from_a_window_that_lists_none() {
    let server = Server::start();
    server.call("display_open", json!({}));
    server.call(
        "launch",
        json!({"app": PYTHON, "args": [repository("tests/apps/buttons.py"), "1"], "wait_for": "window"}),
    );
    server.call(
        "launch",
        json!({"app": PYTHON, "args": [repository("tests/apps/blocking.py"), "tk"], "wait_for": "window"}),
    );
    server.call("expect", json!({"role": "button", "name": "Save", "count": 0, "window": "Buttons"}));
    unmet(&server, json!({"role": "button", "name": "Save", "count": 0}), "exposes no accessibility tree");
}
