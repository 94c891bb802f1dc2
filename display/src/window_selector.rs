//! Windows as callers name them.

use std::fmt;

use diorama_compositor::{Scene, Window, WindowId};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::Call;
use crate::display::Watching;
use crate::pattern::Pattern;
use crate::{Code, Result};

const TITLE_CHARACTERS: usize = 120;

/// An id such as `w3`, or a regex on title and `app_id`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) enum WindowRef {
    Id(WindowId),
    Matching(Pattern),
}

impl TryFrom<String> for WindowRef {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self::Id).or_else(|_| Pattern::new(&text).map(Self::Matching))
    }
}

impl fmt::Display for WindowRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "window {id}"),
            Self::Matching(pattern) => write!(f, "window that matches {pattern}"),
        }
    }
}

impl WindowRef {
    pub fn matches(&self, window: &Window) -> bool {
        match self {
            Self::Id(id) => window.id == *id,
            // A title that was copied from a reply, such as "Setup (64-bit)", need not match itself as a regex.
            Self::Matching(pattern) => {
                pattern.as_str() == window.title || pattern.matches(&window.title) || pattern.matches(&window.app_id)
            }
        }
    }

    /// The one window that is meant, if it is there. A blocked one is refused.
    pub fn among(&self, call: &Call, scene: &Scene) -> Result<Option<Window>> {
        let matching: Vec<_> = scene.windows.iter().filter(|window| self.matches(window)).collect();
        match matching.as_slice() {
            [] => Ok(None),
            [only] => call.policy.allow_window(call.display()?, scene, only).map(|()| Some((*only).clone())),
            several => {
                let names: Vec<_> = several.iter().map(|window| name_of(window)).collect();
                let message = format!("There is more than one {self}: {}. Name one by its id.", names.join(", "));
                Err(Code::Ambiguous.because(message).with("windows", several))
            }
        }
    }

    /// The window as it is now.
    pub async fn now(&self, call: &Call) -> Result<Window> {
        match self.among(call, &call.display()?.scene().await?)? {
            Some(window) => Ok(window),
            None => Err(call.explain(Code::NotFound.because(format!("There is no {self}."))).await),
        }
    }

    /// Waits for the window, up to the call's timeout.
    pub async fn awaited(&self, call: &Call) -> Result<Window> {
        let display = call.display()?;
        let mut watch = call.watch(Watching::Window)?;
        loop {
            if let Some(window) = self.among(call, &display.scene().await?)? {
                return Ok(window);
            }
            // An id is only ever learned from a window that was there, and no later window gets it.
            if matches!(self, Self::Id(id) if display.has_told_of(*id)) {
                return Err(call.explain(Code::NotFound.because(format!("The {self} has closed."))).await);
            }
            if !watch.changed().await? {
                let message = format!("No {self} appeared within {} ms.", call.timeout().as_millis());
                return Err(call.explain(Code::NotFound.because(message)).await);
            }
        }
    }

    /// [`Self::awaited`], for an argument that may be left out.
    pub async fn awaited_if(window: Option<&Self>, call: &Call) -> Result<Option<Window>> {
        match window {
            Some(window) => window.awaited(call).await.map(Some),
            None => Ok(None),
        }
    }
}

/// A window in a message, such as `w3 "Untitled - Notepad"`.
pub(crate) fn name_of(window: &Window) -> String {
    let name = if window.title.is_empty() { &window.app_id } else { &window.title };
    format!("{} {:?}", window.id, crate::shorten(name, TITLE_CHARACTERS))
}
