//! The mistakes of OCR that a match forgives. One wrong letter turns Edit into Exit, so they are few.

use super::normalise::{is_ideograph, without_accent};
use super::phrase::{Phrase, Strictness};
use crate::text::recognise::Word;

/// The characters of each group have one shape in common fonts, or differ by less than small print shows.
const SAME_SHAPES: [&str; 52] = [
    "Il1|ІΙ", "O0ОΟ", "AАΑ", "BВΒ", "CС", "EЕΕ", "HНΗ", "KКΚ", "MМΜ", "PРΡ", "TТΤ", "XХΧ", "aа", "cс", "eе", "oоο",
    "pр", "xх", "yу", "iі", "ー一-", "カ力", "ロ口", "エ工", "ニ二", "タ夕", "ト卜", "ハ八", "ヘへ", "ベべ", "ペぺ",
    "リり", "ァア", "ィイ", "ゥウ", "ェエ", "ォオ", "ッツ", "ャヤ", "ュユ", "ョヨ", "ヶケ", "ぁあ", "ぃい", "ぅう",
    "ぇえ", "ぉお", "っつ", "ゃや", "ゅゆ", "ょよ", "×x",
];
/// These differ in print, so they stand for each other only in a word that was read with little confidence.
const SIMILAR_SHAPES: [(&[char], &[char]); 3] = [(&['m'], &['r', 'n']), (&['w'], &['v', 'v']), (&['o'], &['0'])];
/// What the English model reads for letters that it lacks, besides é and the bare letter.
const SUBSTITUTES: [(char, &[char]); 5] =
    [('ü', &['i', 'i']), ('ö', &['6']), ('ó', &['6']), ('ß', &['B']), ('œ', &['o', 'e'])];
/// A word that Tesseract knows is read with at least this confidence.
const SURE: f32 = 0.9;
/// Many Japanese words shorter than this differ only in a voicing mark, as バス and パス do.
const MIN_LENGTH_FOR_VOICING: usize = 4;

/// What may be wrong with a word that OCR read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Uncertainty {
    shapes: bool,
    /// An i may be an l, or the reverse.
    dots: bool,
}

impl Uncertainty {
    pub fn of(word: &Word) -> Self {
        Self { shapes: word.confidence < SURE, dots: !word.dots_agree }
    }
}

/// A token that was read, at a character that is not the phrase's next one.
pub(super) struct Mismatch<'a> {
    pub phrase: &'a Phrase,
    pub done: usize,
    pub seen: &'a [char],
    pub at: usize,
    pub uncertainty: Uncertainty,
}

impl Mismatch<'_> {
    /// If it can be a misreading, how many characters of the phrase were read as how many.
    pub fn misreading(&self) -> Option<(usize, usize)> {
        let (wanted, seen) = (&self.phrase.key[self.done..], &self.seen[self.at..]);
        if wanted.first().is_some_and(|&wanted| self.is_lookalike(wanted, seen[0])) {
            return Some((1, 1));
        }
        let substitute =
            SUBSTITUTES.into_iter().find(|(it, read)| wanted.first() == Some(it) && seen.starts_with(read));
        if let Some((_, read)) = substitute.filter(|_| self.seen.len() > 2 && self.forgives_accents()) {
            return Some((1, read.len()));
        }
        // Tesseract reads the l of "Ctrl" twice, as "il" or "li".
        if self.uncertainty.dots && matches!(self.seen[..=self.at], [.., 'i', 'l'] | [.., 'l', 'i']) {
            return Some((0, 1));
        }
        let is_next = |shape: &[char]| {
            wanted.len() >= shape.len()
                && wanted.iter().zip(shape).all(|(one, other)| self.phrase.is_same(*one, *other))
        };
        let mut pairs = SIMILAR_SHAPES.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        let pair = pairs.find(|(meant, read)| seen.starts_with(read) && is_next(meant));
        pair.filter(|_| self.uncertainty.shapes && self.seen.len() > 1).map(|(meant, read)| (meant.len(), read.len()))
    }

    fn is_lookalike(&self, wanted: char, seen: char) -> bool {
        if ".,".contains(wanted) && ".,".contains(seen) {
            return self.is_separator_unimportant();
        }
        let cases = self.possible_cases(wanted);
        let is_one_of = |group: &str| group.contains(seen) && cases.iter().any(|it| group.contains(*it));
        // A bar by itself is a border, and a dash is no letter.
        let is_sign_for_letter = !seen.is_alphanumeric() && self.seen.len() == 1 && wanted != 'ー';
        let is_dot_misread = self.uncertainty.dots && (seen == 'i' || cases.contains(&'i')) && is_one_of("iIl1|");
        !is_sign_for_letter && (SAME_SHAPES.into_iter().any(is_one_of) || is_dot_misread)
            || self.is_accent_misread(wanted, seen)
    }

    /// The cases that a wanted letter can have in this word. So "fail" matches "FAlL", but not "Fall".
    fn possible_cases(&self, wanted: char) -> [char; 2] {
        let upper = wanted.to_uppercase().next().unwrap_or(wanted);
        let lower = wanted.to_lowercase().next().unwrap_or(wanted);
        let count = |test: fn(char) -> bool| self.seen.iter().filter(|&&it| test(it) && !"Il".contains(it)).count();
        if self.phrase.strictness != Strictness::IgnoreCase {
            return [wanted; 2];
        }
        match (count(char::is_uppercase), count(char::is_lowercase)) {
            (0, 0) => [wanted; 2],
            (2.., 0) => [upper; 2],
            (_, 1..) if self.at > 0 && !self.phrase.text.contains(char::is_lowercase) => [lower; 2],
            (_, 1..) if self.at > 0 => [wanted, lower],
            _ => [wanted, upper],
        }
    }

    /// "1,5" and "1.5" are one number, but "1,000" and "1.000" may be two.
    fn is_separator_unimportant(&self) -> bool {
        let decimals = self.seen[self.at + 1..].iter().take_while(|it| it.is_numeric()).count();
        decimals > 0 && (decimals != 3 || self.seen.iter().filter(|it| ".,".contains(**it)).count() > 1)
    }

    fn is_accent_misread(&self, wanted: char, seen: char) -> bool {
        let min_length = if is_ideograph(wanted) { MIN_LENGTH_FOR_VOICING } else { 2 };
        // The English model has one accented letter, and reads it for these.
        let is_substitute = seen == 'é' && "äöóôć".contains(wanted);
        self.forgives_accents()
            && self.phrase.key.len() >= min_length
            && (is_substitute || self.phrase.is_same(without_accent(wanted), without_accent(seen)))
    }

    fn forgives_accents(&self) -> bool {
        self.phrase.strictness != Strictness::Exact
    }
}
