//! `expect`.

mod baseline;
mod condition;
mod control;
mod file;

use std::path::PathBuf;
use std::time::Duration;

use diorama_display::{Locator, Selector, WaitKind, WindowSelector};
use diorama_error::{Code, Error, Result};
use diorama_process::FileWatch;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use crate::call::{Call, HostPath, Operation, Plan};
use crate::properties::{Effect, Group, Properties, Replay};
use baseline::{Baseline, CompareOptions};
use condition::{Checked, Condition};
use control::ExpectedControl;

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
    control: ExpectedControl,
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
    /// The text's Tesseract language, if not English.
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
            ("`state` or `value`", self.control.has_details(), "role` and `name", self.control.is_given()),
            ("`relative`", self.options.relative, "window", self.window.is_some()),
        ];
        if let Some((name, _, needed, _)) = dependencies.iter().find(|(_, given, _, has_it)| *given && !has_it) {
            return invalid(format!("{name} goes with `{needed}`."));
        }
        if self.conditions()?.is_empty() && self.screenshot.is_none() {
            let names = "text, no_text, window, no_window, role and name, clipboard, exit_code, file or screenshot";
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
        if self.control.is_given() {
            call.allow_as(&super::UiTree::PROPERTIES)?;
        }
        if self.screenshot.is_some() {
            call.allow_as(&super::Screenshot::PROPERTIES)?;
        }
        let mut conditions = self.conditions()?;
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
        }))
    }
}

impl Expect {
    /// All but the baseline, the cheapest first.
    fn conditions(&self) -> Result<Vec<Condition>> {
        let locator = |text: &String| {
            Selector::text(std::slice::from_ref(text), self.lang.as_deref())
                .map(|it| Locator::new(it, self.window.clone()))
        };
        let conditions = [
            self.exit_code.map(|code| Condition::Exit { app: self.app.clone(), code }),
            self.window.clone().map(Condition::Window),
            self.no_window.clone().map(Condition::NoWindow),
            self.clipboard.clone().map(Condition::Clipboard),
            self.file.clone().map(|file| Condition::File { file, contains: self.contains.clone() }),
            self.control.is_given().then(|| Condition::Control(self.control.clone(), self.window.clone())),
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
            let error = match condition.evaluate(call, files.as_ref()).await? {
                Checked::Holds => continue,
                Checked::Never(error) => error,
                Checked::NotYet(error) => {
                    let has_time = match (condition, &files) {
                        (Condition::Control(..) | Condition::Clipboard(_), _) => {
                            watch.changed_or_after(POLL_INTERVAL).await
                        }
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
