//! Restrictions that the launcher inside a sandbox applies before it starts anything, in addition to bubblewrap's.

use std::mem::offset_of;

use landlock::{Ruleset, RulesetAttr, RulesetStatus, Scope};
use nix::libc;
use nix::unistd::Uid;

use crate::seccomp::{ARCHITECTURE, answer, jump_if, load};

/// Confines this process and all that it starts. Returns whether the host's abstract sockets are now unreachable.
///
/// They belong to the network namespace, so a sandbox with the network would reach those of the user's X server.
pub(crate) fn confine() -> bool {
    // SAFETY: with no name, this call takes no memory of ours. It swaps the user's kernel keyring for an empty one.
    unsafe { libc::syscall(libc::SYS_keyctl, libc::KEYCTL_JOIN_SESSION_KEYRING, std::ptr::null::<libc::c_char>()) };
    if Uid::effective().is_root() {
        ignore_setgroups();
    }
    let scoped = Ruleset::default().scope(Scope::AbstractUnixSocket).and_then(|rules| rules.create()?.restrict_self());
    scoped.is_ok_and(|status| status.ruleset == RulesetStatus::FullyEnforced)
}

/// Makes `setgroups` a successful no-op. Programs that run as root expect it to work, and xterm exits if it fails.
fn ignore_setgroups() {
    let unless_equal = |value, skip| jump_if(libc::BPF_JEQ, value, 0, skip);
    let mut steps = [
        load(offset_of!(libc::seccomp_data, arch)),
        unless_equal(ARCHITECTURE, 3),
        load(offset_of!(libc::seccomp_data, nr)),
        unless_equal(libc::SYS_setgroups as u32, 1),
        answer(libc::SECCOMP_RET_ERRNO),
        answer(libc::SECCOMP_RET_ALLOW),
    ];
    let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // SAFETY: `filter` points to `len` steps, which the kernel copies before the call returns.
    unsafe { libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &raw const filter) };
}
