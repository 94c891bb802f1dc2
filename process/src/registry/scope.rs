//! The keys and values that a comparison is limited to.

use super::RegistryPath;
use super::keys::Keys;
use super::lookup::DEFAULT_NAMES;
use super::root::{below, fold, join};

/// All paths are folded, and have no links in them.
#[derive(Default)]
pub(super) struct Scope {
    keys: Vec<String>,
    values: Vec<String>,
}

impl Scope {
    /// What the path names at either moment.
    pub fn of(path: &RegistryPath, moments: [&Keys; 2]) -> Self {
        let mut scope = Self::default();
        for found in moments.into_iter().flat_map(|keys| keys.find(path).found) {
            let paths = if found.contents.is_some() { &mut scope.keys } else { &mut scope.values };
            paths.push(fold(&found.path));
        }
        scope
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.values.is_empty()
    }

    /// Whether it has the key with all its values.
    pub fn has_key(&self, key: &str) -> bool {
        self.keys.iter().any(|own| below(key, own).is_some())
    }

    pub fn may_have_value_of(&self, key: &str) -> bool {
        self.values.iter().any(|own| below(own, key).is_some())
    }

    pub fn has_value(&self, key: &str, name: &str) -> bool {
        let has = |name: &str| self.values.contains(&join(key, &fold(name.trim_matches('\\'))));
        if name.is_empty() { DEFAULT_NAMES.into_iter().any(has) } else { has(name) }
    }
}
