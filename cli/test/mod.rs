//! `diorama test`, which replays scenarios, and `diorama merge`, which joins the results of its shards.

mod console;
mod junit;
pub mod merge;
mod results;
mod runner;
mod shards;
mod suite;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_supervisor::scenario::{Baselines, Options, PermissionCheck, fingerprint, is_name};
use diorama_supervisor::{Caller, Code, Error, MAX_TIMEOUT_MS, OrFail, Profile, Result, write_file};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::{Failure, print};
use console::Console;
use results::{Results, Suite, Test};
use runner::Runner;
use suite::{Planned, Shard};

const DEFAULT_SUITE: &str = "scenarios";

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files, or folders to search for .yaml and .yml files
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// How many scenarios run at once, each on its own display
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Run only the scenarios that have one of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    tag: Vec<String>,
    /// Set a variable, in place of what the files or the environment say
    #[arg(long, value_name = "NAME=VALUE")]
    var: Vec<String>,
    /// The size of each scenario's display, in place of its own
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,
    /// The longest wait of each step, in place of each scenario's own timeout_ms
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=MAX_TIMEOUT_MS))]
    timeout_ms: Option<u64>,
    /// Run each test N times
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: u16,
    /// Run a failed test again, up to N times. If it then passes, it is reported as flaky
    #[arg(long, value_name = "N", default_value = "0", value_parser = clap::value_parser!(u16).range(..=100))]
    retries: u16,
    /// Run only the Ith of N parts of the suite, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// The suite's name in results.json, by which `diorama merge` tells suites apart [default: scenarios]
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write an HTML report for each scenario, an index.html, and results.json for `diorama merge`
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Rewrite the baselines of `expect: {screenshot}`
    #[arg(long)]
    update: bool,
    /// What the scenarios may do, as for `diorama mcp`
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    profile: String,
    /// Only check the files, also against the profile, and list the tests that would run
    #[arg(long)]
    check: bool,
}

fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.ok_or("give it like 1280x800")
}

impl Args {
    fn options(&self) -> Result<Options> {
        // The message does not quote the argument, which may be a secret.
        let wrong = || Code::InvalidArgument.because("--var takes NAME=VALUE, with letters, digits and _ in the name.");
        let variable = |given: &String| {
            let (name, value) = given.split_once('=').filter(|(name, _)| is_name(name)).ok_or_else(wrong)?;
            Ok((name.to_owned(), value.to_owned()))
        };
        Ok(Options {
            baselines: if self.update { Baselines::Update } else { Baselines::Compare },
            variables: self.var.iter().map(variable).collect::<Result<_>>()?,
            tags: self.tag.clone(),
            size: self.size,
            timeout: self.timeout_ms.map(Duration::from_millis),
        })
    }

    fn junit_suite(&self) -> String {
        self.suite.clone().unwrap_or_else(|| junit::NAME.to_owned())
    }

    /// Writes the errors that keep the suite from running to the JUnit file and the index, which may still show the
    /// passes of an earlier run.
    async fn write_load_errors(&self, errors: &[Error]) {
        if self.check {
            return;
        }
        let as_test = |(number, error): (usize, &Error)| {
            Test::error(number, "The scenarios could not be loaded", "diorama test", &error.message)
        };
        let tests = (1..).zip(errors).map(as_test).collect();
        let suites = [Suite { name: self.junit_suite(), duration: Duration::ZERO, tests }];
        if let Err(error) = write_outputs(&suites, self.junit.as_deref(), self.report.as_deref()).await {
            print::report_error(&error);
        }
    }
}

enum LoadError {
    Usage(Error),
    /// Each message names its file.
    Files(Vec<Error>),
}

/// The caller under its profile, and the tests of all shards.
fn load(args: &Args) -> Result<(Caller, Vec<Planned>), LoadError> {
    let caller = Caller::here();
    let profile = Arc::new(Profile::load(&args.profile, &caller.cwd).map_err(LoadError::Usage)?);
    let caller = Caller { profile, replaces_any_baseline: true, ..caller };
    let options = args.options().map_err(LoadError::Usage)?;
    let scenarios = suite::load(&args.paths, &caller, &options).map_err(LoadError::Files)?;
    Ok((caller, suite::plan(scenarios, args.repeat.into()).map_err(LoadError::Usage)?))
}

