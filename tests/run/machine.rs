//! Many displays at once, and minimal containers.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::run;
use crate::harness::{Output, PYTHON, Workspace};

/// Connects with libxcb, and with python-xlib, which has its own code for finding the socket and the cookie.
fn both_clients() -> String {
    format!(
        "xdpyinfo > /dev/null && {PYTHON} -c 'import Xlib.display as x; print(x.Display().screen().width_in_pixels)'"
    )
}

/// Runs a command with the workspace's `tmp` as its `/tmp`, as in a fresh container.
fn in_container(workspace: &Workspace, options: &[&str], inner: &Command) -> Output {
    std::fs::create_dir_all(workspace.path("tmp")).unwrap();
    Output::of(&mut workspace.contained(&[&["--bind", "tmp", "/tmp"], options].concat(), inner))
}

#[test]
fn forty_at_once_get_forty_displays() {
    let workspace = Workspace::new();
    let start = || {
        let mut command =
            run(&workspace, &["-a", "--size", "64x64"], r#"xdpyinfo > /dev/null && echo "$DISPLAY" && cat"#);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    };
    let mut children: Vec<_> = (0..40).map(|_| start()).collect();
    let first_line = |child: &mut std::process::Child| BufReader::new(child.stdout.as_mut().unwrap()).lines().next();
    let displays: BTreeSet<_> = children.iter_mut().map(|child| first_line(child).unwrap().unwrap()).collect();
    assert_eq!(displays.len(), 40);
    assert!(children.iter_mut().all(|child| child.wait().unwrap().success()));
}

#[test]
fn as_process_1_it_works_and_reaps() {
    let workspace = Workspace::new();
    // An orphan that nobody reaps can be signalled for ever.
    let script = "orphan=$(sleep 0 & echo $!); while kill -0 $orphan 2> /dev/null; do sleep 0.01; done
        setsid sh -c 'trap \"echo > ended; exit\" TERM; echo > ready; sleep 1000 & wait' &
        until [ -e ready ]; do sleep 0.01; done; xdpyinfo > /dev/null && exit 5";
    // Without a `/proc` of its own is how `unshare --pid --fork` leaves it.
    for own_proc in [&["--proc", "/proc"][..], &[]] {
        let out = in_container(
            &workspace,
            &[&["--unshare-pid", "--as-pid-1"], own_proc].concat(),
            &run(&workspace, &[], script),
        );
        assert_eq!(out.code, Some(5), "{out:?}");
        ["ready", "ended"].into_iter().for_each(|name| std::fs::remove_file(workspace.path(name)).unwrap());
    }
}

#[test]
fn a_stale_lock_and_no_socket_folder_do_not_keep_it_from_starting() {
    let workspace = Workspace::new();
    // No process has this id, which is beyond the kernel's limit.
    workspace.write("tmp/.X99-lock", "   9999999\n");
    let tmp = workspace.path("tmp");
    // With a network of its own, it does not see the abstract socket of an Xvfb that runs on this machine as :99.
    let out = in_container(
        &workspace,
        &["--unshare-net"],
        &run(&workspace, &["-n", "99"], r#"xdpyinfo > /dev/null && echo "$DISPLAY""#),
    );
    assert_eq!(out.stdout, ":99\n", "{out:?}");
    assert!(!tmp.join(".X99-lock").exists() && !tmp.join(".X11-unix/X99").exists());
}

#[test]
fn python_xlib_finds_the_cookie() {
    let workspace = Workspace::new();
    for flags in [&[][..], &["-f", "cookies"], &["--sandbox"]] {
        assert_eq!(Output::of(&mut run(&workspace, flags, &both_clients())).success(), "1280\n", "{flags:?}");
    }
    assert_eq!(workspace.read("cookies"), "");
}

#[test]
fn a_read_only_socket_folder_gives_a_display_that_still_needs_its_cookie() {
    let workspace = Workspace::new();
    // With a network of its own, its abstract sockets are apart from those of other tests, as its `/tmp` is.
    let read_only = ["--unshare-net", "--tmpfs", "/tmp/.X11-unix", "--remount-ro", "/tmp/.X11-unix"];
    let script = format!("{} && ! XAUTHORITY=/dev/null xdpyinfo", both_clients());
    for flags in [&[][..], &["--sandbox"], &["--sandbox", "--network"]] {
        let out = in_container(&workspace, &read_only, &run(&workspace, flags, &script));
        assert_eq!(out.success(), "1280\n", "{flags:?}");
    }
}
