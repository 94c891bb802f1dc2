//! Restrictions that the launcher inside a sandbox applies before it starts anything, in addition to bubblewrap's.

use std::mem::offset_of;

use landlock::{Ruleset, RulesetAttr, RulesetStatus, Scope};
use nix::libc;
use nix::unistd::Uid;

/// seccomp's `AUDIT_ARCH` value for native system calls, as opposed to those of a 32-bit program.
const ARCHITECTURE: u32 = if cfg!(target_arch = "aarch64") { 0xc000_00b7 } else { 0xc000_003e };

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
    let step =
        |code: u32, k: u32, skip_if_false: u8| libc::sock_filter { code: code as u16, jt: 0, jf: skip_if_false, k };
    let load = |offset: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32, 0);
    let unless_equal = |value, skip| step(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, value, skip);
    let answer = |action| step(libc::BPF_RET | libc::BPF_K, action, 0);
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
