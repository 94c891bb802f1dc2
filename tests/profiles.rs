//! What a profile lets an agent do, at every entry point.

use std::rc::Rc;

use image::Rgb;
use serde_json::json;

use crate::harness::{Server, TIMEOUT_MS, Workspace, require};

fn tools(server: &Server) -> Vec<String> {
    let list = server.request("tools/list", json!({}));
    list["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_tool_that_is_not_allowed_is_unlisted_and_denied_at_every_entry_point() {
    let server = Server::under(
        "\u{feff}allow = [\"read\", \"clipboard\"]\r\nallow_tools = [\"display_open\"]\r\ndeny_tools = [\"clipboard_set\", \"screenshot\"]\r\n",
    );
    let listed = tools(&server);
    let is_listed = |name: &str| listed.iter().any(|tool| tool == name);
    assert!(["batch", "display_open", "clipboard_get", "windows"].into_iter().all(is_listed));
    assert!(!["click", "display_close", "clipboard_set"].into_iter().any(is_listed));

    server.call("display_open", json!({"shell": "wayland"}));
    server.fail("clipboard_set", json!({"text": "x"}), "denied");
    let steps = json!([{"tool": "windows"}, {"tool": "clipboard_set", "args": {"text": "x"}}]);
    assert_eq!(server.fail("batch", json!({"steps": steps}), "denied")["results"], json!([]));
    server.fail("batch", json!({"steps": [{"tool": "windows"}], "screenshot": true}), "denied");
    server.fail("expect", json!({"screenshot": "shot.png", "update": true}), "denied");
    assert!(server.workspace.run(&["clipboard-set", "x", "--id", "d1"]).stderr.contains("[denied]"));
    assert_eq!(server.call("clipboard_get", json!({}))["text"], "");
}

#[test]
fn a_shared_display_keeps_its_openers_profile() {
    let workspace = Rc::new(Workspace::new());
    workspace.write("ask.toml", "ask = [\"clipboard_set\"]");
    let command = workspace.command(&["mcp", "--shared", "--profile", "ask.toml"]);
    let server = Server::spawn(workspace.clone(), command, json!({"elicitation": {}}));
    server.call("display_open", json!({"shell": "wayland"}));

    for (text, action) in [("approved", "accept"), ("declined", "decline")] {
        let call = server.begin("clipboard_set", json!({"text": text}));
        let question = server.receive(|message| message["method"] == "elicitation/create");
        assert_eq!(
            question["params"]["message"],
            format!("Allow the agent to put \"{text}\" on the clipboard on display d1?")
        );
        server.send(json!({"id": question["id"], "result": {"action": action, "content": {"allow": true}}}));
        assert_eq!(server.finish(call).is_error, action == "decline");
    }
    assert!(workspace.run(&["clipboard-set", "unasked"]).stderr.contains("[denied]"));
    assert_eq!(workspace.run(&["clipboard-get"]).stdout, "approved");

    let observer = Server::start_with(workspace, |command| {
        command.args(["--shared", "--profile", "observe"]);
    });
    observer.call("screenshot", json!({}));
    observer.fail("screenshot", json!({"path": "shot.png"}), "denied");
    observer.fail("batch", json!({"steps": [{"tool": "display_close"}]}), "denied");
}

#[test]
fn paths_bind_every_host_file_after_links_are_resolved() {
    let server = Server::under("paths = [\"~/work\"]");
    let workspace = &server.workspace;
    workspace.write("home/work/keep", "");
    std::os::unix::fs::symlink(workspace.root(), workspace.path("home/work/out")).unwrap();
    std::os::unix::fs::symlink(workspace.path("planted.png"), workspace.path("home/work/dangling.png")).unwrap();
    server.call("display_open", json!({"shell": "wayland"}));
    server.call("screenshot", json!({"path": "~/work/new/shot.png"}));

    for path in [
        "shot.png",
        "~/work/../shot.png",
        "~/work/out/shot.png",
        "~/work/dangling.png",
        "~/work/new/x/../../out/shot.png",
        "~/workshop/shot.png",
    ] {
        for (tool, name) in [
            ("screenshot", "path"),
            ("screenshot", "from"),
            ("read_text", "path"),
            ("click", "image"),
            ("expect", "screenshot"),
            ("trace_export", "path"),
            ("display_open", "home"),
            ("display_open", "cwd"),
            ("expect", "file"),
        ] {
            if !(["cwd", "file"].contains(&name) && path.starts_with('~')) {
                server.fail(tool, json!({name: path}), "denied");
            }
        }
        server.fail("files", json!({"path": "~", "copy_to": path}), "denied");
    }
    server.fail("display_open", json!({"home": "user"}), "denied");
    server.fail("display_open", json!({"cwd": "~/../.."}), "invalid_argument");
    assert!(!workspace.path("shot.png").exists() && !workspace.path("planted.png").exists());
}

#[test]
fn a_blocked_app_is_not_started_operated_or_seen() {
    require("xterm", "xterm");
    let server = Server::under("block_apps = [\"^vault\"]");
    server.fail("display_open", json!({"app": "/opt/Vault"}), "denied");
    server.workspace.write("terminal", "exec xterm -bg red -T Vault -e sh -c 'cat > typed'");
    server.call("display_open", json!({"app": "sh", "args": ["terminal"]}));
    let window = server.call("wait_for_window", json!({}))["window"].take();
    server.call("wait", json!({"idle_ms": 200}));

    server.fail("type", json!({"text": "secret\n"}), "denied");
    server.fail("click", json!({"x": 640, "y": 400}), "denied");
    for tool in ["screenshot", "read_text", "focus", "window_close"] {
        server.fail(tool, json!({"window": window["id"]}), "denied");
    }
    let screen = server.answer("screenshot", json!({})).image();
    assert!(screen[(640, 400)] == Rgb([0, 0, 0]) && screen.pixels().all(|pixel| *pixel != Rgb([255, 0, 0])));
    assert_eq!(server.workspace.read("typed"), "");
}

#[test]
fn a_blocked_app_that_another_started_keeps_its_output() {
    let workspace = Workspace::new();
    workspace.write("mine.toml", "block_apps = [\"^vault\"]\nwrite_files = false");
    workspace.script("vault", "echo hunter2; exit $1");
    workspace.run(&["open", "--json", "--shell", "wayland"]).json();
    let launched = workspace.run(&["launch", "--json", "--wait-for", "exit", "./vault"]).json();
    assert_eq!(launched["output"], "hunter2\n");
    let server = Server::start_with(workspace, |command| _ = command.args(["--shared", "--profile", "mine.toml"]));
    assert_eq!(server.call("apps", json!({}))["apps"][0]["output"], "");
    let error = server.fail("wait", json!({"output": ".+", "timeout_ms": 0}), "timeout");
    assert!(!error.to_string().contains("hunter2"), "{error}");
    server.fail("layout", json!({"action": "save", "name": "mine"}), "denied");

    server.workspace.run(&["launch", "./vault", "3"]).success();
    let error = server.fail("wait_for_window", json!({}), "launch_failed");
    assert!(error["exit_code"] == 3 && !error.to_string().contains("hunter2"), "{error}");
}

#[test]
fn approved_input_goes_to_no_other_window_than_the_one_asked_about() {
    require("foot", "foot");
    let workspace = Rc::new(Workspace::new());
    workspace.write("ask.toml", "ask = [\"input\"]");
    let command = workspace.command(&["mcp", "--profile", "ask.toml"]);
    let server = Server::spawn(workspace.clone(), command, json!({"elicitation": {}}));
    server.call("display_open", json!({"shell": "wayland"}));
    let launch = |file: &str| {
        let args = json!(["sh", "-c", format!("head -1 > {file}")]);
        server.call("launch", json!({"app": "foot", "args": args, "wait_for": "window"}));
    };
    let type_while = |text: &str, meanwhile: &dyn Fn()| {
        let call = server.begin("type", json!({"text": text, "timeout_ms": TIMEOUT_MS}));
        let question = server.receive(|message| message["method"] == "elicitation/create");
        meanwhile();
        server.send(json!({"id": question["id"], "result": {"action": "accept", "content": {"allow": true}}}));
        server.finish(call)
    };
    launch("first");
    assert!(type_while("for the first\n", &|| launch("second")).is_error);
    assert!(!type_while("for the second\n", &|| ()).is_error);
    server.call("wait", json!({"exit": "a2"}));
    assert_eq!(["first", "second"].map(|file| workspace.read(file)), ["", "for the second\n"]);
}

#[test]
fn a_dry_run_resolves_its_target_and_changes_nothing() {
    let server = Server::start();
    server.open_labels(&["Delete|Keep"]);
    let would = server.call("click", json!({"text": "Delete", "dry_run": true}));
    assert!(would["would"].as_str().unwrap().starts_with("click \"Delete\" at ("), "{would}");
    server.fail("click", json!({"text": "Absent", "dry_run": true, "timeout_ms": 0}), "not_found");
    let steps = json!([{"tool": "window_close", "args": {"window": "Labels"}}, {"tool": "display_close"}]);
    assert_eq!(
        server.call("batch", json!({"steps": steps, "dry_run": true}))["results"][0]["would"],
        "close w1 \"Labels\""
    );
    server.call("click", json!({"text": "Keep"}));
    assert_eq!(server.printed_up_to("Keep"), ["Keep 0.1 on Page 1"]);

    let dry_running = Server::under("dry_run = true");
    assert!(dry_running.call("display_open", json!({"dry_run": false}))["would"].is_string());
    assert_eq!(dry_running.call("display_list", json!({}))["displays"], json!([]));
}

#[test]
fn a_client_that_cannot_ask_is_denied() {
    let server = Server::under("ask = [\"display\"]");
    server.fail("display_open", json!({}), "denied");
    assert_eq!(server.call("display_list", json!({}))["displays"], json!([]));
}

#[test]
fn a_profile_with_a_mistake_stops_the_server_at_its_line() {
    let workspace = Workspace::new();
    for (mistake, cause) in [
        ("alow = []", "allow"),
        ("allow = [\"inputs\"]", "input"),
        ("deny_tools = [\"clik\"]", "`click`"),
        ("ask = [\"clipbord\"]", "`clipboard`"),
        ("block_apps = [\"(\"]", "not a regex"),
        ("sandbox = \"yes\"", "boolean"),
    ] {
        workspace.write("bad.toml", format!("# mine\n{mistake}\n"));
        let out = workspace.run(&["mcp", "--profile", "bad.toml"]);
        assert!(out.code == Some(2) && out.stderr.contains("bad.toml:2:") && out.stderr.contains(cause), "{out:?}");
    }
}
