//! Expecting a control, in a state or with a value.

use std::fmt;

use diorama_accessibility::{MAX_TEXT_CHARACTERS, Node, Role, State};
use diorama_display::{Holds, Locator, Purpose, Search, lacks_box};
use diorama_error::{Error, Result};
use diorama_vision::{Tick, has_arrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::content::Content;
use super::unmet;
use crate::call::Call;
use crate::operations::input::quoted;

pub(super) struct ExpectedDetails {
    pub state: Option<ExpectedState>,
    pub content: Content,
}

/// How one match compares with what is expected. The text completes a sentence after "but".
#[derive(PartialEq)]
pub(super) enum Verdict {
    AsExpected,
    Differs(String),
    Unknown(String),
}

/// A state, or its absence.
#[derive(Clone, Copy, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ExpectedState {
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Mixed,
    Focused,
    Unfocused,
    Selected,
    Unselected,
    Expanded,
    Collapsed,
    Editable,
    ReadOnly,
}

impl ExpectedState {
    /// The state that this is about, and the words for having and for lacking it.
    fn pair(self) -> (State, Self, Self) {
        match self {
            Self::Disabled | Self::Enabled => (State::Disabled, Self::Disabled, Self::Enabled),
            Self::Checked | Self::Unchecked | Self::Mixed => (State::Checked, Self::Checked, Self::Unchecked),
            Self::Focused | Self::Unfocused => (State::Focused, Self::Focused, Self::Unfocused),
            Self::Selected | Self::Unselected => (State::Selected, Self::Selected, Self::Unselected),
            Self::Expanded | Self::Collapsed => (State::Expanded, Self::Expanded, Self::Collapsed),
            Self::Editable | Self::ReadOnly => (State::Editable, Self::Editable, Self::ReadOnly),
        }
    }

    fn judge(self, node: &Node) -> Verdict {
        let (state, with, without) = self.pair();
        let actual = match node.has(state) {
            _ if state == State::Checked && node.is(State::Mixed) => Self::Mixed,
            Some(true) => with,
            Some(false) => without,
            None => return Verdict::Unknown(format!("the app does not tell whether it is {with}")),
        };
        if actual == self { Verdict::AsExpected } else { Verdict::Differs(format!("it is {actual}")) }
    }

    /// For a box that only the pixels show, which tell at most whether it is ticked.
    fn judge_pixels(self, tick: Option<Tick>, content: &Content) -> Verdict {
        let actual = match tick.filter(|_| self.pair().0 == State::Checked && !content.is_given()) {
            Some(Tick::Blank) => Self::Unchecked,
            Some(Tick::Ticked) => Self::Checked,
            Some(Tick::Filled) | None => return Verdict::Unknown("the app does not tell its state".to_owned()),
        };
        if actual == self { Verdict::AsExpected } else { Verdict::Differs(format!("it looks {actual}")) }
    }
}

impl ExpectedDetails {
    pub fn is_given(&self) -> bool {
        self.state.is_some() || self.content.is_given()
    }

    pub fn holds(&self) -> Holds {
        match self.state {
            Some(state) if state.pair().0 == State::Checked => Holds::Tick,
            _ if self.content.value.is_some() => Holds::Text,
            _ => Holds::Anything,
        }
    }

    /// `None` if one of the locator's matches is as expected.
    pub async fn mismatch(&self, call: &Call, locator: &Locator, expected: &Condition) -> Result<Option<Error>> {
        let search = locator.search(call.view()?, Purpose::Presence).await?;
        let verdicts = self.verdicts(call, locator, &search).await?;
        let found = match verdicts.first() {
            _ if verdicts.contains(&Verdict::AsExpected) => return Ok(None),
            Some(Verdict::Differs(found) | Verdict::Unknown(found)) => found,
            _ => "there is none",
        };
        Ok(Some(search.explain(unmet(expected, found))))
    }

    /// One for each match.
    pub async fn verdicts(&self, call: &Call, locator: &Locator, search: &Search) -> Result<Vec<Verdict>> {
        let mut verdicts = Vec::new();
        for candidate in search.matches() {
            verdicts.push(match candidate.control(&search.seen) {
                Some(control)
                    if self.state == Some(ExpectedState::Unselected)
                        && !control.is(State::Selected)
                        && search.seen.looks_selected(candidate) =>
                {
                    Verdict::Unknown("it is highlighted, and the app does not tell whether it is selected".to_owned())
                }
                Some(control) => self.judge_control(call, locator, search, control).await?,
                None if let Some(state) = self.state => state.judge_pixels(search.seen.tick(candidate), &self.content),
                None => {
                    let read =
                        call.view()?.text_in(&search.seen, candidate.found.rect, locator.lang.as_deref()).await?;
                    self.judge_pixels(call, &read).await?
                }
            });
        }
        Ok(verdicts)
    }

