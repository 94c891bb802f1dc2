//! `diorama xvfb`: its arguments, whom it admits, how it ends, and how it is reached.

use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::unistd::{Pid, Uid};

use super::run;
use crate::harness::{Output, PYTHON, Process, Workspace, eventually, require};

/// A running `diorama xvfb` that has said its number.
struct Xvfb {
    child: Child,
    number: u32,
}

impl Xvfb {
    fn start(workspace: &Workspace, line: &str) -> Self {
        let mut command = workspace.command(&["xvfb", "-displayfd", "1", "-extension", "GLX"]);
        let mut child =
            command.args(line.split_whitespace()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The end comes only if the server closes the descriptor, and no child of it has a copy.
        let said = std::io::read_to_string(child.stdout.take().unwrap()).unwrap();
        let Some(Ok(number)) = said.strip_suffix('\n').map(str::parse) else {
            panic!("{:?}", child.wait_with_output());
        };
        Self { child, number }
    }

    fn display(&self) -> String {
        format!(":{}", self.number)
    }

    fn files(&self) -> [PathBuf; 2] {
        [format!("/tmp/.X{}-lock", self.number), format!("/tmp/.X11-unix/X{}", self.number)].map(Into::into)
    }

    /// A shell that knows only `DISPLAY`, and has the binary as `$0`.
    fn client(&self, workspace: &Workspace, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_diorama")]).env_clear().current_dir(workspace.root());
        command.env("DISPLAY", self.display()).env("DIORAMA_CONTROL_DIR", workspace.path("control"));
        command
    }

    /// Whether a client with no cookie gets in through the socket file, and through the abstract socket.
    fn admits(&self, uid: Uid) -> [bool; 2] {
        let script = r"import socket, struct, sys
connection = socket.socket(socket.AF_UNIX)
try: connection.connect(sys.argv[1].replace('@', '\0'))
except PermissionError: sys.exit(print(0))
connection.sendall(struct.pack('<cxHHHHxx', b'l', 11, 0, 0, 0))
print(connection.recv(1)[0])";
        ["", "@"].map(|prefix| {
            let mut command = Command::new(PYTHON);
            command.args(["-c", script, &format!("{prefix}/tmp/.X11-unix/X{}", self.number)]).current_dir("/");
            Output::of(command.uid(uid.as_raw())).success() == "1\n"
        })
    }

    /// Returns the exit code and standard error.
    fn end(&mut self, signal: Signal) -> (Option<i32>, String) {
        Process::find(self.child.id()).unwrap().signal(signal);
        let mut errors = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        (self.child.wait().unwrap().code(), errors)
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn it_holds_its_number_until_a_signal_and_then_leaves_nothing() {
    let workspace = Workspace::new();
    for (signal, code) in [(Signal::SIGTERM, Some(0)), (Signal::SIGINT, Some(0)), (Signal::SIGKILL, None)] {
        let mut server = Xvfb::start(&workspace, "");
        let lock = format!("{:>10}\n", server.child.id());
        let holds_lock = |server: &Xvfb| std::fs::read_to_string(&server.files()[0]).is_ok_and(|found| found == lock);
        let second = workspace.run(&["xvfb", &server.display()]);
        assert!(second.code == Some(1) && second.stderr.contains(&format!("{} is in use", server.display())));
        assert!(holds_lock(&server));
        let info = Output::of(&mut server.client(&workspace, "xdpyinfo"));
        assert!(info.success().contains("1280x1024 pixels"), "{info:?}");

        let processes = Process::below(server.child.id());
        assert_eq!(server.end(signal), (code, String::new()));
        eventually("its end", || (!processes.iter().any(Process::is_running)).then_some(()));
        assert!(!holds_lock(&server) && workspace.path("control").read_dir().unwrap().count() == 0);
    }
}

#[test]
fn sigterm_stays_pending_to_the_end_so_that_the_next_server_waits_for_the_number() {
    let workspace = Workspace::new();
    let mut server = Xvfb::start(&workspace, "");
    let pid = Pid::from_raw(server.child.id() as i32);
    kill(pid, Signal::SIGTERM).unwrap();
    waitid(Id::Pid(pid), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT).unwrap();
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let pending = status.lines().find_map(|line| line.strip_prefix("ShdPnd:\t")).unwrap();
    assert_ne!(u64::from_str_radix(pending, 16).unwrap() & 1 << (Signal::SIGTERM as u32 - 1), 0);
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

#[test]
fn it_admits_this_user_alone_unless_told_otherwise() {
    require("xauth", "xauth");
    let workspace = Workspace::new();
    let add = |cookie: &str, file: &str| {
        Output::of(Command::new("xauth").args(["-f", file, "add", ":1", ".", cookie]).current_dir(workspace.root()))
    };
    add("0123456789abcdef", "cookies").success();
    let before = std::fs::read(workspace.path("cookies")).unwrap();
    for (line, own, other) in [("", true, false), ("-auth missing", true, false), ("-ac", true, true)] {
        let server = Xvfb::start(&workspace, line);
        assert_eq!(server.admits(Uid::current()), [own; 2], "{line}");
        // Only root can be somebody else.
        if Uid::current().is_root() {
            assert_eq!(server.admits(Uid::from_raw(65_534)), [other; 2], "{line}");
        }
    }

    let server = Xvfb::start(&workspace, "-auth cookies");
    assert_eq!(server.admits(Uid::current()), [false; 2]);
    let is_admitted = |cookie: &str| {
        let script = format!("export XAUTHORITY=mine; xauth add $DISPLAY . {cookie}; xdpyinfo");
        Output::of(&mut server.client(&workspace, &script)).code == Some(0)
    };
    assert!(is_admitted("0123456789abcdef") && !is_admitted("abcd"));
    assert_eq!(std::fs::read(workspace.path("cookies")).unwrap(), before);
    add("abcd", "cookies").success();
    eventually("the later cookie", || is_admitted("abcd").then_some(()));
}

#[test]
fn arguments_are_honoured_or_named_in_one_line() {
    let workspace = Workspace::new();
    let honoured = "-screen 0 800x600x24 -dpi 120 -extension MIT-SHM +xinerama +iglx -maxclients 64 -nolisten tcp -br";
    let mut server = Xvfb::start(&workspace, honoured);
    let info = Output::of(&mut server.client(&workspace, "xdpyinfo"));
    let has = |text| info.success().contains(text);
    assert!(has("800x600 pixels") && has("120x120 dots") && has("XINERAMA") && !has("MIT-SHM"), "{info:?}");
    assert_eq!(server.end(Signal::SIGTERM).1, "");

    let others = ["-screen 0 1x600x16", "-screen 1 640x480x8", "-fbdir .", "-listen tcp", "-extension RANDR"];
    let of_xvfb = Xvfb::start(&workspace, &others.join(" ")).end(Signal::SIGTERM).1;
    let of_run = Output::of(&mut run(&workspace, &["-s", &others.join(" ")], "xdpyinfo"));
    assert!(of_run.success().contains("64x600 pixels") && of_run.stderr == of_xvfb, "{of_run:?}");
    assert!(of_xvfb.lines().count() == 1 && others.iter().all(|other| of_xvfb.contains(other)), "{of_xvfb}");

    for wrong in ["-nonsense", "--nonsense", "-screen 0 800", "-screen 0 800x600x7", ":x", "-dpi", "-displayfd 5"] {
        let out = Output::of(workspace.command(&["xvfb"]).args(wrong.split(' ')));
        assert!(out.code == Some(1) && out.stderr.lines().count() == 1 && out.stderr.contains(wrong), "{out:?}");
    }
}

#[test]
fn the_root_has_pixels_and_may_be_several_monitors_or_have_no_window_manager() {
    let workspace = Workspace::new();
    let program = "import Xlib.display as x; display = x.Display(); root = display.screen().root
print(root.get_image(0, 0, 1, 1, 2, 0xffffff).data[0] == 255, len(display.xinerama_query_screens().screens),
    root.get_geometry().width, bool(root.get_attributes().all_event_masks & 1 << 20))";
    let script = format!("{PYTHON} -c '{program}'");
    assert_eq!(Output::of(&mut run(&workspace, &["-s", "-wr"], &script)).success(), "True 1 1280 True\n");
    let server = Xvfb::start(&workspace, "-screen 0 640x480x24 --no-window-manager -screen 1 320x200x24 +xinerama");
    // python-xlib prints a warning first when it finds no Xauthority file.
    let out = Output::of(&mut server.client(&workspace, &script));
    assert_eq!(out.success().lines().last(), Some("False 2 960 False"));
}

#[test]
fn every_flag_that_the_real_xvfb_lists_is_known_and_those_that_are_passed_on_start_a_display() {
    require("Xvfb", "xvfb");
    let workspace = Workspace::new();
    let (theirs, ours) = (Output::of(Command::new("Xvfb").arg("-help")), workspace.run(&["xvfb", "-help"]));
    let name = regex::Regex::new(r"(?m)^[+-]\w+").unwrap();
    let names = |help: &str| name.find_iter(help).map(|it| it.as_str().to_owned()).collect::<Vec<_>>();
    let (theirs, known) = (names(&theirs.stderr), names(&ours.stderr));
    assert!(theirs.len() > 50 && ours.code == Some(0));
    assert_eq!(theirs.iter().filter(|name| !known.contains(name)).collect::<Vec<_>>(), Vec::<&String>::new());

    let passed_on = ours.stderr.lines().filter_map(|line| line.strip_suffix("as in Xvfb"));
    let with_value = |usage: &str| match usage.split_whitespace().collect::<Vec<_>>()[..] {
        [name, "KB"] => format!("{name} 0"),
        ["-lf", _] => "-lf 0".to_owned(),
        [name, "PATH"] => format!("{name} built-ins"),
        [name, "WHICH" | "none"] => format!("{name} none"),
        [name, _] => format!("{name} 64"),
        _ => usage.to_owned(),
    };
    let mut server = Xvfb::start(&workspace, &passed_on.map(with_value).collect::<Vec<_>>().join(" "));
    Output::of(&mut server.client(&workspace, "xdpyinfo")).success();
    assert_eq!(server.end(Signal::SIGTERM), (Some(0), String::new()));
}

#[test]
fn it_is_operated_by_id_by_display_and_through_env() {
    let workspace = Workspace::new();
    let other = workspace.run(&["open", "--shell", "wayland", "--json"]).json();
    let mut server = Xvfb::start(&workspace, "-screen 0 640x480x24 --id mine -nolisten tcp");
    let script = r#"set -e; xterm -T term -e 'head -1 > typed' &
        for step in 'wait-for-window term' 'type hello' 'key Return'; do "$0" $step --timeout-ms 120000; done; wait"#;
    Output::of(&mut server.client(&workspace, script)).success();
    assert_eq!(workspace.read("typed"), "hello\n");

    let width = |mut command: Command| Output::of(&mut command).json()["width"].clone();
    let screenshot = r#""$0" screenshot --json shot.png"#;
    assert_eq!(width(workspace.command(&["screenshot", "--id", "mine", "--json", "shot.png"])), 640);
    // An id that the user chose beats DISPLAY, and one that was inherited from an outer display does not.
    let chosen = format!("DIORAMA_DISPLAY={} {screenshot}", other["id"].as_str().unwrap());
    assert_eq!(width(server.client(&workspace, &chosen)), 1280);
    assert_eq!(width(run(&workspace, &[], &format!("DISPLAY={} {screenshot}", server.display()))), 640);

    let script = r#"export WAYLAND_DISPLAY=host GDK_BACKEND=wayland DISPLAY=; eval "$("$0" env mine)"
        echo "$DISPLAY $DIORAMA_DISPLAY ${WAYLAND_DISPLAY-none} ${GDK_BACKEND-none}"
        eval $(DIORAMA_DISPLAY= DISPLAY= "$0" env); echo "${DISPLAY-none} $WAYLAND_DISPLAY""#;
    let expected =
        format!("{} mine none none\nnone {}\n", server.display(), other["env"]["WAYLAND_DISPLAY"].as_str().unwrap());
    assert_eq!(Output::of(&mut server.client(&workspace, script)).success(), expected);
    let missing = workspace.run(&["env", "missing"]);
    assert_eq!((missing.code, &*missing.stdout), (Some(1), ""));

    workspace.run(&["close", "mine"]).success();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}
