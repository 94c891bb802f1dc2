//! `diorama mcp --tools core`, and its `help`.

use diorama_supervisor::operations;
use serde_json::{Value, json};

use crate::harness::{Server, TIMEOUT_MS, Workspace, require};
use crate::mcp::assert_plain;

fn server(flags: &[&str]) -> Server {
    let workspace = Workspace::new();
    workspace.write("limited.toml", "allow = ['read', 'display']\ndeny_tools = ['read_text', 'find_text']");
    Server::start_with(workspace, |command| _ = command.args(flags))
}

fn tools(server: &Server) -> Vec<Value> {
    serde_json::from_value(server.request("tools/list", json!({}))["tools"].take()).unwrap()
}

fn named<'a>(tools: &'a [Value], name: &str) -> Option<&'a Value> {
    tools.iter().find(|tool| tool["name"] == name)
}

fn help(server: &Server, arguments: Value) -> Value {
    let answer = server.finish(server.begin("help", arguments));
    assert!(!answer.is_error, "{answer:?}");
    answer.json
}

#[test]
fn the_core_list_is_small_and_a_part_of_the_full_one() {
    let (core_server, all) = (server(&["--tools", "core"]), tools(&server(&["--tools", "all"])));
    assert_eq!(all, tools(&server(&[])));
    let id = core_server.begin_request("tools/list", json!({}));
    let bytes = core_server.receive(|message| message["id"] == id).to_string().len();
    assert!(bytes <= 12_000, "{bytes} bytes");

    let core = tools(&core_server);
    let help = named(&core, "help").unwrap();
    assert_eq!(help["annotations"]["readOnlyHint"], true);
    assert_plain(&help["inputSchema"], "help");
    for operation in operations::all() {
        let (name, full) = (operation.name, named(&all, operation.name).unwrap());
        let Some(short) = named(&core, name) else {
            assert!(operation.everyday.is_empty() && help["description"].as_str().unwrap().contains(name), "{name}");
            continue;
        };
        assert!(operation.description.starts_with(short["description"].as_str().unwrap()), "{name}");
        assert_eq!(short["annotations"], full["annotations"], "{name}");
        let (short, full) = (&short["inputSchema"], &full["inputSchema"]);
        assert_plain(short, name);
        assert!(short.get("additionalProperties").is_none(), "{name}");
        assert_eq!(short["required"], full["required"], "{name}");
        let arguments = short["properties"].as_object().unwrap();
        assert_eq!(arguments.len(), operation.everyday.len(), "{name} lacks one of {:?}", operation.everyday);
        assert!(operation.arguments().all(|(it, _)| !operation.requires(it) || arguments.contains_key(it)), "{name}");
        for (argument, schema) in arguments {
            let full = &full["properties"][argument];
            assert_eq!((&schema["type"], &schema["enum"]), (&full["type"], &full["enum"]), "{name}.{argument}");
        }
    }
}

#[test]
fn a_form_is_filled_in_and_exported_with_only_what_is_listed() {
    require("zenity", "zenity");
    let server = server(&["--tools", "core"]);
    let core = tools(&server);
    let call = |tool: &str, arguments: Value| {
        let listed = &named(&core, tool).unwrap_or_else(|| panic!("{tool} is not listed"))["inputSchema"]["properties"];
        assert!(arguments.as_object().unwrap().keys().all(|name| listed.get(name).is_some()), "{tool} {arguments}");
        server.call(tool, arguments)
    };

    call("display_open", json!({"app": "zenity", "args": ["--forms", "--add-entry=Name", "--add-entry=City"]}));
    call("wait", json!({"text": "City", "timeout_ms": TIMEOUT_MS}));
    call("click", json!({"label": "Name"}));
    call("type", json!({"text": "Zoë"}));
    call("ui_action", json!({"label": "City", "value": "Oslo"}));
    call("expect", json!({"label": "Name", "value": "Zoë"}));
    assert!(call("ui_tree", json!({"role": "textbox"})).to_string().contains("Oslo"));
    call("batch", json!({"steps": [{"tool": "click", "args": {"text": "OK"}}]}));
    call("wait", json!({"exit": "a1"}));
    assert!(call("apps", json!({"tail": 1}))["apps"][0]["output"].as_str().unwrap().contains("Zoë|Oslo"));
    call("trace_export", json!({"path": "form.yaml"}));
    assert!(server.workspace.read("form.yaml").contains("Oslo"));
    assert_eq!(call("display_close", json!({}))["closed"], json!(["d1"]));
}

