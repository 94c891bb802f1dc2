//! Checking a control against the pixels at its rect, since apps report rects at which something else is drawn.

use diorama_accessibility::{Node, Role};
use diorama_compositor::{Cursor, Window};
use diorama_error::Result;
use diorama_geometry::Rect;
use diorama_vision::{Fit, Match, Page, is_blank};
use tokio::time::Instant;

use super::candidate::{Candidate, Pixels};
use super::modal::Blocking;
use super::observation::Observation;
use super::scrolling::ScrolledAway;
use super::target::Element;
use super::words::{Words, letters_apart, resembles};
use super::{Intent, Locator, Search, Selector};
use crate::capture::{Capture, is_hidden};
use crate::view::View;

/// A shorter text on a control, such as the "B" on "Bold", says nothing of which control it is.
const MIN_TELLING_CHARACTERS: usize = 3;

/// What the pixels say of a control.
enum Verdict {
    /// Its name is drawn on it, here.
    Drawn(Match),
    /// Its rect is wrong, and its name is drawn here.
    Elsewhere(Match),
    /// The name of another control is drawn at its rect.
    Other(String),
    /// A text is drawn on it that is not its name, or that OCR has misread.
    OtherText,
    Nothing,
}

impl Locator {
    /// The element for the one match of a search, and a sentence if the pixels contradict it.
    pub(super) async fn element(
        &self,
        view: View<'_>,
        search: &Search,
        candidate: &Candidate,
        intent: Intent,
    ) -> Result<(Element, Option<String>)> {
        let seen = &search.seen;
        let by_ref = matches!(&self.selector, Selector::Control(control) if control.id.is_some());
        let is_prose = |node: &&Node| !self.selector.texts().is_empty() && node.role.is_passive();
        let node = candidate.control(seen);
        let mut element = Element {
            found: candidate.found.clone(),
            control: node.filter(|node| !is_prose(node)).cloned(),
            stable_locator: by_ref.then(|| self.suggest(view, seen, candidate)).flatten(),
            window: seen.window(candidate.window).cloned(),
            capture: seen.capture.clone(),
            context: search.choice.context.iter().copied().chain(candidate.label.filter(|_| node.is_none())).collect(),
            is_read: candidate.pixels == Pixels::Agree,
            tick_box: (node.is_none() && intent == Intent::Operate).then(|| seen.tick_box(candidate)).flatten(),
            is_misplaced: false,
            tree_may_lag: false,
            scrolled_away: node.and_then(|node| ScrolledAway::of(seen, node)),
            dialog: match seen.blocking(candidate) {
                Blocking::Possible(dialog) => Some(dialog),
                Blocking::None | Blocking::Certain(_) => None,
            },
            doubts: if self.narrowing.partial { Vec::new() } else { search.choice.loose.clone() },
            found_at: Instant::now(),
        };
        let draws_dialogs = |window: &Window| {
            let quirks = window.app_kind().quirks();
            quirks.omits_modal_in_window || quirks.shows_web_pages
        };
        if node.is_none() && seen.snapshot.incomplete && element.window.as_ref().is_some_and(draws_dialogs) {
            element.doubts.push("The app did not say in time whether a dialog inside the window blocks it.".to_owned());
        }
        let (Some(node), Some(window)) = (node, element.window.clone()) else { return Ok((element, None)) };
        if element.is_read || element.is_scrolled_away() || intent == Intent::Operate {
            return Ok((element, None));
        }
        if seen.scene().is_some_and(|scene| is_hidden(scene, window.id)) {
            element.capture = view.capture_window(&window, Cursor::Hidden).await.unwrap_or(element.capture);
        }
        let mut contradiction = None;
        match self.verdict(view, seen, &element.capture, node).await {
            Verdict::Drawn(label) => element.aim_at(&label),
            Verdict::Elsewhere(label) => {
                element.aim_at(&label);
                element.is_misplaced = true;
            }
            Verdict::Other(text) => {
                contradiction = Some(format!("The app puts the {node} at {}, but {text:?} is drawn there.", node.rect));
            }
            Verdict::OtherText => element.tree_may_lag = window.app_kind().quirks().acknowledges_keys_early,
            Verdict::Nothing => {}
        }
        Ok((element, contradiction))
    }

