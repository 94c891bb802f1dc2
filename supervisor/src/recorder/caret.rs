//! A click into text, whose step depends on the key that follows it: only then does the caret's place matter.

use diorama_display::Precision;
use serde_json::json;

use super::naming::object;
use super::writer::{AboutStep, Writer};
use crate::properties::{Capability, Object};
use crate::trace::RecordedStep;

/// A click that a step can name in either way.
pub(super) struct LastClick {
    pub precision: Precision,
    pub locator: Object,
    pub position: Object,
    pub may_open_menu: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Edit {
    /// Typing or pasting.
    Insert,
    SelectAll,
    /// Any other key that works from the caret.
    Key,
}

impl Writer {
    /// Makes the last step, if it is such a click, put the caret where the person's click did.
    pub(super) fn place_caret(&mut self, edit: Edit) {
        let AboutStep::Clicked(click) = std::mem::take(&mut self.about_last) else { return };
        let (arguments, key) = match (click.precision, edit) {
            (Precision::Point, _) => return,
            (_, Edit::SelectAll) | (Precision::InBox, Edit::Insert) => (click.locator, None),
            (Precision::OnText, _) => (click.position, None),
            (Precision::EndOfLine, _) => (click.locator, Some("End")),
            (Precision::EndOfText, _) => (click.locator, Some("ctrl+End")),
            _ => return,
        };
        let mut step = None;
        self.edit_last(Capability::Click, |last| {
            last.arguments = arguments;
            step = Some(last.clone());
            true
        });
        if let Some((click, combo)) = step.zip(key) {
            let arguments = object(json!({"combo": combo}));
            self.add(RecordedStep { operation: Capability::PressKey, arguments, point: None, ..click });
        }
    }
}
