//! Separates a box's text (the ink) from its background.

use std::ops::Range;

use diorama_geometry::Rect;
use image::{GrayImage, Luma, Rgb, RgbImage};

use super::Patch;
use crate::colour::{Colour, alike, commonest, contrast};

const MIN_SIZE: u32 = 4;
/// Toolkits grey a label out to about 100 or less, and ordinary text has 150 or more.
const FAINT_CONTRAST: u8 = 118;
/// Below this share of full ink, a pixel is only a gradient or a shadow.
const NOISE_FLOOR: f32 = 0.12;
/// The share of a word's darkest ink that is black already.
const FULL_INK: f32 = 0.9;
/// From this darkness on, a pixel belongs to a letter.
const SOLID: u8 = 100;

pub(super) struct Ink {
    /// 0 is background and 255 is full ink.
    pub darkness: GrayImage,
    /// For each column, the greatest contrast with the background.
    contrasts: Vec<u8>,
    pub baseline: u32,
    /// The height of the tall letters above the baseline.
    pub size: u32,
    /// The runs of columns that hold ink: letters, or several that touch.
    pub glyphs: Vec<Range<u32>>,
}

impl Ink {
    pub fn of(patch: &Patch, background: Colour) -> Option<Self> {
        let (width, height) = patch.pixels.dimensions();
        let colours: &[Colour] = patch.pixels.as_chunks().0;
        let contrasts: Vec<u8> = (0..width)
            .map(|x| (0..height).map(|y| contrast(patch.pixels[(x, y)].0, background)).max().unwrap_or(0))
            .collect();
        colours.iter().find(|colour| !alike(**colour, background))?;

        let darkness = stretch_contrast(GrayImage::from_raw(width, height, distances(colours, background))?);
        let mut ink = Self { darkness, contrasts, baseline: patch.baseline, size: 0, glyphs: Vec::new() };
        ink.erase_caret();
        ink.erase_underlines();
        ink.glyphs = runs(width, |x| (0..height).any(|y| ink.is_solid(x, y)));
        let mut tops: Vec<i32> = ink.glyphs.iter().map(|glyph| ink.extent(glyph.clone()).y).collect();
        tops.sort_unstable();
        // A bracket or an accent does not set the size, but it must still fit.
        let height = |top: &i32| ink.baseline.saturating_sub(*top as u32);
        ink.size = height(tops.get(tops.len() / 10)?).max(height(tops.first()?) * 9 / 10);
        (ink.size >= MIN_SIZE).then_some(ink)
    }

    pub fn is_solid(&self, x: u32, y: u32) -> bool {
        self.darkness.get_pixel_checked(x, y).is_some_and(|pixel| pixel[0] >= SOLID)
    }

    /// The bounding box of the ink in some columns.
    pub fn extent(&self, columns: Range<u32>) -> Rect {
        let inked = |y: &u32| columns.clone().any(|x| self.is_solid(x, *y));
        let rows = || 0..self.darkness.height();
        let (top, bottom) = (rows().find(inked).unwrap_or(0), rows().rfind(inked).unwrap_or(0) + 1);
        Rect::new(columns.start as i32, top as i32, columns.len() as u32, bottom - top)
    }

    pub fn is_faint(&self, columns: Range<u32>) -> bool {
        columns.into_iter().all(|x| self.contrasts[x as usize] < FAINT_CONTRAST)
    }

    /// How many stems in some columns have a dot above them, as that of an i has.
    pub fn dots(&self, columns: Range<u32>) -> usize {
        let is_dotted = |x: u32| {
            let darkness = |y: u32| self.darkness.get_pixel_checked(x, y).map_or(0, |pixel| pixel[0]);
            // In small print the gap is only a lighter pixel.
            let stem = darkness(self.baseline.saturating_sub(self.size / 3 + 1));
            let [.., dot, stem] = &runs(self.baseline, |y| darkness(y) >= SOLID.max(stem / 3 * 2))[..] else {
                return false;
            };
            let is_stem = stem.end + 1 >= self.baseline && stem.len() as u32 * 10 >= self.size * 6;
            is_stem && dot.len() * 2 < stem.len()
        };
        runs(columns.end, |x| x >= columns.start && is_dotted(x)).len()
    }

