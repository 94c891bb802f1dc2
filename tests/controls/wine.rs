//! Windows programs, 32-bit and 64-bit.

use serde_json::json;

use super::{check_fields, check_long_list, check_menu, has_state, tree_while_stopped};
use crate::harness::{SHORT_TIMEOUT_MS, Server, eventually};

const FORM: &str = include_str!("forms/win32.c");
const PANES: &str = include_str!("forms/win32_panes.c");

/// Returns the program's name in the workspace.
fn build_form(server: &Server, source: &'static str, architecture: &'static str) -> String {
    let (name, flags) = (format!("win32-{architecture}"), &["-mwindows", "-lcomctl32", "-luxtheme"]);
    server.workspace.build_windows_program_for(architecture, &name, source, flags);
    format!("{name}.exe")
}

fn check_common_controls(server: &Server) {
    assert_eq!(server.control("progress", "Copied")["value"], "40");
    let large = server.call("ui_action", json!({"role": "radio", "name": "Large", "value": true}));
    server.await_output("clicked Large");
    assert!(has_state(&large["node"], "checked"), "{large}");

    let path = server.call("ui_action", json!({"name": "Path", "value": "letter.txt"}));
    server.await_output("path letter.txt");
    assert_eq!(path["node"]["value"], "letter.txt");

    server.click_centre(&server.control("tab", "Advanced"));
    server.await_output("page 1");
    server.call("ui_action", json!({"role": "tab", "name": "General"}));
    server.await_output("page 0");

    let file = server.control("item", "notes.txt");
    assert_eq!(file["value"], "3 kB");
    server.call("click", json!({"ref": file["ref"]}));
    server.await_output("chose a file");

    let fruit = server.call("ui_action", json!({"name": "Fruit", "action": "expand"}));
    assert!(has_state(&fruit["node"], "expanded"), "{fruit}");
    server.click_centre(&server.control("item", "Pear"));
    server.await_output("chose a branch");
    assert!(has_state(&server.control("item", "Pear"), "selected"));
}

fn check_text_is_taken_as_the_focus_leaves(server: &Server) {
    server.call("click", json!({"label": "Secret"}));
    server.call("ui_action", json!({"role": "textbox", "name": "Name", "value": "Ada"}));
    server.call("click", json!({"role": "textbox", "name": "Slow"}));
    server.await_output("left Ada");
}

fn check_broken_menu_path(server: &Server) {
    let missing = json!({"menu": "File > Print", "timeout_ms": SHORT_TIMEOUT_MS});
    server.fail_saying("click", missing, "not_found", "item 2");
    server.call("click", json!({"menu": "File > Export"}));
}

fn check_ack(server: &Server) {
    server.call("click", json!({"role": "textbox", "name": "Slow"}));
    server.call("type", json!({"text": "añb€c", "settle_ms": 0}));
    let printed = server.call("apps", json!({"tail": 1}));
    assert_eq!(printed["apps"][0]["output"].as_str().unwrap().trim(), "slow añb€c");
}

/// The handler takes longer than a read waits for an answer.
fn check_slow_handler(server: &Server) {
    let set = server.call("ui_action", json!({"role": "textbox", "name": "Slow", "value": "load"}));
    assert_eq!(set["node"]["value"], "load");
}

/// Wine's server knows the names, so only the values are missing.
fn check_hung(server: &Server) {
    let window = server.call("windows", json!({}))["windows"][0].take();
    let tree = tree_while_stopped(server, &window, json!({"role": "textbox", "name": "Name"}));
    assert_eq!((&tree["incomplete"], &tree["nodes"][0]["name"]), (&json!(true), &json!("Name")), "{tree}");
    assert!(tree["nodes"][0]["value"].is_null(), "{tree}");
    server.call("expect", json!({"role": "textbox", "name": "Name", "value": "Zoë & Łukasz"}));
}

fn check_minimized(server: &Server) {
    server.call("window_set", json!({"window": "Form", "state": "minimized"}));
    eventually("Wine to hide the controls", || {
        server.call("ui_tree", json!({"window": "Form"}))["note"].as_str()?.contains("`focus` it").then_some(())
    });
    server.call("focus", json!({"window": "Form"}));
    server.await_control("textbox", "Name");
}

