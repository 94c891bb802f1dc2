//! `ui_action`.

use diorama_accessibility::{Action, Control, Interaction, Node, Role, State};
use diorama_display::{Element, Holds, InputGuard, Intent, Place, Reached, Target, WindowSelector};
use diorama_error::{Code, Error, Result};
use diorama_geometry::Rect;
use diorama_vision::{Match, Tick};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arguments::{at_most_one, exactly_one};
use crate::call::{Call, Operation, Plan};
use crate::operations::input::{Acted, Doubt, check_length, quoted};
use crate::operations::targets::LocatorArguments;
use crate::properties::{Capability, Effect, Group, Properties};
use crate::trace::Mark;

/// Set a control's `value`, or do one of its `actions` (the first by default). Waits until it is enabled.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct UiAction {
    #[serde(flatten)]
    locator: LocatorArguments,
    action: Option<Action>,
    /// A field's whole text, a number, a list's choice, or true or false for a checkbox.
    value: Option<String>,
    /// Keep the value out of traces, reports and errors, as a password field's always is.
    #[serde(default)]
    secret: bool,
    /// Look only in this window.
    window: Option<WindowSelector>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Operated {
    /// As it is afterwards or, if it has gone, as it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<Control>,
    /// In place of `node`, where only the pixels show the target.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    found: Option<Match>,
    #[serde(flatten)]
    doubt: Doubt,
}

impl Operation for UiAction {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::OperateControl),
        possible_secret: Some("value"),
        everyday: &["ref", "role", "name", "label", "row", "right_of", "nth", "action", "value"],
        ..Properties::new("ui_action", Group::Input, Effect::Operates, Some("ref"))
    };

    type Reply = Acted<Operated>;

    fn check(&self) -> Result<()> {
        exactly_one(&[("`ref`, `role` and `name`, `label`, `control_id`, or `text`", self.locator.check()?)])?;
        at_most_one(&[("`action`", self.action.is_some()), ("`value`", self.value.is_some())])?;
        self.value.as_deref().map_or(Ok(()), check_length)
    }

    async fn plan(mut self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        self.locator.control.holds = self.value.as_deref().map(Holds::of_value).unwrap_or_default();
        let locator = self.locator.locator(call, self.window.clone()).await?;
        let place = locator.ok_or_else(|| Code::Internal.because("No control was named."))?.to(Intent::Operate);
        let target = place.resolve(call.view()?).await?;
        // The field of a label is certain only once it has been scrolled to, and may be for a password.
        let is_provisional =
            self.locator.control.label.is_some() && control_of(&target).is_some_and(|it| it.scrolled_out_of.is_some());
        let is_secret = self.secret || control_of(&target).is_some_and(|node| node.role == Role::Password);
        if let Some(value) = self.value.as_ref().filter(|_| is_secret) {
            call.supervisor.secrets().add(value)?;
        }
        let (interaction, what) = match control_of(&target) {
            Some(node) if is_provisional && node.role == Role::Label => {
                let invocation = Interaction::Invoke(self.action.unwrap_or(Action::Click));
                (Some(self.value.clone().map_or(invocation, Interaction::Set)), format!("the field of the {node}"))
            }
            // Whether a row has a box may show only once it is in view.
            Some(node) if is_provisional && node.role == Role::Item && self.wanted_tick().is_some() => {
                (self.value.clone().map(Interaction::Set), format!("the box of the {node}"))
            }
            Some(node) => (self.interaction(node, &target)?, format!("the {node}")),
            None => (self.interaction_by_pixels(&target)?, target.to_string()),
        };
        let description = match interaction {
            Some(Interaction::Invoke(action)) => format!("{action} {what}"),
            Some(Interaction::Set(_)) if is_secret || is_provisional => format!("fill in {what}"),
            Some(Interaction::Set(value)) => format!("set {what} to {}", quoted(&value)),
            Some(Interaction::ScrollIntoView | Interaction::Focus) | None => format!("leave {what} as it is"),
        };
        let mark = Mark { is_provisional, ..self.locator.mark(call, &target).await? };
        Ok(Plan::new(description, self.operate(call, place, target)).marked(mark))
    }
}

