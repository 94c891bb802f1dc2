//! A rule that is cut short.

use serde_json::json;

use crate::harness::{Server, eventually};

#[test]
fn a_rule_that_is_replaced_midway_releases_its_keys() {
    let server = Server::start();
    server.open_labels(&["keys:Listen"]);
    let held = || server.call("key", json!({"combo": "F9", "settle_ms": 0}))["held"].as_array().unwrap().len();
    let steps = json!([
        {"tool": "key", "args": {"combo": "shift", "action": "down"}},
        {"tool": "wait", "args": {"output": "never", "timeout_ms": 600_000}},
    ]);
    server.call("display_set", json!({"rules": [{"window": "Labels", "steps": steps}]}));
    eventually("the rule's key", || (held() == 1).then_some(()));
    server.call("display_set", json!({"rules": []}));
    eventually("its release", || (held() == 0).then_some(()));
}
