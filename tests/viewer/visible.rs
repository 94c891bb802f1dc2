//! Viewers that the agent's server opens, and how it finds the desktop.

use std::process::Command;
use std::rc::Rc;

use diorama_geometry::Point;
use serde_json::{Value, json};

use super::fixture::{Fixture, TITLE};
use crate::harness::{Server, TIMEOUT_MS, Workspace, eventually, require};

/// A server that sees no process above a shell, and the test's own runtime folder: the machine's desktop stays out of
/// it. Only the shell has `variables`, as only an MCP client has the desktop's.
fn server_below_client(workspace: Rc<Workspace>, variables: &Value, flags: &[&str]) -> Server {
    require("bwrap", "bubblewrap");
    let variables = variables.as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap()));
    let mut server = workspace.command(&["mcp"]);
    server.env("XDG_RUNTIME_DIR", workspace.path("runtime"));
    let mut client = Command::new("bwrap");
    client.current_dir(workspace.root()).env_clear().envs(variables);
    client.args(["--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc"]);
    client.args(["/bin/sh", "-c", r#"/usr/bin/env -i "$@"; exit"#, "client"]);
    client.args(server.get_envs().map(|(name, value)| format!("{}={}", name.display(), value.unwrap().display())));
    client.arg(server.get_program()).args(server.get_args()).args(flags);
    Server::spawn(workspace, client, json!({}))
}

fn opens_on_the_clients_desktop(shell: &str) -> Fixture {
    let fixture = Fixture::empty(shell, |workspace, desktop| server_below_client(workspace, desktop, &["--visible"]));
    let Fixture { agent, person, .. } = &fixture;
    assert_eq!(fixture.open_display("wayland")["visible"], true);
    let viewer = fixture.find_viewer();
    assert_eq!((&viewer.window["title"], &viewer.window["shell"]), (&json!(TITLE), &json!(shell)));
    viewer.await_mirror();

    // The agent cannot take the window from a person who is using it.
    viewer.at("click", Point::new(50, 50), json!({}));
    fixture.events_until("release 1 50 50");
    agent.fail("display_set", json!({"visible": false, "timeout_ms": 50}), "paused");
    viewer.press("Hand back");
    assert_eq!(agent.call("display_set", json!({"visible": false}))["visible"], false);
    person.call("wait_for_window", json!({"pattern": "^diorama$", "gone": true}));

    for _ in 0..2 {
        assert_eq!(agent.call("display_set", json!({"visible": true}))["visible"], true);
    }
    fixture.find_viewer().await_mirror();
    assert_eq!(person.call("windows", json!({}))["windows"].as_array().unwrap().len(), 1);
    fixture
}

#[test]
fn visible_finds_a_wayland_desktop_above_a_stripped_server() {
    let fixture = opens_on_the_clients_desktop("wayland");
    let Fixture { agent, person, .. } = &fixture;
    fixture.find_viewer().close();
    eventually("the display to be unseen", || {
        (agent.call("display_list", json!({}))["displays"][0]["visible"] == false).then_some(())
    });
    agent.call("display_set", json!({"visible": true}));
    fixture.find_viewer();
    agent.close_input();
    person.call("wait_for_window", json!({"pattern": "^diorama$", "gone": true}));
}

#[test]
fn visible_finds_an_x11_desktop_and_declines_the_focus() {
    require("xprop", "x11-utils");
    let fixture = opens_on_the_clients_desktop("x11");
    let script = "xprop -id $(xprop -root _NET_CLIENT_LIST | grep -o '0x.*') _NET_WM_USER_TIME";
    let asked = fixture.person.call("launch", json!({"app": "sh", "args": ["-c", script], "wait_for": "exit"}));
    assert_eq!(asked["output"].as_str().unwrap().trim(), "_NET_WM_USER_TIME(CARDINAL) = 0");
}

#[test]
fn visible_without_a_desktop_says_so_and_opens_nothing() {
    let workspace = Rc::new(Workspace::new());
    let server = server_below_client(workspace.clone(), &json!({}), &[]);
    server.fail_saying("display_open", json!({"visible": true}), "unavailable", "There is no desktop");
    server.call("display_open", json!({"shell": "wayland"}));
    server.fail("display_set", json!({"visible": true}), "unavailable");

    // A socket on which nobody listens any more.
    let dead = workspace.path("wayland-0");
    drop(std::os::unix::net::UnixListener::bind(&dead).unwrap());
    let server = Server::start_with(workspace, |command| {
        command.env("WAYLAND_DISPLAY", dead);
    });
    let opening = json!({"visible": true, "shell": "wayland", "timeout_ms": TIMEOUT_MS});
    server.fail_saying("display_open", opening, "unavailable", "The desktop cannot be reached");
    assert_eq!(server.call("display_list", json!({}))["displays"], json!([]));
}

#[test]
fn visible_falls_back_on_the_runtime_folder_also_for_shared_displays() {
    let fixture = Fixture::empty("wayland", |workspace, desktop| {
        std::fs::create_dir(workspace.path("runtime")).unwrap();
        let socket = desktop["WAYLAND_DISPLAY"].as_str().unwrap();
        std::os::unix::fs::symlink(socket, workspace.path("runtime/wayland-1")).unwrap();
        server_below_client(workspace, &json!({}), &["--visible", "--shared"])
    });
    assert_eq!(fixture.open_display("wayland")["visible"], true);
    fixture.find_viewer().await_mirror();
    fixture.agent.call("display_close", json!({}));
}
