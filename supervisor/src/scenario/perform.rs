//! Making one call of a scenario, while watching the apps for crashes.

use std::sync::Arc;
use std::time::Duration;

use diorama_display::{Timeout, await_idle, tells_of_crash};
use diorama_error::{Error, Result};
use futures::future::join_all;

use super::replay::{Flow, Replay, Verdict};
use super::step::{Call, Kind, Purpose, Step, UNTIL};
use crate::call::Request;
use crate::displays::OpenDisplay;
use crate::late_crash;
use crate::operations;
use crate::properties::{Capability, Effect, Group, Object, WorksOn};
use crate::trace::Origin;

/// How long the screen must be quiet after the last step, and the timeout for that.
const FINAL_QUIET_TIME: Duration = Duration::from_millis(300);
const FINAL_QUIET_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a step may go on after a crash. A wait ends by itself, and its own error says what it waited for.
const STEP_GRACE: Duration = Duration::from_millis(500);

pub(super) enum Performed {
    Done(Object),
    /// A step has failed in a way that it allows for, or a condition is false.
    Skipped(Error),
}

impl Call {
    pub fn request(&self) -> Result<Request> {
        match self.purpose {
            Purpose::Operation => self.definition.parse(self.arguments.clone()),
            Purpose::Condition => operations::condition_request(self.arguments.clone()),
            Purpose::Save => operations::save_request(self.arguments.clone()),
        }
    }

    /// Whether the scenario allows for the error.
    fn may_skip(&self, error: &Error) -> bool {
        match self.purpose {
            Purpose::Condition => operations::is_false(error),
            _ => self.allowed_errors.contains(&error.code),
        }
    }
}

impl Replay<'_> {
    pub async fn perform(&mut self, step: &Step, call: &Call) -> Flow<Performed> {
        let stop = self.stop;
        if let Some(crash) = stop.run_until_cancelled(self.crash_before(call)).await.flatten() {
            self.blame_previous(crash, "this step")?;
        }
        let at = self.locate(step);
        self.previous = Some((at.clone(), step.name()));
        self.has_acted |= call.definition.effect != Effect::Reads && call.definition.group != Some(Group::Files);
        let outcome = stop.run_until_cancelled(self.call_unless_crashed(step.number, call)).await;
        let has_crashed = self.displays.iter().any(|display| display.trace.view().unexpected_crash().is_some());
        let is_skipped = !has_crashed && matches!(&outcome, Some(Err(error)) if call.may_skip(error));
        let keyword = match step.kind {
            Kind::If { .. } => Some(step.name()),
            Kind::Repeat { .. } => Some(UNTIL),
            _ => None,
        };
        self.attribute(Origin { step: step.number, place: at.in_full(), keyword, is_skipped });
        match outcome {
            None => Err(Verdict::Interrupted { at }.into()),
            Some(Ok(reply)) => {
                let asserts =
                    call.purpose == Purpose::Condition || call.definition.provides == Some(Capability::Expect);
                let warning = reply.get("warning").and_then(|warning| warning.as_str()).filter(|_| asserts);
                let is_unconfirmed = reply.get("confirmed").is_some_and(|confirmed| *confirmed == false);
                let warning = warning.or(reply.get("note").and_then(|note| note.as_str()).filter(|_| is_unconfirmed));
                let warning = warning.map(|warning| format!("{}: {warning}", at.in_full()));
                self.warnings.extend(warning.filter(|warning| !self.warnings.contains(warning)));
                Ok(Performed::Done(reply))
            }
            Some(Err(error)) if is_skipped => Ok(Performed::Skipped(error)),
            Some(Err(error)) => Err(self.failure(step, error)),
        }
    }

    /// Lets the apps finish what the last step has set off, such as saving. It fails if one crashes.
    pub async fn finish(&mut self) -> Flow {
        let has_acted = std::mem::take(&mut self.has_acted);
        let crash = async {
            if has_acted {
                self.await_apps().await;
            }
            self.crash().await
        };
        match self.stop.run_until_cancelled(crash).await.flatten() {
            Some(crash) => self.blame_previous(crash, "this last step"),
            None => Ok(()),
        }
    }

    async fn await_apps(&self) {
        let settle = async |display: Arc<OpenDisplay>| {
            let mut view = display.trace.view();
            view.timeout = Timeout::from_now(FINAL_QUIET_TIMEOUT);
            await_idle(view, FINAL_QUIET_TIME).await
        };
        tokio::select! {
            _ = join_all(self.supervisor.displays().all().into_iter().map(settle)) => {}
            () = late_crash::occurred(&self.displays) => {}
        }
        if !self.allows_crash {
            late_crash::watch_for_late_crash(&self.displays).await;
        }
    }

    /// Fails for a crash that came after the last call, whose step the message calls by `name`.
    fn blame_previous(&self, crash: Error, name: &str) -> Flow {
        // With no call there is no app.
        let Some((at, operation)) = self.previous.clone() else { return Ok(()) };
        let error = Error { message: format!("After {name}: {crash}"), ..crash };
        Err(Verdict::Failed { at, operation, error }.into())
    }

    /// Stopping an app would hide a crash that the step before has set off.
    async fn crash_before(&self, call: &Call) -> Option<Error> {
        if self.allows_crash || !(call.definition.stops_apps)(&call.arguments) {
            return None;
        }
        late_crash::watch_for_late_crash(&self.displays).await;
        self.crash().await
    }

    /// A crash fails the step during which it is noticed, whatever the step's own outcome.
    async fn call_unless_crashed(&mut self, number: usize, call: &Call) -> Result<Object> {
        let displays = self.displays.clone();
        let cut_short = async {
            late_crash::occurred(&displays).await;
            let crash = late_crash::find(&displays).await;
            tokio::time::sleep(STEP_GRACE).await;
            crash
        };
        let outcome = tokio::select! {
            outcome = self.make_call(call) => outcome,
            Some(crash) = cut_short => Err(self.supervisor.secrets().hide_in_error(crash)),
        };
        self.prepare_displays(number + 1);
        match &outcome {
            Err(error) if tells_of_crash(error) => return outcome,
            Err(error) if !call.may_skip(error) => late_crash::watch_after_failure(&self.displays).await,
            _ => {}
        }
        self.crash().await.map_or(outcome, Err)
    }

    async fn crash(&self) -> Option<Error> {
        late_crash::find(&self.displays).await.map(|error| self.supervisor.secrets().hide_in_error(error))
    }

    /// Takes note of new displays, and tells all of them which crashes the steps from `next` on allow for.
    pub fn prepare_displays(&mut self, next: usize) {
        self.add_new_displays();
        let next = self.repeating_from.unwrap_or(next);
        let to_come = self.expected_exits.iter().filter(|(number, _)| *number >= next).map(|(_, exit)| *exit);
        for view in self.displays.iter().map(|display| display.trace.view()) {
            view.expect_exits(to_come.clone().collect());
            if self.allows_crash {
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

    async fn make_call(&mut self, call: &Call) -> Result<Object> {
        let request = call.request()?;
        let reply = self.supervisor.perform(&self.caller, request).await?;
        if call.definition.works_on == WorksOn::NewDisplay {
            self.caller.display = reply.json.get("id").and_then(|id| id.as_str()).map(str::to_owned);
            self.scope.set_home(reply.json.get("home").and_then(|home| home.as_str()).unwrap_or_default());
        }
        Ok(reply.json)
    }

    /// Records in the traces which line their newest calls came from.
    fn attribute(&mut self, origin: Origin) {
        self.add_new_displays();
        self.displays.iter().for_each(|display| display.trace.attribute(&origin));
    }
}
