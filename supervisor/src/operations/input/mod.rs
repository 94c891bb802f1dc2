//! The pointer and the keyboard.

pub mod click;
pub mod drag;
pub mod key;
pub mod pointer_move;
pub mod scroll;
pub mod tray;
pub mod type_text;

use std::time::Duration;

use diorama_compositor::{Button, Key, Scene, Window, WindowId};
use diorama_display::{InputGuard, PRESS, Settling, WaitKind, WindowSelector, name_of, parse_combo};
use diorama_error::{Code, Result, shorten};
use diorama_geometry::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::Call;
use crate::trace::Mark;

const MAX_TEXT_BYTES: usize = 4 << 20;
/// The longest that one press or one movement may last.
const MAX_HOLD_MS: u64 = 60_000;
/// How much of a text an action's description quotes.
const QUOTED_CHARACTERS: usize = 2000;

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum MouseButton {
    #[default]
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        match button {
            MouseButton::Left => Self::Left,
            MouseButton::Right => Self::Right,
            MouseButton::Middle => Self::Middle,
            MouseButton::Back => Self::Back,
            MouseButton::Forward => Self::Forward,
        }
    }
}

/// The button and the keys that go with a pointer action, in words. Empty for the left button alone.
fn button_suffix(button: MouseButton, modifiers: &Modifiers) -> String {
    let button = (button != MouseButton::Left).then(|| format!(" with the {button:?} button").to_lowercase());
    let keys: Vec<_> = modifiers.0.iter().map(Key::to_string).collect();
    let keys = (!keys.is_empty()).then(|| format!(", holding {}", keys.join("+")));
    [button, keys].into_iter().flatten().collect()
}

/// The names in a `menu` argument. One text is a path, and several are names, which may contain a `>`.
fn menu_path(menu: &[String]) -> Vec<String> {
    let [path] = menu else { return menu.to_vec() };
    path.split(if path.contains(" > ") { " > " } else { ">" }).map(|name| name.trim().to_owned()).collect()
}

/// Keys that are held during a pointer action.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>")]
struct Modifiers(Vec<Key>);

impl TryFrom<Vec<String>> for Modifiers {
    type Error = crate::Error;

    fn try_from(names: Vec<String>) -> Result<Self> {
        let combos: Vec<_> = names.iter().map(|name| parse_combo(name)).collect::<Result<_>>()?;
        Ok(Self(combos.into_iter().flat_map(|combo| combo.keys).collect()))
    }
}

/// An input operation's reply, with what it did to the screen unless it did not wait to see.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Acted<R> {
    #[serde(flatten)]
    pub reply: R,
    #[serde(flatten)]
    pub settling: Option<Settling>,
}

/// What a reply adds to a plain success.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Doubt {
    /// Present, and false, if the target could not be confirmed.
    #[serde(skip_serializing_if = "Option::is_none")]
    confirmed: Option<bool>,
    /// What was not confirmed, or why the action may not have done what was meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Doubt {
    pub(super) fn new(unconfirmed: Option<String>, note: Option<String>) -> Self {
        let confirmed = unconfirmed.is_some().then_some(false);
        Self { confirmed, note: note.into_iter().chain(unconfirmed).reduce(|one, other| format!("{one} {other}")) }
    }
}

/// Where the pointer is.
#[derive(Serialize, JsonSchema)]
pub(crate) struct At {
    x: i32,
    y: i32,
}

impl From<Point> for At {
    fn from(Point { x, y }: Point) -> Self {
        Self { x, y }
    }
}

pub(super) fn check_length(text: &str) -> Result<()> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Code::Limit.because(format!("`text` has {} bytes, and the limit is {MAX_TEXT_BYTES}.", text.len())));
    }
    Ok(())
}

pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", shorten(text, QUOTED_CHARACTERS))
}

fn hold_time(hold_ms: Option<u64>) -> Duration {
    hold_ms.map_or(PRESS, Duration::from_millis)
}

/// Where keys will go: to the window that the caller named, or else to the one that has the focus. An app that
/// has shown nothing yet is waited for.
struct Receiver {
    named: Option<Window>,
    window: Option<Window>,
}

impl Receiver {
    async fn find(call: &Call, window: Option<&WindowSelector>) -> Result<Self> {
        let display = call.display()?;
        let named = call.view()?.await_window_if(window).await?;
        let mut watch = call.view()?.watch(WaitKind::Window);
        let mut scene = display.scene().await?;
        let is_starting = |scene: &Scene| {
            scene.windows.is_empty()
                && scene.layers.is_empty()
                && display.processes.apps().iter().any(|app| app.running)
        };
        while is_starting(&scene) && watch.changed().await? {
            scene = display.scene().await?;
        }
        let window = named.clone().or_else(|| scene.focused().cloned());
        if let Some(window) = &window {
            call.view()?.allow_window(&scene, window)?;
        }
        Ok(Self { named, window })
    }

    fn description(&self) -> String {
        self.window.as_ref().map(|window| format!(" in {}", name_of(window))).unwrap_or_default()
    }

    fn mark(&self) -> Mark {
        Mark { window: self.window.clone(), ..Mark::default() }
    }
}

/// The window that got some input, as it is now or, if the input closed it, as it was `before`.
fn receiver(input: &InputGuard<'_>, id: Option<WindowId>, before: Option<Window>) -> Option<Window> {
    let now = input.display.compositor.last_scene().window(id?).cloned();
    now.or(before.filter(|window| Some(window.id) == id))
}
