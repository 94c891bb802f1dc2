//! Accessibility snapshots, without the controls of blocked windows.

use std::collections::HashMap;
use std::time::Duration;

use diorama_accessibility::{Control, Extent, Handle, Incomplete, Node, Scope, Tree};
use diorama_compositor::{Scene, Window, WindowId, WindowState};
use diorama_error::Result;
use futures::future::join_all;
use tokio::time::Instant;

use super::View;
use crate::window_selector::name_of;

/// A snapshot gets this long even past the call's deadline, since a partial tree makes controls seem absent.
const MIN_TIMEOUT: Duration = Duration::from_secs(3);

/// The controls of some windows, topmost first.
#[derive(Default)]
pub struct Snapshot {
    pub nodes: Vec<Node>,
    /// The windows that have a tree, and whether each is modal.
    pub(crate) windows: HashMap<WindowId, bool>,
    /// For a window with modal dialogs drawn inside it, the place of the topmost in `nodes`.
    pub(crate) inner_dialogs: HashMap<WindowId, usize>,
    /// As [`Tree::hit`].
    pub(crate) hit: Option<Vec<Handle>>,
    /// Whether some controls could not be read.
    pub incomplete: bool,
    /// What is missing and why, in sentences.
    pub notes: Vec<String>,
}

impl Snapshot {
    /// Whether a control's window has a modal dialog drawn inside it, of which the control is no part.
    pub fn is_beside_inner_dialog(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        self.inner_dialogs.get(&node.window).filter(|_| node.depth > 0).is_some_and(|&dialog| {
            index < dialog || self.nodes[dialog..=index].iter().skip(1).any(|it| it.depth <= self.nodes[dialog].depth)
        })
    }
}

impl View<'_> {
    /// Reads what is in view of one window, or of all that are shown.
    pub async fn snapshot(&self, scene: &Scene, only: Option<&Window>) -> Result<Snapshot> {
        let scope = Scope { extent: Extent::InView, is_required: true, skips_sheets: false };
        self.read_trees(scene, only, scope, self.tree_deadline()).await
    }

    pub(crate) fn tree_deadline(&self) -> Instant {
        self.timeout.search_deadline().max(Instant::now() + MIN_TIMEOUT)
    }

    /// With `only`, it also asks whether the other windows of that app are modal.
    pub(crate) async fn read_trees(
        &self,
        scene: &Scene,
        only: Option<&Window>,
        scope: Scope,
        by: Instant,
    ) -> Result<Snapshot> {
        let is_wanted = |window: &Window| only.map_or(scene.is_shown(window), |only| only.id == window.id);
        let may_block = |window: &Window| {
            scene.is_shown(window) && only.is_some_and(|only| window.pid == only.pid || window.parent == Some(only.id))
        };
        let is_read = |window: &&Window| (is_wanted(window) || may_block(window)) && !self.blocks(scene, window);
        let windows: Vec<_> = scene.windows.iter().filter(is_read).collect();
        let scope_of = |window| if is_wanted(window) { scope } else { Scope { extent: Extent::Window, ..scope } };
        let trees = windows.iter().map(|window| self.screen.tree(scene, window, scope_of(window), by));
        let mut snapshot = Snapshot::default();
        for (window, tree) in windows.iter().zip(join_all(trees).await) {
            let own = tree.iter().flat_map(|tree| tree.nodes.first());
            snapshot.windows.extend(own.map(|own| (window.id, own.is_modal)));
            match tree {
                _ if !is_wanted(window) => {}
                Ok(mut tree) => {
                    self.read_missing_ticks(scene, window, &mut tree.nodes).await?;
                    snapshot.add(window, tree);
                }
                Err(error) if only.is_some() || windows.len() == 1 => return Err(error),
                Err(error) => {
                    snapshot.incomplete = true;
                    snapshot.notes.push(format!("Of {}: {error}", name_of(window)));
                }
            }
        }
        Ok(snapshot)
    }

    /// A control as it is now or, if it has gone, as it was.
    pub async fn reread(&self, node: Node) -> Result<Node> {
        Ok(self.find_again(&node).await?.unwrap_or(node))
    }

    /// A control as it is now. `None` if it has gone.
    pub async fn find_again(self, node: &Node) -> Result<Option<Node>> {
        let scene = self.scene().await?;
        let Some(window) = scene.window(node.window) else { return Ok(None) };
        let snapshot = self.snapshot(&scene, Some(window)).await.unwrap_or_default();
        Ok(snapshot.nodes.into_iter().find(|other| other.handle == node.handle))
    }

    /// A control for a reply, with its ref.
    pub fn describe(&self, node: Node) -> Control {
        self.screen.state().refs.lock().describe(node)
    }
}

impl Snapshot {
    fn add(&mut self, window: &Window, Tree { mut nodes, incomplete, hit }: Tree) {
        let name = name_of(window);
        // The window's own node adds nothing to the list of windows.
        if nodes.len() == 1 {
            nodes.clear();
        }
        self.notes.extend(match incomplete {
            Some(Incomplete::Hung) => {
                Some(format!("The app of {name} does not answer, so controls or values are missing."))
            }
            Some(Incomplete::TooLarge) => Some(format!("{name} has too many controls to read them all in time.")),
            None if !nodes.is_empty() => None,
            None if window.state == WindowState::Minimized => {
                Some(format!("{name} exposes no accessibility tree while it is minimized: `focus` it first."))
            }
            None => Some(format!("{name} exposes no accessibility tree: use read_text, and click by `text`.")),
        });
        self.incomplete |= incomplete.is_some();
        self.hit = hit;
        let dialog = nodes.iter().rposition(|node| node.is_modal && node.depth > 0);
        self.inner_dialogs.extend(dialog.map(|index| (window.id, self.nodes.len() + index)));
        self.nodes.append(&mut nodes);
    }
}
