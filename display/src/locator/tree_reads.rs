//! Reading no more of the accessibility trees than a search needs, since a large one takes seconds.

use std::sync::{Arc, Weak};
use std::time::Duration;

use diorama_accessibility::{Extent, Ref, Role, Scope, TREE_POLL_INTERVAL};
use diorama_compositor::{Scene, Window};
use diorama_error::Result;
use diorama_vision::{Fit, Page, Spelling};
use image::RgbImage;
use tokio::time::Instant;

use super::candidate::{Candidate, Pixels, Precedence};
use super::choose::Choice;
use super::words::Words;
use super::{ControlSelector, Locator, Observation, Purpose, Selector};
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

/// The reads of one search.
#[derive(Clone, Copy)]
struct Read<'a> {
    view: View<'a>,
    scene: &'a Scene,
    window: Option<&'a Window>,
    purpose: Purpose,
    /// How long each may take, if the search can do without the controls.
    time: Option<Duration>,
    skips_sheets: bool,
}

impl Read<'_> {
    async fn snapshot(&self, extent: Extent) -> Result<Snapshot> {
        let Self { view, scene, window, skips_sheets, .. } = *self;
        let scope = Scope { extent, is_required: true, skips_sheets };
        match self.time {
            Some(time) => Ok(view.glance(scene, window, extent, time).await),
            None => view.read_trees(scene, window, scope, view.tree_deadline()).await,
        }
    }
}

/// What a search has chosen, and whether to read the controls again while the screen is still.
type Outcome = (Choice, bool);

impl Locator {
    /// Adds the controls that can change the outcome, and chooses.
    pub(super) async fn read_controls(
        &self,
        view: View<'_>,
        seen: &mut Observation,
        window: Option<&Window>,
        purpose: Purpose,
    ) -> Result<Outcome> {
        let Some(scene) = seen.scene().cloned() else { return Ok((self.choose(view, seen, purpose), false)) };
        let mut read = Read { view, scene: &scene, window, purpose, time: None, skips_sheets: false };
        match &self.selector {
            Selector::Control(control) if control.needs_tree() => {
                match control.id.map(|id| window_of(id, view, &scene)).transpose()? {
                    Some(Some(own)) if window.is_none_or(|named| named.id == own.id) => read.window = Some(own),
                    Some(_) => return Ok((self.choose(view, seen, purpose), false)),
                    None => {}
                }
                read.skips_sheets = control.role.is_some_and(|role| role != Role::Item) && !self.names_other_texts();
                let choice = self.read_whole(&read, seen).await?;
                let has_read_popups = self.read_popups(&read, seen, control).await;
                Ok((if has_read_popups { self.choose(view, seen, purpose) } else { choice }, true))
            }
            _ => self.read_beside_pixels(read, seen).await,
        }
    }

    /// Runs OCR for a control that may be in a popup whose controls the app does not list. False if there is no need.
    async fn read_popups(&self, read: &Read<'_>, seen: &mut Observation, control: &ControlSelector) -> bool {
        let is_needed = read.purpose == Purpose::Action && seen.page.is_none();
        let Some(name) = control.name.as_ref().filter(|_| is_needed && !seen.popups_without_controls().is_empty())
        else {
            return false;
        };
        let (query, deadline) = (Words::new(name, self.narrowing.exact).query, read.view.timeout.search_deadline());
        seen.page = read.view.screen.ocr(&seen.capture, query, self.lang.as_deref(), deadline).await.ok();
        true
    }

