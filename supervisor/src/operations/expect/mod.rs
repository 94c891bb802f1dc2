//! `expect`.

mod baseline;
mod condition;
mod control;
mod file;

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::aim::{Wanted, WindowRef};
use crate::call::{Call, HostPath, Plan};
use crate::definition::{Effect, Group, Operation};
use crate::display::Watching;
use crate::{Code, Error, Result};
use baseline::{Baseline, Likeness};
use condition::{Condition, Verdict};
use control::ExpectedControl;

/// How often to look at what changes without the display knowing: a file, a control, or the clipboard's content.
const POLL: Duration = Duration::from_millis(100);

/// Assert that something holds. It retries until the timeout, then fails with what was there instead. Several
/// conditions must hold together. It is kept in an exported scenario, where a mere look is not.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Expect {
    /// These words are on screen.
    text: Option<String>,
    /// These words are not.
    no_text: Option<String>,
    /// This window is open, and text, role and screenshot look only at it: an id, or a regex on title and app_id.
    window: Option<WindowRef>,
    /// No such window is open.
    no_window: Option<WindowRef>,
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
    likeness: Likeness,
    /// Write the baseline instead of comparing.
    #[serde(default)]
    update: bool,
    /// The text's Tesseract language, if not English.
    lang: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Held {
    elapsed_ms: u64,
    /// The baseline that was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    updated: Option<PathBuf>,
}

impl Operation for Expect {
    const NAME: &'static str = "expect";
    const GROUP: Option<Group> = Some(Group::Read);
    const EFFECT: Effect = Effect::Reads;
    const MAIN: Option<&'static str> = Some("text");

    type Reply = Held;

    fn check(&self) -> Result<()> {
        let invalid = |message: String| Err(Code::InvalidArgument.because(message));
        let companions = [
            ("`contains`", self.contains.is_some(), "file", self.file.is_some()),
            ("`app`", self.app.is_some(), "exit_code", self.exit_code.is_some()),
            ("`update`", self.update, "screenshot", self.screenshot.is_some()),
            ("`tolerance` or `mask`", self.likeness.is_given(), "screenshot", self.screenshot.is_some()),
            ("`state` or `value`", self.control.has_details(), "role` and `name", self.control.is_given()),
            ("`relative`", self.likeness.relative, "window", self.window.is_some()),
        ];
        if let Some((name, _, needed, _)) = companions.iter().find(|(_, given, _, has_it)| *given && !has_it) {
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
            call.allow_as("clipboard_get")?;
        }
        if self.contains.is_some() {
            call.allow_as("files")?;
        }
        if self.control.is_given() {
            call.allow_as("ui_tree")?;
        }
        if self.screenshot.is_some() {
            call.allow_as("screenshot")?;
        }
        let mut conditions = self.conditions()?;
        let baseline =
            self.screenshot.map(|file| Baseline::new(call, &file, self.window, self.likeness)).transpose()?;
        let mut to_update = None;
        match baseline {
            Some(baseline) if self.update => to_update = Some(baseline.writable(call)?),
            Some(baseline) => conditions.push(Condition::Screenshot(baseline)),
            None => {}
        }
        let expected = conditions.iter().map(|condition| format!("expect {condition}"));
        let words: Vec<_> = expected.chain(to_update.iter().map(|baseline| format!("update {baseline}"))).collect();
        Ok(Plan::new(words.join(", and "), async move {
            await_all(call, &conditions).await?;
            let updated = match to_update {
                Some(baseline) => Some(baseline.update(call).await?),
                None => None,
            };
            Ok(Held { elapsed_ms: call.elapsed_ms(), updated })
        }))
    }
}

impl Expect {
    /// All but the baseline, the cheapest first.
    fn conditions(&self) -> Result<Vec<Condition>> {
        let wanted = |text: &String| Wanted::text(std::slice::from_ref(text), self.lang.as_deref());
        let conditions = [
            self.exit_code.map(|code| Condition::Exit { app: self.app.clone(), code }),
            self.window.clone().map(Condition::Window),
            self.no_window.clone().map(Condition::NoWindow),
            self.clipboard.clone().map(Condition::Clipboard),
            self.file.clone().map(|file| Condition::File { file, contains: self.contains.clone() }),
            self.control.is_given().then(|| Condition::Control(self.control.clone(), self.window.clone())),
            self.text.as_ref().map(wanted).transpose()?.map(|text| Condition::Text(text, self.window.clone())),
            self.no_text.as_ref().map(wanted).transpose()?.map(|text| Condition::NoText(text, self.window.clone())),
        ];
        Ok(conditions.into_iter().flatten().collect())
    }
}

async fn await_all(call: &Call, conditions: &[Condition]) -> Result<()> {
    let watching = if conditions.iter().any(Condition::needs_an_app) { Watching::Content } else { Watching::Anything };
    let mut watch = call.watch(watching)?;
    'looking: loop {
        for condition in conditions {
            let error = match condition.judge(call).await? {
                Verdict::Holds => continue,
                Verdict::Never(error) => error,
                Verdict::NotYet(error) => {
                    let limit = if condition.is_polled() { Instant::now() + POLL } else { call.deadline() };
                    match watch.changed_before(limit).await {
                        Ok(woken) if woken || limit < call.deadline() => continue 'looking,
                        Ok(_) => error.and(format_args!("Waited {} ms.", call.timeout().as_millis())),
                        Err(crash) if crash.code == Code::LaunchFailed => error,
                        Err(other) => return Err(other),
                    }
                }
            };
            return Err(condition.explain(call, error).await);
        }
        return Ok(());
    }
}

/// The error of an expectation: what was `expected`, and what was `found`.
fn unmet(expected: impl std::fmt::Display, found: impl std::fmt::Display) -> Error {
    Code::Failed.because(format!("Expected {expected}, but {found}."))
}
