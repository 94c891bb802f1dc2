//! Summed-area tables, which give the mean and the spread of any tile of the screen in constant time.
//!
//! Means and spreads give a lower bound on two tiles' difference, which rules out most positions cheaply.

use std::num::Wrapping;

use diorama_geometry::Rect;
use image::RgbImage;

use crate::picture::{CHANNELS, rows};

/// The running sums wrap round, which is harmless while one tile's sum of squares fits in 32 bits.
pub(super) const MAX_TILE_SIDE: u32 = 64;

/// A tile's brightness: its mean and standard deviation, each times the square root of the number of pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moments {
    level: f64,
    pub(super) spread: f64,
    /// One over the square root of the number of pixels.
    scale: f64,
}

impl Moments {
    pub(super) fn of(colours: &[[u8; CHANNELS]]) -> Self {
        let values = colours.iter().map(|colour| brightness(*colour));
        let squares = values.clone().map(|value| value * value).sum();
        Self::new(values.sum(), squares, (colours.len() as f64).sqrt().recip())
    }

    fn new(sum: u32, squares: u32, scale: f64) -> Self {
        let level = f64::from(sum) * scale;
        Self { level, spread: (f64::from(squares) - level * level).max(0.0).sqrt(), scale }
    }
}

fn brightness(colour: [u8; CHANNELS]) -> u32 {
    colour.into_iter().map(u32::from).sum()
}

/// For each corner between pixels, the sums of brightness and of its square above and to the left.
pub(super) struct Sums {
    corners: Vec<[Wrapping<u32>; 2]>,
    stride: usize,
}

impl Sums {
    pub(super) fn new(screen: &RgbImage, area: Rect) -> Self {
        let stride = area.width as usize + 1;
        let mut corners = vec![[Wrapping(0); 2]; stride * (area.height as usize + 1)];
        for (y, row) in rows(screen, area).enumerate() {
            let (above, below) = corners[y * stride..].split_at_mut(stride);
            let (mut sum, mut squares) = (Wrapping(0), Wrapping(0));
            for ((colour, above), below) in row.as_chunks().0.iter().zip(&above[1..]).zip(&mut below[1..]) {
                let value = Wrapping(brightness(*colour));
                sum += value;
                squares += value * value;
                *below = [above[0] + sum, above[1] + squares];
            }
        }
        Self { corners, stride }
    }

    /// The least error that a template's `tile` can have when the template lies at (`x`, `y`) of the area.
    #[inline]
    pub(super) fn min_error(&self, x: usize, y: usize, (tile, wanted): &(Rect, Moments)) -> f64 {
        let top = (y + tile.y as usize) * self.stride + x + tile.x as usize;
        let (bottom, width) = (top + tile.height as usize * self.stride, tile.width as usize);
        let total = |of: usize| {
            let at = |corner: usize| self.corners[corner][of];
            (at(bottom + width) - at(bottom) - at(top + width) + at(top)).0
        };
        let found = Moments::new(total(0), total(1), wanted.scale);
        ((found.level - wanted.level).powi(2) + (found.spread - wanted.spread).powi(2)) / CHANNELS as f64
    }
}
