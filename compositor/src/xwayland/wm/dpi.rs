//! Asks X11 apps to draw larger. X11 has no scale of its own, only settings that toolkits agree to read.

use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::{Outcome, Wm};
use crate::Scale;

const CURSOR_SIZE: u32 = 24;
/// XSETTINGS counts DPI in 1024ths.
const DPI_DENOMINATOR: u32 = 1024;
/// xterm's usual font is a bitmap, which has one size. At 96 dpi this one is about as large.
const XTERM_FONT: &str = "XTerm*faceName: monospace\nXTerm*faceSize: 8\n";

impl Wm {
    pub(super) fn publish_scale(&self, scale: Scale) -> Outcome {
        if scale == Scale::ONE {
            return Ok(());
        }
        let (dpi, cursor) = (scale.dpi(), scale.enlarge(CURSOR_SIZE));
        let resources = format!("Xft.dpi: {dpi}\nXcursor.size: {cursor}\n{XTERM_FONT}");
        let (name, kind) = (AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING);
        self.x.change_property8(PropMode::REPLACE, self.root, name, kind, resources.as_bytes())?;

        // GTK enlarges its widgets by whole numbers only, and makes up the rest with its fonts.
        let whole = scale.factor() as u32;
        let settings = xsettings(&[
            ("Xft/DPI", dpi * DPI_DENOMINATOR),
            ("Gdk/WindowScalingFactor", whole),
            ("Gdk/UnscaledDPI", dpi * DPI_DENOMINATOR / whole),
        ]);
        let name = self.atoms._XSETTINGS_SETTINGS;
        self.x.change_property8(PropMode::REPLACE, self.own, name, name, &settings)?;
        self.x.set_selection_owner(self.own, self.atoms._XSETTINGS_S0, x11rb::CURRENT_TIME)?;
        Ok(())
    }
}

/// Integer settings in the format of XSETTINGS. Zeros stand for little-endian, the type "integer", and serials.
fn xsettings(settings: &[(&str, u32)]) -> Vec<u8> {
    let mut bytes = [0, 0, settings.len() as u32].map(u32::to_le_bytes).concat();
    for (name, value) in settings {
        bytes.extend([0, name.len() as u16].map(u16::to_le_bytes).concat());
        bytes.extend(name.as_bytes());
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        bytes.extend([0, *value].map(u32::to_le_bytes).concat());
    }
    bytes
}
