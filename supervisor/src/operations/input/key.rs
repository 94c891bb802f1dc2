//! `key`.

use diorama_compositor::{Combo, Press, Window, WindowId};
use diorama_display::{InputGuard, PRESS, WindowSelector, parse_combo};
use diorama_error::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Acted, MAX_HOLD_MS, Receiver, hold_time, receiver};
use crate::call::{Call, Operation, Plan};
use crate::properties::{Capability, Effect, Group, Properties};

/// This many presses fit in any client's socket buffer. Further ones wait for the app's acknowledgment.
const BURST: u32 = 16;

/// Press a key or a shortcut in the focused window. For text use type.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Key {
    /// Keys joined by +, such as enter, esc, Page_Down, alt+F4 or ctrl+shift+t.
    combo: String,
    /// How many times.
    #[schemars(range(min = 1, max = 1000))]
    count: Option<u32>,
    /// How long the keys stay down; 50 by default, so that games see them.
    #[schemars(range(max = MAX_HOLD_MS))]
    hold_ms: Option<u64>,
    /// down holds the keys until a later up.
    #[serde(default)]
    action: Action,
    /// Focus this window first: an id, or a regex on title and app_id.
    window: Option<WindowSelector>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    #[default]
    Press,
    Down,
    Up,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Pressed {
    window: Option<Window>,
    /// The keys that are still down.
    held: Vec<String>,
}

impl Operation for Key {
    const PROPERTIES: Properties = Properties {
        provides: Some(Capability::PressKey),
        sends_keys: true,
        everyday: &["combo", "count"],
        ..Properties::new("key", Group::Input, Effect::Operates, Some("combo"))
    };

    type Reply = Acted<Pressed>;

    fn check(&self) -> Result<()> {
        parse_combo(&self.combo).map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let combo = parse_combo(&self.combo)?;
        let target = Receiver::find(call, self.window.as_ref()).await?;
        let description = match (self.action, self.count.unwrap_or(1)) {
            (Action::Down, _) => format!("hold down {}", self.combo),
            (Action::Up, _) => format!("release {}", self.combo),
            (Action::Press, 1) => format!("press {}", self.combo),
            (Action::Press, count) => format!("press {} {count} times", self.combo),
        } + &target.description();
        let mark = target.mark();
        let action = async move {
            let mut input = call.begin_input(target.named).await?;
            let is_one_of =
                |names: [&str; 3]| names.iter().any(|it| parse_combo(it).is_ok_and(|it| it.keys == combo.keys));
            if matches!(self.action, Action::Press) && is_one_of(["Return", "KP_Enter", "Tab"]) {
                input.enter_set_field().await?;
            }
            let reached = self.send_keys(&input, &combo).await?;
            let held = input.display.held().keys.iter().map(ToString::to_string).collect();
            let settling = input.finish().await?;
            Ok(Acted { reply: Pressed { window: receiver(&input, reached, target.window), held }, settling })
        };
        Ok(Plan::new(description, action).marked(mark))
    }
}

impl Key {
    async fn send_keys(&self, input: &InputGuard<'_>, combo: &Combo) -> Result<Option<WindowId>> {
        let hold = hold_time(self.hold_ms);
        let mut reached = None;
        match self.action {
            Action::Down => reached = input.press(&combo.keys).await?,
            Action::Up => {
                for &key in combo.keys.iter().rev() {
                    reached = reached.or(input.key(key, Press::Up).await?);
                }
            }
            Action::Press => {
                for round in 0..self.count.unwrap_or(1) {
                    if round > 0 {
                        input.hold(hold.min(PRESS)).await?;
                    }
                    if round % BURST == BURST - 1 {
                        input.acknowledged().await.map_err(|error| error.with("pressed", round))?;
                    }
                    reached = reached.or(input.press(&combo.keys).await?);
                    input.hold(hold).await?;
                    input.release(&combo.keys).await?;
                }
            }
        }
        Ok(reached)
    }
}
