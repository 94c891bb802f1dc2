//! What a person points at: the control or the text at a point.

use std::time::Duration;

use diorama_accessibility::{Extent, Node, Role, Scope, State};
use diorama_compositor::{Cursor, LayerKind, Window};
use diorama_error::Result;
use diorama_geometry::{Point, Rect};
use tokio::time::Instant;

use super::candidate::Candidate;
use super::control::WHOLE;
use super::observation::{NodeIndex, Observation};
use super::{Precision, Suggestion};
use crate::view::{Snapshot, View};

/// It is long so that Wine's helper can start on a busy machine.
const TREE_TIMEOUT: Duration = Duration::from_secs(10);
/// How far a control in a popup may reach beyond it.
const OVERHANG: u32 = 4;

pub struct Pointed {
    pub rect: Rect,
    pub window: Window,
    pub control: Option<Node>,
    /// The control's name, or else the text that is drawn there.
    pub text: Option<String>,
    /// What picks it alone. `None` if nothing does, as for a blank area or what a dialog blocks.
    pub locator: Option<Suggestion>,
    pub precision: Precision,
}

impl View<'_> {
    /// The controls in view and then the pixels, without OCR. A `point` spares the cells of a sheet that is elsewhere.
    pub async fn observe(self, point: Option<Point>) -> Result<Observation> {
        let there = match point {
            Some(point) => self.controls_at(point).await?,
            None => Snapshot::default(),
        };
        let skips_sheets = !there.nodes.is_empty() && there.nodes.iter().all(|node| node.role != Role::Item);
        let (scene, scope) = (self.scene().await?, Scope { extent: Extent::InView, is_required: true, skips_sheets });
        let snapshot = self.read_trees(&scene, None, scope, Instant::now() + TREE_TIMEOUT).await;
        let snapshot = snapshot.unwrap_or_else(|error| Snapshot { notes: vec![error.message], ..Snapshot::default() });
        let seen = Observation::of(self.capture(Cursor::Hidden).await?);
        Ok(Observation { snapshot: Snapshot { hit: there.hit, ..snapshot }, ..seen })
    }

    async fn controls_at(self, point: Point) -> Result<Snapshot> {
        let scene = self.scene().await?;
        let Some(window) = scene.window_at(point) else { return Ok(Snapshot::default()) };
        let scope = Scope { extent: Extent::At(point), is_required: true, skips_sheets: false };
        Ok(self.read_trees(&scene, Some(window), scope, Instant::now() + TREE_TIMEOUT).await.unwrap_or_default())
    }

    /// The control that has the keys, if the focused window tells.
    pub async fn focused_control(self) -> Result<Option<Node>> {
        let scene = self.scene().await?;
        let Some(window) = scene.focused() else { return Ok(None) };
        let scope = Scope { extent: Extent::InView, is_required: true, skips_sheets: true };
        let snapshot = self.read_trees(&scene, Some(window), scope, Instant::now() + TREE_TIMEOUT).await;
        let has_keys = |node: &Node| node.is(State::Focused) && node.depth > 0;
        Ok(snapshot.unwrap_or_default().nodes.into_iter().rfind(has_keys))
    }
}

impl Observation {
    /// Runs OCR, unless that has been done. Without it only controls can be pointed at.
    pub async fn read_text(&mut self, view: View<'_>) {
        if self.page.is_none() {
            self.page = view.screen.ocr(&self.capture, None, None, view.timeout.search_deadline()).await.ok();
        }
    }

    /// Asks the app what it has at a point, for [`Self::pointed_at`].
    pub async fn hit_test(&mut self, view: View<'_>, point: Point) -> Result<()> {
        self.snapshot.hit = view.controls_at(point).await?.hit;
        Ok(())
    }

    /// `None` on the background.
    pub fn pointed_at(&self, view: View<'_>, point: Point) -> Option<Pointed> {
        let layer = self.layer_at(point)?;
        let window = self.window(layer.window).or_else(|| self.scene()?.focused())?.clone();
        let index = self.node_at(point).filter(|_| layer.kind != LayerKind::Frame);
        if let Some(index) = index.filter(|&index| !self.is_area(index)) {
            return Some(Pointed { precision: self.precision(index, point), ..self.pointed_control(view, index)? });
        }
        if let Some((wanted, selector, precision)) = self.drawn_at(point) {
            let (rect, text) = (wanted.found.rect, Some(wanted.found.text.clone()));
            let locator = self.locator_of(view, &wanted, &[selector]);
            return Some(Pointed { rect, window, control: None, text, locator, precision });
        }
        let blank =
            Pointed { rect: layer.rect, window, control: None, text: None, locator: None, precision: Precision::Point };
        Some(Pointed {
            precision: Precision::Point,
            ..index.and_then(|it| self.pointed_control(view, it)).unwrap_or(blank)
        })
    }

