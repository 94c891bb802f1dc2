//! Operating a control while a dialog is open that may be modal, of which the app does not tell.
//!
//! A toolkit acts on a control whatever blocks it. So the pointer and the keys do the work, since a blocked window
//! ignores those. Where only the toolkit can set a value, a key must have changed that value first.

use diorama_accessibility::{Action, Interaction, Node, Role, State};
use diorama_compositor::Window;
use diorama_error::Result;
use diorama_vision::same_ink;

use super::InputGuard;
use super::controls::can_type;
use super::typing::Dialogs;
use crate::locator::{Element, blocked};

impl InputGuard<'_> {
    /// As [`Self::operate`]. It is an error if the control shows no reaction.
    pub(super) async fn operate_behind(
        &self,
        dialog: &str,
        (element, node, window): (&Element, &Node, &Window),
        interaction: &Interaction,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let require = |has_reacted: bool| if has_reacted { Ok(()) } else { Err(blocked(node, dialog)) };
        let is_editable = node.is(State::Editable) && node.role != Role::Spinbox;
        let before = self.await_effect().await?.image;
        match interaction {
            _ if node.role.is_pressable() => {
                self.click_control(node, doubts).await?;
                self.await_effect().await?;
                element.check_not_ignored(self.view).await.map(|()| true)
            }
            Interaction::Set(text) if node.value.as_ref() == Some(text) => Ok(true),
            Interaction::Invoke(Action::Select) if node.is(State::Selected) => Ok(true),
            Interaction::Set(_) | Interaction::Invoke(Action::Expand)
                if node.role == Role::Combobox && !is_editable =>
            {
                if !node.is(State::Expanded) {
                    self.click_control(node, doubts).await?;
                    require(self.await_effect().await?.scene.has_popup())?;
                }
                let Interaction::Set(choice) = interaction else { return Ok(true) };
                self.choose_from_list(window, choice, None, doubts).await
            }
            Interaction::Set(_) if node.is_date_editor => {
                require(self.set_date(node, interaction, doubts).await?).map(|()| true)
            }
            Interaction::Set(choice) if matches!(node.role, Role::List | Role::Tree) => {
                self.choose_row(node, window, choice, doubts).await.map(|()| true)
            }
            Interaction::Set(text) if node.role != Role::Item && !(is_editable && can_type(text)) => {
                self.click_control(node, doubts).await?;
                let mut has_reacted = false;
                for key in if is_editable { &["x"][..] } else { &["Up", "Down"] } {
                    if !has_reacted {
                        self.tap(key).await?;
                        has_reacted = self.has_changed(node).await?;
                    }
                }
                require(has_reacted)?;
                self.perform(node, interaction).await
            }
            _ => {
                let is_done =
                    self.operate_by_input(node, window, interaction, Dialogs::CheckedByCaller, doubts).await?;
                let has_reacted = self.has_changed(node).await?
                    || node.role == Role::Password && !same_ink(&before, &*self.view.pixels().await?, node.rect);
                require(has_reacted).map(|()| is_done)
            }
        }
    }

    /// The focus does not count, since a blocked window gives that to a field when it is raised.
    async fn has_changed(&self, before: &Node) -> Result<bool> {
        self.await_effect().await?;
        let now = self.view.reread(before.clone()).await?;
        let states = [State::Checked, State::Selected, State::Expanded];
        Ok(now.value != before.value || states.into_iter().any(|state| now.is(state) != before.is(state)))
    }
}
