//! Fields that are hard to tell from their neighbours, or that a toolkit exposes only in part.

use serde_json::json;

use super::form;
use super::toolkits::{check, python, swing};
use crate::harness::Server;

#[test]
fn qt_fields_are_found_by_a_hint_a_last_line_and_in_a_table_and_a_date_is_set() {
    let check_labels = |server: &Server| {
        let labels = ["Find", "Replace", "Session name", "Backups to keep", "Amount"];
        for label in labels {
            server.call("ui_action", json!({"label": label, "value": "7"}));
        }
        assert_eq!(server.printed_up_to("Amount"), ["Find 7", "Replace 7", "Session 7", "Backups 7", "Amount 7"]);
        server.call("click", json!({"role": "item", "right_of": "Memo"}));
    };
    let check_date = |server: &Server| {
        let set = server.call("ui_action", json!({"label": "Opened", "value": "15 Dec 2026"}));
        assert_eq!((&set["node"]["value"], &set["note"]), (&json!("15 Dec 2026"), &json!(null)), "{set}");
        server.await_output("Opened 2026-12-15");
        for date in ["4 Mar 2027", "17 May 2028", "9 Jun 2029", "15 Dec 2026"] {
            let set = server.call("ui_action", json!({"label": "Opened", "value": date}));
            assert_eq!(set["node"]["value"], date);
        }
        server.fail("ui_action", json!({"label": "Closed", "value": "4 Mar 2027"}), "invalid_argument");
        server.call("expect", json!({"label": "Closed", "value": "1 Jan 2000"}));
        let invalid = server.call("ui_action", json!({"label": "Opened", "value": "2027-01-01"}));
        assert!(invalid["note"].as_str().unwrap().contains("15 Dec 2026"), "{invalid}");
    };
    check(&python("ledger_qt.py", &[], "x11"), &[check_labels, check_date]);
}

#[test]
fn a_label_over_a_gtk4_field_is_its_hint_and_a_return_goes_to_the_field_that_was_set() {
    let check_overlays = |server: &Server| {
        for label in ["Title", "Artist"] {
            server.call("ui_action", json!({"label": label, "value": "Z"}));
        }
        server.call("key", json!({"combo": "Return"}));
        // The row repeats that title in its subtitle.
        server.call("click", json!({"text": "Morning Rain"}));
        assert_eq!(server.printed_up_to("opened"), ["Title Z", "Artist Z", "Artist entered", "opened"]);
    };
    check(&python("overlays_gtk4.py", &[], "wayland"), &[check_overlays]);
}

#[test]
fn the_rows_of_an_alert_dialog_are_where_the_tree_says() {
    let check_rows = |server: &Server| {
        for row in ["Paper", "Ink"] {
            server.call("click", json!({"role": "button", "right_of": row}));
        }
        assert_eq!(server.printed_up_to("pressed Ink"), ["pressed Paper", "pressed Ink"]);
    };
    check(&python("alert_adwaita.py", &[], "wayland"), &[check_rows]);
}

#[test]
fn the_file_dialog_of_a_java_program_answers() {
    let check_dialog = |server: &Server| {
        server.call("click", json!({"text": "Cancel"}));
        server.await_output("chose null");
    };
    check(&json!({"app": "java", "args": [form("Chooser.java")], "shell": "x11"}), &[check_dialog]);
}

#[test]
fn a_label_leads_to_a_button_with_a_choice_and_not_to_a_longer_label_in_another_window() {
    let check_labels = |server: &Server| {
        server.call("expect", json!({"label": "Family", "value": "Sans"}));
        server.fail_expect(json!({"label": "Family", "value": "Serif"}), "failed", "Sans");
        server.fail_expect(json!({"label": "Mode", "value": "Custom"}), "failed", "there is none");
        server.fail_expect(json!({"label": "Cache", "value": "12"}), "failed", "there is none");
        server.call("expect", json!({"label": "Cache size", "value": "12"}));
        server.call("expect", json!({"label": "Width", "value": "800"}));
        server.call("click", json!({"label": "Family"}));
        server.call("click", json!({"text": "Serif"}));
        server.call("expect", json!({"label": "Family", "value": "Serif"}));
    };
    check(&python("buttons_gtk3.py", &[], "wayland"), &[check_labels]);
}

#[test]
fn a_form_of_gtk_gets_a_key_and_a_window_with_its_title_has_its_own_controls() {
    let check_form = |server: &Server| {
        server.call("ui_action", json!({"label": "Name", "value": "Ada"}));
        server.call("click", json!({"text": "Pick"}));
        server.call("ui_action", json!({"label": "Hour", "value": "14"}));
        assert_eq!(server.printed_up_to("hour 14"), ["hour 14"]);
    };
    check(&python("picker_gtk3.py", &[], "wayland"), &[check_form]);
}

#[test]
fn a_slider_of_swing_is_set_and_only_the_current_tab_and_an_open_menu_say_so() {
    let check_strips = |server: &Server| {
        server.click_centre(&server.await_control("tab", "Atoms"));
        server.call("expect", json!({"role": "tab", "name": "Atoms", "state": "focused"}));
        server.call("expect", json!({"role": "tab", "name": "Bonds", "state": "unfocused"}));
        server.call("click", json!({"menu": ["Display > Refresh"]}));
        server.call("expect", json!({"role": "menu", "name": "Display", "state": "unselected"}));
        for value in [97, 2] {
            let set = server.call("ui_action", json!({"label": "Size", "value": value}));
            assert_eq!(set["note"], json!(null), "{set}");
            server.await_output(&format!("size {value}\n"));
        }
    };
    check(&swing("Strips.java"), &[check_strips]);
}
