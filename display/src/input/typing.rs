//! Entering text by keys, with the evidence that the compositor lacks: Wine's queue, crashes and modal dialogs.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use diorama_accessibility::{Extent, State};
use diorama_compositor::{Error as CompositorError, Typing, Window, WindowId, is_exiting};
use diorama_error::{Code, Result};
use tokio::time::{Instant, timeout_at};

use super::inner_focus::{Finding, Line};
use super::{InputGuard, pause};
use crate::events::Event;
use crate::settle::await_paint;
use crate::window_selector::name_of;

/// For one step of typing, whose waits for the app have shorter timeouts of their own.
const STEP_TIMEOUT: Duration = Duration::from_secs(180);
/// For a Wine program to work through a batch, and for one request to the helper, which must not take as long.
const WINE_TIMEOUT: Duration = Duration::from_secs(15);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);
/// An idle Wine program drains its queue well within this. One that repaints without end never does.
const WINE_PROBE_TIMEOUT: Duration = Duration::from_millis(200);
/// Text that needs new keymaps depends on that evidence, so a loaded machine gets longer to give it.
const WINE_KEYMAP_PROBE_TIMEOUT: Duration = Duration::from_secs(2);
/// For a browser to build the tree of its page.
const PAGE_TREE_TIMEOUT: Duration = Duration::from_secs(2);
/// In a text up to this long, each Tab or other control character goes alone. A focus that it moves is then told from
/// one that moves by itself. In a longer text that would cost too much.
const MAX_CUT_CHARACTERS: usize = 256;
/// From the closing of an app's connection until we know how the app ended.
const EXIT_TIMEOUT: Duration = Duration::from_millis(500);
/// A shell's exit code for a signal is this and the signal's number.
const SIGNALLED: std::ops::RangeInclusive<i32> = 129..=159;

/// Where a text went.
#[derive(Default)]
pub struct Entered {
    /// The window that got the first keys.
    pub window: Option<WindowId>,
    /// Why it may have ignored them, in a sentence.
    pub doubt: Option<String>,
}

/// Whether typing has to find out if a dialog blocks its window.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Dialogs {
    Unchecked,
    CheckedByCaller,
}

