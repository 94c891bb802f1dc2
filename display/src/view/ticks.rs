//! The states of check boxes that a toolkit draws and does not tell, taken from the pixels.

use diorama_accessibility::{Node, Role, State};
use diorama_compositor::{Cursor, Scene, Window};
use diorama_error::Result;
use diorama_geometry::Point;
use diorama_vision::{Tick, is_grey, tick_box_in, tick_in, tick_of_row};

use super::View;

/// Anything larger in a cell is a picture, at scale 1.
const MAX_BOX_SIDE: f64 = 18.0;

impl View<'_> {
    /// Takes from the pixels whether the items of a popover menu are ticked, where the toolkit does not tell.
    pub(super) async fn read_missing_ticks(&self, scene: &Scene, window: &Window, nodes: &mut [Node]) -> Result<()> {
        if !window.app_kind().quirks().omits_ticks_in_popovers {
            return Ok(());
        }
        let is_unknown = |node: &&mut Node| {
            matches!(node.role, Role::Checkbox | Role::Radio)
                && node.has(State::Checked).is_none()
                && is_uncovered(scene, node)
        };
        let boxes: Vec<_> = nodes.iter_mut().filter(is_unknown).collect();
        if boxes.is_empty() {
            return Ok(());
        }
        let image = self.frame(Cursor::Hidden).await?.image;
        for node in boxes {
            let Some(tick @ (Tick::Blank | Tick::Ticked)) = tick_of_row(&image, node.rect) else { continue };
            node.unknown_states.retain(|state| *state != State::Checked);
            node.states.extend((tick == Tick::Ticked && !node.is(State::Mixed)).then_some(State::Checked));
        }
        Ok(())
    }

    /// The same for a cell that holds nothing but a check box, which the toolkit does not list. One in colour may be an icon.
    pub(super) async fn read_ticks_in_cells(&self, scene: &Scene, window: &Window, nodes: &mut [Node]) -> Result<()> {
        if !window.app_kind().quirks().omits_controls_in_cells {
            return Ok(());
        }
        let is_silent = |node: &&mut Node| {
            node.role == Role::Item
                && node.name.is_empty()
                && !(node.is(State::Checked) || node.is(State::Mixed) || node.is_in_popup(scene))
                && is_uncovered(scene, node)
        };
        let cells: Vec<_> = nodes.iter_mut().filter(is_silent).collect();
        if cells.is_empty() {
            return Ok(());
        }
        let image = self.frame(Cursor::Hidden).await?.image;
        for cell in cells {
            let drawn =
                tick_box_in(&image, cell.rect).filter(|it| f64::from(it.height) <= MAX_BOX_SIDE * scene.scale.factor());
            if drawn.filter(|&it| is_grey(&image, it)).and_then(|it| tick_in(&image, it)) == Some(Tick::Ticked) {
                cell.unknown_states.retain(|state| *state != State::Checked);
                cell.states.push(State::Checked);
            }
        }
        Ok(())
    }
}

/// Whether its window is on top at both its ends.
fn is_uncovered(scene: &Scene, node: &Node) -> bool {
    let is_own =
        |x| scene.layer_at(Point::new(x, node.rect.center().y)).is_some_and(|it| it.window == Some(node.window));
    node.scrolled_out_of.is_none() && is_own(node.rect.x) && is_own(node.rect.right() - 1)
}