    /// For what the pixels may show by themselves.
    async fn read_beside_pixels(&self, read: Read<'_>, seen: &mut Observation) -> Result<Outcome> {
        let Read { view, scene, purpose, .. } = read;
        let is_plain = !self.names_other_texts() && purpose != Purpose::Count;
        let mut is_waiting = false;
        if is_plain {
            let drawn = self.choose(view, seen, purpose);
            if let Some(first) = drawn.best.first() {
                // OCR often drops a sign or a decimal point, which only matters beside a number.
                let has_digits = first.found.text.contains(char::is_numeric) && !self.selector.texts().is_empty();
                if purpose != Purpose::Action && !has_digits {
                    return Ok((drawn, false));
                }
                let at = Extent::At(first.found.point());
                seen.snapshot = view.glance(scene, seen.window(first.window), at, LOOKUP_TIMEOUT).await;
                let choice = self.choose(view, seen, purpose);
                if self.is_settled_by(seen, &drawn.best, &choice.best, purpose) {
                    return Ok((choice, !seen.snapshot.windows.is_empty()));
                }
            } else if matches!(self.selector, Selector::Image(_)) {
                return Ok((drawn, false));
            } else if let Some(needs_polling) = self.skips_trees(view, seen, purpose) {
                return Ok((drawn, needs_polling));
            }
            is_waiting = drawn.best.is_empty() && !view.timeout.length.is_zero();
        }
        let (started, growing) = (Instant::now(), view.timeout.started.elapsed() / 2);
        let time = if is_waiting { growing.clamp(MIN_TREE_TIMEOUT, LOOKUP_TIMEOUT) } else { LOOKUP_TIMEOUT };
        let choice = self.read_whole(&Read { time: Some(time), ..read }, seen).await?;
        let has_trees = !seen.snapshot.windows.is_empty() || seen.snapshot.incomplete;
        let not_before = Some(Instant::now() + TREE_POLL_INTERVAL.max(2 * started.elapsed()));
        let screen = Arc::downgrade(&seen.capture.image);
        // A tree may lag behind the pixels, so a wait reads it once more after the last change.
        let last = std::mem::replace(&mut *self.tree_reads.lock(), TreeReads { not_before, screen: screen.clone() });
        let is_final = is_plain && last.screen.ptr_eq(&screen) && !seen.snapshot.incomplete;
        Ok((choice, has_trees && (purpose == Purpose::Action || !is_final)))
    }

    /// Reads the controls in view, and those scrolled away too if one might win. That takes several times as long.
    async fn read_whole(&self, read: &Read<'_>, seen: &mut Observation) -> Result<Choice> {
        seen.snapshot = read.snapshot(Extent::InView).await?;
        let choice = self.choose(read.view, seen, read.purpose);
        let is_unbeatable = |it: &Candidate| {
            (it.found.fit, it.found.spelling) == (Fit::Whole, Spelling::Same)
                && it.precedence < Precedence::ScrolledAway
        };
        let is_decided =
            !self.narrowing.has_side() && choice.loose.is_empty() && choice.best.first().is_some_and(is_unbeatable);
        if is_decided || read.purpose != Purpose::Action || seen.snapshot.windows.is_empty() || seen.snapshot.incomplete
        {
            return Ok(choice);
        }
        let all = read.snapshot(Extent::WithScrolledAway).await?;
        // Too many rows out of view must not cost the controls that are in view.
        if all.incomplete && (read.time.is_some() || !choice.best.is_empty()) {
            let advice = "Not all that is scrolled away could be searched: use `scroll` with `until`.";
            return Ok(Choice { notes: [choice.notes, vec![advice.to_owned()]].concat(), ..choice });
        }
        seen.snapshot = all;
        Ok(self.choose(read.view, seen, read.purpose))
    }

    /// Whether the controls at the first match of the pixels are enough, so that no whole tree need be read.
    fn is_settled_by(&self, seen: &Observation, drawn: &[Candidate], best: &[Candidate], purpose: Purpose) -> bool {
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
        // OCR may have missed the same text in the window in front.
        let focused = seen.scene().and_then(Scene::focused).filter(|_| self.window.is_none());
        let is_in_front = |it: &Candidate| focused.is_none_or(|window| Some(window.id) == it.window);
        let is_final =
            |it: &Candidate| is_ideal(it) && is_hit(it) && is_in_front(it) || self.selector.texts().is_empty();
        let is_silent = seen.snapshot.incomplete || seen.snapshot.windows.is_empty();
        matches!((drawn, best), ([_], [only]) if is_silent || self.narrowing.nth.is_none() && is_final(only))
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
    pub(crate) async fn glance(
        &self,
        scene: &Scene,
        only: Option<&Window>,
        extent: Extent,
        time: Duration,
    ) -> Snapshot {
        if self.dry_run && self.screen.is_frozen() || only.is_none() && matches!(extent, Extent::At(_)) {
            return Snapshot::default();
        }
        let deadline = self.tree_deadline().min(Instant::now() + time);
        let snapshot =
            self.read_trees(scene, only, Scope { extent, is_required: false, skips_sheets: false }, deadline).await;
        Snapshot { notes: Vec::new(), ..snapshot.unwrap_or_default() }
    }

    /// Gets the tree ready while OCR runs.
    pub(super) async fn prepare_tree(&self, window: &Window) {
        if !self.blocks(&self.screen.last_scene(), window) {
            self.screen.prepare_tree(window).await;
        }
    }
}
