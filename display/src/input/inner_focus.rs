//! Whether something inside a window has taken the keys from its field: a menu, a popover, or a dialog drawn there.
//!
//! The app's focus events and the compositor's popups say when to look, and the controls then say where the text is.
//! A focus that moves is no fault in itself: a list of completions takes it, and so does each box of a one-time code.

use std::time::Duration;

use diorama_accessibility::{Extent, FocusMoves, FocusWatch, Node, Role, Scope, State};
use diorama_compositor::{CommandCheck, Compositor, Scene, Window};
use diorama_error::{Code, Result};
use tokio::time::{Instant, sleep};

use super::InputGuard;
use super::field_text::{ends_early, holds, is_held_by};
use super::new_popups::has_unlisted_menu;
use super::submitted_lines::ReturnTarget;
use crate::view::Snapshot;
use crate::window_selector::name_of;

const TREE_TIMEOUT: Duration = Duration::from_secs(3);
const IN_VIEW: Scope = Scope { extent: Extent::InView, is_required: false, skips_sheets: true };
/// A browser publishes a field's value some time after it has changed, and a new control is listed once it is laid out.
const VALUE_TIMEOUT: Duration = Duration::from_secs(1);
const VALUE_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct InnerFocus<'a> {
    compositor: &'a Compositor,
    watch: Option<FocusWatch>,
    /// How many popups were open when the line began.
    popups: usize,
    popups_at_last_check: usize,
    /// The focus had left the field at the last check already.
    was_away: bool,
    /// Nothing more can be learnt about this line.
    is_in_doubt: bool,
    return_target: ReturnTarget,
    /// A Return has been sent, and more text after it.
    has_submitted: bool,
    /// Why keys may have gone astray, in a sentence.
    pub doubt: Option<String>,
}

/// What has been typed since the last Tab, Return or other control character.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// How many of its bytes had arrived before the last batch.
    pub earlier: usize,
    /// No key follows.
    pub is_last: bool,
    /// A control character follows.
    pub precedes_command: bool,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Finding {
    Arrived,
    /// The last batch has arrived, and the next would not.
    NextWouldStray,
    Strayed,
}

impl InputGuard<'_> {
    pub(super) async fn watch_inner_focus(&self, window: &Window, is_long: bool) -> InnerFocus<'_> {
        let mut watch = self.display.accessibility.watch_focus(&self.display.processes, window, is_long).await;
        let compositor = &self.display.compositor;
        let scene = compositor.last_scene();
        if let Some(watch) = watch.as_mut().filter(|watch| watch.polls()) {
            let nodes = self.read_in_view(&scene, window).await.nodes;
            if let Some(focused) = nodes.iter().rfind(|node| node.is(State::Focused)) {
                watch.poll_from_now(&focused.handle);
            }
        }
        let popups = scene.open_popups;
        InnerFocus {
            compositor,
            watch,
            popups,
            popups_at_last_check: popups,
            was_away: false,
            is_in_doubt: false,
            // A browser publishes a field's text too late to be followed.
            return_target: match window.app_kind().quirks().acknowledges_keys_early {
                true => ReturnTarget::Other,
                false => ReturnTarget::Unknown,
            },
            has_submitted: false,
            doubt: None,
        }
    }

    async fn read_in_view(&self, scene: &Scene, window: &Window) -> Snapshot {
        self.view.read_trees(scene, Some(window), IN_VIEW, Instant::now() + TREE_TIMEOUT).await.unwrap_or_default()
    }
}

impl CommandCheck for InnerFocus<'_> {
    /// Whether the focus has moved or a popup has opened since the last check.
    async fn must_wait(&mut self) -> bool {
        let has_moved = match &mut self.watch {
            Some(watch) => watch.has_new_events().await,
            None => false,
        };
        has_moved || self.compositor.last_scene().open_popups > self.popups_at_last_check
    }
}

