//! What a scenario's `save` reads. It is no tool: profiles take it for the tool that gives the same information.

use std::sync::LazyLock;

use diorama_accessibility::{MAX_TEXT_CHARACTERS, Node, Role};
use diorama_compositor::{Cursor, Selection};
use diorama_display::{ControlSelector, Intent, Locator, Narrowing, Purpose, Selector, WaitKind, WindowSelector};
use diorama_error::{Code, Error, OrFail, Result};
use diorama_process::off_thread;
use regex::RegexBuilder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::expect::decide::await_settled;
use super::input::quoted;
use super::screen::read_text::ReadText;
use super::targets::check_control;
use super::text_search::line_regex;
use super::{ClipboardGet, UiTree};
use crate::arguments::at_most_one;
use crate::call::{Call, Definition, Operation, Plan, Request};
use crate::properties::{Effect, Group, Object, Properties, Replay};

/// Each group adds to the memory that a search takes.
const MAX_GROUPS: usize = 10;
const MAX_LISTED: usize = 6;

/// Keep a control's value, a regex's match on screen or the clipboard's text in a variable.
#[derive(Deserialize, JsonSchema)]
struct Save {
    /// The variable's name.
    #[serde(rename = "as")]
    variable: String,
    #[serde(flatten)]
    control: ControlSelector,
    /// Read the clipboard.
    #[serde(default)]
    clipboard: bool,
    /// A regex on that text, or else on the screen's. Its first group is saved, or else the whole match.
    matches: Option<String>,
    /// An id, or a regex on title and app_id.
    window: Option<WindowSelector>,
    #[serde(flatten)]
    narrowing: Narrowing,
    /// Keep the value out of reports.
    #[serde(default)]
    secret: bool,
    /// A Tesseract language.
    lang: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Saved {
    value: String,
}

/// The inner error is one that waiting may cure.
type Attempt = Result<Result<String, Error>>;

impl Operation for Save {
    const PROPERTIES: Properties =
        Properties { replay: |_| Replay::Nothing, ..Properties::new("save", Group::Read, Effect::Reads, None) };

    type Reply = Saved;

    fn check(&self) -> Result<()> {
        let invalid = |message: &str| Err(Code::InvalidArgument.because(message));
        self.narrowing.check()?;
        self.matches.iter().try_for_each(|source| line_regex("matches", source).map(drop))?;
        let has_control = check_control(&self.control)?;
        if !at_most_one(&[("a control", has_control), ("`clipboard`", self.clipboard)])? && self.matches.is_none() {
            return invalid("Say what to save: a control, such as `label: Serial`, `matches` or `clipboard: true`.");
        }
        if !has_control && (self.narrowing.has_relations() || self.narrowing.exact || self.narrowing.partial) {
            return invalid("`within`, `row`, the sides, `exact` and `partial` go with a control.");
        }
        if self.clipboard && (self.window.is_some() || self.narrowing.nth.is_some() && self.matches.is_none()) {
            return invalid("`clipboard` takes no `window`, and `nth` only with `matches`.");
        }
        Ok(())
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        call.display()?;
        Ok(Plan::new(format!("save {} as {}", self.subject(), self.variable), async move {
            await_settled(call).await?;
            let value = self.await_value(call).await?;
            if self.secret {
                call.supervisor.secrets().add(&value)?;
            }
            Ok(Saved { value })
        }))
    }
}

impl Save {
    fn locator(&self) -> Option<Locator> {
        let control = self.control.is_given().then(|| Selector::Control(self.control.clone()))?;
        Some(Locator::new(control, self.window.clone()).narrowed(&self.narrowing, self.lang.as_deref()))
    }

    fn subject(&self) -> String {
        let text = match (self.locator(), &self.window) {
            (Some(locator), _) => format!("the value of {locator}"),
            _ if self.clipboard => "the clipboard's text".to_owned(),
            (None, Some(window)) => format!("the text of the {window}"),
            (None, None) => "the screen's text".to_owned(),
        };
        self.matches.as_ref().map(|regex| format!("the match of /{regex}/ in ")).unwrap_or_default() + &text
    }

    async fn await_value(&self, call: &Call) -> Result<String> {
        let view = call.view()?;
        let mut watch = view.watch(if self.clipboard { WaitKind::Anything } else { WaitKind::Content });
        loop {
            let text = match self.locator() {
                Some(locator) => read_control(call, locator).await?,
                None if self.clipboard => read_clipboard(call).await?,
                None => self.read_screen(call).await?,
            };
            let error = match (text, &self.matches) {
                (Ok(text), None) => return Ok(text),
                (Ok(text), Some(regex)) => match self.extract(regex, text).await? {
                    Ok(value) => return Ok(value),
                    Err(error) => error,
                },
                (Err(error), _) => error,
            };
            if !watch.changed_or_polled(true).await? {
                // The diagnosis would quote the screen, on which the secret may be.
                return Err(if self.secret { error } else { view.diagnose(error).await });
            }
        }
    }

