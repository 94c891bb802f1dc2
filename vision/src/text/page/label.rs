//! Words that belong together: a button's text, a menu item, one line of a paragraph.

use std::ops::Range;

use diorama_geometry::Rect;

use super::CoveredEnds;
use super::normalise::{Token, TokenKind, as_drawn, is_full_width, is_ideograph, is_right_to_left, tokens};
use crate::text::locate::is_squarish;
use crate::text::recognise::Word;

/// One or two characters that are read with less confidence than this are taken for a picture.
const HIGH_CONFIDENCE: f32 = 0.8;
/// A real short word, such as "by", is read with this confidence even if it is taller than its neighbours.
const VERY_HIGH_CONFIDENCE: f32 = 0.9;
/// What is read with less confidence than this is a picture, unless it has a long word.
const MIN_CONFIDENCE: f32 = 0.2;
/// The same for two digits, which an icon is seldom read as.
const MIN_NUMBER_CONFIDENCE: f32 = 0.3;
/// An ideograph that is read with less confidence than this may be an icon.
const MIN_IDEOGRAPH_CONFIDENCE: f32 = 0.5;
/// No icon is misread as a word this long, and Tesseract has little confidence in names such as `duration_since`.
const LONG_WORD: usize = 8;

/// Ticked boxes as terminals draw them. Those without a letter are punctuation anyway.
const TICK_BOXES: [&str; 4] = ["[x]", "[X]", "(x)", "(o)"];
/// What the shadow of a sunken check box or radio button is read as.
const SHADOWS: [&str; 3] = ["T", "r", "C"];

#[derive(Clone, Debug)]
pub(in crate::text) struct Label {
    pub(super) text: String,
    /// It comes from OCR, and may be misread.
    pub(super) is_from_ocr: bool,
    pub(super) rect: Rect,
    pub(super) pane: usize,
    pub(super) baseline: i32,
    /// Each with its place in the text.
    pub(super) words: Vec<(Range<usize>, Word)>,
    pub(super) tokens: Vec<Token>,
    /// How it follows the label before it.
    pub(super) separation: Separation,
    pub(super) covered: CoveredEnds,
    /// It starts right after a check box, or the edge of a tab.
    pub(super) follows_control: bool,
    /// The label on which its text would go on, if it wrapped.
    pub(super) below: Option<usize>,
    /// It continues a sentence from the line above.
    pub(super) continues: bool,
    /// Its sentence goes on in the line below.
    pub(super) is_continued: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Separation {
    NewRow,
    /// On the same row, some way off.
    Apart,
    /// On the same row of fixed-width text, after this many spaces.
    Spaces(usize),
}

impl Label {
    pub(super) fn new(words: Vec<Word>, pane: usize, baseline: i32, separation: Separation) -> Self {
        let rect = words.iter().map(|word| word.rect).reduce(Rect::union).unwrap_or_default();
        let mut text = String::new();
        let place = |word: Word| {
            let unspaced = text.ends_with(is_ideograph) && word.text.starts_with(is_ideograph);
            if !text.is_empty() && !unspaced {
                text.push(' ');
            }
            text += &word.text;
            (text.len() - word.text.len()..text.len(), word)
        };
        let words = words.into_iter().map(place).collect();
        let tokens = tokens(&text);
        Self {
            text,
            is_from_ocr: true,
            rect,
            pane,
            baseline,
            words,
            tokens,
            separation,
            covered: CoveredEnds::default(),
            follows_control: false,
            below: None,
            continues: false,
            is_continued: false,
        }
    }

    /// Puts words that come from left to right into the order in which they are read.
    pub(super) fn in_reading_order(mut words: Vec<Word>) -> Vec<Word> {
        let is_reversed = |word: &Word| word.text.contains(is_right_to_left);
        if words.iter().any(is_reversed) {
            words.chunk_by_mut(|one, other| !is_reversed(one) && !is_reversed(other)).for_each(<[Word]>::reverse);
            words.reverse();
        }
        words
    }

    /// A text that is known exactly, and has no place on the screen.
    pub(super) fn of_name(name: &str) -> Self {
        let words = as_drawn(name).split_whitespace().map(|text| Word::certain(text, Rect::default())).collect();
        Self { is_from_ocr: false, ..Self::new(words, 0, 0, Separation::NewRow) }
    }

    /// The height of its tall letters.
    pub(super) fn size(&self) -> i32 {
        self.baseline - self.rect.y
    }

    /// Whether it is most likely an icon or a piece of a picture, which Tesseract reads as something all the same.
    pub(super) fn is_noise(&self) -> bool {
        let characters = self.text.chars().filter(|character| !character.is_whitespace());
        let characters: usize = characters.map(|character| 1 + usize::from(is_full_width(character))).sum();
        let min = match characters {
            2 if self.text.bytes().all(|it| it.is_ascii_digit()) => MIN_NUMBER_CONFIDENCE,
            ..3 => HIGH_CONFIDENCE,
            _ => MIN_CONFIDENCE,
        };
        self.words.iter().all(|(_, word)| word.confidence < min && word.text.chars().count() < LONG_WORD)
    }

    /// The words that some bytes of the text touch.
    pub(super) fn words_in(&self, bytes: Range<usize>) -> impl Iterator<Item = &(Range<usize>, Word)> {
        let first = self.words.partition_point(|(own, _)| own.end <= bytes.start);
        self.words[first..].iter().take_while(move |(own, _)| own.start < bytes.end)
    }

    pub(super) fn word_at(&self, byte: usize) -> Option<&Word> {
        self.words_in(byte..byte + 1).next().map(|(_, word)| word)
    }

