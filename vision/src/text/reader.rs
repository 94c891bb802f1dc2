//! From a screen to a page of text.

use std::sync::Arc;
use std::time::Instant;

use diorama_geometry::{Point, Rect};
use image::{Rgb, RgbImage};

use super::locate::{TextBox, overlaid_text, text_boxes};
use super::page::{Cut, Fit, OcrBox, Page, Query};
use super::recognise::{Patch, Workers, languages};
use crate::Error;
use crate::picture::{bounds, crop};

/// Text is looked for this far around the area, so that a word on its edge is read whole.
const AREA_MARGIN: u32 = 100;
/// Besides its text, a whole label has at most this many characters' worth of icon, dots and arrow.
const DECORATION_LENGTH: u32 = 6;

/// Runs OCR. One serves a whole process; it starts no thread and loads no language until its first use.
#[derive(Default)]
pub struct Reader {
    workers: Workers,
}

/// A part of the screen that hides what is beneath it.
#[derive(Clone, Copy, Debug)]
pub enum Pane {
    Read(Rect),
    /// Its own text does not count.
    Skipped(Rect),
}

impl Pane {
    fn rect(self) -> Rect {
        let (Self::Read(rect) | Self::Skipped(rect)) = self;
        rect
    }
}

impl From<Rect> for Pane {
    fn from(rect: Rect) -> Self {
        Self::Read(rect)
    }
}

impl Reader {
    pub fn new() -> Self {
        Self::default()
    }

    /// The languages that are installed, by Tesseract's names for them. None without Tesseract itself.
    pub fn languages() -> Vec<String> {
        languages::installed().unwrap_or_default()
    }

    /// Reads the text within `area`, in the language `lang` or several joined by `+`.
    ///
    /// `panes` are the windows and menus, topmost first. Each is read by itself, where none above covers it.
    pub fn read(
        &self,
        image: &RgbImage,
        panes: &[impl Copy + Into<Pane>],
        area: Rect,
        lang: &str,
        deadline: Instant,
    ) -> Result<Page, Error> {
        self.workers.prepare(lang)?;
        self.page(locate_boxes(image, panes, area).iter(), area, lang, deadline)
    }

    /// Like [`read`](Self::read), for a caller who wants only the best matches of `query`.
    ///
    /// Most of a screen's letters are in prose, which a whole label outranks. So if the short boxes hold a whole match,
    /// the long ones stay unread: the page then has every whole match, but may lack lesser ones and other text.
    pub fn read_for(
        &self,
        query: &Query,
        image: &RgbImage,
        panes: &[impl Copy + Into<Pane>],
        area: Rect,
        lang: &str,
        deadline: Instant,
    ) -> Result<Page, Error> {
        self.workers.prepare(lang)?;
        let regions = locate_boxes(image, panes, area);
        let read = |wanted: &dyn Fn(TextBox) -> bool| {
            self.page(regions.iter().filter(|region| wanted(region.place)), area, lang, deadline)
        };
        let whole_matches = |page: &Page| -> Vec<Rect> {
            page.find(query).iter().filter(|found| found.fit == Fit::Whole).map(|found| found.rect).collect()
        };
        if let Some(length) = query.length() {
            let is_short = |place: TextBox| place.narrowest <= (length + DECORATION_LENGTH) * place.rect.height;
            let candidates = whole_matches(&read(&is_short)?);
            // Only the lines around a candidate tell whether it is the tail of a paragraph.
            let is_near = |place: TextBox| {
                candidates.iter().any(|found| place.rect.grown_by(2 * place.rect.height).intersection(*found).is_some())
            };
            let page = read(&|place| is_short(place) || is_near(place))?;
            if !whole_matches(&page).is_empty() {
                return Ok(page);
            }
        }
        read(&|_| true)
    }

    fn page<'a>(
        &self,
        regions: impl Iterator<Item = &'a TextRegion>,
        area: Rect,
        lang: &str,
        deadline: Instant,
    ) -> Result<Page, Error> {
        let (regions, patches): (Vec<_>, Vec<_>) = regions.map(|region| (region, &region.patch)).unzip();
        let results = self.workers.read(&patches, lang, deadline)?;
        let complete = results.iter().all(Option::is_some);
        let mut ocr_boxes = Vec::new();
        for (region, ocr) in regions.into_iter().zip(results) {
            let Some(ocr) = ocr else { continue };
            let ocr_box = OcrBox { pane: region.pane, place: region.place, cut: region.cut, ocr };
            if region.is_overlaid { keep_if_better(ocr_box, &mut ocr_boxes) } else { ocr_boxes.push(ocr_box) }
        }
        Ok(Page { complete, ..Page::new(&ocr_boxes, area) })
    }
}

/// Replaces the boxes that `rival` overlaps, if it has more confident letters than all of them together.
///
/// So a line that has words in other colours, which the rival lacks, stays as it was read.
fn keep_if_better(rival: OcrBox, ocr_boxes: &mut Vec<OcrBox>) {
    let overlaps =
        |other: &OcrBox| other.pane == rival.pane && other.place.rect.intersection(rival.place.rect).is_some();
    let to_beat: usize =
        ocr_boxes.iter().filter(|other| overlaps(other)).map(|other| other.ocr.confident_letters()).sum();
    if rival.ocr.confident_letters() > to_beat.max(1) {
        ocr_boxes.retain(|other| !overlaps(other));
        ocr_boxes.push(rival);
    }
}

/// A box of the screen that is yet to be read.
struct TextRegion {
    pane: usize,
    place: TextBox,
    cut: Cut,
    patch: Arc<Patch>,
    /// A second try at text over a picture. Within a pane, these come last.
    is_overlaid: bool,
}

fn locate_boxes(image: &RgbImage, panes: &[impl Copy + Into<Pane>], area: Rect) -> Vec<TextRegion> {
    let surroundings = area.grown_by(AREA_MARGIN).intersection(bounds(image)).unwrap_or_default();
    let mut regions = Vec::new();
    let rects: Vec<Rect> = panes.iter().map(|&pane| pane.into().rect()).collect();
    for (pane, &kind) in panes.iter().enumerate() {
        let Pane::Read(rect) = kind.into() else { continue };
        let Some(rect) = rect.intersection(surroundings) else { continue };
        let covers = &rects[..pane];
        let mut pixels = uncovered(image, rect, covers);
        let boxes = text_boxes(&mut pixels);
        let plain = boxes.iter().map(|&found| (found, None));
        let overlaid = overlaid_text(&pixels, &boxes).into_iter().map(|(found, pixels)| (found, Some(pixels)));
        for (found, own_pixels) in plain.chain(overlaid) {
            let (place, is_overlaid) = (found.moved_by(rect.origin()), own_pixels.is_some());
            let is_covered = |x: i32| covers.iter().any(|cover| cover.contains(Point::new(x, place.rect.center().y)));
            if place.rect.intersection(area).is_some() && !is_covered(place.rect.center().x) {
                let space = place.rect.height as i32 / 2;
                let cut = Cut { start: is_covered(place.rect.x - space), end: is_covered(place.rect.right() + space) };
                let patch = Patch {
                    pixels: own_pixels.unwrap_or_else(|| crop(&pixels, found.rect)),
                    baseline: found.baseline.abs_diff(found.rect.y),
                };
                regions.push(TextRegion { pane, place, cut, patch: Arc::new(patch), is_overlaid });
            }
        }
    }
    regions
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
