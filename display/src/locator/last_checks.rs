//! The checks between the pointer's arrival and the press: by the app's hit test, and by the compositor.

use std::sync::Arc;

use diorama_accessibility::{Extent, Node, Role, State};
use diorama_compositor::{Frame, PressCheck, Scene, Shell};
use diorama_error::Result;
use diorama_geometry::{Point, Rect};
use diorama_vision::same_ink;
use parking_lot::Mutex;

use super::evidence::{Unproven, are_nested, uncovering};
use super::observation::is_item_of_inner_menu;
use super::scrolling::ScrolledAway;
use super::target::Element;
use super::tree_reads::LOOKUP_TIMEOUT;
use crate::view::View;

/// What an attempt to reach a target ran into.
pub(super) enum Setback {
    Scrolled,
    Changed,
    /// The compositor refused the press.
    Refused,
    Covered(String),
}

/// What the app says of an element that it still has at the pointer. The default confirms it.
#[derive(Default)]
pub(super) struct Answer {
    pub doubt: Option<String>,
    pub unproven: Option<Unproven>,
    /// Something covers it, from under which this scrolls it.
    pub uncovering: Option<ScrolledAway>,
}

impl Element {
    /// Whether another field's list of completions is open, or its drop-down list on X11, and would swallow a press here. A
    /// browser lets it through, and its address bar would lose its text to the key that closes the list.
    pub(super) async fn is_beside_list(&self, view: View<'_>) -> Result<bool> {
        let (point, scene) = (self.found.point(), view.screen.last_scene());
        let Some(window) = self.window.as_ref().filter(|it| !it.app_kind().quirks().acknowledges_keys_early) else {
            return Ok(false);
        };
        let popups = view.popups_of(window).await?;
        if popups.is_empty() || popups.iter().any(|popup| popup.contains(point)) {
            return Ok(false);
        }
        let nodes = view.glance(&scene, Some(window), Extent::InView, LOOKUP_TIMEOUT).await.nodes;
        // With the list gone by now, the key would close the dialog.
        let popups = view.popups_of(window).await?;
        let is_other = |node: &&Node| !node.rect.grown_by(node.rect.height).contains(point);
        let is_listed = |it: &Node| it.role.is_choice() && popups.iter().any(|popup| popup.contains(it.rect.center()));
        let is_open_box = |it: &Node| it.role == Role::Combobox && it.is(State::Expanded) && !it.rect.contains(point);
        let has_drop_down = window.shell == Shell::X11 && nodes.iter().any(is_open_box) && nodes.iter().any(is_listed);
        Ok(view.screen.last_scene().focused().is_some_and(|it| it.id == window.id)
            && (has_drop_down || nodes.iter().filter(is_other).any(|it| it.has_completions(&popups))))
    }

    /// Whether its window has a menu open, which many toolkits close with a press here and then do nothing more.
    /// Another title of the menu bar does react, and a press on what has opened the menu is meant to close it.
    pub(super) fn is_beside_menu(&self, scene: &Scene) -> bool {
        let (point, own) = (self.found.point(), self.window.as_ref().map(|window| window.id));
        let works_menus = |node: &Node| {
            matches!(node.role, Role::Menu | Role::MenuItem)
                || node.is(State::Expanded)
                || node.role == Role::Button && node.is(State::Checked)
                || node.rect.contains(scene.pointer)
        };
        // Where the app lists its controls, `is_beside_list` knows more.
        (scene.has_open_menu || scene.has_open_list && self.control.is_none())
            && scene.popups().any(|layer| layer.window == own)
            && !scene.is_in_popup(point)
            && !self.found.rect.contains(scene.pointer)
            && !self.control.as_ref().is_some_and(works_menus)
    }
}

