//! What a reply says of an app that is blocked in a handler.

use serde_json::{Value, json};

use crate::harness::{PYTHON, Server, repository, require};

fn open(server: &Server, toolkit: &str, shell: &str) {
    let args = json!([repository("tests/apps/blocking.py"), toolkit]);
    server.call("display_open", json!({"app": PYTHON, "args": args, "shell": shell}));
}

#[track_caller]
fn check_save(server: &Server) {
    let saved = server.answer("click", json!({"text": "Save", "screenshot": true}));
    saved.image().save(server.workspace.path("after.png")).unwrap();
    let shown = server.call("find_text", json!({"text": "Written", "path": "after.png"}))["matches"] != json!([]);
    assert!(shown || saved.json["settled"] == false, "{}", saved.json);
    server.call("wait", json!({"text": "Written"}));
}

#[test]
fn a_handler_that_sleeps_is_not_settled_until_it_has_painted() {
    let server = Server::start();
    for (toolkit, shell) in [("tk", "x11"), ("gtk", "x11"), ("gtk", "wayland"), ("qt", "x11"), ("qt", "wayland")] {
        open(&server, toolkit, shell);
        check_save(&server);
        server.call("display_close", json!({}));
    }
}

#[test]
fn a_swing_handler_that_sleeps_is_not_settled_until_it_has_painted() {
    require("java", "default-jdk");
    let server = Server::start();
    server.call("display_open", json!({"app": "java", "args": [repository("tests/apps/Blocking.java")]}));
    check_save(&server);
}

#[test]
fn an_app_that_has_not_answered_is_told_from_one_that_changed_nothing() {
    let server = Server::start();
    open(&server, "tk", "x11");
    let idle = server.call("click", json!({"text": "Ready"}));
    assert_eq!((&idle["changed"], idle.get("answered")), (&Value::Null, None));

    let stalled = server.call("click", json!({"text": "Stall"}));
    assert_eq!((&stalled["settled"], &stalled["answered"]), (&json!(false), &json!(false)), "{stalled}");
    server.fail_saying("expect", json!({"no_text": "Failure", "timeout_ms": 0}), "failed", "does not answer");
    server.workspace.write("release", "");
    server.call("expect", json!({"text": "Failure"}));
}
