//! Running a scenario's steps.

use std::sync::Arc;
use std::time::Duration;

use diorama_display::{Timeout, await_idle};
use diorama_error::{Code, Error, Result};
use futures::future::join_all;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Scenario, Step};
use crate::call::Supervisor;
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::properties::WorksOn;
use crate::report::{Failure, Report};
use crate::trace::Origin;

/// How long the screen must be quiet after the last step, and the timeout for that.
const FINAL_QUIET_TIME: Duration = Duration::from_millis(300);
const FINAL_QUIET_TIMEOUT: Duration = Duration::from_secs(5);

/// The step that is about to run.
pub struct Progress {
    /// From 1.
    pub number: usize,
    pub operation: &'static str,
}

pub enum Verdict {
    Passed,
    Failed { line: usize, operation: &'static str, error: Error },
    Interrupted { line: usize },
}

pub struct Outcome {
    pub verdict: Verdict,
    pub duration: Duration,
    pub report: Report,
}

struct Replay<'a> {
    scenario: &'a Scenario,
    supervisor: &'a Supervisor,
    caller: Caller,
    /// Every display that was opened, though a step may have closed it.
    displays: Vec<Arc<OpenDisplay>>,
}

impl Scenario {
    /// Runs on a supervisor that serves nothing else, and leaves it to the caller to shut that down.
    pub async fn replay(
        &self,
        supervisor: &Supervisor,
        caller: &Caller,
        stop: &CancellationToken,
        progress: impl Fn(Progress),
    ) -> Outcome {
        let started = Instant::now();
        let file = caller.cwd.join(&self.file);
        let cwd = file.parent().unwrap_or(&caller.cwd).components().collect();
        let caller = Caller { cwd, timeout: Some(self.timeout), display: None, ..caller.clone() };
        let mut replay = Replay { scenario: self, supervisor, caller, displays: Vec::new() };
        supervisor.secrets().adopt(&self.secrets);

        let verdict = replay.run(stop, progress).await;
        let duration = started.elapsed();
        let failure = match &verdict {
            Verdict::Passed => None,
            Verdict::Failed { line, error, .. } => Some(Failure { place: self.place(*line), error: error.clone() }),
            Verdict::Interrupted { line } => {
                Some(Failure { place: self.place(*line), error: Code::Failed.because("The run was interrupted here.") })
            }
        };
        let report = Report::of(&self.name, supervisor, &replay.displays).await;
        Outcome { verdict, duration, report: report.with_verdict(failure).await }
    }

    /// `file:line`, which editors and terminals turn into a link.
    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.file.display())
    }
}

impl Replay<'_> {
    async fn run(&mut self, stop: &CancellationToken, progress: impl Fn(Progress)) -> Verdict {
        let scenario = self.scenario;
        for (number, step) in std::iter::once(&scenario.opening).chain(&scenario.steps).enumerate() {
            let (line, operation) = (step.line, step.definition.name);
            progress(Progress { number, operation });
            let outcome = stop.run_until_cancelled(self.perform(step)).await;
            let is_absence = |error: &Error| matches!(error.code, Code::NotFound | Code::Timeout | Code::Failed);
            let is_skipped = step.optional && matches!(&outcome, Some(Err(error)) if is_absence(error));
            self.attribute(Origin { place: scenario.place(line), is_skipped });
            match outcome {
                None => return Verdict::Interrupted { line },
                Some(Err(error)) if !is_skipped => return Verdict::Failed { line, operation, error },
                Some(_) => {}
            }
        }
        // The last step may have set off work, such as saving, that closing the display would cut short.
        let settle = async |display: Arc<OpenDisplay>| {
            let mut view = display.trace.view();
            view.timeout = Timeout::from_now(FINAL_QUIET_TIMEOUT);
            await_idle(view, FINAL_QUIET_TIME).await
        };
        stop.run_until_cancelled(join_all(self.supervisor.displays().all().into_iter().map(settle))).await;
        Verdict::Passed
    }

    async fn perform(&mut self, step: &Step) -> Result<()> {
        let reply = self.supervisor.call(&self.caller, step.definition.name, step.arguments.clone()).await?;
        if step.definition.works_on == WorksOn::NewDisplay {
            self.caller.display = reply.json.get("id").and_then(|id| id.as_str()).map(str::to_owned);
        }
        Ok(())
    }

    /// Records in the traces which line their newest calls came from.
    fn attribute(&mut self, origin: Origin) {
        for display in self.supervisor.displays().all() {
            if !self.displays.iter().any(|known| Arc::ptr_eq(known, &display)) {
                self.displays.push(display);
            }
        }
        self.displays.iter().for_each(|display| display.trace.attribute(&origin));
    }
}
