//! Apps that hang, have no tree or too large a one, or are blocked, and callers who ask for the wrong thing.

use serde_json::{Value, json};

use super::{form, gtk, has_state, tree_while_stopped};
use crate::harness::{PYTHON, Server, TIMEOUT_MS, repository, require};

fn buttons(count: &str) -> Value {
    json!({"app": PYTHON, "args": [repository("tests/apps/buttons.py"), count]})
}

fn names(tree: &Value) -> Vec<&str> {
    tree["nodes"].as_array().unwrap().iter().map(|node| node["name"].as_str().unwrap()).collect()
}

#[test]
fn a_hung_app_gives_a_partial_answer_that_says_so() {
    let server = Server::start();
    let hung = server.call("display_open", gtk("3", "wayland"))["app"].take();
    server.await_control("textbox", "Name");
    server.call("launch", buttons("2"));
    server.await_control("button", "B1");

    let tree = tree_while_stopped(&server, &hung, json!({}));
    assert_eq!(tree["incomplete"], true);
    assert!(tree["note"].as_str().unwrap().contains(r#""Form" does not answer"#), "{tree}");
    assert!(names(&tree).contains(&"B1") && !names(&tree).contains(&"Name"), "{tree}");
    server.await_control("textbox", "Name");
}

#[test]
fn an_app_with_no_tree_points_to_read_text() {
    require("xterm", "xterm");
    let server = Server::start();
    server.call("display_open", json!({"app": "xterm"}));
    server.call("wait_for_window", json!({"pattern": "xterm"}));
    let tree = server.call("ui_tree", json!({}));
    assert_eq!(tree["nodes"], json!([]));
    assert!(tree["note"].as_str().unwrap().contains("read_text"), "{tree}");
}

#[test]
fn a_large_tree_is_cut_and_says_so() {
    let server = Server::start();
    server.call("display_open", buttons("300"));
    server.call("click", json!({"role": "button", "name": "B299"}));
    server.await_output("clicked B299");

    let tree = server.call("ui_tree", json!({}));
    assert_eq!(tree["truncated"], true);
    assert!(tree.to_string().len() < 8000);
    assert_eq!(names(&server.call("ui_tree", json!({"role": "button", "name": "B", "max_nodes": 400}))).len(), 300);
}

#[test]
fn what_an_app_sends_is_bounded() {
    let server = Server::start();
    server.call("display_open", json!({"app": PYTHON, "args": [form("endless.py")]}));
    server.call("wait_for_window", json!({"pattern": "Endless"}));
    let tree = server.call("ui_tree", json!({"name": ""}));
    assert_eq!(tree["incomplete"], true, "{tree}");
    let [window, long] = names(&tree)[..] else { panic!("{tree}") };
    assert!(window == "Endless" && long.starts_with("xxx") && long.len() < 5000);
}

#[test]
fn wrong_and_stale_controls_are_refused_and_nothing_is_pressed() {
    let server = Server::start();
    server.call("display_open", gtk("3", "wayland"));
    let refresh = server.await_control("button", "Refresh");

    let grey = server.fail("click", json!({"text": "Next", "timeout_ms": 0}), "not_found");
    assert_eq!(grey["disabled"], true);
    server.fail_saying(
        "click",
        json!({"role": "button", "name": "Refrehs", "timeout_ms": 0}),
        "not_found",
        "button: Refresh",
    );
    server.fail("click", json!({"role": "button", "timeout_ms": TIMEOUT_MS}), "ambiguous");
    for wrong in [
        json!({}),
        json!({"ref": "7"}),
        json!({"role": "widget"}),
        json!({"ref": refresh["ref"], "value": "x"}),
        json!({"ref": refresh["ref"], "action": "expand"}),
        json!({"name": "Accept", "value": "maybe"}),
        json!({"name": "Colour", "value": "Mauve"}),
        json!({"name": "Volume", "value": "loud"}),
    ] {
        server.fail("ui_action", wrong, "invalid_argument");
    }
    assert!(!has_state(&server.control("checkbox", "Accept"), "checked"));

    server.call("app_stop", json!({"app": "a1"}));
    server.call("launch", gtk("3", "wayland"));
    assert_ne!(server.await_control("button", "Refresh")["ref"], refresh["ref"]);
    server.fail("click", json!({"ref": refresh["ref"]}), "not_found");
    server.fail("ui_action", json!({"ref": refresh["ref"]}), "not_found");
    assert!(!server.call("apps", json!({})).to_string().contains("clicked"));
}

#[test]
fn replies_report_a_controls_new_state() {
    let server = Server::start();
    server.call("display_open", gtk("3", "wayland"));
    let ticked = server.call("click", json!({"role": "checkbox", "name": "Accept"}));
    assert!(has_state(&ticked["node"], "checked"), "{ticked}");
    assert_eq!(server.call("ui_action", json!({"name": "Volume", "value": "30.0"}))["note"], Value::Null);
    let limited = server.call("ui_action", json!({"name": "Volume", "value": 5000}));
    assert!(limited["note"].as_str().unwrap().contains(r#"reads "100""#), "{limited}");
}

#[test]
fn controls_on_another_workspace_count_only_when_their_window_is_named() {
    let server = Server::start();
    server.call("display_open", buttons("2"));
    server.call("window_set", json!({"window": "w1", "workspace": 2}));
    assert_eq!(server.call("ui_tree", json!({}))["nodes"], json!([]));
    server.call("launch", buttons("2"));
    server.call("wait_for_window", json!({"pattern": "w2"}));
    assert_eq!(server.call("click", json!({"name": "B1"}))["window"]["id"], "w2");
    assert_eq!(server.call("click", json!({"name": "B0", "window": "w1"}))["window"]["id"], "w1");
    server.await_output("clicked B0");
}

#[test]
fn an_unmet_expectation_says_how_the_control_is() {
    let server = Server::start();
    server.call("display_open", gtk("3", "wayland"));
    server.call("expect", json!({"role": "button", "name": "Next", "state": "disabled"}));
    for (expectation, found) in [
        (json!({"name": "Next", "state": "enabled"}), "it is disabled"),
        (json!({"name": "Colour", "value": "Blue"}), r#"it holds "Red""#),
        (json!({"name": "Secret", "value": "hunter2"}), "never read out"),
        (json!({"role": "radio", "name": "Accept"}), "checkbox: Accept"),
    ] {
        server.fail_expect(expectation, "failed", found);
    }
    server.fail("expect", json!({"state": "checked"}), "invalid_argument");
}

#[test]
fn a_blocked_app_has_no_controls() {
    let server = Server::under(r#"block_apps = ["^Form$"]"#);
    server.call("display_open", gtk("3", "wayland"));
    server.call("wait_for_window", json!({"pattern": "Form"}));
    server.call("launch", buttons("2"));
    server.await_control("button", "B1");

    assert!(!names(&server.call("ui_tree", json!({}))).contains(&"Name"));
    server.fail("ui_tree", json!({"window": "Form"}), "denied");
    server.fail("ui_action", json!({"name": "Name", "value": "x", "timeout_ms": 0}), "not_found");
}
