//! Rules, and frozen displays.

use serde_json::{Value, json};

use crate::harness::{PYTHON, Process, Server, TIMEOUT_MS, eventually};

fn step(tool: &str, args: Value) -> Value {
    json!({"tool": tool, "args": args})
}

/// The firings that replies report, until one is `last`.
fn firings_up_to(server: &Server, replies: &[Value], last: impl Fn(&Value) -> bool) -> Vec<Value> {
    let of = |reply: &Value| reply["rules"].as_array().cloned().unwrap_or_default();
    let mut firings: Vec<_> = replies.iter().flat_map(of).collect();
    eventually("a rule", || {
        firings.extend(of(&server.call("windows", json!({}))));
        firings.iter().any(&last).then_some(())
    });
    firings
}

#[test]
fn the_first_matching_rule_fires_once_for_each_appearance() {
    let server = Server::start();
    server.open_labels(&["ask:Check"]);
    let rules = json!([
        {"window": "^Labels$", "steps": [step("window_set", json!({"x": 30, "y": 60}))]},
        {"text": "newer version", "steps": [step("click", json!({"text": "OK", "timeout_ms": TIMEOUT_MS}))]},
        {"window": "^Lab...$", "steps": [step("window_close", json!({}))]},
    ]);
    let mut replies = vec![server.call("display_set", json!({"rules": rules}))];
    eventually("the window to be placed", || {
        replies.push(server.call("windows", json!({})));
        (replies.last().unwrap()["windows"][0]["rect"]["x"] == 30).then_some(())
    });
    for times in 1..=2 {
        replies.push(server.call("click", json!({"text": "Check"})));
        replies.push(server.call("wait", json!({"output": format!("(?s)(dismissed.*){{{times}}}")})));
        replies.push(server.call("wait_for_window", json!({"pattern": "Update", "gone": true})));
    }
    let fired =
        [json!({"rule": 1, "window": "w1"}), json!({"rule": 2, "window": "w2"}), json!({"rule": 2, "window": "w3"})];
    assert_eq!(firings_up_to(&server, &replies, |firing| firing["window"] == "w3"), fired);
}

#[test]
fn a_window_that_opens_while_a_rule_runs_still_goes_to_the_first_match() {
    let server = Server::start();
    server.open_labels(&["ask:Check"]);
    let open_prompt = [
        step("click", json!({"text": "Check", "timeout_ms": TIMEOUT_MS})),
        step("wait_for_window", json!({"pattern": "Update", "timeout_ms": TIMEOUT_MS})),
    ];
    let rules = json!([
        {"window": "Update", "steps": [step("window_set", json!({"x": 30}))]},
        {"window": "^Labels$", "steps": open_prompt},
        {"window": "available", "steps": [step("window_close", json!({}))]},
    ]);
    let set = server.call("display_set", json!({"rules": rules}));
    let fired = [json!({"rule": 2, "window": "w1"}), json!({"rule": 1, "window": "w2"})];
    assert_eq!(firings_up_to(&server, &[set], |firing| firing["window"] == "w2"), fired);
}

#[test]
fn a_rules_keys_go_to_the_window_that_matched_and_an_error_reports_the_rule() {
    let server = Server::start();
    server.open_labels(&["keys:Listen"]);
    server.call("window_set", json!({"window": "Labels", "workspace": 2}));
    let rules = json!([{"window": "Labels", "steps": [step("key", json!({"combo": "F7"}))]}]);
    let set = server.call("display_set", json!({"rules": rules}));
    let reported = eventually("the rule", || {
        let error = server.fail("wait", json!({"output": "never", "timeout_ms": 10}), "timeout");
        set.get("rules").or(error.get("rules")).cloned()
    });
    assert_eq!(reported, json!([{"rule": 1, "window": "w1"}]));
    server.call("wait", json!({"output": "pressed F7"}));
}

#[test]
fn a_rule_that_triggers_itself_is_stopped() {
    let server = Server::start();
    let again = step("launch", json!({"app": "xterm", "args": ["-e", "cat"]}));
    let rules = json!([{"window": "xterm", "steps": [step("window_close", json!({"force": true})), again]}]);
    let opened = server.call("display_open", json!({"app": "xterm", "args": ["-e", "cat"], "rules": rules}));
    let firings = firings_up_to(&server, &[opened], |firing| firing["error"]["code"] == "limit");
    assert_eq!(firings.len(), 11, "{firings:?}");
    assert_eq!(server.call("apps", json!({}))["apps"].as_array().unwrap().len(), 11);
}

#[test]
fn a_wrong_or_forbidden_rule_changes_nothing() {
    let server = Server::under(r#"deny_tools = ["key"]"#);
    server.call("display_open", json!({"shell": "wayland"}));
    for (rule, code) in [
        (json!({"steps": [step("windows", json!({}))]}), "invalid_argument"),
        (json!({"window": "(", "steps": [step("windows", json!({}))]}), "invalid_argument"),
        (json!({"text": "x", "steps": []}), "invalid_argument"),
        (json!({"text": "x", "steps": [step("clik", json!({}))]}), "invalid_argument"),
        (json!({"text": "x", "steps": [step("display_close", json!({}))]}), "invalid_argument"),
        (json!({"text": "x", "steps": [step("key", json!({"combo": "esc"}))]}), "denied"),
    ] {
        server.fail("display_set", json!({"width": 500, "rules": [rule]}), code);
    }
    assert_eq!(server.call("display_set", json!({}))["width"], 1280);

    let steps = [step("type", json!({"text": "yes"})), step("type", json!({"text": "\"!", "secret": true}))];
    let would = server.call("display_set", json!({"rules": [{"text": "Sure?", "steps": steps}], "dry_run": true}));
    let words = r#"run type {"text":"yes"}, type a secret whenever "Sure?" appears"#;
    assert!(would["would"].as_str().unwrap().ends_with(words), "{would}");
}

#[test]
fn frozen_apps_run_only_while_a_call_needs_them() {
    let server = Server::start();
    let counter = "import itertools, signal, sys, time\n\
        signal.signal(signal.SIGTERM, lambda *_: (open('saved', 'w').write('yes'), sys.exit()))\n\
        for n in itertools.count(): print(n, flush=True); time.sleep(0.01)";
    let app =
        server.call("display_open", json!({"app": PYTHON, "args": ["-c", counter], "shell": "wayland"}))["app"].take();
    let is_stopped = || Process::of(&app).is_stopped.then_some(());
    server.call("wait", json!({"output": "^1$"}));

    assert_eq!(server.call("display_set", json!({"frozen": true}))["frozen"], true);
    eventually("the app to stop", is_stopped);
    server.call("screenshot", json!({}));
    let last =
        server.call("apps", json!({"tail": 1}))["apps"][0]["output"].as_str().unwrap().trim().parse::<u32>().unwrap();
    assert!(is_stopped().is_some());

    server.call("wait", json!({"output": format!("^{}$", last + 10)}));
    eventually("the app to stop again", is_stopped);
    server.call("display_close", json!({}));
    assert_eq!(server.workspace.read("saved"), "yes");
}
