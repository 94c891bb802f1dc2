//! What passes between the caller and the command, and xvfb-run's flags.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use nix::sys::signal::Signal;

use super::run;
use crate::harness::{Account, Output, Process, Workspace, eventually, require};

#[test]
fn streams_arguments_and_the_exit_code_pass_through_and_nothing_is_added() {
    let workspace = Workspace::new();
    for flags in [&[][..], &["--sandbox"]] {
        let mut command = run(&workspace, flags, r#"cat; printf '%s|' "$@" | tr '\377' X; echo error >&2; exit 42"#);
        command.args(["~", "--help", ""]).arg(OsStr::from_bytes(b"\xff"));
        let out = Output::of(command.stdin(File::open(workspace.write("input", "input\n")).unwrap()));
        assert_eq!((out.code, &*out.stdout, &*out.stderr), (Some(42), "input\n~|--help||X|", "error\n"));
    }
}

#[test]
fn failures_have_a_shells_exit_codes() {
    let workspace = Workspace::new();
    workspace.write("plain", "text");
    let code = |command: &[&str]| workspace.run(&[&["run", "--shell", "wayland", "-e", "log"], command].concat()).code;
    assert_eq!(
        [code(&["no-such-program"]), code(&["./plain"]), code(&["sh", "-c", "kill -9 $$"])],
        [127, 126, 137].map(Some)
    );
    assert!(workspace.read("log").contains("no-such-program"));
}

#[test]
fn it_returns_after_ending_what_the_command_left() {
    let workspace = Workspace::new();
    let script = r#"trap "" TERM; setsid sleep 1000 & echo $! "$XDG_RUNTIME_DIR" "$HOME" "${WAYLAND_DISPLAY-x11}""#;
    let out = Output::of(&mut run(&workspace, &[], script));
    let words: Vec<_> = out.stdout.split_whitespace().collect();
    assert!(Process::find(words[0].parse().unwrap()).is_none() && !Path::new(words[1]).exists(), "{out:?}");
    assert_eq!(words[2..], [workspace.path("home").to_str().unwrap(), "x11"]);
}

#[test]
fn a_signal_reaches_the_command_while_its_display_still_works() {
    let workspace = Workspace::new();
    let script = "trap 'xdpyinfo > /dev/null && exit 9' TERM; echo > ready; sleep 1000 & wait";
    let mut child = run(&workspace, &[], script).spawn().unwrap();
    eventually("the command", || workspace.path("ready").exists().then_some(()));
    Process::find(child.id()).unwrap().signal(Signal::SIGTERM);
    assert_eq!(child.wait().unwrap().code(), Some(9));
}

#[test]
fn the_command_drives_its_own_display_with_no_id() {
    let workspace = Workspace::new();
    workspace.run(&["open", "--shell", "wayland", "--json"]).json();
    let script = r#"set -e; xterm -T mine -e 'head -1 > typed' &
        for step in 'wait-for-window mine' 'type hello' 'key Return'; do "$0" $step --timeout-ms 120000; done; wait"#;
    let out = Output::of(&mut run(&workspace, &[], script));
    assert_eq!((out.code, &*workspace.read("typed")), (Some(0), "hello\n"), "{out:?}");
}

#[test]
fn a_sandboxed_command_reaches_no_control_socket() {
    // The script finds the control socket by its name, and tries to use it.
    let script = r#"echo control/d1.*; /usr/bin/python3 -c 'import socket, sys
socket.socket(socket.AF_UNIX).connect(sys.argv[1]); print("reached")' control/d1.*"#;
    for account in [Account::Own, Account::Ordinary] {
        let printed = |flags: &[&str]| {
            let workspace = Workspace::new();
            let args = [&["run", "--shell", "wayland"], flags, &["sh", "-c", script]].concat();
            Output::of(&mut account.command(&workspace, &args)).stdout
        };
        assert!(printed(&[]).ends_with("reached\n"));
        assert_eq!(printed(&["--sandbox", "--share", "."]), "control/d1.*\n");
    }
}

#[test]
fn the_callers_variables_pass_unless_they_lead_to_the_host_or_to_a_shell_that_is_not_offered() {
    let workspace = Workspace::new();
    let variables = [
        ("QT_SCALE_FACTOR", "2"),
        ("LC_ALL", "C"),
        ("QT_QPA_PLATFORM", "offscreen"),
        ("GDK_BACKEND", "wayland,x11"),
        ("SDL_VIDEODRIVER", "x11"),
        ("XDG_CURRENT_DESKTOP", "KDE"),
        ("SWAYSOCK", "/host"),
        ("IBUS_ADDRESS", "unix:path=/host"),
    ];
    let script = format!("echo {}", variables.map(|(name, _)| format!("${{{name}--}}")).join(" "));
    for (flags, expected) in [
        (&[][..], "2 C offscreen x11 x11 KDE - -\n"),
        (&["--shell", "wayland"], "2 C offscreen wayland wayland KDE - -\n"),
        (&["--sandbox"], "2 C offscreen x11 x11 - - -\n"),
    ] {
        assert_eq!(Output::of(run(&workspace, flags, &script).envs(variables)).success(), expected, "{flags:?}");
    }
}

#[test]
fn xvfb_runs_flags_work_or_are_refused_by_name() {
    require("xdpyinfo", "x11-utils");
    let workspace = Workspace::new();
    let earlier_entry = b"\xff\xff\0\0\0\x0598765\0\x01x\0\x01y";
    let cookies = workspace.write("cookies", earlier_entry);
    let flags = ["-a", "-w", "5", "-f", "cookies", "-s", "-screen 0 1920x1080x24 -ac", "--"];
    let out = Output::of(&mut run(&workspace, &flags, r#"xdpyinfo; echo "$XAUTHORITY""#));
    assert!(out.stdout.contains("1920x1080 pixels") && out.stdout.ends_with("/cookies\n"), "{out:?}");
    assert_eq!(std::fs::read(cookies).unwrap(), earlier_entry);

    let out = Output::of(&mut run(&workspace, &["-l", "-s", "-ac"], "XAUTHORITY=/dev/null xdpyinfo"));
    assert!(out.code == Some(0) && out.stderr.contains("--listen-tcp"), "{out:?}");

    for (flags, name) in [(&["-s", "-nonsense"][..], "-nonsense"), (&["-q"], "-q"), (&["--size", "1x1"], "width")] {
        let out = Output::of(&mut run(&workspace, flags, "touch ran"));
        assert!(out.code == Some(2) && out.stderr.contains(name) && !workspace.path("ran").exists(), "{out:?}");
    }
}
