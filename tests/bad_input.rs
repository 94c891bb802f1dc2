//! Each mistake gets its code and names its cause, and the display goes on.

use serde_json::json;

use crate::harness::{Server, Workspace};

#[test]
fn mistakes_are_refused_and_the_display_goes_on() {
    let server = Server::start();
    server.fail("screenshot", json!({}), "no_display");
    server.fail("display_open", json!({"app": "no-such-program"}), "launch_failed");
    assert_eq!(server.call("display_list", json!({}))["displays"], json!([]));
    server.call("display_open", json!({"id": "main", "shell": "wayland"}));
    server.workspace.write("notes.png", "not an image");

    for (tool, arguments, code, cause) in [
        ("display_open", json!({"id": "main"}), "invalid_argument", "already open"),
        ("display_open", json!({"id": "../x"}), "invalid_argument", "letters"),
        ("display_open", json!({"height": 0}), "invalid_argument", "at least"),
        ("display_set", json!({"width": 100_000}), "limit", "8192"),
        ("display_close", json!({"id": "main", "all": true}), "invalid_argument", "not both"),
        ("scroll", json!({"dy": -5000}), "limit", "1000"),
        ("key", json!({"combo": "a", "count": 1.5}), "invalid_argument", "whole number"),
        ("type", json!({"text": "a".repeat(5000) + "\u{7}"}), "invalid_argument", "U+0007"),
        ("windows", json!({"id": "other"}), "no_display", "main"),
        ("windows", json!({"pattern": "("}), "invalid_argument", "not a regex"),
        ("click", json!({"x": 1280, "y": 0}), "invalid_argument", "1280x800"),
        ("click", json!({"x": 5}), "invalid_argument", "`y`"),
        ("click", json!({"x": 5, "y": 5, "text": "OK"}), "invalid_argument", "not both"),
        ("click", json!({"text": " "}), "invalid_argument", "text"),
        ("click", json!({"image": "notes.png"}), "invalid_argument", "notes.png"),
        ("drag", json!({"x": 5, "y": 5, "to_x": -1, "to_y": 5}), "invalid_argument", "off the screen"),
        ("key", json!({"combo": "ctrl+Retrun"}), "invalid_argument", "return"),
        ("type", json!({"text": "a"}), "not_found", "0 of 1"),
        ("type", json!({"text": "a".repeat(5 << 20)}), "limit", "limit"),
        ("focus", json!({"window": "nothing", "timeout_ms": 50}), "not_found", "No window is open"),
        ("wait_for_window", json!({"pattern": "nothing", "timeout_ms": 50}), "timeout", "nothing"),
        ("wait", json!({}), "invalid_argument", "one of"),
        ("wait", json!({"exit": "a9"}), "not_found", "a9"),
        ("screenshot", json!({"x": 0, "y": 0, "width": 0, "height": 9}), "invalid_argument", "empty"),
        ("screenshot", json!({"x": 2000, "y": 0, "width": 9, "height": 9}), "invalid_argument", "outside"),
        ("screenshot", json!({"path": "notes.png/shot.png"}), "invalid_argument", "Cannot write"),
        ("find_text", json!({"text": "(", "regex": true}), "invalid_argument", "("),
        ("read_text", json!({"lang": "xx_none"}), "invalid_argument", "xx_none"),
        ("read_text", json!({"path": "notes.png"}), "invalid_argument", "notes.png"),
    ] {
        server.fail_saying(tool, arguments, code, cause);
    }
    assert_eq!(server.call("click", json!({"x": "330", "y": 10}))["x"], 330);
    assert_eq!(server.call("click", json!({"x": 886.6, "y": 10.2}))["x"], 887);

    server.call("display_open", json!({"shell": "wayland"}));
    assert_eq!(server.fail("windows", json!({}), "ambiguous")["displays"].as_array().unwrap().len(), 2);
    assert_eq!(server.call("display_close", json!({"all": true}))["closed"][0], "main");
}

#[test]
fn without_tesseract_or_its_data_only_ocr_is_unavailable() {
    for (variable, package) in [("TESSDATA_PREFIX", "tesseract-ocr-eng"), ("LD_LIBRARY_PATH", "tesseract-ocr ")] {
        let workspace = Workspace::new();
        for ending in ["", ".4", ".5"] {
            workspace.write(&format!("libtesseract.so{ending}"), "no library");
        }
        let folder = workspace.root().to_owned();
        let server = Server::start_with(workspace, |command| _ = command.env(variable, folder));
        server.call("display_open", json!({"shell": "wayland"}));
        let error = server.fail("click", json!({"text": "OK"}), "unavailable");
        assert!(error["message"].as_str().unwrap().contains(package), "{error}");
        server.call("click", json!({"x": 1, "y": 1, "screenshot": true}));
        server.fail("wait_for_window", json!({"timeout_ms": 1}), "timeout");
    }
}
