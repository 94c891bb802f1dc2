//! `expect`.

mod app;
mod baseline;
mod condition;
mod content;
mod control;
mod count;
pub(super) mod decide;
mod file;
mod location;
mod notification;
mod registry;
mod retry;
mod stored;

use std::path::PathBuf;
use std::time::Duration;

use diorama_display::{ControlSelector, ImageSelector, Locator, Narrowing, Selector, WindowSelector};
use diorama_error::{Code, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::targets::{check_control, name_refs, nothing_to_narrow};
use crate::call::{Call, HostPath, Operation, Plan};
use crate::properties::{Capability, Effect, Group, Properties, Replay};
use crate::trace::Mark;
use app::AppChecks;
use baseline::{Baseline, CompareOptions};
use condition::Condition;
use content::Content;
use control::{ExpectedDetails, ExpectedState};
use stored::StoredChecks;

/// Assert that all these conditions hold. It retries until the timeout, then fails with what was there instead. Exported
/// scenarios keep it. Controls are named, and matches narrowed, as for click.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Expect {
    /// These words are on screen.
    text: Option<String>,
    /// These words are not.
    no_text: Option<String>,
    /// This window is open, and the rest look only at it: an id, or a regex on title and app_id.
    window: Option<WindowSelector>,
    /// No such window is open.
    no_window: Option<WindowSelector>,
    #[serde(flatten)]
    control: ControlSelector,
    state: Option<ExpectedState>,
    #[serde(flatten)]
    content: Content,
    /// This small PNG is on screen.
    image: Option<HostPath>,
    /// How alike; 1 is identical.
    #[schemars(range(min = 0, max = 1))]
    threshold: Option<f32>,
    #[serde(flatten)]
    narrowing: Narrowing,
    /// How many matches the text, control or image has.
    count: Option<usize>,
    /// The clipboard holds exactly this.
    clipboard: Option<String>,
    /// One with these words has come.
    ///
    /// They are in the title or the body of one of the display's last 100 notifications.
    notification: Option<String>,
    #[serde(flatten)]
    app: AppChecks,
    #[serde(flatten)]
    stored: StoredChecks,
    /// A baseline PNG that the screen equals.
    ///
    /// A failure writes a diff beside it.
    screenshot: Option<HostPath>,
    #[serde(flatten)]
    options: CompareOptions,
    /// Write the baseline instead of comparing.
    #[serde(default)]
    update: bool,
    /// A Tesseract language.
    lang: Option<String>,
    // Set for a scenario's condition, which has this long to come true.
    #[serde(skip)]
    decides_within: Option<Duration>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Satisfied {
    elapsed_ms: u64,
    /// The baseline that was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    updated: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

impl Operation for Expect {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::Expect),
        baseline: Some("screenshot"),
        replay: |_| Replay::Wait,
        everyday: &[
            "text",
            "no_text",
            "window",
            "role",
            "name",
            "label",
            "row",
            "state",
            "value",
            "matches",
            "exit_code",
            "file",
            "registry",
            "contains",
            "timeout_ms",
        ],
        ..Properties::new("expect", Group::Read, Effect::Reads, Some("text"))
    };

    type Reply = Satisfied;

    fn check(&self) -> Result<()> {
        let invalid = |message: String| Err(Code::InvalidArgument.because(message));
        self.app.check()?;
        if self.notification.as_ref().is_some_and(|words| words.trim().is_empty()) {
            return invalid("`notification` needs the words to look for.".into());
        }
        self.stored.check(&self.stored_content())?;
        self.content.check()?;
        let has_baseline = self.screenshot.is_some();
        goes_with("`update`", self.update, "`screenshot`", has_baseline)?;
        goes_with("`tolerance` or `mask`", self.options.is_given(), "`screenshot`", has_baseline)?;
        goes_with("`relative`", self.options.relative, "`window`", self.window.is_some())?;
        let (has_details, has_control) = (self.details().is_given(), self.control().is_some());
        goes_with("`state`, `value` or `matches`", has_details, "`role` and `name`", has_control)?;
        if self.control.is_given() && self.stored_content().is_given() {
            return invalid(
                "`value` and `matches` are about one thing. Expect the control in a call of its own.".into(),
            );
        }
        let countable = [has_control, self.text.is_some() && !self.is_text_a_name(), self.image.is_some()];
        let is_one = countable.into_iter().filter(|is_given| *is_given).count() == 1;
        goes_with("`count`", self.count.is_some(), "one of `text`, a control and `image`", is_one)?;
        self.narrowing.check()?;
        let has_target =
            check_control(&self.control)? || self.text.is_some() || self.no_text.is_some() || self.image.is_some();
        if !(has_target || self.narrowing.is_empty()) {
            return Err(nothing_to_narrow());
        }
        if self.conditions()?.is_empty() && self.screenshot.is_none() && self.image.is_none() {
            let names = "text, no_text, window, no_window, a control, image, clipboard, notification, exit_code, \
                         running, file, no_file, registry, no_registry or screenshot";
            return invalid(format!("Say what to expect: {names}."));
        }
        Ok(())
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        if self.clipboard.is_some() {
            call.allow_as(&super::ClipboardGet::PROPERTIES)?;
        }
        self.stored.allow(call, &self.stored_content())?;
        if self.control().is_some() {
            call.allow_as(&super::UiTree::PROPERTIES)?;
        }
        if self.screenshot.is_some() {
            call.allow_as(&super::Screenshot::PROPERTIES)?;
        }
        call.display()?;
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
            conditions.push(self.counted(Selector::Image(image), Condition::Text));
        }
        let warnings = [self.stored.warning(), conditions.iter().find_map(Condition::warning)];
        let warning = warnings.into_iter().flatten().map(str::to_owned).reduce(|all, next| format!("{all} {next}"));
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
            match self.decides_within {
                Some(within) => decide::decide(call, &conditions, within).await?,
                None => retry::await_all(call, &conditions).await?,
            }
            let updated = match to_update {
                Some(baseline) => Some(baseline.update(call).await?),
                None => None,
            };
            Ok(Satisfied { elapsed_ms: call.elapsed_ms(), updated, warning })
        })
        .marked(mark))
    }
}

