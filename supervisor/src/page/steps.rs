//! The recorded steps, for the page's list, and what the person can do with them.

use std::time::Duration;

use diorama_error::{Code, OrFail, Result};
use diorama_geometry::Point;
use serde::Serialize;

use super::Session;
use super::calls::UPDATE_INTERVAL;
use super::protocol::{RecorderCommand, Update};
use crate::arguments::millis;
use crate::caller::Caller;
use crate::export::{Exported, Language, yaml_step};
use crate::properties::{Capability, Object};
use crate::recorder::{self, Recorder};
use crate::trace::{RecordedStep, RecordedSteps};
use crate::viewing::CONNECTION_BROKEN;

/// What an assertion may have besides a locator. `expect` also reads and writes the host's files, which a page must not.
const ASSERTED: [&str; 2] = ["state", "value"];
const CHECK_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Serialize)]
pub(super) struct StepList {
    is_on: bool,
    is_busy: bool,
    is_full: bool,
    has_gaps: bool,
    /// What `diorama record` will write.
    file: Option<String>,
    steps: Vec<StepSummary>,
}

#[derive(Serialize)]
struct StepSummary {
    id: u64,
    yaml: String,
    point: Option<Point>,
    is_by_position: bool,
    can_be_secret: bool,
}

#[derive(Serialize)]
pub(super) struct File {
    name: &'static str,
    content: String,
    notes: Vec<String>,
}

impl Session {
    pub(super) async fn send_steps(&self) -> Result<()> {
        let mut recorded = self.viewer.display.trace.recorded.subscribe();
        loop {
            let list = self.list(&recorded.borrow_and_update());
            self.outgoing.send(Update::Steps(list)).await?;
            tokio::time::sleep(UPDATE_INTERVAL).await;
            recorded.changed().await.or_fail(Code::Internal, CONNECTION_BROKEN)?;
        }
    }

    fn list(&self, recorded: &RecordedSteps) -> StepList {
        let supervisor = &self.viewer.supervisor;
        let summary = |step: &RecordedStep| {
            let mut arguments = step.arguments.clone();
            if step.is_secret {
                arguments.insert("text".into(), "a secret".into());
            }
            arguments.values_mut().for_each(|value| supervisor.secrets().hide_in(value));
            StepSummary {
                id: step.id,
                yaml: yaml_step(supervisor.catalog(), supervisor.catalog().providing(step.operation), &arguments),
                point: step.point,
                is_by_position: step.arguments.contains_key("x"),
                can_be_secret: holds_own_text(step) && !step.is_secret,
            }
        };
        let (is_on, is_busy, is_full, file) =
            (recorded.is_on, recorded.pending > 0, recorded.is_full(), recorded.file.clone());
        StepList {
            is_on,
            is_busy,
            is_full,
            has_gaps: recorded.has_gaps,
            file,
            steps: recorded.steps.iter().map(summary).collect(),
        }
    }

    pub(super) async fn command_recorder(&self, command: RecorderCommand, recorder: &mut Recorder) -> Result<()> {
        let (viewer, recorded) = (&self.viewer, &self.viewer.display.trace.recorded);
        self.allow_inspecting()?;
        recorder.finish().await;
        recorder::await_steps(&viewer.display).await;
        match command {
            RecorderCommand::Start => recorded.send_modify(|it| it.is_on = !it.is_full()),
            RecorderCommand::Stop => recorded.send_modify(|it| it.is_on = false),
            RecorderCommand::Finish => recorded.send_modify(|it| it.is_finished = it.file.is_some()),
            RecorderCommand::Delete(id) => recorded.send_modify(|it| it.steps.retain(|step| step.id != id)),
            RecorderCommand::MakeSecret(id) => {
                let is_meant = |step: &&mut RecordedStep| step.id == id && holds_own_text(step);
                recorded.send_modify(|it| it.steps.iter_mut().filter(is_meant).for_each(|step| step.is_secret = true));
                recorder::learn_secrets(&viewer.supervisor, &viewer.display)?;
            }
            RecorderCommand::Assert(arguments) => {
                self.check_assertion(arguments.clone()).await?;
                recorder::add_step(&viewer.display, Capability::Expect, arguments);
            }
            RecorderCommand::Save(language) => {
                let name = if language == Language::Python { "test_recording.py" } else { "recording.yaml" };
                let folder = viewer.display.trace.opening_folder().unwrap_or_default();
                let exported =
                    recorder::export(&viewer.supervisor, &viewer.display, &folder.join(name), language).await?;
                let place = format!("Its paths count from {}.", folder.display());
                let notes = std::iter::once(place).chain(exported.notes()).collect();
                let Exported { content, .. } = exported;
                self.outgoing.send(Update::File(File { name, content, notes })).await?;
            }
        }
        Ok(())
    }

    /// An assertion that is false while it is recorded would fail every replay.
    async fn check_assertion(&self, mut arguments: Object) -> Result<()> {
        super::search::allow_only_locator(&arguments, &ASSERTED)?;
        arguments.insert("timeout_ms".into(), millis(CHECK_TIMEOUT).into());
        let supervisor = &self.viewer.supervisor;
        let request = supervisor.catalog().providing(Capability::Expect).parse(arguments)?;
        let checked = supervisor.read_untraced(&self.viewer.display, &Caller::unrestricted(), request).await;
        checked.map_err(|error| error.code.because(format!("The assertion was not added. {}", error.message)))
    }
}

/// Whether its `text` is the person's, and no label.
fn holds_own_text(step: &RecordedStep) -> bool {
    matches!(step.operation, Capability::TypeText | Capability::WriteClipboard)
}
