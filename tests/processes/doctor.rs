//! `diorama doctor`.

use serde_json::{Value, json};

use crate::harness::{Output, Process, Server, TIMEOUT_MS, Workspace, eventually, require};

/// Runs the binary on a machine that finds the programs in the workspace's `bin` first, and has no other Wine.
pub fn run_without_installed_wine(workspace: &Workspace, args: &[&str]) -> Output {
    let installed = ["/usr/bin/wine", "/usr/bin/wine64"].into_iter().filter_map(|it| std::fs::canonicalize(it).ok());
    let installed: Vec<_> = installed.collect();
    let hidden: Vec<_> = installed.iter().flat_map(|it| ["--ro-bind", "/dev/null", it.to_str().unwrap()]).collect();
    let command = workspace.command(args);
    let command = workspace.wrapped(&["/usr/bin/env", &format!("PATH={}", workspace.path("bin").display())], &command);
    Output::of(&mut workspace.contained(&hidden, &command))
}

fn doctor(workspace: &Workspace, flags: &[&str]) -> Output {
    run_without_installed_wine(workspace, &[&["doctor", "--timeout-ms", &TIMEOUT_MS.to_string()], flags].concat())
}

/// The same, with one check of its report.
pub fn doctor_check(workspace: &Workspace, name: &str) -> (Output, Value) {
    let out = doctor(workspace, &["--json"]);
    let check = check(&serde_json::from_str(&out.stdout).unwrap(), name);
    (out, check)
}

#[track_caller]
fn check(report: &Value, name: &str) -> Value {
    let found = report["checks"].as_array().unwrap().iter().find(|check| check["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {report}")).clone()
}

#[test]
fn without_wine_or_a_sandbox_it_is_ready_for_linux_apps() {
    let workspace = Workspace::new();
    workspace.script("bin/bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    let out = doctor(&workspace, &[]);
    let report = out.success();
    assert!(report.contains("absent  bubblewrap") && report.contains("namespaces"), "{report}");
    assert!(report.contains("ok      display") && report.contains("ok      session bus"), "{report}");
    assert!(report.lines().last().unwrap().starts_with("Ready for Linux apps."), "{report}");
    assert!(out.stderr.starts_with("Typing into a window"), "{out:?}");
}

/// If the program does not start here, it uses a function that compositor/src/libraries/ does not list.
#[test]
fn without_its_libraries_it_starts_and_prints_one_line_that_installs_them() {
    let workspace = Workspace::new();
    let folder = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let files =
        ["libpixman-1.so.0", "libxkbcommon.so.0"].map(|it| std::fs::canonicalize(format!("{folder}/{it}")).unwrap());
    let hidden: Vec<_> = files.iter().flat_map(|it| ["--ro-bind", "/dev/null", it.to_str().unwrap()]).collect();
    let run = |arguments: &[&str]| Output::of(&mut workspace.contained(&hidden, &workspace.command(arguments)));

    let out = run(&["doctor"]);
    let lines: Vec<_> = out.stdout.lines().filter(|line| line.contains(" libpixman-1-0")).collect();
    assert!(out.code == Some(1) && lines.len() == 1, "{out:?}");
    assert!(
        lines[0].starts_with("apt-get update && apt-get install ") && lines[0].contains(" libxkbcommon0"),
        "{out:?}"
    );

    for arguments in [&["run", "true"][..], &["key", "F5"]] {
        let out = run(arguments);
        assert!(out.code != Some(0) && out.stderr.contains("apt-get install libpixman-1-0"), "{out:?}");
    }
}

#[test]
fn a_program_that_is_installed_and_does_not_work_makes_it_not_ready() {
    let only_version = r#"case $1 in *-version) echo 1.0;; *) echo 'no libfoo.so' >&2; exit 139;; esac"#;
    for (program, script, name, cause, fix) in [
        ("Xwayland", "echo 'no libfoo.so' >&2; exit 127", "Xwayland", "libfoo", "xwayland"),
        ("Xwayland", only_version, "display", "libfoo", "reinstall"),
        ("dbus-daemon", only_version, "session bus", "does not answer", "dbus-daemon"),
        ("wine", only_version, "windows program", "libfoo", "install them again"),
        ("wine", "echo 1.0", "windows program", "exit code 0", "install them again"),
    ] {
        let workspace = Workspace::new();
        workspace.script(&format!("bin/{program}"), script);
        let (out, check) = doctor_check(&workspace, name);
        assert!(out.code == Some(1) && check["ok"] == false, "{out:?}");
        assert!(check["detail"].as_str().unwrap().contains(cause), "{check}");
        assert!(check["fix"].as_str().unwrap().contains(fix), "{check}");
    }
}

#[test]
fn it_runs_a_windows_program_under_a_profile_that_allows_nothing_else() {
    require("wine", "wine");
    let server = Server::under("allow_tools = ['doctor']\nsandbox = true\ndry_run = true\nblock_apps = ['.']");
    let report = server.call("doctor", json!({}));
    let is_fault = |check: &&Value| check["ok"] == false && check["optional"] == false;
    assert_eq!(report["checks"].as_array().unwrap().iter().find(is_fault), None);
    assert!(report["ready"] == true && report["verdict"] == "Ready.", "{report}");
    assert_eq!(check(&report, "windows program")["ok"], true);
    assert_eq!(std::fs::read_dir(server.workspace.path("control")).unwrap().count(), 0);
    eventually("the end of its processes", || Process::below(server.pid()).is_empty().then_some(()));
}

#[test]
fn its_display_is_hidden_from_other_calls_and_goes_when_it_is_cancelled() {
    let workspace = Workspace::new();
    let marker = workspace.path("started");
    let script = format!(r#"[ $1 = --version ] && exit; echo "$HOME" > {}; exec sleep 1000"#, marker.display());
    workspace.script("bin/wine", &script);
    let path = format!("{}:/usr/bin:/bin", workspace.path("bin").display());
    let server = Server::start_with(workspace, |command| _ = command.env("PATH", path));
    let call = server.begin("doctor", json!({"timeout_ms": TIMEOUT_MS}));
    let home = eventually("Wine's start", || server.workspace.read("started").strip_suffix('\n').map(str::to_owned));
    let processes = Process::below(server.pid());

    assert_eq!(server.workspace.run(&["list", "--json"]).json()["displays"], json!([]));
    assert_eq!(server.call("display_open", json!({"shell": "wayland"}))["id"], "d1");
    assert_eq!(server.call("apps", json!({}))["apps"], json!([]));

    server.cancel(call);
    eventually("the end of its processes", || (!processes.iter().any(Process::is_running)).then_some(()));
    assert!(!std::path::Path::new(&home).exists());
    assert_eq!(std::fs::read_dir(server.workspace.path("control")).unwrap().count(), 1);
}
