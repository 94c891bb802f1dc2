//! `wait`.

use std::time::Duration;

use diorama_display::{
    ControlSelector, ImageSelector, Locator, Narrowing, Selector, WaitKind, WindowSelector, await_quiet,
};
use diorama_error::{Code, Result};
use diorama_pattern::Regex;
use diorama_process::App;
use diorama_vision::Match;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::process::{await_exit, find_app};
use super::targets::{check_control, name_refs, nothing_to_narrow};
use super::text_search::{first_match, line_regex};
use crate::arguments::exactly_one;
use crate::call::{Call, HostPath, Operation, Plan};
use crate::properties::{Capability, Effect, Group, Properties, Replay, WAIT_TIMEOUT};
use crate::trace::Mark;

/// Wait for one thing: a text, image or control to appear or go, an app's exit or output, or a quiet screen. It wakes the moment
/// that happens, so prefer it to `ms`. On a timeout the error says what was there instead.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Wait {
    /// A fixed time.
    #[schemars(range(max = 3_600_000))]
    ms: Option<u64>,
    /// Words anywhere on screen.
    text: Option<String>,
    /// Any of these texts; `which` in the reply says which came.
    #[schemars(length(max = 50))]
    any_text: Option<Vec<String>>,
    /// The path of a small PNG.
    image: Option<HostPath>,
    #[serde(flatten)]
    control: ControlSelector,
    #[serde(flatten)]
    narrowing: Narrowing,
    /// Wait for it to go away.
    #[serde(default)]
    gone: bool,
    /// The id of an app, to end.
    exit: Option<String>,
    /// A regex on what the apps have printed.
    output: Option<String>,
    /// The screen to be unchanged for this long.
    #[schemars(range(max = 3_600_000))]
    idle_ms: Option<u64>,
    /// A person in the viewer to take control, if they have not yet, and hand it back.
    #[serde(default)]
    resumed: bool,
    /// Look only at this window: an id, or a regex on title and app_id.
    window: Option<WindowSelector>,
    /// The text's Tesseract language. Rarely needed.
    lang: Option<String>,
    /// How alike the image must be; 1 is identical.
    #[schemars(range(min = 0, max = 1))]
    threshold: Option<f32>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Waited {
    elapsed_ms: u64,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    found: Option<WaitMatch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    which: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    app: Option<App>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
}

/// What was found on screen, or the `text` that an app printed.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum WaitMatch {
    Screen(Match),
    Output { text: String },
}

impl Operation for Wait {
    const PROPERTIES: Properties = Properties {
        timeout: WAIT_TIMEOUT,
        provides: Some(Capability::Wait),
        main_hint: Some("To wait for words, write `wait: {text: Done}`."),
        replay: |arguments| match (arguments.contains_key("resumed"), arguments.contains_key("ms")) {
            (true, _) => Replay::Nothing,
            (_, true) => Replay::Step,
            _ => Replay::Wait,
        },
        everyday: &["text", "any_text", "gone", "exit", "output", "timeout_ms"],
        ..Properties::new("wait", Group::Read, Effect::Reads, Some("ms"))
    };

    type Reply = Waited;

    fn check(&self) -> Result<()> {
        exactly_one(&[
            ("`text`", self.text.is_some()),
            ("`any_text`", self.any_text.is_some()),
            ("`image`", self.image.is_some()),
            ("a control", check_control(&self.control)?),
            ("`exit`", self.exit.is_some()),
            ("`output`", self.output.is_some()),
            ("`idle_ms`", self.idle_ms.is_some()),
            ("`resumed`", self.resumed),
            ("`ms`", self.ms.is_some()),
        ])?;
        if self.any_text.as_ref().is_some_and(Vec::is_empty) {
            return Err(Code::InvalidArgument.because("`any_text` needs at least one text."));
        }
        let is_on_screen = !self.texts().is_empty() || self.image.is_some() || self.control.is_given();
        if self.gone && !is_on_screen {
            return Err(Code::InvalidArgument.because("`gone` goes with `text`, `any_text`, `image` or a control."));
        }
        if !(is_on_screen || self.narrowing.is_empty()) {
            return Err(nothing_to_narrow());
        }
        self.narrowing.check()?;
        self.output.as_deref().map(|source| line_regex("output", source)).transpose()?;
        Selector::text(self.texts()).map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        if let Some(ms) = self.ms {
            return Ok(timed(call, format!("wait {ms} ms"), pause(call, Duration::from_millis(ms))));
        }
        let display = call.display()?;
        if self.resumed {
            return Ok(timed(call, "wait for a person to take control and hand it back".to_owned(), resumed(call)));
        }
        if let Some(id) = &self.exit {
            let id = find_app(display, id)?.id;
            let exit = async move { Ok(Waited { app: Some(await_exit(call, id).await?), ..Waited::default() }) };
            return Ok(timed(call, format!("wait for app {id} to end"), exit));
        }
        if let Some(source) = &self.output {
            return Ok(timed(
                call,
                format!("wait for output that matches {source:?}"),
                printed(call, line_regex("output", source)?),
            ));
        }
        if let Some(ms) = self.idle_ms {
            return Ok(timed(
                call,
                format!("wait for {ms} ms of quiet"),
                idle(call, Duration::from_millis(ms), self.window),
            ));
        }
        let wanted = match &self.image {
            Some(image) => Selector::Image(ImageSelector::load(image.for_reading(call)?, self.threshold).await?),
            None if self.control.is_given() => {
                call.allow_as(&super::UiTree::PROPERTIES)?;
                Selector::Control(self.control.clone())
            }
            None => Selector::text(self.texts())?,
        };
        let wanted = Locator::new(wanted, self.window.clone()).narrowed(&self.narrowing, self.lang.as_deref());
        let mut mark = Mark::default();
        name_refs(call, &self.control, &self.narrowing, &mut mark).await?;
        let description = format!("wait for {wanted} to {}", if self.gone { "go" } else { "appear" });
        Ok(timed(call, description, self.on_screen(call, wanted)).marked(mark))
    }
}

