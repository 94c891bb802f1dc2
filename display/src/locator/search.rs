//! One search: reading the pixels and the controls, and choosing among the matches.

use diorama_compositor::{Cursor, Scene, Window};
use diorama_error::{Code, Result};
use diorama_vision::{Match, Query};

use super::candidate::Candidate;
use super::choose::{Choice, Purpose};
use super::observation::Observation;
use super::words::Words;
use super::{Locator, NEAR_MISSES, Selector};
use crate::capture::Capture;
use crate::view::View;

pub struct Search {
    pub seen: Observation,
    pub(super) choice: Choice,
    /// What came closest without matching.
    pub(super) nearest: Vec<Match>,
    /// False when the deadline came before all of the area was searched.
    pub complete: bool,
    /// Whether another search may find more although no pixel changes.
    pub needs_polling: bool,
}

impl Search {
    /// Equally good, in reading order.
    pub fn matches(&self) -> &[Candidate] {
        &self.choice.best
    }

    /// Which of several texts matched.
    pub fn which(&self) -> Option<&String> {
        self.choice.which.as_ref()
    }
}

impl Locator {
    /// Searches the screen or the window once. A window that is not there has no matches.
    pub async fn search(&self, view: View<'_>, purpose: Purpose) -> Result<Search> {
        let screen = view.capture(Cursor::Hidden).await?;
        let (Some(named), Some(scene)) = (&self.window, &screen.scene) else {
            return self.search_in(view, screen, None, purpose).await;
        };
        let Some(window) = view.window_in(scene, named)? else {
            return Ok(self.conclude(view, Observation::of(screen), purpose));
        };
        let capture = match view.capture_window(&window, Cursor::Hidden).await {
            // Its controls may still be read.
            Err(error) if error.code == Code::NotFound => Capture { area: Default::default(), ..screen },
            capture => capture?,
        };
        self.search_in(view, capture, Some(&window), purpose).await
    }

    /// Every match of its texts or its image in one capture, with no narrowing. It asks the apps nothing.
    pub async fn matches_in(&self, view: View<'_>, capture: &Capture) -> Result<Vec<Match>> {
        let mut seen = Observation::of(capture.clone());
        self.read_pixels(view, &mut seen).await?;
        let queries = self.selector.texts().iter().filter_map(|text| Words::new(text, self.narrowing.exact).query);
        let read = queries.flat_map(|query| seen.page.iter().flat_map(|page| page.find(&query)).collect::<Vec<_>>());
        Ok(read.chain(seen.images.iter().cloned()).collect())
    }

    async fn search_in(
        &self,
        view: View<'_>,
        capture: Capture,
        window: Option<&Window>,
        purpose: Purpose,
    ) -> Result<Search> {
        let mut seen = Observation::of(capture);
        if let Some(likely) = window.or(seen.scene().and_then(Scene::focused)).filter(|_| purpose == Purpose::Action) {
            view.prepare_tree(likely).await;
        }
        let (nearest, complete) = self.read_pixels(view, &mut seen).await?;
        let (choice, needs_polling) = self.read_controls(view, &mut seen, window, purpose).await?;
        Ok(Search { seen, choice, nearest: Vec::new(), complete, needs_polling }.with_nearest(self, nearest))
    }

    fn conclude(&self, view: View<'_>, seen: Observation, purpose: Purpose) -> Search {
        let choice = self.choose(view, &seen, purpose);
        Search { seen, choice, nearest: Vec::new(), complete: true, needs_polling: false }
    }

    /// Whether what it finds depends on the places of texts other than its own.
    pub(super) fn names_other_texts(&self) -> bool {
        self.is_by_label() || matches!(self.selector, Selector::Container(_)) || self.narrowing.has_relations()
    }

    /// What makes OCR read all of a page, in the languages of the texts that are named.
    pub(super) fn page_query(&self) -> Query {
        let other = match &self.selector {
            Selector::Control(control) => control.label.as_ref(),
            Selector::Container(name) => Some(name),
            _ => None,
        };
        let texts = self.selector.texts().iter().chain(other);
        self.narrowing.page_query(texts.filter_map(|text| Words::new(text, false).query))
    }

    /// Returns the near misses of an image, and whether there was time for all of the area.
    async fn read_pixels(&self, view: View<'_>, seen: &mut Observation) -> Result<(Vec<Match>, bool)> {
        let (deadline, mut outcome) = (view.timeout.search_deadline(), (Vec::new(), true));
        if let Selector::Image(image) = &self.selector {
            let found = image.search(&seen.capture, deadline).await?;
            (seen.images, outcome) = (found.matches, (found.nearest, found.complete));
        }
        let needs_all = self.names_other_texts();
        if !seen.capture.area.is_empty() && (needs_all || !self.selector.texts().is_empty()) {
            let only = match self.selector.texts() {
                [text] if !needs_all => Words::new(text, self.narrowing.exact).query,
                _ => Some(self.page_query()),
            };
            let page = view.screen.ocr(&seen.capture, only, self.lang.as_deref(), deadline).await?;
            outcome.1 &= page.complete;
            seen.page = Some(page);
        }
        Ok(outcome)
    }
}

impl Search {
    fn with_nearest(mut self, locator: &Locator, of_image: Vec<Match>) -> Self {
        if self.choice.best.is_empty() && self.choice.ruled_out.is_none() {
            let near = |text: &String| {
                self.seen.page.iter().flat_map(|page| page.nearest(text, NEAR_MISSES)).collect::<Vec<_>>()
            };
            self.nearest = match &locator.selector {
                Selector::Text(texts) => texts.iter().flat_map(near).collect(),
                Selector::Image(_) => of_image,
                Selector::Container(name) => near(name),
                Selector::Control(control) if self.seen.snapshot.nodes.is_empty() => {
                    control.label.iter().flat_map(near).collect()
                }
                Selector::Control(control) => control.nearest(&self.seen.snapshot.nodes),
            };
        }
        self
    }
}
