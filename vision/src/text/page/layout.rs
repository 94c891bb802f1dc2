//! Groups words into rows and labels, and finds which labels are lines of one paragraph.

use diorama_geometry::Rect;

use super::label::{Label, Separation};
use super::normalise::is_full_width;
use super::{CoveredEnds, OcrBox};
use crate::text::locate::Separator;
use crate::text::recognise::{OcrResult, Spacing, Word};

/// A gap of more character widths than this separates labels. A space is less, and a menu bar's gaps are more.
const LABEL_GAP: f32 = 1.25;
/// The gap between labels in text that may have a fixed width, whose spaces are wider.
const DOUBTFUL_LABEL_GAP: f32 = 1.7;
/// The gap between labels in cells of fixed-width text, between narrow characters too.
const LABEL_GAP_IN_CELLS: f32 = 2.0;
/// Gaps that are equal between the words' boxes differ by this many pixels between their letters.
const GAP_TOLERANCE: u32 = 2;
/// A line with fewer words than this is an item of a list rather than prose that had to wrap.
const MIN_PROSE_WORDS: usize = 4;
/// In heights of a letter: the widest space of a justified line, and the indent of a paragraph's first line.
const MAX_WORD_GAP: i32 = 2;
const MAX_INDENT: i32 = 4;
/// The next line is among this many labels.
const LOOK_AHEAD: usize = 40;

/// Picks one of a box's readings.
type PickWords<'a> = &'a dyn Fn(&OcrResult) -> &Vec<Word>;

/// The labels within `area`, pane by pane in reading order.
pub(super) fn arrange(ocr_boxes: &[OcrBox], area: Rect, words: PickWords) -> Vec<Label> {
    let mut ocr_boxes: Vec<&OcrBox> = ocr_boxes.iter().filter(|ocr_box| !words(&ocr_box.ocr).is_empty()).collect();
    ocr_boxes.sort_by_key(|ocr_box| (ocr_box.pane, ocr_box.place.baseline));
    let mut labels = Vec::new();
    for pane in ocr_boxes.chunk_by(|one, other| one.pane == other.pane) {
        let pane_pitch = prevailing_pitch(pane);
        for row in rows(pane) {
            let pitch = pane_pitch.or_else(|| prevailing_pitch(&row));
            labels.extend(labels_of_row(&row, pitch, area, words));
        }
    }
    link_lines(&mut labels);
    labels
}

/// The width of a character, if most of the text has a fixed one.
fn prevailing_pitch(ocr_boxes: &[&OcrBox]) -> Option<f32> {
    let width = |ocr_box: &&OcrBox| ocr_box.place.rect.width;
    let fixed = ocr_boxes.iter().filter_map(|ocr_box| match ocr_box.ocr.spacing {
        Spacing::Fixed(pitch) => Some((width(ocr_box), pitch)),
        _ => None,
    });
    let proportional = ocr_boxes.iter().filter(|ocr_box| matches!(ocr_box.ocr.spacing, Spacing::Proportional));
    let prevails = fixed.clone().map(|(width, _)| width).sum::<u32>() > proportional.map(width).sum();
    fixed.max_by_key(|(width, _)| *width).filter(|_| prevails).map(|(_, pitch)| pitch)
}

/// Groups boxes that are sorted by baseline, and sorts each group from left to right.
fn rows<'a>(mut ocr_boxes: &[&'a OcrBox]) -> Vec<Vec<&'a OcrBox>> {
    let mut rows = Vec::new();
    while let Some(first) = ocr_boxes.first() {
        let is_level = |other: &&&OcrBox| {
            let lower = first.place.rect.height.min(other.place.rect.height);
            other.place.baseline.abs_diff(first.place.baseline) * 2 <= lower
        };
        let (row, rest) = ocr_boxes.split_at(ocr_boxes.iter().take_while(is_level).count());
        let mut row = row.to_vec();
        row.sort_by_key(|ocr_box| ocr_box.place.rect.x);
        rows.push(row);
        ocr_boxes = rest;
    }
    rows
}

