//! The words of a screen, arranged into labels, and searches among them.

mod label;
mod layout;
mod lookalikes;
mod matches;
mod normalise;
mod phrase;
mod query;
mod search;
mod spelling;
mod suspects;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use diorama_geometry::{Point, Rect};

use label::Label;
pub use matches::{Fit, Match, Spelling, reading_order};
pub(super) use normalise::{is_full_width, is_right_to_left};
pub use query::{Query, QueryOptions};
pub(super) use suspects::Suspect;

use super::locate::{Separator, TextBox};
use super::recognise::{OcrResult, Spacing, Word};

/// A near miss has at least this share of its letters in common with what was wanted.
const MIN_SIMILARITY: f64 = 0.5;
/// A point this close to a label is on it.
const LABEL_MARGIN: u32 = 4;

pub(super) struct OcrBox {
    pub pane: usize,
    pub place: TextBox,
    pub covered: CoveredEnds,
    pub ocr: Arc<OcrResult>,
}

impl OcrBox {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.pane == other.pane && self.place.rect.intersection(other.place.rect).is_some()
    }
}

/// Which ends of a text run under another pane, so that there may be more to it: "install" may be "Uninstall".
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CoveredEnds {
    pub start: bool,
    pub end: bool,
}

/// The text of a screen at one moment.
#[derive(Clone, Debug)]
pub struct Page {
    /// False if the deadline came before all of it was read.
    pub complete: bool,
    /// If no installed language can read the text that was sought, a sentence that names the package to install.
    pub missing_language: Option<String>,
    /// From [`Reader::read_for_absence`](crate::Reader::read_for_absence): the places that may show the text that was
    /// sought. The text of each lists its readings, in quotes.
    pub unclear: Vec<Match>,
    /// Pane by pane, in reading order.
    pub(super) labels: Arc<[Label]>,
    /// The same from the boxes' alternative readings.
    alternatives: Vec<Arc<[Label]>>,
}

impl Page {
    pub(super) fn new(ocr_boxes: &[OcrBox], area: Rect) -> Self {
        let labels = layout::arrange(ocr_boxes, area, &|ocr| &ocr.words).into();
        let count = ocr_boxes.iter().map(|ocr_box| ocr_box.ocr.alternatives.len()).max().unwrap_or(0);
        let nth = |nth: usize| layout::arrange(ocr_boxes, area, &|ocr| ocr.alternatives.get(nth).unwrap_or(&ocr.words));
        Self {
            complete: true,
            missing_language: None,
            unclear: Vec::new(),
            labels,
            alternatives: (0..count).map(nth).map(Arc::from).collect(),
        }
    }

    /// Lets a search also match what a less likely page of the same screen has.
    pub fn add_alternative(&mut self, other: Self) {
        self.alternatives.push(other.labels);
        self.alternatives.extend(other.alternatives);
    }

    /// What OCR would give for these labels, each a line of evenly spaced letters. For tests that need no Tesseract.
    pub fn of_labels(labels: &[(String, Rect)], area: Rect) -> Self {
        let ocr_box = |(text, rect): &(String, Rect)| {
            let (pitch, mut x) = (rect.width / text.chars().count().max(1) as u32, 0);
            let word = |text: &str| {
                let word = Rect::new(x, 0, pitch * text.chars().count() as u32, rect.height);
                x = word.right() + pitch as i32;
                Word { confidence: 0.9, ..Word::certain(text, word) }
            };
            let (words, spacing) = (text.split(' ').map(word).collect(), Spacing::Proportional);
            let place = TextBox { rect: *rect, baseline: rect.bottom(), separator: Separator::Edge, narrowest: 0 };
            OcrBox {
                pane: 0,
                place,
                covered: CoveredEnds::default(),
                ocr: OcrResult { words, alternatives: Vec::new(), spacing }.into(),
            }
        };
        Self::new(&labels.iter().map(ocr_box).collect::<Vec<_>>(), area)
    }

    /// Every line, pane by pane from the topmost, in reading order. Labels side by side are lines of their own, except
    /// in fixed-width text, whose rows keep their spaces.
    pub fn lines(&self) -> Vec<Match> {
        matches::lines(&self.labels).filter(|line| !line.iter().all(Label::is_noise)).map(Match::of_line).collect()
    }

    /// The matches of `query`, best first: by their fit, then by their spelling, then in reading order.
    pub fn find(&self, query: &Query) -> Vec<Match> {
        let rank = |found: &Match| (found.fit, found.spelling);
        let mut found: Vec<Match> = Vec::new();
        // The dots of a focus ring may pass for a second line, in which the text is read again.
        for own in query.search(&self.labels) {
            match found.iter_mut().find(|known| known.repeats(&own)) {
                Some(known) if rank(&own) < rank(known) => *known = own,
                Some(_) => {}
                None => found.push(own),
            }
        }
        let others = self.alternatives.iter().flat_map(|labels| query.search(labels));
        for other in others.filter(|other| !self.reads_another_number(other)) {
            match found.iter_mut().find(|known| known.overlaps(&other)) {
                Some(known) if rank(&other) < rank(known) => *known = other,
                Some(_) => {}
                None => found.push(other),
            }
        }
        reading_order(&mut found);
        found.sort_by_key(rank);

        if let Some((text, similarity)) = &query.fuzzy {
            let mut near = search::near(&self.labels, text, *similarity);
            near.retain(|near| !found.iter().any(|known| known.overlaps(near)));
            found.extend(near);
        }
        found
    }

    /// Whether the more confident reading has another number where the less confident one has this match.
    fn reads_another_number(&self, other: &Match) -> bool {
        let labels = self.labels.iter().filter(|label| label.pane == other.pane);
        let words = labels.flat_map(|label| &label.words).map(|(_, word)| word);
        let there = words.filter(|word| other.rect.contains(word.rect.center()) || word.rect.contains(other.point()));
        let read = normalise::digits_and_signs(&there.map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "));
        let matched = normalise::digits_and_signs(&other.text);
        !read.is_empty() && !matched.is_empty() && read != matched
    }

    /// Up to `max` labels that resemble `text`, the closest first.
    pub fn nearest(&self, text: &str, max: usize) -> Vec<Match> {
        let near = search::near(&self.labels, text, MIN_SIMILARITY).into_iter().take(max);
        // The whole label shows how it differs, where the resembling words alone may not.
        near.map(|near| self.label_at(near.point()).map_or(near, |label| Match { fit: Fit::Near, ..label })).collect()
    }

    pub fn label_at(&self, point: Point) -> Option<Match> {
        let at = |margin| self.labels.iter().position(|label| label.rect.grown_by(margin).contains(point));
        Some(Match::of_label(&self.labels, at(0).or_else(|| at(LABEL_MARGIN))?))
    }
}
