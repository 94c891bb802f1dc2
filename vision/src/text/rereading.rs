//! Reading again before a text is called absent, since a misread word is not found either.

use std::sync::Arc;
use std::time::Instant;

use diorama_geometry::Rect;
use image::RgbImage;

use super::locate::{Separator, TextBox};
use super::page::{CoveredEnds, Match, OcrBox, Page, Query, Suspect};
use super::recognise::{ATTEMPTS, Patch};
use super::{Pane, Reader, reverse_video};
use crate::Error;
use crate::picture::{bounds, crop};

/// How many places are read again for each text. If there are more, they are specks of a picture.
const MAX_SUSPECTS: usize = 16;
/// A reading with this confidence settles what the words are.
const CONFIDENT: f32 = 0.8;

/// What was read in a suspect's place.
struct Reading {
    text: String,
    confidence: f32,
    is_match: bool,
}

impl Reader {
    /// Like [`read_for`](Self::read_for), for a caller to whom no match means that the text is not there. Reverse video
    /// is also read in the colours around it, and doubtful words at other proportions: see [`Page::unclear`].
    pub fn read_for_absence(
        &self,
        query: &Query,
        image: &RgbImage,
        panes: &[impl Copy + Into<Pane>],
        area: Rect,
        lang: Option<&str>,
        deadline: Instant,
    ) -> Result<Page, Error> {
        let mut page = self.read_for(query, image, panes, area, lang, deadline)?;
        let repainted = reverse_video::repainted(image, area);
        let plain = repainted.as_ref().map(|image| self.read_for(query, image, panes, area, lang, deadline));
        let plain = plain.transpose()?;
        let (best, pixels) = plain.as_ref().zip(repainted.as_ref()).unwrap_or((&page, image));

        let languages = self.choose(lang, Some(&query.characters()))?.languages;
        let (mut unclear, mut is_complete) = (Vec::new(), best.complete);
        for (text, query) in query.phrases() {
            for suspect in best.suspects(text).into_iter().take(MAX_SUSPECTS) {
                match self.read_again(&suspect, query, pixels, &languages, deadline)? {
                    Some(readings) => unclear.extend(unclear_match(suspect, &readings)),
                    None => is_complete = false,
                }
            }
        }
        plain.into_iter().for_each(|plain| page.add_alternative(plain));
        page.complete &= is_complete;
        page.unclear = unclear;
        Ok(page)
    }

    /// `None` if the deadline came first.
    fn read_again(
        &self,
        suspect: &Suspect,
        query: &Query,
        image: &RgbImage,
        languages: &[String],
        deadline: Instant,
    ) -> Result<Option<Vec<Reading>>, Error> {
        let Some(rect) = suspect.context.grown_by(1).intersection(bounds(image)) else { return Ok(Some(Vec::new())) };
        let baseline = suspect.baseline.max(rect.y + 1).min(rect.bottom());
        let place = TextBox { rect, baseline, separator: Separator::Edge, narrowest: rect.width };
        let patch = |attempt| {
            Arc::new(Patch {
                pixels: crop(image, rect),
                baseline: baseline.abs_diff(rect.y),
                surroundings: None,
                attempt,
            })
        };
        let patches: Vec<_> = (1..ATTEMPTS).map(patch).collect();
        let mut readings = Vec::new();
        for language in languages {
            for ocr in self.workers.read(&patches.iter().collect::<Vec<_>>(), language, deadline)? {
                let Some(ocr) = ocr else { return Ok(None) };
                let page =
                    Page::new(&[OcrBox { pane: suspect.read.pane, place, covered: CoveredEnds::default(), ocr }], rect);
                let (text, confidence) = page.reading_of(suspect.read.rect);
                let found = page.find(query).into_iter().next();
                readings.push(match found {
                    Some(found) => Reading { text: found.text, confidence: found.confidence, is_match: true },
                    None => Reading { text, confidence, is_match: false },
                });
            }
        }
        Ok(Some(readings))
    }
}

/// An entry for [`Page::unclear`], whose text lists every reading. `None` if the readings show another text there.
fn unclear_match(suspect: Suspect, again: &[Reading]) -> Option<Match> {
    let first = Reading { text: suspect.read.text.clone(), confidence: suspect.confidence, is_match: false };
    let all: Vec<&Reading> = [&first].into_iter().chain(again).filter(|reading| !reading.text.is_empty()).collect();
    let best = |is_match| all.iter().filter(|it| it.is_match == is_match).map(|it| it.confidence).reduce(f32::max);
    let mut texts: Vec<&str> = all.iter().map(|reading| reading.text.as_str()).collect();
    texts.sort_unstable();
    texts.dedup();
    let other = best(false).unwrap_or(0.0);
    let is_other_text = match best(true) {
        Some(matching) => !suspect.is_cut_off && other >= CONFIDENT && other > matching,
        None => !suspect.resembles || other >= CONFIDENT || texts.len() < all.len(),
    };
    let quoted: Vec<String> = texts.iter().map(|text| format!("{text:?}")).collect();
    (!is_other_text).then(|| Match { text: quoted.join(" or "), ..suspect.read })
}