#[test]
fn what_is_not_listed_still_works() {
    for flags in [&["--tools", "core"][..], &["--tools", "core", "--shared"]] {
        let server = server(flags);
        let core = tools(&server);
        assert!(named(&core, "display_open").unwrap()["inputSchema"]["properties"].get("title").is_none());
        assert!(named(&core, "clipboard_set").is_none() && named(&core, "clipboard_get").is_none());

        assert_eq!(server.call("display_open", json!({"shell": "wayland", "title": "Mine"}))["title"], "Mine");
        server.call("batch", json!({"steps": [{"tool": "clipboard_set", "args": {"text": "reached"}}]}));
        assert_eq!(server.call("clipboard_get", json!({}))["text"], "reached");
        assert_eq!(help(&server, json!({"tool": "clipboard_get"}))["tool"], "clipboard_get");
    }
}

#[test]
fn help_gives_the_whole_reference_of_every_operation() {
    let server = server(&["--tools", "core"]);
    let schemas = server.workspace.run(&["schema", "--operations"]).json()["operations"].take();
    let page = server.workspace.run(&["reference"]).stdout;
    let overview = help(&server, json!({}));
    assert_eq!(help(&server, json!({"tool": "", "wait_for_previous": true})), overview);
    let lines = overview["operations"].as_object().unwrap();
    assert!(lines.keys().eq(schemas.as_object().unwrap().keys()), "{overview}");

    for (name, line) in lines {
        let (reference, schema) = (help(&server, json!({"tool": name})), &schemas[name]);
        assert!(schema["description"].as_str().unwrap().starts_with(line.as_str().unwrap()), "{name}");
        assert_eq!(reference["description"], schema["description"]);
        assert_eq!(reference["arguments"], schema["arguments"]);
        let fields = reference["reply"].as_array().unwrap();
        assert_eq!(fields.len(), schema["reply"]["properties"].as_object().map_or(0, |it| it.len()), "{name}");
        assert!(fields.iter().all(|field| page.contains(field.as_str().unwrap())), "{name}");
    }
    server.fail_saying("help", json!({"tool": "clik"}), "invalid_argument", "Did you mean `click`?");
    server.fail_saying("help", json!({"tools": "click"}), "invalid_argument", "Did you mean `tool`?");
    server.fail_saying("help", json!({"tool": ["click"]}), "invalid_argument", "must be text");
    assert!(!server.workspace.path("control").exists());
}

#[test]
fn a_profile_holds_for_the_core_list_for_help_and_for_what_is_not_listed() {
    let server = server(&["--tools", "core", "--profile", "limited.toml"]);
    let (core, overview) = (tools(&server), help(&server, json!({})));
    let offered = named(&core, "help").unwrap()["description"].as_str().unwrap();
    assert!(named(&core, "screenshot").is_some() && overview["operations"].get("screenshot").is_some());
    assert!(offered.contains("find_image"), "{offered}");

    server.call("display_open", json!({"shell": "wayland"}));
    for denied in ["click", "read_text", "find_text", "clipboard_set"] {
        assert!(named(&core, denied).is_none() && overview["operations"].get(denied).is_none(), "{denied}");
        assert!(!offered.contains(denied), "{offered}");
        server.fail("help", json!({"tool": denied}), "denied");
        let arguments = if denied == "read_text" { json!({}) } else { json!({"text": "A"}) };
        server.fail(denied, arguments.clone(), "denied");
        server.fail("batch", json!({"steps": [{"tool": denied, "args": arguments}]}), "denied");
    }
}