/// A word in screen coordinates.
struct Placed<'a> {
    word: Word,
    ocr_box: &'a OcrBox,
    /// The mean width of the characters in its box.
    advance: f32,
}

fn labels_of_row(row: &[&OcrBox], pitch: Option<f32>, area: Rect, words: PickWords) -> Vec<Label> {
    let mut placed = Vec::new();
    for &ocr_box in row {
        let (words, corner) = (words(&ocr_box.ocr), ocr_box.place.rect.origin());
        let width: u32 = words.iter().map(|word| word.rect.width + 1).sum();
        let letters =
            words.iter().flat_map(|word| word.text.chars()).map(|it| if is_full_width(it) { 1.5 } else { 1.0 });
        let advance = width as f32 / letters.sum::<f32>();
        let on_screen = words.iter().map(|word| Word { rect: word.rect.moved_by(corner.x, corner.y), ..word.clone() });
        let within = on_screen.filter(|word| area.contains(word.rect.center()));
        placed.extend(within.map(|word| Placed { word, ocr_box, advance }));
    }

    let mut labels = Vec::new();
    let mut previous: Option<&Word> = None;
    let apart = placed.array_windows().filter(|[left, right]| !belong_together(left, right, pitch));
    let gaps: Vec<i32> = apart.map(|[left, right]| gap(left, right)).collect();
    // The titles of a menu bar are evenly spaced, though some may look like words of fixed-width text.
    let is_usual_gap = |left: &Placed, right: &Placed| {
        let own = gap(left, right);
        let is_wide = pitch.is_none() && own as f32 > left.advance * LABEL_GAP;
        is_wide && gaps.iter().filter(|other| other.abs_diff(own) <= GAP_TOLERANCE).count() >= 2
    };
    for group in placed.chunk_by(|left, right| belong_together(left, right, pitch) && !is_usual_gap(left, right)) {
        let separation = match (previous, pitch) {
            (None, _) => Separation::NewRow,
            (Some(_), None) => Separation::Apart,
            (Some(previous), Some(pitch)) => Separation::Spaces(spaces_between(previous, &group[0].word, pitch)),
        };
        previous = group.last().map(|placed| &placed.word);
        let widest = group.iter().map(|placed| placed.ocr_box).max_by_key(|ocr_box| ocr_box.place.rect.width);
        let words = Label::in_reading_order(group.iter().map(|placed| placed.word.clone()).collect());
        let Some(ocr_box) = widest else { continue };
        let start = group.first().is_some_and(|Placed { word, ocr_box, .. }| {
            ocr_box.covered.start && word.rect.x <= ocr_box.place.rect.x + 1
        });
        let end = group.last().is_some_and(|Placed { word, ocr_box, .. }| {
            ocr_box.covered.end && word.rect.right() + 1 >= ocr_box.place.rect.right()
        });
        labels.push(Label {
            covered: CoveredEnds { start, end },
            follows_control: group[0].ocr_box.place.separator == Separator::Control,
            ..Label::new(words, ocr_box.pane, ocr_box.place.baseline, separation)
        });
    }
    labels
}

fn gap(left: &Placed, right: &Placed) -> i32 {
    right.word.rect.x - left.word.rect.right()
}

fn belong_together(left: &Placed, right: &Placed, pitch: Option<f32>) -> bool {
    let gap = gap(left, right) as f32;
    let (one, other) = (left.ocr_box.place, right.ocr_box.place);
    let Placed { advance, ocr_box, .. } = *if one.rect.width > other.rect.width { left } else { right };
    let widest = match (pitch, ocr_box.ocr.spacing) {
        (Some(pitch), _) | (_, Spacing::Fixed(pitch)) => pitch * LABEL_GAP_IN_CELLS,
        (None, Spacing::Unknown) => advance * DOUBTFUL_LABEL_GAP,
        (None, Spacing::Proportional) => advance * LABEL_GAP,
    };
    // A caret looks like a separator too, but leaves no more room than a space does.
    let is_separated = one.rect != other.rect
        && match other.separator {
            Separator::None => false,
            Separator::Edge => gap > advance,
            Separator::Control => true,
        };
    let in_line = one.baseline.abs_diff(other.baseline) <= 1 && gap >= 0.0;
    in_line && !is_separated && gap <= widest
}

