//! Named layouts and undo.

use std::os::unix::fs::MetadataExt;

use diorama_geometry::Rect;
use serde_json::{Value, json};

use crate::harness::Server;
use crate::toolkits::display::{Platform, TestDisplay, rect_of};

const FOLDER: &str = "home/.local/state/diorama/layouts";
/// Users have such files, so this one is never changed.
const VERSION_1: &str = include_str!("stored/layout-v1.json");

fn layout(server: &Server, action: &str, name: &str) -> Value {
    server.call("layout", json!({"action": action, "name": name}))
}

fn undo(server: &Server) {
    server.call("layout", json!({"action": "undo"}));
}

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn restore_and_undo_return_to_the_state_before() {
    let display = TestDisplay::open(Platform::X11);
    let [editor, logs] =
        [("editor", Platform::Wayland), ("logs", Platform::X11)].map(|(name, shell)| display.terminal(name, shell));
    display.fail("layout", json!({"action": "undo"}), "not_found");
    let saved = display.windows();
    assert_eq!(layout(&display, "save", "work")["layouts"][0]["windows"], 2);
    assert_eq!(layout(&display, "diff", "work")["changes"], json!([]));

    let operations = [
        ("window_set", json!({"window": editor.id(), "x": 10, "y": 40, "width": 400, "height": 200})),
        ("focus", json!({"window": editor.id()})),
        ("window_set", json!({"window": logs.id(), "state": "maximized", "workspace": 3})),
        ("display_set", json!({"workspace": 3})),
    ];
    let history = operations.map(|(tool, arguments)| (display.windows(), display.call(tool, arguments)).0);
    let changed = display.windows();

    let diff = layout(&display, "diff", "work");
    assert_eq!(column(&diff["changes"], "change"), ["workspace", "rect", "stacking", "state", "workspace", "stacking"]);
    assert_eq!(
        diff["changes"][3],
        json!({"window": logs.id(), "title": "logs", "change": "state", "from": "maximized", "to": "normal"})
    );
    assert!(display.call("layout", json!({"action": "restore", "name": "work", "dry_run": true}))["would"].is_string());
    assert_eq!(display.windows(), changed);

    assert_eq!(layout(&display, "restore", "work")["changes"].as_array().unwrap().len(), 6);
    assert_eq!(display.windows(), saved);
    display.call("type", json!({"text": "restored"}));
    logs.assert_text("restored");

    for earlier in [&changed].into_iter().chain(history.iter().rev()) {
        undo(&display);
        assert_eq!(&display.windows(), earlier);
    }
    display.fail("layout", json!({"action": "undo"}), "not_found");
}

#[test]
fn a_stored_version_1_finds_its_windows_in_another_display_and_closes_nothing() {
    let display = TestDisplay::open(Platform::X11);
    display.workspace.write(&format!("{FOLDER}/old.json"), VERSION_1);
    // Their ids are not those in the file.
    let [editor, logs, extra] = [("editor", Platform::Wayland), ("logs", Platform::X11), ("extra", Platform::X11)]
        .map(|(name, shell)| display.terminal(name, shell));

    assert_eq!(
        layout(&display, "restore", "old")["missing"],
        json!([{"id": "w3", "title": "Übersicht", "app_id": "gimp"}])
    );
    let windows = json!(display.windows());
    assert_eq!(column(&windows, "id"), [editor.id(), logs.id(), extra.id()]);
    assert_eq!(column(&windows, "workspace"), [2, 2, 1]);
    assert_eq!(column(&windows, "pinned"), [false, true, false]);
    assert_eq!(column(&windows, "focused"), [true, false, false]);
    assert_eq!(column(&windows, "state"), ["normal", "maximized", "normal"]);
    assert_eq!((rect_of(&windows[0]), &windows[2]["rect"]), (Rect::new(40, 60, 500, 300), &extra.window["rect"]));
    let unmaximized = display.call("window_set", json!({"window": logs.id(), "state": "normal"}));
    assert_eq!(rect_of(&unmaximized["window"]), Rect::new(700, 400, 364, 134));
}

