//! The arguments that choose among a selector's matches, and the relations to other texts among them.

use std::fmt;
use std::ops::Range;

use diorama_accessibility::Role;
use diorama_compositor::WindowId;
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, Query, QueryOptions, box_around};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, Precedence, keep_best};
use super::container::{self, Container};
use super::observation::{NodeIndex, Observation};
use super::text;
use super::words::Words;
use crate::view::View;

/// Distances that differ by no more pixels than this are a tie.
const TIE: i32 = 3;
/// An item that is more times taller than a text in it than this is a pane too.
const MAX_ITEM_LINES: u32 = 16;
/// A control that is more times taller than its text than this is a pane, and does not tell the text's row.
const MAX_ROW_HEIGHT: u32 = 5;

#[derive(Clone, Default, Deserialize, JsonSchema, Serialize)]
#[serde(default)]
pub struct Narrowing {
    /// Only in this group, tab or list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    /// Only in the row of this text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// The nearest on that side of this text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right_of: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_of: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub above: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub below: Option<String>,
    /// Whole text, with case and punctuation.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub exact: bool,
    /// Also inside a sentence.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Which match in reading order: 1 is first, -1 last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<i64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Row,
    RightOf,
    LeftOf,
    Above,
    Below,
}

impl Narrowing {
    pub fn check(&self) -> Result<()> {
        if self.nth == Some(0) {
            let message = "`nth` must be at least 1, or negative to count from the end.";
            return Err(Code::InvalidArgument.because(message).with("argument", "nth"));
        }
        Ok(self.texts().try_for_each(|text| Query::new(text, QueryOptions::default()).map(drop))?)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.relations().map(|(_, text)| text).chain(self.within.as_deref())
    }

    /// What makes OCR read all of a page, in the languages of `sought` and of the texts that this names.
    pub fn page_query(&self, sought: impl IntoIterator<Item = Query>) -> Query {
        let own = self.texts().filter_map(|text| Query::new(text, QueryOptions::default()).ok());
        Query::any_of(own.chain(sought))
    }

    /// Whether it names other things on the screen.
    pub fn has_relations(&self) -> bool {
        self.within.is_some() || self.relations().next().is_some()
    }

    /// Whether it leaves every match.
    pub fn is_empty(&self) -> bool {
        !self.has_relations() && self.nth.is_none()
    }

    pub(super) fn has_side(&self) -> bool {
        self.relations().any(|(relation, _)| relation != Relation::Row)
    }

    fn relations(&self) -> impl Iterator<Item = (Relation, &str)> {
        use Relation::*;
        let all = [(Row, &self.row), (RightOf, &self.right_of), (LeftOf, &self.left_of)];
        let all = all.into_iter().chain([(Above, &self.above), (Below, &self.below)]);
        all.filter_map(|(relation, text)| Some((relation, text.as_deref()?)))
    }

    /// The index that `nth` means in a list of this length.
    pub(super) fn index_in(&self, length: usize) -> Option<usize> {
        let (nth, distance) = self.nth.map(|nth| (nth, nth.unsigned_abs() as usize))?;
        if nth < 0 { length.checked_sub(distance) } else { distance.checked_sub(1).filter(|&index| index < length) }
    }

    /// Finds what the relations name. The error is a sentence that says what is missing.
    pub(super) fn find_anchors(&self, view: Option<View<'_>>, seen: &Observation) -> Result<Anchors, String> {
        let containers = self.within.as_deref().map(|name| container::find(name, view, seen)).transpose()?;
        let is_loose = |all: &Vec<Container>| all.iter().any(|container| !container.is_named_whole);
        let loose = self.within.iter().filter(|_| containers.as_ref().is_some_and(is_loose));
        let mut loose: Vec<_> = loose.map(|name| format!("The group's name only starts with {name:?}.")).collect();
        let mut texts = Vec::new();
        for (relation, text) in self.relations() {
            let mut anchors = anchors(text, seen);
            // Everything is below the titles of a menu bar, and they head none of it.
            keep_best(&mut anchors, |it| relation == Relation::Below && is_menu_title(seen, it));
            let Some(Match { fit, line, .. }) = anchors.first().map(|first| &first.found) else {
                return Err(format!("The text {text:?} is not there."));
            };
            match fit {
                Fit::Whole => {}
                Fit::Start => loose.push(format!("It was chosen by {line:?}, which only starts with {text:?}.")),
                _ if self.partial => loose.push(format!("It was chosen by {line:?}, which only contains {text:?}.")),
                _ => return Err(format!("{text:?} is only inside {line:?}. To choose by that, pass `partial: true`.")),
            }
            texts.push((relation, anchors.iter().map(|anchor| Place::of(seen, anchor)).collect()));
        }
        Ok(Anchors { containers, texts, loose })
    }
}