impl Wait {
    fn texts(&self) -> &[String] {
        self.any_text.as_deref().unwrap_or(self.text.as_slice())
    }

    async fn on_screen(self, call: &Call, wanted: Locator) -> Result<Waited> {
        let search = wanted.wait(call.view()?, self.gone).await?;
        let found = search.matches().first().map(|first| WaitMatch::Screen(first.found.clone()));
        let which = search.which().filter(|_| self.any_text.is_some() && !self.gone).cloned();
        let warning = wanted.absence_warning().filter(|_| self.gone);
        Ok(Waited { found, which, warning, ..Waited::default() })
    }
}

fn timed<'a>(
    call: &'a Call,
    description: String,
    wait: impl Future<Output = Result<Waited>> + Send + 'a,
) -> Plan<'a, Waited> {
    Plan::new(description, async move { wait.await.map(|waited| Waited { elapsed_ms: call.elapsed_ms(), ..waited }) })
}

/// Needs no display, unless one was named.
async fn pause(call: &Call, time: Duration) -> Result<Waited> {
    if call.shared.id.is_some() {
        call.display()?;
    }
    let crash = async { Some(call.view().ok()?.await_crash().await) };
    tokio::select! {
        () = tokio::time::sleep(time) => Ok(Waited::default()),
        Some(app) = crash => Err(call.view()?.crash_error(app).await),
    }
}

async fn resumed(call: &Call) -> Result<Waited> {
    let display = call.display()?;
    let waiting = tokio::time::timeout_at(call.timeout().deadline(), display.control.resumed());
    if display.while_open(waiting).await?.is_ok() {
        return Ok(Waited::default());
    }
    let state = match display.control.person_has_control() {
        true => "the person still has control. Wait again, or ask them to click Hand back in the viewer",
        false => "nobody has taken control in the viewer. It is still yours",
    };
    Err(Code::Timeout.because(format!("After {} ms {state}.", call.timeout().millis())))
}

async fn printed(call: &Call, regex: Regex) -> Result<Waited> {
    let display = call.display()?;
    let mut watch = call.view()?.watch(WaitKind::Content);
    loop {
        for app in display.processes.apps().into_iter().rev() {
            let view = call.view()?;
            if let Some(text) = first_match(call, regex.clone(), || view.output(&app)).await? {
                return Ok(Waited { found: Some(WaitMatch::Output { text }), app: Some(app), ..Waited::default() });
            }
        }
        if !watch.changed().await? {
            let message = format!(
                "No app printed anything that matches {:?} within {} ms.",
                regex.as_str(),
                call.timeout().millis()
            );
            return Err(call.view()?.diagnose(Code::Timeout.because(message)).await);
        }
    }
}

async fn idle(call: &Call, quiet: Duration, window: Option<WindowSelector>) -> Result<Waited> {
    let window = call.view()?.await_window_if(window.as_ref()).await?;

    // Without a timeout of the caller's, a long quiet time must not use up the default one.
    let deadline =
        if call.chosen_timeout().is_some() { call.timeout().deadline() } else { call.timeout().deadline() + quiet };
    if await_quiet(call.view()?, window.as_ref(), quiet, deadline).await? {
        return Ok(Waited::default());
    }
    let message = format!("The screen was not quiet for {} ms within {} ms.", quiet.as_millis(), call.elapsed_ms());
    Err(call.view()?.diagnose(Code::Timeout.because(message)).await)
}
