//! `expect`.

mod baseline;
mod condition;
mod control;
mod file;

use std::path::PathBuf;
use std::time::Duration;

use diorama_display::{ControlSelector, ImageSelector, Locator, Narrowing, Selector, WaitKind, WindowSelector};
use diorama_error::{Code, Error, Result};
use diorama_process::FileWatch;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use super::targets::{check_control, name_refs, nothing_to_narrow};
use crate::call::{Call, HostPath, Operation, Plan};
use crate::properties::{Effect, Group, Properties, Replay};
use crate::trace::Mark;
use baseline::{Baseline, CompareOptions};
use condition::{Checked, Condition};
use control::ExpectedDetails;

/// How often to read a control or the clipboard, which can change with no event.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// inotify misses changes on network file systems and behind links.
const FILE_POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Limits how often a file that changes constantly is read.
const FILE_MIN_INTERVAL: Duration = Duration::from_millis(20);

/// Assert that something holds. It retries until the timeout, then fails with what was there instead. Several
/// conditions must hold together. It is kept in an exported scenario, where a mere look is not.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Expect {
    /// These words are on screen.
    text: Option<String>,
    /// These words are not.
    no_text: Option<String>,
    /// This window is open, and text, role and screenshot look only at it: an id, or a regex on title and app_id.
    window: Option<WindowSelector>,
    /// No such window is open.
    no_window: Option<WindowSelector>,
    #[serde(flatten)]
    control: ControlSelector,
    #[serde(flatten)]
    details: ExpectedDetails,
    /// This small PNG is on screen.
    image: Option<HostPath>,
    /// How alike; 1 is identical.
    #[schemars(range(min = 0, max = 1))]
    threshold: Option<f32>,
    #[serde(flatten)]
    narrowing: Narrowing,
    /// The clipboard holds exactly this.
    clipboard: Option<String>,
    /// The app has ended with this code.
    exit_code: Option<i32>,
    /// That app's id; the last one launched by default.
    app: Option<String>,
    /// This file or folder exists. A leading ~ is the display's home.
    file: Option<HostPath>,
    /// Text in that file.
    contains: Option<String>,
    /// A baseline PNG that the screen equals. A failure writes NAME.actual.png and NAME.diff.png beside it.
    screenshot: Option<HostPath>,
    #[serde(flatten)]
    options: CompareOptions,
    /// Write the baseline instead of comparing.
    #[serde(default)]
    update: bool,
    /// The text's Tesseract language. Rarely needed.
    lang: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Satisfied {
    elapsed_ms: u64,
    /// The baseline that was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    updated: Option<PathBuf>,
}

impl Operation for Expect {
    const PROPERTIES: Properties = Properties {
        baseline: Some("screenshot"),
        replay: |_| Replay::Wait,
        ..Properties::new("expect", Group::Read, Effect::Reads, Some("text"))
    };

    type Reply = Satisfied;

    fn check(&self) -> Result<()> {
        let invalid = |message: String| Err(Code::InvalidArgument.because(message));
        let dependencies = [
            ("`contains`", self.contains.is_some(), "file", self.file.is_some()),
            ("`app`", self.app.is_some(), "exit_code", self.exit_code.is_some()),
            ("`update`", self.update, "screenshot", self.screenshot.is_some()),
            ("`tolerance` or `mask`", self.options.is_given(), "screenshot", self.screenshot.is_some()),
            ("`state` or `value`", self.details.is_given(), "role` and `name", self.control().is_some()),
            ("`relative`", self.options.relative, "window", self.window.is_some()),
        ];
        if let Some((name, _, needed, _)) = dependencies.iter().find(|(_, given, _, has_it)| *given && !has_it) {
            return invalid(format!("{name} goes with `{needed}`."));
        }
        self.narrowing.check()?;
        let aims =
            check_control(&self.control)? || self.text.is_some() || self.no_text.is_some() || self.image.is_some();
        if !(aims || self.narrowing.is_empty()) {
            return Err(nothing_to_narrow());
        }
        if self.conditions()?.is_empty() && self.screenshot.is_none() && self.image.is_none() {
            let names = "text, no_text, window, no_window, a control, image, clipboard, exit_code, file or screenshot";
            return invalid(format!("Say what to expect: {names}."));
        }
        Ok(())
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        call.display()?;
        if self.clipboard.is_some() {
            call.allow_as(&super::ClipboardGet::PROPERTIES)?;
        }
        if self.contains.is_some() {
            call.allow_as(&super::Files::PROPERTIES)?;
        }
        if self.control().is_some() {
            call.allow_as(&super::UiTree::PROPERTIES)?;
        }
        if self.screenshot.is_some() {
            call.allow_as(&super::Screenshot::PROPERTIES)?;
        }
        let (mut conditions, mut mark) = (self.conditions()?, Mark::default());
        name_refs(call, &self.control, &self.narrowing, &mut mark).await?;
        // What tells the control from its namesakes would narrow the other conditions too.
        if self.control.id.is_some() && (conditions.len() > 1 || self.image.is_some() || self.screenshot.is_some()) {
            mark.replacements.retain(|(_, with)| {
                with.keys().all(|name| ["role", "name", "label", "control_id"].contains(&name.as_str()))
            });
        }
        if let Some(image) = &self.image {
            let image = ImageSelector::load(image.for_reading(call)?, self.threshold).await?;
            conditions.push(Condition::Text(self.locator(Selector::Image(image))));
        }
        let baseline = self.screenshot.map(|file| Baseline::new(call, &file, self.window, self.options)).transpose()?;
        let mut to_update = None;
        match baseline {
            Some(baseline) if self.update => to_update = Some(baseline.writable(call)?),
            Some(baseline) => conditions.push(Condition::Screenshot(baseline)),
            None => {}
        }
        let expected = conditions.iter().map(|condition| format!("expect {condition}"));
        let description: Vec<_> =
            expected.chain(to_update.iter().map(|baseline| format!("update {baseline}"))).collect();
        Ok(Plan::new(description.join(", and "), async move {
            await_all(call, &conditions).await?;
            let updated = match to_update {
                Some(baseline) => Some(baseline.update(call).await?),
                None => None,
            };
            Ok(Satisfied { elapsed_ms: call.elapsed_ms(), updated })
        })
        .marked(mark))
    }
}

