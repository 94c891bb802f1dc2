//! Which control a label picks, where it has several or an unusual one.

use serde_json::json;

use super::toolkits::{check, python, swing};
use crate::harness::{SHORT_TIMEOUT_MS, Server};

#[test]
fn a_label_picks_the_control_that_can_take_the_value_or_the_button_that_it_names() {
    let check_labels = |server: &Server| {
        for (label, value) in [("Page", "3"), ("Advance", "true"), ("Advance", "12")] {
            server.call("ui_action", json!({"label": label, "value": value}));
        }
        server.call("click", json!({"label": "Colour"}));
        assert_eq!(server.printed_up_to("Colour"), ["Page 3", "Advance True", "Advance 12", "Colour pressed"]);
        server.call("expect", json!({"label": "Page", "role": "slider", "value": "3"}));
        server.fail("click", json!({"label": "Folder", "timeout_ms": SHORT_TIMEOUT_MS}), "not_found");
        server.fail("ui_action", json!({"label": "Verbose", "value": "enabled"}), "invalid_argument");
        assert_eq!(server.call("click", json!({"label": "Search"}))["node"]["role"], "textbox");
    };
    check(&python("pairs_qt.py", &[], "wayland"), &[check_labels]);
}

#[test]
fn swing_fields_are_set_by_label_and_the_app_gets_only_those_values() {
    let check_values = |server: &Server| {
        server.fail_saying("ui_action", json!({"label": "Month", "value": "Never"}), "invalid_argument", "Month 12");
        for (label, value) in [("Length", "4"), ("Reopen", "true"), ("Month", "Month 12")] {
            server.call("ui_action", json!({"label": label, "value": value}));
        }
        assert_eq!(server.printed_up_to("chose Month")[1..], ["length 4", "reopen true", "chose Month 12"]);
        server.call("click", json!({"label": "Month"}));
        server.await_control("item", "Month 11");
        server.fail_saying("click", json!({"label": "Reopen", "timeout_ms": 0}), "not_found", "under an open menu");
    };
    check(&swing("Values.java"), &[check_values]);
}

#[test]
fn a_check_box_is_the_label_of_a_field_that_windows_names_after_its_group() {
    let server = Server::start();
    server.workspace.build_windows_program("group", include_str!("forms/win32_group.c"), &["-mwindows"]);
    server.call("display_open", json!({"app": "wine", "args": ["group.exe"]}));
    server.call("ui_action", json!({"label": "Show at column", "value": "60"}));
    server.await_output("column 60");
}
