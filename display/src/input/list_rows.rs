//! Choosing a row of a list that is always open.

use diorama_accessibility::{Node, Role, State};
use diorama_compositor::Window;
use diorama_error::{Code, Result};

use super::InputGuard;
use super::drop_down::{named, no_such_choice};

impl InputGuard<'_> {
    /// Clicks the row, unless it is selected: a second click may clear it or start to rename it.
    pub(super) async fn choose_row(
        &self,
        list: &Node,
        window: &Window,
        choice: &str,
        doubts: &mut Vec<String>,
    ) -> Result<()> {
        let nodes = self.read_all(window).await?.1;
        let inside = nodes.into_iter().skip_while(|it| it.handle != list.handle).skip(1);
        let inside = inside.take_while(|it| it.depth > list.depth);
        let rows: Vec<_> = inside.filter(|it| it.role == Role::Item && !it.name.is_empty()).collect();
        let advice = "If it has other rows, use `scroll` with `until`, and `click`.";
        let row = named(&rows, choice).ok_or_else(|| no_such_choice(&rows).and(advice))?;
        if rows.iter().any(|it| it.name == row.name && it.rect.intersection(row.rect).is_none()) {
            return Err(Code::Ambiguous.because("The list has that text more than once. Use `click` with `nth`."));
        }
        if row.is(State::Selected) {
            return Ok(());
        }
        self.click_control(row, doubts).await?;
        self.await_effect().await?;
        let is_ignored = self.view.find_again(row).await?.is_some_and(|it| !it.is(State::Selected));
        doubts.extend(
            is_ignored.then(|| "The row was clicked, and the app does not say that it is selected.".to_owned()),
        );
        Ok(())
    }
}