impl UiAction {
    /// `None` if the control is already as the caller wants it.
    fn interaction(&self, node: &Node, target: &Target) -> Result<Option<Interaction>> {
        let Some(value) = &self.value else { return self.invocation(node) };
        let press = node.actions.iter().find(|action| matches!(action, Action::Click | Action::Toggle));
        let quirks = target.window.as_ref().map(|it| it.app_kind().quirks()).unwrap_or_default();
        let may_have_box = node.role == Role::Item && (quirks.lacks_row_actions || node.name.is_empty());
        // A `label` or the role `checkbox` picks only the box that is drawn in a cell, and not the cell's text.
        let selector = &self.locator.control;
        let is_box = (selector.label.is_some() || selector.role == Some(Role::Checkbox))
            && target.element.as_ref().is_some_and(|it| it.found.rect != node.rect);
        let has_editors = quirks.has_cell_editors || quirks.edits_focused_cell_at_click;
        match (node.role, press.or(may_have_box.then_some(&Action::Toggle))) {
            (Role::Textbox | Role::Password, _) if node.is(State::Editable) => {
                Ok(Some(Interaction::Set(value.clone())))
            }
            (Role::Slider, _) if !value.trim().parse().is_ok_and(f64::is_finite) => {
                Err(refusal(node, "takes a number"))
            }
            (Role::Button, _) if self.wanted_tick().is_some() && !(node.is_toggle || node.is(State::Checked)) => {
                Err(refusal(node, "is not known to stay pressed: look, and use click"))
            }
            (Role::Combobox | Role::Slider | Role::Spinbox | Role::List | Role::Tree, _) => {
                Ok(Some(Interaction::Set(value.clone())))
            }
            (Role::Item, _) if self.wanted_tick().is_none() && has_editors && !is_box => {
                Ok(Some(Interaction::Set(value.clone())))
            }
            (Role::Item, _) if self.wanted_tick().is_none() => Err(refusal(
                node,
                "takes true or false if it has a box. To edit it, click it, and then type or click a choice",
            )),
            (Role::Checkbox | Role::Radio | Role::Item | Role::Button, Some(&press))
                if node.role != Role::Button || self.wanted_tick().is_some() =>
            {
                let checked = self.wanted_tick().ok_or_else(|| refusal(node, "takes true or false"))?;
                match (node.has(State::Checked), checked) {
                    _ if node.is(State::Mixed) => Ok(Some(Interaction::Invoke(press))),
                    (None, _) => Err(refusal(node, "does not tell whether it is checked: look, and use click")),
                    (_, false) if target.element.as_ref().is_some_and(|it| it.lacks_box(node)) => {
                        Err(refusal(node, "shows no empty check box, and the app knows of none: look, and use click"))
                    }
                    (Some(true), false) if node.role == Role::Radio => {
                        Err(refusal(node, "is cleared by choosing another"))
                    }
                    (Some(now), wanted) => Ok((now != wanted).then_some(Interaction::Invoke(press))),
                }
            }
            (Role::Button, _) => {
                Err(refusal(node, "has no value that can be set: if it opens a list, click it and then a choice"))
            }
            _ => Err(refusal(node, "has no value that can be set")),
        }
    }

    /// Without a control, a label can be clicked, the box beside it typed into, and a check box ticked. `None` if that
    /// is already as the caller wants it.
    fn interaction_by_pixels(&self, target: &Target) -> Result<Option<Interaction>> {
        let element = target.element.as_ref();
        // A field for one digit is nearly square, and so is a short text that is selected in a field.
        let is_no_box = |rect: Rect| self.locator.control.holds == Holds::Text && !rect.is_nearly_square();
        let is_field =
            self.locator.control.label.is_some() && element.is_some_and(|it| it.tick_box.is_none_or(is_no_box));
        match (&self.value, self.action) {
            (Some(text), _) if is_field => Ok(Some(Interaction::Set(text.clone()))),
            (Some(_), _) if let Some((now, wanted)) = element.and_then(Element::tick).zip(self.wanted_tick()) => {
                Ok(((now != Tick::Blank) != wanted).then_some(Interaction::Invoke(Action::Toggle)))
            }
            (None, None | Some(Action::Click | Action::Select | Action::Toggle)) => {
                Ok(Some(Interaction::Invoke(Action::Click)))
            }
            _ => {
                let advice = match self.locator.control.label.is_some() {
                    true => "Click it or, if it is a text field, double-click it and `type`.",
                    false => "Click it, or name a text field by `label`.",
                };
                let cause = format!("The app exposes no control for {target}, so its state is unknown.");
                Err(Code::InvalidArgument.because(cause).and(advice))
            }
        }
    }

