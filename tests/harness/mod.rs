//! Drives the built binary as its users do.
//!
//! ```ignore
//! let server = Server::start();
//! server.call("display_open", json!({"app": "xterm"}));
//! let error = server.fail("click", json!({"x": -1, "y": 0}), "invalid_argument");
//! ```

mod account;
mod apps;
mod journal;
mod mingw;
mod process;
mod schema;
mod server;
mod web;
mod workspace;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use account::Account;
pub use apps::{PYTHON, python_tool};
pub use journal::Journal;
pub use process::{Footprint, Process};
pub use server::Server;
pub use web::{Page, WebServer};
pub use workspace::{Output, Workspace};

/// The longest that a test waits for anything. It is generous, since only a failing test ever waits it out.
pub const TIMEOUT: Duration = Duration::from_secs(120);
pub const TIMEOUT_MS: u64 = TIMEOUT.as_secs() * 1000;
/// For a call that sends input and then has to time out. A timeout of 0 would give the app only half a second to
/// acknowledge that input, and this gives it as long as it has by default.
pub const SHORT_TIMEOUT_MS: u64 = 5000;
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(10);
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(200);

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Fails, naming the package, unless the program is installed.
#[track_caller]
pub fn require(program: &str, package: &str) {
    let path = std::env::var_os("PATH").unwrap();
    let found = std::env::split_paths(&path).any(|folder| folder.join(program).exists());
    assert!(found, "{program} is missing: install the package {package}, or run scripts/setup");
}

/// Waits for something outside the server, such as a file that an app writes.
#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(started.elapsed() < TIMEOUT, "gave up waiting for {what}");
        // Many checks take a screenshot or start a program, and so take CPU time from what they wait for.
        std::thread::park_timeout((started.elapsed() / 4).clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL));
    }
}
