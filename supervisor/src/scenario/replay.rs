//! Running a scenario: its steps, then those under `after`, and the report.

use std::sync::Arc;
use std::time::Duration;

use diorama_display::ExpectedExit;
use diorama_error::{Code, Error};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::source::Location;
use super::step::{Step, flatten};
use super::variables::Scope;
use super::{Scenario, exits};
use crate::call::Supervisor;
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::report::{Failure, Report, hide_coloured_secrets};
use crate::secrets::Secrets;

/// The step that is about to run.
pub struct Progress {
    /// From 1.
    pub number: usize,
    pub operation: &'static str,
}

pub enum Verdict {
    Passed,
    Failed { at: Location, operation: &'static str, error: Error },
    Interrupted { at: Location },
}

pub struct Outcome {
    pub verdict: Verdict,
    pub duration: Duration,
    pub report: Report,
    /// What went wrong without deciding the verdict, such as a rule that failed.
    pub warnings: Vec<String>,
    secrets: Secrets,
}

impl Outcome {
    /// Masks the secrets that are known now. A step may have set a password field from a variable in the test's name.
    pub fn hide_secrets(&self, text: &str) -> String {
        self.secrets.hide(text)
    }
}

/// The error is the verdict of a scenario that cannot go on.
pub(super) type Flow<T = ()> = Result<T, Box<Verdict>>;

pub(super) struct Replay<'a> {
    pub scenario: &'a Scenario,
    pub supervisor: &'a Supervisor,
    pub stop: &'a CancellationToken,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub caller: Caller,
    pub scope: Scope,
    /// Every display that was opened, though a step may have closed it.
    pub displays: Vec<Arc<OpenDisplay>>,
    /// The exit codes that steps check, each with its step's number.
    pub expected_exits: Vec<(usize, ExpectedExit)>,
    pub allows_crash: bool,
    /// The step that made the last call, with its name.
    pub previous: Option<(Location, &'static str)>,
    /// Whether a call may have set something off since the apps were last watched for a late crash.
    pub has_acted: bool,
    /// What the current step is part of, such as `round 2`, the outermost first.
    pub context: Vec<String>,
    /// The number of the outermost `repeat` that is running, all of whose steps may be yet to come.
    pub repeating_from: Option<usize>,
    pub steps_run: usize,
    /// The warnings in the replies of assertions and conditions, and the notes of steps that were not confirmed.
    pub warnings: Vec<String>,
}

impl Scenario {
    /// Runs on a supervisor that serves nothing else, and leaves it to the caller to shut that down.
    pub async fn replay(
        &self,
        supervisor: &Supervisor,
        caller: &Caller,
        stop: &CancellationToken,
        progress: impl Fn(Progress) + Sync,
    ) -> Outcome {
        let started = Instant::now();
        let mut replay = Replay {
            scenario: self,
            supervisor,
            stop,
            progress: &progress,
            caller: self.caller(caller),
            scope: self.scope.clone(),
            displays: Vec::new(),
            expected_exits: exits::expected_exits(self.all_steps()),
            allows_crash: self.allows_crash,
            previous: None,
            has_acted: true,
            context: Vec::new(),
            repeating_from: None,
            steps_run: 0,
            warnings: Vec::new(),
        };
        supervisor.secrets().adopt(&self.secrets);

        let (verdict, later_failures) = replay.run().await;
        let duration = started.elapsed();
        // A value may have been marked as secret since the step failed.
        let hide = |error| {
            let error = supervisor.secrets().hide_in_error(error);
            Error { message: hide_coloured_secrets(error.message, supervisor.secrets()), ..error }
        };
        let verdict = match verdict {
            Verdict::Failed { at, operation, error } => Verdict::Failed { at, operation, error: hide(error) },
            other => other,
        };
        let failure = match &verdict {
            Verdict::Passed => None,
            Verdict::Failed { at, error, .. } => Some(Failure { place: at.in_full(), error: error.clone() }),
            Verdict::Interrupted { at } => {
                Some(Failure { place: at.in_full(), error: Code::Failed.because("The run was interrupted here.") })
            }
        };
        let secrets = supervisor.secrets().clone();
        let mut report = Report::of(&secrets.hide(&self.name), supervisor, &replay.displays).await;
        report.set_case(self.case.as_deref().map(|case| secrets.hide(case)).as_deref());
        replay.warnings.iter().for_each(|warning| report.warn(warning));
        report.set_outline(self.outline(&verdict, &report, &secrets));
        later_failures.iter().filter_map(Verdict::describe).for_each(|failure| report.warn(&failure));
        Outcome {
            verdict,
            duration,
            warnings: report.warnings().to_vec(),
            report: report.with_verdict(failure).await,
            secrets,
        }
    }

    /// The caller of the scenario's steps.
    pub(super) fn caller(&self, user: &Caller) -> Caller {
        let file = user.cwd.join(&self.file);
        let cwd = file.parent().unwrap_or(&user.cwd).components().collect();
        Caller { cwd, timeout: Some(self.timeout), display: None, fails_on_crash: !self.allows_crash, ..user.clone() }
    }

    pub(super) fn all_steps(&self) -> impl Iterator<Item = &Step> {
        flatten(&self.steps).into_iter().chain(flatten(&self.after))
    }
}

impl Verdict {
    /// Why it did not pass, after the file and the line.
    pub fn describe(&self) -> Option<String> {
        match self {
            Self::Passed => None,
            Self::Failed { at, operation, error } => Some(at.with_message(format_args!("{operation}: {error}"))),
            Self::Interrupted { at } => Some(at.with_message("interrupted here.")),
        }
    }
}

impl Replay<'_> {
    /// The first failure is the verdict. Returns the later ones too.
    async fn run(&mut self) -> (Verdict, Vec<Verdict>) {
        let (scenario, mut failures) = (self.scenario, Vec::new());
        let outcome = match self.steps(&scenario.steps).await {
            Ok(()) => self.finish().await,
            failed => failed,
        };
        failures.extend(outcome.err().map(|verdict| *verdict));

        self.pass_over(&scenario.steps);
        self.context.push("under `after`".to_owned());
        // Each runs even if the one before has failed, since they collect and clean up different things.
        for step in &scenario.after {
            if matches!(failures.last(), Some(Verdict::Interrupted { .. })) {
                break;
            }
            // The crash that has failed the scenario must not fail each of these too.
            self.allows_crash |= !failures.is_empty();
            self.prepare_displays(step.number);
            let step = std::slice::from_ref(step);
            failures.extend(self.steps(step).await.err().map(|verdict| *verdict));
            self.pass_over(step);
        }
        if failures.is_empty() && !scenario.after.is_empty() {
            failures.extend(self.finish().await.err().map(|verdict| *verdict));
        }
        let mut failures = failures.into_iter();
        (failures.next().unwrap_or(Verdict::Passed), failures.collect())
    }

    pub fn locate(&self, step: &Step) -> Location {
        Location { step: step.number, ..step.place.locate(self.supervisor.secrets(), &self.context) }
    }

    pub fn failure(&self, step: &Step, error: Error) -> Box<Verdict> {
        Box::new(Verdict::Failed { at: self.locate(step), operation: step.name(), error })
    }
}
