//! The checks between the pointer's arrival and the press: by the app's hit test, and by the compositor.

use std::sync::Arc;

use diorama_accessibility::{Extent, Node};
use diorama_compositor::{Frame, PressCheck, Scene};
use diorama_geometry::{Point, Rect};
use diorama_vision::same_ink;
use parking_lot::Mutex;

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

/// Asks the app what it has under the pointer. Returns a sentence if neither that nor the pixels confirm the element.
pub(super) async fn ask_app(
    view: View<'_>,
    scene: &Scene,
    element: &Element,
    is_animated: bool,
) -> Result<Option<String>, Setback> {
    let Some(control) = &element.control else { return Ok(None) };
    if element.is_misplaced {
        return Ok(Some(format!(
            "The app puts the {control} at {}, so it was pressed where its name is drawn.",
            control.rect
        )));
    }
    let (point, window) = (element.found.point(), scene.window(control.window));
    let is_same = |node: &Node| {
        (node.handle == control.handle || is_animated)
            && (node.role, &node.name, node.is_disabled()) == (control.role, &control.name, control.is_disabled())
            && node.rect.contains(point)
    };
    let there = view.glance(scene, window, Extent::At(point), LOOKUP_TIMEOUT).await;
    let unconfirmed = || (!element.is_read).then(|| format!("Only the app's rect says that the {control} is there."));
    let Some(node) = there.nodes.iter().find(|node| is_same(node)) else {
        // A control that lies outside its parent is missing from those at a point.
        let all = view.glance(scene, window, Extent::InView, LOOKUP_TIMEOUT).await;
        let is_there = all.nodes.iter().any(is_same) || all.incomplete && there.incomplete;
        return if is_there { Ok(unconfirmed()) } else { Err(Setback::Changed) };
    };
    let Some(hit) = there.hit.as_ref().filter(|hit| !hit.is_empty()) else { return Ok(unconfirmed()) };
    let is_other = |other: &&Node| other.role.is_pressable() && hit.contains(&other.handle);
    match there.nodes.iter().rfind(is_other) {
        _ if hit.contains(&node.handle) => Ok(None),
        _ if node.is_in_popup(scene) => Ok(unconfirmed()),
        Some(other) if !element.is_read => Err(Setback::Covered(other.to_string())),
        Some(other) => Ok(Some(format!("The app has the {other} at that point too."))),
        None => Ok(unconfirmed()),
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
