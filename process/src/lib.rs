//! A display's processes and files: the keeper, the apps, the session bus, homes, the sandbox and Wine prefixes.
//!
//! Independent of windows and pixels.

mod change;
mod crash;
pub mod descriptors;
mod executable;
mod file_watch;
pub mod home;
mod keeper;
pub mod packages;
mod processes;
pub mod registry;
pub mod sandbox;
mod search_path;
mod seccomp;
pub mod tree;

pub use crash::Crash;
use diorama_error::{Code, OrFail, Result};
pub use file_watch::FileWatch;
pub use home::write_file;
pub use keeper::run_internal_role;
pub use processes::{
    App, AppId, Helper, HomeChoice, Launch, Processes, Setup, ShellChoice, Stopped, URL_ROLE, X11Display,
    check_portals, user_folder, wine,
};
pub use search_path::find_program;

/// Runs work that blocks or computes, away from the threads that serve calls.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.or_fail(Code::Internal, "A worker thread failed")
}
