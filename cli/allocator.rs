//! Tunes glibc's allocator for a process that starts and ends threads with each display.

/// The maximum number of threads that run OCR at once.
const MAX_ARENAS: usize = 8;

/// Allows one arena for each core instead of eight: every arena that a display has used keeps its frames' memory.
pub fn tune() {
    let arenas = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_ARENAS);
    // SAFETY: this only sets a number in the allocator.
    #[cfg(target_env = "gnu")]
    unsafe {
        nix::libc::mallopt(nix::libc::M_ARENA_MAX, arenas as i32)
    };
}

/// Returns the free pages between allocations to the system. By itself glibc keeps all but those at an arena's end,
/// and a long run leaves tens of megabytes of them among the trace's calls and frames.
pub fn trim() {
    // SAFETY: this takes the allocator's own locks, and touches no memory that is in use.
    #[cfg(target_env = "gnu")]
    unsafe {
        nix::libc::malloc_trim(0)
    };
}
