//! Planning the copy of SKILL.md.

use std::fs;
use std::path::Path;

use super::step::Step;

const FILE: &str = "SKILL.md";
const TEXT: &str = include_str!("../../SKILL.md");

pub fn copy_to(folder: &Path) -> Step {
    let path = folder.join(FILE);
    skip_git_clone(folder).unwrap_or_else(|| {
        if fs::read(&path).is_ok_and(|bytes| bytes == TEXT.as_bytes()) {
            Step::Note(format!("{} is up to date.", path.display()))
        } else {
            Step::Write { path, text: TEXT.to_owned() }
        }
    })
}

pub fn remove_from(folder: &Path) -> Step {
    let path = folder.join(FILE);
    skip_git_clone(folder).unwrap_or_else(|| {
        if path.exists() { Step::Delete(path) } else { Step::Note(format!("{} has no skill.", folder.display())) }
    })
}

/// A clone of the repository is a skill as it is, and git keeps it current.
fn skip_git_clone(folder: &Path) -> Option<Step> {
    folder.join(".git").exists().then(|| Step::Note(format!("Left {} alone: it is a git clone.", folder.display())))
}
