//! From all that a selector matches on one screen to what the caller means.

use std::collections::HashSet;

use diorama_accessibility::Role;
use diorama_compositor::Scene;
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, Spelling, same_ink};
use serde::Serialize;

use super::candidate::{Candidate, Precedence, drop_repeats, in_reading_order, keep_best, merge_nested};
use super::modal::Blocking;
use super::narrowing::is_menu_title;
use super::observation::Observation;
use super::words::{Words, resembles};
use super::{Locator, MenuLevel, NEAR_MISSES, Selector, container, keypad, text};
use crate::view::View;

/// Image matches whose confidence is closer than this are equally good.
const CONFIDENCE_MARGIN: f32 = 0.01;

/// Why a locator is searching, which decides what counts as a match.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Purpose {
    /// To aim at it. What is scrolled away counts, and what a dialog blocks or a sentence only mentions does not.
    Action,
    /// To know that it is in view.
    Presence,
    /// To know how many are in view. None is preferred to another.
    Count,
    /// To know that it is not. A text counts only where it is drawn.
    Absence,
}

/// The step of a locator at which it failed.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Find,
    Narrow,
    BringIntoView,
    Confirm,
    Press,
}

#[derive(Default)]
pub(super) struct Choice {
    /// Equally good, in reading order.
    pub best: Vec<Candidate>,
    /// Which of several texts matched.
    pub which: Option<String>,
    /// The other things on the screen that decided for the first of `best`.
    pub context: Vec<Rect>,
    /// As [`super::narrowing::Anchors::loose`].
    pub loose: Vec<String>,
    /// If there is no best, what was ruled out last, and why in a sentence.
    pub ruled_out: Option<(Vec<Candidate>, String)>,
    pub notes: Vec<String>,
}

impl Locator {
    pub(super) fn choose(&self, view: View<'_>, seen: &Observation, purpose: Purpose) -> Choice {
        let choose = |candidates, notes| Choice { notes, ..self.narrow(view, seen, candidates, purpose) };
        let for_text = |text: &String| {
            let mut notes = Vec::new();
            let mut candidates = text::candidates(&Words::new(text, self.narrowing.exact), seen, &mut notes);
            let is_read_key = |it: &Candidate| it.precedence == Precedence::Control && it.found.fit == Fit::Whole;
            if purpose == Purpose::Action && !candidates.iter().any(is_read_key) {
                candidates.extend(keypad::candidates(text, seen));
            }
            candidates.retain(|it| match purpose {
                Purpose::Action => true,
                Purpose::Presence | Purpose::Count => text::counts_as_shown(seen, it),
                Purpose::Absence => it.is_drawn(),
            });
            Choice { which: Some(text.clone()), ..choose(candidates, notes) }
        };
        match &self.selector {
            Selector::Text(texts) => {
                texts.iter().map(for_text).min_by_key(|choice| choice.best.is_empty()).unwrap_or_default()
            }
            Selector::Image(_) => {
                choose(seen.images.iter().map(|found| Candidate::of_pixels(seen, found.clone())).collect(), Vec::new())
            }
            Selector::Container(name) => match container::find(name, Some(view), seen) {
                Ok(all) => choose(all.iter().filter_map(|it| it.candidate(name, seen)).collect(), Vec::new()),
                Err(missing) => choose(Vec::new(), vec![missing]),
            },
            Selector::Control(control) => choose(control.candidates(view, seen, &self.narrowing, purpose), Vec::new()),
        }
    }

    pub(super) fn narrow(
        &self,
        view: View<'_>,
        seen: &Observation,
        candidates: Vec<Candidate>,
        purpose: Purpose,
    ) -> Choice {
        match self.try_narrow(view, seen, candidates, purpose) {
            Ok(choice) => choice,
            Err(ruled_out) => Choice { ruled_out: Some(ruled_out).filter(|it| !it.0.is_empty()), ..Choice::default() },
        }
    }

