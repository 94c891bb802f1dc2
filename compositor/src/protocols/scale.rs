//! Scale, as Wayland clients see it.
//!
//! The compositor and Xwayland count in pixels. Any other client counts in logical units, each of which is as large as
//! the scale. Smithay converts for surfaces, outputs and the pointer once it knows a client's units.
//! What it leaves out is converted with the functions here: xdg-shell, drag and drop, and hints for a locked pointer.

use diorama_geometry::Rect;
use smithay::utils::{Logical, Rectangle, Transform};
use smithay::wayland::compositor::{send_surface_state, with_states};
use smithay::wayland::fractional_scale::{FractionalScaleHandler, with_fractional_scale};
use wayland_server::Resource;
use wayland_server::protocol::wl_surface::WlSurface;

use super::surface::{from_logical_rect, to_logical_rect};
use crate::Scale;
use crate::clients::ClientState;
use crate::display::State;

impl FractionalScaleHandler for State {
    fn new_fractional_scale(&mut self, surface: WlSurface) {
        let factor = scale_of(&surface).factor();
        with_states(&surface, |states| with_fractional_scale(states, |scale| scale.set_preferred_scale(factor)));
    }
}

smithay::delegate_fractional_scale!(State);

pub fn announce_whole_scale(surface: &WlSurface) {
    let whole = scale_of(surface).rounded_up();
    with_states(surface, |states| send_surface_state(surface, states, whole, Transform::Normal));
}

/// What Smithay calls a client's scale: its logical units per pixel.
pub fn units_per_pixel(scale: Scale) -> f64 {
    let units = scale.factor().recip();
    // The app rounds up a length that ends on half a pixel, so floating-point error must not round it down here.
    if scale.is_whole() { units } else { units.next_down() }
}

pub fn scale_of(surface: &WlSurface) -> Scale {
    surface.client().and_then(|client| Some(client.get_data::<ClientState>()?.scale)).unwrap_or_default()
}

impl Scale {
    /// For apps that support only integer scales. They draw at this one, and are scaled down.
    pub(crate) fn rounded_up(self) -> i32 {
        self.factor().ceil() as i32
    }

    pub(crate) fn to_pixels(self, units: Rectangle<i32, Logical>) -> Rect {
        let units = from_logical_rect(units);
        let offset = |units: i32| (f64::from(units) * self.factor()).round() as i32;
        Rect::new(offset(units.x), offset(units.y), self.enlarge(units.width), self.enlarge(units.height))
    }

    pub(crate) fn to_units(self, pixels: Rect) -> Rectangle<i32, Logical> {
        let offset = |pixels: i32| (f64::from(pixels) / self.factor()).round() as i32;
        // To an app, a size of zero means that it may choose.
        let length = |pixels: u32| self.reduce(pixels).max(1);
        to_logical_rect(Rect::new(offset(pixels.x), offset(pixels.y), length(pixels.width), length(pixels.height)))
    }
}