fn check_wizard(server: &Server) {
    server.call("click", json!({"role": "button", "name": "Next"}));
    let accept = server.await_control("checkbox", "I accept the terms of the License Agreement");
    assert!(has_state(&server.control("button", "Next >"), "disabled"));
    server.call("click", json!({"ref": accept["ref"]}));
    let next = server.await_control("button", "Next >");
    assert!(!has_state(&next, "disabled"), "{next}");
    server.click_centre(&next);

    server.await_control("item", "Extras");
    let extras = server.call("ui_action", json!({"role": "item", "name": "Extras", "value": true}));
    assert!(has_state(&extras["node"], "checked"), "{extras}");
    server.call("click", json!({"ref": next["ref"]}));
    server.call("ui_action", json!({"role": "textbox", "name": "Destination Folder", "value": r"C:\Chosen"}));

    // The same button now reads "Install".
    server.fail("click", json!({"ref": next["ref"]}), "not_found");
    server.call("click", json!({"role": "button", "name": "Install"}));
    server.await_control("button", "Yes");
    assert!(has_state(&server.control("button", "Next >"), "disabled"));
    server.call("click", json!({"text": "Yes", "settle_ms": 0}));
    // "Next" is there to be read all through the progress page. A click that came too soon would be lost.
    server.call("click", json!({"text": "Next"}));
    server.call("click", json!({"role": "button", "name": "Finish"}));
}

