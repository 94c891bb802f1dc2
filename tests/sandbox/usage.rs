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

#[test]
fn shares_through_links_and_parent_folders_work_and_replay() {
    let server = Server::start();
    let workspace = &server.workspace;
    for name in ["builds/v2/one", "builds/v2/two", "builds/three", "builds/private", "plain/four", "tests/private"] {
        workspace.write(name, format!("{name};"));
    }
    for (link, target) in [("dist", "latest"), ("latest", "builds/v2"), ("here", ".")] {
        std::os::unix::fs::symlink(target, workspace.path(link)).unwrap();
    }
    // The third leads to builds/three, since `..` applies to the link's target.
    let shares = ["dist/one", "dist/two", "dist/../three", "tests/../plain"];
    let script = r#"seen=$(cat dist/one dist/two dist/../three plain/four; find . -name private); echo "$seen"
        test "$seen" = 'builds/v2/one;builds/v2/two;builds/three;plain/four;'"#;
    let open = json!({"sandbox": true, "shell": "wayland", "cwd": "here", "share_ro": shares});
    server.call("display_open", open);
    let launched = server.call("launch", json!({"app": "sh", "args": ["-c", script], "wait_for": "exit"}));
    assert_eq!(launched["app"]["exit_code"], 0, "{launched}");
    server.call("expect", json!({"exit_code": 0}));
    server.call("trace_export", json!({"path": "tests/shares.yaml"}));
    workspace.run(&["test", "tests/shares.yaml"]).success();
}
