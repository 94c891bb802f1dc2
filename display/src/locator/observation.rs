//! The pixels and the controls of one moment. Everything that chooses a target works on this, and asks the app nothing.

use diorama_accessibility::{Node, Role, State};
use diorama_compositor::{Layer, Scene, Window, WindowId};
use diorama_geometry::{Point, Rect};
use diorama_toolkit::Quirks;
use diorama_vision::{Match, Page, is_highlighted};

use super::candidate::Candidate;
use crate::capture::Capture;
use crate::view::Snapshot;

/// A control's place in [`Snapshot::nodes`].
pub(super) type NodeIndex = usize;

pub struct Observation {
    pub capture: Capture,
    pub snapshot: Snapshot,
    /// `None` if nothing needed OCR.
    pub page: Option<Page>,
    /// The matches of an image, best first.
    pub(super) images: Vec<Match>,
}

/// Nearest first.
pub(super) fn ancestors_in(nodes: &[Node], index: NodeIndex) -> impl Iterator<Item = NodeIndex> {
    let parent = |&child: &NodeIndex| {
        let Node { depth, window, .. } = nodes[child];
        nodes[..child].iter().rposition(|node| node.window == window && node.depth < depth)
    };
    std::iter::successors(Some(index), parent).skip(1)
}

/// Whether it is an item of an open menu that the compositor takes for a part of its window.
pub(super) fn is_item_of_inner_menu(scene: &Scene, nodes: &[Node], index: NodeIndex) -> bool {
    let node = &nodes[index];
    node.role == Role::MenuItem
        && scene.window(node.window).is_some_and(|window| window.app_kind().quirks().draws_menus_in_window)
        && ancestors_in(nodes, index).all(|ancestor| nodes[ancestor].role != Role::Document)
}

impl Observation {
    pub(super) fn of(capture: Capture) -> Self {
        Self { capture, snapshot: Snapshot::default(), page: None, images: Vec::new() }
    }

    pub(super) fn scene(&self) -> Option<&Scene> {
        self.capture.scene.as_ref()
    }

    pub(super) fn scale(&self) -> f64 {
        self.scene().map_or(1.0, |scene| scene.scale.factor())
    }

    pub(super) fn window(&self, id: Option<WindowId>) -> Option<&Window> {
        self.scene()?.window(id?)
    }

    pub(super) fn layer_at(&self, point: Point) -> Option<&Layer> {
        self.scene()?.layer_at(point)
    }

    /// Those of a window's app. A window that is not in the scene has none.
    pub(super) fn quirks(&self, window: WindowId) -> Quirks {
        self.window(Some(window)).map(|it| it.app_kind().quirks()).unwrap_or_default()
    }

    pub(super) fn window_at(&self, point: Point) -> Option<WindowId> {
        self.layer_at(point)?.window
    }

    pub(super) fn is_in_popup(&self, point: Point) -> bool {
        self.scene().is_some_and(|scene| scene.is_in_popup(point))
    }

    /// The window or menu that is drawn at a point, or all of a saved image.
    pub(super) fn pane_at(&self, point: Point) -> Rect {
        self.layer_at(point).map_or(self.capture.area, |layer| layer.rect)
    }

    pub(super) fn node(&self, index: NodeIndex) -> &Node {
        &self.snapshot.nodes[index]
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = (NodeIndex, &Node)> {
        self.snapshot.nodes.iter().enumerate()
    }

    /// Nearest first.
    pub(super) fn ancestors(&self, index: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        ancestors_in(&self.snapshot.nodes, index)
    }

    pub(super) fn is_inside(&self, index: NodeIndex, container: NodeIndex) -> bool {
        self.ancestors(index).any(|ancestor| ancestor == container)
    }

    /// Whether a match is a highlighted row in a list of which Qt calls no row selected. The app may keep a selection of
    /// its own. A square item may be a picture.
    pub fn looks_selected(&self, candidate: &Candidate) -> bool {
        let Some(index) = candidate.node else { return false };
        let list = self.ancestors(index).map(|it| self.node(it)).find(|it| matches!(it.role, Role::List | Role::Tree));
        let (row, Some(list)) = (self.node(index), list) else { return false };
        self.quirks(row.window).may_omit_selection
            && row.role == Role::Item
            && row.rect.width >= 2 * row.rect.height
            && !list.rows_among(&self.snapshot.nodes).any(|it| it.is(State::Selected))
            && self.shows_at(row, row.rect.center())
            && is_highlighted(&self.capture.image, row.rect, list.rect)
    }

    /// The open popups that are no menus or lists, whose controls Qt leaves out of its tree.
    pub(super) fn popups_without_controls(&self) -> Vec<Rect> {
        let popups = self.scene().into_iter().flat_map(Scene::popups);
        let has_choices =
            |popup: &Rect| self.snapshot.nodes.iter().any(|it| it.role.is_choice() && popup.contains(it.rect.center()));
        popups.map(|layer| layer.rect).filter(|popup| !has_choices(popup)).collect()
    }

    /// Whether a control lies at a point, with no other window and no menu above it.
    pub(super) fn shows_at(&self, node: &Node, point: Point) -> bool {
        // Some X11 menus do not say whose they are.
        let is_own = |layer: &Layer| layer.window.is_none_or(|window| window == node.window);
        node.scrolled_out_of.is_none()
            && node.rect.contains(point)
            && self.layer_at(point).is_some_and(is_own)
            && !self.is_under_menu(node, point)
    }

    /// Whether a click at this point of the control would go to an item of a menu or a list that is open above it.
    pub(super) fn is_under_menu(&self, node: &Node, point: Point) -> bool {
        let is_choice_there =
            |other: &Node| other.role.is_choice() && other.scrolled_out_of.is_none() && other.rect.contains(point);
        let is_in_menu = |(index, item): (NodeIndex, &Node)| {
            let is_inner =
                |scene| item.window == node.window && is_item_of_inner_menu(scene, &self.snapshot.nodes, index);
            let is_in_drop_down = || {
                item.window == node.window
                    && self.may_have_list_over(node)
                    && self.ancestors(index).all(|it| self.node(it).handle != node.handle)
            };
            // A row of the window may lie beneath the popup.
            let fits = |popup: &Layer| popup.rect.contains(item.rect.center()) && item.rect.width <= popup.rect.width;
            let is_in_that_popup =
                || self.is_in_popup(point) && (item.role != Role::Item || self.layer_at(point).is_some_and(fits));
            // A popover menu may hold buttons beside its items.
            let mut inside = self.snapshot.nodes[index + 1..].iter().take_while(|it| it.depth > item.depth);
            is_choice_there(item)
                && !inside.any(|it| it.handle == node.handle)
                && (is_in_that_popup() || self.scene().is_some_and(is_inner) || is_in_drop_down())
        };
        !(node.role.is_choice() || node.role == Role::Label || node.scrolled_out_of.is_some())
            && self.may_have_menu_at(node, point)
            && self.nodes().any(is_in_menu)
    }

    /// Spares a search through all controls.
    fn may_have_menu_at(&self, node: &Node, point: Point) -> bool {
        self.is_in_popup(point) || self.may_have_list_over(node) || self.quirks(node.window).draws_menus_in_window
    }

    /// Whether another combo box is open, in an app that draws their lists inside its windows.
    fn may_have_list_over(&self, node: &Node) -> bool {
        let is_open = |it: &Node| it.role == Role::Combobox && it.is(State::Expanded) && it.handle != node.handle;
        self.quirks(node.window).draws_lists_in_window && self.snapshot.nodes.iter().any(is_open)
    }
}
