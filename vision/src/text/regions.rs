//! Cuts the boxes that are to be read out of a screen's panes.

use std::sync::Arc;

use diorama_geometry::{Point, Rect};
use image::{Rgb, RgbImage};

use super::Pane;
use super::language::Choice;
use super::locate::{TextBox, completed, overlaid_text, text_boxes};
use super::page::CoveredEnds;
use super::recognise::Patch;
use crate::colour::{Colour, alike, commonest};
use crate::picture::{bounds, colour_at, crop};

/// Text is looked for this far around the area, so that a word on its edge is read whole.
const AREA_MARGIN: u32 = 100;

/// A box of the screen that is yet to be read.
pub(super) struct TextRegion {
    pub pane: usize,
    pub place: TextBox,
    pub covered: CoveredEnds,
    pub patch: Arc<Patch>,
    pub kind: RegionKind,
}

/// Within a pane, the plain regions come first. Each of the others replaces those that it overlaps, if it reads better.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RegionKind {
    Plain,
    /// Grown to hold whole ideographs.
    Completed,
    /// Text of one colour over a picture.
    Overlaid,
}

pub(super) fn locate_boxes(
    image: &RgbImage,
    panes: &[impl Copy + Into<Pane>],
    area: Rect,
    choice: &Choice,
) -> Vec<TextRegion> {
    let surroundings = area.grown_by(AREA_MARGIN).intersection(bounds(image)).unwrap_or_default();
    let mut regions = Vec::new();
    let rects: Vec<Rect> = panes.iter().map(|&pane| pane.into().rect()).collect();
    for (pane, &kind) in panes.iter().enumerate() {
        let Pane::Read(rect) = kind.into() else { continue };
        let Some(rect) = rect.intersection(surroundings) else { continue };
        let covers = &rects[..pane];
        let mut pixels = uncovered(image, rect, covers);
        let boxes = text_boxes(&mut pixels);
        let plain = boxes.iter().map(|&found| (found, RegionKind::Plain, None));
        let completed = if choice.has_ideographs() { completed(&pixels, &boxes) } else { Vec::new() };
        let completed = completed.into_iter().map(|found| (found, RegionKind::Completed, None));
        let overlaid = overlaid_text(&pixels, &boxes).into_iter();
        let overlaid = overlaid.map(|(found, pixels)| (found, RegionKind::Overlaid, Some(pixels)));
        for (found, kind, own_pixels) in plain.chain(completed).chain(overlaid) {
            let place = found.moved_by(rect.origin());
            let is_covered = |x: i32| covers.iter().any(|cover| cover.contains(Point::new(x, place.rect.center().y)));
            if place.rect.intersection(area).is_some() && !is_covered(place.rect.center().x) {
                let space = place.rect.height as i32 / 2;
                let covered = CoveredEnds {
                    start: is_covered(place.rect.x - space),
                    end: is_covered(place.rect.right() + space),
                };
                let patch = Patch {
                    surroundings: own_pixels.is_none().then(|| colour_around(&pixels, found.rect)).flatten(),
                    pixels: own_pixels.unwrap_or_else(|| crop(&pixels, found.rect)),
                    baseline: found.baseline.abs_diff(found.rect.y),
                    attempt: 0,
                };
                regions.push(TextRegion { pane, place, covered, patch: Arc::new(patch), kind });
            }
        }
    }
    regions
}

/// The colour of the rows just above and below a box, if they have one.
fn colour_around(pane: &RgbImage, rect: Rect) -> Option<Colour> {
    let points = (rect.x..rect.right()).flat_map(|x| [(x, rect.y - 1), (x, rect.bottom())]);
    let colours = points.filter_map(|(x, y)| colour_at(pane, x, y));
    let colour = commonest(colours.clone())?;
    (colours.filter(|other| !alike(*other, colour)).count() as u32 * 2 < rect.width).then_some(colour)
}

/// A pane's pixels, with each covered part of a row filled with the colour beside it, so that it adds no edge.
fn uncovered(image: &RgbImage, pane: Rect, covers: &[Rect]) -> RgbImage {
    let mut pixels = crop(image, pane);
    for cover in covers.iter().filter_map(|cover| cover.intersection(pane)) {
        let cover = cover.moved_by(-pane.x, -pane.y);
        let beside = if cover.x > 0 { cover.x - 1 } else { cover.right() } as u32;
        for y in cover.y as u32..cover.bottom() as u32 {
            let Rgb(colour) = pixels.get_pixel_checked(beside, y).copied().unwrap_or(Rgb([0; 3]));
            let start = y as usize * pane.width as usize + cover.x as usize;
            pixels.as_chunks_mut().0[start..start + cover.width as usize].fill(colour);
        }
    }
    pixels
}
