//! `diorama test`: replaying scenarios.

mod console;
mod junit;
mod results;
mod suite;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use diorama_mcp::Host;
use diorama_supervisor::scenario::{Baselines, Outcome, Scenario};
use diorama_supervisor::{Caller, Code, OrFail, Profile, Result, write_file};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;

use crate::{Failure, print};
use console::Console;
use results::{Case, Run};
use suite::Shard;

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files, or folders to search for .yaml and .yml files
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// How many scenarios run at once, each on its own display
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Run only the Ith of N parts of the suite, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write an HTML report for each scenario, and an index.html
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Rewrite the baselines of `expect: {screenshot}`
    #[arg(long)]
    update: bool,
    /// What the scenarios may do, as for `diorama mcp`
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    profile: String,
    /// Only check the files, and list those that would run
    #[arg(long)]
    check: bool,
}

struct Runner {
    caller: Caller,
    console: Console,
    stop: CancellationToken,
    reports: Option<PathBuf>,
}

pub async fn run(args: Args) -> Result<ExitCode, Failure> {
    let caller = Caller::here();
    let profile = Arc::new(Profile::load(&args.profile, &caller.cwd).map_err(Failure::Usage)?);
    let caller = Caller { profile, replaces_any_baseline: true, ..caller };
    let baselines = if args.update { Baselines::Update } else { Baselines::Compare };
    let scenarios = match suite::load(&args.paths, &caller, baselines) {
        Ok(all) => args.shard.pick(results::with_report_names(all)),
        Err(errors) => {
            errors.iter().for_each(|error| print::err(&error.message));
            return Ok(ExitCode::from(2));
        }
    };
    if args.check {
        scenarios.iter().for_each(|(scenario, _)| print::out(format_args!("{}\n", scenario.file.display())));
        return Ok(ExitCode::SUCCESS);
    }
    // Fail on an unwritable path before the suite runs.
    let index = args.report.as_ref().map(|folder| folder.join("index.html"));
    for file in args.junit.iter().chain(&index) {
        write_file(file, "").await.map_err(Failure::Usage)?;
    }

    let (started, stop) = (Instant::now(), CancellationToken::new());
    let interruption = tokio::spawn(interruption(stop.clone())?);
    let permits = Arc::new(Semaphore::new(args.jobs.get().min(scenarios.len())));
    let runner = Arc::new(Runner { caller, console: Console::new(scenarios.len()), stop, reports: args.report });
    let mut jobs = Vec::new();
    for (scenario, report_name) in scenarios {
        // Taken here and not in the job, so that scenarios start in their order.
        let permit = permits.clone().acquire_owned().await.or_fail(Code::Internal, "Cannot start a job")?;
        jobs.push(tokio::spawn(runner.clone().replay(scenario, report_name, permit)));
    }
    let mut cases = Vec::new();
    for job in jobs {
        cases.push(job.await.or_fail(Code::Internal, "A job failed")?);
    }

    let summary = results::summary(&cases, started.elapsed());
    runner.console.summarize(&cases, &summary, runner.reports.as_deref());
    if let Some(file) = &args.junit {
        write_file(file, junit::xml(&cases, started.elapsed())?).await?;
    }
    if let Some(file) = &index {
        write_file(file, results::index(&cases, &summary)).await?;
    }
    if runner.stop.is_cancelled() {
        return Ok(interruption.await.unwrap_or(ExitCode::FAILURE));
    }
    Ok(if cases.iter().all(Case::has_passed) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Runner {
    /// A supervisor of its own keeps a scenario's steps, such as closing all displays, from reaching another's.
    async fn replay(self: Arc<Self>, scenario: Scenario, report_name: String, _permit: OwnedSemaphorePermit) -> Case {
        let mut case = Case { scenario, report_name, run: None };
        if !self.stop.is_cancelled() {
            let host = Host::new(self.caller.profile.clone());
            if self.reports.is_some() {
                host.supervisor.keep_last_frames();
            }
            let line = self.console.begin(&case.scenario);
            let outcome =
                case.scenario.replay(&host.supervisor, &self.caller, &self.stop, |step| line.show(&step)).await;
            host.shut_down().await;
            if let Some(folder) = &self.reports {
                let written = write_file(&folder.join(&case.report_name), outcome.report.html()).await;
                written.unwrap_or_else(|error| print::report_error(&error));
            }
            let Outcome { verdict, duration, report, warnings } = outcome;
            case.run = Some(Run { verdict, duration, log: report.log(), warnings });
            self.console.finish(line, &case);
        }
        case
    }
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