    async fn verdict(&self, view: View<'_>, seen: &Observation, capture: &Capture, node: &Node) -> Verdict {
        let name = Words::new(&node.name, false);
        let (Some(query), true) = (&name.query, node.role.is_drawn_with_name() && node.role != Role::Label) else {
            return Verdict::Nothing;
        };
        // OCR only adds evidence here, so a machine without Tesseract can still click controls.
        let read = async |area: Rect| -> Option<Page> {
            let (part, deadline) = (Capture { area, ..capture.clone() }, view.timeout.search_deadline());
            view.screen.ocr(&part, Some(query.clone()), self.lang.as_deref(), deadline).await.ok()
        };
        let Some(page) = read(node.rect).await else { return Verdict::Nothing };
        if let Some(label) = page.find(query).into_iter().find(|label| node.rect.contains(label.point())) {
            return Verdict::Drawn(label);
        }
        let lines = page.lines();
        // A browser's tree may lag, so that a text which differs a little there may be the new one.
        let may_lag = seen.window(Some(node.window)).is_none_or(|it| it.app_kind().quirks().acknowledges_keys_early);
        if let Some(label) = lines.iter().find(|line| !may_lag && is_misread_name(seen, node, line)) {
            return Verdict::Drawn(label.clone());
        }
        let names_another = |line: &&Match| {
            let words = Words::new(&line.text, false);
            // A row may repeat another's name in a later column, or show it as its own is cut short or rounded.
            let is_telling_in_row = lines.len() == 1
                && line.text.contains(char::is_alphabetic)
                && !node.name.starts_with(line.text.trim_end_matches(['.', '…']));
            let is_another = |other: &Node| {
                let is_in_same_list = [node.role, other.role] == [Role::Item; 2]
                    && (other.rect.x, other.rect.width) == (node.rect.x, node.rect.width);
                other.window == node.window
                    && (other.role.is_pressable() || is_in_same_list && is_telling_in_row)
                    && !other.rect.contains(line.point())
                    && words.fits_whole(&other.name)
            };
            line.text.chars().count() >= MIN_TELLING_CHARACTERS && seen.snapshot.nodes.iter().any(is_another)
        };
        let other = lines.iter().find(names_another);
        if other.is_none() && !is_blank(&capture.image, node.rect) {
            return if lines.is_empty() { Verdict::Nothing } else { Verdict::OtherText };
        }
        let window = capture.clone().narrowed_to(node.window).map(|window| window.area).unwrap_or_default();
        let mut drawn = read(window).await.map(|page| page.find(query)).unwrap_or_default();
        let is_explained = |it: &Node, label: &Match| {
            it.rect.contains(label.point())
                && (name.fit(&it.name).is_some() || matches!(it.role, Role::Textbox | Role::Document))
        };
        drawn.retain(|label| label.fit == Fit::Whole && !seen.snapshot.nodes.iter().any(|it| is_explained(it, label)));
        match (&drawn[..], other) {
            // Either of two similar names may be the misread one.
            ([_, ..], Some(other)) if resembles(&other.text, &node.name) => Verdict::Other(other.text.clone()),
            ([], Some(other)) if resembles(&other.text, &node.name) => Verdict::OtherText,
            ([only], _) => Verdict::Elsewhere(only.clone()),
            (_, Some(other)) => Verdict::Other(other.text.clone()),
            (_, None) => Verdict::Nothing,
        }
    }
}

/// Whether a line on a control resembles its name, and clearly more than any other control's.
fn is_misread_name(seen: &Observation, node: &Node, line: &Match) -> bool {
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    let letters = node.name.chars().filter(|it| it.is_alphabetic()).count();
    let own = letters_apart(&line.text, &node.name);
    let is_as_close = |other: &Node| {
        let is_another = other.name != node.name && other.name.len() <= 4 * line.text.len();
        is_another && !other.rect.contains(line.point()) && letters_apart(&line.text, &other.name) <= own + 1
    };
    node.rect.contains(line.point())
        && letters > MIN_TELLING_CHARACTERS
        && own <= letters / 3
        && digits(&line.text) == digits(&node.name)
        && !seen.snapshot.nodes.iter().any(is_as_close)
}

impl Element {
    /// A wide check box or tab may react only where its name is.
    fn aim_at(&mut self, label: &Match) {
        (self.found.rect, self.found.x, self.found.y, self.is_read) = (label.rect, label.x, label.y, true);
    }
}
