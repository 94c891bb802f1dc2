//! Locators that pick one match alone, for errors, recorded scenarios and the inspector.

use std::path::PathBuf;

use diorama_accessibility::{Node, Role};
use diorama_compositor::WindowId;
use diorama_vision::{Match, Page};
use serde::Serialize;

use super::candidate::Candidate;
use super::choose::Purpose;
use super::container::is_container;
use super::narrowing::Place;
use super::observation::Observation;
use super::{ControlSelector, Locator, Narrowing, Selector};
use crate::view::View;
use crate::window_selector::WindowSelector;

/// How many of the nearest texts are tried as a match's row, and as its heading.
const MAX_ANCHORS: usize = 2;
const MAX_ANCHOR_CHARACTERS: usize = 60;
const MAX_NAME_CHARACTERS: usize = 200;
const MIN_CONFIDENCE: f32 = 0.8;

/// The arguments of a locator.
#[derive(Clone, Default, Serialize)]
pub struct Suggestion {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<PathBuf>,
    #[serde(flatten)]
    control: ControlSelector,
    #[serde(flatten)]
    pub narrowing: Narrowing,
    #[serde(skip_serializing_if = "Option::is_none")]
    window: Option<WindowId>,
}

impl Locator {
    /// The most stable locator like this one that picks `wanted` alone. A ref gives way to what holds in another run.
    pub(super) fn suggest(&self, view: View<'_>, seen: &Observation, wanted: &Candidate) -> Option<Suggestion> {
        let by_ref = matches!(&self.selector, Selector::Control(control) if control.id.is_some());
        let mut selectors = if by_ref { Vec::new() } else { vec![self.selector.clone()] };
        // The name of a row would pick its text, and not its check box.
        let is_whole = |node: &&Node| !matches!(self.selector, Selector::Control(_)) || node.rect == wanted.found.rect;
        selectors.extend(wanted.control(seen).filter(is_whole).map(selectors_for).unwrap_or_default());
        let plain = Narrowing { exact: self.narrowing.exact, partial: self.narrowing.partial, ..Narrowing::default() };
        // Only the named window was searched, so nothing is known to be unique outside it.
        let is_confined = self.window.is_some() || by_ref && seen.scene().is_some_and(|scene| scene.windows.len() > 1);
        let windows = if is_confined { vec![wanted.window] } else { vec![None, wanted.window] };

        pick_alone(view, seen, wanted, Choices { selectors: &selectors, narrowed: selectors.first()?, windows, plain })
    }
}

impl Observation {
    /// The first of `selectors` that picks `wanted` alone on the whole screen or in its window, or else the last with what
    /// narrows it.
    pub(super) fn locator_of(&self, view: View<'_>, wanted: &Candidate, selectors: &[Selector]) -> Option<Suggestion> {
        let (windows, plain) = (vec![None, wanted.window], Narrowing::default());
        pick_alone(view, self, wanted, Choices { selectors, narrowed: selectors.last()?, windows, plain })
    }

    /// The ways to name a control in a test that is to last, the best first.
    pub(super) fn names_of(&self, wanted: &Candidate) -> Vec<Selector> {
        let Some(node) = wanted.control(self) else { return Vec::new() };
        let none = ControlSelector::default();
        let by_label = |text: &str| {
            let label =
                Some(text.trim_end_matches([':', ' ']).to_owned()).filter(|it| it.contains(char::is_alphabetic))?;
            Some(ControlSelector { label: Some(label), ..none.clone() })
        };
        let is_field = !node.role.is_passive() && (node.name.is_empty() || !node.role.is_drawn_with_name());
        let near = if is_field { labels_near(self, wanted) } else { Vec::new() };
        let labels = node.label.iter().filter(|_| is_field).chain(&near).filter_map(|text| by_label(text));
        // A box that is named after its value would not be found once that has changed.
        let is_name = |name: &String| !name.is_empty() && (node.value.as_ref() != Some(name) || !is_field);
        let name = Some(node.name.clone()).filter(is_name).filter(|it| it.chars().count() <= MAX_NAME_CHARACTERS);
        let by_role = ControlSelector { role: Some(node.role), name, ..none.clone() };
        // Delphi and .NET give a control its window handle as its id.
        let is_stable = |id: &String| id.parse::<u32>().ok().is_none_or(|number| number <= u16::MAX.into());
        let by_id = node
            .control_id
            .clone()
            .filter(is_stable)
            .map(|id| ControlSelector { control_id: Some(id), ..none.clone() });
        let named = by_role.name.is_some().then(|| by_role.clone());
        let by_id = by_id.filter(|_| named.is_none() || node.role == Role::Item);
        let (first, second) = if node.role == Role::Item { (by_id, named) } else { (named, by_id) };
        labels.chain(first).chain(second).chain([by_role]).map(Selector::Control).collect()
    }
}

/// What a suggestion is made of, each in the order of preference.
struct Choices<'a> {
    selectors: &'a [Selector],
    /// The one to narrow, if none of them is enough.
    narrowed: &'a Selector,
    windows: Vec<Option<WindowId>>,
    plain: Narrowing,
}

