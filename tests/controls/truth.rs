//! What each toolkit's tree gets wrong or leaves out: scrolled panes, popovers, tabs, partial ticks and unstable objects.

use serde_json::{Value, json};

use super::operating::{check_drop_downs, check_fixed_header, check_open_list_covers};
use super::toolkits::{at_scale, check, chromium, python, swing};
use super::{check_menu, form, has_state};
use crate::harness::{Server, eventually, require};

impl Server {
    fn names(&self, role: &str) -> Vec<String> {
        let tree = self.call("ui_tree", json!({"role": role, "max_nodes": 1000}));
        tree["nodes"].as_array().unwrap().iter().map(|node| node["name"].as_str().unwrap().to_owned()).collect()
    }

    /// Clicks the middle of the button's rect, and sees that the app took it for that button.
    #[track_caller]
    fn check_button(&self, name: &str) {
        self.click_centre(&self.await_control("button", name));
        self.await_output(&format!("clicked {name}\\b"));
    }
}

/// Other controls are drawn where the pane's later buttons would be.
fn check_pane(server: &Server) {
    server.check_button("Item 2");
    let items = || server.names("button").into_iter().filter(|name| name.starts_with("Item")).collect::<Vec<_>>();
    assert!((3..=5).contains(&items().len()), "{:?}", items());

    let rect = &server.control("button", "Item 2")["rect"];
    // Each toolkit scrolls by another amount, and Qt by no more than a page at once.
    eventually("the end of the pane", || {
        server.call("scroll", json!({"x": rect["x"], "y": rect["y"], "dy": 100}));
        items().contains(&"Item 30".to_owned()).then_some(())
    });
    server.check_button("Item 30");
    assert!(!items().contains(&"Item 2".to_owned()), "{:?}", items());
}

fn check_scrolling_to(server: &Server) {
    for name in ["Item 12", "Item 1"] {
        server.call("click", json!({"role": "button", "name": name}));
        server.await_output(&format!("clicked {name}\\b"));
    }
}

/// Rows scroll on beneath a table's header.
fn check_scrolling_to_row(server: &Server) {
    for name in ["Row 20", "Row 16", "Row 9"] {
        server.call("click", json!({"role": "item", "name": name}));
        server.await_output(&format!("clicked {name}\\b"));
    }
}

fn check_modal(server: &Server) {
    server.click_centre(&server.await_control("button", "Ask"));
    server.await_control("button", "In Question");
    server.fail_saying("ui_action", json!({"role": "button", "name": "Ask", "timeout_ms": 0}), "not_found", "Question");
    server.check_button("In Question");
}

fn check_tabs(server: &Server) {
    for (tab, other, page) in [("Second", "First", "On second"), ("First", "Second", "On first")] {
        server.click_centre(&server.await_control("tab", tab));
        server.call("expect", json!({"role": "tab", "name": tab, "state": "selected"}));
        assert!(!has_state(&server.control("tab", other), "selected"));
        server.check_button(page);
        assert_eq!(server.names("button").iter().filter(|name| name.starts_with("On ")).count(), 1);
    }
}

fn check_details(server: &Server) {
    assert_eq!(server.await_control("button", "Save")["description"], "Writes the file");
    assert!(has_state(&server.control("textbox", "City"), "editable"));
    server.call("expect", json!({"name": "Bold", "state": "checked"}));
}

fn check_mixed(server: &Server) {
    assert_eq!(server.await_control("checkbox", "Everything")["states"], json!(["mixed"]));
}

fn check_id(server: &Server) {
    assert_eq!(server.await_control("button", "Save")["control_id"], "save");
}

fn check_disabled_container(server: &Server) {
    assert!(has_state(&server.control("button", "Locked"), "disabled"));
}

fn check_popover(server: &Server) {
    server.call("click", json!({"role": "button", "name": "More", "nth": 1}));
    server.check_button("Rename");
    server.check_button("Remove");
    assert!(server.names("button").contains(&"More".to_owned()));
    server.call("key", json!({"combo": "Escape"}));
}

fn check_second_window(server: &Server) {
    server.click_centre(&server.await_control("button", "Tools"));
    let toolbox = server.call("wait_for_window", json!({"pattern": "Toolbox"}));
    server.check_button("In Toolbox");
    server.call("window_set", json!({"window": toolbox["window"]["id"], "x": 1000, "y": 600}));
    server.check_button("Save");
}

fn check_message_box(server: &Server) {
    server.click_centre(&server.await_control("button", "Send"));
    server.click_centre(&server.await_control("button", "Yes"));
    server.await_output("answered yes");
    server.call("wait_for_window", json!({"pattern": "Confirm", "gone": true}));
}

fn check_row_refs(server: &Server) {
    let row = server.await_control("item", "Row 2");
    let fruit = server.control("item", "Fruit");
    assert_eq!(fruit["unknown_states"], json!(["checked", "mixed"]), "it is partly ticked");
    server.click_centre(&fruit);
    assert_eq!(server.control("item", "Row 2")["ref"], row["ref"]);
    server.call("click", json!({"ref": row["ref"]}));
    server.await_output("clicked Row 2");
}