#[test]
fn a_bad_name_or_file_is_a_clear_error_that_changes_nothing() {
    let display = TestDisplay::open(Platform::Wayland);
    display.terminal("editor", Platform::Wayland);
    let before = display.windows();
    let outside = display.workspace.write("home/.local/state/diorama/outside.json", VERSION_1);
    let absolute = outside.with_extension("");
    for name in ["../outside", absolute.to_str().unwrap(), "a/b", "..", ".hidden", "a\\b", "a\0b", "", &"n".repeat(61)]
    {
        for action in ["save", "restore", "delete"] {
            display.fail_saying("layout", json!({"action": action, "name": name}), "invalid_argument", "no path");
        }
    }
    assert_eq!(std::fs::read_to_string(outside).unwrap(), VERSION_1);
    assert!(!display.workspace.path(FOLDER).exists());
    display.fail("layout", json!({"action": "save"}), "invalid_argument");
    display.fail("layout", json!({"action": "restore", "name": "absent"}), "not_found");

    for (content, code, cause) in [
        (String::new(), "invalid_argument", "damaged"),
        (VERSION_1[..700].to_owned(), "invalid_argument", "at line"),
        (
            VERSION_1.replace("\"workspace\": 1,", "\"workspace\": 99,"),
            "invalid_argument",
            "from 1 to 32, not 99 at line",
        ),
        (VERSION_1.replace("\"minimized\": true", "\"minimised\": true"), "invalid_argument", "`minimised`"),
        (r#"{"version": 2, "scenes": []}"#.to_owned(), "invalid_argument", "has version 2"),
        (" ".repeat(5 << 20), "limit", "limit"),
    ] {
        display.workspace.write(&format!("{FOLDER}/bad.json"), content);
        let message = display.fail("layout", json!({"action": "restore", "name": "bad"}), code)["message"].take();
        assert!([cause, "bad.json"].iter().all(|part| message.as_str().unwrap().contains(part)), "{message}");
        assert_eq!(display.call("layout", json!({"action": "list"}))["layouts"][0]["error"], message);
    }
    assert_eq!(display.windows(), before);
    assert_eq!(layout(&display, "delete", "bad")["layouts"], json!([]));

    display.workspace.write(&format!("{FOLDER}/edited.json"), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")));
    layout(&display, "restore", "edited");
    assert_eq!(rect_of(&display.windows()[0]), Rect::new(40, 60, 500, 300));
}

#[test]
fn saving_replaces_a_file_whole_and_listing_needs_no_display() {
    let server = Server::start();
    let path = server.workspace.write(&format!("{FOLDER}/my desk.json"), VERSION_1);
    let reader = std::fs::File::open(&path).unwrap();
    assert_eq!(
        server.call("layout", json!({"action": "list"}))["layouts"],
        json!([{"name": "my desk", "path": path, "windows": 3}])
    );

    server.call("display_open", json!({"shell": "wayland"}));
    assert_eq!(layout(&server, "save", "my desk")["layouts"][0]["windows"], 0);
    assert_eq!(std::io::read_to_string(reader).unwrap(), VERSION_1, "a reader never sees a file half written");
    assert_eq!(server.workspace.path(FOLDER).read_dir().unwrap().count(), 1);
    assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);
}

#[test]
fn a_blocked_app_is_no_part_of_a_layout() {
    let server = Server::under("block_apps = ['^editor$']");
    server.workspace.write(&format!("{FOLDER}/old.json"), VERSION_1);
    server.call("display_open", json!({"app": "foot", "args": ["--title=editor"], "shell": "wayland"}));
    let before = server.call("wait_for_window", json!({}))["window"]["rect"].take();
    assert!(column(&layout(&server, "restore", "old")["missing"], "title").contains(&&json!("editor")));
    assert_eq!(server.call("windows", json!({}))["windows"][0]["rect"], before);
    assert_eq!(layout(&server, "save", "old")["layouts"][0]["windows"], 0);
}
