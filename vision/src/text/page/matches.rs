//! A piece of the screen's text, as callers see it.

use std::ops::Range;

use diorama_geometry::{Point, Rect};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::label::{Label, Separation};
use crate::text::recognise::Word;

/// How a match lies in its label. Smaller is better.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Fit {
    Whole,
    /// The start of a label, in whole words.
    Start,
    /// In the middle of a sentence.
    Inside,
    /// Not the text, but like it.
    Near,
}

/// How closely a match is written like the text that was sought. Smaller is better.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Spelling {
    /// In the same letter case too. Only a mnemonic, an ellipsis or a trailing colon differs, so "Save" and "Save..."
    /// rank alike. An `exact` query tells them apart.
    Same,
    /// Letter case, spacing or other punctuation differs.
    OtherCase,
    /// OCR may have misread a character that looks alike, or an accent.
    Misread,
}

/// A text or an image that was found.
#[derive(Clone, Debug, JsonSchema, Serialize)]
pub struct Match {
    pub text: String,
    pub rect: Rect,
    /// The point to click.
    pub x: i32,
    pub y: i32,
    /// From 0 to 1. It is a poor guide to whether the text is right.
    #[serde(serialize_with = "two_decimals")]
    pub confidence: f32,
    /// It is less than a whole label.
    pub partial: bool,
    #[serde(skip)]
    pub fit: Fit,
    #[serde(skip)]
    pub spelling: Spelling,
    /// Which of the panes it is in.
    #[serde(skip)]
    pub pane: usize,
    /// Which of its page's labels it starts in.
    #[serde(skip)]
    pub label_index: usize,
    /// It has little contrast, as a greyed-out label does.
    #[serde(skip)]
    pub faint: bool,
    /// The whole line that it is in.
    #[serde(skip)]
    pub line: String,
}

fn two_decimals<S: Serializer>(value: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((f64::from(*value) * 100.0).round() / 100.0)
}

/// A byte range in the text of the label with this index.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub label: usize,
    pub bytes: Range<usize>,
}

impl Match {
    /// For something that was not found by OCR.
    pub fn whole(text: &str, rect: Rect, confidence: f32) -> Self {
        let (Point { x, y }, text, line) = (rect.center(), text.to_owned(), String::new());
        let (fit, spelling) = (Fit::Whole, Spelling::Same);
        Self {
            text,
            rect,
            x,
            y,
            confidence,
            partial: false,
            fit,
            spelling,
            pane: 0,
            label_index: 0,
            faint: false,
            line,
        }
    }

    /// A match over one or more spans. Its point is on the first, since between two there may be nothing to click.
    pub(super) fn new(labels: &[Label], spans: &[Span], fit: Fit) -> Self {
        let rects = || spans.iter().map(|span| labels[span.label].rect_of(span.bytes.clone()));
        let texts: Vec<&str> = spans.iter().map(|span| &labels[span.label].text[span.bytes.clone()]).collect();
        let words = spans.iter().flat_map(|span| labels[span.label].words_in(span.bytes.clone()));
        let words: Vec<&Word> = words.map(|(_, word)| word).collect();
        let first = spans.first().map_or(0, |span| span.label);
        let Point { x, y } = rects().next().unwrap_or_default().center();
        Self {
            text: texts.join(" "),
            rect: rects().reduce(Rect::union).unwrap_or_default(),
            x,
            y,
            confidence: words.iter().map(|word| word.confidence).sum::<f32>() / words.len().max(1) as f32,
            partial: fit != Fit::Whole,
            fit,
            spelling: Spelling::Same,
            pane: labels[first].pane,
            label_index: first,
            faint: words.iter().all(|word| word.faint),
            line: text_of(line_containing(labels, first)),
        }
    }

    pub(super) fn of_label(labels: &[Label], label: usize) -> Self {
        Self::new(labels, &[Span { label, bytes: labels[label].body() }], Fit::Whole)
    }

    pub(super) fn of_line(line: &[Label]) -> Self {
        let whole = |(label, own): (usize, &Label)| Span { label, bytes: own.body() };
        let found = Self::new(line, &line.iter().enumerate().map(whole).collect::<Vec<_>>(), Fit::Whole);
        Self { text: found.line.clone(), ..found }
    }

    pub fn point(&self) -> Point {
        Point::new(self.x, self.y)
    }

    /// Whether the two are in the same place, but from different labels.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        let is_in_place = self.rect.contains(other.point()) && other.rect.contains(self.point());
        self.pane == other.pane && self.label_index != other.label_index && is_in_place
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.rect.contains(other.point()) || other.rect.contains(self.point())
    }
}

/// A label is a line by itself, unless spaces of fixed-width text join it to others.
pub(super) fn lines(labels: &[Label]) -> impl Iterator<Item = &[Label]> {
    labels.chunk_by(|_, next| matches!(next.separation, Separation::Spaces(_)))
}

fn line_containing(labels: &[Label], index: usize) -> &[Label] {
    let start =
        labels[..=index].iter().rposition(|label| !matches!(label.separation, Separation::Spaces(_))).unwrap_or(0);
    lines(&labels[start..]).next().unwrap_or_default()
}

fn text_of(labels: &[Label]) -> String {
    match labels {
        [label] => label.text[label.body()].to_owned(),
        _ => join_labels(labels).0,
    }
}

/// The text of labels side by side, and where in it each of them starts.
pub(super) fn join_labels(labels: &[Label]) -> (String, Vec<usize>) {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for label in labels {
        if !text.is_empty() {
            text += &" ".repeat(if let Separation::Spaces(count) = label.separation { count } else { 1 });
        }
        starts.push(text.len());
        text += &label.text;
    }
    (text, starts)
}

/// Sorts from top to bottom, and what is level from left to right.
pub fn reading_order(matches: &mut [Match]) {
    matches.sort_by_key(|found| found.y);
    let mut rest = matches;
    while let Some(first) = rest.first() {
        let is_level = |other: &&Match| other.y.abs_diff(first.y) * 2 <= first.rect.height.min(other.rect.height);
        let length = rest.iter().take_while(is_level).count();
        let (row, below) = rest.split_at_mut(length);
        row.sort_by_key(|found| found.x);
        rest = below;
    }
}
