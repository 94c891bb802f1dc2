//! Finding the window that a caller names.

use diorama_compositor::{Scene, Window};
use diorama_error::{Code, Result};

use super::{View, WaitKind};
use crate::window_selector::{WindowSelector, name_of};

impl View<'_> {
    /// The one window that is meant, if it is in `scene`. A blocked one is refused.
    pub fn window_in(&self, scene: &Scene, selector: &WindowSelector) -> Result<Option<Window>> {
        let mut matching: Vec<_> = scene.windows.iter().filter(|window| selector.matches(window)).collect();
        // An app's dialogs match its name too, by their `app_id`.
        if matching.iter().any(|window| selector.is_title_of(window)) {
            matching.retain(|window| selector.is_title_of(window));
        }
        match matching.as_slice() {
            [] => Ok(None),
            [only] => self.allow_window(scene, only).map(|()| Some((*only).clone())),
            several => {
                let names: Vec<_> = several.iter().map(|window| name_of(window)).collect();
                let message = format!("There is more than one {selector}: {}. Name one by its id.", names.join(", "));
                Err(Code::Ambiguous.because(message).with("windows", several))
            }
        }
    }

    /// The window as it is now.
    pub async fn window(&self, selector: &WindowSelector) -> Result<Window> {
        match self.window_in(&self.scene().await?, selector)? {
            Some(window) => Ok(window),
            None => Err(self.diagnose(Code::NotFound.because(format!("There is no {selector}."))).await),
        }
    }

    pub async fn await_window(&self, selector: &WindowSelector) -> Result<Window> {
        let mut watch = self.watch(WaitKind::Window);
        let message = loop {
            if let Some(window) = self.window_in(&self.scene().await?, selector)? {
                return Ok(window);
            }
            // Ids increase and are never reused, so a missing id up to the newest reported one has closed.
            let newest = self.screen.state().cursor.lock().newest_window;
            if matches!(selector, WindowSelector::Id(id) if Some(*id) <= newest) {
                break format!("The {selector} has closed.");
            }
            if !watch.changed().await? {
                break format!("No {selector} appeared within {} ms.", self.timeout.millis());
            }
        };
        Err(self.diagnose(Code::NotFound.because(message)).await)
    }

    /// [`Self::await_window`], for an argument that may be left out.
    pub async fn await_window_if(&self, selector: Option<&WindowSelector>) -> Result<Option<Window>> {
        match selector {
            Some(selector) => self.await_window(selector).await.map(Some),
            None => Ok(None),
        }
    }
}
