//! Controls that the toolkit's own actions do not reach, or reach although a user could not.

use serde_json::{Value, json};

use super::has_state;
use super::toolkits::{check, check_each, python};
use crate::harness::{SHORT_TIMEOUT_MS, Server, TIMEOUT_MS};

/// Two choices are scrolled away in their list, and the third is in a list that the page draws itself.
pub(super) fn check_drop_downs(server: &Server) {
    assert!(!has_state(&server.control("combobox", "Zoom"), "expanded"));
    for (label, value, logged) in [("Zoom", "550%", "zoom"), ("Zoom", "30%", "zoom"), ("Engine", "Diesel", "engine")] {
        server.call("ui_action", json!({"label": label, "value": value}));
        server.await_output(&format!("{logged} {value}"));
    }
}

/// The open list of "Zoom" lies over the button, which the browser's own hit test may still give.
pub(super) fn check_open_list_covers(server: &Server) {
    server.call("click", json!({"label": "Zoom"}));
    server.await_control("menu_item", "30%");
    let beneath = json!({"role": "combobox", "name": "Engine", "timeout_ms": 0});
    server.fail_saying("click", beneath, "not_found", "under an open menu");
    server.call("key", json!({"combo": "Escape"}));
}

pub(super) fn check_fixed_header(server: &Server) {
    server.call("click", json!({"role": "button", "name": "Far below"}));
    server.await_control("textbox", "Header");
    server.call("click", json!({"role": "checkbox", "name": "Covered"}));
    server.await_output("ticked Covered");
}

#[test]
fn qt_rows_are_ticked_and_expanded_and_keep_their_refs() {
    let check_rows = |server: &Server| {
        let row = server.await_control("item", "Pear");
        let act = |name: &str, key: &str, value: &str| {
            server.call("ui_action", json!({"role": "item", "name": name, key: value}))["node"].clone()
        };
        assert!(has_state(&act("Fruit", "action", "expand"), "expanded"));
        assert_eq!(server.control("item", "Pear")["ref"], row["ref"]);
        for value in ["true", "false"] {
            act("Apple", "value", value);
            server.await_output(&format!("Apple {value}"));
        }
        server.fail_saying(
            "ui_action",
            json!({"ref": row["ref"], "value": true}),
            "invalid_argument",
            "did not toggle",
        );
        assert!(!has_state(&act("Fruit", "action", "collapse"), "expanded"));
        assert_eq!(server.control("item", "Pear")["ref"], row["ref"]);
    };
    check(&python("values_qt.py", &[], "x11"), &[check_rows]);
}

/// On Wayland, Qt before 6.8 does not say which of the two dialogs is modal.
#[test]
fn values_are_set_beside_a_qt_dialog_and_not_behind_a_modal_one() {
    let check_values = |server: &Server| {
        let open = |name: &str| {
            server.call("ui_action", json!({"role": "button", "name": name}));
            let dialog = server.call("wait_for_window", json!({"pattern": name}));
            server.call("window_set", json!({"window": dialog["window"]["id"], "x": 1000, "y": 600}));
        };
        open("Modeless");
        let values = [("Count", "7", "3"), ("Colour", "Blue", "Red"), ("City", "Oslo", "Bergen")];
        for (label, value, _) in values {
            server.call("ui_action", json!({"label": label, "value": value}));
            server.await_output(&format!("{label} {value}"));
        }
        // "City" keeps the focus of its window.
        open("Blocking");
        for (label, kept, value) in values.into_iter().rev() {
            let arguments = json!({"label": label, "value": value, "timeout_ms": 0});
            server.fail_saying("ui_action", arguments, "not_found", "blocks it");
            server.call("expect", json!({"label": label, "value": kept}));
        }
    };
    check(&python("values_qt.py", &[], "wayland"), &[check_values]);
}

#[test]
fn a_submenu_that_the_pointer_has_opened_is_open_after_a_click_on_its_parent() {
    let check_submenu = |server: &Server| {
        server.call("click", json!({"text": "File"}));
        server.call("pointer_move", json!({"text": "Recent"}));
        server.await_control("menu_item", "Letter");
        for _ in 0..2 {
            server.call("click", json!({"text": "Recent"}));
            server.control("menu_item", "Letter");
        }
    };
    check(&python("gtk.py", &["3"], "wayland"), &[check_submenu]);
}

