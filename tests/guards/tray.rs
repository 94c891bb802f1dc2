//! `tray` reaches an app without the seat, and so must not get round what guards the seat.

use serde_json::{Value, json};

use crate::harness::{PYTHON, Server, Workspace, repository};

#[test]
fn every_profile_guards_the_tray() {
    for script in [["tray_qt.py", "Sync"], ["tray_gtk.py", "status-icon"]] {
        let workspace = std::rc::Rc::new(Workspace::new());
        let owner = Server::start_with(workspace.clone(), |command| _ = command.arg("--shared"));
        let args = json!([repository("tests/apps").join(script[0]), script[1]]);
        owner.call("display_open", json!({"app": PYTHON, "args": args, "shell": "x11", "opengl": false}));
        let would = owner.call("tray", json!({"name": "Sync", "menu": "Leave", "dry_run": true}));
        assert_eq!(would["would"], "choose \"Leave\" from the menu of the tray icon \"Sync\"");
        let under = |profile: &str, arguments: Value| {
            workspace.write("profile.toml", profile);
            let flags = ["--shared", "--profile", "profile.toml"];
            let agent = Server::start_with(workspace.clone(), |command| _ = command.args(flags));
            agent.finish(agent.begin("tray", arguments)).json.to_string()
        };
        for (profile, says) in [
            ("block_apps = ['tray_']", "blocks the app"),
            ("block_apps = ['^Sync$']", "blocks the app"),
            ("deny_tools = ['tray']", "does not allow tray"),
            ("ask = ['input']", "cannot ask"),
            ("sandbox = true", "demands a sandbox"),
            ("dry_run = true", "would"),
        ] {
            let said = under(profile, json!({"menu": "Leave"}));
            assert!(said.contains(says), "{profile}: {said}");
        }
        let listing = under("block_apps = ['tray_']", json!({}));
        assert!(listing.contains("blocks its app") && !listing.contains("Sync") && !listing.contains("Leave"));
        owner.call("tray", json!({"menu": "Open folder"}));
        owner.call("wait", json!({"output": "Sync: Open folder"}));
        owner.call("expect", json!({"running": true}));
    }
}
