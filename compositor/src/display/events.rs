//! Tells the display's owner when something has changed.

use std::sync::Arc;

use super::State;
use crate::Event;
use crate::windows::sheets::Sheet;

pub type Listener = Box<dyn Fn(Event) + Send>;

pub struct Reporter {
    listener: Listener,
    /// Whether the owner has been told of damage since the last capture.
    damage_reported: bool,
    sheets: Vec<Sheet>,
}

impl Reporter {
    pub fn new(listener: Listener) -> Self {
        Self { listener, damage_reported: false, sheets: Vec::new() }
    }

    pub fn damage(&mut self) {
        if !std::mem::replace(&mut self.damage_reported, true) {
            self.tell(Event::Damage);
        }
    }

    pub fn captured(&mut self) {
        self.damage_reported = false;
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }
}

impl State {
    pub(super) fn report_changes(&mut self) {
        let (scene, sheets) = (Arc::new(self.scene()), self.sheets());
        let earlier = self.status.replace_scene(scene.clone());
        let reporter = &mut self.reporter;
        // A viewer shows the cursor, and a title bar shows the title and the focus.
        if sheets != reporter.sheets || scene.pointer != earlier.pointer || scene.windows != earlier.windows {
            reporter.sheets = sheets;
            reporter.damage();
        }
        if scene.windows != earlier.windows {
            reporter.tell(Event::Windows);
        }
    }
}