impl Expect {
    fn locator(&self, selector: Selector) -> Locator {
        Locator::new(selector, self.window.clone()).narrowed(&self.narrowing, self.lang.as_deref())
    }

    fn stored_content(&self) -> Content {
        self.stored.share_of(&self.content)
    }

    fn details(&self) -> ExpectedDetails {
        ExpectedDetails { state: self.state, content: self.content.without(&self.stored_content()) }
    }

    /// With `count`, the condition that the selector has so many matches, and otherwise `uncounted`.
    fn counted(&self, selector: Selector, uncounted: impl FnOnce(Locator) -> Condition) -> Condition {
        match self.count {
            Some(count) => Condition::Count(self.locator(selector), self.details(), count),
            None => uncounted(self.locator(selector)),
        }
    }

    fn is_text_a_name(&self) -> bool {
        self.details().is_given() && !self.control.is_given()
    }

    /// The control that is named or, for details with only a `text`, the one that shows that.
    fn control(&self) -> Option<ControlSelector> {
        let by_text = || ControlSelector { name: self.text.clone(), ..ControlSelector::default() };
        let control = if self.is_text_a_name() { by_text() } else { self.control.clone() };
        control.is_given().then_some(ControlSelector { holds: self.details().holds(), ..control })
    }

    /// All but those that need a file, the cheapest first.
    fn conditions(&self) -> Result<Vec<Condition>> {
        let selector = |text: &String| Selector::text(std::slice::from_ref(text));
        let text = self.text.as_ref().filter(|_| self.count.is_none() || !self.is_text_a_name());
        let apps = self.app.conditions().into_iter().map(Condition::App);
        let stored = self.stored.conditions(&self.stored_content()).into_iter().map(Condition::Stored);
        let windows = [
            self.window.clone().map(Condition::Window),
            self.no_window.clone().map(Condition::NoWindow),
            self.clipboard.clone().map(Condition::Clipboard),
            self.notification.clone().map(Condition::Notification),
        ];
        let searches = [
            self.control().map(|it| self.counted(Selector::Control(it), |it| Condition::Control(it, self.details()))),
            text.map(selector).transpose()?.map(|it| self.counted(it, Condition::Text)),
            self.no_text.as_ref().map(selector).transpose()?.map(|it| Condition::NoText(self.locator(it))),
        ];
        Ok(apps.chain(windows.into_iter().flatten()).chain(stored).chain(searches.into_iter().flatten()).collect())
    }
}

/// The error of an expectation: what was `expected`, and what was `found`.
fn unmet(expected: impl std::fmt::Display, found: impl std::fmt::Display) -> Error {
    Code::Failed.because(format!("Expected {expected}, but {found}."))
}

/// Refuses an argument that is given without the one that it belongs to.
fn goes_with(argument: &str, is_given: bool, needed: &str, has_it: bool) -> Result<()> {
    if is_given && !has_it {
        Err(Code::InvalidArgument.because(format!("{argument} goes with {needed}.")))
    } else {
        Ok(())
    }
}