/// The best matches of a text that another is found by.
fn anchors(text: &str, seen: &Observation) -> Vec<Candidate> {
    let mut anchors = text::candidates(&Words::new(text, false), seen, &mut Vec::new());
    // Toolkits name a field after its label. Only the label counts, since that is where the text is drawn.
    keep_best(&mut anchors, |it| (it.found.fit, it.found.spelling, it.precedence == Precedence::Field));
    anchors
}

pub(super) fn is_menu_title(seen: &Observation, candidate: &Candidate) -> bool {
    let is_menu = candidate.control(seen).is_some_and(|node| matches!(node.role, Role::Menu | Role::MenuItem));
    is_menu && !seen.is_in_popup(candidate.found.point())
}

/// What a [`Narrowing`] names, as it was found on one screen.
pub(super) struct Anchors {
    containers: Option<Vec<Container>>,
    texts: Vec<(Relation, Vec<Place>)>,
    /// A sentence for each that is only a part of a longer text, which may be another thing than the caller means.
    pub loose: Vec<String>,
}

impl Anchors {
    pub fn admit(&self, seen: &Observation, candidate: &Candidate) -> bool {
        let is_contained = |all: &Vec<Container>| all.iter().any(|container| container.holds(seen, candidate));
        self.containers.as_ref().is_none_or(is_contained)
            && self.texts.iter().all(|(relation, anchors)| {
                let place = Place::of(seen, candidate);
                anchors.iter().any(|anchor| relation.distance(anchor, &place).is_some())
            })
    }

    /// Keeps the candidates that are level with the text of their row, if any is, and not only in its item.
    pub fn keep_level(&self, seen: &Observation, candidates: &mut Vec<Candidate>) {
        for (_, anchors) in self.texts.iter().filter(|(relation, _)| *relation == Relation::Row) {
            keep_best(candidates, |candidate| {
                let place = Place::of(seen, candidate);
                anchors.iter().filter_map(|anchor| Relation::Row.distance(anchor, &place)).min()
            });
        }
    }

    /// Keeps the candidates that are in a container which is a control, if any is.
    pub fn keep_surely_within(&self, seen: &Observation, candidates: &mut Vec<Candidate>) {
        let controls = || self.containers.iter().flatten().filter(|container| container.is_control());
        keep_best(candidates, |candidate| !controls().any(|container| container.holds(seen, candidate)));
    }

    /// Keeps the candidates that are nearest to one of the anchors on their side.
    pub fn keep_nearest(&self, seen: &Observation, candidates: &mut Vec<Candidate>) {
        for (side, anchors) in self.texts.iter().filter(|(relation, _)| *relation != Relation::Row) {
            let places: Vec<_> = candidates.iter().map(|candidate| Place::of(seen, candidate)).collect();
            let nearest = |anchor| places.iter().filter_map(|place| side.distance(anchor, place)).min();
            let limits: Vec<_> = anchors.iter().filter_map(|it| Some((it, nearest(it)?.saturating_add(TIE)))).collect();
            let mut verdicts = places.iter().map(|place| {
                limits.iter().any(|&(anchor, limit)| side.distance(anchor, place).is_some_and(|own| own <= limit))
            });
            candidates.retain(|_| verdicts.next() == Some(true));
        }
    }

    /// Where the texts are drawn that `candidate` was chosen by.
    pub fn texts_for(&self, seen: &Observation, candidate: &Candidate) -> Vec<Rect> {
        let mut rects = Vec::new();
        for (relation, anchors) in &self.texts {
            let place = Place::of(seen, candidate);
            let used = anchors.iter().filter(|it| it.pane.is_none() && relation.distance(it, &place).is_some());
            rects.extend(used.map(|anchor| anchor.text));
        }
        rects
    }
}

pub(super) struct Place {
    text: Rect,
    /// The button or cell that the text is on, by which things are in line.
    extent: Rect,
    /// The same with its label, since a field is under a heading if its label is.
    columns: Range<i32>,
    window: Option<WindowId>,
    /// `None` for a control that may be beneath a tooltip.
    is_in_popup: Option<bool>,
    /// The pane that has scrolled it away.
    pane: Option<Rect>,
    /// The item of a list that it is, or is a part of. That may have several lines.
    item: Option<NodeIndex>,
}