fn check_gtk(opening: &Value, more: &[fn(&Server)]) {
    let common = [check_details, check_mixed, check_disabled_container, check_pane, check_scrolling_to, check_tabs];
    check(opening, &[&common, more, &[check_message_box, check_modal]].concat());
}

fn check_page(opening: &Value, more: &[fn(&Server)]) {
    let check_group = |server: &Server| server.check_button("In a group");
    let common = [check_details, check_mixed, check_id, check_group, check_tabs, check_pane, check_scrolling_to];
    check(opening, &[&common, more].concat());
}

#[test]
fn gtk3() {
    check_gtk(&python("settings_gtk.py", &["3"], "x11"), &[check_id, check_scrolling_to_row, check_second_window]);
}

#[test]
fn gtk4() {
    check_gtk(&python("settings_gtk.py", &["4"], "x11"), &[check_popover, check_second_window]);
    check(&at_scale(python("settings_gtk.py", &["4"], "wayland"), 2.0), &[check_popover]);
}

#[test]
fn the_tabs_of_libadwaitas_preferences_are_where_they_are_drawn() {
    let check_tabs = |server: &Server| {
        server.click_centre(&server.await_control("tab", "Printing"));
        server.await_output("page Printing");
    };
    check(&python("pages_adwaita.py", &[], "wayland"), &[check_tabs]);
}

#[test]
fn libadwaita() {
    let check_rows = |server: &Server| {
        let combo = server.await_control("combobox", "Colour");
        assert_eq!(combo["value"], "Red");
        assert!(!has_state(&combo, "expanded"), "{combo}");
        server.click_centre(&combo);
        server.click_centre(&server.await_control("item", "Green"));
        server.await_output("colour Green");
        server.call("expect", json!({"role": "combobox", "name": "Colour", "value": "Green"}));

        server.call("ui_action", json!({"label": "Copies", "value": "16"}));
        server.await_output("copies 16");
        server.call("ui_action", json!({"label": "Wrap", "value": false}));
        server.await_output("wrap False");

        server.click_centre(&server.control("item", "Advanced"));
        server.await_control("item", "Inner");
        let row = server.control("item", "Advanced");
        assert!(has_state(&row, "expanded") || row["unknown_states"] == json!(["expanded"]), "{row}");
    };
    check(&python("adwaita.py", &[], "wayland"), &[check_rows, check_modal]);
}

#[test]
fn qt() {
    let checks = [
        check_details,
        check_mixed,
        check_pane,
        check_scrolling_to,
        check_tabs,
        check_row_refs,
        check_scrolling_to_row,
        check_second_window,
        check_modal,
    ];
    check(&python("settings_qt.py", &[], "x11"), &checks);
}

#[test]
fn chromium_pages() {
    check_page(&chromium("settings.html", "x11"), &[check_drop_downs, check_fixed_header]);
}

#[test]
fn firefox_pages() {
    require("firefox-esr", "firefox-esr");
    let profile = tempfile::tempdir().unwrap();
    std::fs::copy(form("firefox.js"), profile.path().join("user.js")).unwrap();
    let args = json!(["--offline", "--profile", profile.path(), form("settings.html")]);
    check_page(
        &json!({"app": "firefox-esr", "args": args, "shell": "wayland"}),
        &[check_drop_downs, check_open_list_covers, check_fixed_header],
    );
}

#[test]
fn webkit_pages() {
    check_page(&python("webkit.py", &[&form("settings.html")], "wayland"), &[]);
}

#[test]
fn swing_forms() {
    let check_combo = |server: &Server| {
        server.call("ui_action", json!({"role": "combobox", "value": "Blue"}));
        server.await_output("colour Blue");
        server.await_output("home true");
        server.call("expect", json!({"role": "combobox", "value": "Blue"}));
        for choice in ["Shade 17", "Shade 15", "Green"] {
            server.call("ui_action", json!({"role": "combobox", "value": choice}));
            server.await_output(&format!("colour {choice}"));
        }
    };
    let check_refs = |server: &Server| assert_eq!(server.control("item", "sports"), server.control("item", "sports"));
    // The first list is short enough to be drawn inside the window.
    let check_rows = |server: &Server| {
        server.call("click", json!({"label": "Pull", "exact": true}));
        server.call("click", json!({"text": "Pull Down"}));
        server.await_output("pull Pull Down");
        server.call("click", json!({"role": "combobox"}));
        let shade = server.call("click", json!({"text": "Shade 3"}));
        assert_eq!(shade["confirmed"], json!(null), "{shade}");
        server.await_output("colour Shade 3");
        server.call("ui_action", json!({"role": "item", "name": "sports", "action": "expand"}));
        server.call("expect", json!({"role": "item", "name": "sports", "state": "expanded"}));
    };
    let checks = [
        check_details,
        check_refs,
        check_pane,
        check_scrolling_to,
        check_tabs,
        check_menu,
        check_combo,
        check_rows,
        check_modal,
    ];
    check(&swing("Settings.java"), &checks);
}
