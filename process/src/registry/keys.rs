//! The keys of a snapshot, by their paths. A key's values are parsed when they are asked for.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::root::{ROOTS, below, fold, join};
use super::value::Value;
use super::{ROOT_LINE, syntax};

/// How many links may lead to one another.
const MAX_LINKS: usize = 8;

/// By the folded path. Wine leaves out a key that has subkeys and no values.
pub(super) struct Keys<'a>(pub BTreeMap<String, Key<'a>>);

pub(super) struct Key<'a> {
    /// From the root's name on.
    pub path: String,
    /// The lines below each mention of the key.
    sections: Vec<&'a str>,
}

/// Each name as it is written and its value, by the folded name.
pub(super) type Values = BTreeMap<String, (String, Value)>;

impl<'a> Keys<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut keys = BTreeMap::new();
        for branch in text.split(&format!("\n{ROOT_LINE}")).skip(1) {
            let index = branch.lines().next().and_then(|line| line.parse::<usize>().ok());
            let Some(root) = index.and_then(|index| ROOTS.get(index)) else { continue };
            for section in branch.split("\n[").skip(1) {
                let (line, lines) = section.split_once('\n').unwrap_or((section, ""));
                let Some(path) = syntax::key_path(line).map(|path| join(root.name, &path)) else { continue };
                keys.entry(fold(&path)).or_insert(Key { path, sections: Vec::new() }).sections.push(lines);
            }
        }
        Self(keys)
    }

    pub fn get(&self, path: &str) -> Option<&Key<'a>> {
        self.0.get(&fold(path))
    }

    pub fn has(&self, path: &str) -> bool {
        self.get(path).is_some() || self.descendants(path).next().is_some()
    }

    /// Every key below one, at any depth.
    pub fn descendants(&self, path: &str) -> impl Iterator<Item = &Key<'a>> {
        let start = fold(path) + r"\";
        let from_start = self.0.range((Bound::Included(start.clone()), Bound::Unbounded));
        from_start.take_while(move |(path, _)| path.starts_with(&start)).map(|(_, key)| key)
    }

    /// The path of a subkey or, if that is a link, of the key that it leads to.
    pub fn enter(&self, parent: &str, name: &str) -> Option<String> {
        self.enter_through(parent, name, &mut 0)
    }

    fn enter_through(&self, parent: &str, name: &str, links: &mut usize) -> Option<String> {
        let path = join(parent, name);
        let Some(target) = self.get(&path).and_then(Key::link_target) else { return self.has(&path).then_some(path) };
        *links += 1;
        let (root, rest) = ROOTS.iter().find_map(|root| Some((root, below(&target, root.kernel_name)?)))?;
        let mut names = rest.split('\\').filter(|name| !name.is_empty());
        names.try_fold(root.name.to_owned(), |key, name| {
            (*links <= MAX_LINKS).then(|| self.enter_through(&key, name, links))?
        })
    }
}

impl Key<'_> {
    pub fn values(&self) -> Values {
        let values = self.sections.iter().flat_map(|lines| syntax::values(lines));
        values.map(|(name, value)| (fold(&name), (name, value))).collect()
    }

    /// A quick test that is true for most keys whose values are the same.
    pub fn is_written_as(&self, other: &Self) -> bool {
        self.sections == other.sections
    }

    /// When it was last changed, as a Windows file time.
    pub fn time(&self) -> Option<u64> {
        let (_, rest) = self.sections.last()?.split_once("#time=")?;
        u64::from_str_radix(rest.lines().next()?, 16).ok()
    }

    fn link_target(&self) -> Option<String> {
        let is_link = self.sections.iter().flat_map(|lines| lines.lines()).any(|line| line == "#link");
        Some(is_link.then(|| self.values())?.get("symboliclinkvalue")?.1.text())
    }
}