    /// For a box whose text only the pixels show.
    async fn judge_pixels(&self, call: &Call, read: &str) -> Result<Verdict> {
        let has_value = self.content.value.as_ref().is_none_or(|wanted| wanted == read);
        Ok(match has_value && self.content.regex_matches(call, read).await? {
            true => Verdict::AsExpected,
            false => Verdict::Differs(format!("it reads {}", quoted(read))),
        })
    }

    async fn judge_control(&self, call: &Call, locator: &Locator, search: &Search, node: &Node) -> Result<Verdict> {
        if self.state == Some(ExpectedState::Unchecked) && lacks_box(node, &search.seen.capture.image) {
            return Ok(Verdict::Unknown(format!("the {node} shows no empty check box")));
        }
        let state = self.state.map_or(Verdict::AsExpected, |state| state.judge(node));
        if state != Verdict::AsExpected || !self.content.is_given() {
            return Ok(state);
        }
        if (node.role, &node.value) == (Role::Combobox, &None)
            && let Some(read) = call.view()?.choice_on(&search.seen, node, locator.lang.as_deref()).await?
        {
            return self.judge_pixels(call, &read).await;
        }
        if (node.role, &node.value) == (Role::Combobox, &None) && node.is_cut_off {
            return Ok(Verdict::Unknown("the app does not tell its choice, and a part of it is hidden".to_owned()));
        }
        if let (Role::List | Role::Tree, Some(wanted)) = (node.role, &self.content.value) {
            let tree = &search.seen.snapshot.nodes;
            let selected = || node.rows_among(tree).filter(|it| it.is(State::Selected));
            let own = selected().find(|it| it.name == *wanted);
            return Ok(match (own, own.map_or_else(|| selected().next(), |own| node.selected_besides(own, tree))) {
                (_, Some(other)) => Verdict::Differs(format!("it has {} selected", quoted(&other.name))),
                (Some(_), None) if self.content.regex_matches(call, wanted).await? => Verdict::AsExpected,
                (Some(_), None) => Verdict::Differs(format!("it has {} selected", quoted(wanted))),
                (None, None) => Verdict::Unknown("no selected row of it is in view".to_owned()),
            });
        }
        // A cell's value is its text. A label may stand for a text that cannot be edited, or a button with a choice.
        let shows_value = match node.role {
            Role::Item => !node.name.is_empty() || locator.is_by_label(),
            Role::Label => locator.is_by_label(),
            Role::Button => locator.is_by_label() && node.is_toggle && has_arrow(&search.seen.capture.image, node.rect),
            _ => false,
        };
        let shown = shows_value.then_some(&node.name);
        let (fits, found) = match (node.value.as_ref().or(shown), &self.content.value) {
            (None, _) if node.role == Role::Password => {
                return Ok(Verdict::Unknown("a password is never read out".to_owned()));
            }
            (None, Some(_)) => (false, "it has no value".to_owned()),
            // The name of a field is its label, which says nothing of what it holds.
            (None, None)
                if matches!(
                    node.role,
                    Role::Combobox | Role::Textbox | Role::Spinbox | Role::Slider | Role::Progress
                ) =>
            {
                (self.content.regex_matches(call, "").await?, "it has no value".to_owned())
            }
            (None, None) => {
                (self.content.regex_matches(call, &node.name).await?, format!("it is named {}", quoted(&node.name)))
            }
            (Some(actual), wanted) => (
                wanted.as_ref().is_none_or(|it| it == actual || is_same_number(node, it, actual))
                    && self.content.regex_matches(call, actual).await?,
                format!("it holds {}", quoted(actual)),
            ),
        };
        Ok(match &node.value {
            Some(value) if value.chars().count() >= MAX_TEXT_CHARACTERS && (!fits || self.content.value.is_some()) => {
                Verdict::Unknown(format!("only the first {MAX_TEXT_CHARACTERS} characters of its value can be read"))
            }
            _ if fits => Verdict::AsExpected,
            _ => Verdict::Differs(found),
        })
    }
}

impl fmt::Display for ExpectedState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for ExpectedDetails {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.state, self.content.is_given()) {
            (Some(state), true) => write!(f, " to be {state} and {}", self.content),
            (Some(state), false) => write!(f, " to be {state}"),
            (None, true) => write!(f, " {}", self.content),
            (None, false) => Ok(()),
        }
    }
}

/// A number has one spelling in a control's value, and "14.80" on the screen is 14.8 there.
fn is_same_number(node: &Node, one: &str, other: &str) -> bool {
    matches!(node.role, Role::Spinbox | Role::Slider) && one.parse::<f64>().is_ok_and(|one| other.parse() == Ok(one))
}