    fn wanted_tick(&self) -> Option<bool> {
        self.value.as_ref()?.to_lowercase().parse().ok()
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
        let (mut input, reached) = call.reach(&place, target, None).await?;
        let (view, mut doubts) = (call.view()?, Vec::new());
        let Target { element: Some(element @ Element { control: Some(node), .. }), window: Some(window), .. } =
            &reached.target
        else {
            return self.operate_by_pixels(call, input, place, reached).await;
        };
        let mut node = node.clone();
        let hide_password = |node: &Node| {
            let password = self.value.as_ref().filter(|_| node.role == Role::Password);
            password.map_or(Ok(()), |value| call.supervisor.secrets().add(value))
        };
        hide_password(&node)?;
        // A box with three states may pass through the opposite one, or through `mixed`.
        for press in 0..2 {
            let was_mixed = node.is(State::Mixed);
            let Some(interaction) = self.interaction(&node, &reached.target)? else { break };
            if !input.operate(element, &node, window, &interaction, &mut doubts).await? {
                let error = match interaction {
                    Interaction::Invoke(action) => refusal(&node, &format!("did not {action}: click it, and use keys")),
                    Interaction::Set(_) | Interaction::ScrollIntoView | Interaction::Focus => {
                        refusal(&node, "did not take that value: click it, and then type or click a choice")
                    }
                };
                // A click on the way may have reached another control, or have made the app ask something.
                return Err(view.diagnose(doubts.iter().fold(error, Error::and)).await);
            }
            if press > 0 || self.value.is_none() || !matches!(interaction, Interaction::Invoke(_)) {
                break;
            }
            input.await_effect().await?;
            node = view.reread(node).await?;
            if was_mixed == node.is(State::Mixed) {
                break;
            }
        }
        let settling = input.finish().await?;
        let (former, former_name) = (node.value.clone(), node.name.clone());
        let is_cell = self.value.as_ref().is_some_and(|value| is_text_of_cell(&node, value));
        let now = view.find_again(&node).await?;
        let has_gone = now.is_none();
        let mut node = now.unwrap_or(node);
        // In GTK 4 an empty field does not show that it is for a password.
        hide_password(&node)?;
        // The new value shows that the clicks on the way have landed.
        let is_renamed = node.name != former_name && Some(&node.name) == self.value.as_ref();
        let is_set = node.value != former && node.value.is_some() && node.value == self.value;
        if is_renamed || is_set && node.role != Role::Slider {
            doubts.clear();
        }
        let note = match &self.value {
            Some(_) if has_gone && is_cell => {
                Some("The cell has gone or moved, as in a sorted table, so its text was not read back.".to_owned())
            }
            Some(_) if has_gone && matches!(node.role, Role::Checkbox | Role::Radio | Role::Button) => {
                Some("The box has gone, as with a menu that closes, so its state was not read back.".to_owned())
            }
            Some(wanted) => mismatch_note(&node, wanted, self.secret),
            None => None,
        };
        let actual = node.value.clone();
        node.value = node.value.filter(|_| !self.secret);
        if is_cell && self.secret {
            node.name.clear();
        }
        // An app may reformat a value, but another choice after an unconfirmed click means that the click went astray.
        if let Some(((note, actual), wanted)) = note.as_ref().zip(actual.as_ref()).zip(self.value.as_ref())
            && node.role == Role::Combobox
            && !(doubts.is_empty() || node.is(State::Editable) || Node::adds_remark(actual, wanted))
        {
            return Err(refusal(&node, "did not take that value: click it, and then click a choice").and(note));
        }
        let on_the_way = (!doubts.is_empty()).then(|| doubts.join(" "));
        let doubt = Doubt::new(on_the_way.or({ reached }.doubt(view).await?), note);
        Ok(Acted { reply: Operated { node: Some(view.describe(node)), found: None, doubt }, settling })
    }

    async fn operate_by_pixels(
        self,
        call: &Call,
        mut input: InputGuard<'_>,
        place: Place,
        reached: Reached,
    ) -> Result<Acted<Operated>> {
        let interaction = self.interaction_by_pixels(&reached.target)?;
        let is_filled = reached.target.element.as_ref().and_then(Element::tick) == Some(Tick::Filled);
        let unsure = (interaction.is_none() && is_filled)
            .then(|| "The box is filled, which most likely means checked. It was left as it is.".to_owned());
        let mut reached = match (interaction, self.wanted_tick()) {
            (None, _) => reached,
            (Some(Interaction::Set(text)), _) => {
                input.set_drawn_field(&place, reached.target, &text, self.secret).await?
            }
            (Some(_), Some(wanted)) => input.set_drawn_tick(&place, reached.target, wanted).await?,
            (Some(_), None) => input.click(&place, reached.target).await?,
        };
        let settling = input.finish().await?;
        let doubt = Doubt::new(reached.doubt(call.view()?).await?.or(unsure), None);
        let found = reached.target.element.map(|element| element.found);
        Ok(Acted { reply: Operated { node: None, found, doubt }, settling })
    }
}

/// An app may cut a text short, limit a number or undo a tick. That is no error, since it may also only reformat.
fn mismatch_note(node: &Node, wanted: &str, is_secret: bool) -> Option<String> {
    let is_cell = is_text_of_cell(node, wanted);
    let actual = match node.role {
        _ if is_cell => node.name.clone(),
        _ if node.is(State::Mixed) => "mixed".to_owned(),
        Role::Checkbox | Role::Radio | Role::Item | Role::Button => node.is(State::Checked).to_string(),
        _ => node.value.clone()?,
    };
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let is_same = match node.role {
        _ if is_cell => actual == wanted,
        // A Windows field ends its lines with CR LF.
        Role::Textbox => actual.replace("\r\n", "\n") == wanted.replace("\r\n", "\n"),
        Role::Slider | Role::Spinbox if !node.is_date_editor => number(&actual) == number(wanted),
        _ => actual.eq_ignore_ascii_case(wanted),
    };
    (!is_same).then(|| match is_secret {
        true => "Its value is not what was given.".to_owned(),
        false => format!("Its value reads {}, not what was given.", quoted(&actual)),
    })
}

/// A cell's text is its name.
fn is_text_of_cell(node: &Node, value: &str) -> bool {
    node.role == Role::Item && Holds::of_value(value) != Holds::Tick
}

fn control_of(target: &Target) -> Option<&Node> {
    target.element.as_ref()?.control.as_ref()
}

fn refusal(node: &Node, cause: &str) -> Error {
    Code::InvalidArgument.because(format!("The {node} {cause}."))
}
