//! Each process that a display depends on, killed or stopped in the middle of a call.

use nix::sys::signal::Signal;
use serde_json::json;

use super::{Terminal, failure};
use crate::harness::{Footprint, PYTHON, Process, Server, TIMEOUT_MS, Workspace, eventually, repository};

/// Runs `fault` on a display with an xterm, beside a display that must not notice. Closing it then leaves nothing.
fn check(fault: impl FnOnce(&Server, &Terminal, &Footprint)) {
    let server = Server::start();
    let victim = Terminal::open(&server, "victim", "x11");
    let footprint = Footprint::of(&server, &victim.display);
    let bystander = Terminal::open(&server, "bystander", "wayland");
    fault(&server, &victim, &footprint);
    bystander.assert_working();
    server.call("display_close", json!({"id": "victim"}));
    footprint.await_gone();
}

/// Begins to type for far longer than any test lasts, and returns when the app has had some of it.
fn begin_typing(victim: &Terminal) -> u64 {
    let call = victim.server.begin("type", json!({"id": victim.id, "text": "z".repeat(50_000), "delay_ms": 20}));
    victim.await_text("zzz");
    call
}

#[test]
fn a_killed_xwayland_fails_the_typing_and_is_replaced() {
    check(|server, victim, footprint| {
        let typing = begin_typing(victim);
        footprint.named("Xwayland").signal(Signal::SIGKILL);
        let error = failure(server, typing, "internal", "Xwayland has ended (signal: 9");
        assert!((2..50_000).contains(&error["typed"].as_u64().unwrap()), "{error}");
        server.shell(&victim.display, "xdpyinfo");
    });
}

#[test]
fn a_stopped_xwayland_fails_the_typing_with_the_count() {
    check(|server, victim, footprint| {
        let typing = begin_typing(victim);
        footprint.named("Xwayland").signal(Signal::SIGSTOP);
        let error = failure(server, typing, "unresponsive", "has not responded");
        assert!((2..50_000).contains(&error["typed"].as_u64().unwrap()), "{error}");
    });
}

#[test]
fn a_killed_keeper_fails_every_call_with_the_reason() {
    check(|server, victim, footprint| {
        // An app that outlasts the others keeps the wait from ending for the lack of one.
        server.call(
            "launch",
            json!({"id": "victim", "app": "sh", "args": ["-c", "trap '' TERM; echo deaf; sleep 1000"]}),
        );
        server.call("wait", json!({"id": "victim", "output": "deaf"}));
        let waiting = server.begin("wait", json!({"id": "victim", "output": "never", "timeout_ms": TIMEOUT_MS}));
        let typing = begin_typing(victim);
        footprint.named("diorama-keeper").signal(Signal::SIGKILL);
        for call in [waiting, typing] {
            failure(server, call, "internal", "keeper process died");
        }
        failure(server, server.begin("screenshot", json!({"id": "victim"})), "internal", "keeper process died");
        assert!(server.call("display_list", json!({}))["displays"][0]["failed"].is_string());
    });
}

#[test]
fn a_stopped_keeper_holds_nothing_up() {
    check(|server, victim, footprint| {
        let waiting = server.begin("wait", json!({"id": "victim", "output": "alive", "timeout_ms": TIMEOUT_MS}));
        let keeper = footprint.named("diorama-keeper");
        keeper.signal(Signal::SIGSTOP);
        victim.assert_working();
        server.shell(&victim.display, "echo alive");
        assert!(!server.finish(waiting).is_error);
        keeper.signal(Signal::SIGSTOP);
    });
}

#[test]
fn a_stopped_or_killed_bus_fails_the_reading_of_controls_and_is_back_for_the_next_app() {
    check(|server, victim, _| {
        let launch = |count: &str| {
            let args = json!([repository("tests/apps/buttons.py"), count]);
            server.call("launch", json!({"id": "victim", "app": PYTHON, "args": args, "wait_for": "window"}))["window"]
                ["id"]
                .take()
        };
        let press = |name: &str| server.call("click", json!({"id": "victim", "role": "button", "name": name}));
        let window = launch("2");
        press("B0");
        let runtime = victim.display["env"]["XDG_RUNTIME_DIR"].as_str().unwrap();
        let is_its_bus = |process: &Process| {
            let environment = std::fs::read_to_string(format!("/proc/{}/environ", process.pid)).unwrap_or_default();
            process.name == "dbus-daemon" && environment.contains(runtime)
        };
        let buses: Vec<_> = Process::below(server.pid()).into_iter().filter(is_its_bus).collect();
        // A bus forks a copy of itself to start a service.
        let is_copy = |bus: &Process| Process::find(bus.parent).is_some_and(|parent| parent.name == bus.name);
        let buses: Vec<_> = buses.into_iter().filter(|bus| !is_copy(bus)).collect();
        assert_eq!(buses.len(), 2, "the session's and the accessibility bus");
        let read = || server.begin("ui_tree", json!({"id": "victim", "window": window, "timeout_ms": TIMEOUT_MS}));

        buses.iter().for_each(|bus| bus.signal(Signal::SIGSTOP));
        failure(server, read(), "unresponsive", "accessibility bus");

        let reading = read();
        server.call("windows", json!({"id": "victim"}));
        buses.iter().rev().for_each(|bus| bus.signal(Signal::SIGKILL));
        let error = server.finish(reading).json["error"].take();
        assert!(error["message"].as_str().unwrap().contains("accessibility bus"), "{error}");

        server.call("app_stop", json!({"id": "victim", "app": "a2"}));
        eventually("the exit of the bus's parent", || Process::find(buses[0].parent).is_none().then_some(()));
        launch("3");
        press("B2");
    });
}

#[test]
fn an_app_that_waits_for_the_registry_is_not_said_to_have_no_tree() {
    let server = Server::start();
    let app = |script: &str, args: &[&str]| {
        let script = repository(script);
        json!({"app": PYTHON, "args": ([&[script.to_str().unwrap()], args].concat())})
    };
    server.call("display_open", app("tests/apps/buttons.py", &["1"]));
    let registry = eventually("the registry", || {
        Process::below(server.pid()).into_iter().find(|process| process.name.starts_with("at-spi2-registr"))
    });
    registry.signal(Signal::SIGSTOP);
    server.call("launch", app("tests/controls/forms/cut_off_gtk4.py", &[]));
    let window = server.call("wait_for_window", json!({"pattern": "Form"}))["window"]["id"].take();
    let tree = server.call("ui_tree", json!({"window": window, "timeout_ms": 1})).to_string();
    assert!(tree.contains("does not answer"), "{tree}");

    registry.signal(Signal::SIGCONT);
    let tree = server.call("ui_tree", json!({"window": window})).to_string();
    assert!(tree.contains("Combine"), "{tree}");
}

#[test]
fn a_display_without_xkb_data_says_so_and_leaves_no_process() {
    let workspace = Workspace::new();
    let empty = workspace.write("xkb/empty", "").with_file_name("");
    let server = Server::start_with(workspace, |command| _ = command.env("XKB_CONFIG_ROOT", empty));
    for shell in ["wayland", "x11"] {
        server.fail_saying("display_open", json!({"shell": shell}), "unavailable", "xkb-data");
        assert_eq!(Process::below(server.pid()).len(), 0);
    }
}
