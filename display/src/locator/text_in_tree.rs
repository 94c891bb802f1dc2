//! What the accessibility tree adds to a search for a text. OCR comes first, and any failure here is ignored.

use std::time::Duration;

use diorama_accessibility::{Extent, NameFit, Node, Scope, Tree};
use diorama_compositor::{Scene, Window};
use diorama_vision::Match;
use tokio::time::Instant;

use super::control::is_under_menu;
use crate::capture::Capture;
use crate::view::View;
use crate::window_selector::WindowSelector;

/// The timeout for one control. It is long only so that Wine's helper can start on a busy machine.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(5);
/// The initial timeout for a whole window's tree, which delays the next OCR. It grows during the call, or a large or
/// slow tree would never be read completely.
const MIN_SEARCH_TIMEOUT: Duration = Duration::from_millis(500);
/// An app that draws its own title bar has buttons with these names in it. A caller who waits for a "Close" that is
/// yet to come must not have the window closed instead.
const TITLE_BUTTONS: [&str; 4] = ["close", "maximize", "minimize", "restore"];

/// Gets the tree ready while OCR runs.
pub(super) async fn prepare(view: View<'_>, named: Option<&WindowSelector>) {
    let scene = view.screen.last_scene();
    if let Some(window) = likely_window(view, &scene, named).filter(|window| !view.blocks(&scene, window)) {
        view.screen.prepare_tree(&window).await;
    }
}

/// The control on which OCR found `text`.
pub(super) async fn control_under(view: View<'_>, capture: &Capture, text: &str, found: &Match) -> Option<Node> {
    let (scene, point) = (capture.scene.as_ref()?, found.point());
    let tree = read(view, scene, scene.window_at(point)?, Extent::At(point), LOOKUP_TIMEOUT).await?;
    let is_match =
        |node: &Node| node.role.is_pressable() && node.rect.contains(point) && NameFit::of(text, &node.name).is_some();
    // Of two at one point, as under a menu, an enabled one is preferred.
    tree.nodes.into_iter().filter(is_match).min_by_key(Node::is_disabled)
}

/// The controls whose name is `text`. `None` if the window has no tree.
pub(super) async fn controls_named(
    view: View<'_>,
    capture: &Capture,
    named: Option<&WindowSelector>,
    text: &str,
) -> Option<Vec<Node>> {
    let scene = capture.scene.as_ref()?;
    let window = likely_window(view, scene, named)?;
    let time = (view.timeout.started.elapsed() / 2).clamp(MIN_SEARCH_TIMEOUT, LOOKUP_TIMEOUT);
    let tree = read(view, scene, &window, Extent::InView, time).await?;
    let is_match = |node: &&Node| {
        node.role.is_pressable()
            && NameFit::of(text, &node.name).is_some_and(|fit| fit <= NameFit::SameWords)
            && scene.window_at(node.rect.center()).is_some_and(|there| there.id == window.id)
            && !is_under_menu(node, &tree.nodes, scene)
            && !is_title_button(node, &window)
    };
    (tree.nodes.len() > 1 || tree.incomplete.is_some()).then(|| tree.nodes.iter().filter(is_match).cloned().collect())
}

async fn read(view: View<'_>, scene: &Scene, window: &Window, extent: Extent, time: Duration) -> Option<Tree> {
    if view.blocks(scene, window) || view.dry_run && view.screen.is_frozen() {
        return None;
    }
    let scope = Scope { extent, is_required: false };
    view.screen.tree(scene, window, scope, view.timeout.search_deadline().min(Instant::now() + time)).await.ok()
}

fn likely_window(view: View<'_>, scene: &Scene, named: Option<&WindowSelector>) -> Option<Window> {
    match named {
        Some(named) => view.window_in(scene, named).ok()?,
        None => scene.focused().cloned(),
    }
}

fn is_title_button(node: &Node, window: &Window) -> bool {
    node.rect.y.abs_diff(window.rect.y) < node.rect.height && TITLE_BUTTONS.contains(&node.name.to_lowercase().as_str())
}
