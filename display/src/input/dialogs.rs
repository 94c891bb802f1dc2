//! Whether a dialog keeps keys from the window that has the focus. Its toolkit then drops them, or gives them to the
//! dialog, and still acknowledges them.

use std::time::Duration;

use diorama_accessibility::{Extent, Scope};
use diorama_compositor::{Cursor, Scene, Shell, Window, ancestry};
use diorama_error::{Code, Error, Result};
use image::RgbImage;
use tokio::time::Instant;

use super::InputGuard;
use crate::caret::change_beyond_caret;
use crate::settle::{DEFAULT_SETTLE_MS, await_quiet};
use crate::view::View;
use crate::window_selector::name_of;

const TREE_TIMEOUT: Duration = Duration::from_secs(3);
/// For a window to finish showing that it has got the focus.
const QUIET_TIMEOUT: Duration = Duration::from_secs(1);
/// For a window to paint keys that its app has handled.
const ECHO_TIMEOUT: Duration = Duration::from_secs(2);
/// Fewer characters can be as narrow as a caret.
const ECHO_CHARACTERS: usize = 3;

/// The check that a window shows the first characters of a text, since a dialog may be blocking it.
pub(super) struct Echo {
    window: Window,
    dialog: Window,
    before: RgbImage,
    /// How many characters of the text hold enough visible ones. `None` if the whole text does not.
    length: Option<usize>,
}

impl InputGuard<'_> {
    /// The check that finds out whether a dialog that may be modal is, if the text allows one.
    pub(super) async fn expect_echo(
        &self,
        window: &Window,
        dialog: Option<Window>,
        text: &str,
    ) -> Result<Option<Echo>> {
        let Some(dialog) = dialog else { return Ok(None) };
        let is_visible = |character: char| !character.is_whitespace() && !character.is_control();
        if !text.chars().any(is_visible) {
            return Ok(None);
        }
        let mut visible = text.chars().enumerate().filter(|(_, character)| is_visible(*character));
        let length = visible.nth(ECHO_CHARACTERS - 1).map(|(index, _)| index + 1);
        let quiet = Duration::from_millis(DEFAULT_SETTLE_MS);
        await_quiet(self.view, Some(window), quiet, Instant::now() + QUIET_TIMEOUT).await?;
        Ok(Some(Echo { window: window.clone(), dialog, before: pixels(self.view, window).await?, length }))
    }

    /// Fails if a dialog blocks `window`, and otherwise returns one that may.
    pub(super) async fn possible_blocker(&self, window: &Window) -> Result<Option<Window>> {
        let scene = self.display.compositor.last_scene();
        let descends = |child, ancestor: &Window| ancestry(&scene.windows, child).any(|it| it.id == ancestor.id);
        let mut possible = None;
        for other in scene.windows.iter().filter(|other| scene.is_shown(other) && !descends(window, other)) {
            let is_child = descends(other, window);
            let is_later_sibling = other.pid == window.pid && other.id > window.id;
            let is_modal = match (is_child, is_later_sibling) {
                (false, false) => continue,
                _ => self.is_modal(&scene, other, is_child).await,
            };
            match is_modal {
                Some(true) if is_child || other.parent.is_none() => {
                    let (dialog, window) = (name_of(other), name_of(window));
                    let message = format!("The dialog {dialog} blocks {window}: answer that first.");
                    return Err(self.refuse_for(other, message).await);
                }
                Some(false) => {}
                _ => possible = Some(other.clone()),
            }
        }
        Ok(possible)
    }

    /// A sentence, unless a control shows the text. A window that has changed proves nothing: it may have a clock.
    pub(super) async fn doubt_behind(&self, dialog: Option<Window>, window: &Window, text: &str) -> Option<String> {
        let dialog = dialog?;
        let is_proven =
            self.display.compositor.last_scene().window(window.id).is_none() || self.holds_text(window, text).await;
        (!is_proven).then(|| {
            format!("The dialog {} may be modal, and have kept the text from {}.", name_of(&dialog), name_of(window))
        })
    }

    /// Gives the dialog the focus. Tk ignores that a blocked window gets it, and would drop that window's keys even
    /// after the dialog has closed.
    async fn refuse_for(&self, dialog: &Window, message: String) -> Error {
        let scene = self.display.compositor.last_scene();
        if !self.view.blocks(&scene, dialog) {
            self.display.request(self.display.compositor.focus(dialog.id)).await.ok();
        }
        Code::InvalidArgument.because(message)
    }

    /// `None` if its app does not tell.
    async fn is_modal(&self, scene: &Scene, dialog: &Window, has_parent: bool) -> Option<bool> {
        let quirks = dialog.app_kind().quirks();
        match dialog.shell {
            _ if dialog.is_modal => Some(true),
            Shell::X11 if has_parent && quirks.may_omit_modal_on_x11 => None,
            Shell::X11 => (!quirks.omits_modal_on_x11).then_some(false),
            Shell::Wayland if quirks.omits_modal_on_wayland => None,
            // Another window of a browser or a terminal.
            Shell::Wayland if quirks.publishes_on_demand && !has_parent => Some(false),
            Shell::Wayland => {
                let scope = Scope { extent: Extent::Window, is_required: false, skips_sheets: true };
                let tree = self.view.screen.tree(scene, dialog, scope, Instant::now() + TREE_TIMEOUT).await.ok()?;
                tree.nodes.first().map(|own| own.is_modal)
            }
        }
    }

    /// Whether a control of `window` holds the end of `text`, from its last Tab or line break. That shows that the last
    /// key went there, and not to a dialog that opened at it.
    pub(super) async fn holds_text(&self, window: &Window, text: &str) -> bool {
        let ending = text.rsplit(char::is_control).next().unwrap_or_default();
        let scene = self.display.compositor.last_scene();
        let Some(window) = scene.window(window.id).filter(|_| !ending.is_empty()) else { return false };
        let scope = Scope { extent: Extent::InView, is_required: false, skips_sheets: true };
        let snapshot = self.view.read_trees(&scene, Some(window), scope, Instant::now() + TREE_TIMEOUT).await;
        snapshot.is_ok_and(|it| it.nodes.iter().any(|node| node.value.as_ref().is_some_and(|it| it.ends_with(ending))))
    }
}

impl Echo {
    /// How many more keys may be sent before the check.
    pub fn keys_after(&self, characters: usize) -> usize {
        self.length.map_or(usize::MAX, |length| length.saturating_sub(characters).max(1))
    }

    pub fn is_due(&self, characters: usize) -> bool {
        self.length.is_some_and(|length| characters >= length)
    }

    pub async fn check(self, input: &InputGuard<'_>) -> Result<()> {
        let view = input.view;
        let mut watch = view.watch_until(Instant::now() + ECHO_TIMEOUT);
        loop {
            // A window that the keys have closed has got them.
            if view.scene().await?.window(self.window.id).is_none() {
                return Ok(());
            }
            let now = pixels(view, &self.window).await?;
            if now != self.before && (self.length.is_none() || change_beyond_caret(&self.before, &now).is_some()) {
                return Ok(());
            }
            if !watch.changed().await? {
                let message = format!(
                    "{} shows nothing of the first keys, so the dialog {} seems to block it: answer that first. If the \
                     window never shows what is typed, they may have arrived: use `key` there.",
                    name_of(&self.window),
                    name_of(&self.dialog)
                );
                return Err(input.refuse_for(&self.dialog, message).await);
            }
        }
    }
}

async fn pixels(view: View<'_>, window: &Window) -> Result<RgbImage> {
    Ok(view.capture_window(window, Cursor::Hidden).await?.cropped())
}
