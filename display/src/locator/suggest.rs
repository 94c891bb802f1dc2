//! Locators that pick one match alone, for errors and for recorded scenarios.

use std::path::PathBuf;

use diorama_accessibility::{Node, Role};
use diorama_compositor::WindowId;
use diorama_vision::Page;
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
        selectors.extend(wanted.control(seen).map(selectors_for).unwrap_or_default());
        let plain = Narrowing { exact: self.narrowing.exact, partial: self.narrowing.partial, ..Narrowing::default() };
        // Only the named window was searched, so nothing is known to be unique outside it.
        let is_confined = self.window.is_some() || by_ref && seen.scene().is_some_and(|scene| scene.windows.len() > 1);
        let windows = if is_confined { vec![wanted.window] } else { vec![None, wanted.window] };

        let first = selectors.first()?;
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
    let is_usable = |text: &str| {
        text != wanted.found.text && text.contains(char::is_alphabetic) && text.chars().count() <= MAX_ANCHOR_CHARACTERS
    };
    let (place, middle) = (Place::of(seen, wanted), wanted.found.point());
    let is_group = |node: &&Node| is_container(node) && node.role != Role::Window && is_usable(&node.name);
    let ancestors = wanted.node.into_iter().flat_map(|index| seen.ancestors(index)).map(|index| seen.node(index));
    let around = seen.snapshot.nodes.iter().filter(|it| it.role == Role::Group && seen.shows_at(it, middle));
    let groups = ancestors.chain(around).filter(is_group).take(MAX_ANCHORS);

    let labels = seen.nodes().filter(|(_, node)| matches!(node.role, Role::Label | Role::Item));
    let mut texts: Vec<_> = labels.map(|(index, _)| Candidate::of_node(seen, index, super::control::WHOLE)).collect();
    if texts.iter().all(|text| text.window != wanted.window) {
        let lines = seen.page.iter().flat_map(Page::lines).filter(|line| line.confidence >= MIN_CONFIDENCE);
        texts = lines.map(|line| Candidate::of_pixels(seen, line)).collect();
    }
    texts.retain(|text| text.window == wanted.window && is_usable(&text.found.text));
    let texts: Vec<_> = texts.into_iter().map(|text| (Place::of(seen, &text), text.found)).collect();
    let mut in_row: Vec<_> = texts.iter().filter(|(anchor, _)| place.is_in_row_of(anchor)).collect();
    in_row.sort_by_key(|(_, text)| (text.x > middle.x, text.x));
    let mut above: Vec<_> = texts.iter().filter_map(|(it, text)| Some((place.distance_below(it)?, text))).collect();
    above.sort_by_key(|(distance, _)| *distance);

    let within = groups.map(|group| Narrowing { within: Some(group.name.clone()), ..plain.clone() });
    let row = in_row.iter().map(|(_, text)| Narrowing { row: Some(text.text.clone()), ..plain.clone() });
    let below = above.iter().map(|(_, text)| Narrowing { below: Some(text.text.clone()), ..plain.clone() });
    within.chain(row.take(MAX_ANCHORS)).chain(below.take(MAX_ANCHORS)).collect()
}
