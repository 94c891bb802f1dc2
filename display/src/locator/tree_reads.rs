//! Reading no more of the accessibility trees than a search needs, since a large one takes seconds.

use std::sync::{Arc, Weak};
use std::time::Duration;

use diorama_accessibility::{Extent, Ref, Scope, TREE_POLL_INTERVAL};
use diorama_compositor::{Scene, Window};
use diorama_error::Result;
use diorama_vision::{Fit, Page, Spelling};
use image::RgbImage;
use tokio::time::Instant;

use super::candidate::{Candidate, Pixels, Precedence};
use super::{Locator, Observation, Purpose, Selector};
use crate::view::{Snapshot, View};

/// How long the tree may take once OCR has found the text. It is long so that Wine's helper can start on a busy machine.
pub(super) const LOOKUP_TIMEOUT: Duration = Duration::from_secs(5);
/// How long it may take at first while OCR finds nothing, since it delays the next OCR. This grows during the call, or
/// a large or slow tree would never be read completely.
const MIN_TREE_TIMEOUT: Duration = Duration::from_millis(500);

/// When a wait for a text last read the trees. Few such waits need them, so it does that seldom.
#[derive(Default)]
pub(super) struct TreeReads {
    not_before: Option<Instant>,
    screen: Weak<RgbImage>,
}

impl Locator {
    /// Adds the controls that can change the outcome. Returns whether to read them again while the screen is still.
    pub(super) async fn read_controls(
        &self,
        view: View<'_>,
        seen: &mut Observation,
        window: Option<&Window>,
        purpose: Purpose,
    ) -> Result<bool> {
        let Some(scene) = seen.scene().cloned() else { return Ok(false) };

        if let Selector::Control(control) = &self.selector
            && control.needs_tree()
        {
            let own = control.id.map(|id| window_of(id, view, &scene)).transpose()?;
            let only = match own {
                Some(own) if own.is_none_or(|own| window.is_some_and(|named| named.id != own.id)) => return Ok(false),
                own => own.flatten().or(window),
            };
            for extent in [Extent::InView, Extent::WithScrolledAway] {
                let scope = Scope { extent, is_required: true };
                seen.snapshot = view.read_trees(&scene, only, scope, view.tree_deadline()).await?;
                if !self.may_be_scrolled_away(view, seen, purpose) {
                    break;
                }
            }
            if purpose == Purpose::Action
                && control.name.is_some()
                && seen.page.is_none()
                && !seen.popups_without_controls().is_empty()
            {
                seen.page = view
                    .screen
                    .ocr(&seen.capture, None, self.lang.as_deref(), view.timeout.search_deadline())
                    .await
                    .ok();
            }
            return Ok(true);
        }
        let drawn = self.choose(view, seen, purpose).best;
        let is_plain = !self.names_other_texts() && purpose != Purpose::Count;
        if let Some(first) = drawn.first().filter(|_| is_plain) {
            // OCR often drops a sign or a decimal point, which only matters beside a number.
            let has_digits = first.found.text.contains(char::is_numeric) && !self.selector.texts().is_empty();
            if purpose != Purpose::Action && !has_digits {
                return Ok(false);
            }
            let at = Extent::At(first.found.point());
            seen.snapshot = view.glance(&scene, seen.window(first.window), at, LOOKUP_TIMEOUT).await;
            if self.is_settled_by(view, seen, &drawn, purpose) {
                return Ok(!seen.snapshot.windows.is_empty());
            }
        } else if is_plain && matches!(self.selector, Selector::Image(_)) {
            return Ok(false);
        } else if is_plain && let Some(needs_polling) = self.skips_trees(view, seen, purpose) {
            return Ok(needs_polling);
        }
        let (started, growing) = (Instant::now(), view.timeout.started.elapsed() / 2);
        let is_waiting = drawn.is_empty() && is_plain && !view.timeout.length.is_zero();
        let time = if is_waiting { growing.clamp(MIN_TREE_TIMEOUT, LOOKUP_TIMEOUT) } else { LOOKUP_TIMEOUT };
        seen.snapshot = view.glance(&scene, window, Extent::InView, time).await;
        if self.may_be_scrolled_away(view, seen, purpose) {
            let all = view.glance(&scene, window, Extent::WithScrolledAway, time).await;
            // Too many rows out of view must not cost the controls that are in view.
            if !all.incomplete {
                seen.snapshot = all;
            }
        }
        let has_trees = !seen.snapshot.windows.is_empty() || seen.snapshot.incomplete;
        let not_before = Some(Instant::now() + TREE_POLL_INTERVAL.max(2 * started.elapsed()));
        let screen = Arc::downgrade(&seen.capture.image);
        // A tree may lag behind the pixels, so a wait reads it once more after the last change.
        let last = std::mem::replace(&mut *self.tree_reads.lock(), TreeReads { not_before, screen: screen.clone() });
        Ok(has_trees && (purpose == Purpose::Action || !is_plain || !last.screen.ptr_eq(&screen)))
    }