#[test]
fn a_path_starts_anew_while_a_submenu_with_an_item_of_its_own_name_is_open() {
    let check_path = |server: &Server| {
        server.call("click", json!({"menu": "Action > Options"}));
        server.call("click", json!({"menu": "Action > Options > Options"}));
        server.await_output("options");
    };
    check(&python("shortcut_gtk3.py", &[], "wayland"), &[check_path]);
}

#[test]
fn a_menu_item_whose_shortcut_repeats_its_name_is_one_match() {
    let check_item = |server: &Server| {
        server.call("click", json!({"menu": "Action > Delete"}));
        server.await_output("deleted");
    };
    check(&python("shortcut_gtk3.py", &[], "wayland"), &[check_item]);
}

#[test]
fn the_tooltip_of_another_window_does_not_keep_a_click_from_its_control() {
    let check_tooltip = |server: &Server| {
        server.call("click", json!({"role": "button", "name": "Tools"}));
        server.call("pointer_move", json!({"role": "button", "name": "In Toolbox"}));
        server.call("wait", json!({"text": "A long hint"}));
        server.call("click", json!({"role": "button", "name": "On first"}));
        server.await_output("clicked On first");
    };
    check(&python("settings_gtk.py", &["3"], "wayland"), &[check_tooltip]);
}

#[test]
fn a_part_of_a_text_a_text_outside_a_pane_and_a_passing_box_are_not_the_target() {
    let check_all = |server: &Server| {
        let pane = server.await_control("group", "Settings")["rect"].take();
        let found = server.call("scroll", json!({"within": "Settings", "until": "Proxy"}))["match"].take();
        assert!(found["y"].as_i64() > pane["y"].as_i64(), "{found}");
        server.call("ui_action", json!({"role": "textbox", "name": "", "nth": 2, "value": "x"}));
        server.call("click", json!({"text": "Delete", "row": "report.pdf"}));
        let printed = server.printed_up_to("deleted");
        let effects = printed.iter().filter(|line| ["limit", "field", "deleted"].iter().any(|it| line.starts_with(it)));
        assert_eq!(effects.collect::<Vec<_>>(), ["field 2 x", "deleted report.pdf"]);
    };
    check(&python("lookalikes_qt.py", &[], "x11"), &[check_all]);
}

#[test]
fn a_gtk4_list_is_scrolled_to_a_choice_and_closed_for_a_click_beside_it() {
    let check_list = |server: &Server| {
        for (value, chosen) in [("Metres", r"Metres \(SI\)"), ("Unit 2", "Unit 2")] {
            server.call("ui_action", json!({"role": "combobox", "value": value}));
            server.await_output(&format!("chose {chosen}"));
        }
        server.fail_saying(
            "ui_action",
            json!({"role": "combobox", "value": "Unit", "timeout_ms": TIMEOUT_MS}),
            "invalid_argument",
            "Metres (SI)",
        );
        server.call("expect", json!({"role": "item", "name": "Unit 12", "count": 0}));

        server.call("click", json!({"role": "combobox"}));
        server.await_control("item", "Unit 3");
        server.call("click", json!({"text": "Clear all"}));
        server.await_output("cleared");
    };
    let check_rows = |server: &Server| {
        server.call("expect", json!({"role": "spinbox", "value": "14.80"}));
        server.call("expect", json!({"text": "07:30", "count": 2}));
        server.call("click", json!({"role": "checkbox", "row": "Plants"}));
        server.await_output("ticked Plants");
    };
    check(&python("long_list_gtk4.py", &[], "wayland"), &[check_list, check_rows]);
}

#[test]
fn a_form_that_exposes_no_controls_is_operated_from_its_pixels() {
    let check_pixels = |server: &Server| {
        server.call("ui_action", json!({"label": "Paper", "value": "Folio"}));
        server.await_output("paper Folio");
        server.call("ui_action", json!({"label": "Indent spaces", "value": "two"}));
        server.await_output("indent two");
        assert_eq!(server.call("click", json!({"text": "Game Options"}))["confirmed"], json!(null));
        server.await_output("hit True");
        server.call("click", json!({"text": "Paper", "button": "right"}));
        server.call("click", json!({"menu": ["Create > Folder"]}));
        server.await_output("new folder");
    };
    check(&python("pixels_tk.py", &[], "x11"), &[check_pixels]);
}