    fn try_narrow(
        &self,
        view: View<'_>,
        seen: &Observation,
        mut candidates: Vec<Candidate>,
        purpose: Purpose,
    ) -> Result<Choice, RuledOut> {
        let (selector, narrowing) = (&self.selector, &self.narrowing);
        let is_in_window = |it: &Candidate| {
            seen.window(it.window).zip(self.window.as_ref()).is_none_or(|(own, named)| named.matches(own))
        };
        candidates.retain(|it| is_in_window(it) && self.menu.as_ref().is_none_or(|level| level.admits(seen, it)));
        if purpose == Purpose::Action {
            candidates = self.actionable(seen, candidates)?;
        }
        let anchors = match narrowing.find_anchors(Some(view), seen) {
            Ok(anchors) => anchors,
            Err(missing) => return Err((candidates, format!("Found {selector}, but not{narrowing}. {missing}"))),
        };
        let unrelated = |_: &Candidate| format!("Found {selector}, but not{narrowing}.");
        let mut candidates = require(candidates, |it| anchors.admit(seen, it), unrelated)?;
        anchors.keep_level(seen, &mut candidates);

        let (best, mut context) = if narrowing.nth.is_some() {
            self.keep_counted(&mut candidates);
            // With `role` or `name`, it counts as `ui_tree` lists, where nested controls are two.
            if self.is_by_label() {
                merge_nested(seen, &mut candidates);
            }
            let counted = in_reading_order(&candidates);
            let Some(index) = narrowing.index_in(counted.len()) else {
                let message = format!("`nth` is beyond the {} found of {selector}{narrowing}.", counted.len());
                return Err((counted, message));
            };
            let before = if narrowing.nth < Some(0) { &counted[index + 1..] } else { &counted[..index] };
            let context = before.iter().filter(|it| it.is_drawn()).map(|it| it.found.rect).collect();
            (self.unblocked(seen, vec![counted[index].clone()], purpose)?, context)
        } else if purpose == Purpose::Count {
            match selector {
                Selector::Text(_) => keep_best(&mut candidates, |it| !it.is_drawn()),
                _ => keep_best(&mut candidates, |it| (it.found.fit, it.precedence)),
            }
            merge_nested(seen, &mut candidates);
            (in_reading_order(&candidates), Vec::new())
        } else {
            // What fits worse is not meant just because a dialog blocks what fits best.
            keep_best(&mut candidates, |it| it.found.fit);
            let mut candidates = self.unblocked(seen, candidates, purpose)?;
            self.keep_preferred(seen, &mut candidates, purpose);
            anchors.keep_surely_within(seen, &mut candidates);
            anchors.keep_nearest(seen, &mut candidates);
            merge_nested(seen, &mut candidates);
            let mut best = in_reading_order(&candidates);
            drop_repeats(seen, &mut best);
            // A menu bar is above whatever else has the names of its menus.
            if matches!(self.menu, Some(MenuLevel::Bar)) {
                let mut windows = HashSet::new();
                best.retain(|it| windows.insert(it.window));
                let focused = seen.scene().and_then(Scene::focused).map(|window| window.id);
                keep_best(&mut best, |it| it.window != focused);
            }
            if let Some(closer) =
                best.first().filter(|_| purpose == Purpose::Action).and_then(|it| self.closer_spelling(seen, it))
            {
                let message = format!(
                    "Found {selector} only as {:?}, and {:?} at {} may be that text, misread. Give the label as it is written.",
                    best[0].found.text,
                    closer.text,
                    closer.point()
                );
                return Err((best, message));
            }
            (best, Vec::new())
        };
        context.extend(best.first().into_iter().flat_map(|first| anchors.texts_for(seen, first)));
        Ok(Choice { best, context, loose: anchors.loose, ..Choice::default() })
    }

