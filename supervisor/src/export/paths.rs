//! Rewriting paths so that they work when the scenario is checked out elsewhere.

use std::path::{Component, Path, PathBuf};

use diorama_process::home::split_drive;
use serde_json::Value;

use crate::displays::OpenDisplay;
use crate::properties::Object;
use crate::trace::Entry;

/// The arguments that name files of the host, and those that a program gets to read.
const FILES: [&str; 6] = ["image", "to_image", "screenshot", "file", "cwd", "home_from"];
const COMMAND: [&str; 2] = ["app", "args"];

pub(super) struct Paths {
    /// The scenario's folder.
    folder: PathBuf,
    /// The display's home, unless that is the user's own.
    home: Option<PathBuf>,
    /// Where the apps run, unless the display was given a folder.
    working: Option<PathBuf>,
}

impl Paths {
    pub fn new(display: &OpenDisplay, file: &Path) -> Self {
        let home = display.processes.private_home().ok().map(|home| home.path().to_owned());
        Self { folder: real(file.parent().unwrap_or(file)), home, working: None }
    }

    pub fn make_portable(&mut self, entry: &Entry, arguments: &mut Object) {
        if entry.opens_display() && !arguments.contains_key("cwd") {
            self.working = Some(entry.cwd.clone());
            if real(&entry.cwd) != self.folder {
                arguments.insert("cwd".into(), ".".into());
            }
        }
        let working = self.working.as_deref().filter(|_| entry.opens_display() || !arguments.contains_key("cwd"));
        for (name, value) in arguments {
            self.rewrite(name, value, &entry.cwd, working);
        }
    }

    /// The home that a replay's own replaces. `None` if the scenario lies in it, as what is beside that is in no fresh one.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref().filter(|home| !self.folder.starts_with(home))
    }

    fn rewrite(&self, name: &str, value: &mut Value, cwd: &Path, working: Option<&Path>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.rewrite(name, item, cwd, working)),
            Value::Object(inner) if name != "env" => {
                inner.iter_mut().for_each(|(name, it)| self.rewrite(name, it, cwd, None))
            }
            Value::String(text) if !text.starts_with('~') && split_drive(text).is_none() => {
                let path = Path::new(text);
                let portable = match name {
                    "file" | "no_file" | "cwd" => {
                        self.in_home(&cwd.join(path)).or_else(|| Some(self.relative_to_scenario(&cwd.join(path))))
                    }
                    "share" | "share_ro" => Some(self.share_relative_to_scenario(&cwd.join(path))),
                    _ if FILES.contains(&name) => Some(self.relative_to_scenario(&cwd.join(path))),
                    _ if COMMAND.contains(&name) => self.in_home(path).or_else(|| below(working?, path)),
                    _ => None,
                };
                if let Some(portable) = portable {
                    *text = portable.to_string_lossy().into_owned();
                }
            }
            _ => {}
        }
    }

    fn in_home(&self, path: &Path) -> Option<PathBuf> {
        Some(Path::new("~").join(path.strip_prefix(self.home()?).ok()?))
    }

    fn relative_to_scenario(&self, path: &Path) -> PathBuf {
        self.relative(real(path))
    }

    /// A sandbox has only the links that its shares name, so those below the scenario's folders stay unresolved.
    fn share_relative_to_scenario(&self, path: &Path) -> PathBuf {
        let common = path.ancestors().skip(1).find(|above| self.folder.starts_with(real(above))).unwrap_or(path);
        self.relative(real(common).components().chain(path.components().skip(common.components().count())).collect())
    }

    /// Relative, unless the two have only the root in common and so are no parts of one project.
    fn relative(&self, path: PathBuf) -> PathBuf {
        let shared = self.folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
        let up = self.folder.components().skip(shared).map(|_| Component::ParentDir);
        match up.chain(path.components().skip(shared)).collect::<PathBuf>() {
            _ if shared <= 1 => path,
            relative if relative.as_os_str().is_empty() => ".".into(),
            relative => relative,
        }
    }
}

fn below(folder: &Path, path: &Path) -> Option<PathBuf> {
    let rest = path.strip_prefix(folder).ok().filter(|_| folder.parent().is_some())?;
    Some(Path::new(".").join(rest))
}

fn real(path: &Path) -> PathBuf {
    crate::policy::resolve(path).unwrap_or_else(|_| path.to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn both_pictures_of_a_drag_count_from_the_scenario() {
        let project = tempfile::tempdir().unwrap();
        let paths = Paths { folder: real(&project.path().join("tests")), home: None, working: None };
        let mut arguments = json!({"image": "card.png", "to_image": "pile.png"});
        paths.rewrite("args", &mut arguments, project.path(), None);
        assert_eq!(arguments, json!({"image": "../card.png", "to_image": "../pile.png"}));
    }
}
