//! `click`.

use std::time::Duration;

use diorama_compositor::{Press, Window, WindowId};
use diorama_vision::Match;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{At, MAX_HOLD_MS, Modifiers, MouseButton, hold_time, manner, pause, receiver};
use crate::Result;
use crate::aim::{ControlRef, Intent, Spot, Survey, Target};
use crate::call::{Call, Plan};
use crate::controls::Described;
use crate::definition::{Effect, Group, Operation, at_most_one};
use crate::display::{Acted, Hand};

/// The shortest press that still lasts until the app has taken it.
const TAP: Duration = Duration::from_millis(1);

/// Click a label (`text`, the best way: it waits for the label and never takes a near miss), an `image`, a control, or `x`, `y`.
/// Answers once the screen has settled, with what `changed` (null if nothing did) and the windows that opened or closed.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Click {
    #[serde(flatten)]
    spot: Spot,
    #[serde(flatten)]
    control: ControlRef,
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
    #[schemars(with = "serde_json::Value")]
    window: Option<Window>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "serde_json::Value")]
    found: Option<Match>,
    /// The control, where one was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<Described>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

impl Operation for Click {
    const NAME: &'static str = "click";
    const GROUP: Option<Group> = Some(Group::Input);
    const EFFECT: Effect = Effect::Operates;
    const MAIN: Option<&'static str> = Some("text");

    type Reply = Acted<Clicked>;

    fn check(&self) -> Result<()> {
        at_most_one(&[("a control", self.control.check()?), ("another place", self.spot.check()?)]).map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let target = self.spot.target(call, Intent::Press(&self.control)).await?;
        let verb = match (self.action, self.count.unwrap_or(1)) {
            (Action::Down, _) => "press the button".to_owned(),
            (Action::Up, _) => "release the button".to_owned(),
            (Action::Click, 1) => "click".to_owned(),
            (Action::Click, count) => format!("click {count} times"),
        };
        let (words, mark) =
            (format!("{verb} {}{}", target.words(), manner(self.button, &self.modifiers)), target.mark());
        Ok(Plan::new(words, self.click(call, target)).marked(mark))
    }
}

impl Click {
    async fn click(self, call: &Call, target: Target) -> Result<Acted<Clicked>> {
        let (mut hand, target) = self.spot.take_hand(call, target, Intent::Press(&self.control)).await?;
        let at = target.move_pointer(&hand).await?.into();
        hand.press(&self.modifiers.0).await?;
        let got_it = self.work_button(&mut hand, self.hold(&target)).await?;
        hand.unpress(&self.modifiers.0).await?;

        let mut acted = hand.finish(Clicked { at, window: None, found: None, node: None, note: None }).await?;
        acted.reply.window = receiver(&hand, got_it, target.under);
        if let Some(label) = target.label {
            hand.display.memory.lock().note_click(label.found.rect, &label.sight);
            // A button that the pointer has left changes too, which says nothing of the one that was clicked.
            let looks_disabled = label.found.faint && label.control.is_none() && label.looks_the_same(call).await?;
            acted.reply.note = match (acted.changed, looks_disabled) {
                (Some(None), _) if label.control.is_some() => {
                    Some("Nothing changed yet, though the control is enabled.")
                }
                (Some(_), true) => Some("The label looks greyed out and did not react: it is probably disabled."),
                (Some(None), false) => Some("Nothing changed: the control may be disabled, or the app may be slow."),
                _ => None,
            };
            match label.control.filter(|_| self.control.is_given()) {
                Some(control) if control.role.is_changed_by_click() && acted.settled.is_some() => {
                    acted.reply.node = Some(hand.display.controls.describe(Survey::afterwards(call, control).await?));
                }
                Some(control) => acted.reply.node = Some(hand.display.controls.describe(control)),
                None => acted.reply.found = Some(label.found),
            }
        }
        Ok(acted)
    }

    /// An app that tells of its controls goes by events, and so cannot miss a short press.
    fn hold(&self, target: &Target) -> Duration {
        match target.label.as_ref().and_then(|label| label.control.as_ref()) {
            Some(_) if self.hold_ms.is_none() => TAP,
            _ => hold_time(self.hold_ms),
        }
    }

    async fn work_button(&self, hand: &mut Hand<'_>, hold: Duration) -> Result<Option<WindowId>> {
        let button = self.button.into();
        let count = match self.action {
            Action::Down => return hand.button(button, Press::Down).await,
            Action::Up => return hand.button(button, Press::Up).await,
            Action::Click => self.count.unwrap_or(1),
        };
        let mut got_it = None;
        for round in 0..count {
            if round > 0 {
                pause(hold.min(crate::display::PRESS)).await;
            }
            got_it = got_it.or(hand.button(button, Press::Down).await?);
            // Waiting for a slow app would turn a double click into two.
            if count == 1 {
                hand.linger(hold).await?
            } else {
                pause(hold).await
            }
            hand.button(button, Press::Up).await?;
        }
        Ok(got_it)
    }
}
