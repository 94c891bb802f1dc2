//! Entering text, by keys or by pasting.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use diorama_compositor::{Error as CompositorError, Selection, WindowId};
use diorama_error::{Code, Error, Result};
use tokio::time::Instant;

use super::{InputGuard, Settling, pause};
use crate::display::Display;

/// Text is typed in chunks of this many characters, each with a deadline of its own.
const CHUNK: usize = 1000;
/// Enough for a chunk in the slowest app that we know, Wine's Notepad, on a loaded machine.
const CHUNK_TIMEOUT: Duration = Duration::from_secs(180);
/// Wine translates a key only when its program reads it, so few keys may be queued when the keymap changes.
const WINE_CHUNK: usize = 64;
const WINE_TIMEOUT: Duration = Duration::from_secs(5);
/// An idle Wine program drains its queue well within this. One that repaints without end never does.
const WINE_PROBE_TIMEOUT: Duration = Duration::from_millis(200);
/// The one shortcut that pastes in terminals and in other programs alike. Terminals take it from the primary selection.
const PASTE_KEYS: &str = "shift+Insert";
/// How long apps that are never idle get for reading a selection.
const SELECTION_TIMEOUT: Duration = Duration::from_secs(1);
const SELECTIONS: [Selection; 2] = [Selection::Clipboard, Selection::Primary];

impl InputGuard<'_> {
    /// Returns the window that got the first keys. `typed` counts the characters that are known to have arrived.
    /// No error names a character of a `secret` text.
    pub async fn type_keys(
        &self,
        text: &str,
        delay: Duration,
        secret: bool,
        typed: &AtomicUsize,
    ) -> Result<Option<WindowId>> {
        let (display, screen) = (self.display, self.view.screen);
        let mut wine_drains = screen.await_wine(WINE_PROBE_TIMEOUT).await? == Some(true);
        let length = match wine_drains {
            _ if !delay.is_zero() => 1,
            true if self.scope.single_keys => 1,
            true => WINE_CHUNK,
            false => CHUNK,
        };
        let redact = |error| match error {
            CompositorError::Untypable(_) if secret => CompositorError::Untypable('*'),
            other => other,
        };
        let mut receiver = None;
        for chunk in chunks(text, length) {
            let typing = async {
                let sending =
                    async { display.compositor.type_text(chunk, self.scope.clone(), typed).await.map_err(redact) };
                let window = display.request_within(CHUNK_TIMEOUT, sending).await?;
                wine_drains = wine_drains && screen.await_wine(WINE_TIMEOUT).await? == Some(true);
                pause(delay).await;
                Ok(window)
            };
            receiver = receiver.or(Some(self.faults.unless_failed(typing).await?));
        }
        Ok(receiver)
    }

    /// Pastes through both selections and settles. Their earlier texts are restored, even on failure.
    pub async fn paste(&mut self, text: &str) -> Result<(Option<WindowId>, Option<Settling>)> {
        let display = self.display;
        let mut saved = SavedSelections { display, texts: Vec::new() };
        for selection in SELECTIONS {
            let earlier = display.request(display.compositor.selection(selection)).await.ok().flatten();
            saved.texts.push((selection, earlier.unwrap_or_default()));
            display.request(display.compositor.set_selection(selection, text.to_owned())).await?;
        }
        let pasted = self.paste_selection().await;
        while let Some((selection, text)) = saved.texts.last().cloned() {
            display.request(display.compositor.set_selection(selection, text)).await?;
            saved.texts.pop();
        }
        pasted
    }

    async fn paste_selection(&mut self) -> Result<(Option<WindowId>, Option<Settling>)> {
        let display = self.display;
        let reads = || async {
            let [clipboard, primary] = SELECTIONS.map(|it| display.request(display.compositor.selection_served(it)));
            Ok::<_, Error>(clipboard.await? + primary.await?)
        };
        let mut watch = self.view.watch_until(Instant::now() + self.view.timeout.length);
        let idle =
            || display.request(display.compositor.wait_until_idle(display.processes.keeper_pid(), SELECTION_TIMEOUT));
        // Chromium on X11 and clipboard managers read a new selection at once, which is no paste.
        idle().await?;
        let before = reads().await?;
        let receiver = self.tap(PASTE_KEYS).await?;
        while reads().await? == before {
            if !watch.changed().await? {
                let message = format!("The app did not paste on {PASTE_KEYS}. Use the method `keys`.");
                return Err(Code::Unresponsive.because(message));
            }
        }
        // An app may read a second time, as another type, and must not find the earlier text then.
        self.acknowledged().await?;
        idle().await?;
        Ok((receiver, self.finish().await?))
    }
}

/// Restores selections when dropped. A cancelled paste must not leave its text there, which may be a secret.
struct SavedSelections<'a> {
    display: &'a Display,
    texts: Vec<(Selection, String)>,
}

impl Drop for SavedSelections<'_> {
    fn drop(&mut self) {
        self.texts.drain(..).for_each(|(selection, text)| self.display.compositor.restore_selection(selection, text));
    }
}

/// Splits text every `length` characters, keeping CR LF together as one line break.
fn chunks(mut text: &str, length: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut end = text.char_indices().nth(length).map_or(text.len(), |(index, _)| index);
        if text[..end].ends_with('\r') && text[end..].starts_with('\n') {
            end += 1;
        }
        let chunk;
        (chunk, text) = text.split_at(end);
        (!chunk.is_empty()).then_some(chunk)
    })
}
