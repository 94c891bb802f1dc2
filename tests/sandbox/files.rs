//! The `files` operation.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::harness::{Account, Server, Workspace};

#[test]
fn changes_are_listed_and_results_copied_out() {
    let server = Server::start();
    for name in ["kept/same", "kept/changed", "kept/old/removed"] {
        server.workspace.write(name, "four");
    }
    let display = server.call("display_open", json!({"sandbox": true, "shell": "wayland", "home": "kept"}));
    let forge_time = "touch -r changed /tmp/time; printf FOUR > changed; touch -r /tmp/time changed";
    server.shell(
        &display,
        &format!("cd; {forge_time}; rm -r old; mkdir -p new/é; echo a > new/é/file; chmod 4755 new/é/file"),
    );
    let expected = json!([
        {"path": "changed", "change": "changed", "size": 4},
        {"path": "new/é/file", "change": "added", "size": 2},
        {"path": "old/removed", "change": "removed", "size": 4},
    ]);
    assert_eq!(server.call("files", json!({}))["changes"], expected);
    assert_eq!(server.call("files", json!({"path": "~/old"}))["changes"], json!([expected[2]]));

    server.call("files", json!({"path": "new", "copy_to": "out/folder"}));
    server.call("files", json!({"path": "same", "copy_to": "out/one.txt"}));
    assert_eq!(["out/folder/é/file", "out/one.txt"].map(|name| server.workspace.read(name)), ["a\n", "four"]);
    let mode = server.workspace.path("out/folder/é/file").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o4100, 0o100);

    server.fail("files", json!({"path": "missing"}), "not_found");
    for arguments in [
        json!({"path": "../x"}),
        json!({"path": "/x"}),
        json!({"copy_to": "x"}),
        json!({"path": "same", "copy_to": "out"}),
    ] {
        server.fail("files", arguments, "invalid_argument");
    }
    server.shell(&display, "cd; truncate -s 1T huge; mkdir many; cd many; touch $(seq 400)");
    server.fail("files", json!({"path": "huge", "copy_to": "huge"}), "limit");
    assert_eq!(server.call("files", json!({"path": "many"}))["more"], 100);
}

#[test]
fn a_planted_link_never_leads_out_of_the_home() {
    for account in [Account::Own, Account::Ordinary] {
        let workspace = Workspace::new();
        let secret = workspace.write("outside/secret", "secret");
        workspace.write("shared/marker", "");
        let server = account.serve(workspace, |_| {});
        let display = server.call("display_open", json!({"sandbox": true, "shell": "wayland", "share": ["shared"]}));
        let plant = format!("ln -s {} file; ln -s {} folder", secret.display(), secret.parent().unwrap().display());
        server.shell(&display, &format!("cd shared; {plant}; cd; {plant}; mkfifo pipe; echo mine > result"));

        let listed = server.call("files", json!({}))["changes"].take();
        let paths: Vec<_> = listed.as_array().unwrap().iter().map(|change| &change["path"]).collect();
        assert_eq!(paths, ["file", "folder", "result"]);
        for path in ["file", "folder", "folder/secret"] {
            server.fail("files", json!({"path": path, "copy_to": "copy"}), "denied");
        }
        server.fail("files", json!({"path": "pipe", "copy_to": "copy"}), "invalid_argument");
        let copied = server.call("files", json!({"path": "~", "copy_to": "copy"}))["copied"].take();
        assert_eq!(copied, json!({"files": 1, "bytes": 5, "skipped": 3}));

        server.fail("files", json!({"path": "result", "copy_to": "shared/folder/secret"}), "denied");
        server.call("files", json!({"path": "result", "copy_to": "shared/file"}));
        server.call("display_close", json!({}));
        assert_eq!(["shared/file", "outside/secret"].map(|name| server.workspace.read(name)), ["mine\n", "secret"]);
    }
}

#[test]
fn nothing_is_written_through_a_link_in_a_share() {
    let server = Server::start();
    let workspace = &server.workspace;
    workspace.write("outside/kept", "kept");
    workspace.write("shared/marker", "");
    let plant = "cd shared; for name in shot.png trace.html output.log; do ln -sf ../outside/kept $name; done";
    let display = server.call("display_open", json!({"sandbox": true, "shell": "wayland", "share": ["shared"]}));
    server.shell(&display, &format!("{plant}; ln -s ../outside folder"));
    server.call("screenshot", json!({"path": "shared/shot.png"}));
    server.call("trace_export", json!({"path": "shared/trace.html"}));
    server.call("screenshot", json!({"path": "shared/new/../../beside.png"}));
    server.call("display_close", json!({}));
    server.call("display_open", json!({"shell": "wayland"}));
    server.fail("screenshot", json!({"path": "shared/folder/kept"}), "denied");
    assert!(workspace.read("shared/trace.html").contains("<html") && workspace.read("beside.png").contains("PNG"));

    let script = format!("{plant}; exit 3");
    let flags = ["run", "--shell", "wayland", "--sandbox", "--share", "shared", "--report", "shared"];
    let out = workspace.run(&[&flags[..], &["sh", "-c", &script]].concat());
    assert!(out.code == Some(3) && workspace.read("shared/output.log").contains("exit code 3"), "{out:?}");
    assert_eq!(workspace.read("outside/kept"), "kept");
}

#[test]
fn a_copied_folder_stays_inside_its_destination() {
    let server = Server::start();
    let kept = server.workspace.write("outside/kept", "kept");
    server.workspace.write("results/marker", "");
    std::os::unix::fs::symlink(kept.parent().unwrap(), server.workspace.path("results/link")).unwrap();
    let display = server.call("display_open", json!({"shell": "wayland"}));
    server.shell(&display, "cd; mkdir -p out/link; echo mine > out/link/kept");
    server.fail("files", json!({"path": "out", "copy_to": "results"}), "denied");
    assert_eq!(server.workspace.read("outside/kept"), "kept");
}

#[test]
fn the_real_home_is_not_listed() {
    let server = Server::start();
    server.call("display_open", json!({"home": "user", "shell": "wayland"}));
    server.fail("files", json!({}), "invalid_argument");
}
