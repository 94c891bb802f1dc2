//! `key`.

use diorama_compositor::{Combo, Press, Window, WindowId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_HOLD_MS, Receiver, hold_time, parse_combo, receiver};
use crate::Result;
use crate::aim::WindowRef;
use crate::call::{Call, Plan};
use crate::definition::{Effect, Group, Operation};
use crate::display::{Acted, Hand, PRESS};

/// So many presses fit in any client's socket; more wait until the app has taken them.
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
    window: Option<WindowRef>,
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
    #[schemars(with = "serde_json::Value")]
    window: Option<Window>,
    /// The keys that are still down.
    held: Vec<String>,
}

impl Operation for Key {
    const NAME: &'static str = "key";
    const GROUP: Option<Group> = Some(Group::Input);
    const EFFECT: Effect = Effect::Operates;
    const MAIN: Option<&'static str> = Some("combo");

    type Reply = Acted<Pressed>;

    fn check(&self) -> Result<()> {
        parse_combo(&self.combo).map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let combo = parse_combo(&self.combo)?;
        let target = Receiver::find(call, self.window.as_ref()).await?;
        let words = match (self.action, self.count.unwrap_or(1)) {
            (Action::Down, _) => format!("hold down {}", self.combo),
            (Action::Up, _) => format!("release {}", self.combo),
            (Action::Press, 1) => format!("press {}", self.combo),
            (Action::Press, count) => format!("press {} {count} times", self.combo),
        } + &target.words();
        let mark = target.mark();
        let action = async move {
            let mut hand = Hand::take(call, target.named.as_ref()).await?;
            let got_it = self.work_keys(&mut hand, &combo).await?;
            let held = hand.display.held().keys.iter().map(ToString::to_string).collect();
            let mut acted = hand.finish(Pressed { window: None, held }).await?;
            acted.reply.window = receiver(&hand, got_it, target.window);
            Ok(acted)
        };
        Ok(Plan::new(words, action).marked(mark))
    }
}

impl Key {
    async fn work_keys(&self, hand: &mut Hand<'_>, combo: &Combo) -> Result<Option<WindowId>> {
        let hold = hold_time(self.hold_ms);
        let mut got_it = None;
        match self.action {
            Action::Down => got_it = hand.press(&combo.keys).await?,
            Action::Up => {
                for &key in combo.keys.iter().rev() {
                    got_it = got_it.or(hand.key(key, Press::Up).await?);
                }
            }
            Action::Press => {
                for round in 0..self.count.unwrap_or(1) {
                    if round > 0 {
                        hand.linger(hold.min(PRESS)).await?;
                    }
                    if round % BURST == BURST - 1 {
                        hand.acknowledged().await.map_err(|error| error.with("pressed", round))?;
                    }
                    got_it = got_it.or(hand.press(&combo.keys).await?);
                    hand.linger(hold).await?;
                    hand.unpress(&combo.keys).await?;
                }
            }
        }
        Ok(got_it)
    }
}
