//! Finding words, regexes and near misses among labels.

use std::collections::HashSet;

use diorama_pattern::Regex;

use super::label::{Label, Separation};
use super::layout::ends_sentence;
use super::matches::{Fit, Match, Span, join_labels};
use super::normalise::{Case, TokenKind, fold};
use super::query::Phrase;

/// A near miss may have this many words more than what was wanted, as "I do not accept" has.
const EXTRA_WORDS: usize = 2;
/// Only the start of a long text is compared for near misses, which takes time by the square of its length.
const MAX_NEAR_WORDS: usize = 12;

/// Memoised failures: a label's index, and how many bytes of the key were matched on reaching it. In a table of equal
/// cells, the number of paths to a label doubles with every word.
type DeadEnds = HashSet<(usize, usize)>;

pub(super) fn words(labels: &[Label], wanted: &Phrase) -> Vec<Match> {
    let (mut found, mut dead_ends) = (Vec::new(), DeadEnds::new());
    // Any icon can be misread as a letter.
    let is_one_letter = wanted.key.chars().count() == 1 && !wanted.is_symbols;
    for (index, label) in labels.iter().enumerate().filter(|(_, label)| !(is_one_letter && label.is_noise())) {
        let mut free_from = 0;
        for (token, first) in label.tokens.iter().enumerate() {
            if first.bytes.start >= free_from
                && let Some(spans) = follow(labels, wanted, index, token, 0, &mut dead_ends)
            {
                free_from = spans[0].bytes.end;
                let is_sentence = spans.last().is_some_and(|last| ends_sentence(&labels[last.label].text));
                // The "install." that ends a paragraph must rank below the button.
                let at_best = if is_sentence && !wanted.ends_sentence { Fit::Start } else { Fit::Whole };
                let fit = fit(labels, &spans).max(at_best);
                let spans: Vec<Span> = spans.into_iter().map(|span| with_punctuation(labels, span)).collect();
                found.push(Match::new(labels, &spans, fit));
            }
        }
    }
    found
}

/// Matches the key from its byte `done` on, starting at a label's token and going on beside or below that label.
fn follow(
    labels: &[Label],
    wanted: &Phrase,
    index: usize,
    from_token: usize,
    mut done: usize,
    dead_ends: &mut DeadEnds,
) -> Option<Vec<Span>> {
    let label = &labels[index];
    let mut span: Option<Span> = None;
    let mut after_number = false;
    for token in &label.tokens[from_token..] {
        let text = &label.text[token.bytes.clone()];
        let folded = fold(text, wanted.case);
        // A stray space within a word is forgiven, but "1 0" is not 10.
        let splits_number = after_number && text.starts_with(char::is_numeric) && !wanted.boundaries.contains(&done);
        let counts = wanted.is_symbols || token.kind != TokenKind::Punctuation;
        if counts && !splits_number && wanted.key[done..].starts_with(&folded) {
            done += folded.len();
            after_number = text.ends_with(char::is_numeric);
            span.get_or_insert(Span { label: index, bytes: token.bytes.clone() }).bytes.end = token.bytes.end;
            if done == wanted.key.len() {
                return span.map(|span| vec![span]);
            }
        } else if done == 0 || token.kind == TokenKind::Word || wanted.is_symbols {
            return None;
        }
    }

    let span = span.filter(|_| !wanted.is_symbols)?;
    let at_boundary = wanted.boundaries.contains(&done);
    let beside =
        Some(index + 1).filter(|&next| labels.get(next).is_some_and(|next| next.separation != Separation::NewRow));
    // Only a hyphen or the edge of a terminal breaks a word, and neither does so in a short label.
    let below =
        label.below.filter(|_| at_boundary || label.text.ends_with('-') || label.rect.width > 30 * label.rect.height);
    let mut onward = beside.filter(|_| at_boundary).into_iter().chain(below);
    let rest = onward.find_map(|next| {
        if dead_ends.contains(&(next, done)) {
            return None;
        }
        let rest = follow(labels, wanted, next, 0, done, dead_ends);
        dead_ends.extend(rest.is_none().then_some((next, done)));
        rest
    })?;
    Some([vec![span], rest].concat())
}

