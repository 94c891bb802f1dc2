//! Narrowing what an operation lists, and naming what a caller gave by a ref or a point.

use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::{Extent, Node, Ref};
use diorama_compositor::{Cursor, Frame, Window};
use diorama_error::Result;
use diorama_geometry::{Point, Rect};
use diorama_vision::{Match, Page, is_blank, left_of_arrow};

use super::candidate::{Candidate, in_reading_order, keep_best};
use super::control::WHOLE;
use super::tree_reads::LOOKUP_TIMEOUT;
use super::words::Words;
use super::{Locator, Narrowing, Observation, Purpose, Selector, Suggestion, text};
use crate::capture::Capture;
use crate::view::View;
use crate::window_selector::WindowSelector;

/// How long naming the control at a point may delay a click on it, for each of its two reads.
const NAMING_TIMEOUT: Duration = Duration::from_millis(150);

impl Observation {
    /// A page of text, with the controls that `narrowing` may refer to. `view` is `None` for a saved image.
    pub async fn of_page(view: Option<View<'_>>, capture: Capture, page: Page, narrowing: &Narrowing) -> Self {
        let mut seen = Self { page: Some(page), ..Self::of(capture) };
        if let (Some(view), Some(scene), true) = (view, seen.scene(), narrowing.has_relations()) {
            seen.snapshot = view.glance(scene, None, Extent::InView, LOOKUP_TIMEOUT).await;
        }
        seen
    }

    /// The controls in view, with the text that `narrowing` may refer to.
    pub async fn of_controls(
        view: View<'_>,
        window: Option<&Window>,
        narrowing: &Narrowing,
        lang: Option<&str>,
    ) -> Result<Self> {
        let frame = match narrowing.has_relations() {
            true => view.frame(Cursor::Hidden).await?,
            false => Frame { image: Arc::default(), scene: view.scene().await? },
        };
        let mut seen = Self { snapshot: view.snapshot(&frame.scene, window).await?, ..Self::of(frame.into()) };
        if narrowing.has_relations() {
            let query = Some(narrowing.page_query([]));
            seen.page = Some(view.screen.ocr(&seen.capture, query, lang, view.timeout.search_deadline()).await?);
        }
        Ok(seen)
    }

    /// The matches that `narrowing` leaves, in their order. The error is a sentence that says what it names in vain.
    pub fn narrow_matches(
        &self,
        view: Option<View<'_>>,
        matches: Vec<Match>,
        narrowing: &Narrowing,
    ) -> Result<Vec<Match>, String> {
        let candidates = matches.into_iter().map(|found| Candidate::of_pixels(self, found)).collect();
        Ok(self.narrow(view, candidates, narrowing)?.into_iter().map(|candidate| candidate.found).collect())
    }

    /// The controls that `narrowing` leaves, as indices into the snapshot's nodes.
    pub fn narrow_controls(
        &self,
        view: View<'_>,
        indices: Vec<usize>,
        narrowing: &Narrowing,
    ) -> Result<Vec<usize>, String> {
        let candidates = indices.into_iter().map(|index| Candidate::of_node(self, index, WHOLE)).collect();
        Ok(self.narrow(Some(view), candidates, narrowing)?.into_iter().filter_map(|candidate| candidate.node).collect())
    }

    fn narrow(
        &self,
        view: Option<View<'_>>,
        mut all: Vec<Candidate>,
        narrowing: &Narrowing,
    ) -> Result<Vec<Candidate>, String> {
        let anchors = narrowing.find_anchors(view, self)?;
        all.retain(|candidate| anchors.admit(self, candidate));
        if narrowing.nth.is_none() {
            anchors.keep_nearest(self, &mut all);
            return Ok(all);
        }
        if !narrowing.partial {
            keep_best(&mut all, |candidate| candidate.found.fit);
        }
        Ok(narrowing.index_in(all.len()).map(|index| in_reading_order(&all).swap_remove(index)).into_iter().collect())
    }

    /// A locator by `text` for what shows that text at a point.
    pub fn text_at(&self, view: View<'_>, point: Point, text: &str) -> Option<Suggestion> {
        let all = text::candidates(&Words::new(text, false), self, &mut Vec::new());
        let is_there = |it: &&Candidate| it.control(self).map_or(it.found.rect, |node| node.rect).contains(point);
        let selector = Selector::text(&[text.to_owned()]).ok()?;
        self.locator_of(view, all.iter().find(is_there)?, &[selector])
    }

