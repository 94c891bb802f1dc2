//! A text, a picture or a control to look for, and what one look found.

use std::fmt;
use std::sync::Arc;

use diorama_compositor::Cursor;
use diorama_vision::{DEFAULT_THRESHOLD, Fit, Found, Match, Query, QueryOptions, Template};

use super::control::match_of;
use super::{ControlRef, LastingName, Sight, WindowRef};
use crate::call::{Call, HostPath};
use crate::controls::Node;
use crate::{Code, Error, Result, off_thread};

pub(crate) const NEAR_MISSES: usize = 3;

#[derive(Clone)]
pub(crate) enum Wanted {
    /// Any of these texts.
    Text {
        texts: Arc<[(String, Query)]>,
        lang: Option<String>,
    },
    Image {
        name: String,
        template: Arc<Template>,
        threshold: f32,
    },
    Control(ControlRef),
}

/// The outcome of one look.
pub(crate) struct Seen {
    pub sight: Sight,
    /// Best first.
    pub matches: Vec<Match>,
    /// Which of several texts matched.
    pub which: Option<String>,
    /// What came closest without matching.
    pub nearest: Vec<Match>,
    /// False when the deadline came before all of the area was searched.
    pub complete: bool,
    /// The controls that the matches are, if a tree told of them. A tree can change while the pixels do not.
    pub controls: Option<Vec<Node>>,
    /// That of a control that was sought by its ref.
    pub lasting_name: Option<LastingName>,
    /// Why controls may have been missed, in sentences.
    pub notes: Vec<String>,
}

impl Wanted {
    pub fn text(texts: &[String], lang: Option<&str>) -> Result<Self> {
        let query = |text: &String| Ok((text.clone(), Query::new(text, QueryOptions::default())?));
        Ok(Self::Text { texts: texts.iter().map(query).collect::<Result<_>>()?, lang: lang.map(str::to_owned) })
    }

    pub async fn image(call: &Call, file: &HostPath, threshold: Option<f32>) -> Result<Self> {
        let path = file.for_reading(call)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let template = Arc::new(off_thread(move || diorama_vision::load_template(&path)).await??);
        Ok(Self::Image { name, template, threshold: threshold.unwrap_or(DEFAULT_THRESHOLD) })
    }

    /// Looks at the screen, or at one window. A window that is not there shows nothing.
    pub async fn look(&self, call: &Call, window: Option<&WindowRef>) -> Result<Seen> {
        let screen = Sight::of_screen(call, Cursor::Hidden).await?;
        let (Some(window), Some(scene)) = (window, &screen.scene) else { return self.search(call, screen).await };
        match (window.among(call, scene)?, self) {
            (Some(window), Self::Control(control)) => control.search(call, screen, Some(&window)).await,
            (Some(window), _) => match Sight::of_window(call, &window, Cursor::Hidden).await {
                Err(error) if error.code == Code::NotFound => Ok(Seen::nothing(screen)),
                sight => self.search(call, sight?).await,
            },
            (None, _) => Ok(Seen::nothing(screen)),
        }
    }

    pub async fn search(&self, call: &Call, sight: Sight) -> Result<Seen> {
        let deadline = call.reading_deadline();
        match self {
            Self::Text { texts, lang } => {
                let only = if let [(_, query)] = &texts[..] { Some(query.clone()) } else { None };
                let page = sight.read_for(only, call, lang.as_deref(), deadline).await?;
                let mut seen = Seen { complete: page.complete, ..Seen::nothing(sight) };
                let found =
                    texts.iter().map(|(text, query)| (text, page.find(query))).find(|(_, matches)| !matches.is_empty());
                match found {
                    Some((text, matches)) => (seen.which, seen.matches) = (Some(text.clone()), matches),
                    None => seen.nearest = texts.iter().flat_map(|(text, _)| page.nearest(text, NEAR_MISSES)).collect(),
                }
                Ok(seen)
            }
            Self::Image { name, template, threshold } => {
                let (image, area, template, threshold) =
                    (sight.image.clone(), sight.area, template.clone(), *threshold);
                let search =
                    move || diorama_vision::find_image(&image, area, &template, threshold, deadline.into_std());
                let search = off_thread(search).await?;
                let as_match = |found| match_at(name, found);
                let matches = search.matches.into_iter().map(as_match).collect();
                let nearest = search.nearest.into_iter().map(as_match).collect();
                Ok(Seen { matches, nearest, complete: search.complete, ..Seen::nothing(sight) })
            }
            Self::Control(control) => control.search(call, sight, None).await,
        }
    }
}

/// A match for something that was found by other means than reading.
pub(super) fn match_at(name: &str, Found { rect, confidence }: Found) -> Match {
    let center = rect.center();
    Match {
        text: name.to_owned(),
        rect,
        x: center.x,
        y: center.y,
        confidence,
        partial: false,
        fit: Fit::Whole,
        pane: 0,
        faint: false,
        line: String::new(),
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { texts, .. } => {
                let texts: Vec<_> = texts.iter().map(|(text, _)| format!("{text:?}")).collect();
                write!(f, "the text {}", texts.join(" or "))
            }
            Self::Image { name, .. } => write!(f, "the image {name:?}"),
            Self::Control(control) => write!(f, "the {control}"),
        }
    }
}

impl Seen {
    pub(super) fn nothing(sight: Sight) -> Self {
        Self {
            sight,
            matches: Vec::new(),
            which: None,
            nearest: Vec::new(),
            complete: true,
            controls: None,
            lasting_name: None,
            notes: Vec::new(),
        }
    }

    /// Puts controls before the other matches.
    pub(super) fn with_controls(mut self, controls: Vec<Node>) -> Self {
        self.matches.splice(..0, controls.iter().map(match_of));
        Self { controls: Some(controls), ..self }
    }

    /// Adds to an error what came closest, and whether the search was cut short.
    pub fn explain(&self, mut error: Error) -> Error {
        if !self.nearest.is_empty() {
            error = error.and(format_args!("The nearest: {}.", list(&self.nearest))).with("nearest", &self.nearest);
        }
        if !self.complete {
            error = error.and("Time ran out before all of the screen was searched; name a `window`, or wait longer.");
        }
        self.notes.iter().fold(error, Error::and)
    }
}

/// Matches in a message, with their positions.
pub(crate) fn list(matches: &[Match]) -> String {
    matches.iter().map(|found| format!("{:?} at ({}, {})", found.text, found.x, found.y)).collect::<Vec<_>>().join(", ")
}
