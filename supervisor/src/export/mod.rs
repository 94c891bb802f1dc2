//! Turning a trace into a scenario that replays as it is.

mod failures;
mod labels;
mod new_text;
mod paths;
mod python;
mod snippets;
mod titles;
mod variables;
mod waits;
mod windows;
mod write;

pub(crate) use write::{Draft, DraftStep, notation, value, yaml_step};

use std::path::Path;
use std::time::Duration;

use diorama_accessibility::Ref;
use diorama_error::{Code, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::arguments::millis;
use crate::call::Call;
use crate::properties::{Capability, Object, Replay};
use crate::scenario_format::ALLOW_ERROR;
use crate::trace::{CallOutcome, Recording, TracedCall};
use paths::Paths;
use waits::WaitPlanner;

pub(crate) use labels::find_text;
pub(crate) use snippets::Snippets;
pub(crate) use windows::WindowNames;

/// Arguments that affect only one reply, or only one run on one desktop.
const NOT_REPLAYED: [&str; 7] = ["id", "dry_run", "timeout_ms", "update", "visible", "frozen", "x11_number"];
/// A replay starts in a fresh home, on a machine that may be slower and busier.
const MIN_TIMEOUT: Duration = Duration::from_secs(60);
const SLOWDOWN_FACTOR: u32 = 3;

#[derive(Clone, Copy, Deserialize, Eq, PartialEq)]
pub(crate) enum Language {
    Yaml,
    Python,
}

pub(crate) struct Exported {
    pub content: String,
    /// The variables that stand for secrets.
    pub variables: Vec<String>,
    /// What may keep it from replaying, or from proving anything.
    pub warnings: Vec<String>,
}

impl Exported {
    /// What its user has to know.
    pub fn notes(&self) -> Vec<String> {
        let needs = format!("Secrets come from the environment: {}.", self.variables.join(", "));
        (!self.variables.is_empty()).then_some(needs).into_iter().chain(self.warnings.iter().cloned()).collect()
    }
}

struct Exporter<'a> {
    call: &'a Call,
    recording: &'a Recording,
    paths: Paths,
    names: WindowNames<'a>,
    warnings: Vec<String>,
}

/// The scenario for the call's display, to be saved at `file`.
pub(crate) async fn export(call: &Call, file: &Path) -> Result<Exported> {
    let display = call.display()?;
    let recording = display.trace.recording().await;
    export_recording(call, file, &recording, Language::Yaml, display.control.person_ever_had_control()).await
}

/// `has_gaps` says that a person did something which is not among the calls.
pub(crate) async fn export_recording(
    call: &Call,
    file: &Path,
    recording: &Recording,
    language: Language,
    has_gaps: bool,
) -> Result<Exported> {
    let display = call.display()?;
    if recording.is_truncated {
        return Err(Code::Limit.because("The trace is full and has dropped its first steps, so it would not replay."));
    }
    let (paths, names) = (Paths::new(display, file), WindowNames::of(call.supervisor.secrets(), display, recording));
    let mut exporter = Exporter { call, recording, paths, names, warnings: Vec::new() };
    let mut draft = exporter.draft(file.file_stem().unwrap_or_default().to_string_lossy().into_owned()).await?;
    if has_gaps {
        exporter.warn("A person took control, and did something that is not among these steps.");
    }

    let secrets = call.supervisor.secrets();
    let variables = variables::introduce(&mut draft, secrets, exporter.paths.home().and_then(Path::to_str));
    let warnings: Vec<_> = exporter.warnings.iter().map(|warning| secrets.hide(warning)).collect();
    draft.uses_variables = !variables.is_empty();
    let exported = Exported { content: String::new(), variables, warnings };
    draft.notes = exported.notes();
    let content = match language {
        Language::Yaml => draft.to_yaml(call.supervisor.catalog())?,
        Language::Python => draft.to_python(call.supervisor.catalog())?,
    };
    Ok(Exported { content, ..exported })
}

