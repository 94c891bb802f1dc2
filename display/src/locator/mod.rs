//! From what a caller names (a text, an image, a control or a point) to a target on the screen.

mod control;
mod position;
mod resolve;
mod selector;
mod target;
#[cfg(test)]
mod tests;
mod text_in_tree;

use diorama_compositor::{Cursor, Window};
use diorama_error::{Code, Result};
use tokio::time::Instant;

pub use self::control::{ControlSelector, StableName};
pub use self::position::Position;
pub use self::selector::{ImageSelector, NEAR_MISSES, Search, Selector, list_matches};
pub use self::target::Target;
use crate::view::{View, WaitKind};
use crate::window_selector::WindowSelector;

/// What to find, and how to choose among several matches.
#[derive(Clone)]
pub struct Locator {
    pub selector: Selector,
    pub window: Option<WindowSelector>,
    /// From 1, in reading order.
    pub nth: Option<usize>,
    /// Whether a text in the middle of a sentence counts as a target.
    pub partial: bool,
}

/// Why the pointer is moving to a target.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Intent {
    Hover,
    /// To press it, once it is enabled.
    Press,
}

pub enum Place {
    Position(Position),
    Locator(Locator, Intent),
}

impl Locator {
    pub fn new(selector: Selector, window: Option<WindowSelector>) -> Self {
        Self { selector, window, nth: None, partial: false }
    }

    /// Searches the screen or the window once. A window that is not there has no matches.
    pub async fn search(&self, view: View<'_>) -> Result<Search> {
        let screen = view.capture(Cursor::Hidden).await?;
        let (Some(window), Some(scene)) = (&self.window, &screen.scene) else {
            return self.selector.search(view, screen).await;
        };
        match (view.window_in(scene, window)?, &self.selector) {
            (Some(window), Selector::Control(control)) => control.search(view, screen, Some(&window)).await,
            (Some(window), _) => match view.capture_window(&window, Cursor::Hidden).await {
                Err(error) if error.code == Code::NotFound => Ok(Search::empty(screen)),
                capture => self.selector.search(view, capture?).await,
            },
            (None, _) => Ok(Search::empty(screen)),
        }
    }

    /// Waits until there is a match of any kind or, with `gone`, until a complete search finds none.
    pub async fn wait(&self, view: View<'_>, gone: bool) -> Result<Search> {
        let mut watch = view.watch(if gone { WaitKind::Anything } else { WaitKind::Content });
        loop {
            let search = self.search(view).await?;
            let state = match (gone, search.matches.is_empty()) {
                (false, true) => "has not appeared",
                (true, false) => "has not gone",
                (true, true) if !search.complete => "may still be there",
                _ => return Ok(search),
            };
            if !watch.changed().await? {
                let message = format!("After {} ms {} {state}.", view.timeout.millis(), self.selector);
                return Err(view.diagnose(search.explain(Code::Timeout.because(message))).await);
            }
        }
    }
}

impl Place {
    /// Waits for the target to exist, holding no lock.
    pub async fn resolve(&self, view: View<'_>) -> Result<Target> {
        match self {
            Self::Position(position) => position.resolve(view).await,
            Self::Locator(locator, intent) => locator.resolve(view, *intent).await,
        }
    }

    /// Locks the seat by calling `lock` with the window to raise. If the target changed while another call or a person
    /// had the seat, it is resolved again.
    pub async fn lock_target<Guard, Locking: Future<Output = Result<Guard>>>(
        &self,
        view: View<'_>,
        mut target: Target,
        lock: impl Fn(Option<Window>) -> Locking,
    ) -> Result<(Guard, Target)> {
        loop {
            let guard = lock(target.raise.clone()).await?;
            match &target.element {
                Some(it) if Instant::now() < view.timeout.deadline() && !it.is_unchanged(view).await? => drop(guard),
                _ => return Ok((guard, target)),
            }
            target = self.resolve(view).await?;
        }
    }
}
