//! The focus after a text field was set through its toolkit. An app may take the text only at Return, or as the focus
//! leaves the field.

use diorama_accessibility::{Interaction, Node, Role, State};
use diorama_compositor::Window;
use diorama_error::{Code, Result};

use super::InputGuard;
use super::controls::End;

impl InputGuard<'_> {
    pub(super) fn remember_field(&self, field: &Node, window: &Window) {
        let seat = &self.display.seat;
        *seat.last_set_field.lock() = Some(field.clone());
        *seat.unfocused_field.lock() = window.app_kind().quirks().cannot_give_focus.then(|| field.clone());
    }

    /// Taps a key that types nothing, if the window has the keyboard, for an app that checks its form at each key.
    pub(super) async fn give_key_to(&self, window: &Window) -> Result<()> {
        let scene = self.display.scene().await?;
        if !scene.has_open_menu && scene.focused().is_some_and(|it| it.id == window.id) {
            self.tap("shift").await?;
        }
        Ok(())
    }

    /// Before a Return or a Tab: clicks the field of one line that the last call has set, if that lacks the focus. The key
    /// may be meant for a button that has it, such as a dialog's OK.
    pub async fn enter_set_field(&self) -> Result<()> {
        let Some(field) = &self.unfocused_field else { return Ok(()) };
        let scene = self.display.scene().await?;
        let Some(window) = scene.focused().filter(|it| it.id == field.window) else { return Ok(()) };
        let nodes = self.view.snapshot(&scene, Some(window)).await?.nodes;
        let is_meant = |it: &&Node| {
            it.handle == field.handle
                && !(it.is(State::Focused) || it.is_disabled() || it.is_multi_line)
                && (!scene.has_open_menu || it.is_in_popup(&scene))
        };
        let takes_key = |it: &Node| it.role == Role::Button && !it.is_toggle && it.is(State::Focused);
        let Some(field) = nodes.iter().find(is_meant).filter(|_| !nodes.iter().any(takes_key)) else { return Ok(()) };
        self.click_control(field, &mut Vec::new()).await?;
        self.await_effect().await?;
        match self.view.find_again(field).await?.is_some_and(|it| it.is(State::Focused)) {
            true => Ok(()),
            false => Err(Code::NotFound.because(format!(
                "The {field} that was set last did not take the focus when it was clicked, so no key was sent."
            ))),
        }
    }

    /// Clicks a box if the focus is still in the text field that was set before it. An app may act on that text only as the
    /// focus leaves, and would then undo what is set here. Returns true if the click was the whole interaction.
    pub(super) async fn leave_last_field(
        &self,
        node: &Node,
        interaction: &Interaction,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let is_tick = matches!((interaction, node.role), (Interaction::Invoke(_), Role::Checkbox | Role::Radio));
        let is_value = matches!((interaction, node.role), (Interaction::Set(_), Role::Combobox | Role::Spinbox));
        let field =
            self.display.seat.last_set_field.lock().take_if(|it| (is_tick || is_value) && it.window == node.window);
        let Some(field) = field else { return Ok(false) };
        if !self.view.find_again(&field).await?.is_some_and(|it| it.is(State::Focused)) {
            return Ok(false);
        }
        let popups = self.display.scene().await?.open_popups;
        match node.role {
            // The middle of a narrow one is a button.
            Role::Spinbox => self.click_end(node, End::Left, doubts).await?,
            _ => self.click_control(node, doubts).await?,
        }
        let scene = self.await_effect().await?.scene;
        if is_value && scene.focused().is_some_and(|it| it.id != node.window) {
            return Err(Code::NotFound.because(format!(
                "Another window took the focus as that left the {field}, so the {node} was not set."
            )));
        }
        if node.role == Role::Combobox && !node.is(State::Editable) && scene.open_popups > popups {
            self.escape().await?;
        }
        Ok(is_tick)
    }
}
