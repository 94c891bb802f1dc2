//! A full disk, a missing folder, and a low limit on open files.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::process::Command;

use serde_json::json;

use super::{Terminal, failure};
use crate::harness::{Output, Process, Server, TIMEOUT, Workspace, eventually};

const FULL: &str = "No space left on device";

#[test]
fn a_full_disk_is_named_and_open_displays_go_on() {
    let workspace = Workspace::new();
    let small = ["--size", "8000000", "--tmpfs", "/tmp", "--size", "8000000", "--tmpfs", "/var/tmp"];
    let command = workspace.contained(&small, &workspace.command(&["mcp"]));
    let server = Server::spawn(workspace.into(), command, json!({}));
    let terminals = [Terminal::open(&server, "x11", "x11"), Terminal::open(&server, "wayland", "wayland")];
    let shell = |script: &str| server.shell(&terminals[1].display, script);
    let folders = "ls /tmp/diorama-* /var/tmp/diorama-*; ls -A /tmp /tmp/.X11-unix control";
    let before = shell(&format!("echo result > ~/result; {folders}"));

    for (disk, opening) in [("/var/tmp", "limit"), ("/tmp", "unavailable")] {
        assert!(shell(&format!("! cat /dev/zero > {disk}/filler")).contains(FULL));
        let refused = |tool, arguments| drop(failure(&server, server.begin(tool, arguments), "limit", FULL));
        failure(&server, server.begin("display_open", json!({})), opening, FULL);
        refused("screenshot", json!({"id": "x11", "path": format!("{disk}/copy")}));
        refused("files", json!({"id": "wayland", "path": "result", "copy_to": format!("{disk}/copy")}));
        refused("type", json!({"id": "x11", "text": "Ж"}));
        for terminal in &terminals {
            server.call("type", json!({"id": terminal.id, "text": disk.repeat(2)}));
            terminal.await_text(&disk.repeat(2));
        }
        shell(&format!("rm -f {disk}/filler {disk}/copy"));
        terminals.iter().for_each(Terminal::assert_working);
    }
    assert_eq!(shell(folders), before);
    Terminal::open(&server, "later", "x11").assert_working();
}

#[test]
fn a_full_disk_leaves_the_file_that_was_to_be_replaced() {
    let workspace = Workspace::new();
    let disk = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(&disk, workspace.path("disk")).unwrap();
    let small = ["--size", "65536", "--tmpfs", disk.path().to_str().unwrap()];
    let command = workspace.contained(&small, &workspace.command(&["mcp"]));
    let server = Server::spawn(workspace.into(), command, json!({}));
    // Even blank, a screen of this size takes more than the one page that the earlier file has.
    let display = server.call("display_open", json!({"shell": "wayland", "width": 2000, "height": 2000}));
    server.call("screenshot", json!({"path": "disk/file", "x": 0, "y": 0, "width": 8, "height": 8}));
    let fill = "cp file ~/earlier; ln -s file link; head -c 99999 /dev/zero > ~/big; ! cat /dev/zero > filler";
    assert!(server.shell(&display, &format!("cd disk; {fill}")).contains(FULL));

    for path in ["disk/file", "disk/link", "disk/new"] {
        for (tool, arguments) in [
            ("screenshot", json!({"path": path})),
            ("expect", json!({"screenshot": path, "update": true})),
            ("trace_export", json!({"path": path, "format": "html"})),
            ("files", json!({"path": "big", "copy_to": path})),
        ] {
            failure(&server, server.begin(tool, arguments), "limit", FULL);
        }
        let left = server.shell(&display, "cd disk; ls -A; readlink link; cmp file ~/earlier");
        assert_eq!(left, "file\nfiller\nlink\nfile\n", "after writing {path}");
    }
}

#[test]
fn typing_is_exact_when_the_servers_runtime_folder_is_missing() {
    let server = Server::start_with(Workspace::new(), |command| _ = command.env("XDG_RUNTIME_DIR", "missing"));
    for shell in ["x11", "wayland"] {
        Terminal::open(&server, shell, shell).assert_working();
    }
}

