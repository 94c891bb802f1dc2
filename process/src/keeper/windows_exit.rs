//! Reads whole Windows exit codes.
//!
//! Wine passes all 32 bits to `exit_group`, and the kernel keeps the low 8. A seccomp filter holds that call while its
//! argument is read. It matches only codes above 255, so nothing else that a program does ever waits for us.

use std::mem::{offset_of, zeroed};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use nix::errno::Errno;
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::prctl;
use nix::unistd::Pid;

use crate::seccomp::{ARCHITECTURE, answer, jump_if, load};
use crate::tree;

/// seccomp's `AUDIT_ARCH` value for 32-bit x86 programs, and their number for `exit_group`.
const I386: (u32, u32) = (0x4000_0003, 252);
/// `SECCOMP_IOCTL_NOTIF_RECV` and `SECCOMP_IOCTL_NOTIF_SEND`.
const RECEIVE: u32 = 0xc050_2100;
const SEND: u32 = 0xc018_2101;
/// `SPEC_ALLOW` keeps older kernels from slowing the program down. `TSYNC_ESRCH` makes those before 5.7 refuse the
/// filter, since some of them could hold a call but not let it continue.
const FLAGS: libc::c_ulong = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
    | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW
    | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;

/// Readable while a process waits to exit.
pub struct ExitListener(OwnedFd);

impl ExitListener {
    /// Applies to this process and all that it starts. `None` if the kernel or a container does not allow it, or if
    /// it would cost a program that `has_privileges` those.
    pub fn install(has_privileges: bool) -> Option<Self> {
        let mut steps = [
            load(offset_of!(libc::seccomp_data, arch)),
            jump_if(libc::BPF_JEQ, ARCHITECTURE, 0, 2),
            load(offset_of!(libc::seccomp_data, nr)),
            jump_if(libc::BPF_JEQ, libc::SYS_exit_group as u32, 3, 6),
            jump_if(libc::BPF_JEQ, I386.0, 0, 5),
            load(offset_of!(libc::seccomp_data, nr)),
            jump_if(libc::BPF_JEQ, I386.1, 0, 3),
            load(offset_of!(libc::seccomp_data, args)),
            jump_if(libc::BPF_JGT, u8::MAX.into(), 0, 1),
            answer(libc::SECCOMP_RET_USER_NOTIF),
            answer(libc::SECCOMP_RET_ALLOW),
        ];
        let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
        let install = || {
            // SAFETY: `filter` points to `len` steps, which the kernel copies before the call returns.
            let result =
                unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, FLAGS, &raw const filter) };
            Errno::result(result)
        };
        let installed = match install() {
            // Without CAP_SYS_ADMIN a filter needs `no_new_privs`, which disables setuid and file capabilities for good.
            Err(Errno::EACCES) if !has_privileges => prctl::set_no_new_privs().and_then(|()| install()),
            installed => installed,
        };
        let descriptor = i32::try_from(installed.ok()?).ok()?;
        // SAFETY: the kernel has just made this descriptor for us, and nothing else knows of it.
        Some(Self(unsafe { OwnedFd::from_raw_fd(descriptor) }))
    }

    /// Shows `inspect` each thread that waits to exit, with its code, and then lets it go.
    pub fn release_all(&self, mut inspect: impl FnMut(Pid, u32)) {
        let is_waiting = || {
            let mut watched = [PollFd::new(self.0.as_fd(), PollFlags::POLLIN)];
            poll(&mut watched, PollTimeout::ZERO).is_ok() && watched[0].revents() == Some(PollFlags::POLLIN)
        };
        while is_waiting() {
            // SAFETY: the structure holds only integers, and the kernel demands that it be zeroed.
            let mut call: libc::seccomp_notif = unsafe { zeroed() };
            // SAFETY: this request writes one `seccomp_notif`.
            if unsafe { libc::ioctl(self.0.as_raw_fd(), RECEIVE as _, &raw mut call) } != 0 {
                return;
            }
            inspect(Pid::from_raw(call.pid.cast_signed()), call.data.args[0] as u32);
            let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
            let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
            // SAFETY: this request reads one `seccomp_notif_resp`. It fails only if the thread was killed meanwhile.
            unsafe { libc::ioctl(self.0.as_raw_fd(), SEND as _, &raw mut reply) };
        }
    }
}

impl AsFd for ExitListener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Whether the thread is in Wine's host for drivers. Wine's message says whether a fault there is in an app's own driver.
pub fn is_thread_of_driver_host(thread: Pid) -> bool {
    let hosts = tree::descendants().into_iter().filter(|it| it.name == "winedevice.exe");
    hosts.filter_map(|it| tree::local_pid(it.pid)).any(|host| is_thread_of(thread, host))
}

pub fn is_thread_of(thread: Pid, process: Pid) -> bool {
    // SAFETY: the call takes only integers, and signal 0 is never delivered.
    unsafe { libc::syscall(libc::SYS_tgkill, process.as_raw(), thread.as_raw(), 0) == 0 }
}
