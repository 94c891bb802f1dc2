//! Editing a cell of a table or a row of a list.

use std::time::Duration;

use diorama_accessibility::{CellEditor, FocusWatch, Interaction, Node, Role, State};
use diorama_compositor::{Cursor, Scene, Window};
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use diorama_vision::{is_blank, tick_box_in};
use image::RgbImage;
use tokio::time::sleep;

use super::InputGuard;
use super::typing::Dialogs;
use crate::locator::{Holds, Target};

/// Qt waits 400 ms for a second click before it opens an editor, and drops the keys that come meanwhile.
const EDITOR_DELAY: Duration = Duration::from_millis(450);

struct OpenEditor {
    kind: CellEditor,
    /// False for an editor that is there for good, which passes Return and Escape on to its dialog.
    takes_return: bool,
    watch: FocusWatch,
}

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

    /// Opens the cell's editor, and types the text or chooses it. Nothing is typed unless that editor has the focus.
    pub(super) async fn edit_cell(
        &self,
        cell: &Node,
        window: &Window,
        text: &str,
        dialogs: Dialogs,
        doubts: &mut Vec<String>,
    ) -> Result<()> {
        let before = self.view.capture(Cursor::Hidden).await?;
        check_cell(cell, text, &before.image)?;
        let (accessibility, processes) = (&self.display.accessibility, &self.display.processes);
        accessibility.set_listening(processes, window, true).await;
        let opened = self.open_editor(cell, window, doubts).await;
        accessibility.set_listening(processes, window, false).await;
        let has_list = |scene: &Scene| scene.has_open_menu || scene.has_open_list;
        let is_new = !before.scene.as_ref().is_some_and(has_list) && has_list(&self.display.scene().await?);
        // In GTK 3 the click opens the list of a cell's combo box at once.
        if is_new && opened.is_err() && window.app_kind().quirks().edits_focused_cell_at_click {
            return self.click_drawn_choice(text, before, doubts).await;
        }
        let OpenEditor { kind, takes_return, mut watch } = opened?;
        let last_key = if takes_return { "Return" } else { "Tab" };
        if kind == CellEditor::Line {
            doubts.extend(self.replace_text(&["ctrl+a"], text, dialogs).await?);
            return self.tap(last_key).await.map(drop);
        }
        let closed = || Code::InvalidArgument.because(format!("The list in the {cell} did not open."));
        let outcome =
            self.choose_in_focused_box(text, doubts).await.and_then(|is_open| is_open.then_some(()).ok_or_else(closed));
        // Many close at a choice, and the key would then reach the dialog.
        if self.editor_after(&[], cell, &mut watch).await?.is_some() && (outcome.is_ok() || takes_return) {
            self.tap(if outcome.is_ok() { last_key } else { "Escape" }).await?;
        }
        outcome
    }

    async fn open_editor(&self, cell: &Node, window: &Window, doubts: &mut Vec<String>) -> Result<OpenEditor> {
        let watch = self.display.accessibility.watch_focus(&self.display.processes, window, false).await;
        let mut watch = watch.ok_or_else(|| Code::Unavailable.because("The app does not tell where its focus is."))?;
        // The app learns of a new listener by the same exchanges.
        watch.await_deferred_keys().await;
        if window.app_kind().quirks().edits_focused_cell_at_click {
            return self.focus_and_click(cell, window, watch, doubts).await;
        }
        self.click_control(cell, doubts).await?;
        self.await_editor_of(cell, window).await?;
        let (mut editor, mut is_by_f2) = (self.editor_after(&[], cell, &mut watch).await?, false);
        self.check_no_dialog(cell, window).await?;
        if editor.is_none() {
            editor = self.editor_after(&["F2"], cell, &mut watch).await?;
            is_by_f2 = editor.is_some();
            self.check_no_dialog(cell, window).await?;
        }
        // An editor that had the focus already sends no event until the focus comes back to it.
        if editor.is_none() && cell.is(State::Focused) && !watch.moves().await.has_moved {
            editor = self.editor_after(&["Tab", "shift+Tab"], cell, &mut watch).await?;
        }
        let cause = match editor {
            Some(kind @ (CellEditor::Line | CellEditor::DropDown)) => {
                return Ok(OpenEditor { kind, takes_return: is_by_f2, watch });
            }
            Some(CellEditor::Other) if is_by_f2 => {
                self.editor_after(&["Escape"], cell, &mut watch).await?;
                "has an editor that is no field of one line. Open it with F2, and choose or type there"
            }
            Some(CellEditor::Other) => "has an editor that is no field of one line. It has the focus now",
            None => "was clicked and got F2, and no field in it took the focus. It may need a double click",
        };
        Err(Code::InvalidArgument.because(format!("The {cell} {cause}. Nothing was typed.")))
    }

    /// Opens the editor with one click, since two might count as a double click and activate the row.
    async fn focus_and_click(
        &self,
        cell: &Node,
        window: &Window,
        mut watch: FocusWatch,
        doubts: &mut Vec<String>,
    ) -> Result<OpenEditor> {
        self.perform(cell, &Interaction::Focus).await?;
        self.await_effect().await?;
        self.click_control(cell, doubts).await?;
        let editor = self.editor_after(&[], cell, &mut watch).await?;
        self.check_no_dialog(cell, window).await?;
        match editor {
            Some(kind @ CellEditor::Line) => Ok(OpenEditor { kind, takes_return: true, watch }),
            _ => Err(Code::InvalidArgument.because(format!(
                "The {cell} was clicked, and no field of one line opened in it. Nothing was typed. Look: it may wait \
                 for a shortcut's keys."
            ))),
        }
    }

    async fn check_no_dialog(&self, cell: &Node, window: &Window) -> Result<()> {
        match self.display.scene().await?.focused().filter(|it| it.id != window.id) {
            Some(dialog) => Err(Code::InvalidArgument.because(format!(
                "The {cell} has opened {} in place of an editor. Nothing was typed. Set the value there or, if that \
                 window is for something else, double-click the cell and type.",
                dialog.id
            ))),
            None => Ok(()),
        }
    }

    async fn editor_after(&self, keys: &[&str], cell: &Node, watch: &mut FocusWatch) -> Result<Option<CellEditor>> {
        for key in keys {
            self.tap(key).await?;
        }
        self.acknowledged().await?;
        watch.await_deferred_keys().await;
        self.await_effect().await?;
        Ok(watch.editor_in(&cell.handle).await)
    }
}

/// Refuses a cell whose pixels show that the caller means something else than its text.
fn check_cell(cell: &Node, text: &str, screen: &RgbImage) -> Result<()> {
    let has_box = || cell.is(State::Checked) || tick_box_in(screen, cell.rect).is_some();
    // The caret of an open editor is at the left edge.
    let (rect, margin) = (cell.rect, cell.rect.height as i32 / 4);
    let inside = Rect::from_edges(rect.x + 2 * margin, rect.y + margin, rect.right() - margin, rect.bottom() - margin);
    let cause = if Holds::of_value(text) == Holds::TextOrTick && has_box() {
        "takes true or false for its box. To give it this text, click it, press F2 and type"
    } else if cell.name.is_empty() && !is_blank(screen, inside) {
        "shows a picture or a control that the app does not list. Look at it, and use click"
    } else {
        return Ok(());
    };
    Err(Code::InvalidArgument.because(format!("The {cell} {cause}.")))
}
