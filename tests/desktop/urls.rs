use serde_json::json;

use super::{open, request, run};
use crate::harness::{Server, Workspace, require};

const URL: &str = "https://example.invalid/a?b=1&c=2";

#[test]
fn a_request_to_open_a_url_becomes_an_event() {
    require("gio", "libglib2.0-bin");
    require("xdg-open", "xdg-utils");
    for sandbox in [false, true] {
        let server = open(sandbox, json!({}));
        let commands = ["xdg-open", "/usr/bin/xdg-open", "gio open"].map(|program| format!("{program} '{URL}'"));
        for command in commands.into_iter().chain(["webbrowser", "qt"].map(|way| request(way, URL))) {
            assert_eq!(run(&server, &command)["urls"], json!([URL]), "{command}");
        }
    }
}

#[test]
fn wine_opens_no_browser() {
    let server = open(false, json!({}));
    let reply = server.call("launch", json!({"app": "wine", "args": ["winebrowser", URL], "wait_for": "exit"}));
    assert_eq!(reply["urls"], json!([URL]), "{reply}");
}

#[test]
fn the_users_own_browser_starts_only_if_the_caller_names_it() {
    let workspace = Workspace::new();
    workspace.script("browser", &format!("echo \"$1\" >> '{}'", workspace.path("started").display()));
    let browser = workspace.path("browser");
    let entry = format!("[Desktop Entry]\nType=Application\nName=Mine\nExec={} %u\n", browser.display());
    workspace.write("home/.local/share/applications/mine.desktop", entry);
    let defaults = "[Default Applications]\nx-scheme-handler/https=mine.desktop\ntext/plain=mine.desktop\n";
    workspace.write("home/.config/mimeapps.list", defaults);
    let file = workspace.write("notes.txt", "words");
    let server = Server::start_with(workspace, |command| _ = command.env("BROWSER", &browser));
    server.call("display_open", json!({"home": "user", "shell": "wayland"}));
    for command in [format!("xdg-open '{URL}'"), format!("gio open '{URL}'"), request("webbrowser", URL)] {
        assert_eq!(run(&server, &command)["urls"], json!([URL]), "{command}");
    }
    assert_eq!(server.workspace.read("started"), "");

    assert!(run(&server, &format!("xdg-open '{}'", file.display())).get("urls").is_none());
    server.call("launch", json!({"app": "xdg-open", "args": [URL], "env": {"BROWSER": browser}, "wait_for": "exit"}));
    assert_eq!(server.workspace.read("started"), format!("{}\n{URL}\n", file.display()));
}