#[test]
fn boxes_and_lists_that_only_the_pixels_show_are_set_and_read_back() {
    let check_boxes = |server: &Server| {
        server.call("click", json!({"text": "Never"}));
        server.await_output("update Never");
        let set = |arguments: Value| assert_eq!(server.call("ui_action", arguments)["confirmed"], json!(null));
        // OCR reads no such text, so the selection has to confirm it.
        set(json!({"label": "Name", "value": "%Y|l1·Ωx"}));
        server.await_output("name %Y.l1·Ωx");
        server.call("expect", json!({"label": "Backups", "state": "unchecked"}));
        set(json!({"label": "Backups", "value": "true"}));
        set(json!({"text": "Backups", "value": "true"}));
        server.call("expect", json!({"label": "Backups", "state": "checked"}));
        server.fail_saying("ui_action", json!({"label": "Never", "value": "false"}), "invalid_argument", "as before");
        server.call("expect", json!({"label": "Bold", "state": "checked"}));
        server.call("expect", json!({"label": "Italic", "state": "unchecked"}));
        server.fail("ui_action", json!({"label": "Name", "value": "yes"}), "invalid_argument");
        server.fail_saying("ui_action", json!({"label": "Port", "value": "8080"}), "invalid_argument", "disabled");
        set(json!({"label": "Climate", "value": "Desert"}));
        let printed = server.printed_up_to("climate Desert");
        assert_eq!(printed.iter().filter(|line| line.starts_with("backups")).count(), 1, "{printed:?}");
    };
    check(&python("boxes_tk.py", &[], "x11"), &[check_boxes]);
}

#[test]
fn the_box_of_a_row_is_a_checkbox_and_a_group_or_a_radio_button_labels_a_field() {
    let check_rows = |server: &Server| {
        server.call("click", json!({"role": "checkbox", "row": "Comments"}));
        server.await_output("Comments True");
        server.call("ui_action", json!({"label": "Blank lines", "value": "true"}));
        server.await_output("Blank lines True");
        server.call("expect", json!({"role": "checkbox", "row": "Open files", "state": "unchecked"}));
        server.call("click", json!({"label": "Open files"}));
        server.await_output("Open files True");
    };
    let check_group = |server: &Server| {
        server.call("ui_action", json!({"label": "Table", "value": "parts"}));
        server.await_output("table parts");
        server.call("ui_action", json!({"label": "Other", "value": "else"}));
        server.await_output("other else");
        server.call("ui_action", json!({"label": "Advanced", "value": "true"}));
        server.call("expect", json!({"role": "checkbox", "name": "Advanced", "state": "checked"}));
        server.call("click", json!({"label": "Sorted"}));
        server.await_output("sorted True");
    };
    check(&python("rows_gtk3.py", &[], "wayland"), &[check_rows]);
    check(&python("rows_qt.py", &[], "x11"), &[check_rows, check_group]);
}

#[test]
fn an_editable_box_has_a_listed_value_chosen_and_any_other_typed() {
    let check_boxes = |server: &Server| {
        server.call("ui_action", json!({"label": "Size", "value": "24"}));
        server.await_output("chose 24");
        server.call("ui_action", json!({"label": "Size", "value": "23"}));
        server.call("key", json!({"combo": "Return"}));
        server.await_output("chose 23");
        server.call("ui_action", json!({"label": "Font", "value": "Serif"}));
        server.call("key", json!({"combo": "F2"}));
        let printed = server.printed_up_to("page");
        assert!(printed.ends_with(&["page ''".into()]) && !printed.contains(&"next".into()), "{printed:?}");
        server.fail_saying("ui_action", json!({"label": "Font", "value": "Fancy"}), "invalid_argument", "focus");
        server.call("ui_action", json!({"label": "Font", "action": "expand"}));
        server.call("click", json!({"text": "Sans"}));
        server.await_output("chose Sans");
    };
    check(&python("editable_qt.py", &[], "x11"), &[check_boxes]);
}

#[test]
fn within_takes_what_is_indented_below_a_heading() {
    let check_sections = |server: &Server| {
        for heading in ["Reading", "Writing", "Printing"] {
            server.call("click", json!({"text": "Retry", "within": heading}));
            server.await_output(&format!("{heading} Retry"));
        }
        server.fail("click", json!({"text": "Skip", "within": "Reading", "timeout_ms": 0}), "not_found");
        server.fail("expect", json!({"no_text": "Skip", "within": "Reading", "timeout_ms": 0}), "failed");
    };
    check(&python("sections_gtk3.py", &[], "wayland"), &[check_sections]);
}

