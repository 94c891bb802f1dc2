//! Whether it matters where on a control, or on something that is drawn, a click lands.

use diorama_accessibility::{Action, Role, State};
use diorama_geometry::{Point, Rect};
use diorama_vision::{Match, Page};

use super::observation::{NodeIndex, Observation};
use super::words::resembles;

/// A larger image is a picture, in which the point matters.
const MAX_ICON_SIDE: u32 = 96;
/// A field that is more times taller than its text has room for several lines.
pub(super) const MAX_LINE_HEIGHTS: u32 = 3;

/// How a click by a locator, which lands in the middle, differs from one at the very point.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Precision {
    /// It does the same.
    Anywhere,
    /// The point puts the caret after a field's one line.
    EndOfLine,
    /// The point puts the caret after the last of a field's lines.
    EndOfText,
    /// The point puts the caret inside a field's text.
    InsideText,
    /// It is a text that only the pixels show, which may be an item or an editor's.
    OnText,
    /// It is an empty box that only the pixels show, which may be a field or a slider.
    InBox,
    /// The point is another part, such as an arrow, an expander or a place on a slider or a canvas.
    Point,
}

impl Observation {
    pub(super) fn precision(&self, index: NodeIndex, point: Point) -> Precision {
        let node = self.node(index);
        let (rect, is_in_last) = (node.rect, |width: u32| point.x >= node.rect.right().saturating_sub_unsigned(width));
        let in_field = || match node.value.as_deref() {
            None | Some("") => Precision::Anywhere,
            Some(value) => self.caret_at(rect, point, Some(value)).unwrap_or(Precision::InsideText),
        };
        let is_in_toolbar = || self.ancestors(index).any(|it| self.node(it).role == Role::Toolbar);
        let is_other_part = match node.role {
            Role::Textbox => return in_field(),
            Role::Spinbox if !is_in_last(2 * rect.height) => return in_field(),
            Role::Combobox if node.is(State::Editable) && !is_in_last(rect.height) => return in_field(),
            Role::Combobox => node.is(State::Editable),
            Role::Spinbox | Role::Slider => true,
            // The arrow of a button with a menu, or a part of a large picture.
            Role::Button => {
                is_in_toolbar()
                    && rect.width * 4 > rect.height * 5
                    && is_in_last(rect.width / 3)
                    && self.texts_in(rect).is_empty()
            }
            Role::Image => rect.width.min(rect.height) > MAX_ICON_SIDE,
            // An expander or a tick box before the text of a row.
            Role::Item => {
                let has_parts = node.actions.iter().any(|action| !matches!(action, Action::Click | Action::Select));
                has_parts && self.texts_in(rect).first().is_none_or(|text| point.x < text.rect.x)
            }
            _ => false,
        };
        // The middle of a row may be a switch or a button of its own.
        let is_middle_taken =
            self.controls_inside(index).any(|it| it.name != node.name && it.rect.contains(rect.center()));
        if is_other_part || is_middle_taken && node.role == Role::Item { Precision::Point } else { Precision::Anywhere }
    }

    /// For a box that only the pixels show, whose label has this height.
    pub(super) fn precision_in_box(&self, field: Rect, label_height: u32, point: Point) -> Precision {
        let is_tick_box = field.width.abs_diff(field.height) <= 1 && field.height <= 2 * label_height;
        // That is where a spin box and a combo box have their arrows.
        let is_at_end = point.x >= field.right().saturating_sub_unsigned(field.height);
        match self.caret_at(field, point, None) {
            _ if is_tick_box => Precision::Anywhere,
            _ if is_at_end && field.height <= MAX_LINE_HEIGHTS * label_height => Precision::Point,
            caret => caret.unwrap_or(Precision::InBox),
        }
    }

    /// `None` for a field in which OCR reads nothing. Only its `value` tells whether more lines are scrolled away.
    fn caret_at(&self, field: Rect, point: Point, value: Option<&str>) -> Option<Precision> {
        let last = self.texts_in(field).into_iter().max_by_key(|text| (text.rect.y, text.rect.x))?;
        let is_right_of_it = point.x > last.rect.right();
        // A click in the middle is after a short text too.
        let end_of_line = if last.rect.right() + (last.rect.height as i32) < field.center().x {
            Precision::Anywhere
        } else {
            Precision::EndOfLine
        };
        if field.height <= MAX_LINE_HEIGHTS * last.rect.height && value.is_none_or(|it| !it.contains('\n')) {
            return Some(if is_right_of_it { end_of_line } else { Precision::InsideText });
        }
        let is_final = value.and_then(|it| it.rsplit('\n').next()).is_some_and(|line| resembles(line, &last.text));
        let is_after_it =
            point.y > last.rect.bottom() + last.rect.height as i32 || point.y >= last.rect.y && is_right_of_it;
        Some(match is_final && is_after_it {
            true if value.is_some_and(|it| !it.contains('\n')) => end_of_line,
            true => Precision::EndOfText,
            false => Precision::InsideText,
        })
    }

    fn texts_in(&self, area: Rect) -> Vec<Match> {
        self.page.iter().flat_map(Page::lines).filter(|line| area.contains(line.point())).collect()
    }
}
