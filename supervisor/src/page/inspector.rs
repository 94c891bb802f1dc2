//! The inspector: what is at a point, the tree of controls, and the matches of a locator.

use diorama_accessibility::Control;
use diorama_compositor::Cursor;
use diorama_display::{Observation, Precision, change_beyond_caret};
use diorama_error::{Code, OrFail, Result, shorten};
use diorama_geometry::{Point, Rect};
use serde::Serialize;

use super::protocol::{Question, Update};
use super::{Session, assertions};
use crate::export::{Snippets, yaml_step};
use crate::properties::{Capability, Object};
use crate::recorder::Naming;
use crate::viewing::CONNECTION_BROKEN;

const TEXT_CHARACTERS: usize = 200;

#[derive(Serialize)]
pub(super) struct Inspected {
    rect: Rect,
    window: String,
    control: Option<Control>,
    text: Option<String>,
    /// No locator picks it, so the snippets click at its position in its window.
    is_by_position: bool,
    /// A click by its locator, which lands in the middle, does something else than one where it was pointed at.
    does_point_matter: bool,
    snippets: Snippets,
    /// What holds for it now.
    assertions: Vec<Assertion>,
}

#[derive(Serialize)]
struct Assertion {
    yaml: String,
    arguments: Object,
}

#[derive(Serialize)]
pub(super) struct Matches {
    serial: u64,
    rects: Vec<Rect>,
    error: Option<String>,
}

#[derive(Default, Serialize)]
pub(super) struct Tree {
    windows: Vec<WindowTree>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct WindowTree {
    title: String,
    controls: Vec<Control>,
    /// What OCR reads in a window that exposes no controls.
    texts: Vec<(String, Rect)>,
}

impl Session {
    pub(super) async fn answer_questions(&self) -> Result<()> {
        let [mut pointing, mut search, mut tree] = [&self.pointing, &self.search, &self.tree].map(|it| it.subscribe());
        // A question may have come already.
        [&mut pointing, &mut search, &mut tree].into_iter().for_each(|it| it.mark_changed());
        let mut seen = None;
        loop {
            let question = tokio::select! {
                changed = pointing.changed() => changed.map(|()| pointing.borrow_and_update().clone()),
                changed = search.changed() => changed.map(|()| search.borrow_and_update().clone()),
                changed = tree.changed() => changed.map(|()| tree.borrow_and_update().clone()),
            };
            let Some(question) = question.or_fail(Code::Internal, CONNECTION_BROKEN)? else { continue };
            let update = self.answer(question, &mut seen).await;
            self.send_redacted(update).await?;
        }
    }

    async fn answer(&self, question: Question, seen: &mut Option<Observation>) -> Update {
        match question {
            Question::Search { serial, locator } => {
                let found = async { self.allow_inspecting().map(|()| self.search(&locator))?.await }.await;
                let error = found.as_ref().err().map(|error| error.message.clone());
                Update::Matches(Matches { serial, rects: found.unwrap_or_default(), error })
            }
            Question::Tree => {
                // A tree can change while the pixels stay the same.
                *seen = None;
                let tree = self.observe(seen).await.map(|seen| self.tree(seen));
                Update::Tree(tree.unwrap_or_else(|error| Tree { notes: vec![error.message], ..Tree::default() }))
            }
            Question::Point { serial, .. } | Question::Control { serial, .. } => {
                match self.inspect(question, seen).await {
                    Ok(found) => Update::Inspected { serial, found: found.map(Box::new), error: None },
                    Err(error) => Update::Inspected { serial, found: None, error: Some(error.message) },
                }
            }
        }
    }

    /// Reads the screen again if it has changed since `last`.
    async fn observe<'a>(&self, last: &'a mut Option<Observation>) -> Result<&'a mut Observation> {
        self.allow_inspecting()?;
        let view = self.viewer.view();
        let now = view.frame(Cursor::Hidden).await?.image;
        let seen = match last.take().filter(|seen| change_beyond_caret(&seen.capture.image, &now).is_none()) {
            Some(seen) => seen,
            None => view.observe(None).await?,
        };
        let seen = last.insert(seen);
        seen.read_text(self.viewer.view()).await;
        Ok(seen)
    }

    async fn inspect(&self, question: Question, last: &mut Option<Observation>) -> Result<Option<Inspected>> {
        let seen = self.observe(last).await?;
        let view = self.viewer.view();
        let (pointed, point) = match question {
            Question::Point { at, .. } => {
                seen.hit_test(view, at).await?;
                (seen.pointed_at(view, at), Some(at))
            }
            Question::Control { id, .. } => {
                let index = seen.snapshot.nodes.iter().position(|node| view.describe(node.clone()).id == id);
                let gone = || Code::NotFound.because("That control has gone or changed. Refresh the tree.");
                (seen.pointed_control(view, index.ok_or_else(gone)?), None)
            }
            _ => (None, None),
        };
        let (Some(pointed), Some(scene)) = (pointed, &seen.capture.scene) else { return Ok(None) };
        view.allow_window(scene, &pointed.window)?;
        let naming = Naming::new(&self.viewer, &scene.windows);
        let locator = naming.locator(&pointed);
        let middle: Point = point.unwrap_or(pointed.rect.center());
        let arguments = locator.clone().unwrap_or_else(|| naming.position(&pointed.window, middle));
        let catalog = self.viewer.supervisor.catalog();
        let assertion = |arguments| Assertion {
            yaml: yaml_step(catalog, catalog.providing(Capability::Expect), &arguments),
            arguments,
        };
        let drawn_value = match &locator {
            Some(locator) if pointed.control.is_none() && locator.contains_key("label") => {
                view.text_in(seen, pointed.rect, None).await.ok()
            }
            _ => None,
        };
        let of_window = Object::from_iter([("window".to_owned(), naming.window(&pointed.window).into())]);
        let assertions = assertions::about(&pointed, locator.as_ref(), drawn_value).into_iter().chain([of_window]);
        Ok(Some(Inspected {
            rect: pointed.rect,
            window: pointed.window.title.clone(),
            is_by_position: locator.is_none(),
            does_point_matter: locator.is_some() && pointed.precision == Precision::Point,
            snippets: Snippets::of(catalog, Capability::Click, &arguments, self.viewer.display.id()),
            assertions: assertions.map(assertion).collect(),
            control: pointed.control.map(|node| view.describe(node).shortened(TEXT_CHARACTERS)),
            text: pointed.text.map(|text| shorten(&text, TEXT_CHARACTERS)),
        }))
    }

    fn tree(&self, seen: &Observation) -> Tree {
        let (view, nodes) = (self.viewer.view(), &seen.snapshot.nodes);
        let Some(scene) = &seen.capture.scene else { return Tree::default() };
        let lines = seen.page.as_ref().map(|page| page.lines()).unwrap_or_default();
        let shown = scene.windows.iter().filter(|window| scene.is_shown(window) && !view.blocks(scene, window));
        let windows = shown.map(|window| {
            let own = nodes.iter().filter(|node| node.window == window.id && node.depth > 0);
            let controls: Vec<_> = own.map(|node| view.describe(node.clone()).shortened(TEXT_CHARACTERS)).collect();
            let is_own = |point| controls.is_empty() && scene.window_at(point).is_some_and(|it| it.id == window.id);
            let texts = lines.iter().filter(|line| is_own(line.point())).map(|line| (line.text.clone(), line.rect));
            WindowTree { title: window.title.clone(), texts: texts.collect(), controls }
        });
        let notes = if seen.snapshot.incomplete { seen.snapshot.notes.clone() } else { Vec::new() };
        Tree { windows: windows.collect(), notes }
    }
}
