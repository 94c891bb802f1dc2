//! Unhandled exceptions and whole exit codes under Wine.

use serde_json::{Value, json};

use super::assert_says;
use crate::harness::{Server, Workspace, eventually};
use crate::scenarios::junit;

/// Builds `i686.exe` and `x86_64.exe`.
fn build(workspace: &Workspace) {
    for architecture in ["i686", "x86_64"] {
        workspace.build_windows_program_for(architecture, architecture, include_str!("ledger.c"), &["-mwindows"]);
    }
}

/// Wine 10's debugger now and then misses the exception, and its report then says so.
#[track_caller]
fn assert_has_debugger_report(text: &Value, module: &str) {
    if !text.to_string().contains("No backtrace available") {
        assert_says(text, &["acktrace:", &format!("in {module}")]);
    }
}

fn run(server: &Server, args: &[&str]) -> Value {
    server.call("launch", json!({"app": "wine", "args": args, "env": {"WINEDEBUG": "-all"}, "wait_for": "exit"}))
}

#[test]
fn exit_codes_are_whole_and_every_unhandled_exception_is_a_crash() {
    let server = Server::start();
    build(&server.workspace);
    server.call("display_open", json!({"home": "kept"}));
    for (program, code) in [("x86_64.exe", 3010), ("i686.exe", 1603), ("i686.exe", 0x8007_0005_u32), ("i686.exe", 3)] {
        let app = run(&server, &[program, "exit", &code.to_string()])["app"].take();
        assert_eq!([&app["windows_exit_code"], &app["exit_code"]], [code, code % 256], "{app}");
        assert_eq!(app["crashed"], false);
        for accepted in [json!(code), json!(code % 256), json!(code.cast_signed()), json!(format!("{code:#X}"))] {
            server.call("expect", json!({"exit_code": accepted}));
        }
        server.fail("expect", json!({"exit_code": code + 256}), "failed");
    }

    let silent = run(&server, &["x86_64.exe", "silent"]);
    assert_says(&silent["app"]["crash"], &["0xC0000005"]);
    server.call("expect", json!({"exit_code": 5}));
    server.call("expect", json!({"exit_code": "0xC0000005"}));

    assert_says(&run(&server, &["x86_64.exe", "recurse"])["app"]["crash"], &["stack overflow"]);

    let child = run(&server, &["i686.exe", "child"]);
    assert_eq!((&child["app"]["exit_code"], &child["app"]["crashed"]), (&json!(0), &json!(true)), "{child}");
    assert_has_debugger_report(&child["output"], "i686");
    server.fail_saying("expect", json!({"exit_code": 0}), "failed", "has crashed");

    server.call("launch", json!({"app": "sh", "args": ["-c", "wine x86_64.exe fault >/dev/null 2>&1; sleep 1000"]}));
    let error = server.fail("wait", json!({"text": "Done", "timeout_ms": 600_000}), "launch_failed");
    assert_says(&error["message"], &["crashed: unhandled exception"]);
    assert_has_debugger_report(&error["message"], "x86_64");

    server.call("display_close", json!({}));
    assert!(!server.workspace.read("kept/.wine/user.reg").contains(r#""ShowCrashDialog"=dword:00000000"#));
}

#[test]
fn a_service_of_wine_that_crashes_after_the_app_has_ended_is_no_crash_of_that_app() {
    let server = Server::start();
    server.workspace.build_windows_program("ledger", include_str!("ledger.c"), &["-mwindows"]);
    server.call("display_open", json!({}));
    run(&server, &["ledger.exe", "service"]);
    server.workspace.write("crash-now", "");
    eventually("Wine's message", || {
        server.call("apps", json!({})).to_string().contains("Unhandled page fault").then_some(())
    });
    server.call("expect", json!({"exit_code": 0}));
}

#[test]
fn a_fault_in_wines_kernel_is_no_crash_of_the_app_that_is_running() {
    let server = Server::start();
    server.workspace.build_windows_program("ledger", include_str!("ledger.c"), &["-mwindows"]);
    server.call("display_open", json!({}));
    assert_says(&run(&server, &["ledger.exe", "driver"])["output"], &["Unhandled page fault"]);
    server.call("expect", json!({"exit_code": 0}));
}

#[test]
fn a_click_that_crashes_a_sandboxed_program_fails_the_scenario_with_the_backtrace() {
    let workspace = Workspace::new();
    build(&workspace);
    let display = "{app: i686.exe, args: [window], sandbox: true, share_ro: [.]}";
    let steps = "[click: Save, expect: {window: Ledger}]";
    workspace.write("save.yaml", format!("{{display: {display}, timeout_ms: 600000, steps: {steps}}}"));
    let out = workspace.run(&["test", "save.yaml", "--junit", "junit.xml", "--report", "out"]);
    assert_eq!(out.code, Some(1), "{out:?}");
    let failure = junit(&workspace.path("junit.xml"))[0]["failure"].take();
    for text in [out.stdout.into(), failure, workspace.read("out/save.html").into()] {
        assert_says(&text, &["crashed: unhandled exception 0xC0000005"]);
        assert_has_debugger_report(&text, "i686");
    }
}
