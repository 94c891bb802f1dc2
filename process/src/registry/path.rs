//! A registry path as a tester writes it, and the places in the 64-bit and the 32-bit view that it stands for.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::root::{DEFAULT_USER, MACHINE, ROOTS, USER, below, join};

const MAX_CHARACTERS: usize = 4096;
/// Where 32-bit programs' keys are on a 64-bit system.
const NODE_32: &str = "Wow6432Node";
const CLASSES: &str = r"Software\Classes";
/// The parts of `Classes` that each view has for itself. The views share the rest.
const SEPARATE_CLASSES: [&str; 5] = ["CLSID", "DirectShow", "Interface", "Media Type", "MediaFoundation"];
/// `HKCR` merges two keys, as it does on Windows.
const ALIASES: [Alias; 6] = [
    ("HKLM", "HKEY_LOCAL_MACHINE", &[(MACHINE, "")]),
    ("HKCU", "HKEY_CURRENT_USER", &[(USER, "")]),
    ("HKCR", "HKEY_CLASSES_ROOT", &[(USER, CLASSES), (MACHINE, CLASSES)]),
    ("HKCC", "HKEY_CURRENT_CONFIG", &[(MACHINE, r"System\CurrentControlSet\Hardware Profiles\Current")]),
    (DEFAULT_USER, r"HKEY_USERS\.Default", &[(DEFAULT_USER, "")]),
    (r"HKU\S-1-5-21-0-0-0-1000", r"HKEY_USERS\S-1-5-21-0-0-0-1000", &[(USER, "")]),
];

/// A short name, a long one, and the keys that they stand for, each by its root and its path from there.
type Alias = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

/// A key, or a key and the name of one of its values.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct RegistryPath {
    written: String,
    pub(super) places: Vec<Place>,
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub root: &'static str,
    pub rest: String,
}

#[derive(Clone, Copy, PartialEq)]
enum View {
    Both,
    Only64,
    Only32,
}

impl TryFrom<String> for RegistryPath {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        if written.chars().nth(MAX_CHARACTERS).is_some() {
            return Err(format!("A registry path may have at most {MAX_CHARACTERS} characters"));
        }
        if written.contains(char::is_control) {
            return Err(format!("{written:?} has a control character. In YAML, put a registry path in single quotes"));
        }
        let (path, view) = normalise(&written);
        let alias = ALIASES
            .iter()
            .find_map(|(short, long, keys)| Some((*keys, below(&path, short).or_else(|| below(&path, long))?)));
        let (keys, rest) = alias.ok_or_else(|| {
            format!(
                "{written:?} is not a registry path. Start it with HKLM, HKCU, HKCR, HKCC or HKU\\.Default, or with the \
                 long name of one, and put backslashes between its parts"
            )
        })?;
        let places = keys.iter().flat_map(|&(root, key)| views(root, join(key, rest), view)).collect();
        Ok(Self { written, places })
    }
}

impl RegistryPath {
    /// Why finding nothing at this path would not show what its writer meant, if there is a reason.
    pub fn doubt(&self) -> Option<&'static str> {
        // `HKCR\*` is the class of all files.
        let is_wildcard = |place: &Place| {
            let classes = [&format!(r"{CLASSES}\{NODE_32}\*"), &format!(r"{CLASSES}\*")];
            classes.iter().find_map(|class| below(&place.rest, class)).unwrap_or(&place.rest).contains(['*', '?'])
        };
        self.places.iter().all(is_wildcard).then_some("A registry path takes no wildcards.")
    }

    /// The same with its slashes taken for backslashes, if it has any. A name may have slashes, as in `text/plain`.
    pub fn with_backslashes(&self) -> Option<Self> {
        self.written.contains('/').then(|| self.written.replace('/', r"\").try_into().ok())?
    }

    /// The input with which `reader.c` prints what a lookup of this path needs.
    pub(crate) fn request(&self) -> Vec<u8> {
        let key = |place: &Place| {
            let root = ROOTS.iter().position(|root| root.name == place.root).unwrap_or_default();
            let names: Vec<_> = place.rest.split('\\').filter(|name| !name.is_empty()).collect();
            format!("{root}{}\0", names.join(r"\"))
        };
        self.places.iter().map(key).collect::<String>().encode_utf16().flat_map(u16::to_le_bytes).collect()
    }
}

impl fmt::Display for RegistryPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.fmt(f)
    }
}

/// Removes what regedit, PowerShell, a .reg file and a string literal add, and the 32 or 64 that Inno Setup and NSIS
/// put after a root.
fn normalise(written: &str) -> (String, View) {
    let path = written.trim();
    let path = path.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(path);
    let is_escaped = path.split_once('\\').is_some_and(|(_, rest)| rest.starts_with('\\'));
    let path = if is_escaped { path.replace(r"\\", r"\") } else { path.to_owned() };
    let path = below(&path, "Computer").unwrap_or(&path);
    let (root, rest) = path.split_once('\\').unwrap_or((path, ""));
    let root = root.trim_start_matches("Registry::").trim_end_matches(':');
    let (root, view) = match (root.strip_suffix("64"), root.strip_suffix("32")) {
        (Some(root), _) => (root, View::Only64),
        (_, Some(root)) => (root, View::Only32),
        _ => (root, View::Both),
    };
    (join(root, rest), view)
}

fn views(root: &'static str, rest: String, view: View) -> Vec<Place> {
    let moved =
        |key: &str, inner: &str| below(inner, NODE_32).is_none().then(|| join(&format!(r"{key}\{NODE_32}"), inner));
    let (in_32, is_separate) = match (below(&rest, CLASSES), below(&rest, "Software")) {
        (Some(class), _) => (moved(CLASSES, class), SEPARATE_CLASSES.iter().any(|it| below(class, it).is_some())),
        (None, Some(inner)) if root == MACHINE => (moved("Software", inner), true),
        _ => (None, false),
    };
    let paths = match (in_32, view) {
        (None, _) | (_, View::Only64) => vec![rest],
        (Some(in_32), View::Only32) if is_separate => vec![in_32],
        (Some(in_32), _) => vec![rest, in_32],
    };
    paths.into_iter().map(|rest| Place { root, rest }).collect()
}
