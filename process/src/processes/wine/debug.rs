//! Keeps `WINEDEBUG` from hiding a crash.

use crate::processes::invocation::Invocation;

const VARIABLE: &str = "WINEDEBUG";
/// A stack overflow ends its thread with no exception, and perhaps with exit code 0. Only this channel reports it.
const STACK_OVERFLOWS: &str = "err+virtual";

/// Adds that one channel, if a Wine command's errors are switched off.
pub(in crate::processes) fn keep_stack_overflows_visible(command: &mut Invocation) {
    let own = command.env.get(VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
    if super::is_wine(command) && own.split(',').any(|item| ["-all", "err-all"].contains(&item)) {
        command.env.set(VARIABLE, format!("{own},{STACK_OVERFLOWS}"));
    }
}
