//! Reports, as a browser shows them.

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::{Output, PYTHON, Server, Workspace, repository, require};

/// What tests/apps/inspect_report.js finds in headless Chromium.
fn inspect(workspace: &Workspace, report: &str) -> Value {
    require("chromium", "chromium");
    let script = std::fs::read_to_string(repository("tests/apps/inspect_report.js")).unwrap();
    let page = workspace.write("inspected.html", format!("{}<script>{script}</script>", workspace.read(report)));
    let mut command = Command::new("chromium");
    command
        .env("HOME", workspace.path("home"))
        .arg(format!("--user-data-dir={}", workspace.path("chromium").display()));
    command.args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]);
    command.args(["--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1300,900", "--virtual-time-budget=600000"]);
    let out = Output::of(command.arg("--dump-dom").arg(page));
    let seen = out.stdout.split_once("<body>SEEN:").and_then(|(_, rest)| rest.split_once(':'));
    let (seen, _) = seen.unwrap_or_else(|| panic!("the inspection did not end: {}", out.stderr));
    serde_json::from_slice(&BASE64_STANDARD.decode(seen).unwrap()).unwrap()
}

#[test]
fn a_report_leads_with_the_failure_marks_clicks_plays_and_keeps_text_as_text() {
    const MARKUP: &str = "</script></title><b id=injected>\"'&amp;";
    let server = Server::start();
    let args = json!([repository("tests/apps/labels.py"), "turn:Next", "entry:"]);
    server.call("display_open", json!({"app": PYTHON, "args": args, "shell": "wayland", "title": MARKUP}));
    let clicked = server.call("click", json!({"text": "Next"}));
    server.call("wait", json!({"text": "Page 2"}));
    server.call("type", json!({"text": format!("\t{MARKUP}")}));
    server.call("launch", json!({"app": "echo", "args": [MARKUP], "wait_for": "exit"}));
    server.fail("click", json!({"text": "Finish", "timeout_ms": 0}), "not_found");
    server.call("trace_export", json!({"path": "report.html"}));

    let seen = inspect(&server.workspace, "report.html");
    assert_eq!([&seen["broken"], &seen["injected"], &seen["requests"]], [0, 0, 0]);
    let (first, text) = (seen["first"].as_str().unwrap(), seen["text"].as_str().unwrap());
    assert!(first.contains("Did not find the text \"Finish\"") && first.contains("On screen"), "{first}");
    assert!(
        text.starts_with(MARKUP) && text.trim_end().ends_with(MARKUP) && text.contains("Next 0.0 on Page 1"),
        "{text}"
    );
    for axis in ["x", "y"] {
        assert!((seen["clicks"][0][axis].as_f64().unwrap() - clicked[axis].as_f64().unwrap()).abs() < 2.0, "{seen}");
    }
    assert_eq!(seen["clicks"][0]["pictures"], 2);
    assert!(seen["frames"].as_u64().unwrap() >= 3 && seen["played"] == seen["frames"], "{seen}");
}

#[test]
fn a_failing_command_leaves_its_output_and_each_window_as_it_was() {
    require("xterm", "xterm");
    let workspace = Workspace::new();
    let script = r#"
        show() {
            xterm -T "$1" -fa 'DejaVu Sans Mono' -fs 12 -e "echo '$1'; read line" &
            "$0" wait --text "$1" --timeout-ms 120000 && "$0" key Return && wait && "$0" wait-for-window --gone
        } >/dev/null 2>&1
        show 'Disk is full'; show 'Giving up'; echo to output; echo to error >&2; exit 3"#;
    let out = workspace.run(&["run", "--report", "out", "--", "sh", "-c", script, env!("CARGO_BIN_EXE_diorama")]);
    assert_eq!((out.code, out.stdout.as_str(), out.stderr.as_str()), (Some(3), "to output\n", "to error\n"));
    for (file, words) in [("out/window-w1.png", "Disk is full"), ("out/window-w2.png", "Giving up")] {
        let found = workspace.run(&["find-text", words, "--path", file, "--timeout-ms", "120000", "--json"]).json();
        assert_eq!(found["matches"].as_array().unwrap().len(), 1, "{file}");
    }
    assert!(workspace.path("out/screen.png").exists());
    for text in ["out/output.log", "out/index.html"].map(|file| workspace.read(file)) {
        assert!(text.contains("to output\nto error\n") && text.contains("exit code 3"));
    }

    workspace.run(&["run", "--report", "unused", "true"]).success();
    assert!(!workspace.path("unused").exists());
}