impl Exporter<'_> {
    async fn draft(&mut self, name: String) -> Result<Draft> {
        let (notes, uses_variables, display, steps) = Default::default();
        let mut draft = Draft { notes, name, uses_variables, timeout: MIN_TIMEOUT, display, steps };
        let mut planner = WaitPlanner::default();
        let recording = self.recording;
        // The timeout that each recorded step needs, with its place among the steps.
        let mut timeouts = Vec::new();
        for (index, traced) in recording.calls.iter().enumerate() {
            let entry = &traced.entry;
            if !entry.is_replayed() {
                match self.failed_step(traced, &recording.calls[index + 1..], planner.sought()).await? {
                    Some(step) => {
                        draft.steps.extend(planner.waits_before(self, traced, &step).await);
                        draft.steps.push(step);
                    }
                    None => planner.skip(traced),
                }
                continue;
            }
            let chosen = entry.arguments.get("timeout_ms").and_then(Value::as_u64).map(Duration::from_millis);
            let needed = Duration::from_secs(entry.took.as_secs()) * SLOWDOWN_FACTOR;
            let needed = needed.max(chosen.unwrap_or_default());
            let Some(arguments) = self.arguments(traced, planner.sought()).await else { continue };
            if entry.opens_display() {
                planner.advance(traced, &arguments);
                draft.display = arguments;
                draft.timeout = draft.timeout.max(needed);
                // A profile may have forced it, and the replay has no profile.
                if self.call.display()?.processes.is_sandboxed() {
                    draft.display.insert("sandbox".into(), true.into());
                }
                continue;
            }
            let step = DraftStep { definition: self.call.supervisor.catalog().find(entry.operation.name)?, arguments };
            draft.steps.extend(planner.waits_before(self, traced, &step).await);
            if !draft.steps.last().is_some_and(|last| repeats_wait(last, &step)) {
                draft.steps.push(step);
            }
            timeouts.push((needed, draft.steps.len() - 1));
        }
        if timeouts.is_empty() {
            return Err(
                Code::NotFound.because("There is nothing to replay yet: no action, wait or expect has succeeded.")
            );
        }
        assign_timeouts(&mut draft, timeouts);
        self.warn_about(&draft);
        Ok(draft)
    }

    /// The step for a call that has not succeeded, if those after it may depend on its effect.
    async fn failed_step(
        &mut self,
        traced: &TracedCall,
        later: &[TracedCall],
        sought: &[String],
    ) -> Result<Option<DraftStep>> {
        let name = traced.entry.operation.name;
        let Some(allowance) = failures::allowance(traced).await else {
            if failures::has_changed_windows(&traced.entry, later) {
                self.warn(format!(
                    "A `{name}` that failed is left out, though it seems to have opened or closed a window."
                ));
            }
            return Ok(None);
        };
        let Some(mut arguments) = self.arguments(traced, sought).await else { return Ok(None) };
        arguments.extend(allowance);
        self.warn(format!(
            "A `{name}` that failed has changed the screen, so it stays, with `{ALLOW_ERROR}`. Remove it if the steps \
             after it do without."
        ));
        Ok(Some(DraftStep { definition: self.call.supervisor.catalog().find(name)?, arguments }))
    }

    fn warn_about(&mut self, draft: &Draft) {
        let recording = self.recording;
        let crashes = recording.apps.iter().filter_map(|(app, _)| Some((app.id, app.crash.as_ref()?)));
        for (app, crash) in crashes {
            self.warn(format!(
                "App {app} crashed during the recording: {crash}. If it does so again the scenario fails, unless a step \
                 expects its exit code or the file says `allow_crash: true`."
            ));
        }
        if !draft.steps.iter().any(|step| step.definition.provides == Some(Capability::Expect)) {
            self.warn("Nothing is asserted, so this passes whatever the app makes of its input. Add an `expect` step.");
        }
        let mut checks = recording.calls.iter().filter(|it| it.entry.operation.provides == Some(Capability::Expect));
        if checks.next_back().is_some_and(|it| matches!(it.entry.outcome, CallOutcome::Failed(_))) {
            self.warn("The last `expect` failed and is left out, so the outcome may go unchecked.");
        }
        let launches = draft.steps.iter().filter(|step| step.definition.starts_app).count();
        if recording.apps.len() > launches + usize::from(draft.display.contains_key("app")) {
            self.warn("An app was started outside these steps, by `diorama run` or by a rule.");
        }
    }

    /// The call's arguments for the scenario. `None` if the call is omitted. The client had just `sought` those texts.
    async fn arguments(&mut self, traced: &TracedCall, sought: &[String]) -> Option<Object> {
        let entry = &traced.entry;
        let mut arguments = entry.arguments.clone();
        arguments.retain(|name, value| {
            !(NOT_REPLAYED.contains(&name.as_str()) || (name == "screenshot" && value.is_boolean()))
        });
        if (entry.operation.replay)(&arguments) == Replay::Nothing {
            return None;
        }
        if matches!(entry.outcome, CallOutcome::Failed(_)) {
            arguments.shift_remove("wait_for");
        }
        if entry.opens_display() && arguments.shift_remove("home").is_some_and(|home| home != "temp") {
            self.warn("It was recorded in a home that is kept, and replays in a fresh one.");
        }
        self.paths.make_portable(entry, &mut arguments);
        let is_click = entry.operation.provides == Some(Capability::Click);
        if !(is_click && labels::click_by_label(self.call, traced, sought, &mut arguments).await.is_some()) {
            entry.mark.replacements.iter().for_each(|(names, with)| replace(&mut arguments, names, with.clone()));
        }
        let is_ref = |name: &&str| arguments.get(*name).is_some_and(|value| Ref::deserialize(value).is_ok());
        if ["ref", "to_ref", "within"].iter().any(is_ref) {
            self.warn("Nothing but its ref names one of the controls, and that holds only in this run.");
        }
        self.name_windows(entry, &mut arguments);
        Some(arguments)
    }

    fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// The scenario gets a timeout that suits half of its steps, and a step that needs more gets its own. So one long wait
/// does not make every other step as slow to fail.
fn assign_timeouts(draft: &mut Draft, mut timeouts: Vec<(Duration, usize)>) {
    timeouts.sort_unstable();
    let median = timeouts.get(timeouts.len().saturating_sub(1) / 2).map(|(timeout, _)| *timeout);
    draft.timeout = draft.timeout.max(median.unwrap_or_default());
    for (timeout, index) in timeouts.into_iter().filter(|(timeout, _)| *timeout > draft.timeout) {
        draft.steps[index].arguments.insert("timeout_ms".into(), millis(timeout).into());
    }
}

/// Whether a step waits for just what the one before it has waited for.
fn repeats_wait(last: &DraftStep, step: &DraftStep) -> bool {
    let is_wait = step.definition.provides == Some(Capability::WaitForWindow)
        || (step.definition.replay)(&step.arguments) == Replay::Wait;
    is_wait && last.definition.name == step.definition.name && last.arguments == step.arguments
}

/// Puts `with` first, in place of `names`. A window stays as the caller named it.
fn replace(arguments: &mut Object, names: &[&str], mut with: Object) {
    arguments.retain(|name, _| !names.contains(&name.as_str()));
    with.extend(std::mem::take(arguments));
    *arguments = with;
}
