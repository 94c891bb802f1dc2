//! Controls that have a text which OCR has not read on them. They may show it all the same, so it is not absent.

use diorama_accessibility::{Node, Role};
use diorama_error::Result;
use diorama_vision::{Fit, Match, Spelling, drawn_part, is_blank};

use super::candidate::Candidate;
use super::name_forms::{is_shortened, unit_of};
use super::observation::{NodeIndex, Observation};
use super::words::{Words, is_short};
use super::{Locator, Purpose};
use crate::capture::Capture;
use crate::view::View;

/// A line that is read with this confidence shows that its control has another text on it.
const MIN_CONFIDENCE: f32 = 0.85;
const MAX_CHECKED: usize = 16;
/// No digit takes more than this share of its height.
const MAX_DIGIT_WIDTH: f64 = 0.85;

impl Locator {
    /// Why one of the texts may be drawn on a control. It completes a sentence after "but".
    pub(super) async fn doubt_from_controls(
        &self,
        view: View<'_>,
        seen: &Observation,
        words: &[Words<'_>],
    ) -> Result<Option<String>> {
        let carriers = seen.nodes().filter_map(|(index, _)| words.iter().find_map(|it| carrier(seen, it, index)));
        let best = self.narrow(view, seen, carriers.collect(), Purpose::Count).best;
        for node in best.iter().filter_map(|it| it.control(seen)).take(MAX_CHECKED) {
            let Some(text) = text_of(node) else { continue };
            let part = Capture { area: node.rect, ..seen.capture.clone() };
            let page = view.screen.ocr(&part, None, self.lang.as_deref(), view.timeout.search_deadline()).await?;
            let lines: Vec<_> = page.lines().into_iter().filter(|it| node.rect.contains(it.point())).collect();
            let place = node.rect.center();
            if let Some(line) = lines.iter().find(|it| is_shortened(&it.text, text)) {
                return Ok(Some(format!("it is at {place}, shortened to {:?}", line.text)));
            }
            let is_legible =
                |line: &Match| line.confidence >= MIN_CONFIDENCE && line.text.contains(char::is_alphanumeric);
            if looks_like_text(seen, node, text) && !lines.iter().any(is_legible) {
                return Ok(Some(format!("it may be on the {node} at {place}, which OCR cannot read")));
            }
        }
        Ok(None)
    }
}

/// How to reach a cell that has the text's number without its unit.
pub(super) fn advice_on_unit(words: &Words, seen: &Observation) -> Option<String> {
    let (_, cell) = seen.nodes().find(|(_, it)| may_draw_with_unit(seen, words, it) && is_in_sight(seen, it))?;
    Some(format!("The app lists the {cell} at {}, without that unit. Give `role` and `name`.", cell.rect.center()))
}

fn carrier(seen: &Observation, words: &Words, index: NodeIndex) -> Option<Candidate> {
    let node = seen.node(index);
    let quality = words
        .fit_start(text_of(node)?)
        .or(may_draw_with_unit(seen, words, node).then_some((Fit::Whole, Spelling::Same)));
    quality.filter(|_| is_in_sight(seen, node)).map(|quality| Candidate::of_node(seen, index, quality))
}

/// Whether a cell has the text's number, and draws more than its digits. Only a sign counts as the unit, since a short
/// word may be none, as in "3 new".
fn may_draw_with_unit(seen: &Observation, words: &Words, node: &Node) -> bool {
    let digits = node.name.len() as f64 * MAX_DIGIT_WIDTH;
    node.role == Role::Item
        && unit_of(words.text, &node.name).is_some_and(|unit| !unit.contains(char::is_alphabetic))
        && drawn_part(&seen.capture.image, node.rect)
            .is_some_and(|it| f64::from(it.width) > digits * f64::from(it.height))
}

/// Whether what is drawn on a control may be this text. A label may have faded out over a picture, and a cell may hold
/// an icon of that name.
fn looks_like_text(seen: &Observation, node: &Node, text: &str) -> bool {
    let is_wide = || drawn_part(&seen.capture.image, node.rect).is_some_and(|it| it.width >= 2 * it.height);
    node.role != Role::Label && is_short(text) || node.role == Role::Item && is_wide()
}

/// The text that a control draws. Buttons are left out, since a button's name may be that of its icon.
fn text_of(node: &Node) -> Option<&str> {
    match node.role {
        Role::Item | Role::Label => Some(&node.name),
        Role::Textbox | Role::Spinbox | Role::Combobox => node.value.as_deref().filter(|it| !it.contains('\n')),
        _ => None,
    }
}

fn is_in_sight(seen: &Observation, node: &Node) -> bool {
    !node.is_cut_off && seen.shows_at(node, node.rect.center()) && !is_blank(&seen.capture.image, node.rect)
}