impl InputGuard<'_> {
    /// `typed` counts the characters that are known to have arrived.
    /// No error names a character of a `secret` text.
    pub async fn type_keys(&self, text: &str, delay: Duration, secret: bool, typed: &AtomicUsize) -> Result<Entered> {
        self.type_beside(Dialogs::Unchecked, text, delay, secret, typed).await
    }

    pub(super) async fn type_beside(
        &self,
        dialogs: Dialogs,
        text: &str,
        delay: Duration,
        secret: bool,
        typed: &AtomicUsize,
    ) -> Result<Entered> {
        if text.is_empty() {
            return Ok(Entered::default());
        }
        self.faults.unless_failed(self.type_batches(dialogs, text, delay, secret, typed)).await
    }

    async fn type_batches(
        &self,
        dialogs: Dialogs,
        text: &str,
        delay: Duration,
        secret: bool,
        typed: &AtomicUsize,
    ) -> Result<Entered> {
        let mut typing = self.begin_typing(text, secret).await?;
        let first = typing.window().clone();
        let dialog = if dialogs == Dialogs::Unchecked { self.possible_blocker(&first).await? } else { None };
        let mut echo = self.expect_echo(&first, dialog.clone(), text).await?;
        let probe_timeout = if text.is_ascii() { WINE_PROBE_TIMEOUT } else { WINE_KEYMAP_PROBE_TIMEOUT };
        let mut wine_drains = self.view.screen.await_wine(probe_timeout).await? == Some(true);
        self.check_code_page(&first, text).await?;

        let is_long = text.chars().nth(MAX_CUT_CHARACTERS).is_some();
        let mut inner = self.watch_inner_focus(&first, is_long).await;
        let cuts_at_controls = inner.hears_app() && !is_long || first.app_kind().quirks().moves_focus_late;
        let (mut arrived, mut rest, mut doubt) = (0, text, None);
        while !typing.is_done() {
            let mut max_keys =
                if delay.is_zero() { echo.as_ref().map_or(usize::MAX, |it| it.keys_after(arrived)) } else { 1 };
            if let Some(ordinary) = rest.chars().position(char::is_control).filter(|_| cuts_at_controls) {
                max_keys = max_keys.min(ordinary.max(1));
            }
            let command = rest.trim_start_matches(|it: char| !it.is_control());
            if cuts_at_controls && after_line_break(command).is_some_and(|next| !next.is_empty()) {
                inner.find_return_target(self, typing.window()).await;
            }
            let start = text.len() - rest.len();
            if !self.step(secret, typing.send_unless(max_keys, &mut inner)).await? {
                let line = line_of(&text[..start], 0, rest);
                inner.check(self, typing.window(), line).await?.into_result(typing.window())?;
                self.step(secret, typing.send(max_keys)).await?;
            }
            inner.await_deferred_keys(typing.window()).await;
            wine_drains = wine_drains && self.drain_wine(&typing).await?;
            let confirmed = match self.step(secret, typing.confirm(wine_drains)).await {
                Err(error) if error.code == Code::Unresponsive => return Err(error),
                Err(_) if typing.is_done() && self.holds_text(typing.window(), text).await => {
                    typed.store(text.chars().count(), Ordering::Relaxed);
                    return Ok(Entered { window: Some(first.id), doubt: None });
                }
                Err(error) => {
                    self.end_dead_key(&typing).await.ok();
                    // The reply describes a crash that is known by then.
                    self.has_died(typing.window()).await?;
                    return Err(error);
                }
                Ok(confirmed) => confirmed,
            };
            if confirmed.has_closed {
                self.check_not_crashed(typing.window()).await?;
            }
            doubt = doubt.or(confirmed.opened_while_busy.map(|opened| {
                format!(
                    "Window {opened} opened while its app was busy, perhaps in time to take the key meant to open it."
                )
            }));
            let length = rest.chars().take(confirmed.characters).map(char::len_utf8).sum();
            let batch;
            (batch, rest) = rest.split_at(length);
            // A text of one character is a shortcut, and a space after a Tab presses a button.
            let is_command = batch.contains(char::is_control) || confirmed.is_command;
            let mut finding = Finding::Arrived;
            if !is_command && length > 0 {
                let line = line_of(&text[..start + length], length, rest);
                if line.precedes_command || line.is_last {
                    self.await_completions().await?;
                }
                finding = inner.check(self, typing.window(), line).await?;
            } else if is_command && !typing.is_done() {
                if after_line_break(batch) == Some("") && cuts_at_controls {
                    inner.await_return_target(self, line_of(&text[..start], 0, rest).text, rest).await?;
                }
                inner.begin_line().await;
            }
            if finding != Finding::Strayed {
                arrived += confirmed.characters;
            }
            if let Some(echo) = echo.take_if(|echo| echo.is_due(arrived) || typing.is_done()) {
                echo.check(self).await?;
            }
            if echo.is_none() {
                typed.store(arrived, Ordering::Relaxed);
            }
            finding.into_result(typing.window())?;
            self.display.while_open(pause(delay)).await?;
        }
        let doubt = doubt.or(inner.doubt).or(self.doubt_behind(dialog, &first, text).await);
        Ok(Entered { window: Some(first.id), doubt })
    }

    /// Keys that were read in another layout may have left an accent pending, which would combine with the next text.
    /// Escape ends that, and the Compose key before it ensures that the field has a sequence to end and so keeps the
    /// Escape from its dialog.
    async fn end_dead_key(&self, typing: &Typing<'_>) -> Result<()> {
        let window = typing.window();
        if window.app_kind().quirks().keeps_dead_key && self.display.request(typing.has_lost_layout()).await? {
            let nodes = self.view.snapshot(&self.display.scene().await?, Some(window)).await?.nodes;
            if nodes.iter().any(|node| node.is(State::Focused) && node.is(State::Editable)) {
                self.tap("Multi_key").await?;
                self.tap("Escape").await?;
                self.acknowledged().await?;
            }
        }
        Ok(())
    }

    /// Waits until the focused app responds.
    pub(super) async fn begin_typing<'a>(&'a self, text: &'a str, secret: bool) -> Result<Typing<'a>> {
        self.await_new_page().await?;
        let typing = self.display.compositor.begin_typing(text, self.scope.clone(), self.acknowledgment_timeout);
        let typing = self.step(secret, typing).await?;
        // A window's app can be found only while it runs, and is remembered for the case that it crashes.
        self.display.app_of(typing.window());
        self.note_action();
        Ok(typing)
    }

    /// A browser that is still starting acknowledges keys, and drops them until its page has been drawn.
    async fn await_new_page(&self) -> Result<()> {
        let scene = self.display.compositor.last_scene();
        let Some(window) = scene.focused().filter(|it| it.app_kind().quirks().acknowledges_keys_early) else {
            return Ok(());
        };
        if self.view.screen.state().history.lock().typed_into.replace(window.id) != Some(window.id) {
            await_paint(self.view, Some(window), false).await?;
            // It reports the focus in a page only once it has been asked for that page's tree.
            if window.app_kind().quirks().reports_focus {
                self.view.glance(&scene, Some(window), Extent::At(window.rect.center()), PAGE_TREE_TIMEOUT).await;
            }
        }
        Ok(())
    }

    async fn step<T>(&self, secret: bool, request: impl Future<Output = diorama_compositor::Result<T>>) -> Result<T> {
        let redact = |error| match error {
            CompositorError::Untypable(_) if secret => CompositorError::Untypable('*'),
            other => other,
        };
        let timeout = STEP_TIMEOUT + self.acknowledgment_timeout;
        self.display.request_within(timeout, async { request.await.map_err(redact) }).await
    }

    /// Fails if a window that closed at the last input did so because its app died, unless the caller expects a crash.
    pub(super) async fn check_not_crashed(&self, window: &Window) -> Result<()> {
        let is_expected =
            || self.display.app_of(window).is_some_and(|app| app.crashed) && self.view.unexpected_crash().is_none();
        if !self.has_died(window).await? || is_expected() {
            return Ok(());
        }
        Err(Code::NotFound.because(format!("The app of {} died while the text was entered.", name_of(window))))
    }

    /// Whether a window's process has crashed or was killed. If it is exiting, this waits to learn how.
    async fn has_died(&self, window: &Window) -> Result<bool> {
        let mut events = self.display.subscribe(&[Event::Apps]);
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while window.pid.is_some_and(is_exiting) {
            let Some(app) = self.display.app_of(window) else { break };
            let code = app.exit_code.filter(|_| !app.running || Some(app.pid) == window.pid);
            if app.crashed || code.is_some() {
                // A Windows program's exit code is no signal.
                let is_signal = |code| SIGNALLED.contains(&code) && app.windows_exit_code.is_none();
                return Ok(app.crashed || code.is_some_and(is_signal));
            }
            if self.display.while_open(timeout_at(deadline, events.next())).await?.is_err() {
                break;
            }
        }
        Ok(false)
    }

    /// Wine answers pings while keys still queue in wineserver, and translates each only as its program reads it.
    /// False if pings have to do from here on.
    async fn drain_wine(&self, typing: &Typing<'_>) -> Result<bool> {
        let timeout = WINE_TIMEOUT.max(self.acknowledgment_timeout);
        let deadline = Instant::now() + timeout;
        while Instant::now() < deadline {
            match self.view.screen.await_wine(DRAIN_TIMEOUT).await? {
                // The last key may start an animation, which keeps the queue from ever being empty.
                Some(false) if !typing.is_done() => {}
                drained => return Ok(drained == Some(true)),
            }
        }
        let name = name_of(typing.window());
        Err(Code::Unresponsive.because(format!("The app of {name} has not taken its keys in {timeout:.1?}.")))
    }

    async fn check_code_page(&self, window: &Window, text: &str) -> Result<()> {
        if text.is_ascii() || window.app_kind().wine_loader.is_none() {
            return Ok(());
        }
        let distinct: BTreeSet<char> = text.chars().filter(|character| !character.is_ascii()).collect();
        let (display, characters) = (self.display, String::from_iter(distinct));
        if !display.accessibility.wine_garbles(&display.processes, window, &characters).await {
            return Ok(());
        }
        Err(Code::InvalidArgument.because(format!(
            "{} takes only the keys of Wine's ANSI code page, and would get question marks for part of the text. Use \
             the method `paste`, or launch the app in a locale of the text's language.",
            name_of(window)
        )))
    }
}

/// What follows the line break that a text starts with. Each kind of line break is typed as one Return.
fn after_line_break(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\r', '\n']))
}

/// The last line of what has been `sent`, of which the last batch has `batch_bytes`.
fn line_of<'a>(sent: &'a str, batch_bytes: usize, rest: &str) -> Line<'a> {
    let text = sent.rsplit(char::is_control).next().unwrap_or_default();
    Line {
        text,
        earlier: text.len().saturating_sub(batch_bytes),
        is_last: rest.is_empty(),
        precedes_command: rest.starts_with(char::is_control),
    }
}
