//! What a control inherits from its ancestors during a walk of the tree.

use std::sync::Arc;

use atspi::{Role as Native, StateSet};
use diorama_geometry::{Point, Rect};
use diorama_toolkit::Quirks;
use tokio::sync::OnceCell;

use super::clip::Clip;
use super::session::Object;
use super::transform::Transform;
use crate::Extent;

#[derive(Clone)]
pub(super) struct Inherited {
    pub depth: usize,
    pub parent: Native,
    /// The nearest ancestor that has extents.
    pub container: Option<Arc<Container>>,
    pub transform: Transform,
    pub clip: Clip,
    /// The nearest list of tabs around it, on the screen.
    pub tab_list: Option<Rect>,
    pub quirks: Quirks,
    pub page: Page,
    /// How many popups it is inside.
    pub popup_depth: usize,
    /// The parent is a menu, a combo box or another tab: what does not show of it is closed, and not scrolled away.
    pub may_be_closed: bool,
    /// The parent is an open menu that scrolls: what does not show of it is scrolled away.
    pub is_in_scrolling_menu: bool,
    pub is_disabled: bool,
    /// It is in an alert dialog, and in no list there.
    pub is_in_alert: bool,
    /// An ancestor takes its name or value from what is inside it, so all of that is read.
    pub is_part_of_control: bool,
    /// In the app's units, for a control that does not give its position.
    pub estimated_corner: Option<Point>,
    /// The control's own extents, if its parent has had to ask for them.
    pub known_extents: Option<Rect>,
    /// What identifies the control, if its object does not last.
    pub key: Option<u64>,
}

/// Where a control is, relative to a web page.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Page {
    Outside,
    /// Among the wrappers around a page that another process shows. They have no states.
    Embedding,
    Inside,
}

pub(super) struct Container {
    pub object: Object,
    pub extents: Rect,
    pub states: StateSet,
    /// Whether it scrolls, once the app has been asked.
    pub scrolls: OnceCell<bool>,
}

impl Inherited {
    pub fn is_misplaced_page(&self) -> bool {
        self.quirks.misplaces_tab_pages && self.parent == Native::PageTab
    }

    /// Whether a control is read even if it is scrolled away.
    pub fn wants_scrolled(&self, extent: Extent) -> bool {
        extent == Extent::WithScrolledAway || self.is_part_of_control
    }

    pub fn of_window(transform: Transform, clip: Clip, quirks: Quirks) -> Self {
        Self {
            depth: 0,
            parent: Native::Application,
            container: None,
            tab_list: None,
            transform,
            clip,
            quirks,
            page: Page::Outside,
            popup_depth: 0,
            may_be_closed: false,
            is_in_scrolling_menu: false,
            is_disabled: false,
            is_in_alert: false,
            is_part_of_control: false,
            estimated_corner: None,
            known_extents: None,
            key: None,
        }
    }
}
