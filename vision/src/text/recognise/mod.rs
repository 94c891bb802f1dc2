//! From the pixels of one box to its words.

mod engine;
mod ink;
pub(super) mod languages;
mod library;
mod pitch;
mod print;
mod words;
mod workers;

use std::ops::RangeInclusive;

use diorama_geometry::Rect;
use image::RgbImage;

use engine::Engine;
use ink::Ink;
pub(super) use pitch::Spacing;
use print::Proportions;
pub(super) use workers::Workers;

/// The proportions at which a box is printed for its first reading, and for its second.
const FIRST_LOOK: Proportions = Proportions { height: 22.0, stretch: 1.0 };
const SECOND_LOOK: Proportions = Proportions { height: 19.0, stretch: 1.25 };
/// A reading whose every word has this confidence gets no second look.
const SURE: f32 = 0.8;
/// Nor does a line with more letters than this, which is prose and slow to read, or with fewer, which is an icon.
const WORTH_A_SECOND_LOOK: RangeInclusive<usize> = 2..=40;

/// A box cut out of the screen.
pub(super) struct Cutting {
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
}

/// What a box says. Places count from the box's corner.
#[derive(Debug, Default)]
pub(super) struct Reading {
    pub words: Vec<Word>,
    /// What a second look made of it, where the first was unsure and they disagree.
    pub other_words: Option<Vec<Word>>,
    pub spacing: Spacing,
}

impl Reading {
    /// How many letters and digits it is sure of.
    pub fn sure_letters(&self) -> usize {
        let sure = self.words.iter().filter(|word| word.confidence >= SURE);
        sure.flat_map(|word| word.text.chars()).filter(|letter| letter.is_alphanumeric()).count()
    }
}

fn recognise(engine: &mut Engine, cutting: &Cutting) -> Reading {
    let Some(ink) = Ink::of(cutting) else { return Reading::default() };
    let (spacing, cells) = pitch::measure(&ink);
    let mut look = |proportions| {
        let print = ink.print(proportions);
        words::place(engine.read(&print.image), &print, &ink, cells)
    };
    let first = look(FIRST_LOOK);
    let is_sure = !first.is_empty() && first.iter().all(|word| word.confidence >= SURE);
    if is_sure || !WORTH_A_SECOND_LOOK.contains(&ink.marks.len()) {
        return Reading { words: first, other_words: None, spacing };
    }
    let second = look(SECOND_LOOK);
    let agree = first.iter().map(|word| &word.text).eq(second.iter().map(|word| &word.text));
    let (words, other) = if certainty(&second) > certainty(&first) { (second, first) } else { (first, second) };
    Reading { words, other_words: (!agree).then_some(other), spacing }
}

/// The mean confidence in its characters.
fn certainty(words: &[Word]) -> f32 {
    let length = |word: &Word| word.text.chars().count() as f32;
    words.iter().map(|word| word.confidence * length(word)).sum::<f32>()
        / words.iter().map(length).sum::<f32>().max(1.0)
}