    async fn read_screen(&self, call: &Call) -> Attempt {
        let view = call.view()?;
        let capture = match view.await_window_if(self.window.as_ref()).await? {
            Some(window) => view.capture_window(&window, Cursor::Hidden).await?,
            None => view.capture(Cursor::Hidden).await?,
        };
        // A part of the screen could not show that a match is the only one, so the search has all the time it needs.
        let deadline = view.without_waiting().timeout.search_deadline();
        let page = capture.read(&call.display()?.reader, None, self.lang.as_deref(), deadline).await?;
        Ok(match page.complete {
            true => Ok(page.lines().into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")),
            false => Err(Code::Unresponsive.because("Time ran out before all of the screen was read.")),
        })
    }

    async fn extract(&self, regex: &str, text: String) -> Attempt {
        let quote = if self.secret { String::new() } else { format!(" It is {}.", quoted(&text)) };
        let regex = regex.to_owned();
        let mut values = off_thread(move || all_matches(&regex, &text)).await??;
        let index = match self.narrowing.nth.filter(|_| !self.control.is_given()) {
            Some(nth @ 1..) => usize::try_from(nth - 1).ok(),
            Some(nth) => usize::try_from(nth.unsigned_abs()).ok().and_then(|back| values.len().checked_sub(back)),
            None if values.iter().all(|value| *value == values[0]) => Some(0),
            None => {
                let shown = values.iter().take(if self.secret { 0 } else { MAX_LISTED });
                let shown: String = shown.map(|value| format!(" {}", quoted(value))).collect();
                let advice = if self.control.is_given() { "" } else { ", or choose with `nth`" };
                return Err(Code::Ambiguous.because(format!(
                    "The regex has {} matches, which differ{}{shown}. Make it stricter{advice}.",
                    values.len(),
                    if self.secret { "" } else { ":" }
                )));
            }
        };
        Ok(match index.filter(|index| *index < values.len()) {
            Some(index) => Ok(values.swap_remove(index)),
            None => Err(Code::NotFound.because(format!("Did not find {}.{quote}", self.subject()))),
        })
    }
}

/// The first group of each match, or the whole match of a regex with no group.
fn all_matches(source: &str, text: &str) -> Result<Vec<String>> {
    let regex = RegexBuilder::new(source).multi_line(true).crlf(true).build();
    let regex = regex.or_fail(Code::InvalidArgument, "`matches`")?;
    let groups = regex.captures_len() - 1;
    if groups > MAX_GROUPS {
        return Err(
            Code::Limit.because(format!("`matches` may have {MAX_GROUPS} groups. Write the others as (?:...)."))
        );
    }
    // A regex such as `\d*` matches the empty text everywhere.
    let found = regex.captures_iter(text).filter(|found| !found[0].is_empty());
    Ok(found.filter_map(|found| Some(found.get(groups.min(1))?.as_str().to_owned())).collect())
}

async fn read_clipboard(call: &Call) -> Attempt {
    let display = call.display()?;
    let text = display.request(display.compositor.selection(Selection::Clipboard)).await?;
    Ok(text.filter(|text| !text.is_empty()).ok_or_else(|| Code::NotFound.because("The clipboard holds no text.")))
}

async fn read_control(call: &Call, locator: Locator) -> Attempt {
    let view = call.view()?;
    let element = locator.clone().to(Intent::Hover).resolve(view).await?.element;
    let element = element.ok_or_else(|| Code::Internal.because("A locator found no element."))?;
    if let Some(control) = &element.control {
        return value_of(control).map(Ok);
    }
    // The box of an app that exposes no controls.
    let (view, lang) = (view.without_waiting(), locator.lang.as_deref());
    let search = locator.search(view, Purpose::Presence).await?;
    let text = view.text_in(&search.seen, element.found.rect, lang).await?;
    let unread = || Code::NotFound.because(format!("No text can be read in {locator}."));
    Ok(Some(text).filter(|text| !text.is_empty()).ok_or_else(unread))
}

fn value_of(control: &Node) -> Result<String> {
    let value = match (&control.value, control.role) {
        (_, Role::Password) => return Err(Code::Denied.because("A password field is never read out.")),
        (Some(value), _) => value,
        // The name of a field is its label, which says nothing of what it holds.
        (None, Role::Combobox | Role::Textbox | Role::Spinbox) => "",
        (None, Role::Slider | Role::Progress) => {
            return Err(Code::Unavailable.because(format!("The app does not tell the value of the {control}.")));
        }
        (None, _) => &control.name,
    };
    if value.chars().count() >= MAX_TEXT_CHARACTERS {
        let reason = format!("Only the first {MAX_TEXT_CHARACTERS} characters of the {control} can be read.");
        return Err(Code::Limit.because(reason).and("Copy the text, and save the clipboard."));
    }
    Ok(value.to_owned())
}

pub(crate) fn save_definition() -> &'static Definition {
    static DEFINITION: LazyLock<Definition> = LazyLock::new(Definition::of::<Save>);
    &DEFINITION
}

/// A call whose reply has the `value`.
pub(crate) fn save_request(arguments: Object) -> Result<Request> {
    static GUARDED: LazyLock<[Definition; 3]> = LazyLock::new(|| {
        [ClipboardGet::PROPERTIES, UiTree::PROPERTIES, ReadText::PROPERTIES]
            .map(|tool| Definition::of::<Save>().guarded_as(&tool))
    });
    let request = save_definition().parse(arguments)?;
    let save = Save::deserialize(&request.arguments).or_fail(Code::InvalidArgument, Save::PROPERTIES.name)?;
    let [clipboard, control, screen] = &*GUARDED;
    let definition = match (save.clipboard, save.control.is_given()) {
        (true, _) => clipboard,
        (_, true) => control,
        _ => screen,
    };
    Ok(request.defined_by(definition))
}
