//! `ui_action`.

use diorama_compositor::Window;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::by_hand;
use crate::aim::{ControlRef, Intent, Position, Spot, Survey, Target, WindowRef};
use crate::call::{Call, Plan};
use crate::controls::{Action, Answer, Deed, Described, Node, Role, State, Subject};
use crate::definition::{Effect, Group, Operation, at_most_one, exactly_one};
use crate::display::Acted;
use crate::operations::input::{check_length, quoted};
use crate::{Code, Error, Result};

/// Set a control's `value`, or do one of its `actions` (the first by default). Waits until it is enabled.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct UiAction {
    #[serde(flatten)]
    control: ControlRef,
    action: Option<Action>,
    /// A field's whole text, a number, a combobox's choice, or true or false for a checkbox.
    value: Option<String>,
    /// Keep the value out of traces, reports and errors, as a password field's always is.
    #[serde(default)]
    secret: bool,
    /// Look only in this window.
    window: Option<WindowRef>,
    /// Which of several, from 1.
    #[schemars(range(min = 1))]
    nth: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Operated {
    /// As it is afterwards or, if it has gone, as it was.
    node: Described,
    /// If the control has another value than the one given.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Operation for UiAction {
    const NAME: &'static str = "ui_action";
    const GROUP: Option<Group> = Some(Group::Input);
    const EFFECT: Effect = Effect::Operates;
    const MAIN: Option<&'static str> = Some("ref");
    const POSSIBLE_SECRET: Option<&'static str> = Some("value");

    type Reply = Acted<Operated>;

    fn check(&self) -> Result<()> {
        exactly_one(&[("`ref`, or `role` and `name`", self.control.check()?)])?;
        at_most_one(&[("`action`", self.action.is_some()), ("`value`", self.value.is_some())])?;
        self.value.as_deref().map_or(Ok(()), check_length)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let position = Position { window: self.window.clone(), ..Position::default() };
        let spot = Spot { nth: self.nth, position, ..Spot::default() };
        let target = spot.target(call, Intent::Press(&self.control)).await?;
        let (node, _) = control_of(&target)?;
        let is_secret = self.secret || node.role == Role::Password;
        if let Some(value) = self.value.as_ref().filter(|_| is_secret) {
            call.supervisor.secrets().add(value)?;
        }
        let words = match self.deed(node)? {
            Some(Deed::Invoke(action)) => format!("{action} the {node}"),
            Some(Deed::Set(_)) if is_secret => format!("fill in the {node}"),
            Some(Deed::Set(value)) => format!("set the {node} to {}", quoted(&value)),
            None => format!("leave the {node} as it is"),
        };
        let mark = target.mark();
        Ok(Plan::new(words, self.operate(call, spot, target)).marked(mark))
    }
}

impl UiAction {
    /// `None` if the control is already as the caller wants it.
    fn deed(&self, node: &Node) -> Result<Option<Deed>> {
        let Some(value) = &self.value else { return self.invocation(node) };
        let press = node.actions.iter().find(|action| matches!(action, Action::Click | Action::Toggle));
        match (node.role, press) {
            (Role::Textbox | Role::Password, _) if node.is(State::Editable) => Ok(Some(Deed::Set(value.clone()))),
            (Role::Slider, _) if !value.trim().parse().is_ok_and(f64::is_finite) => {
                Err(refusal(node, "takes a number"))
            }
            (Role::Combobox | Role::Slider | Role::Spinbox, _) => Ok(Some(Deed::Set(value.clone()))),
            (Role::Checkbox | Role::Radio | Role::Item, Some(&press)) => {
                let checked: bool = value.to_lowercase().parse().map_err(|_| refusal(node, "takes true or false"))?;
                match (node.is(State::Checked), checked) {
                    (true, false) if node.role == Role::Radio => Err(refusal(node, "is cleared by choosing another")),
                    (now, wanted) => Ok((now != wanted).then_some(Deed::Invoke(press))),
                }
            }
            _ => Err(refusal(node, "has no value that can be set")),
        }
    }

    fn invocation(&self, node: &Node) -> Result<Option<Deed>> {
        let offers = |action| node.actions.contains(&action);
        match self.action.or(node.actions.first().copied()) {
            Some(action) if offers(action) => Ok(Some(Deed::Invoke(action))),
            Some(Action::Expand) if offers(Action::Collapse) => Ok(None),
            Some(Action::Collapse) if offers(Action::Expand) => Ok(None),
            Some(Action::Toggle | Action::Select) if offers(Action::Click) => Ok(Some(Deed::Invoke(Action::Click))),
            Some(Action::Click) if offers(Action::Select) => Ok(Some(Deed::Invoke(Action::Select))),
            _ if node.actions.is_empty() => Err(refusal(node, "has no action: give a `value`, or use click")),
            _ => {
                let actions: Vec<_> = node.actions.iter().map(Action::to_string).collect();
                Err(refusal(node, &format!("can only: {}", actions.join(", "))))
            }
        }
    }

    async fn operate(self, call: &Call, spot: Spot, target: Target) -> Result<Acted<Operated>> {
        let (mut hand, target) = spot.take_hand(call, target, Intent::Press(&self.control)).await?;
        let (node, window) = control_of(&target)?;
        let display = hand.display;
        if let Some(deed) = self.deed(node)? {
            let stretch = display.ask(display.compositor.stretch(window.id)).await?;
            let scene = display.scene().await?;
            // The compositor never sees this action, and the window may have been retitled since it was found.
            call.policy.allow_window(display, &scene, scene.window(window.id).unwrap_or(window))?;
            let subject = Subject { processes: &display.processes, scene: &scene, window, stretch };
            if display.controls.perform(subject, node, &deed).await? == Answer::Refused
                && by_hand::perform(call, &mut hand, node, window, &deed).await? == Answer::Refused
            {
                return Err(match deed {
                    Deed::Invoke(action) => refusal(node, &format!("did not {action}: click it, and use keys")),
                    Deed::Set(_) => refusal(node, "did not take that value: click it, and then type or click a choice"),
                });
            }
        }
        let Acted { changed, settled, .. } = hand.finish(()).await?;
        let mut node = Survey::afterwards(call, node.clone()).await?;
        node.value = node.value.filter(|_| !self.secret);
        let note = self.value.as_ref().and_then(|wanted| shortfall(&node, wanted));
        Ok(Acted { reply: Operated { node: display.controls.describe(node), note }, changed, settled })
    }
}

/// An app may cut a text short, limit a number or undo a tick. That is no error, since it may also only reformat.
fn shortfall(node: &Node, wanted: &str) -> Option<String> {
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
    let control = target.label.as_ref().and_then(|label| label.control.as_ref());
    control.zip(target.under.as_ref()).ok_or_else(|| Code::Internal.because("The control was lost while aiming."))
}

fn refusal(node: &Node, cause: &str) -> Error {
    Code::InvalidArgument.because(format!("The {node} {cause}."))
}
