//! Displays by id, and every operation on them.
//!
//! [`Supervisor::call`] is the one way in. [`operations`] lists what can be called.

mod aim;
mod call;
mod controls;
mod definition;
pub mod directory;
mod display;
pub mod doctor;
mod error;
mod foreground;
pub mod home;
mod keeper;
mod layouts;
pub mod operations;
mod pattern;
mod picture;
mod policy;
pub mod processes;
mod rules;
pub mod sandbox;
pub mod scenario;
mod supervisor;
mod text_file;
mod trace;
pub mod viewing;

pub use call::{Approver, Caller, Reply};
pub use definition::{Definition, Effect, Group, MAX_JSON_VALUES, Object, Request, reference, suggest};
pub use diorama_compositor::ensure_keymap_folder;
pub use error::{Code, Error, OrFail, Result};
pub use foreground::Foreground;
pub use home::write_file;
pub use keeper::run_internal_role;
pub use pattern::with_regex_budget;
pub use picture::Picture;
pub use policy::Profile;
pub use supervisor::Supervisor;
pub use trace::{Failure, Listed, Report, index_page};

/// Runs work that blocks or computes, away from the threads that serve calls.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.or_fail(Code::Internal, "A worker thread failed")
}

/// Text for a message, cut to `most` characters.
fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The default of an argument that is on unless turned off.
fn yes() -> bool {
    true
}
