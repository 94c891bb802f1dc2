//! Corrects the positions of Tesseract's words from the ink.

use std::ops::Range;

use super::engine::RawWord;
use super::ink::Ink;
use super::pitch::Cells;
use super::render::Rendered;
use super::{Word, digits};
use crate::text::page::{is_full_width, is_right_to_left};

/// The most confidence in a number that has more or fewer digits than its ink has shapes.
const MISCOUNTED_CONFIDENCE: f32 = 0.5;

pub(super) fn place(mut raw_words: Vec<RawWord>, rendered: &Rendered, ink: &Ink, cells: Option<Cells>) -> Vec<Word> {
    // Hebrew and Arabic come from right to left.
    if raw_words.iter().any(|raw| raw.text.contains(is_right_to_left)) {
        raw_words.sort_by(|one, other| one.columns.start.total_cmp(&other.columns.start));
    }
    drop_invented_punctuation(&mut raw_words, ink);
    let cells = cells
        .filter(|_| !raw_words.iter().any(|raw| raw.text.contains(|it| is_full_width(it) || is_right_to_left(it))));
    let by_cells = cells.and_then(|cells| into_cells(&raw_words, ink, cells));
    let mut words = by_cells.unwrap_or_else(|| between_gaps(raw_words, rendered, ink));
    for word in &mut words {
        // In a sans-serif font, a bar differs from a capital I only by reaching below the baseline.
        if word.text == "|" && word.rect.bottom() <= ink.baseline as i32 {
            word.text = "I".into();
        }
    }
    words
}

/// Tesseract often adds a leading quote or a trailing full stop where the ink has only a letter.
fn drop_invented_punctuation(raw_words: &mut [RawWord], ink: &Ink) {
    /// A real stop may stand under these, in the same columns.
    const OVERHANGING: [char; 11] = ['f', 'r', 'v', 'w', 'y', 'F', 'P', 'T', 'V', 'W', 'Y'];
    let is_letter = |glyph: Option<&Range<u32>>| {
        glyph.map(|glyph| ink.extent(glyph.clone())).is_some_and(|glyph| glyph.width.min(glyph.height) * 2 > ink.size)
    };
    if let Some(first) = raw_words.first_mut().filter(|_| is_letter(ink.glyphs.first()))
        && let Some(rest) = first.text.strip_prefix(['‘', '\'', '“']).filter(|rest| !rest.is_empty())
    {
        first.text = rest.into();
    }
    if let Some(last) = raw_words.last_mut().filter(|_| is_letter(ink.glyphs.last()))
        && let Some(rest) = last.text.strip_suffix(['.', ':', ','])
        && rest.ends_with(char::is_alphanumeric)
        && !rest.ends_with(OVERHANGING)
    {
        last.text = rest.into();
    }
}

fn word(text: String, confidence: f32, columns: Range<u32>, ink: &Ink) -> Word {
    let own: Vec<_> = ink.glyphs.iter().filter(|glyph| columns.contains(&glyph.start)).cloned().collect();
    let (text, confidence) = match digits::corrected(&text, &own, ink) {
        Some(corrected) => (corrected, confidence),
        None if digits::is_number(&text) => (text, confidence.min(MISCOUNTED_CONFIDENCE)),
        None => (text, confidence),
    };
    let dots_agree = text.matches(['i', 'j']).count() == ink.dots(columns.clone());
    Word { text, confidence, rect: ink.extent(columns.clone()), faint: ink.is_faint(columns), dots_agree }
}

/// Assigns the characters to the cells that hold ink, if their numbers are equal.
fn into_cells(raw_words: &[RawWord], ink: &Ink, cells: Cells) -> Option<Vec<Word>> {
    let characters = raw_words.iter().flat_map(|raw| raw.text.chars().map(|letter| (letter, raw.confidence)));
    let mut characters = characters.peekable();
    let mut words = Vec::new();
    for (columns, cells) in cells.words(&ink.glyphs) {
        let (mut text, mut confidence) = (String::new(), 1.0_f32);
        for cell in cells {
            let seen = plain_sign(ink, cell);
            // Tesseract often reads an underscore as a space.
            let read =
                if seen == Some('_') { characters.next_if(|(read, _)| *read == '_') } else { Some(characters.next()?) };
            text.push(seen.or(read.map(|(read, _)| read))?);
            confidence = read.map_or(confidence, |(_, own)| confidence.min(own));
        }
        words.push(word(text, confidence, columns, ink));
    }
    characters.next().is_none().then_some(words)
}

