//! Editing a cell of a table or a row of a list.

use std::time::Duration;

use diorama_accessibility::{Node, Role, State};
use diorama_compositor::Window;
use diorama_error::{Code, Result};
use tokio::time::sleep;

use super::InputGuard;
use super::typing::Dialogs;
use crate::locator::Target;

/// Qt waits 400 ms for a second click before it opens an editor, and drops the keys that come meanwhile.
const EDITOR_DELAY: Duration = Duration::from_millis(450);

impl InputGuard<'_> {
    /// After a single click on `target`, waits for the editor that this opens if the cell was selected already.
    pub async fn await_cell_editor(&self, target: &Target) -> Result<()> {
        let control = target.element.as_ref().and_then(|it| it.control.as_ref());
        match control.zip(target.window.as_ref()) {
            Some((cell, window)) if self.before.is_some() => self.await_editor_of(cell, window).await,
            _ => Ok(()),
        }
    }

    async fn await_editor_of(&self, cell: &Node, window: &Window) -> Result<()> {
        let is_in_list = cell.role == Role::Item && !cell.is_in_popup(&self.display.compositor.last_scene());
        if is_in_list && cell.is(State::Selected) && window.app_kind().quirks().has_cell_editors {
            self.acknowledged().await?;
            sleep(EDITOR_DELAY).await;
        }
        Ok(())
    }

    /// Opens the cell's editor, and types the text and Return. No key but F2 is sent unless the editor has the focus.
    pub(super) async fn edit_cell(
        &self,
        cell: &Node,
        window: &Window,
        text: &str,
        dialogs: Dialogs,
        doubts: &mut Vec<String>,
    ) -> Result<bool> {
        let (accessibility, processes) = (&self.display.accessibility, &self.display.processes);
        accessibility.set_listening(processes, window, true).await;
        let has_editor = self.open_editor(cell, window, doubts).await;
        accessibility.set_listening(processes, window, false).await;
        if !has_editor? {
            return Err(Code::InvalidArgument.because(format!(
                "A click and F2 opened no field in the {cell}, so nothing was typed. Look at what they did."
            )));
        }
        doubts.extend(self.replace_text(&["ctrl+a"], text, dialogs).await?);
        self.tap("Return").await.map(|_| true)
    }

    /// Returns whether a field in the cell has got the focus, which only the app's events tell.
    async fn open_editor(&self, cell: &Node, window: &Window, doubts: &mut Vec<String>) -> Result<bool> {
        let watch = self.display.accessibility.watch_focus(&self.display.processes, window, false).await;
        let mut watch = watch.ok_or_else(|| Code::Unavailable.because("The app does not tell where its focus is."))?;
        // The app learns of a new listener by the same exchanges.
        watch.await_deferred_keys().await;
        self.click_control(cell, doubts).await?;
        self.await_editor_of(cell, window).await?;
        self.await_effect().await?;
        if watch.is_in_editor_of(&cell.handle).await {
            return Ok(true);
        }
        self.tap("F2").await?;
        self.acknowledged().await?;
        watch.await_deferred_keys().await;
        self.await_effect().await?;
        Ok(watch.is_in_editor_of(&cell.handle).await)
    }
}
