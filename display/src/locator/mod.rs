//! From what a caller names (a text, an image, a control or a point) to a target on the screen.
//!
//! | Step | Where |
//! |---|---|
//! | Find, in pixels and in controls | `search` and `tree_reads` read both into an `Observation`; `text`, `control`, `field` (with `adjacent`, `placeholder` and `label_fallbacks`), `keypad` and `tick_boxes` match |
//! | Narrow | `choose`, with `narrowing`, `container` and `modal`; `resolve` waits until one match is left |
//! | Bring into view | `approach`, with `scrolling` |
//! | Confirm | `confirm` asks the pixels; `last_checks` asks the app, once the pointer is there; `evidence` covers what neither confirms |
//! | Press | `approach`, with a check from `last_checks` that the compositor runs as the press lands |

mod absence;
mod adjacent;
mod approach;
mod candidate;
mod choose;
mod confirm;
mod container;
mod control;
mod drawn;
mod evidence;
mod failure;
mod field;
mod keypad;
mod label_fallbacks;
mod last_checks;
mod listing;
mod modal;
mod name_forms;
mod narrowing;
mod observation;
mod placeholder;
mod pointing;
mod position;
mod precision;
mod reached;
mod resolve;
mod scrolling;
mod search;
mod selector;
mod suggest;
mod target;
#[cfg(test)]
mod tests;
mod text;
mod tick_boxes;
mod tree_reads;
mod unread;
mod words;

use std::fmt;
use std::sync::Arc;

use diorama_accessibility::Ref;
use diorama_error::{Code, Result};
use parking_lot::Mutex;

pub use self::absence::Absence;
pub use self::approach::{Pointer, Push};
pub use self::choose::Purpose;
pub use self::control::{ControlSelector, Holds};
pub use self::narrowing::Narrowing;
pub use self::observation::Observation;
pub use self::pointing::Pointed;
pub use self::position::Position;
pub use self::precision::Precision;
pub use self::reached::Reached;
pub(crate) use self::scrolling::ScrolledAway;
pub use self::search::Search;
pub use self::selector::{ImageMatches, ImageSelector, Selector};
pub use self::suggest::Suggestion;
pub(crate) use self::target::blocked;
pub use self::target::{Element, Target};
pub use self::tick_boxes::lacks_box;
use self::tree_reads::TreeReads;
use crate::capture::Capture;
use crate::view::{View, WaitKind};
use crate::window_selector::WindowSelector;

pub const NEAR_MISSES: usize = 3;

/// What to find, and how to choose among several matches.
#[derive(Clone)]
pub struct Locator {
    pub selector: Selector,
    pub window: Option<WindowSelector>,
    pub narrowing: Narrowing,
    /// The language for OCR, if the caller chose one.
    pub lang: Option<String>,
    /// Set for a step of a menu path.
    pub menu: Option<MenuLevel>,
    tree_reads: Arc<Mutex<TreeReads>>,
}

#[derive(Clone)]
pub enum MenuLevel {
    Bar,
    /// In the menu that has opened since this screen.
    OpenedSince(Capture),
}

/// What is to be done with a target.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Intent {
    Hover,
    /// To press it, once it is enabled.
    Press,
    /// To act on it through its toolkit, once it is enabled.
    Operate,
}

#[derive(Clone)]
pub enum Place {
    Position(Position),
    Locator(Box<Locator>, Intent),
}

impl Locator {
    pub fn new(selector: Selector, window: Option<WindowSelector>) -> Self {
        Self { selector, window, narrowing: Narrowing::default(), lang: None, menu: None, tree_reads: Arc::default() }
    }

    pub fn of_ref(id: Ref) -> Self {
        Self::new(Selector::Control(ControlSelector { id: Some(id), ..ControlSelector::default() }), None)
    }

    pub fn narrowed(self, narrowing: &Narrowing, lang: Option<&str>) -> Self {
        Self { narrowing: narrowing.clone(), lang: lang.map(str::to_owned), ..self }
    }

    pub fn is_by_label(&self) -> bool {
        matches!(&self.selector, Selector::Control(control) if control.label.is_some())
    }

    pub fn in_menu(self, level: MenuLevel) -> Self {
        Self { menu: Some(level), ..self }
    }

    pub fn to(self, intent: Intent) -> Place {
        Place::Locator(Box::new(self), intent)
    }

    /// Waits until there is a match of any kind or, with `gone`, until there is evidence that there is none.
    pub async fn wait(&self, view: View<'_>, gone: bool) -> Result<Search> {
        let (mut watch, mut was_seen) = (view.watch(if gone { WaitKind::Anything } else { WaitKind::Content }), false);
        loop {
            let Absence { search, doubt } = match (gone, was_seen) {
                (false, _) => Absence { search: self.search(view, Purpose::Presence).await?, doubt: None },
                (true, false) => self.search_absence(view).await?,
                (true, true) => self.search_disappearance(view).await?,
            };
            was_seen |= !search.matches().is_empty();
            let state = match (gone, search.matches().is_empty(), &doubt) {
                (false, true, _) => "has not appeared".to_owned(),
                (true, false, _) => "has not gone".to_owned(),
                (true, true, Some(doubt)) => format!("was not found, but {doubt}"),
                _ => return Ok(search),
            };
            if !watch.changed_or_polled(search.needs_polling || doubt.is_some()).await? {
                let error = Code::Timeout.because(format!("After {} ms {self} {state}.", view.timeout.millis()));
                return Err(view.diagnose(search.explain(error)).await);
            }
        }
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.selector, self.narrowing)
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
}
