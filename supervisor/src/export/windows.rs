//! Naming windows by title or app id, since their ids depend on the order in which they open.

use diorama_compositor::{Window, WindowId};
use diorama_display::{Display, WindowSelector, name_of};
use serde_json::Value;

use super::{Exporter, titles};
use crate::properties::{Capability, Group, Object};
use crate::secrets::Secrets;
use crate::trace::{Entry, Recording};

const WINDOW_ARGUMENTS: [&str; 3] = ["window", "no_window", "pattern"];

pub(crate) struct WindowNames<'a> {
    secrets: &'a Secrets,
    /// The display's home, which differs from run to run.
    home: &'a str,
    /// Each window under each of its titles, the latest first.
    seen: Vec<&'a Window>,
}

impl<'a> WindowNames<'a> {
    pub(super) fn of(secrets: &'a Secrets, display: &'a Display, recording: &'a Recording) -> Self {
        let at_calls = recording.calls.iter().rev().flat_map(|traced| &traced.entry.windows);
        let in_frames = recording.screencast.iter().rev().flat_map(|frame| &frame.scene.windows);
        Self::among(secrets, display, at_calls.chain(in_frames))
    }

    pub fn among(secrets: &'a Secrets, display: &'a Display, windows: impl Iterator<Item = &'a Window>) -> Self {
        let (home, mut distinct) =
            (display.processes.home().to_str().unwrap_or("\0"), std::collections::HashSet::new());
        Self { secrets, home, seen: windows.filter(|it| distinct.insert((it.id, &it.title))).collect() }
    }

    /// Patterns for a window, the best first. A name that holds a secret is of no use.
    pub fn patterns(&self, window: &Window) -> Vec<String> {
        let of = |name: &String| match self.secrets.appears_in(name) {
            true => Vec::new(),
            false => titles::patterns(name, self.home),
        };
        // Leaving out a number must not bring in a window that it tells apart, such as the previous step's.
        let is_different = |other: &&&Window| other.id != window.id && other.title != window.title;
        let is_specific =
            |pattern: &String| !self.seen.iter().filter(is_different).any(|other| matches(pattern, other));
        let mut by_title = of(&window.title);
        let general = by_title.iter().position(is_specific).unwrap_or(by_title.len().saturating_sub(1));
        by_title.drain(general..).chain(of(&window.app_id)).collect()
    }

    /// A pattern that matches `window` and no other window in `among`.
    pub fn unique_pattern(&self, window: &Window, among: &[Window]) -> Option<String> {
        let is_free = |pattern: &String| among.iter().all(|other| other.id == window.id || !matches(pattern, other));
        self.patterns(window).into_iter().find(is_free)
    }

    /// A caller's pattern without its version numbers, if it then matches the same windows.
    fn without_versions(&self, pattern: &str) -> Option<String> {
        let loose = Some(titles::without_versions(pattern)).filter(|loose| loose != pattern)?;
        // A title that was copied whole need not match itself as a regex.
        let copied = self.seen.iter().filter(|window| window.title == pattern).flat_map(|window| self.patterns(window));
        let is_equivalent = |new: &String| self.seen.iter().all(|it| matches(new, it) == matches(pattern, it));
        let is_used = self.seen.iter().any(|window| matches(pattern, window));
        copied.chain([loose]).filter(|new| is_used && new.contains(char::is_alphabetic)).find(is_equivalent)
    }

    /// As it was at this call, or else as it was last seen.
    fn window(&self, entry: &Entry, id: WindowId) -> Option<Window> {
        entry.windows.iter().chain(self.seen.iter().copied()).find(|window| window.id == id).cloned()
    }
}

pub(super) fn matches(pattern: &str, window: &Window) -> bool {
    WindowSelector::try_from(pattern.to_owned()).is_ok_and(|selector| selector.matches(window))
}

impl Exporter<'_> {
    pub(super) fn name_windows(&mut self, entry: &Entry, arguments: &mut Object) {
        for name in WINDOW_ARGUMENTS {
            let Some(given) = arguments.get(name).and_then(Value::as_str) else { continue };
            let Ok(id) = given.parse() else {
                // The version may be the very thing that is asserted.
                let is_assertion = entry.operation.provides == Some(Capability::Expect);
                if let Some(pattern) = self.names.without_versions(given).filter(|_| !is_assertion) {
                    arguments.insert(name.to_owned(), pattern.into());
                }
                continue;
            };
            let Some(window) = self.names.window(entry, id) else {
                self.warn(format!("Window {id} was never seen, so it is still named by its id."));
                continue;
            };
            if let Some(pattern) = self.names.unique_pattern(&window, &entry.windows) {
                arguments.insert(name.to_owned(), pattern.into());
            } else if !drop_window(entry, &window, arguments) {
                self.warn(format!("Nothing but its id tells {} from another window.", name_of(&window)));
            }
        }
    }
}

/// Removes `window` from input for the focused window, which gets it anyway. Returns whether it did.
fn drop_window(entry: &Entry, window: &Window, arguments: &mut Object) -> bool {
    let needs_name = arguments.get("relative") == Some(&Value::Bool(true)) || arguments.contains_key("nth");
    let is_droppable = entry.operation.group == Some(Group::Input) && window.focused && !needs_name;
    is_droppable && arguments.shift_remove("window").is_some()
}
