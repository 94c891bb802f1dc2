//! What apps inherit, and what they do not.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Account, Server, Workspace};

fn environment(server: &Server, display: &Value) -> BTreeMap<String, String> {
    let pair = |line: &str| line.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
    server.shell(display, "env").lines().filter_map(pair).collect()
}

/// A server whose variables all lead to a desktop that is only a folder of the test's.
fn on_a_desktop() -> Server {
    let workspace = Workspace::new();
    workspace.write("host/pulse/native", "");
    let host = workspace.path("host").display().to_string();
    Server::start_with(workspace, |command| {
        let names = [
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "XAUTHORITY",
            "XDG_RUNTIME_DIR",
            "SWAYSOCK",
            "WINEPREFIX",
            "XDG_CONFIG_HOME",
        ];
        command.envs(names.map(|name| (name, &host))).env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={host}/bus"));
        command.env("GDK_BACKEND", "broadway").env("NO_AT_BRIDGE", "1").env("LANG", "xx_XX.UTF-8").env("OWN", "mine");
        command.env("ATSPI_DBUS_IMPLEMENTATION", "dbus-broker");
    })
}

#[test]
fn a_server_with_an_empty_environment_shows_a_window_and_has_utf8() {
    let server = Account::Ordinary.serve(Workspace::new(), |command| {
        let control = command.get_current_dir().unwrap().join("control");
        command.env_clear().env("DIORAMA_CONTROL_DIR", control);
    });
    let display = server.call("display_open", json!({"app": "xterm", "args": ["-T", "empty", "-e", "cat"]}));
    assert_eq!(server.call("wait_for_window", json!({"pattern": "empty"}))["window"]["pid"], display["app"]["pid"]);
    assert_eq!(server.shell(&display, "locale charmap"), "UTF-8\n");
    assert_ne!(server.shell(&display, "id -u"), "0\n");
}

#[test]
fn nothing_that_leads_to_the_hosts_desktop_is_inherited() {
    let server = on_a_desktop();
    let display = server.call("display_open", json!({"app": "zenity", "args": ["--info", "--title", "ours"]}));
    server.call("wait_for_window", json!({"pattern": "ours"}));
    let env = environment(&server, &display);
    let host = server.workspace.path("host").display().to_string();
    assert_eq!(env.iter().find(|(_, value)| value.contains(&host)), None);
    assert!(!env.contains_key("GDK_BACKEND") && !env.contains_key("NO_AT_BRIDGE"));
    assert_eq!(
        [&env["OWN"], &env["LANG"], &env["DIORAMA_DISPLAY"]],
        ["mine", "C.UTF-8", display["id"].as_str().unwrap()]
    );
    assert_eq!(env["HOME"], display["home"]);
    assert_eq!(env["ATSPI_DBUS_IMPLEMENTATION"], "dbus-daemon");
    assert!(!Path::new(env["PULSE_SERVER"].trim_start_matches("unix:")).exists());
}

#[test]
fn an_empty_java_variable_gives_a_launcher_script_the_home() {
    let server = Server::start();
    let display = server.call("display_open", json!({"env": {"JAVA_TOOL_OPTIONS": ""}}));
    let options = &environment(&server, &display)["JAVA_TOOL_OPTIONS"];
    assert_eq!(options.trim(), format!("-Duser.home='{}'", display["home"].as_str().unwrap()));
}

#[test]
fn the_caller_can_ask_for_sound_the_real_home_one_shell_and_any_variable() {
    let server = on_a_desktop();
    let arguments = json!({"audio": true, "home": "user", "shell": "wayland", "env": {"GDK_BACKEND": "mine"}});
    let env = environment(&server, &server.call("display_open", arguments));
    let path = |name| server.workspace.path(name).display().to_string();
    assert_eq!(env["PULSE_SERVER"], format!("unix:{}", path("host/pulse/native")));
    assert_eq!([&env["HOME"], &env["WINEPREFIX"], &env["GDK_BACKEND"]], [&path("home"), &path("host"), "mine"]);
    assert!(!env.contains_key("DISPLAY"));
    server.fail("launch", json!({"app": "xterm", "shell": "x11"}), "invalid_argument");
}

#[test]
fn the_bus_starts_accessibility_and_neither_portals_nor_keyrings() {
    let workspace = Workspace::new();
    for name in ["org.freedesktop.portal.Desktop", "org.freedesktop.secrets", "org.example.Editor"] {
        workspace.write(
            &format!("data/dbus-1/services/{name}.service"),
            format!("[D-BUS Service]\nName={name}\nExec=/bin/true\n"),
        );
    }
    let data = format!("{}:/usr/share", workspace.path("data").display());
    let server = Server::start_with(workspace, |command| _ = command.env("XDG_DATA_DIRS", data));
    let display = server.call("display_open", json!({"shell": "wayland"}));
    let ask = |words: &str| server.shell(&display, &format!("dbus-send --session --print-reply {words}"));
    let names = ask("--dest=org.freedesktop.DBus / org.freedesktop.DBus.ListActivatableNames");
    assert!(names.contains("org.example.Editor") && !names.contains("portal") && !names.contains("secrets"), "{names}");
    let address = ask("--dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress");
    assert!(address.contains(display["env"]["XDG_RUNTIME_DIR"].as_str().unwrap()), "{address}");
}
