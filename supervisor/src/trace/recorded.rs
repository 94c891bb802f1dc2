//! The steps that a person has recorded on a display. They outlast the page in which they were recorded.

use std::time::Duration;

use diorama_compositor::{Scene, Window};
use diorama_geometry::Point;
use tokio::sync::watch;

use super::Trace;
use crate::properties::{Capability, Object};

const MAX_STEPS: usize = 2000;

#[derive(Clone)]
pub(crate) struct RecordedStep {
    /// From 1, and never reused.
    pub id: u64,
    pub operation: Capability,
    pub arguments: Object,
    /// Since the display opened.
    pub at: Duration,
    pub point: Option<Point>,
    /// The window that got the input, and all that were open.
    pub window: Option<Window>,
    pub windows: Vec<Window>,
    /// Its `text` is a password.
    pub is_secret: bool,
}

impl RecordedStep {
    /// For the present moment, and with no input.
    pub fn new(trace: &Trace, operation: Capability, arguments: Object, scene: &Scene) -> Self {
        let (at, windows) = (trace.elapsed(), scene.windows.clone());
        Self { id: 0, operation, arguments, at, point: None, window: None, windows, is_secret: false }
    }
}

#[derive(Default)]
pub(crate) struct RecordedSteps {
    pub is_on: bool,
    pub steps: Vec<RecordedStep>,
    /// How many gestures have not become steps yet.
    pub pending: usize,
    /// A person has done something that is not among the steps.
    pub has_gaps: bool,
    /// The file that `diorama record` writes, and whether the person has asked it to do so now.
    pub file: Option<String>,
    pub is_finished: bool,
    last_id: u64,
}

impl RecordedSteps {
    /// Returns the step's id. At the limit it turns recording off.
    pub fn push(&mut self, step: RecordedStep) -> u64 {
        self.last_id += 1;
        if self.is_full() {
            self.has_gaps = true;
        } else {
            self.steps.push(RecordedStep { id: self.last_id, ..step });
        }
        self.is_on &= !self.is_full();
        self.last_id
    }

    pub fn is_full(&self) -> bool {
        self.steps.len() >= MAX_STEPS
    }
}

/// Counts a gesture as pending until it is dropped.
pub(crate) struct Pending(watch::Sender<RecordedSteps>);

impl Pending {
    pub fn new(steps: &watch::Sender<RecordedSteps>) -> Self {
        steps.send_modify(|steps| steps.pending += 1);
        Self(steps.clone())
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.send_modify(|steps| steps.pending -= 1);
    }
}
