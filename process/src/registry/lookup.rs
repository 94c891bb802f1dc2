//! Finds the keys and values that a path names.

use std::collections::BTreeSet;

use super::Snapshot;
use super::keys::{Key, Keys};
use super::path::{Place, RegistryPath};
use super::root::{fold, join};
use super::value::Value;

/// How regedit, PowerShell and .reg files name a key's default value.
pub(super) const DEFAULT_NAMES: [&str; 2] = ["(default)", "@"];

pub struct Found {
    /// Where it is, which shows the view.
    pub path: String,
    /// For a key, its default value.
    pub value: Option<Value>,
    /// The names of a key's values and subkeys. `None` for a value.
    pub contents: Option<Vec<String>>,
}

pub struct Lookup {
    pub found: Vec<Found>,
    /// The deepest key on the way that exists, and the name that it lacks.
    pub nearest: Option<(Found, String)>,
}

impl Snapshot {
    pub fn find(&self, path: &RegistryPath) -> Lookup {
        let text = String::from_utf8_lossy(&self.0);
        Keys::parse(&text).find(path)
    }
}

impl Keys<'_> {
    pub fn find(&self, path: &RegistryPath) -> Lookup {
        let mut found = Vec::new();
        let dead_ends: Vec<_> = path.places.iter().filter_map(|place| descend(self, place, &mut found)).collect();
        // `min_by_key` keeps the first of equals, which is the 64-bit view.
        let nearest = dead_ends.into_iter().min_by_key(|(_, rest)| rest.len());
        Lookup { found, nearest: nearest.map(|(key, rest)| (describe_key(self, key), rest.to_owned())) }
    }
}

/// Adds what is at a place to `found`. Returns the last key and the rest of the path, unless it all names a key.
fn descend<'a>(keys: &Keys, place: &'a Place, found: &mut Vec<Found>) -> Option<(String, &'a str)> {
    let (mut key, mut rest) = (place.root.to_owned(), place.rest.as_str());
    loop {
        let bare = rest.trim_matches('\\');
        if bare.is_empty() {
            found.push(describe_key(keys, key));
            return None;
        }
        // A value's name may have backslashes, as the paths under SharedDLLs do, so it can begin after any key.
        let mut values = keys.get(&key).map(Key::values).unwrap_or_default();
        let default = DEFAULT_NAMES.contains(&fold(bare).as_str()).then_some("");
        if let Some((_, value)) = [rest, bare].into_iter().chain(default).find_map(|it| values.remove(&fold(it))) {
            found.push(Found { path: join(&key, bare), value: Some(value), contents: None });
        }
        let (name, after) = rest.trim_start_matches('\\').split_once('\\').unwrap_or((bare, ""));
        match keys.enter(&key, name) {
            Some(subkey) => (key, rest) = (subkey, after),
            None => return Some((key, bare)),
        }
    }
}

fn describe_key(keys: &Keys, path: String) -> Found {
    let mut values = keys.get(&path).map(Key::values).unwrap_or_default();
    let depth = path.split('\\').count();
    let subkeys = keys.descendants(&path).filter_map(|key| key.path.split('\\').nth(depth));
    let subkeys: BTreeSet<_> = subkeys.map(|name| format!(r"{name}\")).collect();
    let names = values.values().map(|(name, _)| if name.is_empty() { "(Default)".to_owned() } else { name.clone() });
    let contents = Some(names.chain(subkeys).collect());
    Found { value: values.remove("").map(|(_, value)| value), contents, path }
}
