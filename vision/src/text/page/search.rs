//! Finding words, regexes and near misses among labels.

use std::collections::HashSet;

use diorama_pattern::Regex;

use super::label::{Label, Separation};
use super::layout::ends_sentence;
use super::lookalikes::Uncertainty;
use super::matches::{Fit, Match, Span, join_labels};
use super::normalise::{TokenKind, is_ideograph, without_accent};
use super::phrase::{Phrase, Progress, Strictness};
use super::spelling::{Written, compare};

/// A near miss may have this many words more than what was wanted, as "I do not accept" has.
const EXTRA_WORDS: usize = 2;
/// Only the start of a long text is compared for near misses, which takes time by the square of its length.
const MAX_NEAR_WORDS: usize = 12;

/// Memoised failures: a label's index, and how much of the key was matched on reaching it. In a table of equal cells,
/// the number of paths to a label doubles with every word.
type DeadEnds = HashSet<(usize, usize)>;

pub(super) fn words(labels: &[Label], wanted: &Phrase) -> Vec<Match> {
    let (mut found, mut dead_ends) = (Vec::new(), DeadEnds::new());
    // Any icon can be misread as a letter.
    let is_one_letter = matches!(wanted.key[..], [letter] if !is_ideograph(letter)) && !wanted.is_symbols;
    for (index, label) in labels.iter().enumerate().filter(|(_, label)| !(is_one_letter && label.is_noise())) {
        let mut free_from = 0;
        for (token, first) in label.tokens.iter().enumerate() {
            if first.bytes.start >= free_from
                && let Some((spans, progress)) =
                    follow(labels, wanted, index, token, Progress::default(), &mut dead_ends)
            {
                free_from = spans[0].bytes.end;
                found.extend(rank(labels, wanted, spans, progress));
            }
        }
    }
    found
}

/// Ranks spans that have the wanted words and signs. `None` if what surrounds those rules them out.
fn rank(labels: &[Label], wanted: &Phrase, spans: Vec<Span>, progress: Progress) -> Option<Match> {
    let (opening, closing) = (&labels[spans.first()?.label], &labels[spans.last()?.label]);
    // The "install." that ends a paragraph must rank below the button.
    let is_sentence = closing.is_from_ocr && ends_sentence(&closing.text) && !wanted.text.ends_with('.');
    let mut fit = fit(labels, &spans).max(if is_sentence { Fit::Start } else { Fit::Whole });
    let shown: Vec<Span> = spans.iter().map(|span| with_punctuation(labels, span.clone())).collect();
    // ">" is only a part of ">>".
    if wanted.is_symbols && shown[0].bytes != spans[0].bytes {
        fit = Fit::Inside;
    }
    if wanted.strictness == Strictness::Exact && fit != Fit::Whole {
        return None;
    }

    let written = |span: &Span| match fit {
        Fit::Whole => labels[span.label].with_sure_decoration(span.bytes.clone()),
        _ => span.bytes.clone(),
    };
    let texts: Vec<&str> = shown.iter().map(|span| &labels[span.label].text[written(span)]).collect();
    let seen = Written {
        before: &opening.text[..written(shown.first()?).start],
        text: &texts.join(" "),
        after: &closing.text[written(shown.last()?).end..],
        is_from_ocr: closing.is_from_ocr,
        is_misread: progress.is_misread,
    };
    Some(Match { spelling: compare(wanted, &seen)?, ..Match::new(labels, &shown, fit) })
}

/// Matches the rest of the key, starting at a label's token and going on beside or below that label.
fn follow(
    labels: &[Label],
    wanted: &Phrase,
    index: usize,
    from_token: usize,
    mut progress: Progress,
    dead_ends: &mut DeadEnds,
) -> Option<(Vec<Span>, Progress)> {
    let label = &labels[index];
    let mut span: Option<Span> = None;
    for token in &label.tokens[from_token..] {
        let uncertainty = label.word_at(token.bytes.start).filter(|_| label.is_from_ocr).map(Uncertainty::of);
        // The N of "次へ(N)" is no word of the label.
        let advanced = (token.kind != TokenKind::Mnemonic || wanted.is_symbols)
            .then(|| wanted.advance(progress, &label.text[token.bytes.clone()], uncertainty));
        if let Some(advanced) = advanced.flatten() {
            progress = advanced;
            span.get_or_insert(Span { label: index, bytes: token.bytes.clone() }).bytes.end = token.bytes.end;
            if progress.done == wanted.key.len() {
                return span.map(|span| (vec![span], progress));
            }
        } else if progress.done == 0 || token.counts() || wanted.is_symbols {
            return None;
        }
    }

    let span = span.filter(|_| !wanted.is_symbols)?;
    let at_boundary = wanted.is_between_tokens(progress);
    let beside =
        Some(index + 1).filter(|&next| labels.get(next).is_some_and(|next| next.separation != Separation::NewRow));
    // Only a hyphen or the edge of a terminal breaks a word, and neither does so in a short label.
    let below =
        label.below.filter(|_| at_boundary || label.text.ends_with('-') || label.rect.width > 30 * label.rect.height);
    let mut onward = beside.filter(|_| at_boundary).into_iter().chain(below);
    let (rest, progress) = onward.find_map(|next| {
        if dead_ends.contains(&(next, progress.done)) {
            return None;
        }
        let rest = follow(labels, wanted, next, 0, progress, dead_ends);
        dead_ends.extend(rest.is_none().then_some((next, progress.done)));
        rest
    })?;
    Some(([vec![span], rest].concat(), progress))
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
    let is_at_start = !opening.continues && !opening.covered.start && opening.is_decoration(0..first.bytes.start);
    if !is_at_start || closing.is_within_word(last.bytes.end) {
        return Fit::Inside;
    }
    let is_one_text = spans.windows(2).all(|pair| {
        let label = &labels[pair[0].label];
        label.is_continued && label.below == Some(pair[1].label)
    });
    let reaches_end =
        closing.is_decoration(last.bytes.end..closing.text.len()) && !closing.is_continued && !closing.covered.end;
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
    let plain = |text: &str| -> String {
        let letters = Phrase::new(text, Strictness::IgnoreCase).key.into_iter().flat_map(char::to_lowercase);
        letters.map(|letter| if "i1|".contains(letter) { 'l' } else { without_accent(letter) }).collect()
    };
    let wanted: Vec<String> = text.split_whitespace().take(MAX_NEAR_WORDS).map(plain).collect();
    // Tesseract makes a word of nearly every ideograph.
    let ideographs = wanted.concat().chars().filter(|&it| is_ideograph(it)).take(MAX_NEAR_WORDS).count();
    let lengths = wanted.len().saturating_sub(1).max(1)..=wanted.len() + ideographs + EXTRA_WORDS;
    let wanted = wanted.concat();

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
