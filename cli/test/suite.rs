//! Which scenarios run.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use diorama_supervisor::scenario::{Baselines, Scenario};
use diorama_supervisor::{Caller, Code, Error, OrFail, Result};

const WINE_DRIVES: &str = "dosdevices";

/// Loads every scenario, or returns the errors of all files.
pub fn load(paths: &[PathBuf], caller: &Caller, baselines: Baselines) -> Result<Vec<Scenario>, Vec<Error>> {
    let (mut scenarios, mut errors, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for path in paths {
        let files = files(path).unwrap_or_else(|error| {
            errors.push(error);
            Vec::new()
        });
        for file in files.into_iter().filter(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone()))) {
            match Scenario::load(&file, caller, baselines) {
                Ok(scenario) => scenarios.push(scenario),
                Err(error) => errors.push(error),
            }
        }
    }
    if errors.is_empty() { Ok(scenarios) } else { Err(errors) }
}

fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    search(path, &mut found).or_fail(Code::InvalidArgument, format_args!("Cannot search {}", path.display()))?;
    if found.is_empty() {
        return Err(Code::InvalidArgument.because(format!("{} has no .yaml or .yml file.", path.display())));
    }
    // Every machine of a matrix must see the same order, whatever its file system.
    found.sort();
    Ok(found)
}

/// Searches each folder once, and those behind links last, so that a file keeps its own path where it has two.
fn search(root: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    let real_root = root.canonicalize()?;
    let (mut pending, mut searched) = (VecDeque::from([(root.to_owned(), false)]), HashSet::new());
    while let Some((folder, is_in_prefix)) = pending.pop_front() {
        let real = folder.canonicalize()?;
        // A link to a folder above the suite would take in everything beside it.
        if real != real_root && real_root.starts_with(&real) || !searched.insert(real) {
            continue;
        }
        // A Wine prefix has links to the root and to the user's own folders.
        let is_in_prefix = is_in_prefix || folder.join(WINE_DRIVES).is_dir();
        for path in visible_entries(&folder)? {
            let is_yaml =
                path.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"));
            match (path.is_dir(), path.is_symlink()) {
                (false, _) => found.extend(is_yaml.then_some(path)),
                (true, false) => pending.push_front((path, is_in_prefix)),
                (true, true) if is_in_prefix => {}
                (true, true) => pending.push_back((path, false)),
            }
        }
    }
    Ok(())
}

/// In the order of their names, without those that are hidden, such as `.github`.
fn visible_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut names = folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b".") && name != WINE_DRIVES);
    names.sort();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

impl Shard {
    /// Assigns the scenarios round-robin, so that a folder of slow ones is spread over the machines.
    pub fn pick<T>(self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.index).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse::<usize>(), count.parse())) {
            Some((Ok(0), Ok(_))) => Err("shards count from 1; in an indexed Job, give $((JOB_COMPLETION_INDEX + 1))"),
            Some((Ok(number), Ok(count))) if number <= count => Ok(Self { index: number - 1, count }),
            _ => Err("give I/N with I from 1 to N, such as 2/4"),
        }
    }
}
