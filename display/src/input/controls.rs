//! Operating a control: through the accessibility tree, or by pointer and keys where the toolkit has no such action,
//! as for selecting a tab or setting a web page's field.

use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use diorama_accessibility::{Action, Interaction, Node, Role, State};
use diorama_compositor::{Scene, Window};
use diorama_error::Result;

use super::InputGuard;
use super::typing::Dialogs;
use crate::locator::{Element, Intent, Locator, Place};

/// Longer text needs the `type` operation, which reports how much arrived.
const MAX_TYPED_BYTES: usize = 1000;
/// From the edge of a control to the middle of its check box or its arrow, at scale 1.
const END_INSET: f64 = 10.0;

pub(super) enum End {
    Left,
    Right,
}

impl InputGuard<'_> {
    /// Asks the toolkit to do it. Returns false if it cannot.
    pub(super) async fn perform(&self, node: &Node, interaction: &Interaction) -> Result<bool> {
        let (display, scene) = (self.display, self.display.scene().await?);
        let window = scene.window(node.window).ok_or(diorama_compositor::Error::NoWindow(node.window))?;
        // The compositor never sees this action, and the window may have been retitled since it was found.
        self.view.allow_window(&scene, window)?;
        if !matches!(interaction, Interaction::ScrollIntoView) {
            self.note_action();
        }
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
        // A cell that is only a check box accepts the action in GTK 3, and does nothing.
        let is_bare_box = node.role == Role::Item && !node.actions.contains(&Action::Toggle);
        let quirks = window.app_kind().quirks();
        let needs_click = match interaction {
            Interaction::Invoke(_) if matches!(node.role, Role::Checkbox | Role::Radio) => {
                quirks.toggles_silently && !node.is_group
            }
            Interaction::Invoke(_) if node.is_toggle => quirks.toggles_silently,
            Interaction::Set(_) => matches!(node.role, Role::Item | Role::List | Role::Tree),
            Interaction::Invoke(Action::Toggle) => is_bare_box || lacks_actions(node, window),
            _ => false,
        };
        let needs_keys = quirks.sets_text_silently && matches!(node.role, Role::Textbox | Role::Password);
        match element.possible_blocker() {
            Some(dialog) => self.operate_behind(dialog, (element, node, window), interaction, doubts).await,
            None if let Interaction::Set(text) = interaction
                && needs_keys
                && can_type(text)
                && self.retype(node, window, text, doubts).await? =>
            {
                Ok(true)
            }
            None if node.is_date_editor && matches!(interaction, Interaction::Set(_)) => {
                self.set_date(node, interaction, doubts).await
            }
            None if !node.is_group && self.leave_last_field(node, interaction, doubts).await? => Ok(true),
            None if !needs_click && self.perform(node, interaction).await? => {
                if matches!((interaction, node.role), (Interaction::Set(_), Role::Textbox | Role::Password)) {
                    self.remember_field(node, window);
                    if quirks.sets_text_without_key {
                        self.give_key_to(window).await?;
                    }
                }
                if node.role == Role::Slider && quirks.sets_sliders_silently {
                    self.repeat_by_keys(node, interaction, doubts).await?;
                }
                if let (Interaction::Set(number), Role::Slider, true) =
                    (interaction, node.role, quirks.mishandles_values)
                {
                    self.step_to(node, number, doubts).await?;
                }
                Ok(true)
            }
            None => self.operate_by_input(node, window, interaction, Dialogs::Unchecked, doubts).await,
        }
    }

    pub(super) async fn operate_by_input(
        &self,
        node: &Node,
        window: &Window,
        interaction: &Interaction,
        dialogs: Dialogs,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let quirks = window.app_kind().quirks();
        match interaction {
            Interaction::Invoke(Action::Collapse) if node.role == Role::Combobox => {
                self.tap("Escape").await.map(|_| true)
            }
            &Interaction::Invoke(action @ (Action::Toggle | Action::Expand | Action::Collapse))
                if lacks_actions(node, window) =>
            {
                self.operate_row(node, action, doubts).await
            }
            // A click would only select the row.
            Interaction::Invoke(Action::Expand | Action::Collapse) if node.role == Role::Item => Ok(false),
            Interaction::Invoke(_) => self.click_control(node, doubts).await.map(|()| true),
            Interaction::Set(text) if node.role == Role::Item && can_type(text) => {
                self.edit_cell(node, window, text, dialogs, doubts).await.map(|()| true)
            }
            Interaction::Set(choice) if matches!(node.role, Role::List | Role::Tree) => {
                self.choose_row(node, window, choice, doubts).await.map(|()| true)
            }
            Interaction::Set(text) if node.role == Role::Spinbox && text.parse::<f64>().is_err() => Ok(false),
            Interaction::Set(number) if node.role == Role::Spinbox && quirks.mishandles_values => {
                self.type_number(node, window, number, dialogs, doubts).await
            }
            Interaction::Set(text) if node.is(State::Editable) && can_type(text) => {
                if node.role == Role::Combobox && quirks.sets_text_silently {
                    return self.choose_or_type(node, window, text, dialogs, doubts).await;
                }
                self.click_control(node, doubts).await?;
                doubts.extend(self.replace_text(&["ctrl+a"], text, dialogs).await?);
                Ok(true)
            }
            Interaction::Set(choice) if node.role == Role::Combobox => self.choose(node, window, choice, doubts).await,
            Interaction::Set(_) | Interaction::ScrollIntoView | Interaction::Focus => Ok(false),
        }
    }

    /// Types into the text field inside a spin box, with a decimal comma if that shows one. False if it has none.
    async fn type_number(
        &self,
        spin_box: &Node,
        window: &Window,
        number: &str,
        dialogs: Dialogs,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let nodes = self.view.snapshot(&self.display.scene().await?, Some(window)).await?.nodes;
        let inside = nodes.iter().skip_while(|it| it.handle != spin_box.handle).skip(1);
        let mut inside = inside.take_while(|it| it.depth > spin_box.depth);
        let Some(field) = inside.find(|it| it.is(State::Editable)) else { return Ok(false) };
        let amount = |node: &Node| node.value.as_ref()?.replace(',', ".").parse::<f64>().ok();
        let has_comma = field.value.as_ref().is_some_and(|it| it.contains(',')) && amount(field) == amount(spin_box);
        let number = if has_comma { number.replace('.', ",") } else { number.to_owned() };
        self.click_control(field, doubts).await?;
        self.await_effect().await?;
        doubts.extend(self.replace_text(&["ctrl+a"], &number, dialogs).await?);
        // It takes the number only as the focus leaves. Return could close its dialog.
        self.tap("Tab").await.map(|_| true)
    }

    /// Types a field's whole text, and closes the list of completions that this may have opened. Returns false, with
    /// nothing typed, if the keys would go elsewhere.
    async fn retype(&self, node: &Node, window: &Window, text: &str, doubts: &mut Vec<String>) -> Result<bool> {
        let has_keys = |node: &Node, scene: &Scene| {
            node.is(State::Focused) && !scene.has_open_menu && scene.focused().is_some_and(|it| it.id == window.id)
        };
        let mut scene = self.display.scene().await?;
        if scene.has_open_menu {
            return Ok(false);
        }
        let mut now = node.clone();
        if !has_keys(node, &scene) {
            self.click_control(node, doubts).await?;
            scene = self.await_effect().await?.scene;
            now = self.view.reread(now).await?;
            if !has_keys(&now, &scene) {
                return Ok(false);
            }
        }
        // In Qt WebEngine the selection can come after the first characters, and the next would replace those.
        if now.value.as_deref() != Some("") {
            self.tap("ctrl+a").await?;
            self.await_effect().await?;
        }
        doubts.extend(self.replace_text(&[], text, Dialogs::Unchecked).await?);
        let after = self.await_effect().await?.scene;
        // At a tooltip, the key would close the dialog.
        if after.has_open_menu || node.has_completions(&self.view.popups_of(window).await?) {
            self.tap("Escape").await?;
        }
        Ok(true)
    }

    pub(super) fn place_of(&self, node: &Node) -> Place {
        Locator::of_ref(self.view.describe(node.clone()).id).to(Intent::Press)
    }

    pub(super) async fn click_control(&self, node: &Node, doubts: &mut Vec<String>) -> Result<()> {
        let place = self.place_of(node);
        let mut reached = self.click(&place, place.resolve(self.view).await?).await?;
        doubts.extend(reached.doubt(self.view).await?);
        Ok(())
    }

    /// Clicks the box or the arrow that is drawn at one end of a control.
    pub(super) async fn click_end(&self, node: &Node, end: End, doubts: &mut Vec<String>) -> Result<()> {
        let inset = (END_INSET * self.display.scene().await?.scale.factor()) as i32;
        let place = self.place_of(node);
        let mut target = place.resolve(self.view).await?;
        if let Some(element) = &mut target.element {
            let rect = element.control.as_ref().unwrap_or(node).rect;
            element.found.x = match end {
                End::Left => rect.x.saturating_add(inset),
                End::Right => rect.right().saturating_sub(inset),
            };
        }
        doubts.extend(self.click(&place, target).await?.doubt(self.view).await?);
        Ok(())
    }

    /// Returns why the text may not have arrived, if it may not.
    pub(super) async fn replace_text(
        &self,
        select_all: &[&str],
        text: &str,
        dialogs: Dialogs,
    ) -> Result<Option<String>> {
        for combo in select_all.iter().chain(text.is_empty().then_some(&"Delete")) {
            self.tap(combo).await?;
        }
        // The field may be for a password.
        let is_secret = true;
        Ok(self.type_beside(dialogs, text, Duration::ZERO, is_secret, &AtomicUsize::new(0)).await?.doubt)
    }
}

fn lacks_actions(node: &Node, window: &Window) -> bool {
    node.role == Role::Item && window.app_kind().quirks().lacks_row_actions
}

/// Enter could send a form, and Tab would leave the field.
pub(super) fn can_type(text: &str) -> bool {
    !text.contains(char::is_control) && text.len() <= MAX_TYPED_BYTES
}
