//! The task that turns gestures into steps. A gesture may change the step before it, as a second click does.

use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::Role;
use diorama_compositor::Scene;
use diorama_display::{Capture, Observation};
use diorama_geometry::{Point, Rect};
use serde_json::json;
use tokio::sync::{mpsc, watch};

use super::caret::{Edit, LastClick};
use super::gesture::Gesture;
use super::naming::object;
use crate::properties::{Capability, Object};
use crate::trace::{Pending, RecordedStep, RecordedSteps};
use crate::viewing::Viewer;

pub(super) struct Writer {
    pub viewer: Arc<Viewer>,
    /// The time of the gesture that is being written.
    at: Duration,
    /// The id of the step that was written last. Once another follows it, it no longer changes.
    last: u64,
    /// What is known about that step.
    pub about_last: AboutStep,
    /// The screen of the last gesture that had one.
    pub seen: Option<Arc<Observation>>,
    /// The items that were clicked in the menus that are open.
    pub clicked_items: Vec<Rect>,
}

#[derive(Default)]
pub(super) enum AboutStep {
    #[default]
    Nothing,
    Clicked(LastClick),
    /// It is a menu path, whose first menu has this rect.
    ChoseFromMenu(Rect),
    /// It turned the wheel on this screen.
    Scrolled(Arc<Observation>),
    /// It typed a text, beginning on this screen, into a control of this role.
    Typed(Capture, Option<Role>),
}

pub(super) fn start(viewer: Arc<Viewer>, capacity: usize) -> mpsc::Sender<(Gesture, Duration, Pending)> {
    let (gestures, mut waiting) = mpsc::channel::<(Gesture, Duration, Pending)>(capacity);
    let (at, last, about_last, seen, clicked_items) = Default::default();
    let mut writer = Writer { viewer, at, last, about_last, seen, clicked_items };
    tokio::spawn(async move {
        while let Some((gesture, at, _pending)) = waiting.recv().await {
            writer.at = at;
            writer.write(gesture).await;
        }
    });
    gestures
}

impl Writer {
    async fn write(&mut self, gesture: Gesture) {
        match gesture {
            Gesture::Click { mut press, menus } => match self.read_screen(press.seen.take()).await {
                true => self.write_click(&press, menus).await,
                false => self.write_further_click(&press),
            },
            Gesture::Drag { mut press, route } => {
                self.read_screen(press.seen.take()).await;
                self.write_drag(&press, &route).await;
            }
            Gesture::Scroll { seen, point, notches, modifiers } => {
                let is_new = self.read_screen(seen).await;
                self.write_scroll(point, notches, &modifiers, is_new);
            }
            Gesture::Text(typed) => self.write_text(*typed).await,
            Gesture::Key { combo, scene, pastes_password } => self.write_key(&combo, &scene, pastes_password),
            Gesture::Clipboard(text) => {
                self.place_caret(Edit::Insert);
                let scene = self.viewer.display.compositor.last_scene();
                self.push(Capability::WriteClipboard, object(json!({"text": text})), &scene, None);
            }
        }
    }

    /// Reads the text of a gesture's screen. False if it has none of its own.
    async fn read_screen(&mut self, seen: Option<Box<Observation>>) -> bool {
        let Some(mut seen) = seen else { return false };
        seen.read_text(self.viewer.view()).await;
        self.seen = Some(Arc::from(seen));
        true
    }

    pub fn recorded(&self) -> &watch::Sender<RecordedSteps> {
        &self.viewer.display.trace.recorded
    }

    /// A step with input at `point`, or else for the focused window.
    pub fn step(&self, operation: Capability, arguments: Object, scene: &Scene, point: Option<Point>) -> RecordedStep {
        let window = point.map_or(scene.focused(), |point| scene.window_at(point)).cloned();
        RecordedStep {
            at: self.at,
            point,
            window,
            ..RecordedStep::new(&self.viewer.display.trace, operation, arguments, scene)
        }
    }

    pub fn push(&mut self, operation: Capability, arguments: Object, scene: &Scene, point: Option<Point>) {
        self.add(self.step(operation, arguments, scene, point));
    }

    pub fn add(&mut self, step: RecordedStep) {
        // The texts before it are complete now. Past the limit on secrets, the export fails.
        super::learn_secrets(&self.viewer.supervisor, &self.viewer.display).ok();
        self.about_last = AboutStep::Nothing;
        self.viewer.display.trace.recorded.send_modify(|recorded| self.last = recorded.push(step));
    }

    /// Lets `edit` change the last step, if that is ours and of this operation. Returns what `edit` does, or else false.
    pub fn edit_last(&self, operation: Capability, edit: impl FnOnce(&mut RecordedStep) -> bool) -> bool {
        let has_no_call_since = |step: &RecordedStep| self.viewer.display.trace.last_action() <= step.at;
        self.recorded().send_if_modified(|recorded| {
            let last = recorded.steps.last_mut().filter(|step| step.id == self.last && step.operation == operation);
            last.filter(|step| has_no_call_since(step)).is_some_and(edit)
        })
    }
}
