//! Clicking by label and by image, settling, and waiting for what is on the screen.

use serde_json::{Value, json};

use crate::harness::{PYTHON, Server, TIMEOUT_MS, repository};

fn message(error: &Value) -> &str {
    error["message"].as_str().unwrap()
}

#[test]
fn a_label_beats_prose_and_a_near_miss_is_never_clicked() {
    let server = Server::start();
    server.open_labels(&["say:Click Next to continue", "I do not accept the terms|Edit", "Next|Copy|Copy"]);
    server.call("click", json!({"text": "Next"}));

    // A timeout of 0 is one complete check, however slow the machine.
    let miss = server.fail("click", json!({"text": "I accept the terms", "timeout_ms": 0}), "not_found");
    assert!(miss["nearest"][0]["text"].as_str().unwrap().contains("do not accept"), "{miss}");
    server.fail("click", json!({"text": "Exit", "timeout_ms": 0}), "not_found");
    let prose = server.fail("click", json!({"text": "to continue", "timeout_ms": 0}), "not_found");
    assert!(message(&prose).contains("partial"), "{prose}");
    assert_eq!(server.call("click", json!({"text": "to continue", "partial": true}))["match"]["partial"], true);
    server.call("drag", json!({"text": "Edit", "to_text": "to continue", "partial": true, "dry_run": true}));

    let twice = server.fail("click", json!({"text": "Copy", "timeout_ms": TIMEOUT_MS}), "ambiguous");
    assert_eq!(twice["matches"].as_array().unwrap().len(), 2);
    server.call("click", json!({"text": "copy", "nth": 2}));
    assert_eq!(server.printed_up_to("Copy"), ["Next 2.0 on Page 1", "Copy 2.2 on Page 1"]);
}

#[test]
fn a_click_waits_for_a_late_label_and_for_a_moving_one() {
    let server = Server::start();
    server.open_labels(&["slide:Moving", "late:Later"]);
    server.call("click", json!({"text": "Moving"}));
    server.call("click", json!({"text": "Later"}));
    assert_eq!(server.printed_up_to("Later"), ["Moving 0.0 on Page 1", "Later 1.0 on Page 1"]);
}

#[test]
fn a_second_click_on_next_waits_for_the_page_to_turn() {
    let server = Server::start();
    server.open_labels(&["slow:Next"]);
    let steps = vec![json!({"tool": "click", "args": {"text": "Next"}}); 3];
    server.call("batch", json!({"steps": steps}));
    assert_eq!(server.printed_up_to("Page 3"), ["Next 0.0 on Page 1", "Next 0.0 on Page 2", "Next 0.0 on Page 3"]);
}

#[test]
fn a_reply_says_what_the_action_did() {
    let server = Server::start();
    let window = server.open_labels(&["entry:|turn:Turn|ask:Check"]);
    server.call("wait", json!({"idle_ms": 300}));
    // The field's caret blinks throughout.
    server.call("wait", json!({"idle_ms": 1300}));
    let nothing = server.call("key", json!({"combo": "shift"}));
    assert_eq!((nothing.get("changed"), &nothing["settled"]), (Some(&Value::Null), &json!(true)));
    assert!(server.call("key", json!({"combo": "shift", "settle_ms": 0})).get("changed").is_none());

    for page in 2..6 {
        let turned = server.answer("click", json!({"text": "Turn", "screenshot": true}));
        assert!(turned.json["changed"].is_object(), "{}", turned.json);
        turned.image().save(server.workspace.path("after.png")).unwrap();
        let found = server.call("find_text", json!({"text": format!("Page {page}"), "path": "after.png"}));
        assert_eq!(found["matches"].as_array().unwrap().len(), 1, "{found}");
    }

    let steps = json!([{"tool": "click", "args": {"text": "Check"}}, {"tool": "wait_for_window", "args": {"pattern": "Update"}}]);
    let results = server.call("batch", json!({"steps": steps}))["results"].take();
    let opened: Vec<_> = results.as_array().unwrap().iter().filter_map(|result| result.get("opened")).collect();
    assert_eq!((opened.len(), &opened[0][0]["title"]), (1, &json!("Update available")));

    let blocked = server.fail("wait", json!({"text": "Finished", "timeout_ms": 0}), "timeout");
    assert!(message(&blocked).contains("Update available") && message(&blocked).contains("newer version"), "{blocked}");
    let came = server.call("wait", json!({"any_text": ["Finished", "newer version"]}));
    assert_eq!(came["which"], "newer version");

    let dismissed = server.call("click", json!({"text": "OK"}));
    assert_eq!((&dismissed["closed"][0], &dismissed["focused"]["id"]), (&opened[0][0]["id"], &window["id"]));
    server.call("wait", json!({"text": "newer version", "gone": true}));
}

