//! Launching apps, following them and stopping them.

use serde_json::{Value, json};

use crate::harness::{Process, Server, TIMEOUT_MS, eventually};

fn display() -> (Server, Value) {
    let server = Server::start();
    let display = server.call("display_open", json!({"shell": "wayland"}));
    (server, display)
}

#[test]
fn an_app_runs_until_its_detached_child_ends_and_is_stopped_alone() {
    let (server, _) = display();
    let detach = r#"env -i setsid --fork sh -c 'trap "" TERM; echo $$ > pid; echo detached; exec sleep 1000'; exit 7"#;
    server.call("launch", json!({"app": "sh", "args": ["-c", detach]}));
    let bystander = server.call("launch", json!({"app": "sleep", "args": ["1000"]}));
    server.call("wait", json!({"output": "detached"}));
    let child = Process::find(server.workspace.read("pid").trim().parse().unwrap()).unwrap();
    let app = eventually("the launcher's exit", || {
        Some(server.call("apps", json!({"app": "a1"}))["apps"][0].take()).filter(|app| app["exit_code"] == 7)
    });
    assert_eq!(app["running"], true);

    assert_eq!(server.call("app_stop", json!({"app": "a1"}))["app"]["running"], false);
    assert!(!child.is_running());
    assert_eq!(Process::of(&bystander["app"]).name, "sleep");
    assert_eq!(server.call("app_stop", json!({"app": "a2"}))["app"]["exit_code"], 128 + 15);
}

#[test]
fn an_app_that_fails_ends_the_wait_for_its_window_and_a_launcher_that_leaves_a_child_does_not() {
    let (server, _) = display();
    server.call("launch", json!({"app": "sh", "args": ["-c", "echo no licence >&2; exit 3"]}));
    let error = server.fail("wait_for_window", json!({"timeout_ms": TIMEOUT_MS}), "launch_failed");
    assert_eq!([&error["exit_code"], &error["output"]], [&json!(3), &json!("no licence")]);

    let launcher = "(while kill -0 $$; do sleep 0.01; done; exec foot cat) &";
    let launched = server.call("launch", json!({"app": "sh", "args": ["-c", launcher], "wait_for": "window"}));
    assert_eq!([&launched["app"]["exit_code"], &launched["app"]["running"]], [&json!(0), &json!(true)]);
    assert_eq!(launched["window"]["app_id"], "foot");
}

#[test]
fn the_end_of_a_flood_of_output_is_kept() {
    let (server, _) = display();
    let flood = r"head -c 3000000 /dev/zero | tr '\0' x; printf '\377 last words' >&2";
    server.call("launch", json!({"app": "sh", "args": ["-c", flood], "wait_for": "exit"}));
    let output = server.call("apps", json!({}))["apps"][0]["output"].as_str().unwrap().to_owned();
    assert!(output.ends_with("xx\u{fffd} last words") && output.len() < 200_000, "{}", output.len());
}

#[test]
fn an_app_gets_no_descriptor_of_ours_and_no_blocked_signal() {
    let (server, display) = display();
    let mask =
        server.call("launch", json!({"app": "grep", "args": ["SigBlk", "/proc/self/status"], "wait_for": "exit"}));
    assert!(mask["output"].as_str().unwrap().contains("0000000000000000"), "{mask}");
    assert_eq!(server.shell(&display, "ls /proc/$$/fd; :"), "0\n1\n2\n");
}

#[test]
fn a_data_file_that_is_marked_executable_is_explained() {
    let (server, display) = display();
    server.shell(&display, "printf 'DATA(' >data.bin; truncate --size 100 data.bin; chmod +x data.bin");
    server.workspace.script("fails", &format!("exit 3 # {}", "x".repeat(100)));
    let output = |app| server.call("launch", json!({"app": app, "wait_for": "exit"}))["output"].to_string();
    assert!(output("./data.bin").contains("./data.bin is no Linux program or script"));
    for program in ["./fails", "false"] {
        assert!(!output(program).contains("no Linux program"));
    }
}

#[test]
fn a_program_that_cannot_start_says_why_and_the_display_goes_on() {
    let (server, display) = display();
    server.workspace.write("plain.txt", "text");
    server.workspace.script("here", "true");
    for (arguments, advice) in [
        (json!({"app": "no-such-program"}), "no such program"),
        (json!({"app": "sh -c true"}), "put its arguments in `args`"),
        (json!({"app": "wine setup.exe"}), "put its arguments in `args`"),
        (json!({"app": "here"}), "./here"),
        (json!({"app": "./plain.txt"}), "chmod +x"),
        (json!({"app": "true", "cwd": "nowhere"}), "nowhere as `cwd`"),
        (json!({"app": "setup.msi", "env": {"PATH": "/nowhere"}}), "needs Wine"),
    ] {
        server.fail_saying("launch", arguments, "launch_failed", advice);
    }
    server.fail("launch", json!({"app": "echo", "args": ["a\0b"]}), "invalid_argument");
    assert_eq!(server.shell(&display, "echo alive"), "alive\n");
}