impl InnerFocus<'_> {
    pub fn hears_app(&self) -> bool {
        self.watch.is_some()
    }

    /// Waits for keys that the app has acknowledged but put off, because somebody listens to it.
    pub async fn await_deferred_keys(&self, window: &Window) {
        if let Some(watch) = self.watch.as_ref().filter(|_| window.app_kind().quirks().defers_keys_for_listeners) {
            watch.await_deferred_keys().await;
        }
    }

    /// After keys that are meant to move the focus.
    pub async fn begin_line(&mut self) {
        if let Some(watch) = &mut self.watch {
            watch.moves().await;
            watch.forget();
        }
        self.popups = self.compositor.last_scene().open_popups;
        self.popups_at_last_check = self.popups;
        (self.was_away, self.is_in_doubt) = (false, false);
    }

    /// Before a line that ends with a Return, if more text follows that.
    pub async fn find_return_target(&mut self, input: &InputGuard<'_>, window: &Window) {
        if let (Some(watch), ReturnTarget::Unknown) = (&self.watch, &self.return_target) {
            let nodes = input.read_in_view(&self.compositor.last_scene(), window).await.nodes;
            let focused = nodes.into_iter().rfind(|node| node.is(State::Focused));
            self.return_target = ReturnTarget::of(focused.map(|node| node.handle), watch).await;
        }
    }

    /// After such a Return, which lies between `line` and `rest`. A further command may be meant for a button.
    pub async fn await_return_target(&mut self, input: &InputGuard<'_>, line: &str, rest: &str) -> Result<()> {
        let Some(watch) = &self.watch else { return Ok(()) };
        self.has_submitted = true;
        if self.return_target.await_ready(input, watch, line).await? || rest.starts_with(char::is_control) {
            return Ok(());
        }
        let scene = input.await_effect().await?.scene;
        let Some(window) = scene.focused() else { return Ok(()) };
        let nodes = input.read_in_view(&scene, window).await.nodes;
        match nodes.iter().any(|it| it.is(State::Focused) && it.is(State::Editable) && !it.is_disabled()) {
            true => Ok(()),
            false => Err(Code::NotFound.because(
                "The app disabled the field after a Return, and names no other that has the focus. Look before typing the rest.",
            )),
        }
    }

    pub async fn check(&mut self, input: &InputGuard<'_>, window: &Window, line: Line<'_>) -> Result<Finding> {
        if let Some(watch) = self.watch.as_ref().filter(|_| self.has_submitted) {
            self.doubt = self.return_target.check(watch, line.text).await?.or(self.doubt.take());
        }
        // In this order, the moves include those that came with any popup of the scene.
        let scene = input.await_new_popups(self.popups_at_last_check).await?;
        self.popups_at_last_check = scene.open_popups;
        let moves = match &mut self.watch {
            Some(watch) => watch.moves().await,
            None => FocusMoves::default(),
        };
        let has_popup = scene.open_popups > self.popups;
        let is_due = (moves.has_moved || has_popup) && !self.is_in_doubt && !line.text.is_empty();
        let Some(window) = scene.window(window.id).filter(|_| is_due) else { return Ok(Finding::Arrived) };

        let is_away = moves.has_left_field && !moves.has_returned;
        let awaits_focus = is_away && !has_popup && !self.was_away && !line.is_last;
        let (snapshot, fields) = self.read_until_shown(input, &scene, window, line.text, awaits_focus).await;
        let nodes = &snapshot.nodes;
        let focused = nodes.iter().rposition(|node| node.is(State::Focused));
        let is_menu = |node: &Node| matches!(node.role, Role::Menu | Role::MenuItem);
        let has_menu = has_popup && nodes.iter().any(|node| is_menu(node) && node.is_in_popup(&scene));
        let is_in_other_dialog = match self.watch.as_ref().zip(focused) {
            Some((watch, index)) => watch.is_in_other_dialog(&nodes[index].handle).await,
            None => false,
        };
        let is_held = fields.first().is_some_and(|field| holds(field, line.text));
        // Beside the field that holds the text, another control shows it only by chance.
        let is_in_place = focused.is_some_and(|index| shows(&nodes[index], line.text)) && !(is_away && is_held);
        let is_taken = focused.is_some_and(|index| {
            let node = &nodes[index];
            let is_in_dialog = is_in_other_dialog || is_in_modal_dialog(&snapshot, window, index);
            let is_apart = is_menu(node) || node.is_in_popup(&scene) || is_in_dialog;
            is_apart && node.role != Role::Item && !is_in_place
        });
        let was_away = std::mem::replace(&mut self.was_away, true);

        if is_held {
            if is_in_place && !has_popup {
                self.watch.iter_mut().for_each(FocusWatch::forget);
                self.was_away = false;
            }
            if has_popup
                && line.precedes_command
                && !nodes.iter().any(|it| it.role.is_choice() && it.is_in_popup(&scene))
            {
                if has_unlisted_menu(&scene, window, focused.map(|field| &nodes[field])) {
                    return Ok(Finding::NextWouldStray);
                }
                self.doubt =
                    Some("A popup opened while the text was typed, and may have taken the key after it.".into());
            }
            if is_away && !has_popup && line.precedes_command && focused.is_none_or(|it| nodes[it].is(State::Editable))
            {
                self.doubt = Some("The focus left the field after its text, and before the key after that.".into());
            }
            let is_cut_off = !line.is_last && (has_menu || is_taken && moves.has_left_field);
            return Ok(if is_cut_off { Finding::NextWouldStray } else { Finding::Arrived });
        }
        let has_stopped = fields.iter().any(|field| ends_early(field, line.text, line.earlier));
        let is_in_field = focused.is_some_and(|index| nodes[index].is(State::Editable));
        // The last key may open a dialog that hides the field, or lead to another page.
        let is_one_key = line.text.get(line.earlier..).is_some_and(|batch| batch.chars().nth(1).is_none());
        let may_be_effect = line.is_last && is_one_key && !was_away && !has_stopped;
        let is_lost = moves.has_left_field && (is_taken || moves.has_returned || !is_in_field);
        let is_split = !is_taken && !has_popup && is_held_by(&fields, line.text);
        let is_under_menu = fields.is_empty() && has_unlisted_menu(&scene, window, None);
        if is_lost && !may_be_effect && !is_split || has_popup && (has_stopped || is_under_menu) {
            return Ok(Finding::Strayed);
        }
        self.is_in_doubt = moves.has_left_field || moves.has_vanished || has_popup;
        if self.is_in_doubt {
            let event = if has_popup { "A popup opened" } else { "The focus moved" };
            let name = name_of(window);
            self.doubt = Some(format!("{event} while the text was typed, and no control of {name} shows all of it."));
        }
        self.was_away = self.is_in_doubt;
        self.watch.iter_mut().for_each(FocusWatch::forget);
        Ok(Finding::Arrived)
    }

    /// Also returns the texts of the fields that may have got the keys, first the one that they were meant for. Any other
    /// may hold the same text by chance.
    async fn read_until_shown(
        &self,
        input: &InputGuard<'_>,
        scene: &Scene,
        window: &Window,
        text: &str,
        awaits_focus: bool,
    ) -> (Snapshot, Vec<String>) {
        let lags = window.app_kind().quirks().acknowledges_keys_early;
        let deadline = Instant::now() + VALUE_TIMEOUT;
        loop {
            let snapshot = input.read_in_view(scene, window).await;
            let focused = snapshot.nodes.iter().rfind(|node| node.is(State::Focused));
            let mut fields = match &self.watch {
                Some(watch) => watch.texts(focused.map(|node| &node.handle)).await,
                None => Vec::new(),
            };
            if fields.is_empty() {
                fields.extend(
                    snapshot.nodes.iter().filter(|it| it.is(State::Editable)).filter_map(|it| it.value.clone()),
                );
                fields.sort_by_key(|field| !holds(field, text));
            }
            let is_early = lags && !is_held_by(&fields, text) || awaits_focus && focused.is_none();
            if !is_early || Instant::now() >= deadline {
                return (snapshot, fields);
            }
            sleep(VALUE_INTERVAL).await;
        }
    }
}

impl Finding {
    pub fn into_result(self, window: &Window) -> Result<()> {
        if self == Self::Arrived {
            return Ok(());
        }
        Err(Code::NotFound.because(format!(
            "A dialog, a menu or another control inside {} took the focus while the text was typed. Look before typing \
             the rest.",
            name_of(window)
        )))
    }
}

fn shows(node: &Node, text: &str) -> bool {
    node.value.as_ref().is_some_and(|value| holds(value, text))
}

fn is_in_modal_dialog(snapshot: &Snapshot, window: &Window, index: usize) -> bool {
    snapshot.inner_dialogs.get(&window.id).is_some_and(|&dialog| {
        let between = snapshot.nodes.get(dialog + 1..=index);
        index == dialog || between.is_some_and(|it| it.iter().all(|node| node.depth > snapshot.nodes[dialog].depth))
    })
}
