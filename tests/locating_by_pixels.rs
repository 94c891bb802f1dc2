//! The locator's arguments in a program that exposes no controls.

use serde_json::{Value, json};

use crate::harness::{Output, PYTHON, SHORT_TIMEOUT_MS, Server, TIMEOUT_MS, repository};

fn open() -> Server {
    let server = Server::start();
    server.call("display_open", json!({"app": PYTHON, "args": [repository("tests/apps/pixels.py")]}));
    server.call("wait", json!({"text": "Delete"}));
    server
}

#[test]
fn groups_rows_sides_and_labels_choose_among_equals_and_replay() {
    let server = open();
    let tie = server.fail("click", json!({"text": "Remove", "timeout_ms": TIMEOUT_MS}), "ambiguous");
    assert_eq!((&tie["stage"], &tie["matches"][1]["window"]), (&json!("narrow"), &json!("w1")), "{tie}");
    assert_eq!(tie["matches"][1]["locator"], json!({"text": "Remove", "row": "Robert"}));
    server.call("click", tie["matches"][1]["locator"].clone());
    server.call("click", json!({"text": "Remove", "right_of": "Martha"}));
    let last = server.call("find_text", json!({"text": "Remove", "nth": -1}))["matches"][0].take();
    server.call("click", json!({"x": last["x"], "y": last["y"]}));

    let set = server.call("ui_action", json!({"label": "City", "within": "Shipping", "value": "Madrid"}));
    assert_eq!(set["confirmed"], Value::Null, "{set}");
    server.call("click", json!({"text": "Check", "within": "Shipping"}));
    server.call("expect", json!({"label": "City", "within": "Billing", "value": "Bergen"}));
    server.fail("expect", json!({"text": "Madrid", "within": "Billing", "timeout_ms": 0}), "failed");
    server.call("drag", json!({"text": "Martha", "to_text": "Daniel"}));
    let removed = ["Robert", "Martha", "Daniel"].map(|name| format!("pressed Remove {name}"));
    let printed = server.printed_up_to("dropped");
    assert!(
        printed[..3] == removed && printed[3..] == ["checked Shipping Madrid", "dropped Martha on Daniel"],
        "{printed:?}"
    );

    // Each line of the list beside the buttons only starts with "Shelf".
    for (tool, mut place) in [("pointer_move", json!({})), ("scroll", json!({"dy": 1}))] {
        for (name, value) in [("text", "Remove"), ("row", "Robert"), ("left_of", "Shelf")] {
            place[name] = value.into();
        }
        let reply = server.call(tool, place);
        assert!(reply["confirmed"] == false && reply["note"].to_string().contains("only starts with"), "{reply}");
    }

    server.call("trace_export", json!({"path": "form.yaml"}));
    server.call("display_close", json!({}));
    let scenario = server.workspace.read("form.yaml");
    assert!(scenario.contains("row: Daniel") && !scenario.contains("x:"), "{scenario}");
    let out = Output::of(&mut server.workspace.command(&["test", "form.yaml"]));
    assert!(out.success().contains("only starts with") && out.stdout.contains("1 passed, 1 with warnings"), "{out:?}");
}

#[test]
fn a_menu_path_is_followed_level_by_level_and_closed_if_it_breaks() {
    let server = open();
    server.call("click", json!({"menu": "Tools > Export > Print"}));
    let missing = json!({"menu": "Tools > Keep", "timeout_ms": SHORT_TIMEOUT_MS});
    server.fail_saying("click", missing, "not_found", "item 2");
    server.call("expect", json!({"no_text": "Export"}));
    server.call("click", json!({"text": "Tools"}));
    server.call("click", json!({"menu": ["Tools", "Print"]}));
    assert_eq!(server.printed_up_to("Tools Print"), ["chose Export Print", "chose Tools Print"]);
}

#[test]
fn scrolling_goes_on_until_a_text_shows_or_the_content_ends() {
    let server = open();
    let shown = server.call("scroll", json!({"within": "Shelves", "until": "Shelf 188"}));
    assert_eq!(shown["match"]["text"], "Shelf 188");
    server.fail_saying("scroll", json!({"until": "Shelf 100", "timeout_ms": TIMEOUT_MS}), "not_found", "to the end");
    server.call("scroll", json!({"until": "Shelf 190", "dy": -1}));
}

#[test]
fn labels_that_swap_under_the_pointer_or_in_a_blocked_app_are_followed() {
    let server = open();
    for (key, sign) in [("F6", "armed"), ("F5", "blocked")] {
        server.call("key", json!({"combo": key, "settle_ms": 0}));
        server.call("wait", json!({"output": sign}));
        server.call("click", json!({"text": "Keep"}));
    }
    assert_eq!(server.printed_up_to("(?s)blocked.*pressed"), ["armed", "pressed Keep", "blocked", "pressed Keep"]);
}

#[test]
fn a_new_clipboard_text_of_the_same_owner_is_noticed() {
    let server = open();
    server.call("key", json!({"combo": "F7", "settle_ms": 0}));
    server.call("expect", json!({"clipboard": "second"}));
}

#[test]
fn arguments_that_cannot_work_are_refused() {
    let server = Server::start();
    for (tool, arguments) in [
        ("click", json!({"text": "OK", "nth": 0})),
        ("click", json!({"row": "Ada"})),
        ("click", json!({"text": "OK", "within": " "})),
        ("click", json!({"menu": "File > ", })),
        ("click", json!({"menu": "File > Open", "text": "OK"})),
        ("click", json!({"ref": "c1", "label": "Name"})),
        ("drag", json!({"text": "A", "to_x": 1})),
        ("drag", json!({"to_text": "A", "to_x": 1, "to_y": 1})),
        ("wait", json!({"ms": 1, "below": "Name"})),
        ("expect", json!({"window": "Form", "nth": 1})),
    ] {
        server.fail(tool, arguments, "invalid_argument");
    }
}
