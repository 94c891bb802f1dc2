//! Wine's architectures, prefixes, prompts and wineserver.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::doctor::doctor_check;
use crate::harness::{Output, Process, Server, Workspace, eventually, repository, require};

fn server_with_installer() -> Server {
    require("makensis", "nsis");
    let server = Server::start();
    let output = format!("-XOutFile {}", server.workspace.path("setup.exe").display());
    Output::of(Command::new("makensis").arg(output).arg(repository("tests/processes/handover.nsi"))).success();
    server
}

#[test]
fn a_32_bit_installer_with_only_64_bit_wine_names_the_package() {
    let server = server_with_installer();
    server.workspace.script("bin/wine", "exit 0");
    server.workspace.write("lib/wine/x86_64-windows/ntdll.dll", "");
    let arguments = json!({"app": server.workspace.path("bin/wine"), "args": ["setup.exe"], "shell": "wayland"});
    server.fail_saying("display_open", arguments.clone(), "launch_failed", "wine32");
    assert_eq!(doctor_check(&server.workspace, "wine32").1["ok"], false);

    server.workspace.write("lib/wine/i386-windows/ntdll.dll", "");
    server.call("display_open", arguments);
    assert_eq!(doctor_check(&server.workspace, "wine32").1["ok"], true);
}

/// Debian's Wine never prompts, so this checks the overrides that any Wine would get.
#[test]
fn mono_and_gecko_are_not_offered_unless_the_users_overrides_ask() {
    let server = Server::start();
    server.workspace.script("bin/wine", r#"printf %s "$WINEDLLOVERRIDES""#);
    server.call("display_open", json!({"shell": "wayland"}));
    let dlls =
        |env: Value| server.call("launch", json!({"app": "bin/wine", "env": env, "wait_for": "exit"}))["output"].take();
    assert_eq!(dlls(json!({})), "control.exe=;winemenubuilder.exe=");
    assert_eq!(dlls(json!({"WINEDLLOVERRIDES": "MSCOREE=b;d3d9=n"})), "mshtml=;winemenubuilder.exe=;MSCOREE=b;d3d9=n");
    assert_eq!(dlls(json!({"WINEDLLOVERRIDES": "control.exe=b"})), "winemenubuilder.exe=;control.exe=b");
}

#[test]
fn an_installer_that_hands_over_is_followed_and_its_prefix_is_its_own() {
    require("wine", "wine");
    let server = server_with_installer();
    let display = server.call("display_open", json!({"app": "setup.exe", "home": "kept", "opengl": false}));
    assert_eq!(display["app"]["command"], "wine setup.exe");
    server.call("wait_for_window", json!({"pattern": "Handover"}));
    let app = eventually("the first process's exit", || {
        Some(server.call("apps", json!({}))["apps"][0].take()).filter(|app| app["exit_code"] == 0)
    });
    assert_eq!(app["running"], true);

    let intruder = json!({"app": "wine", "args": ["cmd"], "home": "kept", "shell": "wayland"});
    server.fail_saying("display_open", intruder, "launch_failed", "It runs ");

    // A second program keeps Wine's services, which the first app started, alive beyond that app's end.
    server.call("launch", json!({"app": "wine", "args": ["notepad"], "wait_for": "window"}));
    server.call("key", json!({"window": "Handover", "combo": "Return"}));
    server.call("wait", json!({"exit": "a1"}));
    assert_eq!(server.call("apps", json!({"app": "a2"}))["apps"][0]["running"], true);
    let files = server.call("files", json!({}));
    let paths: Vec<&Value> = files["changes"].as_array().unwrap().iter().map(|change| &change["path"]).collect();
    assert!(paths.contains(&&json!(".wine/drive_c/handover.txt")) && paths.len() < 10, "{files}");
    server.call("display_close", json!({}));
    assert!(server.workspace.read("kept/.wine/user.reg").contains(r#""State"="installed""#));

    server.call("display_open", json!({"shell": "wayland"}));
    let query = json!({"app": "wine", "args": ["reg", "query", r"HKCU\Software"], "wait_for": "exit"});
    let keys = server.call("launch", query)["output"].to_string();
    assert!(keys.contains("Microsoft") && !keys.contains("Handover"), "{keys}");
}

/// Debian 13's Wine aborts on any `TMPDIR` where `/run/user/UID` is missing.
#[test]
fn wine_runs_whoever_sets_tmpdir_and_leaves_no_socket_folder() {
    require("wine", "wine");
    let workspace = Workspace::new();
    let tmpdir = workspace.path("home");
    let server = Server::start_with(workspace, |command| _ = command.env("TMPDIR", &tmpdir));
    let echo = json!({"app": "wine", "args": ["cmd", "/c", "echo started"], "wait_for": "exit"});
    let mut echo_with_tmpdir = echo.clone();
    echo_with_tmpdir["env"] = json!({"TMPDIR": "/tmp"});
    let run = |launch: &Value| {
        let reply = server.call("launch", launch.clone());
        assert!(reply["output"].as_str().unwrap().contains("started"), "{reply}");
        assert!(!reply["output"].as_str().unwrap().contains("created the configuration"), "no template: {reply}");
    };

    let display = server.call("display_open", json!({"shell": "wayland"}));
    run(&echo);
    // Wine's socket is in the working folder of the server that a script's Wine has started.
    server.shell(&display, "wineserver -w; wineserver -p; \"$(command -v wine)\" cmd /c exit");
    let wineserver = Process::below(server.pid()).into_iter().find(|it| it.name.starts_with("wineserver")).unwrap();
    let sockets = std::fs::read_link(format!("/proc/{}/cwd", wineserver.pid)).unwrap();
    server.call("display_close", json!({}));
    assert!(sockets.starts_with("/run/user") || !sockets.parent().unwrap().exists(), "{sockets:?} is left");

    server.call("display_open", json!({"shell": "wayland", "sandbox": true, "home": "kept"}));
    run(&echo_with_tmpdir);
    server.call("display_close", json!({}));

    let mut command = server.workspace.command(&["run", "--", "sh", "-c", "wine cmd /c echo started"]);
    command.env("TMPDIR", &tmpdir).env("WINEPREFIX", server.workspace.path("kept/.wine"));
    assert_eq!(Output::of(&mut command).success().trim(), "started");
}

#[test]
fn an_idle_wineserver_is_waited_for_and_a_persistent_one_is_refused() {
    require("wine", "wine");
    let workspace = Workspace::new();
    let outside = |script: &str| {
        let mut command = Command::new("sh");
        command.args(["-ec", script]).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        // Wine's services would hold a pipe open, and so hide that they outlive the command.
        command.env("HOME", workspace.path("home")).stdout(Stdio::null()).stderr(Stdio::null());
        assert!(command.env("WINEDLLOVERRIDES", "mscoree,mshtml=").status().unwrap().success(), "{script}");
    };
    let run = || workspace.run(&["run", "--", "wine", "cmd", "/c", "echo started"]);

    // This copies the template, where Wine would take many times as long to make the prefix.
    workspace.run(&["run", "--home", "./home", "--shell", "wayland", "--", "wine", "--version"]).success();
    assert!(workspace.path("home/.wine/system.reg").exists());

    outside("wine wineboot --init");
    assert_eq!(run().success().trim(), "started");

    outside("wineserver -p");
    let refused = run();
    outside("wineserver -k");
    assert!(refused.stderr.contains("wineserver -k"), "{refused:?}");
}
