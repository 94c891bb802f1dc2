//! What is drawn at a point of a window that exposes no controls there.

use diorama_geometry::{Point, Rect};
use diorama_vision::{Match, box_around, field_of, tick_box_of};

use super::candidate::Candidate;
use super::precision::MAX_LINE_HEIGHTS;
use super::{ControlSelector, Observation, Precision, Selector};

const MIN_CONFIDENCE: f32 = 0.5;
/// Anything longer is prose, where it matters which part is clicked.
const MAX_LABEL_CHARACTERS: usize = 80;
/// How many of the nearest texts are tried as the label of a button or a field.
const NEAR_TEXTS: usize = 6;
/// The distance between the points at which a row is searched for labels.
const PROBE_STEP: usize = 6;
/// How far from the middle of its button a label may be.
const OFF_CENTRE: u32 = 4;

impl Observation {
    /// The label, the button or the field that only the pixels show at a point.
    pub(super) fn drawn_at(&self, point: Point) -> Option<(Candidate, Selector, Precision)> {
        let (page, pane, image) = (self.page.as_ref()?, self.pane_at(point), &self.capture.image);
        let is_usable = |label: &Match| {
            let is_short = label.text.chars().count() <= MAX_LABEL_CHARACTERS;
            let is_on_top = self.layer_at(label.point()) == self.layer_at(point);
            label.confidence >= MIN_CONFIDENCE && is_short && is_on_top && label.text.contains(char::is_alphanumeric)
        };
        let by_text = |label: Match, precision| {
            let selector = Selector::text(std::slice::from_ref(&label.text)).ok()?;
            Some((Candidate::of_pixels(self, label), selector, precision))
        };
        if self.is_in_popup(point) {
            // All of a menu's row is its item, with the shortcut at its end.
            let row = (pane.x..pane.right())
                .step_by(PROBE_STEP)
                .flat_map(|x| [0, -5, 5].map(|dy| Point::new(x, point.y + dy)));
            let has_word = |label: &Match| label.text.chars().filter(|it| it.is_alphanumeric()).count() > 1;
            let own = page.label_at(point).filter(|label| !label.text.contains('+'));
            return by_text(
                own.into_iter().chain(row.filter_map(|it| page.label_at(it))).filter(is_usable).find(has_word)?,
                Precision::Anywhere,
            );
        }
        let distance = |text: &Match| {
            let Rect { x, y, .. } = text.rect;
            point.x.abs_diff(point.x.clamp(x, text.rect.right()))
                + 8 * point.y.abs_diff(point.y.clamp(y, text.rect.bottom()))
        };
        let mut near: Vec<_> = page.lines().into_iter().filter(is_usable).collect();
        near.sort_by_key(distance);
        near.truncate(NEAR_TEXTS);
        let is_button = |text: &&Match| {
            let is_centred = |button: Rect| button.center().x.abs_diff(text.point().x) <= OFF_CENTRE;
            box_around(image, text.rect, pane).is_some_and(|button| button.contains(point) && is_centred(button))
        };
        if let Some(text) = near.iter().find(is_button) {
            return by_text(text.clone(), Precision::Anywhere);
        }
        let labels = || near.iter().filter(|text| text.text.contains(char::is_alphabetic));
        // A check box or a radio button belongs to the text after it, and a click on that text does the same.
        let has_box_there = |text: &&Match| {
            tick_box_of(image, text.rect, false, pane).is_some_and(|it| it.contains(point) && it.x < text.rect.x)
        };
        if let Some(text) = labels().find(has_box_there) {
            return by_text(text.clone(), Precision::Anywhere);
        }
        let field =
            labels().find_map(|text| Some((text, field_of(image, text.rect, pane).filter(|it| it.contains(point))?)));
        // A tall box may be a list, whose item is what is meant.
        let own = page.label_at(point).filter(is_usable);
        let field =
            field.filter(|(_, field)| own.as_ref().is_none_or(|it| field.height <= MAX_LINE_HEIGHTS * it.rect.height));
        let Some((text, field)) = field else { return by_text(own?, Precision::OnText) };
        let precision = self.precision_in_box(field, text.rect.height, point);
        let label = text.text.trim_end_matches([':', ' ']);
        let selector =
            Selector::Control(ControlSelector { label: Some(label.to_owned()), ..ControlSelector::default() });
        Some((Candidate::of_pixels(self, Match::whole(label, field, text.confidence)), selector, precision))
    }
}
