//! The command line in a sandbox that forbids Unix sockets, as those of coding agents do.

use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::libc::{self, c_long};

use crate::harness::{Output, Workspace};

/// Makes these system calls fail with `EPERM` in the command.
fn forbid(command: &mut Command, calls: &[c_long]) {
    let step = |code: u32, k, skip_if_false| libc::sock_filter { code: code as u16, jt: 0, jf: skip_if_false, k };
    let mut steps = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0)];
    for &call in calls {
        steps.push(step(libc::BPF_JMP | libc::BPF_JEQ, call as u32, 1));
        steps.push(step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32, 0));
    }
    steps.push(step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0));
    let install = move || {
        nix::sys::prctl::set_no_new_privs()?;
        let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
        // SAFETY: `filter` points to `len` steps, which the kernel copies before the call returns.
        let result = unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const filter) };
        Ok(nix::errno::Errno::result(result).map(drop)?)
    };
    // SAFETY: `install` makes two system calls and allocates nothing.
    unsafe { command.pre_exec(install) };
}

#[test]
fn every_command_says_that_sockets_are_forbidden_and_what_to_do() {
    use libc::{
        SYS_accept4, SYS_bind, SYS_connect, SYS_getsockopt, SYS_listen, SYS_sendto, SYS_setsockopt, SYS_socket,
    };
    let workspace = Workspace::new();
    workspace.run(&["open", "--shell", "wayland"]).success();
    workspace.write("scenario.yaml", "version: 1\ndisplay: {}\nsteps:\n  - wait: 1\n");
    let like_codex = [SYS_connect, SYS_accept4, SYS_bind, SYS_listen, SYS_sendto, SYS_getsockopt, SYS_setsockopt];
    for calls in [&like_codex[..], &[SYS_socket]] {
        for line in
            ["open", "run true", "test scenario.yaml", "doctor", "list", "windows", "apps --id d1", "close --all"]
        {
            let mut command = workspace.command(&line.split(' ').collect::<Vec<_>>());
            forbid(&mut command, calls);
            let out = Output::of(&mut command);
            let said = format!("{}{}", out.stdout, out.stderr);
            assert!(out.code == Some(1) && said.contains("outside that sandbox"), "{line}: {out:?}");
        }
    }
    workspace.run(&["windows"]).success();
}
