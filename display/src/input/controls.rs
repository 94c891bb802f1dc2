//! Operating a control: through the accessibility tree, or by pointer and keys where the toolkit has no such action,
//! as for selecting a tab or setting a web page's field.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use diorama_accessibility::{Action, Extent, Interaction, Node, Role, Scope, State, TREE_POLL_INTERVAL};
use diorama_compositor::Window;
use diorama_error::Result;
use tokio::time::Instant;

use super::{InputGuard, PRESS};
use crate::locator::{Element, Intent, Locator, Place, Reached, Target, blocked};

/// How long a drop-down list may take to open.
const LIST_TIMEOUT: Duration = Duration::from_secs(5);
/// Longer text needs the `type` operation, which reports how much arrived.
const MAX_TYPED_BYTES: usize = 1000;

impl InputGuard<'_> {
    /// Asks the toolkit to do it. Returns false if it cannot.
    pub(super) async fn perform(&self, node: &Node, interaction: &Interaction) -> Result<bool> {
        let (display, scene) = (self.display, self.display.scene().await?);
        let window = scene.window(node.window).ok_or(diorama_compositor::Error::NoWindow(node.window))?;
        // The compositor never sees this action, and the window may have been retitled since it was found.
        self.view.allow_window(&scene, window)?;
        display.accessibility.perform(display.window_context(&scene, window).await?, node, interaction).await
    }

    /// Performs the interaction. Returns false if the control does not support it. `doubts` gets a sentence for each
    /// click that could not be confirmed.
    pub async fn operate(
        &self,
        element: &Element,
        node: &Node,
        window: &Window,
        interaction: &Interaction,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        // A toolkit acts on a control whatever blocks it, so only a click can show that nothing does.
        if let Some(dialog) = element.possible_blocker() {
            if node.role.is_pressable() {
                self.click_control(node, doubts).await?;
                self.await_effect().await?;
                return element.check_not_ignored(self.view).await.map(|()| true);
            } else if node.is(State::Editable) {
                self.click_control(node, doubts).await?;
                self.await_effect().await?;
                if !self.view.reread(node.clone()).await?.is(State::Focused) {
                    return Err(blocked(node, dialog));
                }
            }
        }
        if self.perform(node, interaction).await? {
            return Ok(true);
        }
        match interaction {
            Interaction::Invoke(Action::Collapse) if node.role == Role::Combobox => {
                self.tap("Escape").await.map(|_| true)
            }
            // A click would only select the row.
            Interaction::Invoke(Action::Expand | Action::Collapse) if node.role == Role::Item => Ok(false),
            Interaction::Invoke(_) => self.click_control(node, doubts).await.map(|()| true),
            Interaction::Set(text) if node.is(State::Editable) && node.role != Role::Spinbox && can_type(text) => {
                self.click_control(node, doubts).await?;
                self.replace_text(&["ctrl+a"], text).await.map(|()| true)
            }
            Interaction::Set(choice) if node.role == Role::Combobox => self.choose(node, window, choice, doubts).await,
            Interaction::Set(_) | Interaction::ScrollIntoView => Ok(false),
        }
    }

    /// Replaces the line in a field that only the pixels show. `None` for a text that cannot be typed there.
    pub async fn retype_box(&self, place: &Place, target: Target, text: &str) -> Result<Option<Reached>> {
        if !can_type(text) {
            return Ok(None);
        }
        let reached = self.click(place, target).await?;
        // In Tk, ctrl+a goes to the start of the line.
        self.replace_text(&["End", "shift+Home"], text).await.map(|()| Some(reached))
    }

    async fn click_control(&self, node: &Node, doubts: &mut Vec<String>) -> Result<()> {
        let place = Locator::of_ref(self.view.describe(node.clone()).id).to(Intent::Press);
        let mut reached = self.click(&place, place.resolve(self.view).await?).await?;
        doubts.extend(reached.doubt(self.view).await?);
        Ok(())
    }

    async fn replace_text(&self, select_all: &[&str], text: &str) -> Result<()> {
        for combo in select_all.iter().chain(text.is_empty().then_some(&"Delete")) {
            self.tap(combo).await?;
        }
        let (compositor, typed) = (&self.display.compositor, AtomicUsize::new(0));
        self.display.request(compositor.type_text(text, self.scope.clone(), &typed)).await.map(drop)
    }

    /// Opens the list and clicks the choice, or closes the list again.
    async fn choose(&self, combo: &Node, window: &Window, choice: &str, doubts: &mut Vec<String>) -> Result<bool> {
        if !combo.is(State::Expanded) {
            self.click_control(combo, doubts).await?;
        }
        let deadline = Instant::now() + LIST_TIMEOUT;
        let mut watch = self.view.watch_until(deadline);
        // The list may slide into place, so two snapshots must agree.
        let mut earlier = Vec::new();
        loop {
            let (scene, scope) =
                (self.display.scene().await?, Scope { extent: Extent::WithScrolledAway, is_required: true });
            let mut items = self.view.read_trees(&scene, Some(window), scope, self.view.tree_deadline()).await?.nodes;
            let is_in_list = |item: &Node| {
                Node { rect: item.scrolled_out_of.unwrap_or(item.rect), ..item.clone() }.is_in_popup(&scene)
            };
            items.retain(|item| item.role.is_choice() && is_in_list(item));
            let places: Vec<_> = items.iter().map(|item| item.rect).collect();
            if !places.is_empty() && places == earlier || Instant::now() >= deadline {
                let named =
                    items.iter().filter(|it| it.name.to_lowercase() == choice.to_lowercase() && !it.is_disabled());
                return match named.min_by_key(|item| item.name != choice) {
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

/// Enter could send a form, and Tab would leave the field.
fn can_type(text: &str) -> bool {
    !text.contains(char::is_control) && text.len() <= MAX_TYPED_BYTES
}
