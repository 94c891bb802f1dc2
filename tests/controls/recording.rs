//! Scenarios that are recorded from calls with refs.

use serde_json::json;

use super::gtk;
use crate::harness::{Output, Server};

#[test]
fn a_password_that_never_reached_its_field_stays_out_of_the_trace() {
    let server = Server::start();
    let fill_in = json!({"tool": "ui_action", "args": {"role": "password", "value": "rhubarb77"}});
    server.call("display_open", json!({"shell": "wayland", "rules": [{"window": "Login", "steps": [fill_in]}]}));
    server.fail("ui_action", json!({"role": "password", "value": "custard55", "timeout_ms": 0}), "not_found");
    server.call("wait", json!({"ms": 1}));
    for (path, format) in [("login.yaml", "scenario"), ("login.html", "html")] {
        server.call("trace_export", json!({"path": path, "format": format}));
        let written = server.workspace.read(path);
        assert!(written.contains("Login") && !written.contains("rhubarb") && !written.contains("custard"), "{written}");
    }
}

#[test]
fn a_recorded_scenario_has_names_for_refs_and_no_password_and_replays() {
    let server = Server::start();
    server.call("display_open", gtk("3", "wayland"));
    let secret = server.await_control("password", "Secret");
    server.call("ui_action", json!({"ref": secret["ref"], "value": "correct horse"}));
    server.call("click", json!({"ref": server.control("checkbox", "Accept")["ref"]}));
    let twins = server.call("ui_tree", json!({"name": "Browse"}));
    server.call("click", json!({"ref": twins["nodes"][1]["ref"]}));
    server.await_output("clicked the second Browse");
    server.call("expect", json!({"role": "button", "name": "Next", "state": "enabled"}));
    server.call("trace_export", json!({"path": "form.yaml"}));
    server.call("display_close", json!({}));

    let scenario = server.workspace.read("form.yaml");
    assert!(scenario.contains("role: checkbox") && scenario.contains("name: Browse"), "{scenario}");
    assert!(!scenario.contains("ref") && !scenario.contains("horse"), "{scenario}");
    Output::of(server.workspace.command(&["test", "form.yaml"]).env("SECRET_1", "correct horse")).success();
}