#[test]
fn a_text_that_is_set_reaches_an_app_that_takes_it_as_the_focus_leaves() {
    let check_date = |server: &Server| {
        server.call("ui_action", json!({"label": "Date", "value": "24 Dec"}));
        server.call("click", json!({"text": "Add"}));
        server.await_output("added 24 Dec");
    };
    check(&python("leaving_gtk3.py", &[], "wayland"), &[check_date]);
}

#[test]
fn a_list_of_gtk4_that_exposes_no_texts_is_read_and_completions_do_not_close_their_dialog() {
    let check_dialog = |server: &Server| {
        for choice in ["Last move is 11", "Second move"] {
            server.call("ui_action", json!({"role": "combobox", "value": choice}));
            server.await_output(&format!("chose {choice}"));
            server.call("expect", json!({"role": "combobox", "value": choice}));
            let cut_short = &choice[..choice.len() - 1];
            server.fail("expect", json!({"role": "combobox", "value": cut_short, "timeout_ms": 0}), "failed");
        }
        server.call("click", json!({"role": "textbox"}));
        server.call("type", json!({"text": "Par"}));
        server.call("wait", json!({"text": "Texas"}));
        server.call("click", json!({"text": "Send"}));
        assert_eq!(server.printed_up_to("sent|cancelled").last().unwrap(), "sent Par");
    };
    check(&python("deprecated_gtk4.py", &[], "wayland"), &[check_dialog]);
}

#[test]
fn a_return_waits_until_its_text_has_closed_a_list_of_completions() {
    let check_return = |server: &Server| {
        server.call("click", json!({"role": "textbox"}));
        server.call("type", json!({"text": "Par"}));
        server.call("wait", json!({"text": "Texas"}));
        server.call("key", json!({"combo": "Down"}));
        server.call("type", json!({"text": "ma\n"}));
        server.call("click", json!({"text": "Send"}));
        assert!(server.printed_up_to("sent").iter().any(|it| it.starts_with("entered Par")));
    };
    check_each(&["x11", "wayland"].map(|shell| python("deprecated_gtk4.py", &[], shell)), &[check_return]);
}

#[test]
fn a_partly_hidden_button_of_gtk4_is_scrolled_to_before_it_is_pressed() {
    let check_click = |server: &Server| {
        server.call("click", json!({"text": "Combine"}));
        assert_eq!(server.printed_up_to("scrolled").last().unwrap(), "scrolled first: True");
    };
    check_each(&["x11", "wayland"].map(|shell| python("cut_off_gtk4.py", &[], shell)), &[check_click]);
}

#[test]
fn a_menu_that_opens_under_the_pressed_button_takes_a_click() {
    let check_menu = |server: &Server| {
        let open = || server.call("click", json!({"text": "Document", "button": "right", "hold_ms": 400}));
        open();
        let item = server.call("click", json!({"text": "Rename"}));
        server.await_output("chose Rename");
        open();
        server.call("click", json!({"x": item["x"], "y": item["y"]}));
        server.await_output("(?s)(chose Rename.*){2}");
    };
    check_each(&["x11", "wayland"].map(|shell| python("context_menu_gtk4.py", &[], shell)), &[check_menu]);
}

#[test]
fn a_qt_field_is_edited_as_by_a_user_and_its_completions_are_closed() {
    let check_field = |server: &Server| {
        server.call("ui_action", json!({"label": "City", "value": "Paris"}));
        server.await_output("City Paris");
        server.call("click", json!({"label": "Count"}));
        server.call("key", json!({"combo": "Up"}));
        server.await_output("Count 1");

        server.call("click", json!({"label": "City"}));
        server.call("type", json!({"text": ","}));
        server.call("click", json!({"text": "Modeless"}));
        server.call("wait_for_window", json!({"pattern": "Modeless"}));
    };
    check_each(&["x11", "wayland"].map(|shell| python("values_qt.py", &[], shell)), &[check_field]);
}

