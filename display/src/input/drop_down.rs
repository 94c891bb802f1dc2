//! Choosing an item of a combo box as a user does, where its toolkit has no way to.

use std::collections::HashSet;
use std::time::Duration;

use diorama_accessibility::{Extent, Handle, Node, Role, Scope, State, TREE_POLL_INTERVAL};
use diorama_compositor::{Scene, Window};
use diorama_error::Result;
use tokio::time::Instant;

use super::{InputGuard, PRESS};

/// How long a drop-down list may take to open.
const LIST_TIMEOUT: Duration = Duration::from_secs(5);

impl InputGuard<'_> {
    /// Opens the list and clicks the choice, or closes the list again.
    pub(super) async fn choose(
        &self,
        combo: &Node,
        window: &Window,
        choice: &str,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let mut before = None;
        if !combo.is(State::Expanded) {
            let nodes = self.view.snapshot(&self.display.scene().await?, Some(window)).await?.nodes;
            before = Some(nodes.into_iter().map(|node| node.handle).collect());
            self.click_control(combo, doubts).await?;
        }
        self.choose_from_list(window, choice, before, doubts).await
    }

    /// Moves to the item with the arrow keys, and presses Enter if the app says that it has the focus.
    async fn choose_by_keys(&self, window: &Window, items: &[&Node], wanted: &Node) -> Result<bool> {
        let enabled = || items.iter().filter(|item| item.role == Role::MenuItem && !item.is_disabled());
        let from = enabled().position(|item| item.is(State::Focused)).unwrap_or_default();
        let to = enabled().position(|item| item.handle == wanted.handle).unwrap_or_default();
        for _ in 0..from.abs_diff(to) {
            self.tap(if to > from { "Down" } else { "Up" }).await?;
        }
        self.acknowledged().await?;
        let mut watch = self.view.watch_until(Instant::now() + LIST_TIMEOUT);
        loop {
            let nodes = self.read_all(window).await?.1;
            let has_focus = nodes.iter().any(|node| node.handle == wanted.handle && node.is(State::Focused));
            if has_focus || !watch.changed_or_after(TREE_POLL_INTERVAL).await? {
                return self.tap(if has_focus { "Return" } else { "Escape" }).await.map(|_| has_focus);
            }
        }
    }

    async fn read_all(&self, window: &Window) -> Result<(Scene, Vec<Node>)> {
        let scene = self.display.scene().await?;
        let scope = Scope { extent: Extent::WithScrolledAway, is_required: true, skips_sheets: true };
        let nodes = self.view.read_trees(&scene, Some(window), scope, self.view.tree_deadline()).await?.nodes;
        Ok((scene, nodes))
    }

    /// `before` has the controls that were in view before the list opened.
    pub(super) async fn choose_from_list(
        &self,
        window: &Window,
        choice: &str,
        before: Option<HashSet<Handle>>,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let deadline = Instant::now() + LIST_TIMEOUT;
        let mut watch = self.view.watch_until(deadline);
        // The list may slide into place, so two snapshots must agree.
        let mut earlier = Vec::new();
        loop {
            let (scene, nodes) = self.read_all(window).await?;
            let items = choices(&nodes, &scene, before.as_ref());
            let places: Vec<_> = items.iter().map(|item| item.rect).collect();
            if !places.is_empty() && places == earlier || Instant::now() >= deadline {
                let named =
                    items.iter().filter(|it| it.name.to_lowercase() == choice.to_lowercase() && !it.is_disabled());
                let has_stale_rects = window.app_kind().quirks().misplaces_drop_downs
                    && items.iter().any(|item| item.role == Role::MenuItem && item.scrolled_out_of.is_some());
                return match named.min_by_key(|item| item.name != choice) {
                    Some(item) if has_stale_rects => self.choose_by_keys(window, &items, item).await,
                    Some(item) => self.click_control(item, doubts).await.map(|()| true),
                    // With no list open, the key would close the dialog.
                    None if items.is_empty() => Ok(false),
                    None => self.tap("Escape").await.map(|_| false),
                };
            }
            watch.changed_or_after(if places.is_empty() { TREE_POLL_INTERVAL } else { PRESS }).await?;
            earlier = places;
        }
    }
}

/// The items of the open list: those in a popup, or else those of a list that has appeared inside the window.
fn choices<'a>(nodes: &'a [Node], scene: &Scene, before: Option<&HashSet<Handle>>) -> Vec<&'a Node> {
    let is_in_popup = |item: &&Node| {
        let rect = item.scrolled_out_of.unwrap_or(item.rect);
        item.role.is_choice() && Node { rect, ..Node::clone(item) }.is_in_popup(scene)
    };
    if nodes.iter().any(|item| is_in_popup(&item)) {
        return nodes.iter().filter(is_in_popup).collect();
    }
    let is_new_list = |(_, node): &(usize, &Node)| {
        matches!(node.role, Role::List | Role::Menu)
            && node.scrolled_out_of.is_none()
            && before.is_some_and(|before| !before.contains(&node.handle))
    };
    let inside = |(index, list): (usize, &'a Node)| nodes[index + 1..].iter().take_while(|it| it.depth > list.depth);
    nodes.iter().enumerate().filter(is_new_list).flat_map(inside).filter(|item| item.role.is_choice()).collect()
}