pub async fn run(args: Args) -> Result<ExitCode, Failure> {
    let results_file = args.report.as_ref().filter(|_| !args.check).map(|folder| folder.join(results::FILE));
    // The results of an earlier run must not pass for those of one that does not get to its end.
    if let Some(file) = results_file.as_ref().filter(|file| file.exists()) {
        write_file(file, "").await.map_err(Failure::Usage)?;
    }
    let (caller, all) = match load(&args) {
        Ok(loaded) => loaded,
        Err(LoadError::Usage(error)) => {
            args.write_load_errors(std::slice::from_ref(&error)).await;
            return Err(Failure::Usage(error));
        }
        Err(LoadError::Files(errors)) => {
            args.write_load_errors(&errors).await;
            return Ok(refuse(&errors));
        }
    };
    let (total, fingerprint) = (all.len(), fingerprint(all.iter().map(|test| &*test.scenario)));
    let planned = args.shard.pick(all);
    if args.check {
        return Ok(check(&planned, &caller).await);
    }
    prepare_outputs(args.junit.as_deref(), args.report.as_deref()).await?;

    let (started, stop) = (Instant::now(), CancellationToken::new());
    let interruption = tokio::spawn(interruption(stop.clone())?);
    let permits = Arc::new(Semaphore::new(args.jobs.get().min(planned.len())));
    let (console, reports) = (Console::new(planned.len()), args.report.clone());
    let runner = Arc::new(Runner { caller, console, stop, reports, retries: args.retries.into() });
    let mut jobs = Vec::new();
    for test in planned {
        // Taken here and not in the job, so that scenarios start in their order.
        let permit = permits.clone().acquire_owned().await.or_fail(Code::Internal, "Cannot start a job")?;
        let runner = runner.clone();
        jobs.push(tokio::spawn(async move {
            let _permit = permit;
            runner.run(&test).await
        }));
    }
    let mut tests = Vec::new();
    for job in jobs {
        tests.push(job.await.or_fail(Code::Internal, "A job failed")?);
    }

    let (duration, interrupted) = (started.elapsed(), runner.stop.is_cancelled());
    let results = Results {
        version: results::VERSION,
        suite: args.suite.clone().unwrap_or_else(|| DEFAULT_SUITE.to_owned()),
        fingerprint,
        shard: args.shard.number(),
        shards: args.shard.count,
        total,
        duration_ms: results::millis(duration),
        interrupted,
        tests,
    };
    let json = results_file.as_ref().map(|_| serde_json::to_string_pretty(&results)).transpose();
    let suite = Suite { name: args.junit_suite(), duration, tests: results.tests };
    let code = publish(&[suite], args.junit.as_deref(), args.report.as_deref()).await?;
    if let Some((file, json)) = results_file.zip(json.or_fail(Code::Internal, "Cannot write the results")?) {
        write_file(&file, json + "\n").await?;
    }
    Ok(if interrupted { interruption.await.unwrap_or(ExitCode::FAILURE) } else { code })
}

fn refuse(errors: &[Error]) -> ExitCode {
    errors.iter().for_each(|error| print::err(&error.message));
    ExitCode::from(2)
}

async fn check(planned: &[Planned], caller: &Caller) -> ExitCode {
    let (permissions, mut refusals, mut listing) = (PermissionCheck::new(caller), Vec::new(), String::new());
    for test in planned {
        let scenario = &test.scenario;
        refusals.extend(permissions.check(scenario).await.err());
        listing += &scenario.file.to_string_lossy();
        if scenario.case.is_some() || test.name != scenario.name {
            listing += &format!(": {}", test.name);
        }
        listing.extend(scenario.skip.iter().map(|reason| format!(" (skipped: {reason})")).chain(["\n".to_owned()]));
    }
    // The cases of a matrix have the same steps.
    refusals.dedup_by(|one, other| one.message == other.message);
    if !refusals.is_empty() {
        return refuse(&refusals);
    }
    print::out(print::sanitize(&listing));
    ExitCode::SUCCESS
}

/// Fails on an unwritable path before any work is done.
async fn prepare_outputs(junit: Option<&Path>, reports: Option<&Path>) -> Result<(), Failure> {
    for file in junit.map(Path::to_owned).into_iter().chain(reports.map(|folder| folder.join(results::INDEX))) {
        write_file(&file, "").await.map_err(Failure::Usage)?;
    }
    Ok(())
}

/// Prints the summary, and writes the JUnit file and the index. Returns the exit code for these results.
async fn publish(suites: &[Suite], junit: Option<&Path>, reports: Option<&Path>) -> Result<ExitCode> {
    console::summarize(suites, reports);
    write_outputs(suites, junit, reports).await?;
    Ok(if results::tests(suites).any(|test| test.status.is_failure()) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn write_outputs(suites: &[Suite], junit: Option<&Path>, reports: Option<&Path>) -> Result<()> {
    if let Some(file) = junit {
        write_file(file, junit::xml(suites)?).await?;
    }
    if let Some(folder) = reports {
        write_file(&folder.join(results::INDEX), results::index(suites)).await?;
    }
    Ok(())
}

/// Catches SIGINT and SIGTERM. At the first, the future stops the run and returns a shell's exit code for it.
fn interruption(stop: CancellationToken) -> Result<impl Future<Output = ExitCode>> {
    let catch = |kind| signal(kind).or_fail(Code::Internal, "Cannot catch signals");
    let (mut interrupt, mut terminate) = (catch(SignalKind::interrupt())?, catch(SignalKind::terminate())?);
    Ok(async move {
        let kind = tokio::select! {
            _ = interrupt.recv() => SignalKind::interrupt(),
            _ = terminate.recv() => SignalKind::terminate(),
        };
        stop.cancel();
        ExitCode::from(crate::run::SIGNALLED + kind.as_raw_value() as u8)
    })
}
