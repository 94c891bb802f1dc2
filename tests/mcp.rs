//! The protocol side of `diorama mcp`.

use std::process::Command;
use std::rc::Rc;

use serde_json::{Value, json};

use crate::harness::{Output, Server, Workspace, python_tool, repository, require};

/// Fails on anything in a schema that some client refuses.
pub fn assert_plain(schema: &Value, at: &str) {
    let schema = schema.as_object().unwrap_or_else(|| panic!("{at} is no object"));
    for keyword in ["$ref", "$defs", "$schema", "anyOf", "oneOf", "allOf", "format"] {
        assert!(!schema.contains_key(keyword), "{at} has {keyword}");
    }
    assert!(schema["type"].is_string(), "{at} needs one type");
    if schema["type"] == "array" {
        assert_plain(&schema["items"], at);
    }
    schema.get("additionalProperties").inspect(|inner| assert_plain(inner, at));
    for (name, inner) in schema.get("properties").and_then(Value::as_object).into_iter().flatten() {
        assert_plain(inner, &format!("{at}.{name}"));
    }
}

#[test]
fn the_tool_list_suits_every_client_and_starts_nothing() {
    let server = Server::start();
    let list = server.request("tools/list", json!({}));
    let tools = list["tools"].as_array().unwrap();
    assert!(tools.len() <= 36 && list.to_string().len() <= 48_000, "{} bytes", list.to_string().len());
    for tool in tools {
        let name = tool["name"].as_str().unwrap();
        assert!(tool.to_string().len() <= 4000, "{name} has {} bytes", tool.to_string().len());
        assert!(tool["description"].as_str().unwrap().len() > 20 && tool.get("outputSchema").is_none(), "{name}");
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{name} lacks {hint}");
        }
        assert_plain(&tool["inputSchema"], name);
    }
    assert!(!server.workspace.path("control").exists());
}

#[test]
fn the_reference_page_is_current() {
    let written = std::fs::read_to_string(repository("docs/reference.md")).unwrap();
    assert!(Workspace::new().run(&["reference"]).stdout == written, "run: diorama reference > docs/reference.md");
}

#[test]
fn a_long_call_reports_progress_and_can_be_cancelled() {
    let server = Server::start();
    let call = json!({"name": "wait", "arguments": {"ms": 3_000_000}, "_meta": {"progressToken": "p"}});
    let id = server.begin_request("tools/call", call);
    let progress = server.receive(|message| message["method"] == "notifications/progress");
    assert_eq!(progress["params"]["progressToken"], "p");
    server.cancel(id);
    assert_eq!(server.call("display_list", json!({})), json!({"displays": []}));
}

fn drive_with_the_official_client(lifecycle: &str) {
    require("xterm", "xterm");
    let workspace = Workspace::new();
    workspace.write("ask.toml", "ask = [\"type\"]");
    let client = [python_tool("python"), repository("tests/apps/official_client.py")];
    let client = client.each_ref().map(|path| path.to_str().unwrap());

    let seen = Output::of(&mut workspace.wrapped(&client, &workspace.command(&[lifecycle, "ask.toml"]))).json();
    assert_eq!(workspace.read("typed"), "one\ntwö\n");
    assert!(seen["tools"].as_array().unwrap().contains(&json!("click")));
    assert_eq!(seen["image"], "image/png");
    assert_eq!(seen["refused"]["error"]["code"], "denied");
    let questions = seen["questions"].as_array().unwrap();
    assert_eq!(questions.len(), 3, "{questions:?}");
    assert!(questions[2].as_str().unwrap().starts_with("Allow the agent to type \"twö\\n\" in w1"), "{questions:?}");
}

#[test]
fn the_official_client_works_and_is_asked_with_a_handshake() {
    drive_with_the_official_client("legacy");
}

#[test]
fn the_official_client_works_and_is_asked_without_a_handshake() {
    drive_with_the_official_client("2026-07-28");
}

#[test]
fn the_installed_skill_passes_the_validator() {
    let workspace = Workspace::new();
    workspace.run(&["install"]).success();
    let skill = workspace.path("home/.agents/skills/diorama");
    Output::of(Command::new(python_tool("agentskills")).arg("validate").arg(skill)).success();
}

#[test]
fn only_an_accepted_form_with_allow_true_approves() {
    for flags in [&["mcp", "--profile", "ask.toml"][..], &["mcp", "--profile", "ask.toml", "--shared"]] {
        let workspace = Rc::new(Workspace::new());
        workspace.write("ask.toml", "ask = [\"clipboard_set\"]");
        let server = Server::spawn(workspace.clone(), workspace.command(flags), json!({"elicitation": {}}));
        server.call("display_open", json!({"shell": "wayland"}));
        for (answer, is_approved) in [
            (r#""id":ID,"result":{"action":"accept","content":{"allow":true}}"#, true),
            (r#""id":ID,"result":{"action":"accept","content":{"allow":false}}"#, false),
            (r#""id":ID,"result":{"action":"accept","content":{"allow":"true"}}"#, false),
            (r#""id":ID,"result":{"action":"accept","content":{}}"#, false),
            (r#""id":ID,"result":{"action":"accept"}"#, false),
            (r#""id":ID,"result":{"action":"decline","content":{"allow":true}}"#, false),
            (r#""result":{"action":"accept","content":{"allow":true,"note":"\ud83d"}},"id":ID"#, false),
            (r#""id":ID,"result":7"#, false),
            (r#""id":ID,"error":"no""#, false),
            (r#""id":ID"#, false),
            (r#""id":null,"error":{"code":-32700,"message":"Parse error"}"#, false),
        ] {
            let call = server.begin("clipboard_set", json!({"text": is_approved}));
            let question = server.receive(|message| message["method"] == "elicitation/create");
            let form = &question["params"]["requestedSchema"];
            assert_eq!(
                (&form["required"], &form["properties"]["allow"]["type"]),
                (&json!(["allow"]), &json!("boolean"))
            );
            server.send_line(&format!(r#"{{"jsonrpc":"2.0",{}}}"#, answer.replace("ID", &question["id"].to_string())));
            assert_eq!(server.finish(call).json["error"]["code"] == "denied", !is_approved, "{answer}");
            assert_eq!(server.call("clipboard_get", json!({}))["text"], "true", "{answer}");
        }
    }
}

#[test]
fn the_argument_that_gemini_adds_is_ignored_over_mcp_only() {
    let server = Server::start();
    let step =
        json!({"tool": "clipboard_set", "args": {"text": "set", "wait_for_previous": true}, "wait_for_previous": true});
    let rules = json!([{"window": "Update", "steps": [step]}]);
    server.call("display_open", json!({"shell": "wayland", "rules": rules, "wait_for_previous": false}));
    server.call("batch", json!({"steps": [step], "wait_for_previous": true}));
    assert_eq!(server.call("clipboard_get", json!({"wait_for_previous": true}))["text"], "set");

    server.workspace.write("a.yaml", "steps:\n  - windows: {wait_for_previous: true}");
    let steps = json!([step]).to_string();
    for command in [&["test", "a.yaml"][..], &["windows", "--wait-for-previous"], &["batch", &steps, "--id", "d1"]] {
        let out = server.workspace.run(command);
        assert!(out.code != Some(0) && (out.stdout + &out.stderr).contains("previous"), "{command:?}");
    }
}
