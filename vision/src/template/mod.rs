//! Template matching: finding a small image on the screen.
//!
//! A place's *error* is the sum of its squared colour differences from the template. Its confidence is one minus that
//! error's share of the template's own variation, so a faint icon must match as closely, for its contrast, as a bold
//! one, and a red light is not a green one.

mod search;
mod sums;

use std::path::Path;

use diorama_geometry::{Rect, Size};
use image::RgbaImage;

pub use search::{Found, ImageSearch, find_image};
use sums::{MAX_TILE_SIDE, Moments};

use crate::Error;
use crate::picture::{CHANNELS, decode};

/// The confidence that a match needs unless the caller says otherwise.
pub const DEFAULT_THRESHOLD: f32 = 0.9;

const MAX_SIDE: u32 = 2048;
/// A pixel less opaque than this shows too much of what is behind it to be compared.
const OPAQUE: u8 = 224;
/// A flat template has no variation of its own, and is judged as if it had this standard deviation.
const MIN_DEVIATION: f64 = 16.0;
/// A template shows a figure, however small or faint, if a pixel is this far from its mean, averaged over the channels.
const FIGURE_CONTRAST: u32 = 10;
/// What the figure's background alone scores at most. It would otherwise pass for a flat template's match.
const MAX_BLANK_CONFIDENCE: f64 = 0.8;
/// Square tiles of these sizes rule places out, first coarsely and then finely, before pixels are compared.
const TILE_SIDES: [u32; 2] = [MAX_TILE_SIDE, 8];

#[derive(Clone, Debug)]
pub struct Template {
    size: Size,
    /// The opaque pixels, the most unusual first, since those rule a place out soonest.
    pixels: Vec<Sample>,
    /// For each of [`TILE_SIDES`], the wholly opaque tiles, the most varied first.
    tilings: [Vec<(Rect, Moments)>; 2],
    /// The error at which confidence reaches zero.
    variation: f64,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    x: u16,
    y: u16,
    colour: [u8; CHANNELS],
}

/// Loads a picture to look for. Its transparent pixels match anything.
pub fn load_template(path: &Path) -> Result<Template, Error> {
    let image = decode(path)?;
    let (name, size) = (path.display(), Size::new(image.width(), image.height()));
    if size.width.max(size.height) > MAX_SIDE {
        return Err(Error::Limit(format!("{name} is {size}; a picture to find has at most {MAX_SIDE} pixels a side.")));
    }
    Template::new(&image.into_rgba8())
        .ok_or_else(|| Error::Invalid(format!("{name} has no opaque pixel, so it would match anywhere.")))
}

impl Template {
    fn new(image: &RgbaImage) -> Option<Self> {
        let mut pixels: Vec<Sample> = image
            .enumerate_pixels()
            .filter(|(_, _, pixel)| pixel[3] >= OPAQUE)
            .map(|(x, y, pixel)| Sample { x: x as u16, y: y as u16, colour: [pixel[0], pixel[1], pixel[2]] })
            .collect();
        let count = (!pixels.is_empty()).then_some(pixels.len() as u64)?;
        let total = |channel: usize| pixels.iter().map(|pixel| u64::from(pixel.colour[channel])).sum::<u64>();
        let mean = std::array::from_fn(|channel| (total(channel) / count) as u8);
        pixels.sort_by_cached_key(|pixel| std::cmp::Reverse(distance(pixel.colour, mean)));

        let variation = pixels.iter().map(|pixel| f64::from(distance(pixel.colour, mean))).sum::<f64>();
        let as_flat = MIN_DEVIATION.powi(2) * (pixels.len() * CHANNELS) as f64;
        let has_figure = distance(pixels.first()?.colour, mean) >= CHANNELS as u32 * FIGURE_CONTRAST.pow(2);
        let min = if has_figure { as_flat.min(variation / (1.0 - MAX_BLANK_CONFIDENCE)) } else { as_flat };
        Some(Self {
            size: image.dimensions().into(),
            variation: variation.max(min),
            tilings: TILE_SIDES.map(|side| tiles(image, side)),
            pixels,
        })
    }
}

/// The squared distance between two colours.
fn distance(one: [u8; CHANNELS], other: [u8; CHANNELS]) -> u32 {
    one.into_iter().zip(other).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
}

fn tiles(image: &RgbaImage, side: u32) -> Vec<(Rect, Moments)> {
    let (width, height) = image.dimensions();
    let starts = |length: u32| (0..length).step_by(side as usize);
    let tile = |(left, top): (u32, u32)| {
        let tile = Rect::new(left as i32, top as i32, side.min(width - left), side.min(height - top));
        let pixels = (top..top + tile.height).flat_map(|y| (left..left + tile.width).map(move |x| image[(x, y)].0));
        let colours = pixels.map(|[red, green, blue, alpha]| (alpha >= OPAQUE).then_some([red, green, blue]));
        Some((tile, Moments::of(&colours.collect::<Option<Vec<_>>>()?)))
    };
    let mut tiles: Vec<_> =
        starts(height).flat_map(|top| starts(width).map(move |left| (left, top))).filter_map(tile).collect();
    tiles.sort_by(|(_, one), (_, other)| other.spread.total_cmp(&one.spread));
    tiles
}
