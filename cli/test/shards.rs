//! Finding the results of shards, and checking that they add up to whole suites.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use diorama_supervisor::{Code, OrFail, Result};
use serde::Deserialize;

use super::results::{FILE, Results, VERSION};

const MAX_BYTES: u64 = 256 << 20;
const MAX_LISTED: usize = 20;

pub struct ShardResults {
    pub folder: PathBuf,
    pub results: Results,
}

/// The folders that hold results, in or below `root`. Links to folders are not followed.
pub fn find(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut pending, mut found) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = pending.pop() {
        let entries = folder.read_dir().and_then(|entries| entries.collect::<std::io::Result<Vec<_>>>());
        let entries = entries.or_fail(Code::InvalidArgument, format_args!("Cannot search {}", folder.display()))?;
        let folders = entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        pending.extend(folders.map(|entry| entry.path()));
        found.extend(folder.join(FILE).is_file().then_some(folder));
    }
    if found.is_empty() {
        let reason = format!("{} has no {FILE}, so a shard is missing or did not finish.", root.display());
        return Err(Code::InvalidArgument.because(reason));
    }
    found.sort();
    Ok(found)
}

pub fn read(folder: PathBuf) -> Result<ShardResults> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let (file, mut json) = (folder.join(FILE), Vec::new());
    let cannot = format!("Cannot read {}", file.display());
    let invalid = |reason: &str| Err(Code::InvalidArgument.because(format!("{cannot}: {reason}.")));
    let size = File::open(&file).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut json));
    match size.or_fail(Code::InvalidArgument, &cannot)? as u64 {
        0 => return invalid("it is empty, so its run did not finish"),
        size if size > MAX_BYTES => return invalid(&format!("it is over the limit of {MAX_BYTES} bytes")),
        _ => {}
    }
    if serde_json::from_slice::<Versioned>(&json).or_fail(Code::InvalidArgument, &cannot)?.version != VERSION {
        return invalid(&format!("this Diorama reads version {VERSION} of the results"));
    }
    let results: Results = serde_json::from_slice(&json).or_fail(Code::InvalidArgument, &cannot)?;
    if !(1..=results.shards).contains(&results.shard) {
        return invalid("`shard` must be from 1 to `shards`");
    }
    if results.tests.iter().any(|test| !(1..=results.total).contains(&test.number)) {
        return invalid("each test's `number` must be from 1 to `total`");
    }
    Ok(ShardResults { folder, results })
}

/// The shards of each suite by their numbers, without those that do not belong. Adds what is wrong to `problems`.
pub fn sort(shards: Vec<ShardResults>, problems: &mut Vec<String>) -> BTreeMap<String, BTreeMap<usize, ShardResults>> {
    let mut suites = BTreeMap::<_, BTreeMap<usize, ShardResults>>::new();
    for shard in shards {
        let suite = suites.entry(shard.results.suite.clone()).or_default();
        match conflict(&shard, suite) {
            Some(problem) => problems.push(problem),
            None => _ = suite.insert(shard.results.shard, shard),
        }
    }
    problems.extend(suites.values().filter_map(gap));
    suites
}

fn conflict(ShardResults { folder, results }: &ShardResults, others: &BTreeMap<usize, ShardResults>) -> Option<String> {
    let (first, here) = (others.values().next()?, folder.display());
    let (Results { suite, shard, shards, .. }, there) = (results, first.folder.display());
    if (&results.fingerprint, results.total) != (&first.results.fingerprint, first.results.total) {
        return Some(format!(
            "{here} is from another suite than {there}, though both are named {suite:?}: their tests or files differ. \
             Run every shard on the same files with the same flags, or give each suite a name of its own."
        ));
    }
    if *shards != first.results.shards {
        return Some(format!(
            "{here} splits {suite:?} into {shards} shards, and {there} into {}.",
            first.results.shards
        ));
    }
    let twin = others.get(shard)?.folder.display();
    Some(format!("Shard {shard}/{shards} of {suite:?} is there twice: in {twin} and in {here}."))
}

fn gap(shards: &BTreeMap<usize, ShardResults>) -> Option<String> {
    let Results { suite, shards: count, total, .. } = &shards.values().next()?.results;
    if shards.len() < *count {
        let missing = (1..=*count).filter(|number| !shards.contains_key(number)).take(MAX_LISTED);
        let missing: Vec<_> = missing.map(|number| format!("{number}/{count}")).collect();
        return Some(match count - shards.len() {
            1 => format!("Shard {} of {suite:?} is missing.", missing.concat()),
            many => format!("{many} shards of {suite:?} are missing, such as {}.", missing.join(", ")),
        });
    }
    let (mut tests, mut numbers) = (shards.values().flat_map(|shard| &shard.results.tests), BTreeSet::new());
    if let Some(twice) = tests.find(|test| !numbers.insert(test.number)) {
        return Some(format!("Test {} of {suite:?}, {:?}, is there twice.", twice.number, twice.name));
    }
    let missing = total - numbers.len();
    (missing > 0).then(|| format!("{missing} of the {total} tests of {suite:?} are missing from its shards."))
}
