//! One `wl_output` for each monitor.

use diorama_geometry::Rect;
use smithay::output::{Mode, Output, PhysicalProperties, Scale, Subpixel};
use smithay::utils::Transform;
use wayland_server::DisplayHandle;
use wayland_server::protocol::wl_output::WlOutput;
use wayland_server::protocol::wl_surface::WlSurface;

use super::frames;
use crate::Config;
use crate::display::State;
use crate::protocols::surface::{has_buffer, to_logical_rect};

/// In the order of the monitors.
pub struct Outputs(Vec<Output>);

impl Outputs {
    pub fn new(display: &DisplayHandle, config: &Config) -> Self {
        let create = |number: usize| {
            // Without a physical size apps assume 96 dpi. Without a subpixel order their text has no colour fringes.
            let (make, model) = ("Diorama".to_owned(), config.name.clone());
            let properties = PhysicalProperties { size: (0, 0).into(), subpixel: Subpixel::None, make, model };
            let output = Output::new(format!("DIORAMA-{number}"), properties);
            // Smithay 0.7 sends a new client this integer unchanged, whatever its units. Xwayland ignores it.
            let scale = Scale::Custom { advertised_integer: config.scale.rounded_up(), fractional: 1.0 };
            output.change_current_state(None, Some(Transform::Normal), Some(scale), None);
            output.create_global::<State>(display);
            output
        };
        let outputs = Self((1..=config.monitors.rects().len()).map(create).collect());
        outputs.place(config.monitors.rects());
        outputs
    }

    pub fn place(&self, monitors: &[Rect]) {
        for (output, &rect) in self.0.iter().zip(monitors) {
            let rect = to_logical_rect(rect);
            let mode = Mode { size: rect.size.to_physical(1), refresh: frames::MILLIHERTZ };
            output.modes().into_iter().for_each(|former| output.delete_mode(former));
            output.set_preferred(mode);
            output.change_current_state(Some(mode), None, None, Some(rect.loc));
        }
    }

    pub fn index_of(&self, output: &WlOutput) -> Option<usize> {
        self.0.iter().position(|known| known.owns(output))
    }

    pub fn forget(&self, surface: &WlSurface) {
        self.0.iter().for_each(|output| output.leave(surface));
    }
}

impl State {
    /// Tells a surface which monitor it is on: the one that has most of its window, or else the primary one.
    pub fn announce_monitor(&self, surface: &WlSurface) {
        // Told so before its first buffer, GTK 3 forgets a size that its app has asked for, and Firefox opens at 500x200.
        if !has_buffer(surface) {
            return;
        }
        let stack = &self.windows.stack;
        let monitors = stack.monitors();
        let window = (monitors.rects().len() > 1).then(|| stack.get(self.anchor_of(surface)?.0)).flatten();
        let monitor = window.map_or(monitors.primary(), |entry| monitors.nearest(stack.rect(entry)));
        for (output, &rect) in self.screen.outputs.0.iter().zip(monitors.rects()) {
            if rect == monitor { output.enter(surface) } else { output.leave(surface) }
        }
    }
}
