//! The command in the caller's terminal.

use std::fs::File;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use nix::pty::openpty;
use nix::{libc, unistd};

use super::run;
use crate::harness::{Workspace, eventually};

/// Starts a command in the foreground of a new terminal, and returns the terminal's master side.
fn in_terminal(mut command: Command) -> (Child, File) {
    let terminal = openpty(None, None).unwrap();
    let take_terminal = || {
        unistd::setsid()?;
        // SAFETY: this request takes a number and no memory.
        Ok(nix::errno::Errno::result(unsafe { libc::ioctl(0, libc::TIOCSCTTY, 0) }).map(drop)?)
    };
    // SAFETY: `take_terminal` only makes system calls. So does `signal`, for a test runner that ignores SIGINT.
    unsafe { command.pre_exec(take_terminal).pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) };
    (command.stdin(terminal.slave).spawn().unwrap(), terminal.master.into())
}

#[test]
fn the_command_reads_the_terminal_and_gets_ctrl_c_while_its_display_still_works() {
    for (flags, terminal) in [(&[][..], "controlling"), (&["--sandbox", "--share", "."], "none")] {
        let workspace = Workspace::new();
        let script = r#"trap 'xdpyinfo > /dev/null && exit 9' INT
            read line; terminal=$( (: < /dev/tty) 2> /dev/null && echo controlling || echo none)
            sleep 1000 & echo "$line $terminal" > ready; wait"#;
        let (mut child, mut keyboard) = in_terminal(run(&workspace, flags, script));
        keyboard.write_all(b"typed\n").unwrap();
        let ready = eventually("the command", || Some(workspace.read("ready")).filter(|text| !text.is_empty()));
        assert_eq!(ready, format!("typed {terminal}\n"));
        keyboard.write_all(b"\x03").unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(9));
    }
}
