//! Every app here has the same menu, and prints what is done to it.

use serde_json::{Value, json};

use super::open;
use crate::harness::{PYTHON, Server, repository, require};

fn launch(server: &Server, script: &str, arguments: &[&str], env: Value) {
    let script = repository("tests/apps").join(script);
    let args = [&[script.to_str().unwrap()], arguments].concat();
    server.call("launch", json!({"app": PYTHON, "args": args, "env": env}));
}

/// Chooses items that are there and items that are not, and returns all that the app printed.
fn use_menu(server: &Server, name: &str, timeout_ms: u64) -> Vec<String> {
    assert_eq!(server.call("tray", json!({"name": name, "menu": "Mode > Fast"}))["chosen"], "Mode > Fast");
    let refused =
        |item: &str| server.fail("tray", json!({"name": name, "menu": item, "timeout_ms": timeout_ms}), "not_found");
    let error = refused("Open");
    assert!(error["menu"].as_array().is_some_and(|items| items.contains(&json!("Open folder"))), "{error}");
    let error = refused("Upload");
    assert!(error.to_string().contains("disabled"), "{error}");
    let error = refused("Mode");
    assert!(error.to_string().contains("submenu"), "{error}");
    server.call("tray", json!({"name": name, "menu": ["open folder"]}));
    server.call("tray", json!({"menu": "Leave"}));
    assert_eq!(server.call("wait", json!({"exit": "a1"}))["app"]["exit_code"], 0);
    let lines = server.printed_up_to("Open folder").into_iter();
    lines.filter_map(|line| Some(line.strip_prefix("Sync: ")?.to_owned())).collect()
}

/// A menu that its app draws has to open within the timeout, even in a call that must fail.
const POPUP_TIMEOUT_MS: u64 = crate::harness::TIMEOUT_MS;

fn check_listing(server: &Server) {
    let icons = server.call("tray", json!({}))["icons"].take();
    assert_eq!(icons.as_array().unwrap().len(), 1, "{icons}");
    assert_eq!(icons[0]["menu"], json!(["Open folder", "Upload", "Mode > Fast", "Mode > Slow", "Leave"]));
    assert_eq!((&icons[0]["disabled"], &icons[0]["checked"]), (&json!(["Upload"]), &json!(["Mode > Slow"])));
}

#[test]
fn a_qt_icon_on_the_bus_is_listed_activated_and_used() {
    for (sandbox, shell) in [(false, "wayland"), (true, "x11")] {
        let server = open(sandbox, json!({"shell": shell}));
        assert_eq!(server.call("tray", json!({}))["icons"], json!([]));
        launch(&server, "tray_qt.py", &["Sync"], json!({}));
        // Its handler shows a modal dialog, and so does not return.
        server.call("tray", json!({"name": "sync"}));
        server.call("wait_for_window", json!({"pattern": "Status"}));
        server.call("window_close", json!({"window": "Status"}));
        check_listing(&server);
        assert_eq!(use_menu(&server, "Sync", 0), ["activated", "Fast", "Open folder"]);
        assert_eq!(server.call("tray", json!({}))["icons"], json!([]));
    }
}

#[test]
fn an_indicator_has_only_a_menu() {
    let server = open(false, json!({}));
    launch(&server, "tray_gtk.py", &["indicator"], json!({}));
    server.call("tray", json!({"name": "Sync", "menu": "Open folder", "dry_run": true}));
    server.fail_saying("tray", json!({"name": "Sync"}), "invalid_argument", "Mode > Fast");
    check_listing(&server);
    assert_eq!(use_menu(&server, "Sync", 0), ["Fast", "Open folder"]);
}

#[test]
fn only_a_whole_name_of_one_icon_picks_it_and_the_export_replays() {
    let server = Server::start();
    let args = json!([repository("tests/apps/tray_qt.py"), "Sync", "Sync paused", "Twin", "Twin"]);
    server.call("display_open", json!({"app": PYTHON, "args": args, "opengl": false}));
    server.call("tray", json!({"name": "Twin", "nth": 2, "menu": "Mode > Fast"}));
    server.fail("tray", json!({"name": "Twin", "menu": "Leave"}), "ambiguous");
    server.fail("tray", json!({"menu": "Leave"}), "ambiguous");
    let error = server.fail("tray", json!({"name": "paused", "timeout_ms": 0}), "not_found");
    assert_eq!(error["icons"], json!(["Sync", "Sync paused", "Twin", "Twin"]));
    server.call("tray", json!({}));
    server.call("tray", json!({"name": "Sync", "menu": "Open folder"}));
    server.call("wait", json!({"output": "Twin: Fast\nSync: Open folder"}));

    server.call("trace_export", json!({"path": "tray.yaml"}));
    assert_eq!(server.workspace.read("tray.yaml").matches("- tray:").count(), 2);
    server.workspace.run(&["test", "tray.yaml"]).success();
}

#[test]
fn a_status_icon_is_used_and_never_shows() {
    for (sandbox, rootful) in [(true, false), (false, true)] {
        use_status_icon(open(sandbox, json!({"shell": "x11", "rootful": rootful})));
    }
}

fn use_status_icon(server: Server) {
    let empty = server.answer("screenshot", json!({})).image();
    launch(&server, "tray_gtk.py", &["status-icon"], json!({}));
    assert_eq!(server.call("tray", json!({"name": "Sync"}))["confirmed"], false);
    assert_eq!(server.call("windows", json!({}))["windows"], json!([]));
    assert!(server.answer("screenshot", json!({})).image() == empty);
    assert_eq!(use_menu(&server, "Sync", POPUP_TIMEOUT_MS), ["activated", "Fast", "Open folder"]);
}

#[test]
fn without_our_window_manager_the_tray_is_left_to_another() {
    let script = "from Xlib.display import Display; x = Display(); \
                  print(bool(x.get_selection_owner(x.intern_atom('_NET_SYSTEM_TRAY_S0'))))";
    for (is_managed, has_owner) in [(true, "True"), (false, "False")] {
        let server = open(false, json!({"rootful": true, "window_manager": is_managed}));
        let output = super::run(&server, &format!("{PYTHON} -c \"{script}\""))["output"].take();
        assert_eq!(output.as_str().unwrap().lines().last(), Some(has_owner));
    }
}

#[test]
fn qt_without_a_bus_embeds_its_icon() {
    let server = open(false, json!({"shell": "x11"}));
    launch(&server, "tray_qt.py", &["Sync"], json!({"DBUS_SESSION_BUS_ADDRESS": "disabled:"}));
    assert_eq!(use_menu(&server, "a1", POPUP_TIMEOUT_MS), ["Fast", "Open folder"]);
}

#[test]
fn a_java_icon_is_used() {
    require("java", "default-jdk");
    let server = open(false, json!({}));
    server.call("launch", json!({"app": "java", "args": [repository("tests/apps/Sync.java")]}));
    server.call("tray", json!({"name": "java"}));
    assert_eq!(use_menu(&server, "java", POPUP_TIMEOUT_MS), ["activated", "Fast", "Open folder"]);
}

#[test]
fn a_wine_icon_is_named_by_its_tooltip() {
    let server = open(false, json!({}));
    server.workspace.build_windows_program("tray", include_str!("../apps/tray.c"), &[]);
    server.call("launch", json!({"app": "tray.exe"}));
    server.call("tray", json!({"name": "Sync", "double": true}));
    assert_eq!(server.call("windows", json!({}))["windows"], json!([]));
    assert_eq!(use_menu(&server, "Sync", POPUP_TIMEOUT_MS), ["activated", "Fast", "Open folder"]);
}
