//! `click`.

use std::time::Duration;

use diorama_accessibility::Control;
use diorama_compositor::{Press, Window, WindowId};
use diorama_display::{ControlSelector, InputGuard, Intent, PRESS, Place, Target, pause};
use diorama_error::Result;
use diorama_vision::Match;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Acted, At, MAX_HOLD_MS, Modifiers, MouseButton, button_suffix, hold_time, receiver};
use crate::arguments::at_most_one;
use crate::call::{Call, Operation, Plan};
use crate::operations::targets::{PlaceArguments, check_control};
use crate::properties::{Capability, Effect, Group, Properties};
use crate::trace::Mark;

/// The shortest press that still lasts until the app has taken it.
const TAP: Duration = Duration::from_millis(1);

/// Click a label (`text`, the best way: it waits for the label and never takes a near miss), an `image`, a control, or `x`, `y`.
/// Answers once the screen has settled, with what `changed` (null if nothing did) and the windows that opened or closed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Click {
    #[serde(flatten)]
    place: PlaceArguments,
    #[serde(flatten)]
    control: ControlSelector,
    #[serde(default)]
    button: MouseButton,
    /// 2 is a double click.
    #[schemars(range(min = 1, max = 100))]
    count: Option<u32>,
    /// Keys to hold meanwhile, such as ctrl or shift.
    #[serde(default)]
    modifiers: Modifiers,
    /// How long the button stays down; 50 by default so that games see it, less on a control.
    #[schemars(range(max = MAX_HOLD_MS))]
    hold_ms: Option<u64>,
    /// down and up are the halves of a click.
    #[serde(default)]
    action: Action,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Click,
    Down,
    Up,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Clicked {
    #[serde(flatten)]
    at: At,
    /// Null on the background.
    window: Option<Window>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    found: Option<Match>,
    /// The control, where one was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<Control>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

impl Operation for Click {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::Click),
        ..Properties::new("click", Group::Input, Effect::Operates, Some("text"))
    };

    type Reply = Acted<Clicked>;

    fn check(&self) -> Result<()> {
        at_most_one(&[("a control", check_control(&self.control)?), ("another place", self.place.check()?)]).map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let place = self.place.place(call, Some(&self.control), Intent::Press).await?;
        let target = place.resolve(call.view()?).await?;
        let verb = match (self.action, self.count.unwrap_or(1)) {
            (Action::Down, _) => "press the button".to_owned(),
            (Action::Up, _) => "release the button".to_owned(),
            (Action::Click, 1) => "click".to_owned(),
            (Action::Click, count) => format!("click {count} times"),
        };
        let (description, mark) =
            (format!("{verb} {target}{}", button_suffix(self.button, &self.modifiers)), Mark::from(&target));
        Ok(Plan::new(description, self.click(call, place, target)).marked(mark))
    }
}

impl Click {
    async fn click(self, call: &Call, place: Place, target: Target) -> Result<Acted<Clicked>> {
        let (mut input, target) = call.begin_input_at(&place, target).await?;
        let at = input.move_onto(&target).await?.into();
        input.press(&self.modifiers.0).await?;
        let reached = self.send_button(&input, self.hold(&target)).await?;
        input.release(&self.modifiers.0).await?;
        let (settling, view) = (input.finish().await?, call.view()?);

        let mut reply =
            Clicked { at, window: receiver(&input, reached, target.window), found: None, node: None, note: None };
        if let Some(element) = target.element {
            element.record_click(view);
            // A button that the pointer has left changes too, which says nothing of the one that was clicked.
            let looks_disabled =
                element.found.faint && element.control.is_none() && element.looks_the_same(view).await?;
            reply.note = match (settling.map(|settling| settling.changed), looks_disabled) {
                (Some(None), _) if element.control.is_some() => {
                    Some("Nothing changed yet, though the control is enabled.")
                }
                (Some(_), true) => Some("The label looks greyed out and did not react: it is probably disabled."),
                (Some(None), false) => Some("Nothing changed: the control may be disabled, or the app may be slow."),
                _ => None,
            };
            match element.control.filter(|_| self.control.is_given()) {
                Some(control) if control.role.is_changed_by_click() && settling.is_some() => {
                    reply.node = Some(view.describe(view.reread(control).await?));
                }
                Some(control) => reply.node = Some(view.describe(control)),
                None => reply.found = Some(element.found),
            }
        }
        Ok(Acted { reply, settling })
    }

    /// An app that has an accessibility tree is driven by events, and so cannot miss a short press.
    fn hold(&self, target: &Target) -> Duration {
        match target.element.as_ref().and_then(|element| element.control.as_ref()) {
            Some(_) if self.hold_ms.is_none() => TAP,
            _ => hold_time(self.hold_ms),
        }
    }

    async fn send_button(&self, input: &InputGuard<'_>, hold: Duration) -> Result<Option<WindowId>> {
        let button = self.button.into();
        let count = match self.action {
            Action::Down => return input.button(button, Press::Down).await,
            Action::Up => return input.button(button, Press::Up).await,
            Action::Click => self.count.unwrap_or(1),
        };
        let mut reached = None;
        for round in 0..count {
            if round > 0 {
                pause(hold.min(PRESS)).await;
            }
            reached = reached.or(input.button(button, Press::Down).await?);
            // Waiting for a slow app would turn a double click into two.
            if count == 1 {
                input.hold(hold).await?
            } else {
                pause(hold).await
            }
            input.button(button, Press::Up).await?;
        }
        Ok(reached)
    }
}