/// Recognises a full stop, colon, slash or underscore by its shape. Tesseract misreads xterm's full stop as a comma and
/// its colon as a 3.
fn plain_sign(ink: &Ink, cell: Range<u32>) -> Option<char> {
    let row = |y: u32| cell.clone().map(|x| ink.is_solid(x, y)).collect::<Vec<_>>();
    let rows: Vec<Vec<bool>> = (0..ink.darkness.height()).map(row).collect();
    let blobs: Vec<&[Vec<bool>]> = rows.split(|row| !row.contains(&true)).filter(|blob| !blob.is_empty()).collect();
    let extent = ink.extent(cell.clone());
    let width = |blob: &[Vec<bool>]| (0..cell.len()).filter(|&x| blob.iter().any(|row| row[x])).count();
    let is_dot = |blob: &[Vec<bool>]| {
        let is_small = width(blob) * 2 <= cell.len() && blob.len() <= width(blob) + 1;
        is_small && blob.iter().eq(blob.iter().rev()) && extent.bottom().abs_diff(ink.baseline as i32) <= 1
    };
    match blobs[..] {
        [blob] if extent.y >= ink.baseline as i32 && width(blob) * 3 > cell.len() * 2 => Some('_'),
        [blob] if is_dot(blob) => Some('.'),
        [blob] if extent.height >= ink.size && is_slash(blob) => Some('/'),
        [upper, lower] if is_dot(lower) && upper == lower => Some(':'),
        _ => None,
    }
}

/// Whether rows hold a thin stroke that runs steadily down to the left.
fn is_slash(rows: &[Vec<bool>]) -> bool {
    let stroke = |row: &Vec<bool>| {
        let (left, right) = (row.iter().position(|&inked| inked)?, row.iter().rposition(|&inked| inked)?);
        ((right - left) * 4 < row.len()).then_some(left)
    };
    let Some(lefts) = rows.iter().map(stroke).collect::<Option<Vec<_>>>() else { return false };
    let steps = lefts.chunk_by(|upper, lower| upper == lower);
    lefts.is_sorted_by(|upper, lower| upper >= lower) && steps.count() > 3
}

/// Ends each word at the gap that best explains the space that Tesseract saw after it.
fn between_gaps(raw_words: Vec<RawWord>, rendered: &Rendered, ink: &Ink) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut glyphs = &ink.glyphs[..];
    let mut raw_words = raw_words.into_iter().peekable();
    while let Some(raw) = raw_words.next() {
        let count = raw_words.peek().map_or(glyphs.len(), |next| {
            let column = rendered.source_column(next.columns.start);
            // A faint shape, such as an empty radio button, may be read as a sign although it is no ink.
            let is_inkless = !raw.text.contains(char::is_alphanumeric)
                && glyphs.first().is_some_and(|first| column <= first.start as f32 + 1.0);
            if is_inkless { 0 } else { glyphs_before(column, glyphs, ink.size) }
        });
        let (own, rest) = glyphs.split_at(count);
        glyphs = rest;
        match (own.first().zip(own.last()), words.last_mut()) {
            (Some((first, last)), _) => words.push(word(raw.text, raw.confidence, first.start..last.end, ink)),
            (None, Some(previous)) => previous.text += &raw.text,
            (None, None) => {}
        }
    }
    words
}

/// How many glyphs lie before the wide gap near `column`. A gap's score is capped at `size`, the height of the letters,
/// or a very wide gap further on would be taken for the end of this word.
fn glyphs_before(column: f32, glyphs: &[Range<u32>], size: u32) -> usize {
    let score = |count: &usize| {
        let (start, end) = (glyphs[count - 1].end as f32, glyphs[*count].start as f32);
        let distance = (start - column).max(column - end).max(0.0);
        (end - start).min(size as f32) - distance / 3.0
    };
    (1..glyphs.len()).max_by(|one, other| score(one).total_cmp(&score(other))).unwrap_or(glyphs.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_at_its_space_and_not_at_a_wider_gap_further_on() {
        let glyphs = [0..25, 26..50, 55..80, 81..106, 129..137, 138..145];
        assert_eq!(glyphs_before(55.0, &glyphs, 10), 2);
        assert_eq!(glyphs_before(112.0, &glyphs, 10), 4);
    }
}