    /// Removes an upright bar that reaches higher than every letter and below the baseline.
    fn erase_caret(&mut self) {
        let (width, height) = self.darkness.dimensions();
        let topmost = runs(width, |x| self.is_solid(x, 0));
        // Before a placeholder, it may reach only one row below.
        let precedes_text = |bar: &Range<u32>| {
            bar.start == 0 && height > self.baseline && runs(width, |x| self.is_solid(x, 2)) == topmost
        };
        if let [bar] = &topmost[..]
            && (height > self.baseline + 1 || precedes_text(bar))
            && bar.len() as u32 * 4 < height.min(width)
            && bar.clone().all(|x| (0..height).all(|y| self.is_solid(x, y)))
        {
            bar.clone().for_each(|x| (0..height).for_each(|y| self.darkness[(x, y)] = Luma([0])));
        }
    }

    /// Removes the underlines of links and mnemonics. An underscore has no letter above it, and a descender touches
    /// one.
    fn erase_underlines(&mut self) {
        let (width, height) = self.darkness.dimensions();
        for y in self.baseline.max(1)..height {
            for run in runs(width, |x| self.is_solid(x, y)) {
                let under_ink = run.clone().filter(|&x| (0..self.baseline).any(|y| self.is_solid(x, y))).count();
                let hangs = (run.start.saturating_sub(1)..=run.end).any(|x| self.is_solid(x, y - 1));
                let is_long = run.len() as u32 > self.baseline * 3 / 2;
                if under_ink * 2 > run.len() && (is_long || !hangs && run.len() > 2) {
                    for x in run {
                        self.darkness[(x, y)] =
                            if is_long && y > self.baseline { self.darkness[(x, y - 1)] } else { Luma([0]) };
                    }
                }
            }
        }
    }
}

/// Bold letters can cover more of a box than the background does, but not more of the box's border.
pub(super) fn background(pixels: &RgbImage) -> Option<Colour> {
    let colours = || pixels.pixels().map(|pixel| pixel.0);
    let span = |channel: usize| {
        let values = || colours().map(|colour| colour[channel]);
        Some((channel, values().min()?, values().max()?))
    };
    let (channel, low, high) = (0..3).filter_map(span).max_by_key(|(_, low, high)| high - low)?;
    let is_light = |colour: &Colour| colour[channel] > low.midpoint(high);

    let (width, height) = pixels.dimensions();
    let vote = |(x, y, pixel): (u32, u32, &Rgb<u8>)| {
        let on_rim = x == 0 || y == 0 || x + 1 == width || y + 1 == height;
        i64::from(if on_rim { height / 2 } else { 1 }) * if is_light(&pixel.0) { 1 } else { -1 }
    };
    let background_is_light = pixels.enumerate_pixels().map(vote).sum::<i64>() > 0;
    commonest(colours().filter(|colour| is_light(colour) == background_is_light))
}

/// Each colour's distance from the background. Colours that differ in the opposite direction to the ink, like the white
/// shadow of an embossed label, count as background.
fn distances(colours: &[Colour], background: Colour) -> Vec<u8> {
    const WEIGHTS: [f32; 3] = [0.3, 0.55, 0.15];
    let weighted = |colour: &Colour, power: i32| -> f32 {
        (0..3)
            .map(|channel| WEIGHTS[channel] * (f32::from(colour[channel]) - f32::from(background[channel])).powi(power))
            .sum()
    };
    let direction = colours.iter().map(|colour| weighted(colour, 1).powi(3)).sum::<f32>().signum();
    let distance = |colour: &Colour| {
        let distance = weighted(colour, 2).sqrt();
        if weighted(colour, 1) * direction < -0.8 * distance { 0 } else { distance as u8 }
    };
    colours.iter().map(distance).collect()
}

/// Makes each word's darkest ink black, since one line may hold words of several colours.
fn stretch_contrast(mut ink: GrayImage) -> GrayImage {
    let (width, height) = ink.dimensions();
    let peaks: Vec<u8> = (0..width).map(|x| (0..height).map(|y| ink[(x, y)][0]).max().unwrap_or(0)).collect();
    let min = peaks.iter().max().map_or(1, |darkest| darkest / 3 + 1);
    for x in 0..width {
        let near = &peaks[x.saturating_sub(height) as usize..width.min(x + height) as usize];
        let full = f32::from(near.iter().fold(min, |full, &peak| full.max(peak))) * FULL_INK;
        for y in 0..height {
            let share = (f32::from(ink[(x, y)][0]) / full - NOISE_FLOOR) / (1.0 - NOISE_FLOOR);
            ink[(x, y)] = Luma([(share * 255.0) as u8]);
        }
    }
    ink
}

/// The runs within `0..end` over which `holds` is true.
fn runs(end: u32, holds: impl Fn(u32) -> bool) -> Vec<Range<u32>> {
    let mut runs: Vec<Range<u32>> = Vec::new();
    for at in (0..end).filter(|&at| holds(at)) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}