    fn actionable(&self, seen: &Observation, mut candidates: Vec<Candidate>) -> Result<Vec<Candidate>, RuledOut> {
        let selector = &self.selector;
        // A part of the screen that was not read might hold a better match, but none beats a whole label.
        if seen.page.as_ref().is_some_and(|page| !page.complete) {
            candidates.retain(|it| it.found.fit == Fit::Whole);
        }
        // The field that a label names may be among what could not be read.
        if matches!(selector, Selector::Control(it) if it.id.is_none() && it.role.is_none() && seen.snapshot.incomplete)
        {
            candidates.retain(|it| it.precedence < Precedence::Passive);
        }
        let worst = if self.narrowing.partial { Fit::Inside } else { Fit::Start };
        let candidates = require(
            candidates,
            |it| it.found.fit <= worst,
            |inside| {
                format!("Found {selector} only inside {:?}. To click there, pass `partial: true`.", inside.found.line)
            },
        )?;
        let mut candidates = candidates;
        if !selector.texts().is_empty() {
            if candidates.iter().any(Candidate::is_drawn) {
                candidates.retain(|it| {
                    !matches!(it.precedence, Precedence::Field | Precedence::Passive | Precedence::PassiveScrolledAway)
                });
            }
            // A caller who waits for a dialog's "Save" must not get the icon of that name in another app.
            let focused = seen
                .scene()
                .and_then(Scene::focused)
                .filter(|_| self.window.is_none() && !self.narrowing.has_relations());
            let is_expected =
                |it: &Candidate| it.is_drawn() || focused.is_none_or(|window| Some(window.id) == it.window);
            candidates = require(candidates, is_expected, |_| {
                format!("Found {selector} only as the name of a control in another window. Name that `window`.")
            })?;
        }
        let is_free = |it: &Candidate| it.control(seen).is_none_or(|node| !seen.is_under_menu(node, it.found.point()));
        require(candidates, is_free, |_| format!("Found {selector}, but it is under an open menu."))
    }

    fn unblocked(
        &self,
        seen: &Observation,
        mut all: Vec<Candidate>,
        purpose: Purpose,
    ) -> Result<Vec<Candidate>, RuledOut> {
        if purpose != Purpose::Action {
            return Ok(all);
        }
        keep_best(&mut all, |it| matches!(seen.blocking(it), Blocking::Certain(_)));
        match all.first().map(|first| seen.blocking(first)) {
            Some(Blocking::Certain(dialog)) => {
                Err((all, format!("Found {}, but the dialog {dialog} blocks it: answer that first.", self.selector)))
            }
            _ => Ok(all),
        }
    }

    /// Where only OCR vouches for a match in another letter case: a label that is spelled more like the text.
    fn closer_spelling(&self, seen: &Observation, best: &Candidate) -> Option<Match> {
        let is_forgiven = best.found.spelling != Spelling::Same && seen.snapshot.nodes.is_empty();
        let ([text], true) = (self.selector.texts(), is_forgiven && !self.narrowing.has_relations()) else {
            return None;
        };
        let distance = |other: &str| strsim::levenshtein(&text.replace(' ', ""), &other.replace(' ', ""));
        let is_closer = |it: &Match| resembles(text, &it.text) && distance(&it.text) < distance(&best.found.text);
        let near = seen.page.as_ref()?.nearest(text, NEAR_MISSES);
        near.into_iter().filter(|it| !it.rect.contains(best.found.point())).find(is_closer)
    }

    /// Keeps what `nth` counts. For a text that is what is drawn, in any letter case, prose too.
    fn keep_counted(&self, candidates: &mut Vec<Candidate>) {
        match self.selector {
            Selector::Text(_) if candidates.iter().any(Candidate::is_drawn) => {
                keep_best(candidates, |it| (!it.is_drawn(), (!self.narrowing.partial).then_some(it.found.fit)));
            }
            Selector::Text(_) => keep_best(candidates, |it| (it.found.fit, it.precedence)),
            Selector::Control(_) => keep_best(candidates, |it| (it.found.fit, it.precedence, !it.is_identical)),
            Selector::Image(_) | Selector::Container(_) => {}
        }
    }

