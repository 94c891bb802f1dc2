//! From the pixels of one box to its words.

mod engine;
mod ink;
pub(super) mod languages;
mod library;
mod pitch;
mod render;
mod words;
mod workers;

use std::ops::RangeInclusive;

use diorama_geometry::Rect;
use image::RgbImage;

use engine::Engine;
use ink::Ink;
pub(super) use pitch::Spacing;
use render::Proportions;
pub(super) use workers::Workers;

const FIRST_PASS: Proportions = Proportions { height: 22.0, stretch: 1.0 };
const SECOND_PASS: Proportions = Proportions { height: 19.0, stretch: 1.25 };
/// There is no second pass if every word has this confidence.
const HIGH_CONFIDENCE: f32 = 0.8;
/// Nor for a line with more letters than this, which is prose and slow to read, or with fewer, which is an icon.
const SECOND_PASS_LETTERS: RangeInclusive<usize> = 2..=40;

/// A box cut out of the screen.
pub(super) struct Patch {
    pub pixels: RgbImage,
    /// Counted from its top.
    pub baseline: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub text: String,
    pub rect: Rect,
    pub confidence: f32,
    pub faint: bool,
    /// The ink has a dot for each i and j of the text and no more, so none of them is an l, nor the reverse.
    pub dots_agree: bool,
}

impl Word {
    /// A word that does not come from OCR.
    pub fn certain(text: &str, rect: Rect) -> Self {
        Self { text: text.to_owned(), rect, confidence: 1.0, faint: false, dots_agree: true }
    }
}

/// The OCR result of one box, in the box's coordinates.
#[derive(Debug, Default)]
pub(super) struct OcrResult {
    pub words: Vec<Word>,
    /// The less confident pass's words, if there were two passes and they disagree.
    pub other_words: Option<Vec<Word>>,
    pub spacing: Spacing,
}

impl OcrResult {
    /// The number of letters and digits in high-confidence words.
    pub fn confident_letters(&self) -> usize {
        let sure = self.words.iter().filter(|word| word.confidence >= HIGH_CONFIDENCE);
        sure.flat_map(|word| word.text.chars()).filter(|letter| letter.is_alphanumeric()).count()
    }
}

fn recognise(engine: &mut Engine, patch: &Patch) -> OcrResult {
    let Some(ink) = Ink::of(patch) else { return OcrResult::default() };
    let (spacing, cells) = pitch::measure(&ink);
    let mut run_pass = |proportions| {
        let rendered = ink.render(proportions);
        words::place(engine.read(&rendered.image), &rendered, &ink, cells)
    };
    let first = run_pass(FIRST_PASS);
    let is_confident = !first.is_empty() && first.iter().all(|word| word.confidence >= HIGH_CONFIDENCE);
    if is_confident || !SECOND_PASS_LETTERS.contains(&ink.marks.len()) {
        return OcrResult { words: first, other_words: None, spacing };
    }
    let second = run_pass(SECOND_PASS);
    let agree = first.iter().map(|word| &word.text).eq(second.iter().map(|word| &word.text));
    let (words, other) =
        if mean_confidence(&second) > mean_confidence(&first) { (second, first) } else { (first, second) };
    OcrResult { words, other_words: (!agree).then_some(other), spacing }
}

/// The mean confidence in its characters.
fn mean_confidence(words: &[Word]) -> f32 {
    let length = |word: &Word| word.text.chars().count() as f32;
    words.iter().map(|word| word.confidence * length(word)).sum::<f32>()
        / words.iter().map(length).sum::<f32>().max(1.0)
}
