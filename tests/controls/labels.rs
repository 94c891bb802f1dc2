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
        server.call("click", json!({"label": "Ink"}));
        server.await_output("Ink pressed");
        server.call("expect", json!({"label": "Page", "role": "slider", "value": "3"}));
        for label in ["Folder", "Archive", "Last backup", "Paper"] {
            server.fail("click", json!({"label": label, "timeout_ms": SHORT_TIMEOUT_MS}), "not_found");
        }
        server.fail("ui_action", json!({"label": "Verbose", "value": "enabled"}), "invalid_argument");
        assert_eq!(server.call("click", json!({"label": "Search"}))["node"]["role"], "textbox");
    };
    check(&python("pairs_qt.py", &[], "wayland"), &[check_labels]);
}

#[test]
fn a_label_may_be_a_group_a_hint_or_after_its_field() {
    let check_labels = |server: &Server| {
        let values = [
            ("Font", "Face 59"),
            ("Indicator", "Square"),
            ("Filter layers", "a"),
            ("Extension", "true"),
            ("Right", "2"),
        ];
        for (label, value) in values {
            server.call("ui_action", json!({"label": label, "value": value}));
        }
        let printed = ["Font Face 59", "Indicator Square", "Filter a", "Extension True", "Right 2"];
        assert_eq!(server.printed_up_to("Right"), printed);
        for (label, value) in [("Startup", "true"), ("inches", "1"), ("Entries", "3"), ("Find", "a")] {
            server.fail("ui_action", json!({"label": label, "value": value, "timeout_ms": 0}), "not_found");
        }
        server.call("expect", json!({"label": "Entries", "value": "2 files"}));
        let other = json!({"label": "Entries", "value": "2", "timeout_ms": 0});
        server.fail_saying("expect", other, "failed", "2 files");

        server.call("click", json!({"label": "Indicator", "role": "combobox"}));
        server.await_control("item", "Circle");
        server.call("click", json!({"text": "Apply"}));
        server.await_output("applied");
    };
    check(&python("captions_qt.py", &[], "x11"), &[check_labels]);
}

#[test]
fn gtk3_fields_are_found_by_their_hints_and_in_a_scrolled_grid() {
    let check_fields = |server: &Server| {
        let labels = ["New task", "Debit", "Bank", "Website", "Code"];
        for label in labels {
            server.call("ui_action", json!({"label": label, "value": "7"}));
        }
        assert_eq!(server.printed_up_to("Code"), ["Task 7", "Debit 7", "BANK 7", "Website 7", "Code 7"]);
        server.call("expect", json!({"label": "New task", "value": "7"}));
        for label in ["Credit", "Notifications"] {
            server.fail("ui_action", json!({"label": label, "value": "7", "timeout_ms": 0}), "not_found");
        }
        server.call("ui_action", json!({"label": "Token", "value": "hunter2", "dry_run": true}));
        server.call("trace_export", json!({"path": "report.html"}));
        let report = server.workspace.read("report.html");
        assert!(report.contains("Token") && !report.contains("hunter2"));
        server.call("ui_action", json!({"label": "Sync", "action": "toggle"}));
        server.await_output("synced");
    };
    check(&python("grid_gtk3.py", &[], "wayland"), &[check_fields]);
}

#[test]
fn the_focus_leaves_a_gtk3_field_before_a_box_is_set() {
    let check_order = |server: &Server| {
        for (label, value) in [("Title", "Dr"), ("Copies", "3"), ("Urgent", "true")] {
            server.call("ui_action", json!({"label": "Name", "value": label}));
            server.call("ui_action", json!({"label": label, "value": value}));
        }
        let printed = ["left Title", "Title Dr", "left Copies", "Copies 3", "left Urgent", "Urgent True"];
        assert_eq!(server.printed_up_to("Urgent True"), printed);
    };
    for shell in ["wayland", "x11"] {
        check(&python("order_gtk3.py", &[], shell), &[check_order]);
    }
}

#[track_caller]
fn set_cells(server: &Server, values: &[(&str, &str)]) {
    for (label, value) in values {
        let set = server.call("ui_action", json!({"label": label, "value": value}));
        assert_eq!((&set["node"]["name"], &set["note"]), (&json!(value), &json!(null)), "{set}");
    }
}