#[test]
fn an_endless_animation_neither_settles_nor_stops_a_click() {
    let server = Server::start();
    server.open_labels(&["spin:|Stop"]);
    assert_eq!(server.call("click", json!({"text": "Stop", "settle_ms": 2000}))["settled"], false);
    assert_eq!(server.printed_up_to("Stop"), ["Stop 0.1 on Page 1"]);
    server.fail("wait", json!({"idle_ms": 2000, "timeout_ms": 2500}), "timeout");
}

#[test]
fn an_image_is_found_clicked_and_awaited_until_gone() {
    let server = Server::start();
    let window = server.open_labels(&["First|Second|Third"]);
    server.call("wait", json!({"idle_ms": 300}));
    let mut cut = server.call("find_text", json!({"text": "Second"}))["matches"][0]["rect"].take();
    let found_at = cut.clone();
    cut["path"] = "second.png".into();
    server.call("screenshot", cut);

    assert_eq!(server.call("find_image", json!({"image": "second.png"}))["matches"][0]["rect"], found_at);
    server.call("click", json!({"image": "second.png"}));
    assert_eq!(server.printed_up_to("Second"), ["Second 0.1 on Page 1"]);
    assert_eq!(server.call("window_close", json!({"window": window["id"]}))["gone"], true);
    server.call("wait", json!({"image": "second.png", "gone": true}));
}

#[test]
fn keys_wait_for_an_app_that_has_no_window_yet() {
    let server = Server::start();
    nix::unistd::mkfifo(&server.workspace.path("gate"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let gated = "cat gate; exec xterm -e sh -c 'head -n 1 > typed'";
    server.call("display_open", json!({"app": "sh", "args": ["-c", gated]}));
    let typing = server.begin("type", json!({"text": "early\n", "timeout_ms": TIMEOUT_MS}));
    server.workspace.write("gate", "");
    assert_eq!(server.finish(typing).json["typed"], 6);
    server.call("wait", json!({"exit": "a1"}));
    assert_eq!(server.workspace.read("typed"), "early\n");
}

#[test]
fn a_click_waits_for_a_greyed_out_button_or_says_that_it_did_not_react() {
    let server = Server::start();
    server.open_labels(&["Back|wake:Next"]);
    let waiting = server.begin("click", json!({"text": "Next", "timeout_ms": TIMEOUT_MS}));
    assert_eq!(server.fail("click", json!({"text": "Next", "timeout_ms": 0}), "not_found")["disabled"], true);
    server.call("key", json!({"combo": "F5"}));
    assert!(!server.finish(waiting).is_error);
    assert_eq!(server.printed_up_to("Next"), ["Next 0.1 on Page 1"]);
    server.call("app_stop", json!({"app": "a1"}));

    // With no accessibility tree only pixels show the state, and the button that the pointer leaves changes some.
    let args = json!([repository("tests/apps/labels.py"), "Back|off:Next"]);
    server.call("launch", json!({"app": PYTHON, "args": args, "env": {"NO_AT_BRIDGE": "1"}, "wait_for": "window"}));
    assert!(server.call("click", json!({"text": "Back"})).get("note").is_none());
    let grey = server.call("click", json!({"text": "Next"}));
    assert!(grey["changed"].is_object() && grey["note"].as_str().unwrap().contains("greyed out"), "{grey}");
}

#[test]
fn input_that_would_miss_its_window_is_refused_before_the_pointer_moves() {
    let server = Server::start();
    server.call("display_open", json!({}));
    let title = "Setup (64-bit)";
    server.call("launch", json!({"app": "xterm", "args": ["-T", title, "-e", "cat"], "wait_for": "window"}));
    let inside = server.call("pointer_move", json!({"window": title, "relative": true, "x": 9, "y": 9}));
    for tool in ["click", "pointer_move"] {
        for dry_run in [false, true] {
            server.fail(tool, json!({"window": title, "x": 9, "y": 9, "dry_run": dry_run}), "invalid_argument");
        }
    }
    assert_eq!(server.call("pointer_move", json!({"dx": 0}))["x"], inside["x"]);

    // A window in which a button is down gets all pointer motion, also outside it.
    let down = server.call("click", json!({"action": "down", "count": 2}));
    assert_eq!(down["note"], "`count` has no effect with `action` down or up.");
    server.call("pointer_move", json!({"window": title, "x": 9, "y": 9}));
}
