//! A confined caller on displays that others have opened.

use serde_json::json;

use crate::harness::{Server, Workspace};

#[test]
fn a_confined_caller_operates_only_displays_that_it_could_have_opened() {
    let (workspace, elsewhere) = (Workspace::new(), Workspace::new());
    workspace.write("inside/file", "");
    let server = Server::start_with(workspace, |command| _ = command.args(["--shared", "--profile", "confined"]));
    for (mut opening, is_allowed) in [
        (json!({}), false),
        (json!({"sandbox": true, "network": true}), false),
        (json!({"sandbox": true, "audio": true}), false),
        (json!({"sandbox": true, "share_ro": [elsewhere.root()]}), false),
        (json!({"sandbox": true, "home": elsewhere.path("home")}), false),
        (json!({"sandbox": true, "share": ["inside"]}), true),
    ] {
        opening["shell"] = "wayland".into();
        server.workspace.run(&["call", "display_open", &opening.to_string()]).success();
        server.call("screenshot", json!({}));
        for (tool, arguments) in [
            ("launch", json!({"app": "true"})),
            ("click", json!({"x": 1, "y": 1})),
            ("display_set", json!({"frozen": false})),
            ("files", json!({})),
            ("trace_export", json!({"path": "trace.yaml"})),
        ] {
            let answer = server.finish(server.begin(tool, arguments));
            assert_eq!(answer.json["error"]["code"] == "denied", !is_allowed, "{opening}: {answer:?}");
            assert_eq!(answer.is_error, !is_allowed);
        }
        let closing = server.finish(server.begin("display_close", json!({"all": true})));
        assert_eq!(closing.json["error"]["code"] == "denied", !is_allowed, "{opening}: {closing:?}");
        if !is_allowed {
            server.workspace.run(&["close"]).success();
        }
    }

    // The user's display is no obstacle to steps and rules that are meant for a new one.
    server.workspace.run(&["open", "--shell", "wayland"]).success();
    let rules = json!([{"window": "x", "steps": [{"tool": "key", "args": {"combo": "a"}}]}]);
    let opening = json!({"tool": "display_open", "args": {"shell": "wayland", "rules": rules}});
    server.call("batch", json!({"steps": [opening, {"tool": "launch", "args": {"app": "true"}}]}));
}
