//! Choosing a row of a list that is always open.

use diorama_accessibility::{Node, State};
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
        let rows: Vec<_> = list.rows_among(&nodes).cloned().collect();
        let advice = "If it has other rows, use `scroll` with `until`, and `click`.";
        let row = named(&rows, choice).ok_or_else(|| no_such_choice(&rows).and(advice))?;
        if rows.iter().any(|it| it.name == row.name && it.rect.intersection(row.rect).is_none()) {
            return Err(Code::Ambiguous.because("The list has that text more than once. Use `click` with `nth`."));
        }
        if !row.is(State::Selected) {
            self.click_control(row, doubts).await?;
            self.await_effect().await?;
        }
        doubts.extend(
            Node::adds_remark(&row.name, choice).then(|| format!("The row {:?} only starts with that text.", row.name)),
        );
        let nodes = self.read_all(window).await?.1;
        let Some(row) = nodes.iter().find(|it| it.handle == row.handle) else { return Ok(()) };
        if !row.is(State::Selected) {
            doubts.push("The row was clicked, and the app does not say that it is selected.".to_owned());
        }
        let other = list.selected_besides(row, &nodes);
        doubts.extend(other.map(|other| format!("The {other} is selected too.")));
        Ok(())
    }
}
