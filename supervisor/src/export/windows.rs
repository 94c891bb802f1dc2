//! Naming windows by title or app id, since their ids depend on the order in which they open.

use diorama_compositor::{Window, WindowId};
use diorama_display::{WindowSelector, name_of};
use serde_json::Value;

use super::Exporter;
use crate::call::Call;
use crate::properties::{Group, Object};
use crate::trace::Entry;

const WINDOW_ARGUMENTS: [&str; 3] = ["window", "no_window", "pattern"];

/// Patterns for a window, the most specific first. A name that holds a secret, or this run's home, is of no use.
pub(super) fn patterns(call: &Call, window: &Window) -> Vec<String> {
    let home = call.display().ok().and_then(|display| display.processes.home().to_str()).unwrap_or("\0");
    let is_usable =
        |name: &&String| !name.is_empty() && !name.contains(home) && !call.supervisor.secrets().appears_in(name);
    [&window.title, &window.app_id]
        .into_iter()
        .filter(is_usable)
        .map(|name| format!("^{}$", regex::escape(name)))
        .collect()
}

/// A pattern that matches `window` and no other window in `among`.
pub(super) fn unique_pattern(call: &Call, window: &Window, among: &[Window]) -> Option<String> {
    patterns(call, window).into_iter().find(|pattern| {
        let is_free =
            |wanted: WindowSelector| among.iter().all(|other| other.id == window.id || !wanted.matches(other));
        WindowSelector::try_from(pattern.clone()).is_ok_and(is_free)
    })
}

impl Exporter<'_> {
    pub(super) fn name_windows(&mut self, entry: &Entry, arguments: &mut Object) {
        for name in WINDOW_ARGUMENTS {
            let Some(id) = arguments.get(name).and_then(Value::as_str).and_then(|id| id.parse().ok()) else { continue };
            let Some(window) = self.window(entry, id) else {
                self.warn(format!("Window {id} was never seen, so it is still named by its id."));
                continue;
            };
            if let Some(pattern) = unique_pattern(self.call, &window, &entry.windows) {
                arguments.insert(name.to_owned(), pattern.into());
            } else if !drop_window(entry, &window, arguments) {
                self.warn(format!("Nothing but its id tells {} from another window.", name_of(&window)));
            }
        }
    }

    /// As it was at this call, or else as it was last seen.
    fn window(&self, entry: &Entry, id: WindowId) -> Option<Window> {
        let at_calls = self.recording.calls.iter().rev().flat_map(|traced| &traced.entry.windows);
        let in_frames = self.recording.screencast.iter().rev().flat_map(|frame| &frame.scene.windows);
        entry.windows.iter().chain(at_calls).chain(in_frames).find(|window| window.id == id).cloned()
    }
}

/// Removes `window` from input for the focused window, which gets it anyway. Returns whether it did.
fn drop_window(entry: &Entry, window: &Window, arguments: &mut Object) -> bool {
    let needs_name = arguments.get("relative") == Some(&Value::Bool(true)) || arguments.contains_key("nth");
    let is_droppable = entry.operation.group == Some(Group::Input) && window.focused && !needs_name;
    is_droppable && arguments.shift_remove("window").is_some()
}