fn check_true_states(server: &Server) {
    assert_eq!(server.await_control("checkbox", "Some")["states"], json!(["mixed"]));
    assert!(server.control("item", "File 21")["unknown_states"].is_null());
    for (role, name) in [("button", "Drawn"), ("item", "Branch 1")] {
        let node = server.control(role, name);
        assert_eq!((&node["states"], &node["unknown_states"]), (&json!([]), &json!(["checked", "mixed"])), "{node}");
    }

    let insert = server.control("button", "Insert");
    assert_eq!((&insert["control_id"], &insert["description"]), (&json!("101"), &json!("Adds a row")), "{insert}");
    // The label that comes before it in the order of windows is drawn below it.
    let unit = server.control("combobox", "");
    server.call("ui_action", json!({"ref": unit["ref"], "value": "MW"}));
    server.await_output("unit MW");
    let start = server.call("ui_action", json!({"ref": unit["ref"], "value": "Joule"}));
    assert_eq!(start["note"], "Its value reads \"Joule (SI)\", not what was given.");
    let twice = json!({"ref": unit["ref"], "value": "kWh"});
    server.fail_saying("ui_action", twice, "invalid_argument", r#""mW", "MW", "kWh (per day)", "kWh (per year)""#);
    // Both labels of its row come before it in the order of windows.
    server.call("expect", json!({"label": "Width", "value": "800"}));

    // "File 19" lies under its list's header.
    let tree = server.call("ui_tree", json!({"max_nodes": 1000})).to_string();
    for hidden in ["Button 4", "Parked", "Name 19", "File 19", "Branch 30"] {
        assert!(!tree.contains(hidden), "{hidden} in {tree}");
    }
}

fn check_drawn_boxes(server: &Server) {
    for (name, state) in [("Classic off", "unchecked"), ("Classic on", "checked"), ("Themed on", "checked")] {
        server.call("expect", json!({"role": "item", "name": name, "state": state}));
    }
    assert_eq!(server.control("item", "Themed mixed")["states"], json!(["mixed"]));
    let cleared = server.call("ui_action", json!({"role": "item", "name": "Themed on", "value": false}));
    server.await_output("check 3 is 0");
    assert!(!has_state(&cleared["node"], "checked") && cleared["node"]["unknown_states"].is_null(), "{cleared}");

    let ticked = server.call("ui_action", json!({"label": "Wrap", "value": true}));
    server.await_output("wraps 1");
    assert!(ticked["node"]["role"] == "checkbox" && has_state(&ticked["node"], "checked"), "{ticked}");
    server.call("click", json!({"role": "button", "name": "Wrap"}));
    server.await_output("wraps 0");
}

fn check_field_gets_a_key(server: &Server) {
    assert_eq!(server.call("ui_action", json!({"label": "Width", "value": "640"}))["node"]["value"], "640");
    server.await_output("key 0");
    // Its label comes after it in the order of windows.
    assert_eq!(server.control("textbox", "Height:")["value"], "600");
}

fn check_refs_follow_rows(server: &Server) {
    let rows = ["Name 21", "File 21"].map(|name| server.control("item", name));
    server.call("ui_action", json!({"role": "button", "name": "Insert"}));
    server.await_output("inserted");
    for row in rows {
        server.call("ui_action", json!({"ref": row["ref"], "action": "select"}));
        server.await_output(&format!("chose {}", row["name"].as_str().unwrap()));
    }
}

fn check_scrolled_away(server: &Server) {
    for name in ["Button 37", "Button 1"] {
        server.call("click", json!({"role": "button", "name": name}));
        server.await_output(&format!(r"clicked {name}\b"));
    }
    for name in ["Name 2", "File 39", "Branch 38"] {
        server.call("click", json!({"role": "item", "name": name}));
        server.await_output(&format!(r"chose {name}\b"));
    }
}

fn check_unreachable(server: &Server) {
    let refuses = |name: &str, timeout_ms: u64| {
        server.fail("click", json!({"role": "button", "name": name, "timeout_ms": timeout_ms}), "not_found");
    };
    refuses("Parked", SHORT_TIMEOUT_MS);
    refuses("Beneath", SHORT_TIMEOUT_MS);
    server.call("click", json!({"role": "button", "name": "Ask"}));
    server.await_control("button", "Yes");
    refuses("Above", 0);
    server.call("click", json!({"control_id": "6"}));

    // A group box lies above this one, and lets clicks through.
    server.call("click", json!({"role": "button", "name": "Above"}));
    server.await_output("clicked Above");
    let output = server.call("apps", json!({"tail": 100}))["apps"][0]["output"].to_string();
    assert_eq!(output.matches("clicked").count(), 3, "{output}");
}

#[test]
fn controls_that_are_hidden_partly_ticked_or_drawn_by_the_program() {
    let server = Server::start();
    let program = build_form(&server, PANES, "i686");
    server.call("display_open", json!({"app": "wine", "args": [program]}));
    check_true_states(&server);
    check_drawn_boxes(&server);
    check_field_gets_a_key(&server);
    check_refs_follow_rows(&server);
    check_scrolled_away(&server);
    check_unreachable(&server);
}

/// Wine 10 stretches a program that does not know of DPI, whose rows and menus then count in other pixels.
#[test]
fn rows_and_menus_at_scale_2() {
    let server = Server::start();
    let program = build_form(&server, FORM, "x86_64");
    server.call("display_open", json!({"app": "wine", "args": [program], "scale": 2, "width": 1400, "height": 1100}));
    server.click_centre(&server.await_control("item", "Row 9001"));
    server.await_output("row 9001");
    check_menu(&server);
}

/// One prefix serves all, since making one is slow. Wine ends between the programs, and the helper with it.
#[test]
fn programs_of_32_and_64_bits_and_a_wizard_in_a_sandbox() {
    let server = Server::start();
    for architecture in ["x86_64", "i686"] {
        let program = build_form(&server, FORM, architecture);
        server.call("display_open", json!({"app": "wine", "args": [program], "home": "kept"}));
        [
            check_fields,
            check_menu,
            check_broken_menu_path,
            check_long_list,
            check_common_controls,
            check_ack,
            check_slow_handler,
            check_hung,
            check_minimized,
            check_text_is_taken_as_the_focus_leaves,
        ]
        .iter()
        .for_each(|check| check(&server));
        server.call("display_close", json!({}));
    }

    let in_desktop = ["explorer", "/desktop=Box,700x500", "win32-x86_64.exe"];
    server.call("display_open", json!({"app": "wine", "args": in_desktop, "home": "kept"}));
    server.click_centre(&server.await_control("checkbox", "Accept"));
    server.call("expect", json!({"role": "button", "name": "Next", "state": "enabled"}));
    server.call("display_close", json!({}));

    server.workspace.build_wizard(&["TARGET=x86-unicode", "WORK_MS=2000"]);
    let setup = server.workspace.path("kept/setup.exe");
    std::fs::rename(server.workspace.path("setup.exe"), setup).unwrap();
    server.call("display_open", json!({"app": "wine", "args": ["~/setup.exe"], "home": "kept", "sandbox": true}));
    server.call("display_set", json!({"frozen": true}));
    check_wizard(&server);
    assert_eq!(server.call("wait", json!({"exit": "a1"}))["app"]["exit_code"], 0);
    assert!(server.workspace.path("kept/.wine/drive_c/Chosen/extras.txt").exists());

    // This waits for the prefix's server to end, which it would not if the helper kept it.
    let waited = server.call("launch", json!({"app": "wineserver", "args": ["--wait"], "wait_for": "exit"}));
    assert_eq!(waited["app"]["exit_code"], 0);
}
