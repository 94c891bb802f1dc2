//! The operations as commands, and the displays that they reach.

use std::os::unix::fs::PermissionsExt;
use std::rc::Rc;

use serde_json::json;

use crate::harness::{Output, Server, TIMEOUT_MS, Workspace, eventually, require};

#[test]
fn a_display_outlives_the_command_and_its_supervisor_exits_with_it() {
    require("xterm", "xterm");
    let workspace = Workspace::new();
    let timeout = format!("--timeout-ms={TIMEOUT_MS}");
    let succeed = |args: &[&str]| workspace.run(args).success().to_owned();
    let script = "head -n 1 > typed; echo \"$GREETING $EXTRA\" > seen";
    let mut open = workspace.command(&[
        "open",
        "--json",
        "--size",
        "640x480",
        "--env",
        "EXTRA=a=b",
        "--",
        "xterm",
        "-e",
        "sh",
        "-c",
        script,
    ]);
    assert_eq!(Output::of(open.env("GREETING", "hello")).json()["width"], 640);

    assert!(succeed(&["wait-for-window", "xterm", &timeout]).contains("w1 \"sh\" (XTerm, x11"));
    succeed(&["wait-for-window", "--window", "no such title", "--gone"]);
    assert!(succeed(&["list"]).contains("id: d1"));
    succeed(&["screenshot", "shot.png"]);
    assert_eq!(image::image_dimensions(workspace.path("shot.png")).unwrap(), (640, 480));
    succeed(&["clipboard-set", "007"]);
    assert_eq!(succeed(&["clipboard-get"]), "007");
    succeed(&["scroll", "-1", "--window", "w1", &timeout]);
    succeed(&["type", "--text", "--not a flag", &timeout]);
    succeed(&["call", "key", r#"{"combo": "enter"}"#]);
    succeed(&["wait", "--exit", "a1", &timeout]);
    assert_eq!((workspace.read("typed"), workspace.read("seen")), ("--not a flag\n".into(), "hello a=b\n".into()));

    assert!(succeed(&["close"]).contains("closed: d1"));
    eventually("the supervisor to leave", || {
        workspace.path("control").read_dir().unwrap().next().is_none().then_some(())
    });
}

#[test]
fn exit_codes_distinguish_a_failure_from_wrong_usage() {
    let workspace = Workspace::new();
    for (args, code, cause) in [
        (&["screenshot"][..], 1, "No display is open"),
        (&["click", "--txet", "OK"], 2, "--text"),
        (&["click", "--x", "left", "--y", "1"], 2, "whole number"),
        (&["wait", "Done"], 2, "give --text"),
        (&["open", "--size", "big"], 2, "1280x800"),
        (&["open", "--network", "false", "--", "xterm"], 2, "`false` would be the program"),
        (&["run", "--sandbox", "true", "--", "pytest"], 2, "`true` would be the program"),
        (&["call", "click", "{"], 2, "JSON"),
        (&["call", "clik"], 2, "click"),
        (&["mcp", "--profile", "none"], 2, "confined"),
    ] {
        let out = workspace.run(args);
        assert!(out.code == Some(code) && format!("{}{}", out.stdout, out.stderr).contains(cause), "{args:?}: {out:?}");
    }
    workspace.run(&["run", "echo", "--sandbox", "true", "-v"]).success();
    assert!(workspace.run(&["completions", "bash"]).stdout.contains("--hold-ms"));
    assert!(workspace.run(&["man"]).stdout.contains(r"diorama\-click(1)"));
    workspace.run(&["man", "--into", "pages/man1"]);
    assert!(std::fs::read_to_string(workspace.path("pages/man1/diorama-click.1")).unwrap().contains(r"hold\-ms"));
    assert!(!workspace.path("control/background").exists());
}

#[test]
fn a_reply_that_cannot_be_written_fails_and_a_reader_that_has_gone_stops_nothing() {
    let workspace = Workspace::new();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let out = Output::of(workspace.command(&["list", "--json"]).stdout(full));
    assert!(out.code == Some(1) && out.stderr.contains("No space left"), "{out:?}");

    for command in ["list", "install"] {
        let (_, unread) = std::io::pipe().unwrap();
        Output::of(workspace.command(&[command]).stdout(unread)).success();
    }
    assert!(workspace.path("home/.claude/skills/diorama/SKILL.md").exists());
}

#[test]
fn commands_reach_the_displays_of_a_running_server() {
    let server = Server::start();
    let workspace = &server.workspace;
    server.call("display_open", json!({"shell": "wayland", "id": "agent", "width": 320}));
    let socket = workspace.path("control").read_dir().unwrap().next().unwrap().unwrap();
    assert_eq!(socket.metadata().unwrap().permissions().mode() & 0o077, 0);

    let elsewhere =
        |args: &[&str]| Output::of(workspace.command(args).env_remove("HOME").env("XDG_RUNTIME_DIR", "/nowhere"));
    assert_eq!(elsewhere(&["list", "--json"]).json()["displays"][0]["id"], "agent");
    assert_eq!(elsewhere(&["screenshot", "--id", "agent", "--json", "s.png"]).json()["width"], 320);
    assert!(elsewhere(&["windows"]).stderr.contains("agent"));
    assert!(elsewhere(&["open", "--id", "agent"]).stderr.contains("already open"));
    assert_eq!(elsewhere(&["close", "--all", "--json"]).json()["closed"], json!([]));
    assert_eq!(elsewhere(&["close", "agent", "--json"]).json()["closed"], json!(["agent"]));
    server.fail("windows", json!({}), "no_display");
}

#[test]
fn shared_displays_survive_a_restart_of_the_server() {
    let workspace = Rc::new(Workspace::new());
    let share = |command: &mut std::process::Command| {
        command.arg("--shared");
    };
    let first = Server::start_with(workspace.clone(), share);
    first.call("display_open", json!({"shell": "wayland"}));
    first.call("clipboard_set", json!({"text": "kept"}));
    drop(first);

    assert_eq!(workspace.run(&["clipboard-get"]).stdout, "kept");
    let second = Server::start_with(workspace, share);
    assert_eq!(second.answer("screenshot", json!({})).image().width(), 1280);
    assert_eq!(second.call("display_close", json!({}))["closed"], json!(["d1"]));
}