/// xterm hides its cursor at a key, and makes a new one when the pointer moves.
#[test]
fn cursors_that_come_and_go_leave_no_files_open() {
    const ROUNDS: usize = 20;
    let server = Server::start();
    Terminal::open(&server, "x11", "x11");
    let open_after_rounds = || {
        for _ in 0..ROUNDS {
            for (x, y) in [(1, 1), (640, 400)] {
                server.call("pointer_move", json!({"x": x, "y": y, "settle_ms": 1}));
            }
            server.call("type", json!({"text": "a", "settle_ms": 1}));
            server.call("pointer_move", json!({"dx": 5, "dy": 0, "settle_ms": 1}));
        }
        std::fs::read_dir(format!("/proc/{}/fd", server.pid())).unwrap().count()
    };
    let (before, after) = (open_after_rounds(), open_after_rounds());
    assert!(after < before + ROUNDS / 4, "{before} files, and then {after}");
}

#[test]
fn the_limit_on_open_files_is_raised_and_then_refuses_only_new_displays_and_apps() {
    let workspace = Workspace::new();
    let command = workspace.wrapped(&["prlimit", "--nofile=64:220"], &workspace.command(&["mcp"]));
    let server = Server::spawn(workspace.into(), command, json!({}));
    let terminals = [Terminal::open(&server, "x11", "x11"), Terminal::open(&server, "wayland", "wayland")];
    assert_eq!(server.shell(&terminals[0].display, "ulimit -n"), "64\n");

    let more = [
        ("display_open", json!({"shell": "wayland"})),
        ("launch", json!({"id": "d1", "app": "sleep", "args": ["1000"]})),
    ];
    for (tool, arguments) in more {
        let mut answers = (0..220).map(|_| server.finish(server.begin(tool, arguments.clone())));
        let error = answers.find(|answer| answer.is_error).unwrap().json["error"].take();
        assert!(error["code"] == "limit" && error["message"].as_str().unwrap().contains("ulimit"), "{error}");
    }
    terminals.iter().for_each(Terminal::assert_working);
    server.call("display_close", json!({"id": "d1"}));
    server.shell(&terminals[0].display, "true");
}

#[test]
fn the_background_supervisor_answers_again_once_it_has_files_to_spare() {
    const LIMIT: usize = 120;
    let workspace = Workspace::new();
    let open = workspace.command(&["open", "--json", "--shell", "wayland", "--", "sleep", "1000"]);
    let opened = Output::of(&mut workspace.wrapped(&["prlimit", &format!("--nofile={LIMIT}")], &open)).json();
    // The app's ancestors are its `diorama-app` process, the keeper and the supervisor.
    let supervisor = (0..3).fold(Process::of(&opened["app"]), |below, _| Process::find(below.parent).unwrap());

    let callers: Vec<_> =
        (0..LIMIT).map(|_| UnixStream::connect(workspace.path("control/background")).unwrap()).collect();
    let open_files = || std::fs::read_dir(format!("/proc/{}/fd", supervisor.pid)).unwrap().count();
    eventually("the last free descriptor", || (open_files() == LIMIT).then_some(()));
    drop(callers);
    eventually("the callers' end", || (open_files() < LIMIT / 2).then_some(()));
    workspace.run(&["windows"]).success();
}

#[test]
fn a_wayland_client_that_finds_no_descriptor_free_waits_and_the_compositor_sleeps() {
    let server = Server::start();
    let display = server.call("display_open", json!({"shell": "wayland"}));
    let pid = server.pid().to_string();
    let limit_files = |soft: usize| {
        Output::of(Command::new("prlimit").args(["--pid", &pid, &format!("--nofile={soft}:")])).success();
    };
    // A thread that spins makes no voluntary context switches.
    let sleeps = || {
        let threads = std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().flatten();
        let mut statuses = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("status")).ok());
        let status = statuses.find(|status| status.starts_with("Name:\tdisplay d1")).unwrap();
        let count = status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")).unwrap();
        count.trim().parse::<u64>().unwrap()
    };
    let free: Vec<_> = (0..1000).filter(|fd| std::fs::read_link(format!("/proc/{pid}/fd/{fd}")).is_err()).collect();

    // A client takes three descriptors, and these limits leave none, one and two.
    for &limit in &free[..3] {
        limit_files(limit);
        let mut client = UnixStream::connect(display["env"]["WAYLAND_DISPLAY"].as_str().unwrap()).unwrap();
        let wl_display_sync = [1_u32, 12 << 16, 2].map(u32::to_ne_bytes).concat();
        client.write_all(&wl_display_sync).unwrap();
        let before = sleeps();
        eventually("the compositor's sleep", || (sleeps() > before + 3).then_some(()));

        limit_files(1000);
        let mut callback = [0; 4];
        client.set_read_timeout(Some(TIMEOUT)).unwrap();
        client.read_exact(&mut callback).unwrap();
        assert_eq!(u32::from_ne_bytes(callback), 2);
    }
}
