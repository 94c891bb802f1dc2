//! Linux apps that die of a signal.

use serde_json::{Value, json};

use super::{assert_says, ledger};
use crate::harness::Server;

fn run(server: &Server, script: &str) -> Value {
    let args = json!(["-c", format!("ulimit -c 0; {script}")]);
    server.call("launch", json!({"app": "sh", "args": args, "wait_for": "exit"}))["app"].take()
}

#[test]
fn a_fatal_signal_is_a_crash_and_no_other_end_is() {
    let server = Server::start();
    server.call("display_open", json!({"shell": "wayland"}));
    for signal in ["SEGV", "ABRT", "BUS", "FPE", "ILL", "TRAP", "SYS", "KILL", "PIPE"] {
        let app = run(&server, &format!("kill -{signal} $$"));
        assert_eq!(app["crashed"], true, "{app}");
        assert_says(&app["crash"], &[&format!("SIG{signal}")]);
    }
    let quoted = "echo 'wine: Unhandled page fault at address 01 (thread 0024), starting debugger...'";
    for script in ["exit 139", "exit 1", "kill -TERM $$", "sh -c 'kill -SEGV $$'; true", quoted] {
        assert_eq!(run(&server, script)["crashed"], false, "{script}");
    }
    let script = "ulimit -c 0; trap 'kill -ABRT $$' TERM; echo ready; while :; do sleep 1; done";
    let id = server.call("launch", json!({"app": "sh", "args": ["-c", script]}))["app"]["id"].take();
    server.call("wait", json!({"output": "ready"}));
    server.call("expect", json!({"running": true}));
    let stopped = server.call("app_stop", json!({"app": id}))["app"].take();
    assert_eq!((&stopped["exit_code"], &stopped["crashed"]), (&json!(134), &json!(false)));
    server.call("expect", json!({"running": false}));
    server.fail_saying("expect", json!({"running": true}), "failed", "ended with 134");
}

#[test]
fn an_app_that_ends_a_moment_after_its_crash_has_ended() {
    let server = Server::start();
    server.call("display_open", json!({"shell": "wayland"}));
    nix::unistd::mkfifo(&server.workspace.path("go"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let crash_during = |expected: Value| {
        // The child outlives the shell.
        let script = "ulimit -c 0; cat go; sleep 0.2 & kill -SEGV $$";
        server.call("launch", json!({"app": "sh", "args": ["-c", script]}));
        let expecting = server.begin("expect", expected);
        server.workspace.write("go", "");
        server.finish(expecting).json
    };
    assert_says(&crash_during(json!({"running": false}))["warning"], &["crashed: SIGSEGV"]);
    assert_says(&crash_during(json!({"exit_code": 0}))["error"]["message"], &["ended with 139", "crashed: SIGSEGV"]);
}

#[test]
fn a_child_that_owns_a_window_crashes_its_app_whatever_the_parent_does() {
    for sandbox in [false, true] {
        let server = Server::start();
        let display = if sandbox { json!({"sandbox": true, "share_ro": ["."]}) } else { json!({}) };
        server.call("display_open", display);
        // The last parent never reaps its child.
        for script in ["$LEDGER SIGSEGV; exit $?", "$LEDGER SIGSEGV &", "$LEDGER SIGSEGV & exec sleep 1000"] {
            server.call("launch", ledger(&server.workspace, script));
            let waiting = server.begin("wait", json!({"output": "never", "timeout_ms": 600_000}));
            server.call("click", json!({"text": "Save"}));
            let error = server.finish(waiting).json["error"].take();
            assert_says(&error["message"], &["crashed: SIGSEGV", "in its child process python3", "writing the ledger"]);
            assert_eq!(error["app"]["crashed"], true);
            server.fail_saying("expect", json!({"running": true}), "failed", "has crashed");
        }
    }
}

#[test]
fn a_window_that_is_killed_on_purpose_is_no_crash() {
    let server = Server::start();
    server.call("display_open", json!({}));
    for script in ["$LEDGER SIGKILL; true", "$LEDGER SIGTERM; true"] {
        server.call("launch", ledger(&server.workspace, script));
        server.call("click", json!({"text": "Save"}));
        server.call("expect", json!({"exit_code": 0}));
    }
    server.call("launch", ledger(&server.workspace, "exec $LEDGER SIGSEGV"));
    server.call("window_close", json!({"window": "Ledger", "force": true}));
    server.call("expect", json!({"exit_code": 137}));
    let apps = server.call("apps", json!({}))["apps"].take();
    assert!(apps.as_array().unwrap().iter().all(|app| app["crashed"] == false), "{apps}");
}

#[test]
fn a_crash_beside_a_healthy_app_ends_every_kind_of_wait_once() {
    let server = Server::start();
    server.call("display_open", json!({"app": "sleep", "args": ["1000"], "shell": "wayland"}));
    nix::unistd::mkfifo(&server.workspace.path("go"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let waits = [
        ("wait", json!({"text": "Done"})),
        ("wait", json!({"ms": 600_000})),
        ("wait", json!({"exit": "a1"})),
        ("expect", json!({"file": "result"})),
        ("click", json!({"text": "Next"})),
        ("wait_for_window", json!({})),
    ];
    for (tool, mut arguments) in waits {
        server.call("launch", json!({"app": "sh", "args": ["-c", "ulimit -c 0; cat go; kill -BUS $$"]}));
        arguments["timeout_ms"] = 600_000.into();
        let waiting = server.begin(tool, arguments);
        server.workspace.write("go", "last words");
        let error = server.finish(waiting).json["error"].take();
        assert_says(&error["message"], &["crashed: SIGBUS", "last words"]);
        assert_says(&error["crash"], &["SIGBUS"]);
    }
    server.call("wait", json!({"ms": 1}));
    server.fail("wait", json!({"text": "Done", "timeout_ms": 0}), "timeout");
}
