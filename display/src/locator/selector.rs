//! A text, an image or a control to search for.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use diorama_error::Result;
use diorama_process::off_thread;
use diorama_vision::{DEFAULT_THRESHOLD, Found, Match, Query, QueryOptions, Template};
use tokio::time::Instant;

use super::ControlSelector;
use crate::capture::Capture;

#[derive(Clone)]
pub enum Selector {
    /// Any of these texts.
    Text(Arc<[String]>),
    Image(ImageSelector),
    Control(ControlSelector),
    /// What `within` would find by this name or ref.
    Container(String),
}

#[derive(Clone)]
pub struct ImageSelector {
    pub(super) path: PathBuf,
    template: Arc<Template>,
    threshold: f32,
}

pub struct ImageMatches {
    /// Best first.
    pub matches: Vec<Match>,
    /// What came closest without matching.
    pub nearest: Vec<Match>,
    /// False when the deadline came before all of the area was searched.
    pub complete: bool,
}

impl Selector {
    pub fn text(texts: &[String]) -> Result<Self> {
        texts.iter().try_for_each(|text| Query::new(text, QueryOptions::default()).map(drop))?;
        Ok(Self::Text(texts.into()))
    }

    pub(super) fn texts(&self) -> &[String] {
        match self {
            Self::Text(texts) => texts,
            _ => &[],
        }
    }
}

impl ImageSelector {
    pub async fn load(path: PathBuf, threshold: Option<f32>) -> Result<Self> {
        let file = path.clone();
        let template = Arc::new(off_thread(move || diorama_vision::load_template(&file)).await??);
        Ok(Self { path, template, threshold: threshold.unwrap_or(DEFAULT_THRESHOLD) })
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub async fn search(&self, capture: &Capture, deadline: Instant) -> Result<ImageMatches> {
        let (image, area, Self { template, threshold, .. }) = (capture.image.clone(), capture.area, self.clone());
        let find = move || diorama_vision::find_image(&image, area, &template, threshold, deadline.into_std());
        let found = off_thread(find).await?;
        let as_match = |Found { rect, confidence }| Match::whole(&self.name(), rect, confidence);
        let matches = found.matches.into_iter().map(as_match).collect();
        let nearest = found.nearest.into_iter().map(as_match).collect();
        Ok(ImageMatches { matches, nearest, complete: found.complete })
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(texts) => {
                let texts: Vec<_> = texts.iter().map(|text| format!("{text:?}")).collect();
                write!(f, "the text {}", texts.join(" or "))
            }
            Self::Image(image) => write!(f, "the image {:?}", image.name()),
            Self::Control(control) => write!(f, "the {control}"),
            Self::Container(name) => write!(f, "the group or list {name:?}"),
        }
    }
}