#[test]
fn qt_takes_no_doubled_letter_for_a_held_key_and_a_shortcut_is_no_part_of_a_menu_path() {
    let check_editor = |server: &Server| {
        let text = "apples bookkeeper 1000 Aaron !1";
        server.call("type", json!({"text": text}));
        server.call("expect", json!({"role": "textbox", "value": text, "timeout_ms": 0}));
        server.call("click", json!({"menu": "File > New"}));
        assert_eq!(server.printed_up_to("chose").last().unwrap(), "chose &New");
        server.call("click", json!({"menu": "File > Save"}));
        server.await_output(r"chose Save \(");
    };
    check(&python("editor_qt.py", &[], "x11"), &[check_editor]);
}

#[test]
fn an_app_learns_of_a_toggle_in_qt_and_of_a_slider_in_gtk_as_from_a_user() {
    let check_toggle = |server: &Server| {
        server.call("ui_action", json!({"name": "Wrap", "value": true}));
        server.await_output("wrap True");
    };
    check(&python("editor_qt.py", &[], "wayland"), &[check_toggle]);
    let check_slider = |server: &Server| {
        for size in ["9", "18", "6"] {
            let reply = server.call("ui_action", json!({"label": "Font size", "value": size}));
            assert_eq!(reply["node"]["value"], size);
            server.await_output(&format!(r"size {size}\s*\z"));
        }
    };
    check_each(&["3.0", "4.0"].map(|version| python("slider_gtk.py", &[version], "wayland")), &[check_slider]);
}

#[test]
fn a_list_of_completions_in_gtk3_does_not_swallow_a_click() {
    let check_click = |server: &Server| {
        server.call("type", json!({"text": "Par"}));
        server.call("wait", json!({"text": "Texas"}));
        server.call("click", json!({"text": "Send"}));
        server.await_output("sent Par");
    };
    check_each(&["x11", "wayland"].map(|shell| python("completion_gtk3.py", &[], shell)), &[check_click]);
}

#[test]
fn a_submenu_that_a_click_would_close_is_opened_and_a_tooltip_is_not_taken_for_a_menu() {
    let server = Server::start();
    server.call("display_open", python("menus_tk.py", &[], "x11"));
    server.call("wait_for_window", json!({"pattern": "Palette"}));
    let opening = server.call("click", json!({"text": "Insert"}));
    assert_eq!(opening["confirmed"], Value::Null, "the menu shows that the palette is not modal: {opening}");
    server.call("click", json!({"menu": "Shape > Circle"}));
    assert_eq!(server.printed_up_to("chose"), ["chose Circle"]);
    server.call("display_close", json!({}));

    server.call("display_open", python("menus_tk.py", &[], "x11"));
    server.call("wait", json!({"text": "Insert"}));
    let broken = json!({"menu": "Insert > Picture > Photo", "timeout_ms": SHORT_TIMEOUT_MS});
    server.fail_saying("click", broken, "not_found", "item 3");
    server.call("expect", json!({"running": true}));
}

#[test]
fn a_list_is_named_by_the_title_above_it() {
    let check_lists = |server: &Server| {
        server.call("click", json!({"text": "Bold", "within": "Body style"}));
        assert_eq!(server.printed_up_to("is Bold").last().unwrap(), "Body style is Bold");
        for (list, until, is_part) in [("Heading style", "Light", false), ("Body style", "Wide", true)] {
            let found = server.call("scroll", json!({"within": list, "until": until}))["match"].take();
            assert_eq!(found["partial"] == true, is_part, "{found}");
        }
    };
    check(&python("titled_list_qt.py", &[], "x11"), &[check_lists]);
}

#[test]
fn a_drawn_label_is_told_from_a_button_and_a_drawn_list_is_scrolled() {
    let check_form = |server: &Server| {
        for (label, value) in [("Find", "total"), ("Angle", "90"), ("Month", "November"), ("Month", "February")] {
            server.call("ui_action", json!({"label": label, "value": value}));
        }
        server.call("ui_action", json!({"label": "Player:", "value": "Ada"}));
        server.fail_saying("ui_action", json!({"label": "Proxy", "value": "none"}), "invalid_argument", "disabled");
        server.call("click", json!({"text": "Find", "left_of": "Clear"}));
        assert_eq!(server.printed_up_to("got"), ["got February,total,90,Ada,,"]);
    };
    check(&python("find_tk.py", &[], "x11"), &[check_form]);
}
