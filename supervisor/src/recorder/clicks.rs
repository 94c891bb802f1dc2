//! Steps from clicks, and menu paths.

use std::sync::Arc;

use diorama_accessibility::{Action, Role, State};
use diorama_compositor::{Button, Scene};
use diorama_display::{Observation, Pointed, Precision};
use diorama_geometry::Point;
use serde_json::{Value, json};

use super::caret::LastClick;
use super::gesture::Pressed;
use super::menus::MenuChain;
use super::naming::{Naming, object};
use super::writer::{AboutStep, Writer};
use crate::properties::{Capability, Object};

/// The most that `click` takes.
const MAX_CLICKS: u64 = 100;

impl Writer {
    pub(super) fn screen(&self) -> Option<(Arc<Observation>, Scene)> {
        let seen = self.seen.clone()?;
        seen.capture.scene.clone().map(|scene| (seen, scene))
    }

    /// The locator of what is pointed at, if `is_enough` agrees, or else the position.
    pub(super) fn place(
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
        let is_enough = |it: &Pointed| matches!(it.precision, Precision::Anywhere | Precision::OnText);
        let place = self.place(pointed.as_ref(), press.point, &scene, is_enough);
        self.scroll_until_shown(&place);
        self.push(Capability::Click, with_button(place, press), &scene, Some(press.point));

        let Some(pointed) = pointed.filter(|it| it.locator.is_some()) else { return };
        if menus.is_some() {
            return self.clicked_items.push(pointed.rect);
        }
        let is_title = match &pointed.control {
            Some(node) => matches!(node.role, Role::Menu | Role::MenuItem),
            None => matches!(pointed.precision, Precision::Anywhere | Precision::OnText),
        };
        let [locator, position] =
            [true, false].map(|by| with_button(self.place(Some(&pointed), press.point, &scene, |_| by), press));
        let click = LastClick { precision: pointed.precision, locator, position, may_open_menu: is_plain && is_title };
        self.about_last = AboutStep::Clicked(click);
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
        match &self.about_last {
            AboutStep::Clicked(click) if click.may_open_menu => {}
            AboutStep::ChoseFromMenu(root) if *root == chain.root => {}
            _ => return false,
        }
        let name_at = |point: &Point| seen.pointed_at(self.viewer.view(), *point)?.text;
        let by_pointer = || {
            let title = chain.title.filter(|title| !chain.root.contains(*title))?;
            std::iter::once(&title).chain(&chain.parents).map(name_at).collect()
        };
        let by_tree = Some(seen.menus_above(point)).filter(|names| names.len() > chain.parents.len());
        let above: Option<Vec<_>> = by_tree.or_else(by_pointer);
        let (Some(mut path), Some(name)) = (above, item.text.clone()) else { return false };
        path.push(name);
        let menu = if path.iter().any(|name| name.contains('>')) { json!(path) } else { json!(path.join(" > ")) };
        let is_extended = self.edit_last(Capability::Click, |step| {
            let window = step.arguments.shift_remove_entry("window");
            step.arguments = std::iter::once(("menu".to_owned(), menu)).chain(window).collect();
            step.point = Some(point);
            true
        });
        self.about_last = AboutStep::ChoseFromMenu(chain.root);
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
            Precision::Anywhere => true,
            Precision::OnText => count > 2 || it.text.as_ref().is_some_and(|text| !text.contains(' ')),
            Precision::EndOfLine | Precision::InsideText => count > 2 && it.rect.width > 3 * it.rect.height,
            Precision::EndOfText | Precision::InBox | Precision::Point => false,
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
}

pub(super) fn with_button(mut arguments: Object, Pressed { button, modifiers, .. }: &Pressed) -> Object {
    if *button != Button::Left {
        arguments.insert("button".into(), format!("{button:?}").to_lowercase().into());
    }
    if !modifiers.is_empty() {
        arguments.insert("modifiers".into(), json!(modifiers));
    }
    arguments
}
