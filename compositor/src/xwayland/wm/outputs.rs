//! RandR's outputs and monitors.

use diorama_geometry::{Rect, Size};
use x11rb::connection::Connection;
use x11rb::protocol::randr::{ConnectionExt as _, ModeInfo, MonitorInfo, Output, Rotation};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, PropMode};

use super::{Outcome, Wm};

/// From this release on, a rootful Xwayland ignores our outputs and has one of its own, which RandR resizes.
const OWN_OUTPUT_RELEASE: u32 = 12_301_000;
const REFRESH_HERTZ: u32 = 60;
/// An output that has this property set counts as disconnected.
const NON_DESKTOP: &str = "non-desktop";

impl Wm {
    pub(super) fn has_own_output(&self) -> bool {
        self.mode.is_rootful() && self.x.setup().release_number >= OWN_OUTPUT_RELEASE
    }

    /// Gives the root the size of the screen.
    pub(super) fn fit_root(&self) -> Outcome {
        let Some(&own) = self.outputs()?.first().filter(|_| self.has_own_output()) else { return Ok(()) };
        let screen = Some(self.monitors.screen().into());
        if !self.has_connectors {
            return self.set_area(own, screen);
        }
        // An app that looked in between would find one monitor too many.
        self.x.grab_server()?;
        let fitted = self.set_area(own, screen).and_then(|()| self.set_area(own, None));
        self.x.ungrab_server()?;
        fitted
    }

    /// Call it once Xwayland has made outputs of the [connectors](crate::xwayland::connectors).
    pub(super) fn set_up_monitors(&mut self) -> Outcome {
        if self.monitors.rects().len() == 1 {
            return Ok(());
        }
        let mut outputs = self.outputs()?;
        if self.has_own_output() {
            let connectors = self.connectors_among(&outputs)?;
            outputs.truncate(1);
            if let Some(&own) = outputs.first().filter(|_| connectors.len() == self.monitors.rects().len()) {
                self.replace_own_output(own, &connectors)?;
                outputs = connectors;
            }
            self.describe_monitors(&outputs)?;
        }
        self.x.randr_set_output_primary(self.root, outputs.first().copied().unwrap_or(x11rb::NONE))?;
        Ok(())
    }

    fn outputs(&self) -> Outcome<Vec<Output>> {
        Ok(self.x.randr_get_screen_resources_current(self.root)?.reply()?.outputs)
    }

    fn connectors_among(&self, outputs: &[Output]) -> Outcome<Vec<Output>> {
        let (name, mut connectors) = (self.atom(NON_DESKTOP)?, Vec::new());
        for &output in outputs {
            let property =
                self.x.randr_get_output_property(output, name, AtomEnum::ANY, 0, 1, false, false)?.reply()?;
            connectors.extend(property.data.iter().any(|&byte| byte != 0).then_some(output));
        }
        Ok(connectors)
    }

    fn replace_own_output(&mut self, own: Output, connectors: &[Output]) -> Outcome {
        let pointer = self.x.query_pointer(self.root)?.reply()?;
        for (&output, &rect) in connectors.iter().zip(self.monitors.rects()) {
            self.set_connected(output, true)?;
            self.set_area(output, Some(rect))?;
        }
        self.set_connected(own, false)?;
        self.has_connectors = true;
        self.fit_root()?;
        // The root may have been too small for the pointer's position meanwhile.
        self.x.warp_pointer(x11rb::NONE, self.root, 0, 0, 0, 0, pointer.root_x, pointer.root_y)?;
        Ok(())
    }

    fn set_connected(&self, output: Output, is_connected: bool) -> Outcome {
        let (name, kind, value) = (self.atom(NON_DESKTOP)?, AtomEnum::INTEGER.into(), u32::from(!is_connected));
        self.x.randr_change_output_property(output, name, kind, 32, PropMode::REPLACE, 1, &value.to_ne_bytes())?;
        Ok(())
    }

    /// A monitor that names an output replaces the one that RandR derives from it, which would have no physical size.
    fn describe_monitors(&self, outputs: &[Output]) -> Outcome {
        for (index, rect) in self.monitors.rects().iter().enumerate() {
            let millimetres = |pixels: u32| pixels * 254 / (10 * self.scale.dpi());
            let monitor = MonitorInfo {
                name: self.atom(&format!("MONITOR-{}", index + 1))?,
                primary: index == 0,
                automatic: false,
                x: rect.x as i16,
                y: rect.y as i16,
                width: rect.width as u16,
                height: rect.height as u16,
                width_in_millimeters: millimetres(rect.width),
                height_in_millimeters: millimetres(rect.height),
                outputs: Vec::from_iter(outputs.get(index).copied()),
            };
            self.x.randr_set_monitor(self.root, monitor)?.check()?;
        }
        Ok(())
    }

    /// `None` turns the output off. Otherwise Xwayland also gives the root the size of that area.
    fn set_area(&self, output: Output, area: Option<Rect>) -> Outcome {
        let screen = self.x.randr_get_screen_resources_current(self.root)?.reply()?;
        let (now, then) = (x11rb::CURRENT_TIME, screen.config_timestamp);
        let info = self.x.randr_get_output_info(output, then)?.reply()?;
        let Some(&crtc) = info.crtcs.first() else { return Ok(()) };
        let Some(area) = area else {
            self.x.randr_set_crtc_config(crtc, now, then, 0, 0, x11rb::NONE, Rotation::ROTATE0, &[])?.reply()?;
            return Ok(());
        };
        let fits = |mode: &&ModeInfo| Size::new(mode.width.into(), mode.height.into()) == area.size();
        let mode = match screen.modes.iter().find(fits) {
            Some(mode) => mode.id,
            None => self.create_mode(area.size())?,
        };
        if !info.modes.contains(&mode) {
            self.x.randr_add_output_mode(output, mode)?;
        }
        let (x, y) = (area.x as i16, area.y as i16);
        self.x.randr_set_crtc_config(crtc, now, then, x, y, mode, Rotation::ROTATE0, &[output])?.reply()?;
        Ok(())
    }

    fn create_mode(&self, size: Size) -> Outcome<u32> {
        let (name, width, height) = (size.to_string(), size.width as u16, size.height as u16);
        let dot_clock = (size.width * size.height).saturating_mul(REFRESH_HERTZ);
        let (htotal, vtotal, name_len) = (width, height, name.len() as u16);
        let mode = ModeInfo { width, height, htotal, vtotal, dot_clock, name_len, ..ModeInfo::default() };
        Ok(self.x.randr_create_mode(self.root, mode, name.as_bytes())?.reply()?.mode)
    }
}
