//! The recorder: what a person does in the browser view becomes steps with locators.
//!
//! [`Recorder`] groups input into gestures, and reads the screen before a press changes it. A task of its own then runs
//! OCR and writes each gesture as a step, so that the person does not wait for that.

mod caret;
mod clicks;
mod drags;
mod gesture;
mod grouping;
mod keys;
mod menus;
mod naming;
mod password;
mod scrolls;
mod writer;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use diorama_error::{Code, Result};
use serde_json::Value;

pub(crate) use self::grouping::Recorder;
pub(crate) use self::naming::Naming;
use crate::call::Supervisor;
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::export::{Exported, Language, export_recording};
use crate::properties::{Capability, Object};
use crate::trace::{CallOutcome, Entry, Mark, RecordedStep, TracedCall};

/// For the gestures that are pending, each of which takes one run of OCR.
const WRITE_TIMEOUT: Duration = Duration::from_secs(60);

/// Waits until every gesture so far is a step.
pub(crate) async fn await_steps(display: &OpenDisplay) {
    let mut recorded = display.trace.recorded.subscribe();
    let _ = tokio::time::timeout(WRITE_TIMEOUT, recorded.wait_for(|it| it.pending == 0)).await;
}

/// Adds a step that sends no input.
pub(crate) fn add_step(display: &OpenDisplay, operation: Capability, arguments: Object) {
    let step = RecordedStep::new(&display.trace, operation, arguments, &display.compositor.last_scene());
    display.trace.recorded.send_modify(|recorded| _ = recorded.push(step));
}

/// From here on the recorded passwords are kept out of all output, and an export has variables for them.
pub(crate) fn learn_secrets(supervisor: &Supervisor, display: &OpenDisplay) -> Result<()> {
    let recorded = display.trace.recorded.borrow();
    let secrets = recorded.steps.iter().filter(|step| step.is_secret);
    secrets.filter_map(|step| step.arguments.get("text")?.as_str()).try_for_each(|text| supervisor.secrets().add(text))
}

/// The recorded steps, in their place among the calls that opened the display and worked on it.
pub(crate) async fn export(
    supervisor: &Supervisor,
    display: &Arc<OpenDisplay>,
    file: &Path,
    language: Language,
) -> Result<Exported> {
    let (catalog, caller) = (supervisor.catalog(), Caller::unrestricted());
    let path = Object::from_iter([("path".to_owned(), Value::from(file.to_string_lossy()))]);
    let call =
        supervisor.admit_on(Ok(display.clone()), &caller, &catalog.providing(Capability::ExportTrace).parse(path)?)?;
    learn_secrets(supervisor, display)?;
    let (steps, has_gaps) = {
        let recorded = display.trace.recorded.borrow();
        (recorded.steps.clone(), recorded.has_gaps)
    };
    if steps.is_empty() {
        return Err(Code::NotFound.because("No step has been recorded."));
    }
    let as_call = |RecordedStep { operation, mut arguments, at, point, window, windows, is_secret, .. }| {
        if is_secret && operation == Capability::TypeText {
            arguments.insert("secret".into(), true.into());
        }
        let (mark, outcome) = (Mark { point, window, ..Mark::default() }, CallOutcome::Done(Object::new()));
        let entry =
            Entry { at, mark, windows, outcome, ..Entry::new(catalog.providing(operation), arguments, &caller) };
        TracedCall { entry: Arc::new(entry), before: None, after: None }
    };
    let mut recording = display.trace.recording().await;
    // What an agent waits for while it watches a person, such as an item of a menu, may not last in a replay.
    recording.calls.retain(|traced| traced.entry.operation.has_effect() || !traced.entry.ended_during_takeover());
    recording.calls.extend(steps.into_iter().map(as_call));
    recording.calls.sort_by_key(|traced| (!traced.entry.opens_display(), traced.entry.at + traced.entry.took));
    export_recording(&call, file, &recording, language, has_gaps).await
}
