//! Setting a field, a drop-down or a check box that only the pixels show, and reading it back.

use std::time::Duration;

use diorama_accessibility::Node;
use diorama_compositor::{Button, Cursor, Press, Scene, Selection};
use diorama_error::{Code, Result};
use diorama_geometry::{Point, Rect};
use diorama_vision::{Fit, Match, Tick, differences, is_blank, same_ink, shows_new_selection, tick_in};
use tokio::time::Instant;

use super::InputGuard;
use super::controls::can_type;
use super::typing::Dialogs;
use crate::capture::Capture;
use crate::locator::{Intent, Locator, MenuLevel, Place, Purpose, Push, Reached, Selector, Target};

/// A taller field, at scale 1, may have more lines than the one that is selected.
const MAX_LINE_HEIGHT: f64 = 40.0;
const MAX_CARET_WIDTH: u32 = 4;
/// How long an app may take to offer what has been selected. No event tells that it has.
const SELECTION_TIMEOUT: Duration = Duration::from_millis(500);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// In Tk, ctrl+a goes to the start of the line.
const SELECT_LINE: [&str; 2] = ["End", "shift+Home"];

impl InputGuard<'_> {
    /// Replaces the line in a field, or chooses it from the list that the field opens. A secret is not read back.
    pub async fn set_drawn_field(&self, place: &Place, target: Target, text: &str, is_secret: bool) -> Result<Reached> {
        let (Some(field), Place::Locator(locator, _), true) = (&target.element, place, can_type(text)) else {
            return Err(Code::InvalidArgument.because("Without a control only one short line can be set. Use type."));
        };
        let is_spin_row = target.window.as_ref().is_some_and(|it| it.app_kind().quirks().omits_spin_rows);
        let (field, is_greyed_out, lang) = (field.found.rect, field.found.faint, locator.lang.as_deref());
        let before = self.view.capture(Cursor::Hidden).await?;
        let item = drawn_choice(text, lang, before.clone());
        let (mut reached, is_chosen) = self.click_or_choose((place, target), field, &item, &before).await?;
        if !is_chosen {
            // The keys would go to whatever has the focus.
            if is_greyed_out && is_blank(&self.await_effect().await?.image, field) {
                let message = "The field looks disabled, and showed no caret when it was clicked. Nothing was typed.";
                return Err(Code::InvalidArgument.because(message));
            }
            reached.doubts.extend(self.replace_text(&SELECT_LINE, text, Dialogs::Unchecked).await?);
            // A spin box takes the number, and limits it, only as the focus leaves.
            if is_spin_row {
                self.tap("Tab").await?;
            }
        }
        let after = self.await_effect().await?.image;
        if !(is_chosen || is_secret || text.trim().is_empty())
            && is_blank(&before.image, field)
            && is_blank(&after, field)
        {
            let message =
                "The field is still empty. It may be disabled, and the keys may have gone to another control.";
            return Err(Code::InvalidArgument.because(message));
        }
        let holds = !is_secret
            && (self.view.shows_text(field, text, lang).await?
                || !(is_chosen || is_spin_row) && reached.doubts.is_empty() && self.selects(field, text).await?);
        reached.has_reacted = holds && !same_ink(&before.image, &after, field);
        if !holds && reached.doubts.is_empty() {
            let how = if is_chosen { "chosen" } else { "typed" };
            let read = if is_secret { String::new() } else { self.view.text_on_screen(field, lang).await? };
            let shown = if read.is_empty() { read } else { format!(" The field seems to show {read:?}.") };
            reached.doubts.push(format!("The text was {how}, but could not be read back.{shown}"));
        }
        Ok(reached)
    }

    /// Clicks a check box or its label, and fails if the box then plainly shows the other state.
    pub async fn set_drawn_tick(&self, place: &Place, target: Target, wanted: bool) -> Result<Reached> {
        let before = self.view.pixels().await?;
        let mut reached = self.click(place, target).await?;
        let mut image = self.await_effect().await?.image;
        let tick_box = reached.target.element.as_ref().and_then(|element| element.tick_box);
        // In a table, the first click may only select the row.
        let has_only_selected = |tick_box: Rect| {
            let beside = tick_box.moved_by(3 * tick_box.width as i32, 0).center();
            tick_in(&image, tick_box).is_some_and(|now| (now != Tick::Blank) != wanted)
                && shows_new_selection(&before, &image, beside)
        };
        if tick_box.is_some_and(has_only_selected) {
            reached.doubts.extend(self.click(place, reached.target.clone()).await?.doubts);
            image = self.await_effect().await?.image;
        }
        match tick_box.and_then(|tick_box| tick_in(&image, tick_box)) {
            Some(now) if (now != Tick::Blank) == wanted => reached.has_reacted = true,
            Some(_) => {
                let message = "The box was clicked, and looks as before. It may be disabled, or a radio button.";
                return Err(Code::InvalidArgument.because(message));
            }
            None => reached.doubts.push("The box was clicked, but its state could not be read back.".to_owned()),
        }
        Ok(reached)
    }

    /// Clicks a field and, if that opens a list, the item. Returns whether it did.
    async fn click_or_choose(
        &self,
        (place, target): (&Place, Target),
        field: Rect,
        item: &Locator,
        before: &Capture,
    ) -> Result<(Reached, bool)> {
        let had_popup = before.scene.as_ref().is_some_and(Scene::has_popup);
        let push = Push { button: Button::Left, keys: Vec::new() };
        let mut reached = place.reach_with(self.view, target, Some(&push), self).await?;
        // Tk's option menu opens under the pointer, and the release chooses the item that is there.
        let scene = self.await_effect().await?.scene;
        let is_under_pointer = !had_popup && scene.is_in_popup(scene.pointer);
        if is_under_pointer {
            self.move_onto(&self.find_drawn_choice(item).await?.1).await?;
            self.await_effect().await?;
        }
        self.button(Button::Left, Press::Up).await?;
        // Other lists ignore the release of the press that has opened them.
        let after = Capture::from(self.await_effect().await?);
        let has_list = !had_popup && after.scene.as_ref().is_some_and(Scene::has_popup);
        let listed = match has_list {
            true => {
                // Tk's menus take a notch for a click.
                if !after.scene.as_ref().is_some_and(|scene| scene.has_open_menu) {
                    self.scroll_list_to(item).await?;
                }
                Some(self.find_drawn_choice(item).await?)
            }
            false if is_under_pointer => None,
            false => self.item_in_window(item, field, before, &after).await?,
        };
        if let Some((place, item)) = &listed {
            reached.doubts.extend(self.click(place, item.clone()).await?.doubts);
        }
        Ok((reached, is_under_pointer || listed.is_some()))
    }

    /// Unless the item shows in the list that has opened, turns the wheel there, down and then up, until it does.
    pub(super) async fn scroll_list_to(&self, item: &Locator) -> Result<()> {
        let scene = self.display.scene().await?;
        let Some(list) = scene.popups().next() else { return Ok(()) };
        let owner = list.window.and_then(|id| scene.window(id));
        if owner.is_none_or(|it| it.app_kind().quirks().may_choose_by_wheel) {
            return Ok(());
        }
        let search = item.search(self.view.without_waiting(), Purpose::Action).await?;
        if search.matches().iter().any(|it| is_whole_choice(&it.found)) {
            return Ok(());
        }
        self.move_to_scroll(list.rect.center()).await?;
        for direction in [1, -1] {
            // Once it has closed, the wheel would change what lies beneath.
            if !self.display.scene().await?.popups().any(|popup| popup == list) {
                break;
            }
            let way = (Some(list.rect), Point::new(0, direction));
            match self.scroll_to_match(item, way, self.view.timeout.deadline(), is_whole_choice).await {
                Err(error) if error.code == Code::NotFound => {}
                outcome => return outcome.map(drop),
            }
        }
        Ok(())
    }

    /// Closes the list again if the item is not there.
    pub(super) async fn find_drawn_choice(&self, item: &Locator) -> Result<(Place, Target)> {
        let context = "The field is a drop-down, and that text was sought in its list.";
        let (place, mut target) = self.find_item(item.clone(), 1, context).await?;
        if let Some(choice) = target.element.as_mut().filter(|it| !is_whole_choice(&it.found)) {
            choice.doubts.push(format!("The choice {:?} only starts with that text.", choice.found.line));
        }
        Ok((place, target))
    }

    /// The item of a list that a game or Swing has drawn inside the window, right below the field or above it.
    async fn item_in_window(
        &self,
        item: &Locator,
        field: Rect,
        before: &Capture,
        after: &Capture,
    ) -> Result<Option<(Place, Target)>> {
        let hangs = |change: &Rect| {
            change.height > field.height && change.intersection(field.grown_by(field.height / 2)).is_some()
        };
        let Some(list) = differences(&before.image, &after.image).into_iter().find(hangs) else { return Ok(None) };
        let search = item.search(self.view.without_waiting(), Purpose::Action).await?;
        let [only] = search.matches() else { return Ok(None) };
        let (point, rect) = (only.found.point(), only.found.rect);
        let is_in_line = rect.x < field.right() && field.x < rect.right();
        if !(only.found.fit == Fit::Whole && list.contains(point) && is_in_line && !field.contains(point)) {
            return Ok(None);
        }
        let place = item.clone().to(Intent::Press);
        let target = place.resolve(self.view).await?;
        Ok(Some((place, target)))
    }

    /// Whether selecting the line of the focused field offers just this text, as X11 toolkits do.
    async fn selects(&self, field: Rect, text: &str) -> Result<bool> {
        let (display, compositor) = (self.display, &self.display.compositor);
        if text.is_empty() || f64::from(field.height) > MAX_LINE_HEIGHT * compositor.last_scene().scale.factor() {
            return Ok(false);
        }
        display.request(compositor.set_selection(Selection::Primary, String::new())).await?;
        let before = self.view.pixels().await?;
        for combo in SELECT_LINE {
            self.tap(combo).await?;
        }
        // The focus may be in another field, if this one is disabled.
        let changes = differences(&before, &self.await_effect().await?.image);
        let is_highlighted =
            changes.iter().filter_map(|it| it.intersection(field)).any(|it| it.width > MAX_CARET_WIDTH);
        let mut watch = self.view.watch_until(Instant::now() + SELECTION_TIMEOUT);
        let selected = loop {
            let offered = display.request(compositor.selection(Selection::Primary)).await.ok().flatten();
            if offered.as_ref().is_some_and(|it| !it.is_empty()) || !watch.changed_or_after(POLL_INTERVAL).await? {
                break offered;
            }
        };
        self.tap("End").await?;
        Ok(is_highlighted && selected.as_deref() == Some(text))
    }
}

fn is_whole_choice(found: &Match) -> bool {
    found.fit == Fit::Whole || Node::adds_remark(&found.line, &found.text)
}

/// The item with this text, in a list that has opened since `before`.
pub(super) fn drawn_choice(text: &str, lang: Option<&str>, before: Capture) -> Locator {
    let item = Locator::new(Selector::Text([text.to_owned()].into()), None);
    item.narrowed(&Default::default(), lang).in_menu(MenuLevel::OpenedSince(before))
}
