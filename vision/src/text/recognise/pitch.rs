//! Fixed-width text. Tesseract adds and drops spaces in it, but its characters stand in cells that can be counted.

use std::f32::consts::TAU;
use std::ops::Range;

use super::ink::Ink;

/// Any two letters are evenly spaced.
const MIN_GLYPHS: usize = 3;
/// Fewer letters than this may be evenly spaced by chance.
const CONVINCING_GLYPHS: usize = 13;
/// From this many on, Tesseract's result is checked against the cells.
const LIKELY_GLYPHS: usize = 6;
/// Cell widths that fonts have, as shares of the height of their tall letters.
const PROPORTIONS: Range<f32> = 0.58..1.05;
/// How evenly the letters must be spaced, where 1 is perfectly.
const MIN_REGULARITY: f32 = 0.88;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::text) enum Spacing {
    #[default]
    Proportional,
    /// Too short to tell.
    Unknown,
    /// With the width of a character.
    Fixed(f32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cells {
    pitch: f32,
    /// The middle of one of them.
    centre: f32,
}

/// How a text is spaced, and its cells if it seems to have them.
pub(super) fn measure(ink: &Ink) -> (Spacing, Option<Cells>) {
    let size = ink.size as f32;
    let single = ink.glyphs.iter().filter(|glyph| glyph.len() as f32 <= size * PROPORTIONS.end);
    let centres: Vec<f32> = single.map(|glyph| (glyph.start + glyph.end) as f32 / 2.0).collect();
    if centres.len() < MIN_GLYPHS {
        return (Spacing::Unknown, None);
    }
    match best_cells(&centres, size) {
        None => (Spacing::Proportional, None),
        Some(cells) if centres.len() < CONVINCING_GLYPHS => {
            (Spacing::Unknown, (centres.len() >= LIKELY_GLYPHS).then_some(cells))
        }
        Some(cells) => (Spacing::Fixed(cells.pitch), Some(cells)),
    }
}

fn best_cells(centres: &[f32], size: f32) -> Option<Cells> {
    // Fine enough that the last cell is never more than a small part of a cell out.
    let step = size * size / (centres.last()? - centres.first()?) / 32.0;
    let pitches = (0..).map(|nth| size * PROPORTIONS.start + step * nth as f32);
    let fits = pitches.take_while(|&pitch| pitch < size * PROPORTIONS.end).map(|pitch| fit(centres, pitch));
    let (regularity, cells) = fits.max_by(|one, other| one.0.total_cmp(&other.0))?;
    (regularity >= MIN_REGULARITY).then_some(cells)
}

/// The circular mean of the centres modulo `pitch`. Its length is near 1 if they are evenly spaced.
fn fit(centres: &[f32], pitch: f32) -> (f32, Cells) {
    let angles = centres.iter().map(|centre| (centre / pitch * TAU).sin_cos());
    let (sine, cosine) = angles.fold((0.0, 0.0), |sum: (f32, f32), angle| (sum.0 + angle.0, sum.1 + angle.1));
    (sine.hypot(cosine) / centres.len() as f32, Cells { pitch, centre: sine.atan2(cosine) / TAU * pitch })
}

impl Cells {
    /// The runs of cells that hold ink: for each, its columns and those of its cells.
    pub fn words(self, glyphs: &[Range<u32>]) -> Vec<(Range<u32>, Vec<Range<u32>>)> {
        let cell = |x: f32| ((x - self.centre) / self.pitch).round() as i32;
        let mut words: Vec<(Range<u32>, Range<i32>)> = Vec::new();
        for glyph in glyphs {
            // A letter may lean a little into the next cell.
            let inset = (self.pitch / 3.0).min(glyph.len() as f32 / 2.0);
            let cells = cell(glyph.start as f32 + inset)..cell(glyph.end as f32 - inset) + 1;
            match words.last_mut() {
                Some((columns, word)) if cells.start <= word.end => (columns.end, word.end) = (glyph.end, cells.end),
                _ => words.push((glyph.clone(), cells)),
            }
        }
        let edge = |cell: i32| (self.centre + (cell as f32 - 0.5) * self.pitch).round() as u32;
        words
            .into_iter()
            .map(|(columns, cells)| (columns, cells.map(|cell| edge(cell)..edge(cell + 1)).collect()))
            .collect()
    }
}
