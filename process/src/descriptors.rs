//! The limit on open files, which all displays of this process share.

use std::fs;
use std::sync::LazyLock;

use diorama_error::{Code, Result};
use nix::sys::resource::{Resource, getrlimit, rlim_t, setrlimit};

/// The usual soft limit of 1024 allows about twenty displays, as Xwayland passes a descriptor for every pixmap. The
/// first use raises ours to the hard limit.
static INHERITED: LazyLock<rlim_t> = LazyLock::new(|| {
    let (soft, hard) = limits();
    let _ = setrlimit(Resource::RLIMIT_NOFILE, hard, hard);
    soft
});

/// What is about to be started.
#[derive(Clone, Copy)]
pub enum Consumer {
    Display,
    App,
}

/// The soft limit that we were started with. Apps get it back, since `select` fails on a descriptor beyond 1023.
pub(super) fn inherited_limit() -> rlim_t {
    *INHERITED
}

pub(crate) fn set_limit(soft: rlim_t) -> nix::Result<()> {
    setrlimit(Resource::RLIMIT_NOFILE, soft, limits().1)
}

fn limits() -> (rlim_t, rlim_t) {
    getrlimit(Resource::RLIMIT_NOFILE).unwrap_or((rlim_t::MAX, rlim_t::MAX))
}

/// Refuses while some descriptors are still free: with none, a running app's next buffer would disconnect it.
pub fn check_capacity(consumer: Consumer) -> Result<()> {
    LazyLock::force(&INHERITED);
    let (wanted, name) = match consumer {
        Consumer::Display => (80, "display"),
        Consumer::App => (40, "app"),
    };
    let limit = limits().0;
    let open = fs::read_dir("/proc/self/fd").map_or(limit, |entries| entries.count() as rlim_t);
    if open.saturating_add(wanted) <= limit {
        return Ok(());
    }
    Err(Code::Limit.because(format!(
        "Too many open files for another {name}: Diorama has {open}, may have {limit}, and needs {wanted} to spare. \
         Close a display, or start Diorama with a higher `ulimit -Hn`."
    )))
}
