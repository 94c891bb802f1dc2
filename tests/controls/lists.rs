//! Lists that are always open: their rows, their columns, and what is scrolled out of them.

use serde_json::json;

use super::toolkits::{check, python, swing};
use crate::harness::Server;

#[test]
fn a_list_takes_a_row_as_its_value_and_a_toggle_button_true_or_false() {
    let check_list = |server: &Server| {
        // That leaves the edge of the sixth row on the list's frame.
        server.call("scroll", json!({"within": "Font", "dy": 2}));
        for row in ["Face 5", "Face 2", "Face 2", "Face 31"] {
            let set = server.call("ui_action", json!({"label": "Font", "value": row}));
            assert_eq!(set["note"], json!(null), "{set}");
        }
        assert_eq!(server.printed_up_to("Font Face 31").iter().filter(|it| *it == "Font Face 2").count(), 1);
        server.call("expect", json!({"label": "Font", "value": "Face 31"}));
        server.fail_saying("expect", json!({"label": "Font", "value": "Face 3", "timeout_ms": 0}), "failed", "Face 31");
        server.fail_saying("ui_action", json!({"label": "Font", "value": "Face"}), "invalid_argument", "\"Face 39\"");
        server.fail("ui_action", json!({"label": "Font", "value": "Twin"}), "ambiguous");
    };
    let check_button = |server: &Server| {
        for value in [true, false] {
            let set = server.call("ui_action", json!({"role": "button", "name": "Approved", "value": value}));
            assert_eq!(set["note"], json!(null), "{set}");
        }
        server.await_output("Approved False");
        let plain = json!({"role": "button", "name": "Send", "value": true});
        server.fail_saying("ui_action", plain, "invalid_argument", "use click");
    };
    let check_labels = |server: &Server| {
        for (label, value) in [("Own width", "2"), ("Interval", "15"), ("Wait", "45")] {
            server.call("ui_action", json!({"label": label, "value": value}));
        }
        let printed = server.printed_up_to("Wait 45");
        assert!(
            printed.ends_with(&["Approved False", "Width 2", "Interval 15", "Wait 45"].map(String::from)),
            "{printed:?}"
        );
        server.fail("ui_action", json!({"label": "Collate", "value": "2"}), "invalid_argument");
        assert_eq!(server.call("ui_tree", json!({"role": "combobox"}))["nodes"][0]["value"], json!(null));
    };
    check(&python("choices_qt.py", &[], "x11"), &[check_list, check_button, check_labels]);
}

#[test]
fn a_gtk3_tree_is_named_by_a_column_and_a_row_out_of_view_is_ticked() {
    let check_columns = |server: &Server| {
        server.call("expect", json!({"label": "Present", "value": "$182.30"}));
        let x_below = |column| server.call("click", json!({"text": "Cash", "below": column}))["x"].as_i64();
        assert!(x_below("Account") < x_below("Description"));
        server.call("scroll", json!({"within": "Account", "until": "Fund 12"}));
        for row in ["Fund 12", "Fund 29", "Current"] {
            server.call("ui_action", json!({"label": row, "value": true}));
        }
        for value in [false, true, true, false] {
            server.call("ui_action", json!({"text": "Lock", "value": value}));
        }
        let printed = ["Fund 12 True", "Fund 29 True", "Current True", "Lock True", "Lock False"];
        assert_eq!(server.printed_up_to("Lock False"), printed);
        server.call("scroll", json!({"within": "Description", "until": "Fund 29"}));
        server.call("expect", json!({"role": "button", "name": "Account"}));
    };
    check(&python("columns_gtk3.py", &[], "wayland"), &[check_columns]);
}

#[test]
fn the_rows_of_a_swing_branch_are_listed_while_the_branch_is_out_of_view() {
    let check_rows = |server: &Server| {
        server.call("click", json!({"role": "item", "name": "J38"}));
        server.await_output("chose J38");
        assert_eq!(server.call("ui_tree", json!({"name": "Trees"}))["nodes"], json!([]));
    };
    check(&swing("Branches.java"), &[check_rows]);
}

#[test]
fn a_gtk3_row_has_its_drop_down_and_its_box_in_later_cells() {
    let check_rows = |server: &Server| {
        server.call("ui_action", json!({"label": "Bookmark this location", "value": true}));
        server.call("ui_action", json!({"label": "Nails", "value": true}));
        server.call("ui_action", json!({"role": "item", "row": "Timber", "below": "Type", "value": "Material"}));
        assert_eq!(server.printed_up_to("Timber Material"), ["Bookmark True", "Nails True", "Timber Material"]);
    };
    check(&python("resources_gtk3.py", &[], "wayland"), &[check_rows]);
}

#[test]
fn a_press_beside_an_open_list_that_only_the_pixels_show_is_not_confirmed() {
    let check_press = |server: &Server| {
        server.call("click", json!({"text": "Letter"}));
        server.call("wait", json!({"text": "Tabloid"}));
        assert_eq!(server.call("click", json!({"text": "Print"}))["confirmed"], false);
        assert_eq!(server.call("click", json!({"text": "Print"}))["confirmed"], json!(null));
        assert_eq!(server.printed_up_to("printed"), ["printed"]);
    };
    check(&python("open_list_tk.py", &[], "x11"), &[check_press]);
}

#[test]
fn a_row_that_an_app_highlights_by_itself_is_not_called_unselected() {
    let check_rows = |server: &Server| {
        let unselected = |name| json!({"role": "item", "name": name, "state": "unselected"});
        server.call("click", json!({"text": "Music"}));
        server.await_output("Music");
        server.call("wait", json!({"idle_ms": 100}));
        server.fail_expect(unselected("Music"), "failed", "highlighted");
        server.call("expect", unselected("Pictures"));
    };
    check(&python("marks_qt.py", &[], "x11"), &[check_rows]);
}