#[test]
fn a_qt_cell_is_edited_and_a_row_out_of_view_is_ticked() {
    let check_cells = |server: &Server| {
        set_cells(server, &[("Track", "42"), ("Artist", "The Sines"), ("Title", "1")]);
        // It is selected, so its editor opens some time after the click.
        server.call("click", json!({"role": "item", "name": "1", "right_of": "Title"}));
        server.call("type", json!({"text": "Two\n"}));
        let hidden = server.call("ui_action", json!({"label": "Artist", "value": "hunter2", "secret": true}));
        assert!(!hidden.to_string().contains("hunter2"), "{hidden}");
        server.call("ui_action", json!({"label": "Server", "value": "example"}));
        for (mut arguments, cause) in [
            (json!({"label": "Length"}), "no field"),
            (json!({"label": "Cover"}), "does not list"),
            (json!({"label": "Frame 2"}), "true or false"),
            (json!({"text": "Frame 2"}), "true or false"),
        ] {
            arguments["value"] = "yes".into();
            server.fail_saying("ui_action", arguments, "invalid_argument", cause);
        }
        server.call("ui_action", json!({"label": "Frame 37", "value": true}));
        let cells = ["cell 3 1 42", "cell 0 1 The Sines", "cell 1 1 1", "cell 1 1 Two", "cell 0 1 hunter2"];
        assert_eq!(server.printed_up_to("ticked"), [&cells[..], &["server example", "ticked Frame 37"]].concat());
        server.fail(
            "ui_action",
            json!({"label": "Genre", "value": "Waltz", "timeout_ms": SHORT_TIMEOUT_MS}),
            "not_found",
        );
        set_cells(server, &[("Genre", "Polka")]);
        server.call("expect", json!({"text": "Frame 36", "state": "unchecked"}));
        let unchecked = json!({"text": "notes.txt", "state": "unchecked", "timeout_ms": 0});
        server.fail_saying("expect", unchecked, "failed", "no empty check box");
        server.fail_saying("ui_action", json!({"text": "notes.txt", "value": false}), "invalid_argument", "no empty");
        let renamed = server.call("ui_action", json!({"role": "item", "name": "notes.txt", "value": "readme.txt"}));
        assert_eq!(server.printed_up_to("renamed")[7..], ["cell 6 1 Polka", "renamed readme.txt"]);
        assert_eq!(renamed["node"]["name"], "readme.txt", "{renamed}");
    };
    for shell in ["wayland", "x11"] {
        check(&python("cells_qt.py", &[], shell), &[check_cells]);
    }
}

#[test]
fn a_qt_cell_whose_editor_is_open_already_is_edited() {
    let check_cells = |server: &Server| {
        server.call("click", json!({"role": "item", "name": "Unknown"}));
        set_cells(server, &[("Artist", "The Sines")]);
        server.call("click", json!({"role": "item", "name": "", "right_of": "Title"}));
        set_cells(server, &[("Title", "One")]);
        assert_eq!(server.printed_up_to("cell 1"), ["cell 0 1 The Sines", "cell 1 1 One"]);
        set_cells(server, &[("Genre", "Jazz")]);
    };
    check(&python("cells_qt.py", &["eager"], "wayland"), &[check_cells]);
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
        server.call("key", json!({"combo": "Escape"}));
        server.call("ui_action", json!({"label": "Name", "value": "Café"}));
        server.await_output("keys gave Caf.\n");
    };
    check(&swing("Values.java"), &[check_values]);
}

#[test]
fn a_page_of_swing_is_listed_whole_and_keys_wait_for_the_focus_to_follow_a_tab() {
    let check_fields = |server: &Server| {
        // Java's bridge may list the window only after it shows.
        server.await_control("label", "Title");
        server.call("click", json!({"label": "Title"}));
        server.call("type", json!({"text": "The Art of Programming\tAddison-Wesley\t1968"}));
        for (label, value) in [("Title", "The Art of Programming"), ("Publisher", "Addison-Wesley"), ("Year", "1968")] {
            assert_eq!(server.control("textbox", label)["value"], value);
        }
    };
    check(&swing("Tabs.java"), &[check_fields]);
}

#[test]
fn a_button_under_an_inner_frame_of_swing_is_not_there_until_its_frame_is_raised() {
    let check_frames = |server: &Server| {
        server.call("expect", json!({"role": "button", "name": "Keep"}));
        server.fail("expect", json!({"text": "Discard", "timeout_ms": 0}), "failed");
        server.call("click", json!({"text": "Paste"}));
        server.call("click", json!({"text": "Discard"}));
        server.await_output("clicked Discard");
    };
    check(&swing("Frames.java"), &[check_frames]);
}

#[test]
fn a_label_in_a_group_of_qt_that_can_be_ticked_leads_to_its_field() {
    let check_group = |server: &Server| {
        assert_eq!(server.call("ui_action", json!({"label": "Text size", "value": 9}))["node"]["value"], "9");
        server.call("ui_action", json!({"role": "checkbox", "name": "Margins", "value": false}));
        server.call("expect", json!({"role": "spinbox", "state": "disabled", "value": "9"}));
    };
    check(&python("editor_qt.py", &[], "x11"), &[check_group]);
}

