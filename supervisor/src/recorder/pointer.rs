//! Steps from the pointer: clicks, menu paths, drags and scrolls.

use std::sync::Arc;

use diorama_accessibility::{Action, Role, State};
use diorama_compositor::{Button, Scene};
use diorama_display::{Observation, Pointed, Precision};
use diorama_geometry::Point;
use diorama_vision::{Query, QueryOptions};
use serde_json::{Value, json};

use super::gesture::Pressed;
use super::menus::MenuChain;
use super::naming::{Naming, object};
use super::route::bends;
use super::writer::{AboutStep, Writer};
use crate::properties::{Capability, Object};

/// The most that `click` and `scroll` take.
const MAX_CLICKS: u64 = 100;
const MAX_NOTCHES: i64 = 1000;
/// A longer text that only the pixels show is selected by a drag, and not moved.
const MAX_DRAGGED_WORDS: usize = 4;

impl Writer {
    fn screen(&self) -> Option<(Arc<Observation>, Scene)> {
        let seen = self.seen.clone()?;
        seen.capture.scene.clone().map(|scene| (seen, scene))
    }

    /// The locator of what is pointed at, if `is_enough` agrees, or else the position.
    fn place(
        &self,
        pointed: Option<&Pointed>,
        point: Point,
        scene: &Scene,
        is_enough: impl Fn(&Pointed) -> bool,
    ) -> Object {
        let naming = Naming::new(&self.viewer, &scene.windows);
        let Some(pointed) = pointed else { return object(json!(point)) };
        let locator = naming.locator(pointed).filter(|_| is_enough(pointed));
        locator.unwrap_or_else(|| naming.position(&pointed.window, point))
    }

    pub(super) async fn write_click(&mut self, press: &Pressed, menus: Option<MenuChain>) {
        let Some((seen, scene)) = self.screen() else { return };
        let pointed = seen.pointed_at(self.viewer.view(), press.point);
        let is_plain = press.button == Button::Left && press.modifiers.is_empty();
        if let Some(pointed) = pointed.as_ref().filter(|_| is_plain && scene.is_on_close_button(press.point)) {
            let window = Naming::new(&self.viewer, &scene.windows).window(&pointed.window);
            return self.push(Capability::CloseWindow, object(json!({"window": window})), &scene, Some(press.point));
        }
        match (&menus, &pointed) {
            (Some(chain), Some(item)) if is_plain && self.extend_menu_path(&seen, chain, item, press.point) => return,
            (Some(chain), _) => self.click_hovered_parents(&seen, &scene, chain),
            (None, _) => self.clicked_items.clear(),
        }
        if let Some(row) = pointed.as_ref().filter(|_| is_plain)
            && let Some(change) = self.change_of_row(row).await
        {
            let arguments = self.place(Some(row), press.point, &scene, |_| true).into_iter().chain(change).collect();
            return self.push(Capability::OperateControl, arguments, &scene, Some(press.point));
        }
        let place = self.place(pointed.as_ref(), press.point, &scene, |it| it.precision != Precision::Point);
        self.scroll_until_shown(&place);
        self.push(Capability::Click, with_button(place, press), &scene, Some(press.point));

        let Some(pointed) = pointed.filter(|it| it.locator.is_some()) else { return };
        let is_title = pointed.control.as_ref().is_none_or(|node| matches!(node.role, Role::Menu | Role::MenuItem));
        self.about_last = match pointed.precision {
            _ if menus.is_some() => {
                self.clicked_items.push(pointed.rect);
                AboutStep::Nothing
            }
            Precision::Anywhere if is_plain && is_title => AboutStep::OpenedMenu(None),
            Precision::EndOfText if is_plain => AboutStep::PlacedCaret(None),
            Precision::InsideText | Precision::EndOfText => AboutStep::PlacedCaret(Some(with_button(
                self.place(Some(&pointed), press.point, &scene, |_| false),
                press,
            ))),
            _ => AboutStep::Nothing,
        };
    }

    /// No locator picks the tick box or the expander of a row, so the step says what clicking that has done.
    async fn change_of_row(&self, row: &Pointed) -> Option<Object> {
        let is_part = row.precision == Precision::Point && row.locator.is_some();
        let before = row.control.as_ref().filter(|node| is_part && node.role == Role::Item)?;
        let after = self.viewer.view().reread(before.clone()).await.ok()?;
        let changed = |state| after.has(state).filter(|now| before.has(state) == Some(!now));
        let expanded =
            changed(State::Expanded).map(|is| json!({"action": if is { Action::Expand } else { Action::Collapse }}));
        changed(State::Checked).map(|is| json!({"value": is.to_string()})).or(expanded).map(object)
    }

