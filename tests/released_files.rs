//! Files that users of release 59d846e have stored. They are in `stored/59d846e`, and are never edited.
//!
//! A build of that commit wrote all but the profile, on a display that ran `swatches.py`:
//!
//! | File | Written by |
//! |---|---|
//! | `window.png`, `screen.png` | `expect {screenshot, update: true}`, after a click on "Swap" |
//! | `scenario.yaml` | `trace_export`, after that click and an `expect` of each baseline |
//! | `layout.json` | `layout {action: save}`, after both windows were moved and "Spare" was sent to workspace 2 |
//! | `profile.toml` | Nothing writes profiles. This is the example in that commit's `docs/profiles.md` |

use std::fs;
use std::rc::Rc;

use serde_json::{Value, json};

use crate::harness::{Server, Workspace, repository};

/// A failed comparison writes beside its baseline, so the tests work on copies.
fn workspace_with_the_files() -> Workspace {
    let workspace = Workspace::new();
    for file in repository("tests/stored/59d846e").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(file.path(), workspace.root().join(file.file_name())).unwrap();
    }
    workspace
}

fn open_swatches(server: &Server) {
    server
        .call("display_open", json!({"app": "/usr/bin/python3", "args": ["swatches.py"], "width": 640, "height": 480}));
    for title in ["Spare", "Palette"] {
        server.call("wait_for_window", json!({"pattern": title}));
    }
}

#[test]
fn an_exported_scenario_passes_with_its_baselines() {
    let out = workspace_with_the_files().run(&["test", "scenario.yaml", "--timeout-ms", "120000"]);
    assert!(out.success().contains("1 passed"), "{out:?}");
}

#[test]
fn a_baseline_matches_only_the_picture_that_it_was_written_from() {
    let server = Server::start_with(workspace_with_the_files(), |_| {});
    open_swatches(&server);
    let button = json!([{"x": 0, "y": 110, "width": 260, "height": 90}]);
    let baseline = json!({"screenshot": "window.png", "window": "Palette", "mask": button, "relative": true});
    let mut at_once = baseline.clone();
    at_once["timeout_ms"] = 0.into();
    assert_eq!(server.fail("expect", at_once, "failed")["differing"], 2 * 100 * 80, "both swatches");

    server.call("click", json!({"text": "Swap"}));
    server.call("expect", baseline);
}

#[test]
fn a_saved_layout_is_restored() {
    let server = Server::start_with(workspace_with_the_files(), |_| {});
    server.workspace.write("home/.local/state/diorama/layouts/old.json", server.workspace.read("layout.json"));
    open_swatches(&server);
    assert_eq!(server.call("layout", json!({"action": "restore", "name": "old"})).get("missing"), Some(&json!([])));

    let windows = server.call("windows", json!({}))["windows"].take();
    let place = |title: &str| {
        let window = windows.as_array().unwrap().iter().find(|window| window["title"] == title).unwrap();
        json!([window["rect"], window["workspace"]])
    };
    assert_eq!(place("Palette"), json!([{"x": 30, "y": 40, "width": 260, "height": 200}, 1]));
    assert_eq!(place("Spare"), json!([{"x": 200, "y": 300, "width": 400, "height": 100}, 2]));
}

#[test]
fn each_key_of_a_profile_has_its_effect() {
    let workspace = Rc::new(workspace_with_the_files());
    let command = workspace.command(&["mcp", "--profile", "profile.toml"]);
    for folder in ["home/work", "elsewhere"] {
        workspace.write(&format!("{folder}/file"), "");
    }
    let server = Server::spawn(workspace.clone(), command, json!({"elicitation": {}}));
    let denied = |tool, arguments: Value, words| _ = server.fail_saying(tool, arguments, "denied", words);

    denied("display_open", json!({"network": true}), "network");
    denied("display_open", json!({"share_ro": ["elsewhere"]}), "outside the folders");
    denied("display_open", json!({"share": ["home/work"]}), "writing");
    denied("display_open", json!({"app": "keepassxc"}), "keepass");
    let display = server.call("display_open", json!({"app": "foot", "shell": "wayland", "share_ro": ["home/work"]}));
    assert_eq!(display["sandbox"], true);
    server.call("wait_for_window", json!({}));
    denied("launch", json!({"app": "true"}), "does not allow launch");
    denied("window_close", json!({"window": "w1"}), "does not allow window_close");
    server.call("focus", json!({"window": "w1"}));

    let key = server.begin("key", json!({"combo": "shift", "action": "down"}));
    let question = server.receive(|message| message["method"] == "elicitation/create");
    server.send(json!({"id": question["id"], "result": {"action": "accept", "content": {"allow": true}}}));
    assert_eq!(server.finish(key).json["held"].as_array().map(Vec::len), Some(1));
}