impl Place {
    pub fn of(seen: &Observation, candidate: &Candidate) -> Self {
        let (text, pane) = (candidate.found.rect, candidate.scrolled_out_of(seen));
        let extent = match candidate.control(seen) {
            Some(control) => Some(control.rect),
            None => box_around(&seen.capture.image, text, seen.pane_at(text.center())),
        };
        let extent = extent.filter(|it| it.height <= MAX_ROW_HEIGHT.saturating_mul(text.height)).unwrap_or(text);
        let is_at_popup = pane.is_none() && seen.is_in_popup(text.center());
        let may_be_tooltip = || {
            seen.scene().is_some_and(|it| !(it.has_open_menu || it.has_open_list))
                && seen.pane_at(text.center()).height <= MAX_ROW_HEIGHT.saturating_mul(extent.height)
        };
        let is_in_popup = (!(is_at_popup && candidate.node.is_some() && may_be_tooltip())).then_some(is_at_popup);
        let is_item = |index: &NodeIndex| seen.node(*index).role == Role::Item;
        let item = candidate.node.and_then(|own| [own].into_iter().chain(seen.ancestors(own)).find(is_item));
        let item = item.filter(|&item| seen.node(item).rect.height <= MAX_ITEM_LINES * text.height);
        let wide = candidate.label.map_or(extent, |label| label.union(extent));
        Self { text, extent, columns: wide.x..wide.right(), window: candidate.window, is_in_popup, pane, item }
    }

    pub fn is_in_row_of(&self, anchor: &Self) -> bool {
        Relation::Row.distance(anchor, self) == Some(0)
    }

    pub fn distance_below(&self, anchor: &Self) -> Option<i32> {
        Relation::Below.distance(anchor, self)
    }

    /// What is scrolled away lies, by its rect, on top of things outside its pane that have nothing to do with it.
    fn is_comparable(&self, other: &Self) -> bool {
        let scroll_together = match (self.pane, other.pane) {
            (Some(pane), None) => pane.contains(other.text.center()),
            (None, Some(pane)) => pane.contains(self.text.center()),
            (one, other) => one == other,
        };
        let is_on_same_layer = self.is_in_popup.zip(other.is_in_popup).is_none_or(|(one, other)| one == other);
        scroll_together && self.window == other.window && is_on_same_layer
    }
}

impl Relation {
    /// `None` unless `place` has this relation to `anchor`.
    fn distance(self, anchor: &Place, place: &Place) -> Option<i32> {
        let (from, to, middle) = (anchor.text, place.text, place.text.center());
        let in_row = overlap(anchor.extent.y..anchor.extent.bottom(), place.extent.y..place.extent.bottom());
        let in_column = overlap(anchor.columns.clone(), place.columns.clone());
        let (holds, distance) = match self {
            Self::Row => (in_row || anchor.item.is_some() && anchor.item == place.item, i32::from(!in_row)),
            Self::RightOf => (in_row && middle.x >= from.right(), to.x.saturating_sub(from.right())),
            Self::LeftOf => (in_row && middle.x < from.x, from.x.saturating_sub(to.right())),
            Self::Above => (in_column && middle.y < from.y, from.y.saturating_sub(to.bottom())),
            Self::Below => (in_column && middle.y >= from.bottom(), to.y.saturating_sub(from.bottom())),
        };
        // A document around a search bar has its middle below that bar, but lies on no side of it.
        let is_around = self != Self::Row && to.contains(from.center());
        (holds && !is_around && anchor.is_comparable(place)).then_some(distance)
    }
}

/// Whether two ranges share a quarter of the shorter. Less does not count, since adjacent controls overlap by a border.
fn overlap(one: Range<i32>, other: Range<i32>) -> bool {
    let shared = one.start.max(other.start)..one.end.min(other.end);
    !shared.is_empty() && 4 * shared.len() >= one.len().min(other.len())
}

/// As in ` in the row of "Ada"`. Empty without relations.
impl fmt::Display for Narrowing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.within.iter().try_for_each(|name| write!(f, " within {name:?}"))?;
        self.relations().try_for_each(|(relation, text)| {
            let words = match relation {
                Relation::Row => "in the row of",
                Relation::RightOf => "right of",
                Relation::LeftOf => "left of",
                Relation::Above => "above",
                Relation::Below => "below",
            };
            write!(f, " {words} {text:?}")
        })
    }
}