impl Expect {
    fn locator(&self, selector: Selector) -> Locator {
        Locator::new(selector, self.window.clone()).narrowed(&self.narrowing, self.lang.as_deref())
    }

    /// The control that is named or, for a `state` or a `value` with only a `text`, the one that shows that.
    fn control(&self) -> Option<ControlSelector> {
        let by_text = || ControlSelector { name: self.text.clone(), ..ControlSelector::default() };
        let control =
            if self.details.is_given() && !self.control.is_given() { by_text() } else { self.control.clone() };
        control.is_given().then_some(control)
    }

    /// All but those that need a file, the cheapest first.
    fn conditions(&self) -> Result<Vec<Condition>> {
        let locator = |text: &String| Selector::text(std::slice::from_ref(text)).map(|it| self.locator(it));
        let conditions = [
            self.exit_code.map(|code| Condition::Exit { app: self.app.clone(), code }),
            self.window.clone().map(Condition::Window),
            self.no_window.clone().map(Condition::NoWindow),
            self.clipboard.clone().map(Condition::Clipboard),
            self.file.clone().map(|file| Condition::File { file, contains: self.contains.clone() }),
            self.control().map(|it| Condition::Control(self.locator(Selector::Control(it)), self.details.clone())),
            self.text.as_ref().map(locator).transpose()?.map(Condition::Text),
            self.no_text.as_ref().map(locator).transpose()?.map(Condition::NoText),
        ];
        Ok(conditions.into_iter().flatten().collect())
    }
}

async fn await_all(call: &Call, conditions: &[Condition]) -> Result<()> {
    let watching = if conditions.iter().any(Condition::needs_an_app) { WaitKind::Content } else { WaitKind::Anything };
    let mut watch = call.view()?.watch(watching);
    let mut files = None;
    'checking: loop {
        for condition in conditions {
            let checked = condition.evaluate(call, files.as_ref()).await?;
            let is_polled = matches!(checked, Checked::NotYetPolled(_)) || matches!(condition, Condition::Clipboard(_));
            let error = match checked {
                Checked::Holds => continue,
                Checked::Never(error) => error,
                Checked::NotYet(error) | Checked::NotYetPolled(error) => {
                    let has_time = match (condition, &files) {
                        _ if is_polled => watch.changed_or_after(POLL_INTERVAL).await,
                        (Condition::File { .. }, Some(files)) => tokio::select! {
                            biased;
                            has_time = watch.changed_or_after(FILE_POLL_INTERVAL) => has_time,
                            () = async { files.changed().await; sleep(FILE_MIN_INTERVAL).await } => Ok(true),
                        },
                        // A file that is there at the first check costs no inotify instance.
                        (Condition::File { .. }, None) => {
                            files = FileWatch::new();
                            watch.changed_or_after(FILE_MIN_INTERVAL).await
                        }
                        _ => watch.changed().await,
                    };
                    match has_time {
                        Ok(true) => continue 'checking,
                        Ok(false) => error.and(format_args!("Waited {} ms.", call.timeout().millis())),
                        Err(crash) if crash.code == Code::LaunchFailed => error,
                        Err(other) => return Err(other),
                    }
                }
            };
            return Err(condition.explain(call, error).await?);
        }
        return Ok(());
    }
}

/// The error of an expectation: what was `expected`, and what was `found`.
fn unmet(expected: impl std::fmt::Display, found: impl std::fmt::Display) -> Error {
    Code::Failed.because(format!("Expected {expected}, but {found}."))
}