/// Asks the app what it has under the pointer.
pub(super) async fn ask_app(
    view: View<'_>,
    scene: &Scene,
    element: &Element,
    is_animated: bool,
    may_scroll: bool,
) -> Result<Answer, Setback> {
    let Some(control) = &element.control else { return Ok(Answer::default()) };
    let doubt = |sentence| Answer { doubt: Some(sentence), ..Answer::default() };
    if element.is_misplaced {
        return Ok(Answer { unproven: Some(Unproven::misplaced(control)), ..Answer::default() });
    }
    let (point, window) = (element.found.point(), scene.window(control.window));
    let is_same = |node: &Node| {
        (node.handle == control.handle || is_animated)
            && (node.role, &node.name, node.is_disabled()) == (control.role, &control.name, control.is_disabled())
            && node.rect.contains(point)
    };
    let there = view.glance(scene, window, Extent::At(point), LOOKUP_TIMEOUT).await;
    let mut nodes = &there.nodes;
    let all;
    // A control that lies outside its parent is missing from those at a point.
    if !nodes.iter().any(is_same) {
        all = view.glance(scene, window, Extent::InView, LOOKUP_TIMEOUT).await;
        nodes = &all.nodes;
        if all.incomplete && there.incomplete && !nodes.iter().any(is_same) {
            let unproven = (!element.is_read).then(|| Unproven::new(std::slice::from_ref(control), 0, point));
            return Ok(Answer { unproven, ..Answer::default() });
        }
    }
    let index = nodes.iter().position(is_same).ok_or(Setback::Changed)?;
    let node = &nodes[index];
    let unconfirmed =
        || Answer { unproven: (!element.is_read).then(|| Unproven::new(nodes, index, point)), ..Answer::default() };
    // The buttons that scroll a strip of tabs lie over the last one.
    let is_over_tab = |it: &&Node| {
        node.role == Role::Tab && it.role == Role::Button && it.depth == node.depth && it.rect.contains(point)
    };
    if let Some(button) = nodes.iter().find(is_over_tab).filter(|_| !element.is_read) {
        return Err(Setback::Covered(button.to_string()));
    }
    let Some(hit) = there.hit.as_ref().filter(|hit| !hit.is_empty()) else { return Ok(unconfirmed()) };
    let is_other = |&(other, it): &(usize, &Node)| {
        hit.contains(&it.handle)
            && (it.role.is_pressable() || !it.role.is_passive() && !are_nested(nodes, index, other))
    };
    match nodes.iter().enumerate().rfind(is_other).map(|(_, other)| other) {
        _ if hit.contains(&node.handle) => Ok(Answer::default()),
        _ if node.is_in_popup(scene) || is_item_of_inner_menu(scene, nodes, index) => Ok(unconfirmed()),
        _ if let Some(way) = uncovering(scene, nodes, index).filter(|_| may_scroll && !element.is_read) => {
            Ok(Answer { uncovering: Some(way), ..Answer::default() })
        }
        Some(other) if !element.is_read => Err(Setback::Covered(other.to_string())),
        Some(other) if other.role.is_pressable() => Ok(doubt(format!("The app has the {other} at that point too."))),
        _ => Ok(unconfirmed()),
    }
}

/// The screen as the press was to land, and whether it was let through.
type Outcome = Arc<Mutex<Option<(Frame, bool)>>>;

/// Lets a press through if the same window or menu is at `point` as in `confirmed`, with the same shapes in `watched`.
pub(super) fn press_check(confirmed: Frame, point: Point, watched: Vec<Rect>) -> (PressCheck, Outcome) {
    let outcome = Outcome::default();
    let recorded = outcome.clone();
    let check = move |now: &Frame| {
        let layer = |frame: &Frame| frame.scene.layer_at(point).copied();
        let is_same = now.scene.pointer == point
            && layer(now) == layer(&confirmed)
            && watched.iter().all(|&rect| same_ink(&confirmed.image, &now.image, rect));
        *recorded.lock() = Some((now.clone(), is_same));
        is_same
    };
    (Arc::new(check), outcome)
}
