//! Entering text through the clipboard and the primary selection.

use std::time::Duration;

use diorama_compositor::{Selection, Window, WindowId};
use diorama_error::{Code, Error, Result};
use tokio::time::Instant;

use super::{Entered, InputGuard, Settling};
use crate::display::Display;

/// The one shortcut that pastes in terminals and in other programs alike. Terminals take it from the primary selection.
const PASTE_KEYS: &str = "shift+Insert";
/// How long apps that are never idle get for reading a selection.
const SELECTION_TIMEOUT: Duration = Duration::from_secs(1);
/// No event tells that selections are no longer withheld.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const SELECTIONS: [Selection; 2] = [Selection::Clipboard, Selection::Primary];

impl InputGuard<'_> {
    /// Pastes through both selections and settles. Their earlier texts are restored, even on failure.
    pub async fn paste(&mut self, text: &str) -> Result<(Entered, Option<Settling>)> {
        let display = self.display;
        let window = self.begin_typing("", false).await?.window().clone();
        let dialog = self.possible_blocker(&window).await?;
        self.await_earlier_paste().await?;
        let mut saved = SavedSelections { display, texts: Vec::new(), may_still_paste: None };
        for selection in SELECTIONS {
            let earlier = display.request(display.compositor.selection(selection)).await.ok().flatten();
            saved.texts.push((selection, earlier.unwrap_or_default()));
            display.request(display.compositor.set_selection(selection, text.to_owned())).await?;
        }
        saved.may_still_paste = Some(window.id);
        let (receiver, settling) = self.paste_selection(&window).await?;
        saved.may_still_paste = None;
        while let Some((selection, text)) = saved.texts.last().cloned() {
            display.request(display.compositor.set_selection(selection, text)).await?;
            saved.texts.pop();
        }
        Ok((Entered { window: receiver, doubt: self.doubt_behind(dialog, &window, text).await }, settling))
    }

    /// An app that has yet to handle the keys of a paste that was given up would get this text, or the restored one.
    async fn await_earlier_paste(&self) -> Result<()> {
        let mut watch = self.view.watch_until(self.view.timeout.deadline());
        while self.display.request(self.display.compositor.is_withholding_selections()).await? {
            if !watch.changed_or_after(POLL_INTERVAL).await? {
                let message =
                    "An app has yet to handle an earlier paste, and would get this text too. Use the method `keys`.";
                return Err(Code::Unresponsive.because(message));
            }
        }
        Ok(())
    }

    async fn paste_selection(&mut self, window: &Window) -> Result<(Option<WindowId>, Option<Settling>)> {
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
        // A window that has taken the focus meanwhile must not get the text.
        self.scope.window = Some(window.id);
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
        if display.scene().await?.window(window.id).is_none() {
            self.check_not_crashed(window).await?;
        }
        Ok((receiver, self.finish().await?))
    }
}

/// Restores selections when dropped. A cancelled paste must not leave its text there, which may be a secret.
struct SavedSelections<'a> {
    display: &'a Display,
    texts: Vec<(Selection, String)>,
    /// The window whose app may have the paste's keys in its queue. It must not get the restored text for them.
    may_still_paste: Option<WindowId>,
}

impl Drop for SavedSelections<'_> {
    fn drop(&mut self) {
        let compositor = &self.display.compositor;
        self.may_still_paste.into_iter().for_each(|window| compositor.withhold_selections(window));
        self.texts.drain(..).for_each(|(selection, text)| compositor.restore_selection(selection, text));
    }
}
