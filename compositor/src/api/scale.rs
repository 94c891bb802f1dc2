//! How much larger than usual apps are asked to draw.

use serde::{Serialize, Serializer};

/// Wayland's fractional-scale protocol counts in 120ths.
const STEPS: u32 = 120;
const BASE_DPI: u32 = 96;

/// From 1 to 3. It never changes what a coordinate means: that is a pixel of the screenshot at any scale.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Scale(u32);

impl Scale {
    pub const ONE: Self = Self(STEPS);
    const MAX: f64 = 3.0;

    pub fn nearest(factor: f64) -> Self {
        Self(((factor.min(Self::MAX) * f64::from(STEPS)).round() as u32).max(STEPS))
    }

    pub fn factor(self) -> f64 {
        f64::from(self.0) / f64::from(STEPS)
    }

    pub fn is_whole(self) -> bool {
        self.0.is_multiple_of(STEPS)
    }

    pub fn dpi(self) -> u32 {
        self.enlarge(BASE_DPI)
    }

    /// Converts a length from a Wayland app's logical units to pixels.
    pub fn enlarge(self, units: u32) -> u32 {
        (f64::from(units) * f64::from(self.0) / f64::from(STEPS)).round() as u32
    }

    /// Converts a length from pixels to the nearest whole number of a Wayland app's logical units.
    pub fn reduce(self, pixels: u32) -> u32 {
        (f64::from(pixels) / self.factor()).round() as u32
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::ONE
    }
}

impl Serialize for Scale {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_whole() { serializer.serialize_u32(self.0 / STEPS) } else { serializer.serialize_f64(self.factor()) }
    }
}