/// Counts cells between the words' middles, since their edges depend on how wide their letters are.
fn spaces_between(left: &Word, right: &Word, pitch: f32) -> usize {
    let middle = |word: &Word| word.rect.x as f32 + word.rect.width as f32 / 2.0;
    let cells = |word: &Word| (word.rect.width as f32 / pitch - 0.2).ceil().max(1.0);
    (((middle(right) - middle(left)) / pitch - (cells(left) + cells(right)) / 2.0).round() as usize).max(1)
}

fn link_lines(labels: &mut [Label]) {
    let mut line_start = 0;
    for index in 0..labels.len() {
        let is_fixed_width = matches!(labels[index].separation, Separation::Spaces(_));
        if !is_fixed_width {
            line_start = index;
        }
        let (label, left) = (&labels[index], labels[line_start].rect.x);
        let ahead = || labels.iter().enumerate().skip(index + 1).take(LOOK_AHEAD);
        let in_paragraph = || {
            let left = start_of_prose(labels, index)?;
            let is_outdented = |next: &Label| (0..=MAX_INDENT * label.size()).contains(&(left - next.rect.x));
            ahead().find(|(_, next)| {
                is_next_line(label, if is_outdented(next) { next.rect.x } else { left }, next)
                    && looks_like_the_rest(next)
            })
        };
        let aligned = ahead().find(|(_, next)| is_next_line(label, left, next));
        let Some((below, next)) = aligned.or_else(in_paragraph) else { continue };
        let is_prose = aligned.is_some() && wraps(label, next);
        (labels[index].below, labels[index].is_continued) = (Some(below), is_prose);
        labels[below].continues |= is_prose;
    }
}

/// Where a line of prose starts that ends with this label. In a justified one, each word may be a label of its own.
fn start_of_prose(labels: &[Label], last: usize) -> Option<i32> {
    let follows = |left: &Label, right: &Label| {
        right.separation == Separation::Apart
            && right.rect.x - left.rect.right() <= MAX_WORD_GAP * left.size().max(right.size())
    };
    let is_last = labels.get(last + 1).is_none_or(|next| !follows(&labels[last], next));
    let line = labels[..=last].chunk_by(follows).next_back().filter(|_| is_last)?;
    (line.iter().map(|label| label.words.len()).sum::<usize>() >= MIN_PROSE_WORDS).then(|| line[0].rect.x)
}

/// Whether `next` is right under `label`, and either centred on it or starting where its line does, at `left`.
fn is_next_line(label: &Label, left: i32, next: &Label) -> bool {
    let size = label.size().max(next.size());
    let step = next.baseline - label.baseline;
    let is_aligned = (next.rect.x - left).abs() <= size || (next.rect.center().x - label.rect.center().x).abs() <= 2;
    label.pane == next.pane && step >= size && step * 10 <= size * 24 && is_aligned
}

/// Whether a sentence runs on from one line to the next.
fn wraps(label: &Label, next: &Label) -> bool {
    let first_word = next.words.first().map_or(0, |(_, word)| word.rect.width);
    let words = label.words_in(label.body()).filter(|(_, word)| word.text.contains(char::is_alphabetic));
    let was_full = words.count() >= MIN_PROSE_WORDS && label.rect.width + first_word >= next.rect.width;
    let is_unfinished = !label.text.ends_with(['.', '!', '?', ':']);
    was_full && is_unfinished && !next.follows_control && looks_like_the_rest(next)
}

/// Whether a line could be the rest of a sentence.
fn looks_like_the_rest(line: &Label) -> bool {
    line.text[line.body()].starts_with(char::is_lowercase) || ends_sentence(&line.text)
}

/// Whether a text ends in a full stop, and not in the dots of "Open...".
pub(super) fn ends_sentence(text: &str) -> bool {
    text.ends_with('.') && !text.ends_with("..")
}