    fn keep_preferred(&self, seen: &Observation, candidates: &mut Vec<Candidate>, purpose: Purpose) {
        let has_side = self.narrowing.has_side();
        if let Selector::Image(_) = self.selector {
            let top = candidates.iter().map(|it| it.found.confidence).fold(0.0, f32::max);
            candidates.retain(|it| has_side || top - it.found.confidence < CONFIDENCE_MARGIN);
        }
        if let Some(MenuLevel::Bar) = self.menu {
            keep_starts_of_paths(seen, candidates);
        }
        // The item of an open list is meant, and not the box that shows the same choice.
        let is_open_choice = |it: &Candidate| {
            it.control(seen).is_some_and(|node| node.role.is_choice()) && seen.is_in_popup(it.found.point())
        };
        if purpose == Purpose::Action && !self.selector.texts().is_empty() && candidates.iter().any(is_open_choice) {
            candidates.retain(|it| it.control(seen).is_none_or(|node| node.role != Role::Combobox));
        }
        keep_best(candidates, |it| {
            let precedence = match it.precedence {
                // The nearest is meant, however it was found.
                Precedence::Pixels | Precedence::Undrawn | Precedence::ScrolledAway if has_side => Precedence::Control,
                precedence => precedence,
            };
            let is_no_menu = self.menu.is_some() && !it.control(seen).is_some_and(|node| node.role.is_choice());
            let may_be_blocked = purpose == Purpose::Action && seen.blocking(it) != Blocking::None;
            (may_be_blocked, is_no_menu, it.found.spelling, precedence, !(has_side || it.is_identical))
        });
    }
}

/// A path starts in an open menu that has its first name, unless a menu bar has it too.
fn keep_starts_of_paths(seen: &Observation, candidates: &mut Vec<Candidate>) {
    let is_in_menu = |it: &Candidate| seen.is_in_popup(it.found.point());
    if candidates.iter().any(|it| is_menu_title(seen, it)) {
        candidates.retain(|it| !is_in_menu(it));
    } else if candidates.iter().any(is_in_menu) {
        // A bar that only the pixels show is above its menus, and wins later for that.
        candidates.retain(|it| is_in_menu(it) || it.node.is_none());
    }
}

type RuledOut = (Vec<Candidate>, String);

/// The candidates that pass a test or, if none does, why the first does not.
fn require(
    candidates: Vec<Candidate>,
    passes: impl Fn(&Candidate) -> bool,
    reason: impl FnOnce(&Candidate) -> String,
) -> Result<Vec<Candidate>, RuledOut> {
    let (passed, failed): (Vec<_>, Vec<_>) = candidates.into_iter().partition(passes);
    match failed.first().filter(|_| passed.is_empty()).map(reason) {
        Some(reason) => Err((failed, reason)),
        None => Ok(passed),
    }
}

impl MenuLevel {
    /// An item of a menu that has just been opened is one that did not show before.
    fn admits(&self, seen: &Observation, candidate: &Candidate) -> bool {
        let (point, rect) = (candidate.found.point(), candidate.found.rect);
        let Self::OpenedSince(before) = self else {
            return !seen.is_in_popup(point) || candidate.found.fit == Fit::Whole;
        };
        let was_in_popup = before.scene.as_ref().is_some_and(Scene::has_popup);
        let layer_before = before.scene.as_ref().and_then(|scene| scene.layer_at(point));
        match candidate.control(seen).and_then(|node| Some((node.role, node.scrolled_out_of?))) {
            Some((Role::Menu | Role::MenuItem, _)) => true,
            Some((role, pane)) => role.is_choice() && seen.is_in_popup(pane.center()),
            // An item that opens a dialog, and no submenu, ends the path.
            None if was_in_popup && !seen.is_in_popup(point) => false,
            None => layer_before != seen.layer_at(point) || !same_ink(&before.image, &seen.capture.image, rect),
        }
    }
}
