//! Starting, listing and stopping apps.

pub mod app_stop;
pub mod apps;
pub mod launch;

use std::collections::BTreeMap;
use std::path::{Component, PathBuf};
use std::time::Duration;

use diorama_display::{WaitKind, tells_of_crash};
use diorama_error::{Code, Result, shorten};
use diorama_process::{App, AppId};
use tokio::time::Instant;

use crate::call::{Call, HostPath};
use crate::displays::OpenDisplay;

/// How many apps an error names, and how much of each one's command.
const NAMED_APPS: usize = 20;
const COMMAND_CHARACTERS: usize = 200;
/// How long Wine or a wrapper may take to end after a crash.
const EXIT_AFTER_CRASH: Duration = Duration::from_secs(2);

/// The app that a caller names by its id.
pub(super) fn find_app(display: &OpenDisplay, id: &str) -> Result<App> {
    id.parse().ok().and_then(|id| display.processes.app(id)).ok_or_else(|| {
        let apps = display.processes.apps();
        let (older, newest) = apps.split_at(apps.len().saturating_sub(NAMED_APPS));
        let name = |app: &App| format!("{} (`{}`)", app.id, shorten(&app.command, COMMAND_CHARACTERS));
        let names = newest.iter().map(name).collect::<Vec<_>>().join(", ");
        let more = if older.is_empty() { String::new() } else { format!(", and {} older ones", older.len()) };
        Code::NotFound.because(format!("There is no app with the id {id:?}. This display has: [{names}]{more}."))
    })
}

/// Waits until an app and its children have ended. A crash that does not end them is an error.
pub(super) async fn await_exit(call: &Call, id: AppId) -> Result<App> {
    let display = call.display()?;
    let mut watch = call.view()?.watch(WaitKind::Anything);
    let mut crash = None;
    loop {
        let app = find_app(display, &id.to_string())?;
        if !app.running {
            display.expect_exit(id);
            return Ok(app);
        }
        let has_time = match watch.changed().await {
            Err(error) if tells_of_crash(&error) && display.processes.app(id).is_some_and(|app| app.crashed) => {
                watch = call.view()?.watch_until(call.timeout().deadline().min(Instant::now() + EXIT_AFTER_CRASH));
                crash = Some(error);
                true
            }
            has_time => has_time?,
        };
        if !has_time {
            crash.map_or(Ok(()), Err)?;
            let message = format!("App {id} is still running after {} ms.", call.timeout().millis());
            return Err(call.view()?.diagnose(Code::Timeout.because(message).with("app", app)).await);
        }
    }
}

/// A leading `~` is left for the display to fill in.
pub(super) fn working_folder(call: &Call, cwd: Option<&HostPath>) -> Result<Option<PathBuf>> {
    let resolve = |cwd: &HostPath| match cwd.in_home() {
        Some(path) if path.components().any(|part| part == Component::ParentDir) => {
            Err(Code::InvalidArgument.because("`cwd` cannot leave the display's home by `..`. Give the full path."))
        }
        Some(path) => Ok(path.to_owned()),
        None => cwd.for_reading(call),
    };
    cwd.map(resolve).transpose()
}

pub(super) fn check_env(env: &BTreeMap<String, String>) -> Result<()> {
    match env.iter().find(|(name, value)| name.is_empty() || name.contains(['=', '\0']) || value.contains('\0')) {
        Some((name, _)) => {
            let rule = "a name is not empty and has no `=`, and neither name nor value has a NUL character";
            Err(Code::InvalidArgument.because(format!("`env` cannot set {name:?}: {rule}.")))
        }
        None => Ok(()),
    }
}

/// Lists the variables, since they can change what a command does, but not their values, which may be secrets.
pub(super) fn describe_command(app: &str, args: &[String], env: &BTreeMap<String, String>) -> String {
    let words = std::iter::once(app).chain(args.iter().map(String::as_str));
    let command = shell_words::join(words);
    let names: Vec<_> = env.keys().map(String::as_str).collect();
    let setting = if names.is_empty() { String::new() } else { format!(", setting {}", names.join(", ")) };
    format!("run `{command}`{setting}")
}
