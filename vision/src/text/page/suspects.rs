//! The places where a text that was not found may have been misread.

use std::ops::Range;

use diorama_geometry::Rect;

use super::label::Label;
use super::matches::Span;
use super::{Fit, Match, Page, search};

/// Words that were read with this confidence are taken to be right.
const SURE: f32 = 0.9;
/// Below this confidence, the letters that were read say little about those that are there.
const GARBLED: f32 = 0.6;
/// A misreading that keeps some resemblance has this share of the letters right.
const SIMILARITY: f64 = 0.6;
/// The same for a number, which may have only two digits.
const NUMBER_SIMILARITY: f64 = 0.5;
/// The width of a character, as a share of the height of tall letters.
const PITCHES: Range<f32> = 0.4..1.0;
/// The widths to try for a space and the margin beyond a missing word, in characters.
const GAPS: [f32; 2] = [0.8, 1.6];

/// Words of low confidence that resemble a text, or else have its width.
pub(in crate::text) struct Suspect {
    /// The words as they were first read.
    pub read: Match,
    /// The lowest confidence in any of them.
    pub confidence: f32,
    /// They are spelled much like the text, and do not merely have its width.
    pub resembles: bool,
    /// They are the text but for a word at one end, and `context` reaches to where that would be.
    pub is_cut_off: bool,
    /// Their rect with a word on either side, so that a part of a label is not taken for a whole one.
    pub context: Rect,
    pub baseline: i32,
}

impl Page {
    /// The places where `text` may have been misread, starting with those that resemble it.
    pub(in crate::text) fn suspects(&self, text: &str) -> Vec<Suspect> {
        let mut suspects: Vec<Suspect> = Vec::new();
        let length = text.chars().count() as f32;
        let similarity = if text.bytes().all(|it| it.is_ascii_digit()) { NUMBER_SIMILARITY } else { SIMILARITY };
        for near in search::near(&self.labels, text, similarity) {
            let is_own = |label: &Label| label.pane == near.pane && label.rect.contains(near.point());
            let Some(index) = self.labels.iter().position(is_own) else { continue };
            let words = &self.labels[index].words;
            let is_inside = |at: &usize| near.rect.contains(words[*at].1.rect.center());
            let run = (0..words.len()).find(is_inside).zip((0..words.len()).rfind(is_inside));
            suspects.extend(run.map(|(first, last)| suspect(&self.labels, index, first..last + 1, true)));
        }
        for (index, label) in self.labels.iter().enumerate() {
            let mut start = 0;
            for run in label.words.chunk_by(|left, right| left.1.confidence.max(right.1.confidence) < GARBLED) {
                let found = suspect(&self.labels, index, start..start + run.len(), false);
                start += run.len();
                let pitch = found.read.rect.width as f32 / length / label.size().max(1) as f32;
                let is_known = suspects.iter().any(|known| known.read.overlaps(&found.read));
                suspects.extend((found.confidence < GARBLED && PITCHES.contains(&pitch) && !is_known).then_some(found));
            }
        }
        suspects.retain(|suspect| suspect.confidence < SURE);
        suspects.extend(self.cut_off(text));
        suspects
    }

    /// The labels that begin or end with all of a text but one word. A word beside a frame is easily taken for a part of it.
    fn cut_off(&self, text: &str) -> Vec<Suspect> {
        let wanted: Vec<&str> = text.split_whitespace().collect();
        let ([first, tail @ ..], [head @ .., last]) = (&wanted[..], &wanted[..]) else { return Vec::new() };
        let mut suspects = Vec::new();
        for (index, label) in self.labels.iter().enumerate().filter(|_| !tail.is_empty()) {
            let Some(spare) = label.words.len().checked_sub(tail.len()) else { continue };
            let ends = [(0..tail.len(), tail, first, true), (spare..label.words.len(), head, last, false)];
            for (run, rest, missing, is_before) in ends {
                let words = label.words[run.clone()].iter().map(|(_, word)| word.text.to_lowercase());
                if !words.eq(rest.iter().map(|word| word.to_lowercase())) {
                    continue;
                }
                for gap in GAPS {
                    let found = suspect(&self.labels, index, run.clone(), false);
                    let rect = found.read.rect;
                    let pitch = rect.width as f32 / found.read.text.chars().count().max(1) as f32;
                    let reach = ((missing.chars().count() as f32 + gap) * pitch) as i32;
                    let context = rect.union(rect.moved_by(if is_before { -reach } else { reach }, 0));
                    suspects.push(Suspect { context, is_cut_off: true, ..found });
                }
            }
        }
        suspects
    }

    /// The words that lie in `rect`, and the lowest confidence in any of them.
    pub(in crate::text) fn reading_of(&self, rect: Rect) -> (String, f32) {
        let words = self.labels.iter().flat_map(|label| &label.words).map(|(_, word)| word);
        let words = words.filter(|word| rect.contains(word.rect.center()) || word.rect.contains(rect.center()));
        let confidence = words.clone().map(|word| word.confidence).reduce(f32::min).unwrap_or(0.0);
        (words.map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "), confidence)
    }
}

/// `run` is a range of a label's words, and not empty.
fn suspect(labels: &[Label], index: usize, run: Range<usize>, resembles: bool) -> Suspect {
    let (label, words) = (&labels[index], &labels[index].words);
    let bytes = words[run.start].0.start..words[run.end - 1].0.end;
    let around = words.iter().take(run.end + 1).skip(run.start.saturating_sub(1)).map(|(_, word)| word.rect);
    Suspect {
        read: Match::new(labels, &[Span { label: index, bytes }], Fit::Near),
        confidence: words[run].iter().map(|(_, word)| word.confidence).fold(1.0, f32::min),
        resembles,
        is_cut_off: false,
        context: around.reduce(Rect::union).unwrap_or(label.rect),
        baseline: label.baseline,
    }
}