fn pick_alone(view: View<'_>, seen: &Observation, wanted: &Candidate, choices: Choices) -> Option<Suggestion> {
    let Choices { selectors, narrowed: first, windows, plain } = choices;
    let alone = windows.iter().flat_map(|&window| selectors.iter().map(move |it| (it, window)));
    let alone = alone.map(|(selector, window)| (selector, window, plain.clone()));
    let window = *windows.first()?;
    let related = std::iter::once_with(|| relations_of(seen, wanted, &plain)).flatten();
    let pick = |selector: &Selector, window: Option<WindowId>, narrowing: &Narrowing| {
        let locator = Locator::new(selector.clone(), window.map(WindowSelector::Id));
        Locator { narrowing: narrowing.clone(), ..locator }.choose(view, seen, Purpose::Action)
    };
    let is_wanted = |it: &Candidate| {
        let (one, other) = (&it.found, &wanted.found);
        it.node == wanted.node && (one.rect.contains(other.point()) || other.rect.contains(one.point()))
    };
    let by_count = std::iter::once_with(|| {
        // An `nth` beyond the last rules out all that it counts.
        let (counted, _) = pick(first, window, &Narrowing { nth: Some(i64::MAX), ..plain.clone() }).ruled_out?;
        Some(Narrowing { nth: Some(counted.iter().position(is_wanted)? as i64 + 1), ..plain.clone() })
    });
    let narrowed = related.chain(by_count.flatten()).map(|narrowing| (first, window, narrowing));
    let (selector, window, narrowing) = alone.chain(narrowed).find(|(selector, window, narrowing)| {
            matches!(&pick(selector, *window, narrowing).best[..], [only] if is_wanted(only))
        })?;
    let mut suggestion = Suggestion { narrowing, window, ..Suggestion::default() };
    match selector {
        Selector::Text(texts) => suggestion.text = texts.first().cloned(),
        Selector::Container(name) => suggestion.narrowing.within = Some(name.clone()),
        Selector::Image(image) => suggestion.image = Some(image.path.clone()),
        Selector::Control(control) => suggestion.control = control.clone(),
    }
    Some(suggestion)
}

/// The ways to name a control, the one that a person would write first.
fn selectors_for(node: &Node) -> Vec<Selector> {
    let (role, none) = (Some(node.role), ControlSelector::default());
    let by_name = ControlSelector { role, name: Some(node.name.clone()), ..none.clone() };
    let by_label = node.label.clone().map(|label| ControlSelector { label: Some(label), ..none.clone() });
    let by_id = node.control_id.clone().map(|id| ControlSelector { control_id: Some(id), ..none });
    let mut all: Vec<_> = [Some(by_name), by_label, by_id].into_iter().flatten().collect();
    all.rotate_left(usize::from(node.name.is_empty()));
    all.into_iter().map(Selector::Control).collect()
}

/// What may tell a match from its namesakes: its group, its row and its heading.
fn relations_of(seen: &Observation, wanted: &Candidate, plain: &Narrowing) -> Vec<Narrowing> {
    let middle = wanted.found.point();
    let is_group = |node: &&Node| is_container(node) && node.role != Role::Window && can_anchor(&node.name, wanted);
    let ancestors = wanted.node.into_iter().flat_map(|index| seen.ancestors(index)).map(|index| seen.node(index));
    let around = seen.snapshot.nodes.iter().filter(|it| it.role == Role::Group && seen.shows_at(it, middle));
    let groups = ancestors.chain(around).filter(is_group).take(MAX_ANCHORS);

    let (mut in_row, above) = neighbours(seen, wanted);
    in_row.sort_by_key(|text| (text.x > middle.x, text.x));
    let within = groups.map(|group| Narrowing { within: Some(group.name.clone()), ..plain.clone() });
    let row = in_row.into_iter().map(|text| Narrowing { row: Some(text.text), ..plain.clone() });
    let below = above.into_iter().map(|text| Narrowing { below: Some(text.text), ..plain.clone() });
    within.chain(row.take(MAX_ANCHORS)).chain(below.take(MAX_ANCHORS)).collect()
}

/// The texts that may be a field's label: the nearest on its left, and the nearest above it.
fn labels_near(seen: &Observation, field: &Candidate) -> Vec<String> {
    let (in_row, above) = neighbours(seen, field);
    let left = in_row.into_iter().filter(|text| text.x < field.found.rect.x).max_by_key(|text| text.x);
    left.into_iter().chain(above.into_iter().take(1)).map(|text| text.text).collect()
}

/// The texts in a match's row, and those above it, of which the nearest comes first.
fn neighbours(seen: &Observation, wanted: &Candidate) -> (Vec<Match>, Vec<Match>) {
    let labels = seen.nodes().filter(|(_, node)| matches!(node.role, Role::Label | Role::Item));
    let mut texts: Vec<_> = labels.map(|(index, _)| Candidate::of_node(seen, index, super::control::WHOLE)).collect();
    if texts.iter().all(|text| text.window != wanted.window) {
        let lines = seen.page.iter().flat_map(Page::lines).filter(|line| line.confidence >= MIN_CONFIDENCE);
        texts = lines.map(|line| Candidate::of_pixels(seen, line)).collect();
    }
    texts.retain(|text| text.window == wanted.window && can_anchor(&text.found.text, wanted));
    let place = Place::of(seen, wanted);
    let texts: Vec<_> = texts.into_iter().map(|text| (Place::of(seen, &text), text.found)).collect();
    let in_row = texts.iter().filter(|(anchor, _)| place.is_in_row_of(anchor)).map(|(_, text)| text.clone());
    let mut above: Vec<_> = texts.iter().filter_map(|(it, text)| Some((place.distance_below(it)?, text))).collect();
    above.sort_by_key(|(distance, _)| *distance);
    (in_row.collect(), above.into_iter().map(|(_, text)| text.clone()).collect())
}

fn can_anchor(text: &str, wanted: &Candidate) -> bool {
    text != wanted.found.text && text.contains(char::is_alphabetic) && text.chars().count() <= MAX_ANCHOR_CHARACTERS
}
