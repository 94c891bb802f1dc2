//! Snaps, with a stand-in for snapd that prints what it was given.

use std::os::unix::fs::symlink;

use nix::unistd::Uid;

use crate::harness::{Output, Workspace};

#[test]
fn a_confined_snap_is_refused_with_advice_until_it_has_what_it_needs() {
    let workspace = Workspace::new();
    workspace.script("usr/snap", r#"xdpyinfo > /dev/null && echo "connected $DISABLE_WAYLAND""#);
    workspace.write("snap/editor/current/meta/snap.yaml", "name: editor\nconfinement: strict\n");
    workspace.write("snap/compiler/current/meta/snap.yaml", "name: compiler\nconfinement: classic\n");
    workspace.script("wrapper", &format!("exec {} \"$@\"", workspace.path("snap/bin/editor.main").display()));
    std::fs::create_dir(workspace.path("snap/bin")).unwrap();
    for (link, target) in [("editor.main", "../../usr/snap"), ("compiler", "../../usr/snap"), ("alias", "editor.main")]
    {
        symlink(target, workspace.path("snap/bin").join(link)).unwrap();
    }
    let runtime = format!("/run/user/{}", Uid::effective());
    let run = |folder: &str, line: &str| {
        let command = workspace.command(&["run", "--no-opengl"].into_iter().chain(line.split(' ')).collect::<Vec<_>>());
        Output::of(&mut workspace.contained(&["--tmpfs", "/run", "--dir", folder], &command))
    };

    for (folder, line, advice) in [
        (&*runtime, "--home temp snap/bin/editor.main", "~/snap/editor"),
        (&runtime, "--shell wayland snap/bin/alias", "`shell: \"x11\"`"),
        (&runtime, "--sandbox ./wrapper", "no `sandbox`"),
        ("/run/user", "./wrapper", "enable-linger"),
    ] {
        let out = run(folder, line);
        assert!(out.code == Some(1) && out.stdout.is_empty() && out.stderr.contains(advice), "{line}: {out:?}");
    }
    let own_bus = format!("--env DBUS_SESSION_BUS_ADDRESS=unix:path={runtime}/bus");
    assert_eq!(run(&runtime, &format!("{own_bus} ./wrapper")).success(), "connected 1\n");
    assert_eq!(run("/run/user", "--home temp snap/bin/compiler").success(), "connected \n");
}