    /// What picks the label at a point of a recorded screen.
    pub fn locator_for(
        view: View<'_>,
        capture: Capture,
        page: Page,
        label: &Match,
        in_window: bool,
    ) -> Option<Suggestion> {
        let seen = Self { page: Some(page), ..Self::of(capture) };
        let window = seen.window_at(label.point()).filter(|_| in_window).map(WindowSelector::Id);
        let locator = Locator::new(Selector::text(std::slice::from_ref(&label.text)).ok()?, window);
        let all = text::candidates(&Words::new(&label.text, false), &seen, &mut Vec::new());
        locator.suggest(view, &seen, all.iter().find(|it| label.rect.contains(it.found.point()))?)
    }
}

impl View<'_> {
    /// What OCR reads in a box of an observation.
    pub async fn text_in(self, seen: &Observation, area: Rect, lang: Option<&str>) -> Result<String> {
        let page = self.screen.ocr(&seen.capture.isolated(area), None, lang, self.timeout.search_deadline()).await?;
        Ok(page.lines().into_iter().map(|line| line.text).collect::<Vec<_>>().join(" "))
    }

    /// What OCR reads in a box of the screen as it is now.
    pub(crate) async fn text_on_screen(self, area: Rect, lang: Option<&str>) -> Result<String> {
        self.text_in(&Observation::of(self.capture(Cursor::Hidden).await?), area, lang).await
    }

    /// The choice that is drawn on a drop-down. `None` if it is covered, or cannot be read.
    pub async fn choice_on(self, seen: &Observation, node: &Node, lang: Option<&str>) -> Result<Option<String>> {
        let (image, centre) = (&seen.capture.image, node.rect.center());
        let is_shown = seen.shows_at(node, centre) && !seen.is_in_popup(centre) && !node.is_cut_off;
        match left_of_arrow(image, node.rect).filter(|_| is_shown) {
            Some(area) if is_blank(image, area) => Ok(Some(String::new())),
            Some(area) => Ok(Some(self.text_in(seen, area, lang).await?).filter(|read| !read.is_empty())),
            None => Ok(None),
        }
    }

    /// Whether OCR reads just this text in a rect, as far as it can tell.
    pub async fn shows_text(self, area: Rect, text: &str, lang: Option<&str>) -> Result<bool> {
        let capture = self.capture(Cursor::Hidden).await?.isolated(area);
        let query = Words::new(text, false).query;
        let page = self.screen.ocr(&capture, query.clone(), lang, self.timeout.search_deadline()).await?;
        Ok(match query {
            Some(query) => {
                // A scroll bar or a caret is often read as a character or two.
                let is_text = |line: &Match| line.text.chars().filter(|it| it.is_alphanumeric()).count() > 2;
                let lines: Vec<_> = page.lines().into_iter().filter(is_text).collect();
                let is_all = |found: &Match| lines.iter().all(|line| found.rect.contains(line.point()));
                page.find(&query).iter().any(|found| !found.partial && is_all(found))
            }
            None => page.lines().is_empty(),
        })
    }

    /// The control that has this ref, and what picks it in another run.
    pub async fn name_ref(self, id: Ref) -> Option<(Node, Option<Suggestion>)> {
        let locator = Locator::of_ref(id);
        let search = locator.search(self, Purpose::Presence).await.ok()?;
        let found = search.matches().first()?;
        Some((found.control(&search.seen)?.clone(), locator.suggest(self, &search.seen, found)))
    }

    /// What picks the enabled button or other such control at a point, if the app says so quickly.
    pub async fn name_point(self, point: Point) -> Option<Suggestion> {
        let mut seen = Observation::of(self.capture(Cursor::Hidden).await.ok()?);
        let scene = seen.scene()?.clone();
        let window = scene.window_at(point)?;
        let there = self.glance(&scene, Some(window), Extent::At(point), NAMING_TIMEOUT).await;
        let is_hit = |node: &&Node| there.hit.as_ref().is_some_and(|hit| hit.contains(&node.handle));
        let control = there.nodes.iter().rfind(is_hit).filter(|it| it.role.is_pressable() && !it.is_disabled())?;
        seen.snapshot = self.glance(&scene, Some(window), Extent::InView, NAMING_TIMEOUT).await;
        let index = seen.snapshot.nodes.iter().position(|node| node.handle == control.handle)?;
        let id = Some(self.describe(control.clone()).id).filter(|_| !seen.snapshot.incomplete)?;
        let locator = Locator::of_ref(id);
        locator.suggest(self, &seen, &Candidate::of_node(&seen, index, WHOLE))
    }
}
