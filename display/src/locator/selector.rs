//! A text, an image or a control to search for, and the result of one search.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use diorama_accessibility::Node;
use diorama_error::{Error, Result};
use diorama_process::off_thread;
use diorama_vision::{DEFAULT_THRESHOLD, Found, Match, Query, QueryOptions, Template};
use tokio::time::Instant;

use super::control::match_of;
use super::{ControlSelector, StableName};
use crate::capture::Capture;
use crate::view::View;

pub const NEAR_MISSES: usize = 3;

#[derive(Clone)]
pub enum Selector {
    /// Any of these texts.
    Text {
        texts: Arc<[(String, Query)]>,
        lang: Option<String>,
    },
    Image(ImageSelector),
    Control(ControlSelector),
}

#[derive(Clone)]
pub struct ImageSelector {
    name: String,
    template: Arc<Template>,
    threshold: f32,
}

pub struct Search {
    pub capture: Capture,
    /// Best first.
    pub matches: Vec<Match>,
    /// Which of several texts matched.
    pub which: Option<String>,
    /// What came closest without matching.
    pub nearest: Vec<Match>,
    /// False when the deadline came before all of the area was searched.
    pub complete: bool,
    /// The controls among the matches, if the accessibility tree was searched.
    pub(super) controls: Option<Vec<Node>>,
    /// Set for a control that was selected by its ref.
    pub(super) stable_name: Option<StableName>,
    /// Why controls may have been missed, in sentences.
    pub(super) notes: Vec<String>,
}

impl Selector {
    pub fn text(texts: &[String], lang: Option<&str>) -> Result<Self> {
        let query = |text: &String| Ok((text.clone(), Query::new(text, QueryOptions::default())?));
        Ok(Self::Text { texts: texts.iter().map(query).collect::<Result<_>>()?, lang: lang.map(str::to_owned) })
    }

    pub(super) fn single_text(&self) -> Option<&str> {
        match self {
            Self::Text { texts, .. } if texts.len() == 1 => texts.first().map(|(text, _)| text.as_str()),
            _ => None,
        }
    }

    pub async fn search(&self, view: View<'_>, capture: Capture) -> Result<Search> {
        let deadline = view.timeout.search_deadline();
        match self {
            Self::Text { texts, lang } => {
                let only = if let [(_, query)] = &texts[..] { Some(query.clone()) } else { None };
                let page = view.screen.ocr(&capture, only, lang.as_deref(), deadline).await?;
                let mut search = Search { complete: page.complete, ..Search::empty(capture) };
                match texts.iter().map(|(text, query)| (text, page.find(query))).find(|(_, all)| !all.is_empty()) {
                    Some((text, matches)) => (search.which, search.matches) = (Some(text.clone()), matches),
                    None => search.nearest.extend(texts.iter().flat_map(|(text, _)| page.nearest(text, NEAR_MISSES))),
                }
                Ok(search)
            }
            Self::Image(image) => image.search(capture, deadline).await,
            Self::Control(control) => control.search(view, capture, None).await,
        }
    }
}

impl ImageSelector {
    pub async fn load(path: PathBuf, threshold: Option<f32>) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let template = Arc::new(off_thread(move || diorama_vision::load_template(&path)).await??);
        Ok(Self { name, template, threshold: threshold.unwrap_or(DEFAULT_THRESHOLD) })
    }

    pub async fn search(&self, capture: Capture, deadline: Instant) -> Result<Search> {
        let (image, area, Self { template, threshold, .. }) = (capture.image.clone(), capture.area, self.clone());
        let find = move || diorama_vision::find_image(&image, area, &template, threshold, deadline.into_std());
        let found = off_thread(find).await?;
        let as_match = |Found { rect, confidence }| Match::whole(&self.name, rect, confidence);
        let matches = found.matches.into_iter().map(as_match).collect();
        let nearest = found.nearest.into_iter().map(as_match).collect();
        Ok(Search { matches, nearest, complete: found.complete, ..Search::empty(capture) })
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { texts, .. } => {
                let texts: Vec<_> = texts.iter().map(|(text, _)| format!("{text:?}")).collect();
                write!(f, "the text {}", texts.join(" or "))
            }
            Self::Image(image) => write!(f, "the image {:?}", image.name),
            Self::Control(control) => write!(f, "the {control}"),
        }
    }
}

impl Search {
    pub(super) fn empty(capture: Capture) -> Self {
        let (matches, which, nearest, controls, stable_name, notes) = Default::default();
        Self { capture, matches, which, nearest, complete: true, controls, stable_name, notes }
    }

    /// Puts controls before the other matches.
    pub(super) fn with_controls(mut self, controls: Vec<Node>) -> Self {
        self.matches.splice(..0, controls.iter().map(match_of));
        Self { controls: Some(controls), ..self }
    }

    /// Adds to an error what came closest, and whether the search was cut short.
    pub fn explain(&self, mut error: Error) -> Error {
        if !self.nearest.is_empty() {
            let nearest = list_matches(&self.nearest);
            error = error.and(format_args!("The nearest: {nearest}.")).with("nearest", &self.nearest);
        }
        if !self.complete {
            error = error.and("Time ran out before all of the screen was searched; name a `window`, or wait longer.");
        }
        self.notes.iter().fold(error, Error::and)
    }
}

pub fn list_matches(matches: &[Match]) -> String {
    matches.iter().map(|found| format!("{:?} at {}", found.text, found.point())).collect::<Vec<_>>().join(", ")
}