/// Extends a span over attached punctuation, so that it shows "Open..." as the screen does.
fn with_punctuation(labels: &[Label], span: Span) -> Span {
    let label = &labels[span.label];
    let mut bytes = span.bytes.clone();
    for (word, _) in label.words_in(span.bytes) {
        if label.is_decoration(word.start..bytes.start) {
            bytes.start = bytes.start.min(word.start);
        }
        if label.is_decoration(bytes.end..word.end) {
            bytes.end = bytes.end.max(word.end);
        }
    }
    Span { bytes, ..span }
}

fn fit(labels: &[Label], spans: &[Span]) -> Fit {
    let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return Fit::Inside };
    let (opening, closing) = (&labels[first.label], &labels[last.label]);
    let word_end = closing.words_in(last.bytes.clone()).last().map_or(0, |(word, _)| word.end);
    let ends_in_word = !closing.is_decoration(last.bytes.end..word_end);
    if opening.continues || opening.cut.start || !opening.is_decoration(0..first.bytes.start) || ends_in_word {
        return Fit::Inside;
    }
    let is_one_text = spans.windows(2).all(|pair| {
        let label = &labels[pair[0].label];
        label.is_continued && label.below == Some(pair[1].label)
    });
    let reaches_end =
        closing.is_decoration(last.bytes.end..closing.text.len()) && !closing.is_continued && !closing.cut.end;
    if is_one_text && reaches_end { Fit::Whole } else { Fit::Start }
}

/// Tries each label, so that `^` and `$` mean its ends, and then each row for what spans several.
pub(super) fn regex(labels: &[Label], regex: &Regex) -> Vec<Match> {
    let regex = regex.compiled();
    let mut found = Vec::new();
    let mut first = 0;
    for row in labels.chunk_by(|_, next| next.separation != Separation::NewRow) {
        let mut places: Vec<Vec<Span>> = Vec::new();
        let (text, starts) = join_labels(row);
        for hit in regex.find_iter(&text) {
            let share = |(offset, (label, start)): (usize, (&Label, &usize))| {
                let bytes = hit.start().saturating_sub(*start)..hit.end().saturating_sub(*start).min(label.text.len());
                (!bytes.is_empty()).then_some(Span { label: first + offset, bytes })
            };
            places.push(row.iter().zip(&starts).enumerate().filter_map(share).collect());
        }
        places.retain(|spans| spans.len() > 1);
        let mut within_labels = Vec::new();
        for (label, own) in (first..).zip(row) {
            let hits = regex.find_iter(&own.text).filter(|hit| !own.text[hit.range()].trim().is_empty());
            within_labels.extend(hits.map(|hit| Span { label, bytes: hit.range() }));
        }
        // Where labels match by themselves, a greedy match across them says nothing new.
        places.retain(|spans| !within_labels.iter().any(|own| spans.iter().any(|span| span.label == own.label)));
        places.extend(within_labels.into_iter().map(|span| vec![span]));
        found.extend(places.iter().map(|spans| Match::new(labels, spans, fit(labels, spans))));
        first += row.len();
    }
    found
}

/// Each label's run of words that is most like `text`, if its similarity is at least `min`. The closest first.
pub(super) fn near(labels: &[Label], text: &str, min: f64) -> Vec<Match> {
    let plain = |text: &str| Phrase::new(text, Case::Ignored).key;
    let wanted: Vec<String> = text.split_whitespace().take(MAX_NEAR_WORDS).map(plain).collect();
    let (lengths, wanted) = (wanted.len().saturating_sub(1).max(1)..=wanted.len() + EXTRA_WORDS, wanted.concat());

    let mut found = Vec::new();
    for (index, label) in labels.iter().enumerate().filter(|(_, label)| !label.is_noise()) {
        let keys: Vec<String> = label.words.iter().map(|(_, word)| plain(&word.text)).collect();
        let runs = lengths.clone().map(|length| length.min(keys.len()));
        let runs = runs.flat_map(|length| (0..=keys.len() - length).map(move |start| start..start + length));
        let scored = runs.map(|run| (strsim::normalized_levenshtein(&keys[run.clone()].concat(), &wanted), run));
        if let Some((similarity, run)) = scored.max_by(|one, other| one.0.total_cmp(&other.0))
            && similarity >= min
        {
            let bytes = label.words[run.start].0.start..label.words[run.end - 1].0.end;
            found.push((
                similarity,
                keys.len() - run.len(),
                Match::new(labels, &[Span { label: index, bytes }], Fit::Near),
            ));
        }
    }
    found.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
    found.into_iter().map(|(_, _, found)| found).collect()
}