    /// Makes the click that opened the menu a path to this item. False if it was not opened from a title.
    fn extend_menu_path(&mut self, seen: &Observation, chain: &MenuChain, item: &Pointed, point: Point) -> bool {
        if !matches!(self.about_last, AboutStep::OpenedMenu(root) if root.is_none_or(|root| root == chain.root)) {
            return false;
        }
        let name_at = |point: &Point| seen.pointed_at(self.viewer.view(), *point)?.text;
        let by_pointer = || {
            let title = chain.title.filter(|title| !chain.root.contains(*title))?;
            std::iter::once(&title).chain(&chain.parents).map(name_at).collect()
        };
        let above: Option<Vec<_>> = Some(seen.menus_above(point)).filter(|names| !names.is_empty()).or_else(by_pointer);
        let (Some(mut path), Some(name)) = (above, item.text.clone()) else { return false };
        path.push(name);
        let menu = if path.iter().any(|name| name.contains('>')) { json!(path) } else { json!(path.join(" > ")) };
        let is_extended = self.edit_last(Capability::Click, |step| {
            let window = step.arguments.shift_remove_entry("window");
            step.arguments = std::iter::once(("menu".to_owned(), menu)).chain(window).collect();
            step.point = Some(point);
            true
        });
        self.about_last = AboutStep::OpenedMenu(Some(chain.root));
        is_extended
    }

    /// A replay has to open the submenus that the person opened by hovering.
    fn click_hovered_parents(&mut self, seen: &Observation, scene: &Scene, chain: &MenuChain) {
        for &point in &chain.parents {
            let parent = seen.pointed_at(self.viewer.view(), point);
            if let Some(parent) =
                parent.filter(|it| !self.clicked_items.iter().any(|rect| rect.contains(it.rect.center())))
            {
                self.push(Capability::Click, self.place(Some(&parent), point, scene, |_| true), scene, Some(point));
                self.clicked_items.push(parent.rect);
            }
        }
    }

    /// The second or third click of a double or triple click.
    pub(super) fn write_further_click(&mut self, press: &Pressed) {
        let Some((seen, scene)) = self.screen() else { return };
        let pointed = seen.pointed_at(self.viewer.view(), press.point);
        let mut count = 1;
        self.edit_last(Capability::Click, |step| {
            count += step.arguments.get("count").and_then(Value::as_u64).unwrap_or(1);
            false
        });
        // Two clicks select the word under the pointer, and three a line, which in a small field is all of it.
        let is_enough = |it: &Pointed| match it.precision {
            Precision::Anywhere => {
                it.control.is_some() || count > 2 || it.text.as_ref().is_none_or(|text| !text.contains(' '))
            }
            Precision::EndOfText | Precision::InsideText => count > 2 && it.rect.width > 3 * it.rect.height,
            Precision::Point => false,
        };
        let mut arguments = with_button(self.place(pointed.as_ref(), press.point, &scene, is_enough), press);
        arguments.insert("count".into(), count.min(MAX_CLICKS).into());
        self.about_last = AboutStep::Nothing;
        self.edit_last(Capability::Click, |step| {
            let is_path = step.arguments.contains_key("menu");
            if !is_path {
                step.arguments = arguments;
            }
            !is_path
        });
    }

