//! The trace, and the scenarios that are exported from it.

use serde_json::{Value, json};

use crate::harness::{Output, PYTHON, Server, Workspace, eventually, repository, require};

/// Clicks a label as a model that reads screenshots does: by its coordinates.
fn click_at(server: &Server, text: &str, nth: usize) -> Value {
    let found = eventually(text, || {
        let mut matches = server.call("find_text", json!({"text": text}))["matches"].take();
        matches.as_array_mut().unwrap().retain(|found| found["partial"] == false);
        matches.get(nth).cloned()
    });
    server.call("click", json!({"x": found["x"], "y": found["y"]}))
}

fn steps(scenario: &str) -> Vec<&str> {
    scenario.lines().filter_map(|line| line.strip_prefix("  - ")).collect()
}

#[test]
fn a_wizard_driven_over_mcp_replays_in_a_fresh_home() {
    let server = Server::start();
    let workspace = &server.workspace;
    let setup = workspace.build_wizard(&[]);
    server.call("display_open", json!({"app": "wine", "args": [setup]}));
    click_at(&server, "Next", 0);
    for label in ["I accept the terms", "Next", "Next", "Install", "Yes"] {
        server.call("click", json!({"text": label}));
    }
    // Only `find_text` shows that the files have been copied, and read-only calls are not replayed.
    eventually("the last page", || {
        server.call("find_text", json!({"text": "Installation Complete"}))["matches"].get(0).cloned()
    });
    click_at(&server, "Next", 0);
    click_at(&server, "Finish", 0);
    server.call("expect", json!({"exit_code": 0, "file": "~/.wine/drive_c/Program Files/Demo App/samples.txt"}));
    server.call("trace_export", json!({"path": "tests/install.yaml"}));
    server.call("display_close", json!({}));

    let scenario = workspace.read("tests/install.yaml");
    assert!(scenario.contains(r#"display: {app: wine, args: ["./setup.exe"], cwd: ".."}"#), "{scenario}");
    assert!(!scenario.contains("x:") && steps(&scenario).contains(&"click: Finish"), "{scenario}");
    let mut replay = workspace.command(&["test", "--jobs", "2", "tests"]);
    let out = Output::of(replay.arg(repository("examples/scenarios/installer.yaml")).env("INSTALLER", setup));
    assert!(out.code == Some(0) && out.stdout.contains("2 passed"), "{scenario}\n{out:?}");
}

#[test]
fn an_export_keeps_the_actions_and_names_their_targets() {
    let server = Server::start();
    let window = server.open_labels(&["Open|Save", "Open"]);
    server.call("screenshot", json!({}));
    server.fail("click", json!({"text": "Missing", "timeout_ms": 0}), "not_found");
    server.call("click", json!({"text": "Save", "dry_run": true}));
    click_at(&server, "Open", 1);
    server.call("click", json!({"x": 5, "y": 5, "relative": true, "window": window["id"], "screenshot": true}));
    server.call("batch", json!({"steps": [{"tool": "windows"}, {"tool": "click", "args": {"text": "Save"}}]}));
    server.call("wait", json!({"output": r"Open 1.0 .*\n(.*\n)*Save"}));
    server.call("window_close", json!({"window": window["id"]}));
    server.call("trace_export", json!({"path": "labels.yaml"}));

    let scenario = server.workspace.read("labels.yaml");
    let expected = [
        "wait_for_window: Labels",
        "click: {text: Open, nth: 2}",
        r#"click: {x: 5, y: 5, relative: true, window: "^Labels$"}"#,
        "click: Save",
        r"wait: {output: 'Open 1.0 .*\n(.*\n)*Save'}",
        r#"window_close: "^Labels$""#,
    ];
    assert_eq!(steps(&scenario), expected);
    server.workspace.run(&["test", "labels.yaml"]).success();
}

#[test]
fn an_export_gives_a_long_timeout_only_to_its_step_and_names_the_subject_first() {
    let server = Server::start();
    server.call("display_open", json!({"timeout_ms": 60_000}));
    let file = server.workspace.write("note.txt", "saved");
    server.call("expect", json!({"no_window": "Error", "timeout_ms": 0}));
    server.call("expect", json!({"timeout_ms": 600_000, "contains": "saved", "file": file}));
    server.call("trace_export", json!({"path": "note.yaml"}));

    let scenario = server.workspace.read("note.yaml");
    assert!(scenario.contains("\ntimeout_ms: 60000\n"), "{scenario}");
    let [short, long] = steps(&scenario)[..] else { panic!("{scenario}") };
    assert_eq!(short, "expect: {no_window: Error}");
    assert!(long.starts_with("expect: {file: ") && long.ends_with("contains: saved, timeout_ms: 600000}"), "{long}");
}

#[test]
fn an_export_names_controls_keeps_rules_and_hides_a_password() {
    let server = Server::start();
    let form = repository("tests/controls/forms/qt.py");
    let rules = json!([{"window": "Update", "steps": [{"tool": "key", "args": {"combo": "Escape"}}]}]);
    server.call("display_open", json!({"app": PYTHON, "args": [form], "env": {"TOKEN": "t0ken-77"}, "rules": rules}));
    server.call("ui_action", json!({"role": "password", "name": "Secret", "value": "swordfish"}));
    let ref_of = |name| server.call("ui_tree", json!({"role": "button", "name": name}))["nodes"][0]["ref"].take();
    server.call("ui_action", json!({"ref": ref_of("Refresh")}));
    server.call("click", json!({"ref": ref_of("Refresh")}));
    server.call("wait", json!({"output": "(?s)clicked Refresh.*clicked Refresh"}));
    server.call("trace_export", json!({"path": "form.yaml"}));
    let launch = json!({"tool": "launch", "args": {"app": "true", "env": {"TOKEN": "t0ken-77"}}});
    server.call("display_set", json!({"rules": [{"window": "Update", "steps": [launch]}]}));
    server.call("trace_export", json!({"path": "form.html"}));

    let [scenario, report] = ["form.yaml", "form.html"].map(|file| server.workspace.read(file));
    assert!(scenario.contains("rules: [{window: Update, steps: [{key: Escape}]}]"), "{scenario}");
    let expected = [
        r#"ui_action: {role: password, name: Secret, value: "${SECRET_1}"}"#,
        "ui_action: {role: button, name: Refresh}",
        "click: {role: button, name: Refresh}",
    ];
    assert_eq!(steps(&scenario)[..3], expected);
    assert!(!report.contains("swordfish") && !report.contains("t0ken-77"));
    Output::of(server.workspace.command(&["test", "form.yaml"]).env("SECRET_1", "swordfish")).success();
}

#[test]
fn an_export_waits_once_for_what_mattered_and_replays_on_the_next_version() {
    let server = Server::start();
    let workspace = &server.workspace;
    let app = |version: &str| workspace.write("app.py", include_str!("apps/importing.py").replace("VERSION", version));
    app("2.5.1");
    server.call("display_open", json!({"app": PYTHON, "args": ["app.py"]}));
    for _ in 0..2 {
        server.call("wait_for_window", json!({"pattern": "Importer 2.5.1"}));
    }
    server.call("key", json!({"combo": "F1"}));
    eventually("the dialog", || server.call("windows", json!({}))["windows"].get(1).cloned());
    server.call("key", json!({"combo": "Escape"}));
    eventually("its end", || server.call("windows", json!({}))["windows"].get(1).is_none().then_some(()));
    // Each change comes after its step has ended, as the app waits for this file.
    for (key, text) in [("F2", "Status"), ("F3", "Import finished"), ("F4", "Report printed")] {
        server.call("key", json!({"combo": key}));
        workspace.write(key, "");
        if key == "F4" {
            eventually(text, || server.call("find_text", json!({"text": "report printed"}))["matches"].get(0).cloned());
        } else {
            eventually(text, || server.call("read_text", json!({})).to_string().contains(text).then_some(()));
        }
    }
    server.call("key", json!({"combo": "F5"}));
    let warnings = server.call("trace_export", json!({"path": "import.yaml"}))["warnings"].take();
    assert!(warnings.as_array().unwrap().len() == 1 && warnings.to_string().contains("Nothing is asserted"));

    let scenario = workspace.read("import.yaml");
    let expected = [
        r#"wait_for_window: "Importer .*""#,
        "key: F1",
        r#"wait_for_window: "^About Importer .*$""#,
        "key: Escape",
        r#"wait_for_window: {pattern: "^About Importer .*$", gone: true}"#,
        "key: F2",
        "key: F3",
        "wait: {text: Import finished, optional: true",
        "key: F4",
        "wait: {text: report printed}",
        "key: F5",
    ];
    let without_timeouts: Vec<_> = steps(&scenario).iter().map(|it| it.split(", timeout_ms").next().unwrap()).collect();
    assert_eq!(without_timeouts, expected);
    app("3.0");
    workspace.run(&["test", "import.yaml"]).success();
}

#[test]
fn a_typed_path_of_the_home_replays_with_the_new_home() {
    let server = Server::start();
    let args = json!(["-e", "sh", "-c", "read -r path; echo saved > \"$path\"; sleep 1000"]);
    let home = server.call("display_open", json!({"app": "xterm", "args": args}))["home"].take();
    server.call("wait_for_window", json!({}));
    server.call("type", json!({"text": format!("{}/notes.txt\n", home.as_str().unwrap())}));
    server.call("expect", json!({"file": "~/notes.txt", "contains": "saved"}));
    server.call("trace_export", json!({"path": "typed.yaml"}));
    let scenario = server.workspace.read("typed.yaml");
    assert!(scenario.contains("${DISPLAY_HOME}/notes.txt"), "{scenario}");
    server.workspace.run(&["test", "typed.yaml"]).success();
}

#[test]
fn an_export_keeps_a_failed_call_that_has_had_an_effect() {
    let server = Server::start();
    server.call("display_open", json!({"app": PYTHON, "args": [repository("tests/apps/interrupting.py"), "modal"]}));
    server.call("click", json!({"role": "textbox"}));
    let is_warned = || server.call("trace_export", json!({"path": "a.yaml"})).to_string().contains("that failed");
    server.fail("click", json!({"text": "Missing", "timeout_ms": 0}), "not_found");
    server.call("key", json!({"combo": "Home"}));
    assert!(!is_warned());
    server.fail("type", json!({"text": "x".repeat(200)}), "not_found");
    server.call("click", json!({"role": "textbox", "window": "Vault"}));
    assert!(is_warned());
    let scenario = server.workspace.read("a.yaml");
    assert!(scenario.contains("xx, allow_error: not_found") && !scenario.contains("Missing"), "{scenario}");
    server.workspace.run(&["test", "a.yaml"]).success();
}

#[test]
fn an_export_tells_of_a_crash_and_awaits_each_exit_once() {
    let server = Server::start();
    server.call("display_open", json!({"app": "sh", "args": ["-c", "ulimit -c 0; kill -SEGV $$"], "shell": "wayland"}));
    server.call("expect", json!({"running": false}));
    for _ in 0..2 {
        server.call("launch", json!({"app": "true", "wait_for": "exit"}));
    }
    let warnings = server.call("trace_export", json!({"path": "crash.yaml"}))["warnings"].take();
    let scenario = server.workspace.read("crash.yaml");
    assert_eq!((warnings.as_array().unwrap().len(), steps(&scenario).len()), (1, 3), "{scenario}");
    assert!(scenario.starts_with("# App a1 crashed during the recording: SIGSEGV"), "{scenario}");
}

#[test]
fn a_profile_that_hides_the_screen_hides_the_trace() {
    let server = Server::under(r#"deny_tools = ["screenshot"]"#);
    server.call("display_open", json!({"shell": "wayland"}));
    server.fail("trace_export", json!({"path": "report.html"}), "denied");
    assert!(!server.workspace.path("report.html").exists());
}

#[test]
fn typed_text_comes_back_unchanged_and_a_secret_shows_nowhere() {
    require("foot", "foot");
    const SECRET: &str = "Zq7\"hunter&2291";
    let workspace = Workspace::new();
    let log = std::fs::File::create(workspace.path("server.log")).unwrap();
    let server = Server::start_with(workspace, |command| _ = command.env("DIORAMA_LOG", "trace").stderr(log));
    let workspace = &server.workspace;
    // The app repeats each line in its title, on its screen and in its output.
    let echo = r#"while IFS= read -r line; do printf '%s\n' "$line" >> typed; printf '\033]2;%s\007' "$line"; done"#;
    let args = json!(["-f", "DejaVu Sans Mono:size=14", "sh", "-c", echo]);
    server.call("display_open", json!({"app": "foot", "args": args, "shell": "wayland"}));
    server.call("launch", json!({"app": "echo", "args": [format!("key={SECRET}")], "wait_for": "exit"}));
    let window = server.call("wait_for_window", json!({}))["window"]["id"].take();
    let texts = ["007", "\n", "${HOME} $${x} $", " # no: 'comment' \\n\t\"日本語\" \n", "null", "\n"];
    for text in texts {
        server.call("type", json!({"text": text}));
    }
    let mut said = server.call("type", json!({"text": SECRET, "secret": true, "dry_run": true})).to_string();
    server.call("type", json!({"text": format!("{SECRET}\n"), "secret": true}));
    server.call("wait_for_window", json!({"pattern": "^Zq7"}));
    said += &server.call("key", json!({"combo": "a", "dry_run": true}))["would"].to_string();
    said += &server.fail("wait", json!({"text": "Welcome", "timeout_ms": 0}), "timeout").to_string();
    server.call("focus", json!({"window": window}));
    assert_eq!(server.call("trace_export", json!({"path": "typing.yaml"}))["variables"], json!(["SECRET_1"]));
    server.call("trace_export", json!({"path": "typing.html"}));
    server.call("display_close", json!({}));

    let typed = format!("{}{SECRET}\n", texts.concat());
    assert_eq!(workspace.read("typed"), typed);
    workspace.write("typed", "");
    workspace.write("typing.yaml", workspace.read("typing.yaml") + "  - expect: {text: Welcome, timeout_ms: 0}\n");
    let mut replay = workspace.command(&["test", "typing.yaml", "--junit", "junit.xml", "--report", "out"]);
    let out = Output::of(replay.env("SECRET_1", SECRET).env("DIORAMA_LOG", "trace"));
    assert!(out.stdout.contains("Expected the text \"Welcome\""), "{out:?}");
    assert_eq!(workspace.read("typed"), typed);

    let files = ["typing.yaml", "typing.html", "server.log", "junit.xml", "out/typing.html", "out/index.html"];
    for text in files.map(|file| workspace.read(file)).into_iter().chain([said, out.stdout, out.stderr]) {
        assert_eq!(text.lines().find(|line| line.contains("hunter")).map(|line| line.get(..500).unwrap_or(line)), None);
    }
    assert!(workspace.read("typing.html").contains("key=[secret]"));
}

#[test]
fn a_replay_keeps_a_forced_sandbox_and_a_dollar_before_a_secret() {
    let server = Server::start_with(Workspace::new(), |command| _ = command.args(["--profile", "confined"]));
    let workspace = &server.workspace;
    workspace.write("out/price", "");
    server.call("display_open", json!({"shell": "wayland", "share": ["out"]}));
    server.call("type", json!({"text": "4711", "secret": true, "dry_run": true}));
    let args = json!(["-c", "echo $0 > out/price", "$$4711"]);
    server.call("launch", json!({"app": "sh", "args": args, "wait_for": "exit"}));
    server.call("trace_export", json!({"path": "price.yaml"}));

    workspace.write("out/price", "");
    let out = Output::of(workspace.command(&["test", "price.yaml"]).env("SECRET_1", "4711"));
    assert_eq!((out.code, workspace.read("out/price").as_str()), (Some(0), "$$4711\n"), "{out:?}");
    assert!(!workspace.read("price.yaml").contains("4711"));
}

#[test]
fn a_full_trace_drops_read_only_calls_first_and_never_exports_half_a_scenario() {
    let server = Server::start();
    server.call("display_open", json!({"shell": "wayland"}));
    server.fail("trace_export", json!({"path": "none.yaml"}), "not_found");
    server.call("clipboard_set", json!({"text": "first"}));
    let reads = vec![json!({"tool": "apps"}); 1000];
    for _ in 0..6 {
        server.call("batch", json!({"steps": reads}));
    }
    server.call("trace_export", json!({"path": "looks.yaml"}));
    assert_eq!(steps(&server.workspace.read("looks.yaml")), ["clipboard_set: first"]);

    for _ in 0..17 {
        server.call("clipboard_set", json!({"text": "x".repeat(1 << 20)}));
    }
    server.fail("trace_export", json!({"path": "full.yaml"}), "limit");
    server.call("trace_export", json!({"path": "full.html"}));
    assert!(server.workspace.read("full.html").contains("earlier calls were dropped"));
}
