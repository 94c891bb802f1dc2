//! Running a scenario's steps.

use std::sync::Arc;
use std::time::Duration;

use diorama_display::{ExpectedExit, Timeout, await_idle, tells_of_crash};
use diorama_error::{Code, Error, Result};
use futures::future::join_all;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{Scenario, Step, crashes};
use crate::call::Supervisor;
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::properties::WorksOn;
use crate::report::{Failure, Report};
use crate::trace::Origin;

/// How long the screen must be quiet after the last step, and the timeout for that.
const FINAL_QUIET_TIME: Duration = Duration::from_millis(300);
const FINAL_QUIET_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a step may go on after a crash. A wait ends by itself, and its own error says what it waited for.
const STEP_GRACE: Duration = Duration::from_millis(500);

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
    /// What went wrong without deciding the verdict, such as a rule that failed.
    pub warnings: Vec<String>,
}

struct Replay<'a> {
    scenario: &'a Scenario,
    supervisor: &'a Supervisor,
    caller: Caller,
    /// Every display that was opened, though a step may have closed it.
    displays: Vec<Arc<OpenDisplay>>,
    /// The exit codes that steps check, each with its step's number.
    expected_exits: Vec<(usize, ExpectedExit)>,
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
        let fails_on_crash = !self.allows_crash;
        let caller = Caller { cwd, timeout: Some(self.timeout), display: None, fails_on_crash, ..caller.clone() };
        let expected_exits = crashes::expected_exits(self.all_steps());
        let mut replay = Replay { scenario: self, supervisor, caller, displays: Vec::new(), expected_exits };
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
        Outcome { verdict, duration, warnings: report.warnings().to_vec(), report: report.with_verdict(failure).await }
    }

    /// The opening of the display, which has the number 0, and the steps.
    fn all_steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::once(&self.opening).chain(&self.steps)
    }

    /// `file:line`, which editors and terminals turn into a link.
    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.file.display())
    }
}

impl Step {
    /// Whether the step is optional, and the error only says that something was not there.
    fn may_skip(&self, error: &Error) -> bool {
        self.optional && matches!(error.code, Code::NotFound | Code::Timeout | Code::Failed)
    }

    /// The verdict for a crash that came after the step, which the message calls by `name`.
    fn followed_by(&self, crash: Error, name: &str) -> Verdict {
        let error = Error { message: format!("After {name}: {crash}"), ..crash };
        Verdict::Failed { line: self.line, operation: self.definition.name, error }
    }
}

impl Replay<'_> {
    async fn run(&mut self, stop: &CancellationToken, progress: impl Fn(Progress)) -> Verdict {
        let scenario = self.scenario;
        let mut previous = &scenario.opening;
        for (number, step) in scenario.all_steps().enumerate() {
            if let Some(crash) = stop.run_until_cancelled(self.crash_before(step)).await.flatten() {
                return previous.followed_by(crash, "this step");
            }
            previous = step;
            let (line, operation) = (step.line, step.definition.name);
            progress(Progress { number, operation });
            let outcome = stop.run_until_cancelled(self.perform_unless_crashed(number, step)).await;
            let has_crashed = self.displays.iter().any(|display| display.trace.view().unexpected_crash().is_some());
            let is_skipped = !has_crashed && matches!(&outcome, Some(Err(error)) if step.may_skip(error));
            self.attribute(Origin { place: scenario.place(line), is_skipped });
            match outcome {
                None => return Verdict::Interrupted { line },
                Some(Err(error)) if !is_skipped => return Verdict::Failed { line, operation, error },
                Some(_) => {}
            }
        }
        match stop.run_until_cancelled(self.finish()).await.flatten() {
            Some(crash) => previous.followed_by(crash, "this last step"),
            None => Verdict::Passed,
        }
    }

    /// Stopping an app would hide a crash that the step before has set off.
    async fn crash_before(&self, step: &Step) -> Option<Error> {
        if self.scenario.allows_crash || !(step.definition.stops_apps)(&step.arguments) {
            return None;
        }
        crashes::watch_for_late_crash(&self.displays).await;
        self.crash().await
    }

    /// Lets the apps finish what the last step has set off, such as saving. Returns the error if one crashes.
    async fn finish(&self) -> Option<Error> {
        let settle = async |display: Arc<OpenDisplay>| {
            let mut view = display.trace.view();
            view.timeout = Timeout::from_now(FINAL_QUIET_TIMEOUT);
            await_idle(view, FINAL_QUIET_TIME).await
        };
        tokio::select! {
            _ = join_all(self.supervisor.displays().all().into_iter().map(settle)) => {}
            () = crashes::occurred(&self.displays) => {}
        }
        if !self.scenario.allows_crash {
            crashes::watch_for_late_crash(&self.displays).await;
        }
        self.crash().await
    }

    /// A crash fails the step during which it is noticed, whatever the step's own outcome.
    async fn perform_unless_crashed(&mut self, number: usize, step: &Step) -> Result<()> {
        let displays = self.displays.clone();
        let cut_short = async {
            crashes::occurred(&displays).await;
            let crash = crashes::find(&displays).await;
            tokio::time::sleep(STEP_GRACE).await;
            crash
        };
        let outcome = tokio::select! {
            outcome = self.perform(step) => outcome,
            Some(crash) = cut_short => Err(self.supervisor.secrets().hide_in_error(crash)),
        };
        self.prepare_displays(number + 1);
        match &outcome {
            Err(error) if tells_of_crash(error) => return outcome,
            Err(error) if !step.may_skip(error) => crashes::watch_after_failure(&self.displays).await,
            _ => {}
        }
        self.crash().await.map_or(outcome, Err)
    }

    async fn crash(&self) -> Option<Error> {
        crashes::find(&self.displays).await.map(|error| self.supervisor.secrets().hide_in_error(error))
    }

    /// Takes note of new displays, and tells all of them which crashes the steps from `next` on allow for.
    fn prepare_displays(&mut self, next: usize) {
        self.add_new_displays();
        let to_come = self.expected_exits.iter().filter(|(number, _)| *number >= next).map(|(_, exit)| *exit);
        for view in self.displays.iter().map(|display| display.trace.view()) {
            view.expect_exits(to_come.clone().collect());
            if self.scenario.allows_crash {
                view.allow_crashes();
            }
        }
    }

    fn add_new_displays(&mut self) {
        for display in self.supervisor.displays().all() {
            if !self.displays.iter().any(|known| Arc::ptr_eq(known, &display)) {
                self.displays.push(display);
            }
        }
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
        self.add_new_displays();
        self.displays.iter().for_each(|display| display.trace.attribute(&origin));
    }
}
