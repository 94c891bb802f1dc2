//! Renders ink as Tesseract's network expects it: black on white, at one size, on one baseline.

use image::GrayImage;
use image::imageops::{self, FilterType};

use super::ink::Ink;

/// The height of the lines that Tesseract's fast models take.
const HEIGHT: u32 = 36;
const MARGIN: u32 = 8;
/// Padding around the ink, into which enlarging can blur it.
const PADDING: u32 = 2;
/// Capitals sit a little above the middle, to leave room for descenders.
const BASELINE_BELOW_MIDDLE: f32 = 0.4;

#[derive(Clone, Copy)]
pub(super) struct Proportions {
    /// Of the tall letters, in pixels.
    pub height: f32,
    /// How much wider than natural.
    pub stretch: f32,
}

pub(super) struct Rendered {
    pub image: GrayImage,
    x_scale: f32,
}

impl Rendered {
    /// Converts a column of the rendered image to one of the box.
    pub fn source_column(&self, x: f32) -> f32 {
        (x - MARGIN as f32) / self.x_scale
    }
}

impl Ink {
    pub fn render(&self, proportions: Proportions) -> Rendered {
        let scale = proportions.height / self.size as f32;
        let x_scale = scale * proportions.stretch;
        let across = |length: u32| ((length as f32 * x_scale).round() as u32).max(1);
        let down = |length: u32| ((length as f32 * scale).round() as u32).max(1);

        let mut padded = GrayImage::new(self.darkness.width() + 2 * PADDING, self.darkness.height() + 2 * PADDING);
        imageops::replace(&mut padded, &self.darkness, PADDING.into(), PADDING.into());
        let letters = imageops::resize(&padded, across(padded.width()), down(padded.height()), FilterType::Triangle);

        let mut image = GrayImage::new(across(self.darkness.width()) + 2 * MARGIN, HEIGHT);
        let baseline = (HEIGHT as f32 / 2.0 + proportions.height * BASELINE_BELOW_MIDDLE) as i64;
        let (left, top) =
            (i64::from(MARGIN) - i64::from(across(PADDING)), baseline - i64::from(down(self.baseline + PADDING)));
        imageops::replace(&mut image, &letters, left, top);
        imageops::invert(&mut image);
        Rendered { image, x_scale }
    }
}
