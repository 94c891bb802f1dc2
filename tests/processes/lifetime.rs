//! Nothing outlives its display, however that ends.

use std::fs;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::harness::{Account, Footprint, Process, Server, Workspace};

/// Leaves a process that has detached itself and ignores SIGTERM, a folder that cannot be entered, and a link out of
/// the home. It then waits, and saves its work slowly when it is asked to end.
const HARD_TO_KILL: &str = r#"
mkdir -p ~/locked/in; chmod 0 ~/locked; ln -s "$PWD/results" ~/link
setsid --fork sh -c 'trap "" TERM HUP; echo detached; exec sleep 1000'
trap 'sleep 0.1; echo saved > results/work; exit' TERM
echo waiting; sleep 1000 & wait"#;

fn hard_to_kill_display(account: Account, mut arguments: Value) -> (Server, Footprint) {
    let workspace = Workspace::new();
    workspace.write("results/precious", "kept");
    let server = account.serve(workspace, |_| {});
    arguments["app"] = "sh".into();
    arguments["args"] = json!(["-c", HARD_TO_KILL]);
    arguments["opengl"] = false.into();
    arguments["shell"] = "x11".into();
    let display = server.call("display_open", arguments);
    for line in ["detached", "waiting"] {
        server.call("wait", json!({"output": line}));
    }
    let footprint = Footprint::of(&server, &display);
    (server, footprint)
}

fn check(account: Account, arguments: Value, end: impl FnOnce(&Server, &Footprint)) -> Server {
    let (server, footprint) = hard_to_kill_display(account, arguments);
    end(&server, &footprint);
    footprint.await_gone();
    assert_eq!(server.workspace.read("results/work"), "saved\n");
    assert_eq!(server.workspace.read("results/precious"), "kept");
    server
}

fn signal_server(signal: Signal) -> impl FnOnce(&Server, &Footprint) {
    move |server, _| Process::find(server.pid()).unwrap().signal(signal)
}

fn sandboxed() -> Value {
    json!({"sandbox": true, "share": ["results"]})
}

#[test]
fn closing_a_display_of_an_ordinary_user_leaves_nothing() {
    check(Account::Ordinary, json!({}), |server, _| drop(server.call("display_close", json!({}))));
}

#[test]
fn the_end_of_input_leaves_nothing() {
    check(Account::Own, json!({}), |server, _| server.close_input());
}

#[test]
fn sigterm_leaves_nothing() {
    check(Account::Own, json!({}), signal_server(Signal::SIGTERM));
}

#[test]
fn sigkill_leaves_nothing_even_with_the_keeper_and_xwayland_stopped() {
    let server = check(Account::Own, json!({}), |server, footprint| {
        footprint.named("diorama-keeper").signal(Signal::SIGSTOP);
        footprint.named("Xwayland").signal(Signal::SIGSTOP);
        signal_server(Signal::SIGKILL)(server, footprint);
    });
    assert_eq!(fs::read_dir(server.workspace.path("control")).unwrap().count(), 0);
}

#[test]
fn sigkill_leaves_nothing_of_a_sandbox() {
    check(Account::Ordinary, sandboxed(), signal_server(Signal::SIGKILL));
}

#[test]
fn a_killed_keeper_leaves_nothing() {
    for arguments in [json!({}), sandboxed()] {
        check(Account::Own, arguments, |_, footprint| footprint.named("diorama-keeper").signal(Signal::SIGKILL));
    }
}

#[test]
fn displays_open_after_the_binary_was_replaced() {
    let workspace = Workspace::new();
    let command = workspace.command_of_copy(&["mcp"]);
    let server = Server::spawn(workspace.into(), command, json!({}));
    fs::remove_file(server.workspace.path("diorama")).unwrap();
    server.workspace.script("diorama", "exit 1");
    for sandbox in [false, true] {
        let display = server.call("display_open", json!({"shell": "wayland", "sandbox": sandbox}));
        assert_eq!(server.shell(&display, "echo alive"), "alive\n");
    }
}
