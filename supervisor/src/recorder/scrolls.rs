//! Steps from the wheel.

use diorama_accessibility::Role;
use diorama_display::{Pointed, Precision};
use diorama_geometry::Point;
use diorama_vision::{Query, QueryOptions};
use serde_json::{Value, json};

use super::writer::{AboutStep, Writer};
use crate::properties::{Capability, Object};

/// The most that `scroll` takes.
const MAX_NOTCHES: i64 = 1000;

impl Writer {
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
    pub(super) fn scroll_until_shown(&mut self, place: &Object) {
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
