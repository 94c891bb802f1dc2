//! Choosing an item of a combo box as a user does, where its toolkit has no way to.

use std::collections::HashSet;
use std::time::Duration;

use diorama_accessibility::{Extent, Handle, Node, Role, Scope, State, TREE_POLL_INTERVAL};
use diorama_compositor::{Cursor, Scene, Window};
use diorama_error::{Code, Error, Result, shorten};
use tokio::time::Instant;

use super::controls::End;
use super::drawn_field::drawn_choice;
use super::typing::Dialogs;
use super::{InputGuard, PRESS};
use crate::capture::Capture;

/// How long a drop-down list may take to open.
const LIST_TIMEOUT: Duration = Duration::from_secs(5);
/// Less than a page of a list.
const STEP_NOTCHES: i32 = 4;
const MAX_LISTED_CHARACTERS: usize = 1500;

/// What was in view before a list opened.
pub(super) struct Closed {
    screen: Capture,
    controls: HashSet<Handle>,
}

/// A list that has been opened. One that is drawn inside its window is known by not having been there before.
#[derive(Clone, Copy)]
struct List<'a> {
    window: &'a Window,
    controls_before: Option<&'a HashSet<Handle>>,
}

impl InputGuard<'_> {
    /// Opens the list and clicks the choice, or closes the list again.
    pub(super) async fn choose(
        &self,
        combo: &Node,
        window: &Window,
        choice: &str,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let mut before = None;
        if !combo.is(State::Expanded) {
            let screen = self.view.capture(Cursor::Hidden).await?;
            let nodes = self.view.snapshot(&self.display.scene().await?, Some(window)).await?.nodes;
            before = Some(Closed { screen, controls: nodes.into_iter().map(|node| node.handle).collect() });
            self.open_list(combo, doubts).await?;
        }
        self.choose_from_list(window, choice, before, doubts).await
    }

    /// For the box that edits a cell. No tree lists it or its choices, so it is opened by its key and read by OCR.
    pub(super) async fn choose_in_focused_box(&self, choice: &str, doubts: &mut Vec<String>) -> Result<bool> {
        let before = self.view.capture(Cursor::Hidden).await?;
        let popups = self.display.scene().await?.open_popups;
        self.tap("F4").await?;
        self.await_effect().await?;
        if !self.await_new_popups(popups).await?.has_popup() {
            return Ok(false);
        }
        self.click_drawn_choice(choice, before, doubts).await.map(|()| true)
    }

    pub(super) async fn click_drawn_choice(
        &self,
        choice: &str,
        before: Capture,
        doubts: &mut Vec<String>,
    ) -> Result<()> {
        let item = drawn_choice(choice, None, before);
        self.scroll_list_to(&item).await?;
        let (place, item) = self.find_drawn_choice(&item).await?;
        doubts.extend(self.click(&place, item).await?.doubt(self.view).await?);
        Ok(())
    }

    /// A box that can be typed into opens only at its arrow. The key comes last, as the app may have its own use for it.
    async fn open_list(&self, combo: &Node, doubts: &mut Vec<String>) -> Result<()> {
        if !combo.is(State::Editable) {
            return self.click_control(combo, doubts).await;
        }
        self.click_end(combo, End::Right, doubts).await?;
        let has_popup = self.await_effect().await?.scene.has_popup();
        if !(has_popup || self.view.reread(combo.clone()).await?.is(State::Expanded)) {
            self.tap("alt+Down").await?;
        }
        Ok(())
    }

    /// For a box that can be typed into. An app acts on a choice at once, but often on a typed text only at Return.
    pub(super) async fn choose_or_type(
        &self,
        combo: &Node,
        window: &Window,
        text: &str,
        dialogs: Dialogs,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        if self.display.accessibility.lists_choice(&self.display.processes, combo, text).await {
            match self.choose(combo, window, text, doubts).await {
                // Of a very long list, only the rows in view are read.
                Err(error) if error.code == Code::InvalidArgument => {}
                Ok(false) => {}
                outcome => return outcome,
            }
        }
        self.click_control(combo, doubts).await?;
        self.await_effect().await?;
        let before = self.view.reread(combo.clone()).await?;
        doubts.extend(self.replace_text(&["ctrl+a"], text, dialogs).await?);
        let has_completions = self.await_effect().await?.scene.has_popup();
        let after = self.view.reread(before.clone()).await?;
        let has_lost_focus = before.is(State::Focused) && !after.is(State::Focused) && !has_completions;
        if has_lost_focus && after.value.as_deref() != Some(text) {
            return Err(Code::InvalidArgument.because(format!(
                "The app moved the focus out of the {combo} during the text, so some keys may have gone to another \
                 control. Give one of its choices, exactly as it is written."
            )));
        }
        Ok(true)
    }

    /// Moves to the item with the arrow keys, and presses Enter if the app says that it has the focus.
    async fn choose_by_keys(&self, window: &Window, items: &[Node], wanted: &Node) -> Result<bool> {
        let enabled = || items.iter().filter(|item| item.role == Role::MenuItem && !item.is_disabled());
        let from = enabled().position(|item| item.is(State::Focused)).unwrap_or_default();
        let to = enabled().position(|item| item.handle == wanted.handle).unwrap_or_default();
        for _ in 0..from.abs_diff(to) {
            self.tap(if to > from { "Down" } else { "Up" }).await?;
        }
        self.acknowledged().await?;
        let mut watch = self.view.watch_until(Instant::now() + LIST_TIMEOUT);
        loop {
            let nodes = self.read_all(window).await?.1;
            let has_focus = nodes.iter().any(|node| node.handle == wanted.handle && node.is(State::Focused));
            if has_focus || !watch.changed_or_after(TREE_POLL_INTERVAL).await? {
                return self.tap(if has_focus { "Return" } else { "Escape" }).await.map(|_| has_focus);
            }
        }
    }

    pub(super) async fn read_all(&self, window: &Window) -> Result<(Scene, Vec<Node>)> {
        let scene = self.display.scene().await?;
        let scope = Scope { extent: Extent::WithScrolledAway, is_required: true, skips_sheets: true };
        let nodes = self.view.read_trees(&scene, Some(window), scope, self.view.tree_deadline()).await?.nodes;
        Ok((scene, nodes))
    }

    pub(super) async fn choose_from_list(
        &self,
        window: &Window,
        choice: &str,
        before: Option<Closed>,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let (screen, controls) = before.map(|it| (it.screen, it.controls)).unzip();
        let list = List { window, controls_before: controls.as_ref() };
        let mut items = self.await_choices(list).await?;
        let is_unlisted = items.iter().all(|item| item.name.is_empty()) && self.display.scene().await?.has_popup();
        if let Some(before) = screen.filter(|_| is_unlisted) {
            return self.click_drawn_choice(choice, before, doubts).await.map(|()| true);
        }
        let quirks = window.app_kind().quirks();
        let mut known = items.clone();
        if quirks.omits_scrolled_choices {
            self.scroll_to_choice(list, choice, &mut items, &mut known).await?;
            if let Some(name) = named(&known, choice).map(|item| item.name.clone()) {
                self.scroll_to_choice(list, &name, &mut items, &mut known).await?;
            }
        }
        let has_stale_rects = quirks.misplaces_drop_downs
            && items.iter().any(|item| item.role == Role::MenuItem && item.scrolled_out_of.is_some());
        match named(&known, choice).and_then(|item| named(&items, &item.name)) {
            Some(item) if has_stale_rects => self.choose_by_keys(window, &items, item).await,
            Some(item) => {
                let outcome = self.click_control(item, doubts).await;
                // A list that stayed open would take the caller's next click.
                if outcome.is_err() && self.display.compositor.last_scene().has_popup() {
                    self.close_list(&items).await.ok();
                }
                outcome.map(|()| true)
            }
            None => {
                self.close_list(&items).await?;
                if known.is_empty() { Ok(false) } else { Err(no_such_choice(&known)) }
            }
        }
    }

    async fn close_list(&self, items: &[Node]) -> Result<()> {
        // With no list open, the key would close the dialog.
        if !items.is_empty() {
            self.escape().await?;
        }
        self.display.compositor.dismiss_menus();
        Ok(())
    }

    /// The list may slide into place, so two snapshots must agree. Empty if none has opened, or it lists nothing.
    async fn await_choices(&self, List { window, controls_before }: List<'_>) -> Result<Vec<Node>> {
        let deadline = Instant::now() + LIST_TIMEOUT;
        let mut watch = self.view.watch_until(deadline);
        let mut earlier = None;
        loop {
            let (scene, nodes) = self.read_all(window).await?;
            let items = choices(&nodes, &scene, controls_before);
            let is_open = !items.is_empty() || scene.has_popup() && window.app_kind().quirks().may_omit_choices;
            let places: Option<Vec<_>> = is_open.then(|| items.iter().map(|item| item.rect).collect());
            if is_open && places == earlier || Instant::now() >= deadline {
                return Ok(items.into_iter().cloned().collect());
            }
            watch.changed_or_after(if is_open { PRESS } else { TREE_POLL_INTERVAL }).await?;
            earlier = places;
        }
    }

    /// Turns the wheel down and then up, until `items` has that choice. `known` gathers all that have been listed.
    async fn scroll_to_choice(
        &self,
        list: List<'_>,
        choice: &str,
        items: &mut Vec<Node>,
        known: &mut Vec<Node>,
    ) -> Result<()> {
        let places = |items: &[Node]| items.iter().map(|item| (item.name.clone(), item.rect)).collect::<Vec<_>>();
        let Some(middle) = items.get(items.len() / 2).filter(|item| item.scrolled_out_of.is_none()) else {
            return Ok(());
        };
        let point = middle.rect.center();
        for notches in [STEP_NOTCHES, -STEP_NOTCHES] {
            loop {
                if items.iter().any(|item| is_named(item, choice)) {
                    return Ok(());
                }
                if Instant::now() >= self.view.timeout.deadline() {
                    self.close_list(items).await?;
                    let waited = self.view.timeout.millis();
                    return Err(Code::NotFound.because(format!(
                        "Scrolled the list for {waited} ms, and did not come to that choice. Allow a longer `timeout_ms`."
                    )));
                }
                self.move_to_scroll(point).await?;
                self.scroll(0, notches).await?;
                self.await_effect().await?;
                let earlier = std::mem::replace(items, self.await_choices(list).await?);
                if items.is_empty() {
                    return Ok(());
                }
                let is_new = |item: &&Node| known.iter().all(|other| other.name != item.name);
                known.extend(items.iter().filter(is_new).cloned().collect::<Vec<_>>());
                if places(&earlier) == places(items) {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn is_named(item: &Node, choice: &str) -> bool {
    item.name.to_lowercase() == choice.to_lowercase()
}

/// The item that is meant, unless it is disabled.
pub(super) fn named<'a>(items: &'a [Node], choice: &str) -> Option<&'a Node> {
    let mut items: Vec<_> = items.iter().collect();
    items.sort_by_key(|item| item.is_disabled());
    let names: Vec<_> = items.iter().map(|item| item.name.as_str()).collect();
    Some(items[Node::choice_among(&names, choice)?]).filter(|item| !item.is_disabled())
}

pub(super) fn no_such_choice(items: &[Node]) -> Error {
    let name = |item: &Node| format!("{:?}{}", item.name, if item.is_disabled() { " (disabled)" } else { "" });
    let names = shorten(&items.iter().map(name).collect::<Vec<_>>().join(", "), MAX_LISTED_CHARACTERS);
    Code::InvalidArgument
        .because(format!("The list did not take that value, which is none of the choices that it exposes: {names}."))
}

/// The items of the open list: those in a popup, or else those of a list that has appeared inside the window.
fn choices<'a>(nodes: &'a [Node], scene: &Scene, before: Option<&HashSet<Handle>>) -> Vec<&'a Node> {
    let is_in_popup = |item: &&Node| {
        let rect = item.scrolled_out_of.unwrap_or(item.rect);
        item.role.is_choice() && Node { rect, ..Node::clone(item) }.is_in_popup(scene)
    };
    if nodes.iter().any(|item| is_in_popup(&item)) {
        return nodes.iter().filter(is_in_popup).collect();
    }
    let is_new_list = |(_, node): &(usize, &Node)| {
        matches!(node.role, Role::List | Role::Menu)
            && node.scrolled_out_of.is_none()
            && before.is_some_and(|before| !before.contains(&node.handle))
    };
    let inside = |(index, list): (usize, &'a Node)| nodes[index + 1..].iter().take_while(|it| it.depth > list.depth);
    nodes.iter().enumerate().filter(is_new_list).flat_map(inside).filter(|item| item.role.is_choice()).collect()
}