    /// Whether a control that is scrolled away might beat what is in view. Reading those takes several times as long.
    fn may_be_scrolled_away(&self, view: View<'_>, seen: &Observation, purpose: Purpose) -> bool {
        let is_unbeatable = |it: &Candidate| {
            (it.found.fit, it.found.spelling) == (Fit::Whole, Spelling::Same)
                && it.precedence < Precedence::ScrolledAway
        };
        let is_decided =
            || !self.narrowing.has_side() && self.choose(view, seen, purpose).best.first().is_some_and(is_unbeatable);
        purpose == Purpose::Action && !seen.snapshot.windows.is_empty() && !seen.snapshot.incomplete && !is_decided()
    }

    /// Whether the controls at the first match of the pixels are enough, so that no whole tree need be read.
    fn is_settled_by(&self, view: View<'_>, seen: &Observation, drawn: &[Candidate], purpose: Purpose) -> bool {
        let best = self.choose(view, seen, purpose).best;
        if purpose != Purpose::Action {
            return !best.is_empty();
        }
        let is_hit = |it: &Candidate| match it.control(seen).zip(seen.snapshot.hit.as_ref()) {
            Some((node, hit)) => hit.contains(&node.handle),
            // Only a dialog that is drawn inside the window could still block it.
            None => seen
                .window(it.window)
                .map(|window| window.app_kind().quirks())
                .is_some_and(|quirks| !(quirks.omits_modal_in_window || quirks.publishes_on_demand)),
        };
        let is_ideal = |it: &Candidate| {
            (it.found.fit, it.found.spelling) == (Fit::Whole, Spelling::Same)
                && (it.precedence, it.pixels) == (Precedence::Control, Pixels::Agree)
        };
        let is_final = |it: &Candidate| is_ideal(it) && is_hit(it) || self.selector.texts().is_empty();
        let is_silent = seen.snapshot.incomplete || seen.snapshot.windows.is_empty();
        matches!((drawn, &best[..]), ([_], [only]) if is_silent || self.narrowing.nth.is_none() && is_final(only))
    }

    /// For a wait whose text OCR did not find: `None` to read the trees now, or else whether to come back for them.
    fn skips_trees(&self, view: View<'_>, seen: &Observation, purpose: Purpose) -> Option<bool> {
        let may_be_misread = |page: &Page| {
            page.missing_language.is_some() || self.selector.texts().iter().any(|it| !page.nearest(it, 1).is_empty())
        };
        let is_suspect = seen.page.as_ref().is_some_and(may_be_misread);
        let first = view.timeout.started + if is_suspect { Duration::ZERO } else { TREE_POLL_INTERVAL };
        let due = self.tree_reads.lock().not_before.unwrap_or(first).min(view.timeout.deadline());
        match purpose {
            Purpose::Action | Purpose::Count | Purpose::Absence => None,
            Purpose::Presence => (Instant::now() < due).then_some(true),
        }
    }
}

fn window_of<'a>(id: Ref, view: View<'_>, scene: &'a Scene) -> Result<Option<&'a Window>> {
    let own = view.screen.state().refs.lock().window_of(id);
    own.and_then(|own| scene.window(own)).map(|window| view.allow_window(scene, window).map(|()| window)).transpose()
}

impl View<'_> {
    /// Reads controls for a search that can do without them, so that any failure is ignored.
    pub(super) async fn glance(
        &self,
        scene: &Scene,
        only: Option<&Window>,
        extent: Extent,
        time: Duration,
    ) -> Snapshot {
        if self.dry_run && self.screen.is_frozen() || only.is_none() && matches!(extent, Extent::At(_)) {
            return Snapshot::default();
        }
        let deadline = self.timeout.search_deadline().min(Instant::now() + time);
        let snapshot = self.read_trees(scene, only, Scope { extent, is_required: false }, deadline).await;
        Snapshot { notes: Vec::new(), ..snapshot.unwrap_or_default() }
    }

    /// Gets the tree ready while OCR runs.
    pub(super) async fn prepare_tree(&self, window: &Window) {
        if !self.blocks(&self.screen.last_scene(), window) {
            self.screen.prepare_tree(window).await;
        }
    }
}
