//! `diorama merge`: one report and one JUnit file from the results of all shards.

use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use diorama_supervisor::{Code, OrFail, Result, link_to_index, write_file};

use super::results::{INDEX, Suite, Test};
use super::shards::{self, ShardResults};
use super::suite::safe_name;
use crate::{Failure, print};

#[derive(clap::Args)]
pub struct Args {
    /// The --report folders of the shards, or folders above them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Write an index.html of all tests, with copies of their reports
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Fail if there is no shard of this suite, such as scenarios or pytest
    #[arg(long, value_name = "NAME")]
    suite: Vec<String>,
}

pub async fn run(args: Args) -> Result<ExitCode, Failure> {
    let (mut problems, mut found) = (Vec::new(), Vec::new());
    for root in &args.folders {
        let folders = shards::find(root).map_err(|error| problems.push(error.message)).unwrap_or_default();
        found
            .extend(folders.into_iter().filter_map(|it| shards::read(it).map_err(|it| problems.push(it.message)).ok()));
    }
    let sorted = shards::sort(found, &mut problems);
    let absent = args.suite.iter().filter(|name| !sorted.contains_key(*name));
    problems.extend(absent.map(|name| format!("Every shard of {name:?} is missing.")));
    super::prepare_outputs(args.junit.as_deref(), args.report.as_deref()).await?;

    let (mut suites, mut interruptions) = (Vec::new(), Vec::new());
    for (index, (name, shards)) in (1..).zip(sorted) {
        let mut suite = Suite { name, duration: Duration::ZERO, tests: Vec::new() };
        for (number, mut shard) in shards {
            if let Some(report) = &args.report {
                // The number keeps suites apart whose names differ only in what a file's name cannot hold.
                let subfolder = format!("{index}-{}-{number}", safe_name(&suite.name));
                copy_files(&mut shard, report, &subfolder, &mut problems).await?;
            }
            if shard.results.interrupted {
                interruptions.push(format!("The run in {} was interrupted.", shard.folder.display()));
            }
            suite.duration = suite.duration.max(Duration::from_millis(shard.results.duration_ms));
            suite.tests.extend(shard.results.tests);
        }
        suite.tests.sort_by_key(|test| test.number);
        suites.push(suite);
    }
    // A report of some of the shards must not look like a pass.
    let tests: Vec<_> = (1..).zip(problems.iter().chain(&interruptions)).map(as_test).collect();
    suites.extend((!tests.is_empty()).then(|| Suite { name: "merge".to_owned(), duration: Duration::ZERO, tests }));
    let code = super::publish(&suites, args.junit.as_deref(), args.report.as_deref()).await?;
    problems.iter().for_each(|problem| print::err(&format!("diorama: {problem}")));
    Ok(if problems.is_empty() { code } else { ExitCode::from(2) })
}

fn as_test((number, problem): (usize, &String)) -> Test {
    Test::error(number, "The results are incomplete", "diorama merge", problem)
}

/// Copies the files that the tests name to `subfolder` of the report, and makes their paths count from the report.
async fn copy_files(
    shard: &mut ShardResults,
    report: &Path,
    subfolder: &str,
    problems: &mut Vec<String>,
) -> Result<()> {
    for Test { last, retried, attachments, .. } in &mut shard.results.tests {
        let reports = retried.iter_mut().chain([last]).filter_map(|attempt| attempt.report.as_mut());
        for path in reports.chain(attachments) {
            let copy = match read_inside(&shard.folder, path) {
                Ok(content) => {
                    let depth = Path::new(path).components().filter(|part| *part != Component::CurDir).count();
                    let content = link_to_index(content, &("../".repeat(depth) + INDEX));
                    write_file(&report.join(subfolder).join(&*path), content).await?;
                    format!("{subfolder}/{path}")
                }
                Err(error) => {
                    problems.push(error.message);
                    INDEX.to_owned()
                }
            };
            *path = copy;
        }
    }
    Ok(())
}

/// Results come from other machines, and must not make a report of this one's files.
fn read_inside(folder: &Path, path: &str) -> Result<Vec<u8>> {
    let cannot = format!("Cannot copy {path:?} from {}", folder.display());
    let real = |path: &Path| path.canonicalize().or_fail(Code::InvalidArgument, &cannot);
    let is_plain = Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let file = folder.join(path);
    if !(is_plain && real(&file)?.starts_with(real(folder)?) && file.is_file()) {
        return Err(Code::InvalidArgument.because(format!("{cannot}: it is not an ordinary file inside that folder.")));
    }
    std::fs::read(file).or_fail(Code::InvalidArgument, &cannot)
}
