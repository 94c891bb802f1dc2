//! Combines what several languages read in one box, since a line may mix scripts, as "Пароль root" does.

use std::sync::Arc;

use super::{OcrResult, Word, mean_confidence};

/// How much more confident a later language must be. A model reads the look-alikes of its own letters confidently.
const MARGIN: f32 = 0.03;

/// The most confident reading of each word. The alternatives are the languages' own readings, and the one that has the
/// most words of `sought`, which is in lower case: the Russian model is surer of "СТК" than the English one of "GTK".
pub(in crate::text) fn merge(results: &[&Arc<OcrResult>], sought: &str) -> OcrResult {
    let Some((first, rest)) = results.split_first() else { return OcrResult::default() };
    let is_surer = |one: &[Word], other: &[Word]| mean_confidence(one) > mean_confidence(other) + MARGIN;
    let words = rest.iter().fold(first.words.clone(), |words, next| best_words(&words, &next.words, is_surer));

    let is_sought = |words: &[Word]| {
        let letters: String = words.iter().flat_map(|word| word.text.matches(char::is_alphanumeric)).collect();
        letters.chars().count() > 1 && sought.contains(&letters.to_lowercase())
    };
    let is_closer = |one: &[Word], other: &[Word]| is_sought(one) && !is_sought(other);
    let readings = results.iter().flat_map(|result| [&result.words].into_iter().chain(&result.alternatives));
    let closer = |words: Vec<Word>, next: &Vec<Word>| best_words(&words, &spaced_like(next, &words), is_closer);
    let closest = readings.clone().fold(words.clone(), closer);
    let alternatives = readings.chain([&closest]).filter(|reading| !super::agree(reading, &words)).cloned().collect();
    OcrResult { words, alternatives, spacing: first.spacing }
}

/// Splits each word that has the place and the length of several words of `guide`. A model that cannot read a script
/// also loses the spaces beside it.
fn spaced_like(words: &[Word], guide: &[Word]) -> Vec<Word> {
    let length = |word: &Word| word.text.chars().count();
    let split = |word: &Word| {
        let within: Vec<&Word> = guide.iter().filter(|own| word.rect.contains(own.rect.center())).collect();
        if within.len() < 2 || within.iter().copied().map(length).sum::<usize>() != length(word) {
            return vec![word.clone()];
        }
        let mut letters = word.text.chars();
        let part = |own: &Word| Word { text: letters.by_ref().take(length(own)).collect(), rect: own.rect, ..*word };
        within.into_iter().map(part).collect()
    };
    words.iter().flat_map(split).collect()
}

/// Chooses between two readings in each stretch between the gaps that both have.
fn best_words(mut one: &[Word], mut other: &[Word], is_better: impl Fn(&[Word], &[Word]) -> bool) -> Vec<Word> {
    let mut best = Vec::new();
    while !one.is_empty() && !other.is_empty() {
        let shared_gap = one.iter().enumerate().find_map(|(index, word)| {
            Some((index + 1, 1 + other.iter().position(|it| it.rect.right() == word.rect.right())?))
        });
        let (own, others) = shared_gap.unwrap_or((one.len(), other.len()));
        best.extend_from_slice(if is_better(&other[..others], &one[..own]) { &other[..others] } else { &one[..own] });
        (one, other) = (&one[own..], &other[others..]);
    }
    [&best, one, other].concat()
}
