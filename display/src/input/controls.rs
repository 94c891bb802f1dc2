//! Operating a control: through the accessibility tree, or by pointer and keys where the toolkit has no such action,
//! as for selecting a tab or setting a web page's field.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use diorama_accessibility::{Action, Interaction, Node, Role, State, TREE_POLL_INTERVAL};
use diorama_compositor::{Button, Press, Window};
use diorama_error::Result;
use tokio::time::{Instant, sleep};

use super::{InputGuard, PRESS};

/// How long a drop-down list may take to open.
const LIST_TIMEOUT: Duration = Duration::from_secs(5);
/// Longer text needs the `type` operation, which reports how much arrived.
const MAX_TYPED_BYTES: usize = 1000;

impl InputGuard<'_> {
    /// Performs the interaction. Returns false if the control does not support it.
    pub async fn operate(&self, node: &Node, window: &Window, interaction: &Interaction) -> Result<bool> {
        let (display, scene) = (self.display, self.display.scene().await?);
        // The compositor never sees this action, and the window may have been retitled since it was found.
        self.view.allow_window(&scene, scene.window(window.id).unwrap_or(window))?;
        if display.accessibility.perform(display.window_context(&scene, window).await?, node, interaction).await? {
            return Ok(true);
        }
        match interaction {
            Interaction::Invoke(Action::Collapse) if node.role == Role::Combobox => {
                self.tap("Escape").await.map(|_| true)
            }
            // A click would only select the row.
            Interaction::Invoke(Action::Expand | Action::Collapse) if node.role == Role::Item => Ok(false),
            Interaction::Invoke(_) => self.click(node).await.map(|()| true),
            Interaction::Set(text) if node.is(State::Editable) && node.role != Role::Spinbox => {
                self.retype(node, text).await
            }
            Interaction::Set(choice) if node.role == Role::Combobox => self.choose(node, window, choice).await,
            Interaction::Set(_) | Interaction::ScrollIntoView => Ok(false),
        }
    }

    async fn click(&self, node: &Node) -> Result<()> {
        self.move_to(node.rect.center()).await?;
        self.button(Button::Left, Press::Down).await?;
        sleep(PRESS).await;
        self.button(Button::Left, Press::Up).await.map(drop)
    }

    async fn retype(&self, field: &Node, text: &str) -> Result<bool> {
        // Enter could send a form, and Tab would leave the field.
        if text.contains(char::is_control) || text.len() > MAX_TYPED_BYTES {
            return Ok(false);
        }
        self.click(field).await?;
        self.tap("ctrl+a").await?;
        if text.is_empty() {
            self.tap("Delete").await?;
        }
        self.display.request(self.display.compositor.type_text(text, self.scope.clone(), &AtomicUsize::new(0))).await?;
        Ok(true)
    }

    /// Opens the list and clicks the choice, or closes the list again.
    async fn choose(&self, combo: &Node, window: &Window, choice: &str) -> Result<bool> {
        let deadline = Instant::now() + LIST_TIMEOUT;
        let mut watch = self.view.watch_until(deadline);
        if !combo.is(State::Expanded) {
            self.click(combo).await?;
        }
        // The list may slide into place, so two snapshots must agree.
        let mut earlier = Vec::new();
        loop {
            let scene = self.display.scene().await?;
            let mut items = self.view.snapshot(&scene, Some(window)).await?.nodes;
            items.retain(|item| item.role.is_choice() && item.is_in_popup(&scene));
            let places: Vec<_> = items.iter().map(|item| item.rect).collect();
            if !places.is_empty() && places == earlier || Instant::now() >= deadline {
                return match items.iter().find(|item| item.name.eq_ignore_ascii_case(choice) && !item.is_disabled()) {
                    Some(item) => self.click(item).await.map(|()| true),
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
