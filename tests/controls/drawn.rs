//! Fields, lists and menus that only the pixels show.

use serde_json::json;

use super::form;
use super::toolkits::{check, python};
use crate::harness::{Server, require};

#[test]
fn a_hint_names_its_own_field_and_not_the_next() {
    let check_hints = |server: &Server| {
        for (hint, value) in [("Find pattern", "apple"), ("Replace pattern", "mango")] {
            server.call("ui_action", json!({"label": hint, "value": value}));
            server.await_output(&format!("{hint}: {value}"));
        }
    };
    check(&python("hints_tk.py", &[], "x11"), &[check_hints]);
}

#[test]
fn a_menu_that_is_open_already_and_a_list_of_two_rows_are_chosen_from_in_swing() {
    require("java", "default-jdk");
    let check_choices = |server: &Server| {
        server.call("click", json!({"text": "Options"}));
        server.call("wait", json!({"text": "hidden", "partial": true}));
        let chosen = server.call("click", json!({"menu": ["Options > Keep backups"]}));
        assert!(!chosen.to_string().contains("Nothing changed"), "{chosen}");
        server.call("ui_action", json!({"label": "Cache", "value": "No"}));
        assert_eq!(server.printed_up_to("cache")[1..], ["chose Keep backups", "cache No"]);
        server.call("expect", json!({"no_text": "Always"}));
    };
    check(&json!({"app": "java", "args": [form("Drawn.java")], "shell": "x11"}), &[check_choices]);
}

#[test]
fn a_field_that_is_nearly_square_takes_a_text() {
    let check_field = |server: &Server| {
        let could_be_a_tick = json!({"label": "Decimal places", "value": "1"});
        server.fail_saying("ui_action", could_be_a_tick, "invalid_argument", "double-click it and `type`");
        server.call("ui_action", json!({"label": "Decimal places", "value": "2"}));
        server.await_output("Digits 2");
    };
    check(&python("digit_tk.py", &[], "x11"), &[check_field]);
}
