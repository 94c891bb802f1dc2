//! Which scenarios run.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use diorama_supervisor::scenario::{Loader, Options, Scenario};
use diorama_supervisor::{Caller, Code, Error, OrFail, Result};

use crate::print;

const WINE_DRIVES: &str = "dosdevices";
const MAX_TESTS: usize = 100_000;
const NAME_CHARACTERS: usize = 50;

/// One run of a scenario.
pub struct Planned {
    pub scenario: Arc<Scenario>,
    /// Its place among the tests of all shards, from 1.
    pub number: usize,
    pub name: String,
    /// Its report's name without `.html`, which no test of any shard shares.
    pub report_stem: String,
}

/// Loads every scenario, or returns the errors of all files.
pub fn load(paths: &[PathBuf], caller: &Caller, options: &Options) -> Result<Vec<Scenario>, Vec<Error>> {
    let mut loader = Loader::new(caller, options);
    let (mut scenarios, mut errors, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for path in paths {
        let files = files(path).unwrap_or_else(|error| {
            errors.push(error);
            Vec::new()
        });
        for file in files.into_iter().filter(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone()))) {
            match loader.load(&file) {
                Ok(cases) => scenarios.extend(cases),
                Err(error) => errors.push(error),
            }
        }
    }
    loader.unused_variables().for_each(|name| print::err(&format!("warning: no file uses ${{{name}}} of --var.")));
    if errors.is_empty() && scenarios.is_empty() {
        errors.push(Code::InvalidArgument.because(match options.tags.as_slice() {
            [] => "There is no test: these files are only parts for others to include.".to_owned(),
            tags => format!("No scenario has the tag {}.", tags.join(" or ")),
        }));
    }
    if errors.is_empty() { Ok(scenarios) } else { Err(errors) }
}

/// Each scenario `repeat` times.
pub fn plan(scenarios: Vec<Scenario>, repeat: usize) -> Result<Vec<Planned>> {
    if scenarios.len() * repeat > MAX_TESTS {
        return Err(Code::Limit.because(format!("One run may have at most {MAX_TESTS} tests.")));
    }
    let (mut planned, mut taken, mut uses) = (Vec::new(), HashSet::from(["index".to_owned()]), HashMap::new());
    for scenario in scenarios.into_iter().map(Arc::new) {
        let stem = safe_name(&scenario.file.file_stem().unwrap_or_default().to_string_lossy());
        let used = uses.entry(stem.clone()).or_insert(0_usize);
        for run in 1..=repeat {
            let report_stem = loop {
                *used += 1;
                let candidate = if *used == 1 { stem.clone() } else { format!("{stem}-{used}") };
                if taken.insert(candidate.clone()) {
                    break candidate;
                }
            };
            let name = if repeat == 1 { scenario.name.clone() } else { format!("{} (run {run})", scenario.name) };
            planned.push(Planned { scenario: scenario.clone(), number: planned.len() + 1, name, report_stem });
        }
    }
    Ok(planned)
}

/// For a file, and safe in a link.
pub fn safe_name(name: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
    name.to_lowercase().chars().take(NAME_CHARACTERS).map(safe).collect()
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
    pub count: usize,
}

impl Shard {
    /// From 1.
    pub fn number(self) -> usize {
        self.index + 1
    }

    /// Assigns the tests round-robin, so that a folder of slow ones, or a matrix, is spread over the machines.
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
