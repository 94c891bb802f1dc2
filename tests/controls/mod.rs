//! The accessibility tree. The same form is written for each toolkit, in `forms/`, and prints what happens to it.

mod drawn;
mod faults;
mod fields;
mod labels;
mod lists;
mod operating;
mod recording;
mod toolkits;
mod truth;
mod wine;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::harness::{PYTHON, Process, Server, eventually, repository};

fn form(file: &str) -> String {
    repository("tests/controls/forms").join(file).display().to_string()
}

/// The arguments of `display_open` for the form in GTK.
fn gtk(version: &str, shell: &str) -> Value {
    json!({"app": PYTHON, "args": [form("gtk.py"), version], "shell": shell})
}

/// The tree while the process of an app or a window is stopped.
fn tree_while_stopped(server: &Server, owner: &Value, filter: Value) -> Value {
    let app = Process::of(owner);
    app.signal(Signal::SIGSTOP);
    let tree = server.call("ui_tree", filter);
    app.signal(Signal::SIGCONT);
    tree
}

fn has_state(node: &Value, state: &str) -> bool {
    node["states"].as_array().unwrap().contains(&state.into())
}

impl Server {
    /// The one control that has this role and name.
    #[track_caller]
    fn control(&self, role: &str, name: &str) -> Value {
        let tree = self.call("ui_tree", json!({"max_nodes": 1000}));
        let nodes = tree["nodes"].as_array().unwrap().iter();
        let found: Vec<_> = nodes.filter(|node| node["role"] == role && node["name"] == name).collect();
        assert_eq!(found.len(), 1, "{role} {name:?} in {tree}");
        found[0].clone()
    }

    /// The same, once it is there and enabled.
    #[track_caller]
    fn await_control(&self, role: &str, name: &str) -> Value {
        self.call("click", json!({"role": role, "name": name, "dry_run": true}));
        self.control(role, name)
    }

    /// Clicks by coordinates, so that only the rectangle decides where the click goes.
    #[track_caller]
    fn click_centre(&self, node: &Value) {
        let centre =
            |start: &str, size: &str| node["rect"][start].as_i64().unwrap() + node["rect"][size].as_i64().unwrap() / 2;
        self.call("click", json!({"x": centre("x", "width"), "y": centre("y", "height")}));
    }

    #[track_caller]
    fn await_output(&self, pattern: &str) {
        self.call("wait", json!({"output": pattern}));
    }
}

fn check_rectangles(server: &Server) {
    let accept = server.await_control("checkbox", "Accept");
    assert!(has_state(&server.control("button", "Next"), "disabled"));

    server.click_centre(&accept);
    server.click_centre(&server.await_control("button", "Next"));
    server.await_output("clicked Next");
    server.call("expect", json!({"role": "checkbox", "name": "Accept", "state": "checked"}));
}

fn check_fields(server: &Server) {
    let name = server.await_control("textbox", "Name");
    assert!(has_state(&name, "editable"), "{name}");
    assert_eq!(server.control("password", "Secret")["value"], Value::Null);
    let everything = server.call("ui_tree", json!({"max_nodes": 1000}));
    assert!(!everything.to_string().contains("hunter2"));
    check_rectangles(server);

    let set = server.call("ui_action", json!({"ref": name["ref"], "value": "Zoë & Łukasz"}));
    server.await_output("name Zoë & Łukasz");
    assert_eq!(set["node"]["value"], "Zoë & Łukasz");
    server.call("ui_action", json!({"role": "slider", "name": "Volume", "value": 30}));
    server.await_output("volume 30");
    assert_eq!(server.control("combobox", "Colour")["value"], "Red");
    server.call("ui_action", json!({"role": "combobox", "name": "Colour", "value": "Blue"}));
    server.await_output("colour Blue");
    server.call("expect", json!({"role": "combobox", "name": "Colour", "value": "Blue"}));

    // Its name is not drawn, so the app's highlight or hit test has to confirm it. The second time the pointer is there.
    for times in 1..=2 {
        let click = server.call("click", json!({"role": "button", "name": "Refresh"}));
        assert_eq!(click["confirmed"], Value::Null, "{click}");
        server.await_output(&format!("(?s)(clicked Refresh.*){{{times}}}"));
    }
    let field = server.call("click", json!({"label": "Secret"}));
    assert_eq!(field["confirmed"], Value::Null, "it has taken the focus: {field}");
    server.call("click", json!({"text": "Refresh"}));
    server.await_output("(?s)(clicked Refresh.*){3}");
}

fn check_menu(server: &Server) {
    server.click_centre(&server.control("menu", "File"));
    let export = server.await_control("menu_item", "Export");
    assert!(has_state(&server.control("menu_item", "Import"), "disabled"));
    server.click_centre(&export);
    server.await_output("clicked Export");
}

/// Faster than a person clicks: there is no capture between the clicks.
fn check_quick_clicks(server: &Server) {
    let file = server.await_control("menu", "File");
    server.click_centre(&file);
    let export = server.await_control("menu_item", "Export");
    server.click_centre(&export);
    for (round, hold_ms) in (2..).zip([0, 50, 150]) {
        server.call("click", json!({"ref": file["ref"], "hold_ms": hold_ms}));
        server.click_centre(&export);
        server.await_output(&format!("(?s)(clicked Export.*){{{round}}}"));
    }
}

fn check_click_after_drop_down(server: &Server) {
    server.await_control("combobox", "Colour");
    for (colour, state) in [("Blue", "checked"), ("Green", "unchecked")].repeat(2) {
        server.call("click", json!({"role": "combobox", "name": "Colour"}));
        server.call("click", json!({"text": colour}));
        server.call("click", json!({"text": "Accept"}));
        server.call("expect", json!({"role": "checkbox", "name": "Accept", "state": state}));
    }
}

/// The list is scrolled to its middle.
fn check_long_list(server: &Server) {
    let rows = server.call("ui_tree", json!({"role": "item", "name": "Row"}));
    assert!(rows["nodes"].as_array().unwrap().len() < 20, "{rows}");
    server.click_centre(&server.control("item", "Row 9000"));
    eventually("the row's selection", || has_state(&server.control("item", "Row 9000"), "selected").then_some(()));
}
