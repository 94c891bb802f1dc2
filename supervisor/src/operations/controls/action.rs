//! `ui_action`.

use diorama_accessibility::{Action, Control, Interaction, Node, Role, State};
use diorama_compositor::Window;
use diorama_display::{ControlSelector, Intent, Locator, Place, Selector, Target, WindowSelector};
use diorama_error::{Code, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arguments::{at_most_one, exactly_one};
use crate::call::{Call, Operation, Plan};
use crate::operations::input::{Acted, check_length, quoted};
use crate::operations::targets::check_control;
use crate::properties::{Effect, Group, Properties};
use crate::trace::Mark;

/// Set a control's `value`, or do one of its `actions` (the first by default). Waits until it is enabled.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct UiAction {
    #[serde(flatten)]
    control: ControlSelector,
    action: Option<Action>,
    /// A field's whole text, a number, a combobox's choice, or true or false for a checkbox.
    value: Option<String>,
    /// Keep the value out of traces, reports and errors, as a password field's always is.
    #[serde(default)]
    secret: bool,
    /// Look only in this window.
    window: Option<WindowSelector>,
    /// Which of several, from 1.
    #[schemars(range(min = 1))]
    nth: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Operated {
    /// As it is afterwards or, if it has gone, as it was.
    node: Control,
    /// If the control has another value than the one given.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Operation for UiAction {
    const PROPERTIES: Properties = Properties {
        possible_secret: Some("value"),
        ..Properties::new("ui_action", Group::Input, Effect::Operates, Some("ref"))
    };

    type Reply = Acted<Operated>;

    fn check(&self) -> Result<()> {
        exactly_one(&[("`ref`, or `role` and `name`", check_control(&self.control)?)])?;
        at_most_one(&[("`action`", self.action.is_some()), ("`value`", self.value.is_some())])?;
        self.value.as_deref().map_or(Ok(()), check_length)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let locator = Locator::new(Selector::Control(self.control.clone()), self.window.clone());
        let place = Place::Locator(Locator { nth: self.nth, ..locator }, Intent::Press);
        let target = place.resolve(call.view()?).await?;
        let (node, _) = control_of(&target)?;
        let is_secret = self.secret || node.role == Role::Password;
        if let Some(value) = self.value.as_ref().filter(|_| is_secret) {
            call.supervisor.secrets().add(value)?;
        }
        let description = match self.interaction(node)? {
            Some(Interaction::Invoke(action)) => format!("{action} the {node}"),
            Some(Interaction::Set(_)) if is_secret => format!("fill in the {node}"),
            Some(Interaction::Set(value)) => format!("set the {node} to {}", quoted(&value)),
            Some(Interaction::ScrollIntoView) | None => format!("leave the {node} as it is"),
        };
        let mark = Mark::from(&target);
        Ok(Plan::new(description, self.operate(call, place, target)).marked(mark))
    }
}

impl UiAction {
    /// `None` if the control is already as the caller wants it.
    fn interaction(&self, node: &Node) -> Result<Option<Interaction>> {
        let Some(value) = &self.value else { return self.invocation(node) };
        let press = node.actions.iter().find(|action| matches!(action, Action::Click | Action::Toggle));
        match (node.role, press) {
            (Role::Textbox | Role::Password, _) if node.is(State::Editable) => {
                Ok(Some(Interaction::Set(value.clone())))
            }
            (Role::Slider, _) if !value.trim().parse().is_ok_and(f64::is_finite) => {
                Err(refusal(node, "takes a number"))
            }
            (Role::Combobox | Role::Slider | Role::Spinbox, _) => Ok(Some(Interaction::Set(value.clone()))),
            (Role::Checkbox | Role::Radio | Role::Item, Some(&press)) => {
                let checked: bool = value.to_lowercase().parse().map_err(|_| refusal(node, "takes true or false"))?;
                match (node.is(State::Checked), checked) {
                    (true, false) if node.role == Role::Radio => Err(refusal(node, "is cleared by choosing another")),
                    (now, wanted) => Ok((now != wanted).then_some(Interaction::Invoke(press))),
                }
            }
            _ => Err(refusal(node, "has no value that can be set")),
        }
    }

    fn invocation(&self, node: &Node) -> Result<Option<Interaction>> {
        let offers = |action| node.actions.contains(&action);
        match self.action.or(node.actions.first().copied()) {
            Some(action) if offers(action) => Ok(Some(Interaction::Invoke(action))),
            Some(Action::Expand) if offers(Action::Collapse) => Ok(None),
            Some(Action::Collapse) if offers(Action::Expand) => Ok(None),
            Some(Action::Toggle | Action::Select) if offers(Action::Click) => {
                Ok(Some(Interaction::Invoke(Action::Click)))
            }
            Some(Action::Click) if offers(Action::Select) => Ok(Some(Interaction::Invoke(Action::Select))),
            _ if node.actions.is_empty() => Err(refusal(node, "has no action: give a `value`, or use click")),
            _ => {
                let actions: Vec<_> = node.actions.iter().map(Action::to_string).collect();
                Err(refusal(node, &format!("can only: {}", actions.join(", "))))
            }
        }
    }

    async fn operate(self, call: &Call, place: Place, target: Target) -> Result<Acted<Operated>> {
        let (mut input, target) = call.begin_input_at(&place, target).await?;
        let (node, window) = control_of(&target)?;
        if let Some(interaction) = self.interaction(node)?
            && !input.operate(node, window, &interaction).await?
        {
            return Err(match interaction {
                Interaction::Invoke(action) => refusal(node, &format!("did not {action}: click it, and use keys")),
                Interaction::Set(_) | Interaction::ScrollIntoView => {
                    refusal(node, "did not take that value: click it, and then type or click a choice")
                }
            });
        }
        let settling = input.finish().await?;
        let mut node = call.view()?.reread(node.clone()).await?;
        node.value = node.value.filter(|_| !self.secret);
        let note = self.value.as_ref().and_then(|wanted| mismatch_note(&node, wanted));
        Ok(Acted { reply: Operated { node: call.view()?.describe(node), note }, settling })
    }
}

/// An app may cut a text short, limit a number or undo a tick. That is no error, since it may also only reformat.
fn mismatch_note(node: &Node, wanted: &str) -> Option<String> {
    let actual = match node.role {
        Role::Checkbox | Role::Radio | Role::Item => node.is(State::Checked).to_string(),
        _ => node.value.clone()?,
    };
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let is_same = match node.role {
        Role::Textbox => actual == wanted,
        Role::Slider | Role::Spinbox => number(&actual) == number(wanted),
        _ => actual.eq_ignore_ascii_case(wanted),
    };
    (!is_same).then(|| format!("Its value reads {}, not what was given.", quoted(&actual)))
}

fn control_of(target: &Target) -> Result<(&Node, &Window)> {
    let control = target.element.as_ref().and_then(|element| element.control.as_ref());
    control.zip(target.window.as_ref()).ok_or_else(|| Code::Internal.because("The target is no control."))
}

fn refusal(node: &Node, cause: &str) -> Error {
    Code::InvalidArgument.because(format!("The {node} {cause}."))
}
