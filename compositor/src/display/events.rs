//! Sends change events to the display's owner.

use std::sync::Arc;

use super::State;
use crate::Event;
use crate::windows::surface_stack::StackedSurface;

pub type Listener = Box<dyn Fn(Event) + Send>;

pub struct Reporter {
    listener: Listener,
    damage_reported: bool,
    surfaces: Vec<StackedSurface>,
}

impl Reporter {
    pub fn new(listener: Listener) -> Self {
        Self { listener, damage_reported: false, surfaces: Vec::new() }
    }

    pub fn damage(&mut self) {
        if !std::mem::replace(&mut self.damage_reported, true) {
            self.emit(Event::Damage);
        }
    }

    pub fn captured(&mut self) {
        self.damage_reported = false;
    }

    pub fn emit(&self, event: Event) {
        (self.listener)(event);
    }
}

impl State {
    pub(super) fn report_changes(&mut self) {
        let (scene, surfaces) = (Arc::new(self.scene()), self.surface_stack());
        let earlier = self.status.replace_scene(scene.clone());
        let reporter = &mut self.reporter;
        // A viewer shows the cursor, and a title bar shows the title and the focus.
        if surfaces != reporter.surfaces || scene.pointer != earlier.pointer || scene.windows != earlier.windows {
            reporter.surfaces = surfaces;
            reporter.damage();
        }
        if scene.layers.is_empty() && !earlier.layers.is_empty() {
            reporter.emit(Event::Emptied);
        }
        if scene.windows != earlier.windows {
            reporter.emit(Event::Windows);
        }
    }
}
