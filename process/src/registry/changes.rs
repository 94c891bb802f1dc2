//! The keys and values that differ between two snapshots.

use std::collections::BTreeSet;

use diorama_error::shorten;
use schemars::JsonSchema;
use serde::Serialize;

use super::keys::{Key, Keys, Values};
use super::root::{below, fold};
use super::scope::Scope;
use super::{RegistryPath, Snapshot, Value, noise};
use crate::change::ChangeKind;

const MAX_NAME_CHARACTERS: usize = 400;
const MAX_VALUE_CHARACTERS: usize = 300;
/// wine.inf ends with these keys, the 32-bit one last, and no program changes them afterwards.
const END_OF_SETUP: [&str; 2] =
    [r"HKLM\Software\Wow6432Node\Wine\LicenseInformation", r"HKLM\Software\Wine\LicenseInformation"];

#[derive(Debug, JsonSchema, Serialize)]
pub struct KeyChange {
    /// A key of the 32-bit view has Wow6432Node in its path.
    pub key: String,
    pub change: ChangeKind,
    /// Those that differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<ValueChange>,
}

#[derive(Debug, JsonSchema, Serialize)]
pub struct ValueChange {
    /// Empty for the default value.
    pub name: String,
    pub change: ChangeKind,
    /// Such as REG_SZ.
    #[serde(rename = "type")]
    pub type_name: String,
    /// As `expect` takes it. For a removed value, what it was.
    pub value: String,
    /// What a changed value was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

#[derive(Default)]
pub struct Changes {
    pub keys: Vec<KeyChange>,
    /// How many of Wine's own values and empty keys were left out.
    pub routine: usize,
    /// The path that was asked about names no key or value, at either moment.
    pub is_path_unknown: bool,
}

impl KeyChange {
    /// What it counts as: each value, or the key if no value differs.
    pub fn size(&self) -> usize {
        self.values.len().max(1)
    }
}

impl Snapshot {
    /// What has changed since `before`, at or below `within`. Without `before`, the keys that were written after Wine
    /// had made the prefix count as added. `all` includes what Wine changes by itself.
    pub fn changes(&self, before: Option<&Self>, within: Option<&RegistryPath>, all: bool) -> Changes {
        let texts = [Some(self), before].map(|it| it.map(|it| String::from_utf8_lossy(&it.0)).unwrap_or_default());
        let [now, earlier] = [&texts[0], &texts[1]].map(|text| Keys::parse(text));
        let made = END_OF_SETUP.iter().find_map(|key| now.get(key)?.time()).filter(|_| before.is_none() && !all);
        let scope = within.map(|path| Scope::of(path, [&now, &earlier]));
        let is_within = |path: &str| scope.as_ref().is_none_or(|it| it.has_key(path) || it.may_have_value_of(path));
        let mut changes =
            Changes { is_path_unknown: scope.as_ref().is_some_and(Scope::is_empty), ..Changes::default() };
        let paths: BTreeSet<_> = now.0.keys().chain(earlier.0.keys()).filter(|path| is_within(path)).collect();
        for path in paths {
            let (old, new) = (earlier.0.get(path), now.0.get(path));
            if old.zip(new).is_some_and(|(old, new)| old.is_written_as(new)) {
                continue;
            }
            let change = match (earlier.has(path), now.has(path)) {
                (false, _) => ChangeKind::Added,
                (_, false) => ChangeKind::Removed,
                _ => ChangeKind::Changed,
            };
            let Some(key) = new.or(old) else { continue };
            let [old, new] = [old, new].map(|key| key.map(Key::values).unwrap_or_default());
            let mut listed = KeyChange { key: usual_name(&key.path), change, values: differences(&old, &new) };
            let by_name = scope.as_ref().filter(|scope| !scope.has_key(path));
            listed.values.retain(|value| by_name.is_none_or(|scope| scope.has_value(path, &value.name)));
            if listed.values.is_empty() && (change == ChangeKind::Changed || by_name.is_some()) {
                continue;
            }
            let size = listed.size();
            let is_from_setup = key.time().zip(made).is_some_and(|(time, made)| time <= made);
            if !is_from_setup && (all || by_name.is_some() || noise::remove_routine(&mut listed)) {
                changes.routine += size - listed.size();
                changes.keys.push(shortened(listed));
            } else {
                changes.routine += size;
            }
        }
        // One COM library registers hundreds of classes, which must not push the rest out of a bounded list.
        changes.keys.sort_by_cached_key(|change| fold(&change.key).contains(r"\software\classes\"));
        changes
    }
}

/// Wine 10 keeps the current control set under its number, as Windows does, and Wine 8 does not.
fn usual_name(path: &str) -> String {
    match below(path, r"HKLM\System\ControlSet001") {
        Some(rest) => super::root::join(r"HKLM\System\CurrentControlSet", rest),
        None => path.to_owned(),
    }
}

fn differences(old: &Values, new: &Values) -> Vec<ValueChange> {
    let describe = |(name, value): &(String, Value), change, was| ValueChange {
        name: name.clone(),
        change,
        type_name: value.type_name(),
        value: value.text(),
        was,
    };
    let present = new.iter().filter_map(|(name, entry)| match old.get(name) {
        None => Some(describe(entry, ChangeKind::Added, None)),
        Some((_, was)) => (*was != entry.1).then(|| describe(entry, ChangeKind::Changed, Some(was.text()))),
    });
    let removed = old.iter().filter(|(name, _)| !new.contains_key(*name));
    present.chain(removed.map(|(_, entry)| describe(entry, ChangeKind::Removed, None))).collect()
}

fn shortened(mut change: KeyChange) -> KeyChange {
    change.key = shorten(&change.key, MAX_NAME_CHARACTERS);
    for value in &mut change.values {
        value.name = shorten(&value.name, MAX_NAME_CHARACTERS);
        value.value = shorten(&value.value, MAX_VALUE_CHARACTERS);
        value.was = value.was.as_ref().map(|was| shorten(was, MAX_VALUE_CHARACTERS));
    }
    change
}
