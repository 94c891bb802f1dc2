//! A takeover: a person in a viewer controls a display's keyboard and pointer.

use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::{Button, Combo, InputScope, Key, PointerHold, Press};
use diorama_display::{Held, ThawGuard, WindowFilter};
use diorama_error::{Code, OrFail, Result};
use diorama_geometry::Point;

use super::Input;
use crate::displays::OpenDisplay;

/// How long a call that holds the seat lock may take to finish before it is cancelled.
const GRACE_PERIOD: Duration = Duration::from_millis(500);

impl Input {
    pub(crate) fn takes_control(&self) -> bool {
        matches!(
            self,
            Self::Button { press: Press::Down, .. }
                | Self::KeyDown { .. }
                | Self::Text(_)
                | Self::SetClipboard(_)
                | Self::TakeControl
        )
    }
}

/// Blocks the agent's input until it is dropped, which releases the keys and buttons that the person holds.
pub(crate) struct Takeover {
    display: Arc<OpenDisplay>,
    scope: InputScope,
    held: Held,
    /// Where the person's pointer was last, which is not where the display's is while an app has locked that.
    pointer: Option<Point>,
    _thaw: ThawGuard,
}

impl Takeover {
    pub async fn begin(display: &Arc<OpenDisplay>, filter: &Arc<dyn WindowFilter>) -> Self {
        let scope = display.input_scope(filter, None);
        display.control.take_control();
        let takeover =
            Self { display: display.clone(), scope, held: Held::default(), pointer: None, _thaw: display.thaw() };
        if tokio::time::timeout(GRACE_PERIOD, display.lock_seat()).await.is_err() {
            display.control.seat_holder.lock().cancel();
            drop(display.lock_seat().await);
        }
        // A modifier that the agent left down would turn what the person types into shortcuts.
        display.release_since(&Held::default());
        takeover
    }

    pub async fn forward(&mut self, input: Input) -> Result<()> {
        let display = self.display.clone();
        let compositor = &display.compositor;
        match input {
            // Moving over a blocked window is not an error.
            Input::Move(to) => {
                self.move_to(to).await.or_else(|it| if it.code == Code::Denied { Ok(()) } else { Err(it) })
            }
            Input::Button { button, press, at, modifiers } => {
                self.hold_modifiers(&keys(&modifiers)?).await?;
                let moved = self.move_to(at).await;
                // A release must arrive even if the screen has shrunk from under it.
                if press == Press::Down {
                    moved?;
                }
                self.button(button, press).await
            }
            Input::Scroll { dx, dy } => display.request(compositor.scroll(dx, dy, self.scope.clone())).await.map(drop),
            Input::Modifiers(names) => self.hold_modifiers(&keys(&names)?).await,
            Input::KeyDown { key, mut modifiers } => {
                modifiers.push(key);
                let keys = keys(&modifiers)?;
                let Some((&key, modifiers)) = keys.split_last() else { return Ok(()) };
                self.hold_modifiers(modifiers).await?;
                self.key(key, Press::Down).await
            }
            Input::KeyUp(key) => match keys(&[key])?.pop() {
                Some(key) => self.key(key, Press::Up).await,
                None => Ok(()),
            },
            Input::Text(text) => display.request(compositor.type_unconfirmed(&text, self.scope.clone())).await,
            Input::ReleaseAll => {
                self.release_all();
                Ok(())
            }
            Input::SetClipboard(_) | Input::GetClipboard | Input::HandBack | Input::TakeControl => Ok(()),
        }
    }

    async fn move_to(&mut self, to: Point) -> Result<()> {
        let display = &self.display;
        let (last, scene) = (self.pointer.replace(to), display.scene().await?);
        // Wine takes any motion during a double click for the start of a drag, even one that goes nowhere.
        if last == Some(to) && scene.pointer == to {
            return Ok(());
        }
        let from = last.unwrap_or(to);
        if scene.pointer_hold == Some(PointerHold::Locked) {
            let (dx, dy) = (to.x.saturating_sub(from.x), to.y.saturating_sub(from.y));
            return display.request(display.compositor.move_pointer_by(dx, dy, self.scope.clone())).await.map(drop);
        }
        display.request(display.compositor.move_pointer(to, self.scope.clone())).await.map(drop)
    }

    async fn button(&mut self, button: Button, press: Press) -> Result<()> {
        track_press(&mut self.held.buttons, button, press);
        self.display.request(self.display.compositor.button(button, press, self.scope.clone())).await.map(drop)
    }

    async fn key(&mut self, key: Key, press: Press) -> Result<()> {
        track_press(&mut self.held.keys, key, press);
        self.display.request(self.display.compositor.key(key, press, self.scope.clone())).await.map(drop)
    }

    async fn hold_modifiers(&mut self, wanted: &[Key]) -> Result<()> {
        let held = self.held.keys.clone();
        for &key in held.iter().filter(|key| key.is_modifier() && !wanted.contains(key)) {
            self.key(key, Press::Up).await?;
        }
        for &key in wanted.iter().filter(|key| !held.contains(key)) {
            self.key(key, Press::Down).await?;
        }
        Ok(())
    }

    fn release_all(&mut self) {
        let Held { keys, buttons } = std::mem::take(&mut self.held);
        self.display.compositor.release(&keys, &buttons);
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        self.release_all();
        self.display.control.hand_back();
    }
}

/// The named keys, with Shift before a symbol that needs it on the display's keyboard.
fn keys(names: &[String]) -> Result<Vec<Key>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    Ok(names.join("+").parse::<Combo>().or_fail(Code::InvalidArgument, "That key cannot be passed on")?.keys)
}

fn track_press<T: PartialEq>(held: &mut Vec<T>, pressed: T, press: Press) {
    held.retain(|other| *other != pressed);
    if press == Press::Down {
        held.push(pressed);
    }
}