    /// Whether what ends at this byte is only a part of a word or a number.
    pub(super) fn is_within_word(&self, end: usize) -> bool {
        let (before, after) = self.text.split_at(end);
        let word_end = self.words_in(end.saturating_sub(1)..end).last().map_or(0, |(word, _)| word.end);
        let thousands = after.strip_prefix(' ').map_or(0, |rest| rest.chars().take_while(char::is_ascii_digit).count());
        if before.ends_with(is_ideograph) {
            // OCR ends its words anywhere in such text. 保存 is "Save", and 保存しない is "Don't save".
            return after.starts_with(|it: char| is_ideograph(it) && it.is_alphabetic())
                && !self.is_decoration(end..self.text.len());
        }
        !self.is_decoration(end..word_end) || before.ends_with(char::is_numeric) && thousands == 3
    }

    /// Extends the bytes of a whole match over the punctuation around it, but not over icons and specks.
    pub(super) fn with_sure_decoration(&self, bytes: Range<usize>) -> Range<usize> {
        let is_sure = |word: &Word| {
            word.confidence >= HIGH_CONFIDENCE && !(self.is_icon(word) && word.text.contains(char::is_alphanumeric))
        };
        let sure = self.words.iter().filter(|(_, word)| is_sure(word) && !TICK_BOXES.contains(&word.text.as_str()));
        sure.fold(bytes, |bytes, (own, _)| bytes.start.min(own.start)..bytes.end.max(own.end))
    }

    /// Where some bytes of the text are. Within a word, letters are taken to be equally wide.
    pub(super) fn rect_of(&self, bytes: Range<usize>) -> Rect {
        let part = |(own, word): &(Range<usize>, Word)| {
            let column = |at: usize| {
                let letters = self.text[own.start..at.clamp(own.start, own.end)].chars().count();
                word.rect.x + (word.rect.width as usize * letters / word.text.chars().count()) as i32
            };
            let left = column(bytes.start);
            Rect::from_edges(left, word.rect.y, column(bytes.end).max(left + 1), word.rect.bottom())
        };
        self.words_in(bytes.clone()).map(part).reduce(Rect::union).unwrap_or(self.rect)
    }

    /// Whether a range of the text holds only punctuation, a tick box or an icon.
    pub(super) fn is_decoration(&self, bytes: Range<usize>) -> bool {
        let first = self.tokens.partition_point(|token| token.bytes.start < bytes.start);
        self.tokens[first..].iter().take_while(|token| token.bytes.start < bytes.end).all(|token| {
            let is_apart = |(own, word): &(Range<usize>, Word)| {
                let is_whole = bytes.start <= own.start && own.end <= bytes.end;
                let is_symbol = match token.kind {
                    TokenKind::Sign => self.is_sign_an_icon(own, word),
                    _ => TICK_BOXES.contains(&word.text.as_str()) || self.is_icon(word),
                };
                is_whole && is_symbol
            };
            !token.counts() || self.words_in(token.bytes.clone()).all(is_apart)
        })
    }

    /// The sign of "+ New" is an icon. Those of "Zoom +" and "$ 5" are not.
    fn is_sign_an_icon(&self, bytes: &Range<usize>, word: &Word) -> bool {
        let leads_words = bytes.start == 0 && self.text[bytes.end..].trim_start().starts_with(char::is_alphabetic);
        leads_words || word.confidence < HIGH_CONFIDENCE && self.is_icon(word)
    }

    /// The range of the text without the icons at its ends that were misread as letters.
    pub(super) fn body(&self) -> Range<usize> {
        let is_misread = |word: &Word| {
            self.is_icon(word) && (word.confidence < HIGH_CONFIDENCE || word.text.contains(char::is_alphabetic))
        };
        let real = || self.words.iter().filter(|(_, word)| !is_misread(word)).map(|(bytes, _)| bytes);
        real().next().zip(real().next_back()).map_or(0..self.text.len(), |(first, last)| first.start..last.end)
    }

    /// Whether a word is roughly square, is not aligned as letters are, and was not clearly read as a short word.
    fn is_icon(&self, word: &Word) -> bool {
        let (rect, length) = (word.rect, word.text.chars().count());
        if !self.is_from_ocr {
            return false;
        }
        let is_taller = self.words.iter().all(|(_, other)| other.rect == rect || other.rect.y > rect.y + 1);
        let is_out_of_line = match rect.bottom() - self.baseline {
            0 => is_taller && word.confidence < HIGH_CONFIDENCE,
            1.. if is_taller => length == 1 || word.confidence < VERY_HIGH_CONFIDENCE,
            _ => length == 1 || word.confidence < HIGH_CONFIDENCE,
        };
        // Every ideograph is square, and reaches below the baseline.
        let is_letter = word.text.contains(is_full_width) && word.confidence >= MIN_IDEOGRAPH_CONFIDENCE;
        self.words.len() > 1 && length <= 3 && is_squarish(rect) && is_out_of_line && !is_letter || self.is_shadow(word)
    }

    /// Whether it is a doubtful first letter that reaches higher than the tall letters after it.
    fn is_shadow(&self, word: &Word) -> bool {
        let [(_, first), (_, next), ..] = &self.words[..] else { return false };
        let rises = (1..=1 + word.rect.height as i32 / 8).contains(&(next.rect.y - word.rect.y));
        first.rect == word.rect && rises && word.confidence < HIGH_CONFIDENCE && SHADOWS.contains(&word.text.as_str())
    }
}
