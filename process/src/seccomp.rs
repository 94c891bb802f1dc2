//! The instructions of a seccomp filter.

use nix::libc::{self, sock_filter};

/// seccomp's `AUDIT_ARCH` value for native system calls, as opposed to those of a 32-bit program.
pub const ARCHITECTURE: u32 = if cfg!(target_arch = "aarch64") { 0xc000_00b7 } else { 0xc000_003e };

/// Loads 32 bits of `seccomp_data`.
pub fn load(offset: usize) -> sock_filter {
    sock_filter { code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16, jt: 0, jf: 0, k: offset as u32 }
}

/// Compares what was loaded with `value`, and skips that many instructions.
pub fn jump_if(test: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter { code: (libc::BPF_JMP | test | libc::BPF_K) as u16, jt: skip_if_true, jf: skip_if_false, k: value }
}

pub fn answer(action: u32) -> sock_filter {
    sock_filter { code: (libc::BPF_RET | libc::BPF_K) as u16, jt: 0, jf: 0, k: action }
}
