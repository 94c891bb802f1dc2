//! `type`.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use diorama_compositor::{Key, Selection, Window, WindowId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::{MAX_HOLD_MS, Receiver, check_length, parse_combo, pause, quoted, receiver};
use crate::aim::WindowRef;
use crate::call::{Call, Plan};
use crate::definition::{Effect, Group, Operation};
use crate::display::{Acted, Display, Hand};
use crate::{Code, Error, Result};

/// Text is typed in pieces of this many characters, each with a deadline of its own.
const PIECE: usize = 1000;
/// Enough for a piece in the slowest app that we know, Wine's Notepad, on a loaded machine.
const PIECE_TIME: Duration = Duration::from_secs(180);
/// Wine looks a key up only when its program takes it, so little may wait there when the keymap changes.
const WINE_PIECE: usize = 64;
const WINE_PATIENCE: Duration = Duration::from_secs(5);
/// An idle program answers well within this. One that repaints without end never does, and so tells nothing.
const WINE_TRIAL: Duration = Duration::from_millis(200);
/// The one shortcut that pastes in terminals and in other programs alike. Terminals take it from the primary selection.
const PASTE_KEYS: &str = "shift+Insert";
/// How long apps that never rest are given to do what they do with a selection.
const TIME_FOR_CLIPBOARD: Duration = Duration::from_secs(1);
const SELECTIONS: [Selection; 2] = [Selection::Clipboard, Selection::Primary];

/// Type text into the focused window, exactly, in any script. \n presses Enter and \t Tab. If not all of it arrives, the
/// error says how much did.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Type {
    text: String,
    /// paste is faster for long text, and presses no Enter or Tab.
    #[serde(default)]
    method: Method,
    /// A pause after each character.
    #[schemars(range(max = MAX_HOLD_MS))]
    delay_ms: Option<u64>,
    /// Keep the text out of traces, reports and errors.
    #[serde(default)]
    secret: bool,
    /// Focus this window first: an id, or a regex on title and app_id.
    window: Option<WindowRef>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema, Serialize)]
#[serde(rename_all = "lowercase")]
enum Method {
    #[default]
    Keys,
    Paste,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Typed {
    typed: usize,
    #[schemars(with = "serde_json::Value")]
    window: Option<Window>,
}

impl Operation for Type {
    const NAME: &'static str = "type";
    const GROUP: Option<Group> = Some(Group::Input);
    const EFFECT: Effect = Effect::Operates;
    const MAIN: Option<&'static str> = Some("text");

    type Reply = Acted<Typed>;

    fn check(&self) -> Result<()> {
        check_length(&self.text)?;
        // Long text goes in pieces, and must not stop half way for a reason that was known at the start.
        let has_no_key = |character: &char| character.is_control() && Key::typing(*character).is_none();
        match (self.method, self.text.chars().find(has_no_key)) {
            (Method::Keys, Some(character)) => {
                Err(self.partly(self.discreet(diorama_compositor::Error::Untypable(character)).into(), 0))
            }
            _ => Ok(()),
        }
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let target = Receiver::find(call, self.window.as_ref()).await?;
        let text = if self.secret { "a secret".to_owned() } else { quoted(&self.text) };
        let (words, mark) = (format!("type {text}{}", target.words()), target.mark());
        let action = async move {
            let mut hand = Hand::take(call, target.named.as_ref()).await?;
            let mut acted = match self.method {
                Method::Paste if !self.text.is_empty() => self.paste(call, &mut hand).await?,
                _ => self.press_keys(call, &mut hand).await?,
            };
            let (got_it, typed) = (acted.reply.take(), self.text.chars().count());
            let window = receiver(&hand, got_it, target.window);
            Ok(Acted { reply: Typed { typed, window }, changed: acted.changed, settled: acted.settled })
        };
        Ok(Plan::new(words, action).marked(mark))
    }
}

impl Type {
    async fn press_keys(&self, call: &Call, hand: &mut Hand<'_>) -> Result<Acted<Option<WindowId>>> {
        let delay = Duration::from_millis(self.delay_ms.unwrap_or(0));
        let display = hand.display;
        let (mut got_it, mut arrived) = (None, 0);
        let mut wine_tells = display.await_wine(WINE_TRIAL).await? == Some(true);
        let length = match (wine_tells, hand.scope.single_keys) {
            (true, true) => 1,
            (true, false) => WINE_PIECE,
            (false, _) => PIECE,
        };
        for piece in pieces(&self.text, if delay.is_zero() { length } else { 1 }) {
            let typed = AtomicUsize::new(0);
            let typing = async {
                let typing = display.compositor.type_text(piece, hand.scope.clone(), &typed);
                let typing = async { typing.await.map_err(|error| self.discreet(error)) };
                let window = display.ask_within(PIECE_TIME, typing).await?;
                wine_tells = wine_tells && display.await_wine(WINE_PATIENCE).await? == Some(true);
                pause(delay).await;
                Ok(window)
            };
            let typing = call.unless_interrupted(hand.unless_upset(typing));
            let window = typing.await.map_err(|error| self.partly(error, arrived + typed.load(Ordering::Relaxed)))?;
            got_it = got_it.or(Some(window));
            arrived += piece.chars().count();
        }
        call.unless_interrupted(hand.finish(got_it)).await.map_err(|error| self.partly(error, arrived))
    }

