//! Many steps in one call.

use serde_json::json;

use crate::harness::{Server, TIMEOUT_MS, eventually};

#[test]
fn a_mistake_in_any_step_stops_the_first_from_running() {
    let server = Server::start();
    for wrong in [json!({"tool": "key", "args": {"combo": "nokey"}}), json!({"tool": "type", "args": {"text": "\0"}})] {
        let steps = json!([{"tool": "display_open"}, wrong]);
        assert_eq!(server.fail("batch", json!({"steps": steps.to_string()}), "invalid_argument")["step"], 2);
        assert_eq!(server.call("display_list", json!({}))["displays"], json!([]));
    }

    let (open, set) = (json!({"shell": "wayland", "id": "new"}), json!({"text": "early", "id": "new"}));
    let steps = json!([{"tool": "display_open", "args": open}, {"tool": "clipboard_set", "args": set}]);
    server.call("batch", json!({"steps": steps}));
    let steps =
        json!([{"tool": "clipboard_set", "args": {"text": "late"}}, {"tool": "windows", "args": {"id": "old"}}]);
    assert_eq!(server.fail("batch", json!({"steps": steps}), "no_display")["step"], 2);
    assert_eq!(server.call("clipboard_get", json!({}))["text"], "early");
}

#[test]
fn a_cancelled_paste_gives_the_clipboard_back_and_closing_ends_a_long_press() {
    let server = Server::start();
    server.open_labels(&["keys:"]);
    server.call("clipboard_set", json!({"text": "earlier"}));
    // The window has no field, so the paste waits for a reader that never comes.
    let pasting = server.begin("type", json!({"text": "secret", "method": "paste", "timeout_ms": TIMEOUT_MS}));
    server.call("wait", json!({"output": "^released Insert$"}));
    server.cancel(pasting);
    eventually("the earlier text", || (server.call("clipboard_get", json!({}))["text"] == "earlier").then_some(()));

    let holding = server.begin("key", json!({"combo": "a", "hold_ms": 60_000}));
    server.call("wait", json!({"output": "^pressed a$"}));
    server.call("display_close", json!({}));
    let later = server.begin("wait", json!({"ms": 30_000}));
    let first = server.receive(|message| message["id"] == holding || message["id"] == later);
    assert!(first["id"] == holding && first["result"]["isError"] == true, "{first}");
}

#[test]
fn a_failed_or_cancelled_call_leaves_no_key_down() {
    let server = Server::start();
    server.open_labels(&["keys:"]);
    let held = || server.call("key", json!({"combo": "F9", "settle_ms": 0}))["held"].take();
    let down = json!({"tool": "key", "args": {"combo": "ctrl", "action": "down"}});

    let failing = json!([down, {"tool": "focus", "args": {"window": "none", "timeout_ms": 0}}, down]);
    let error = server.fail("batch", json!({"steps": failing}), "not_found");
    assert_eq!((&error["step"], error["results"][0]["held"].as_array().unwrap().len()), (&json!(2), 1));
    assert_eq!(held(), json!([]));

    let holding = server.begin("key", json!({"combo": "ctrl+a", "hold_ms": 60_000}));
    server.call("wait", json!({"output": "^pressed a$"}));
    server.cancel(holding);
    server.call("wait", json!({"output": "^released a$"}));
    assert_eq!(held(), json!([]));

    server.call("batch", json!({"steps": [down]}));
    assert_eq!(held().as_array().unwrap().len(), 1);
}

#[test]
fn steps_go_on_in_the_display_that_the_batch_opened() {
    let server = Server::start();
    server.call("display_open", json!({"shell": "wayland"}));
    let steps = json!([
        {"tool": "display_open", "args": {"shell": "wayland", "width": 300, "height": 200}},
        {"tool": "clipboard_set", "args": {"text": "second"}},
    ]);
    let answer = server.answer("batch", json!({"steps": steps, "screenshot": true}));
    assert_eq!(answer.image().dimensions(), (300, 200));
    assert_eq!(server.call("clipboard_get", json!({"id": "d2"}))["text"], "second");
    assert_eq!(server.call("clipboard_get", json!({"id": "d1"}))["text"], "");
}
