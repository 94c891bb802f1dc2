//! Real programs in a sandbox, and what happens when one cannot be made.

use serde_json::json;

use crate::harness::{Process, Server, Workspace, eventually};

#[test]
fn x11_and_wayland_programs_take_input_and_have_host_pids() {
    let server = Server::start();
    let display = server.call("display_open", json!({"sandbox": true}));
    assert_eq!(display["sandbox"], true);
    for (program, option) in [("xterm", "-e"), ("foot", "--")] {
        let arguments =
            json!({"app": program, "args": [option, "sh", "-c", "head -1 > ~/typed"], "wait_for": "window"});
        let launched = server.call("launch", arguments);
        assert_eq!(launched["window"]["pid"], launched["app"]["pid"]);
        assert_eq!(Process::of(&launched["app"]).name, program);
        server.call("type", json!({"text": format!("{program} é\n")}));
        server.call("wait", json!({"exit": launched["app"]["id"]}));
        assert_eq!(server.shell(&display, "cat ~/typed"), format!("{program} é\n"));
    }
}

#[test]
fn a_file_that_is_not_shared_is_named() {
    let server = Server::start();
    let installer = server.workspace.write("Downloads/setup.exe", "MZ");
    let arguments = json!({"sandbox": true, "shell": "wayland", "app": "wine", "args": ["Downloads/setup.exe"]});
    let error = server.fail("display_open", arguments, "launch_failed");
    assert_eq!(error["share_ro"], json!([installer]));

    let cat = json!({"app": "cat", "args": ["Downloads/setup.exe"], "wait_for": "exit"});
    server.call("display_open", json!({"sandbox": true, "shell": "wayland"}));
    assert!(server.call("launch", cat.clone())["output"].as_str().unwrap().contains("share_ro"));
    server.call("display_close", json!({}));
    server.call("display_open", json!({"sandbox": true, "shell": "wayland", "share_ro": error["share_ro"]}));
    assert_eq!(server.call("launch", cat)["output"], "MZ");
}

#[test]
fn what_would_not_be_confined_is_refused() {
    let server = Server::start();
    for arguments in [
        json!({"sandbox": true, "home": "user"}),
        json!({"sandbox": true, "share_ro": ["/"]}),
        json!({"sandbox": true, "share": ["missing"]}),
        json!({"sandbox": true, "share": ["control"]}),
        json!({"share_ro": ["."]}),
        json!({"network": false}),
    ] {
        server.fail("display_open", arguments, "invalid_argument");
    }
    assert_eq!(server.call("display_list", json!({}))["displays"], json!([]));
    eventually("the keepers' end", || Process::below(server.pid()).is_empty().then_some(()));
}

#[test]
fn without_a_sandbox_nothing_runs() {
    let workspace = Workspace::new();
    workspace.script("bin/bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    let path = workspace.path("bin");
    let server = Server::start_with(workspace, |command| _ = command.env("PATH", path));
    let arguments = json!({"sandbox": true, "share": ["."], "app": "touch", "args": ["ran"]});
    server.fail_saying("display_open", arguments, "unavailable", "No permissions to create new namespace");
    assert!(!server.workspace.path("ran").exists());
}
