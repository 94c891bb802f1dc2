//! Decides which folders one `**` of a glob enters, so that links take it to none twice.

use std::path::{Path, PathBuf};

use super::DRIVE_C;

/// Paths count from the search's root.
pub(super) struct Descent {
    /// The folder in which it starts, and the targets of the links that it has followed.
    searched: Vec<PathBuf>,
    /// The prefixes that hold those links. Wine 8's Documents leads to the home, which has the prefix in it, and a search
    /// of `C:\users` must not come to the rest of the drive that way.
    prefixes: Vec<PathBuf>,
}

impl Descent {
    pub fn starting_in(folder: &Path) -> Self {
        Self { searched: vec![folder.to_owned()], prefixes: Vec::new() }
    }

    /// Whether to enter the folder `target`, which `entry` is or links to.
    pub fn enters(&mut self, entry: &Path, target: &Path) -> bool {
        if entry == target {
            return !self.searched.iter().chain(&self.prefixes).any(|folder| folder == target);
        }
        if self.searched.iter().any(|folder| target.starts_with(folder)) {
            return false;
        }
        self.searched.push(target.to_owned());
        self.prefixes.push(entry.iter().take_while(|name| !name.eq_ignore_ascii_case(DRIVE_C)).collect());
        true
    }
}
