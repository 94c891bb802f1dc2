//! What a tree of controls adds to aiming by text. Pixels come first, and whatever goes wrong here adds nothing.

use std::time::Duration;

use diorama_compositor::{Scene, Window};
use diorama_geometry::Point;
use diorama_vision::Match;
use tokio::time::Instant;

use super::control::is_under_menu;
use super::{Sight, WindowRef, survey};
use crate::call::Call;
use crate::controls::{NameFit, Node, Scope, Tree};

/// For one control. It is this long only for Wine's helper to start on a busy machine.
const LOOKUP_TIME: Duration = Duration::from_secs(5);
/// For a whole window, which delays the next look at the pixels. It grows as the call goes on, or a large or slow tree
/// would never be read to its end.
const SEARCH_TIME: Duration = Duration::from_millis(500);
/// An app that draws its own title bar has buttons with these names in it. A caller who waits for a "Close" that is
/// yet to come must not have the window closed instead.
const TITLE_BUTTONS: [&str; 4] = ["close", "maximize", "minimize", "restore"];

/// Gets the tree ready while the pixels are read.
pub(super) async fn prepare(call: &Call, named: Option<&WindowRef>) -> Option<()> {
    let display = call.display().ok()?;
    let scene = display.compositor.last_scene();
    let window = likely_window(call, &scene, named).filter(|window| !call.policy.blocks(display, &scene, window))?;
    display.controls.prepare(&display.processes, &window).await;
    Some(())
}

/// The control that `text` was read on.
pub(super) async fn control_under(call: &Call, sight: &Sight, text: &str, found: &Match) -> Option<Node> {
    let (scene, point) = (sight.scene.as_ref()?, Point::new(found.x, found.y));
    let deadline = call.reading_deadline().min(Instant::now() + LOOKUP_TIME);
    let tree = read(call, scene, scene.window_at(point)?, Scope::ButtonAt(point), deadline).await?;
    let is_it =
        |node: &Node| node.role.is_pressable() && node.rect.contains(point) && NameFit::of(text, &node.name).is_some();
    // Where two lie at one point, as under a menu, one that is enabled gets the benefit of the doubt.
    tree.nodes.into_iter().filter(is_it).min_by_key(Node::is_disabled)
}

/// The controls that are called `text` although it could not be read on them. `None` if the tree has no more to tell.
pub(super) async fn undrawn(call: &Call, sight: &Sight, named: Option<&WindowRef>, text: &str) -> Option<Vec<Node>> {
    let scene = sight.scene.as_ref()?;
    let window = likely_window(call, scene, named)?;
    let time = Duration::from_millis(call.elapsed_ms() / 2).clamp(SEARCH_TIME, LOOKUP_TIME);
    let deadline = call.reading_deadline().min(Instant::now() + time);
    let tree = read(call, scene, &window, Scope::Buttons, deadline).await?;
    let is_it = |node: &&Node| {
        node.role.is_pressable()
            && NameFit::of(text, &node.name).is_some_and(|fit| fit <= NameFit::SameWords)
            && scene.window_at(node.rect.center()).is_some_and(|there| there.id == window.id)
            && !is_under_menu(node, &tree.nodes, scene)
            && !is_title_button(node, &window)
    };
    (tree.nodes.len() > 1 || tree.gap.is_some()).then(|| tree.nodes.iter().filter(is_it).cloned().collect())
}

/// A dry run leaves frozen apps stopped, so they could not answer.
async fn read(call: &Call, scene: &Scene, window: &Window, scope: Scope, deadline: Instant) -> Option<Tree> {
    if call.is_dry_run() && call.display().ok()?.is_frozen() {
        return None;
    }
    survey::read(call, scene, window, scope, deadline).await.ok()
}

fn likely_window(call: &Call, scene: &Scene, named: Option<&WindowRef>) -> Option<Window> {
    match named {
        Some(named) => named.among(call, scene).ok()?,
        None => scene.focused().cloned(),
    }
}

fn is_title_button(node: &Node, window: &Window) -> bool {
    node.rect.y.abs_diff(window.rect.y) < node.rect.height && TITLE_BUTTONS.contains(&node.name.to_lowercase().as_str())
}