    pub(super) async fn write_drag(&mut self, press: &Pressed, route: &[Point]) {
        let (Some((seen, scene)), Some(&end)) = (self.screen(), route.last()) else { return };
        let view = self.viewer.view();
        let (start, target) = (seen.pointed_at(view, press.point), seen.pointed_at(view, end));
        let is_pressed =
            |it: &Pointed| it.control.as_ref().is_some_and(|node| node.role.is_pressable()) && it.rect.contains(end);
        if start.as_ref().is_some_and(is_pressed) {
            return self.write_click(press, None).await;
        }
        let is_thing = |it: &Pointed| match &it.control {
            Some(node) => {
                it.precision == Precision::Anywhere && (node.role.is_drawn_with_name() || node.role == Role::Image)
            }
            None => {
                it.precision == Precision::Anywhere
                    && it.text.as_ref().is_some_and(|text| text.split(' ').count() <= MAX_DRAGGED_WORDS)
            }
        };
        let ends = start
            .as_ref()
            .zip(target.as_ref())
            .filter(|(from, to)| is_thing(from) && is_thing(to) && from.rect != to.rect);
        let by_text = ends.filter(|(from, _)| from.locator.is_some()).and_then(|(_, to)| {
            let mut locator = object(json!(seen.text_at(view, to.rect.center(), to.text.as_ref()?)?));
            let named = ["text", "nth"]
                .into_iter()
                .filter_map(|name| Some((format!("to_{name}"), locator.shift_remove(name)?)));
            let named: Object = named.collect();
            locator.is_empty().then_some(named)
        });
        let mut arguments = self.place(start.as_ref(), press.point, &scene, |_| by_text.is_some());
        let origin = start.as_ref().map(|it| it.window.rect.origin()).unwrap_or_default();
        let relative = |point: Point| Point::new(point.x - origin.x, point.y - origin.y);
        let via: Vec<_> = bends(route).into_iter().map(relative).filter(|_| by_text.is_none()).collect();
        arguments.extend(by_text.unwrap_or_else(|| object(json!({"to_x": relative(end).x, "to_y": relative(end).y}))));
        arguments.extend((!via.is_empty()).then(|| ("via".to_owned(), json!(via))));
        self.push(Capability::Drag, with_button(arguments, press), &scene, Some(press.point));
    }

    pub(super) fn write_scroll(&mut self, point: Point, notches: Point, modifiers: &[String], is_new: bool) {
        let amounts = [("dx", i64::from(notches.x)), ("dy", i64::from(notches.y))];
        let joins = !is_new
            && self.edit_last(Capability::Scroll, |step| {
                let so_far = |name: &str| step.arguments.get(name).and_then(Value::as_i64).unwrap_or(0);
                let sums = amounts.map(|(name, more)| (name, so_far(name) + more));
                // Turning back does not undo the notches that went past the end of the content.
                let goes_on = amounts.iter().all(|&(name, more)| so_far(name).signum() == more.signum());
                let has_same_keys =
                    step.arguments.get("modifiers").map_or(modifiers.is_empty(), |it| *it == json!(modifiers));
                let joins = goes_on && has_same_keys && sums.iter().all(|(_, sum)| sum.abs() <= MAX_NOTCHES);
                step.arguments.extend(
                    sums.into_iter().filter(|it| joins && it.1 != 0).map(|(name, sum)| (name.into(), sum.into())),
                );
                joins
            });
        let Some((seen, scene)) = self.screen().filter(|_| !joins) else { return };
        let mut arguments: Object =
            amounts.into_iter().filter(|it| it.1 != 0).map(|(name, sum)| (name.into(), sum.into())).collect();
        // The pointer stays where the step before has put it, since what was there has moved on.
        if is_new {
            let pointed = seen.pointed_at(self.viewer.view(), point);
            let is_pane =
                |it: &Pointed| it.control.as_ref().is_some_and(|it| matches!(it.role, Role::List | Role::Tree));
            let is_enough = |it: &Pointed| it.precision != Precision::Point || is_pane(it);
            arguments.extend(self.place(pointed.as_ref(), point, &scene, is_enough));
        }
        arguments.extend((!modifiers.is_empty()).then(|| ("modifiers".to_owned(), json!(modifiers))));
        self.push(Capability::Scroll, arguments, &scene, Some(point));
        if is_new && modifiers.is_empty() {
            self.about_last = AboutStep::Scrolled(seen);
        }
    }

    /// A scroll that brought a clicked label into view goes on until that shows, however large the window is in a
    /// replay. A click on a control scrolls to it by itself.
    fn scroll_until_shown(&mut self, place: &Object) {
        let (AboutStep::Scrolled(before), Some(Value::String(text))) = (&self.about_last, place.get("text")) else {
            return;
        };
        let query = Query::new(text, QueryOptions::default()).ok();
        if before.page.as_ref().zip(query).is_some_and(|(page, query)| page.find(&query).is_empty()) {
            self.edit_last(Capability::Scroll, |step| {
                step.arguments.insert("until".into(), text.clone().into()).is_none()
            });
        }
    }
}

fn with_button(mut arguments: Object, Pressed { button, modifiers, .. }: &Pressed) -> Object {
    if *button != Button::Left {
        arguments.insert("button".into(), format!("{button:?}").to_lowercase().into());
    }
    if !modifiers.is_empty() {
        arguments.insert("modifiers".into(), json!(modifiers));
    }
    arguments
}
