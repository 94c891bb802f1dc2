//! From the pixels of one box to its words.

mod ambiguities;
mod digits;
mod engine;
mod ink;
pub(super) mod languages;
mod library;
mod merge;
mod pitch;
mod render;
mod words;
mod workers;

use std::ops::RangeInclusive;

use diorama_geometry::Rect;
use image::RgbImage;

use crate::colour::{Colour, alike};
use engine::Engine;
use ink::Ink;
pub(super) use merge::merge;
pub(super) use pitch::Spacing;
use render::Proportions;
pub(super) use workers::Workers;

/// How many ways there are to render a box. All but the first serve only to check that a text is absent.
pub(super) const ATTEMPTS: usize = 3;
/// The first and the second pass of each attempt.
const PASSES: [[Proportions; 2]; ATTEMPTS] = [
    [Proportions { height: 22.0, stretch: 1.0 }, Proportions { height: 19.0, stretch: 1.25 }],
    [Proportions { height: 25.0, stretch: 1.1 }, Proportions { height: 24.0, stretch: 0.85 }],
    [Proportions { height: 16.0, stretch: 1.1 }, Proportions { height: 21.0, stretch: 1.45 }],
];
/// There is no second pass if every word has this confidence.
const HIGH_CONFIDENCE: f32 = 0.8;
/// Only a line with this many letters gets a second pass. A longer one is prose and slow to read, a shorter one an icon.
const SECOND_PASS_LETTERS: RangeInclusive<usize> = 2..=40;

/// A box cut out of the screen.
pub(super) struct Patch {
    pub pixels: RgbImage,
    /// Counted from its top.
    pub baseline: u32,
    /// The colour just outside it, if that is uniform.
    pub surroundings: Option<Colour>,
    /// Below [`ATTEMPTS`]. Each draws the letters at other proportions.
    pub attempt: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub text: String,
    pub rect: Rect,
    pub confidence: f32,
    /// It has little contrast, as a greyed-out label does.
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
    /// What other passes and other languages read, where that differs.
    pub alternatives: Vec<Vec<Word>>,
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
    let Some(background) = ink::background(&patch.pixels) else { return OcrResult::default() };
    let likely = read_with_background(background, engine, patch);
    let is_word = patch.pixels.width() * 5 > patch.pixels.height() * 6;
    // A short bold word can cover most of its box, and is then taken for the background.
    match patch.surroundings.filter(|colour| is_word && !alike(*colour, background) && !is_confident(&likely.words)) {
        Some(surroundings) => {
            let other = read_with_background(surroundings, engine, patch);
            if mean_confidence(&other.words) > mean_confidence(&likely.words) { other } else { likely }
        }
        None => likely,
    }
}

fn read_with_background(background: Colour, engine: &mut Engine, patch: &Patch) -> OcrResult {
    let Some(ink) = Ink::of(patch, background) else { return OcrResult::default() };
    let (spacing, cells) = pitch::measure(&ink);
    let mut run_pass = |proportions| {
        let rendered = ink.render(proportions);
        words::place(engine.read(&rendered.image), &rendered, &ink, cells)
    };
    let first = run_pass(PASSES[patch.attempt][0]);
    if is_confident(&first) || !SECOND_PASS_LETTERS.contains(&ink.glyphs.len()) {
        return OcrResult { words: first, alternatives: Vec::new(), spacing };
    }
    let second = run_pass(PASSES[patch.attempt][1]);
    let (words, other) =
        if mean_confidence(&second) > mean_confidence(&first) { (second, first) } else { (first, second) };
    let alternatives = if agree(&words, &other) { Vec::new() } else { vec![other] };
    OcrResult { words, alternatives, spacing }
}

fn is_confident(words: &[Word]) -> bool {
    !words.is_empty() && words.iter().all(|word| word.confidence >= HIGH_CONFIDENCE)
}

fn agree(one: &[Word], other: &[Word]) -> bool {
    one.iter().map(|word| &word.text).eq(other.iter().map(|word| &word.text))
}

/// The mean confidence in its characters.
fn mean_confidence(words: &[Word]) -> f32 {
    let length = |word: &Word| word.text.chars().count() as f32;
    words.iter().map(|word| word.confidence * length(word)).sum::<f32>()
        / words.iter().map(length).sum::<f32>().max(1.0)
}