    fn discreet(&self, error: diorama_compositor::Error) -> diorama_compositor::Error {
        match error {
            diorama_compositor::Error::Untypable(_) if self.secret => diorama_compositor::Error::Untypable('*'),
            other => other,
        }
    }

    fn partly(&self, error: Error, arrived: usize) -> Error {
        let total = self.text.chars().count();
        error.and(format_args!("{arrived} of {total} characters are known to have arrived.")).with("typed", arrived)
    }

    /// Borrows both selections, and gives them back however the paste ends.
    async fn paste(&self, call: &Call, hand: &mut Hand<'_>) -> Result<Acted<Option<WindowId>>> {
        let display = hand.display;
        let mut loan = Loan { display, earlier: Vec::new() };
        for selection in SELECTIONS {
            let text = display.ask(display.compositor.selection(selection)).await.ok().flatten().unwrap_or_default();
            loan.earlier.push((selection, text));
            display.ask(display.compositor.set_selection(selection, self.text.clone())).await?;
        }
        let pasted = call.unless_interrupted(paste_selection(call, hand)).await.map_err(|error| self.partly(error, 0));
        while let Some((selection, text)) = loan.earlier.last().cloned() {
            display.ask(display.compositor.set_selection(selection, text)).await?;
            loan.earlier.pop();
        }
        pasted
    }
}

/// Selections that are still to be given back. A cancelled paste must not leave its text there, which may be a secret.
struct Loan<'a> {
    display: &'a Display,
    earlier: Vec<(Selection, String)>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.earlier.drain(..).for_each(|(selection, text)| self.display.compositor.restore_selection(selection, text));
    }
}

async fn paste_selection(call: &Call, hand: &mut Hand<'_>) -> Result<Acted<Option<WindowId>>> {
    let display = hand.display;
    let served = || async {
        let [clipboard, primary] =
            SELECTIONS.map(|selection| display.ask(display.compositor.selection_served(selection)));
        Ok::<_, Error>(clipboard.await? + primary.await?)
    };
    let mut watch = display.watch(Instant::now() + call.timeout());
    let rest = || display.ask(display.compositor.let_rest(display.processes.keeper_pid(), TIME_FOR_CLIPBOARD));
    // Chromium on X11 and clipboard managers read a new selection at once, which is no paste.
    rest().await?;
    let before = served().await?;
    let keys = parse_combo(PASTE_KEYS)?.keys;
    let got_it = hand.press(&keys).await?;
    hand.unpress(&keys).await?;
    while served().await? == before {
        if !watch.changed().await? {
            return Err(
                Code::Unresponsive.because(format!("The app did not paste on {PASTE_KEYS}. Use the method `keys`."))
            );
        }
    }
    // An app may read a second time, as another type, and must not find the earlier text then.
    hand.acknowledged().await?;
    rest().await?;
    hand.finish(got_it).await
}

/// Splits text every `length` characters, keeping CR LF together as the one line break that it is.
fn pieces(mut text: &str, length: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = text.char_indices().nth(length).map_or(text.len(), |(index, _)| index);
        if text[..end].ends_with('\r') && text[end..].starts_with('\n') {
            end += 1;
        }
        let piece;
        (piece, text) = text.split_at(end);
        (!piece.is_empty()).then_some(piece)
    })
}