#[test]
fn switches_and_the_ticks_of_a_popover_menu_in_gtk3_are_read_and_set() {
    let check_ticks = |server: &Server| {
        server.call("expect", json!({"role": "checkbox", "count": 1}));
        server.call("ui_action", json!({"label": "Zoom", "value": true}));
        server.call("expect", json!({"role": "button", "right_of": "Zoom", "state": "checked"}));
        server.call("click", json!({"label": "Colour"}));
        server.call("click", json!({"text": "Options"}));
        for (name, state) in [("Smooth", "checked"), ("Grid", "unchecked"), ("Arrow", "checked"), ("Line", "unchecked")]
        {
            server.call("expect", json!({"name": name, "state": state}));
        }
        server.call("pointer_move", json!({"text": "Grid"}));
        server.call("expect", json!({"name": "Grid", "state": "unchecked"}));
        let reply = server.call("ui_action", json!({"label": "Smooth", "value": false}));
        assert!(reply["note"].is_null(), "{reply}");
        server.await_output("(?s)zoom True.*colour.*Smooth false");
    };
    for shell in ["wayland", "x11"] {
        check(&python("popover_gtk3.py", &[], shell), &[check_ticks]);
    }
}

#[test]
fn swing_fields_are_found_beyond_the_right_edge_and_not_in_a_panel_without_size() {
    let check_fields = |server: &Server| {
        for (label, value) in [("Method", "POST"), ("Content encoding of the body", "UTF-8")] {
            server.call("ui_action", json!({"label": label, "value": value}));
        }
        assert_eq!(server.control("textbox", "Path:")["value"].as_str().unwrap_or_default(), "");
        server.await_output("(?s)Method: POST.*body: UTF-8");
    };
    check(&swing("Wide.java"), &[check_fields]);
}

#[test]
fn a_check_box_is_the_label_of_a_field_that_windows_names_after_its_group() {
    let server = Server::start();
    server.workspace.build_windows_program("group", include_str!("forms/win32_group.c"), &["-mwindows"]);
    server.call("display_open", json!({"app": "wine", "args": ["group.exe"]}));
    server.call("ui_action", json!({"label": "Show at column", "value": "60"}));
    server.await_output("column 60");
}

#[test]
fn a_cell_of_gtk3_is_edited_by_the_label_in_its_row() {
    let check_cells = |server: &Server| {
        set_cells(server, &[("Creator", "Ada Lovelace"), ("Title", "Fruit list"), ("Title", "Nuts")]);
        server.fail_saying("ui_action", json!({"label": "Pages", "value": "3"}), "invalid_argument", "no field");
        server.call("expect", json!({"label": "Title", "value": "Nuts"}));
        set_cells(server, &[("Creator", "Grace")]);
        let edits = ["Creator Ada Lovelace", "Title Fruit list", "Title Nuts", "Creator Grace"];
        assert_eq!(server.printed_up_to("Grace"), edits);
    };
    check(&python("cells_gtk3.py", &[], "wayland"), &[check_cells]);
}

#[test]
fn a_field_takes_its_lines_one_by_one_and_rows_hide_neither_a_popover_nor_a_form_in_them() {
    let check_lines = |server: &Server| {
        server.call("click", json!({"label": "New task"}));
        server.call("type", json!({"text": "Buy milk\rBuy bread\r\nOrder tea\n"}));
        let mut added = server.printed_up_to("added Order tea");
        added.retain(|line| line.starts_with("added"));
        assert_eq!(added, ["added Buy milk", "added Buy bread", "added Order tea"]);
        server.call("expect", json!({"role": "textbox", "state": "focused", "value": ""}));
        let stopped = server.fail("type", json!({"text": "Stop\nLost"}), "not_found");
        assert!(stopped["typed"].as_u64() <= Some(5), "{stopped}");
    };
    let check_rows = |server: &Server| {
        server.call("click", json!({"label": "Due Date"}));
        assert_eq!(server.printed_up_to("date pressed|done").last().unwrap(), "date pressed");
        server.call("click", json!({"text": "More"}));
        server.call("ui_action", json!({"role": "textbox", "below": "List name", "value": "Shopping"}));
        server.await_output("name Shopping");
    };
    check(&python("entries_gtk4.py", &[], "wayland"), &[check_lines, check_rows]);
}

#[test]
fn a_label_takes_the_number_beside_its_slider_and_ticked_boxes_in_cells_count() {
    let check_values = |server: &Server| {
        server.call("ui_action", json!({"label": "Magenta", "value": "60"}));
        for (nth, value) in [(2, true), (1, true), (1, false)] {
            server.call("ui_action", json!({"role": "checkbox", "row": "Background", "nth": nth, "value": value}));
        }
        assert_eq!(server.printed_up_to("box 1"), ["ink 60", "box 2 True", "box 1 False"]);
    };
    check(&python("scaled_qt.py", &[], "wayland"), &[check_values]);
}