    /// For a place in the snapshot's nodes.
    pub fn pointed_control(&self, view: View<'_>, index: usize) -> Option<Pointed> {
        let node = self.snapshot.nodes.get(index)?;
        let wanted = Candidate::of_node(self, index, WHOLE);
        Some(Pointed {
            rect: node.rect,
            window: self.window(Some(node.window))?.clone(),
            control: Some(node.clone()),
            text: Some(node.name.clone()).filter(|name| !name.is_empty()),
            locator: self.locator_of(view, &wanted, &self.names_of(&wanted)),
            precision: Precision::Anywhere,
        })
    }

    /// Whether the tree has a button or the like at a point, to which a double click is just two clicks.
    pub fn is_pressable_at(&self, point: Point) -> bool {
        self.node_at(point)
            .is_some_and(|index| self.node(index).role.is_pressable() && self.node(index).role != Role::Tab)
    }

    /// The names of the menus above the item at a point, from the menu bar's on. Empty unless the tree has them all.
    pub fn menus_above(&self, point: Point) -> Vec<String> {
        let item = self.node_at(point).filter(|&index| matches!(self.node(index).role, Role::Menu | Role::MenuItem));
        let above = item.into_iter().flat_map(|index| self.ancestors(index)).filter(|&index| !self.is_area(index));
        let is_menu = |node: &&Node| matches!(node.role, Role::Menu | Role::MenuItem) && !node.name.is_empty();
        let mut menus: Vec<_> = above.map(|index| self.node(index)).filter(is_menu).collect();
        menus.reverse();
        let starts_in_bar = menus.first().is_some_and(|title| !self.is_in_popup(title.rect.center()));
        menus.into_iter().filter(|_| starts_in_bar).map(|node| node.name.clone()).collect()
    }

    fn node_at(&self, point: Point) -> Option<NodeIndex> {
        let popup = self.layer_at(point).filter(|layer| layer.kind == LayerKind::Popup);
        let dialog = self.window_at(point).and_then(|window| self.snapshot.inner_dialogs.get(&window).copied());
        let first = dialog.filter(|&index| self.node(index).rect.contains(point)).unwrap_or(0);
        // Some popups are missing from the tree, which then has only the controls beneath them.
        let is_on_top = |node: &Node| {
            popup.is_none_or(|popup| popup.rect.grown_by(OVERHANG).union(node.rect) == popup.rect.grown_by(OVERHANG))
        };
        let is_there = |(_, node): &(NodeIndex, &Node)| node.depth > 0 && self.shows_at(node, point) && is_on_top(node);
        let there: Vec<_> = self.nodes().skip(first).filter(is_there).collect();
        let mut hit = self.snapshot.hit.iter().flatten();
        let hit = hit.find_map(|handle| there.iter().find(|(_, node)| node.handle == *handle));
        let is_beneath = |index: NodeIndex| {
            popup.is_some()
                && !std::iter::once(index).chain(self.ancestors(index)).any(|it| self.node(it).role.is_choice())
        };
        let smallest = there.iter().rev().min_by_key(|(index, node)| (is_beneath(*index), node.rect.area()));
        let &(index, node) = hit.filter(|(index, _)| !self.is_area(*index)).or(smallest)?;
        let holds_it = |&parent: &NodeIndex| {
            let parent = self.node(parent);
            (parent.role.is_pressable() || parent.role == Role::Item) && parent.rect.contains(point)
        };
        let parent = self.ancestors(index).next().filter(holds_it).filter(|_| node.role.is_passive());
        Some(parent.unwrap_or(index))
    }

    /// Whether it holds other things, so that a click on it means a place in it. GTK 4's menu is the popup itself.
    fn is_area(&self, index: NodeIndex) -> bool {
        use Role::*;
        let node = self.node(index);
        matches!(node.role, Window | Group | Document | List | Tree | Tabs | Toolbar)
            || node.role == Menu && self.controls_inside(index).any(|it| node.rect.contains(it.rect.center()))
    }

    pub(super) fn controls_inside(&self, index: NodeIndex) -> impl Iterator<Item = &Node> {
        let inside = self.snapshot.nodes[index + 1..].iter().take_while(move |it| it.depth > self.node(index).depth);
        inside.filter(|it| !it.role.is_passive())
    }
}
