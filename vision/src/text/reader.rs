//! From a screen to a page of text.

use std::sync::Arc;
use std::time::Instant;

use diorama_geometry::Rect;
use image::RgbImage;

use super::language::{Choice, Preference};
use super::locate::TextBox;
use super::page::{Fit, OcrBox, Page, Query};
use super::recognise::{OcrResult, Workers, languages, merge};
use super::regions::{RegionKind, TextRegion, locate_boxes};
use crate::Error;

/// Besides its text, a whole label has at most this many characters' worth of icon, dots and arrow.
const DECORATION_LENGTH: u32 = 6;

/// Runs OCR. One serves a whole process; it starts no thread and loads no language until its first use.
#[derive(Default)]
pub struct Reader {
    pub(super) workers: Arc<Workers>,
    preference: Preference,
}

/// A window or a menu: a part of the screen that hides what is beneath it.
#[derive(Clone, Copy, Debug)]
pub enum Pane {
    Read(Rect),
    /// Its own text is not read.
    Skipped(Rect),
}

impl Pane {
    pub(super) fn rect(self) -> Rect {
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

    /// A reader with the same threads and cache, for a display whose apps get their variables from `env`. A read that names no
    /// language is in `lang`, or else follows the locale and the letters that are sought.
    pub fn for_display(&self, lang: Option<&str>, env: impl Fn(&str) -> Option<String>) -> Result<Self, Error> {
        lang.map(|lang| self.workers.check(lang)).transpose()?;
        Ok(Self { workers: self.workers.clone(), preference: Preference::new(lang.map(str::to_owned), env) })
    }

    /// The languages that are installed, by Tesseract's names for them. None without Tesseract itself.
    pub fn languages() -> Vec<String> {
        languages::installed().unwrap_or_default()
    }

    /// Reads the text within `area`, in the language `lang` or several joined by `+`, or else in the display's.
    ///
    /// `panes` are the windows and menus, topmost first. Each is read by itself, where none above covers it.
    pub fn read<'a>(
        &self,
        image: &RgbImage,
        panes: &[impl Copy + Into<Pane>],
        area: Rect,
        lang: impl Into<Option<&'a str>>,
        deadline: Instant,
    ) -> Result<Page, Error> {
        let choice = self.choose(lang.into(), None)?;
        self.page(locate_boxes(image, panes, area, &choice).iter(), area, &choice, deadline)
    }

    /// Like [`read`](Self::read), for a caller who wants only the best matches of `query`. Without a `lang`, its letters
    /// choose the language.
    ///
    /// Most of a screen's letters are in prose, which a whole label outranks. So if the short boxes hold a whole match,
    /// the long ones stay unread: the page then has every whole match, but may lack lesser ones and other text.
    pub fn read_for<'a>(
        &self,
        query: &Query,
        image: &RgbImage,
        panes: &[impl Copy + Into<Pane>],
        area: Rect,
        lang: impl Into<Option<&'a str>>,
        deadline: Instant,
    ) -> Result<Page, Error> {
        let choice = self.choose(lang.into(), Some(&query.characters()))?;
        let regions = locate_boxes(image, panes, area, &choice);
        let read = |wanted: &dyn Fn(TextBox) -> bool| {
            self.page(regions.iter().filter(|region| wanted(region.place)), area, &choice, deadline)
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

    pub(super) fn choose(&self, lang: Option<&str>, sought: Option<&str>) -> Result<Choice, Error> {
        let choose = |installed: &[String]| self.preference.choose(lang, sought, installed);
        let choice = choose(&self.workers.installed(|installed| choose(installed).missing.is_none())?);
        self.workers.check(&choice.languages.join("+"))?;
        choice.languages.first().map(|language| self.workers.prepare(language)).transpose()?;
        Ok(choice)
    }

    fn page<'a>(
        &self,
        regions: impl Iterator<Item = &'a TextRegion>,
        area: Rect,
        choice: &Choice,
        deadline: Instant,
    ) -> Result<Page, Error> {
        let (regions, patches): (Vec<_>, Vec<_>) = regions.map(|region| (region, &region.patch)).unzip();
        let results = choice.languages.iter().map(|language| self.workers.read(&patches, language, deadline));
        let results = results.collect::<Result<Vec<_>, _>>()?;
        let complete = results.iter().flatten().all(Option::is_some);
        let (mut ocr_boxes, mut rejected) = (Vec::new(), Vec::new());
        for (index, region) in regions.into_iter().enumerate() {
            let own: Vec<&Arc<OcrResult>> = results.iter().filter_map(|results| results[index].as_ref()).collect();
            let ocr = match own[..] {
                [] => continue,
                [only] => only.clone(),
                _ => Arc::new(merge(&own, &choice.sought)),
            };
            let ocr_box = OcrBox { pane: region.pane, place: region.place, covered: region.covered, ocr };
            match region.kind {
                RegionKind::Plain => ocr_boxes.push(ocr_box),
                RegionKind::Completed => rejected.extend(keep_if_better(ocr_box, &mut ocr_boxes)),
                RegionKind::Overlaid => drop(keep_if_better(ocr_box, &mut ocr_boxes)),
            }
        }
        let mut page = Page::new(&ocr_boxes, area);
        if !rejected.is_empty() {
            ocr_boxes.retain(|own| !rejected.iter().any(|other| own.overlaps(other)));
            ocr_boxes.extend(rejected);
            page.add_alternative(Page::new(&ocr_boxes, area));
        }
        (page.complete, page.missing_language) = (complete, choice.missing.clone());
        Ok(page)
    }
}

/// Replaces the boxes that `candidate` overlaps, if it has more confident letters than all of them together. Otherwise
/// gives it back.
///
/// So a line that has words in other colours, which the candidate lacks, stays as it was read.
fn keep_if_better(candidate: OcrBox, ocr_boxes: &mut Vec<OcrBox>) -> Option<OcrBox> {
    let overlapped = ocr_boxes.iter().filter(|other| other.overlaps(&candidate));
    if candidate.ocr.confident_letters() <= overlapped.map(|other| other.ocr.confident_letters()).sum::<usize>().max(1)
    {
        return Some(candidate);
    }
    ocr_boxes.retain(|other| !other.overlaps(&candidate));
    ocr_boxes.push(candidate);
    None
}
