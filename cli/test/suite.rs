//! Which scenarios run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use diorama_supervisor::scenario::{Baselines, Scenario};
use diorama_supervisor::{Caller, Code, Error, OrFail, Result};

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

/// Leaves out what is hidden, such as `.github`, and follows no link to a folder, such as a Wine prefix has to the root.
fn search(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        let path = entry.path();
        let is_yaml =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"));
        match entry.file_type()?.is_dir() {
            _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
            true => search(&path, found)?,
            false => found.extend(is_yaml.then_some(path)),
        }
    }
    Ok(())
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
