//! The states of check boxes that a toolkit draws and does not tell, taken from the pixels.

use diorama_accessibility::{Node, Role, State};
use diorama_compositor::{Cursor, Scene, Window};
use diorama_error::Result;
use diorama_geometry::Point;
use diorama_vision::{Tick, is_grey, tick_box_in, tick_in, tick_of_row};
use image::RgbImage;

use super::View;

/// Anything larger in a cell is a picture, at scale 1.
const MAX_BOX_SIDE: f64 = 18.0;

impl View<'_> {
    /// For the items of a popover menu, and for a cell that holds nothing but a check box.
    pub(super) async fn read_missing_ticks(&self, scene: &Scene, window: &Window, nodes: &mut [Node]) -> Result<()> {
        let quirks = window.app_kind().quirks();
        let is_untold = |node: &&mut Node| {
            let is_silent = match node.role {
                Role::Checkbox | Role::Radio => quirks.omits_ticks_in_popovers && node.has(State::Checked).is_none(),
                Role::Item => {
                    quirks.omits_controls_in_cells
                        && node.name.is_empty()
                        && !(node.is(State::Checked) || node.is(State::Mixed) || node.is_in_popup(scene))
                }
                _ => false,
            };
            is_silent && is_uncovered(scene, node)
        };
        let untold: Vec<_> = nodes.iter_mut().filter(is_untold).collect();
        if untold.is_empty() {
            return Ok(());
        }
        let image = self.frame(Cursor::Hidden).await?.image;
        for node in untold {
            let tick = match node.role {
                Role::Item => has_ticked_box(&image, scene, node).then_some(Tick::Ticked),
                _ => tick_of_row(&image, node.rect),
            };
            let Some(tick @ (Tick::Blank | Tick::Ticked)) = tick else { continue };
            node.unknown_states.retain(|state| *state != State::Checked);
            node.states.extend((tick == Tick::Ticked && !node.is(State::Mixed)).then_some(State::Checked));
        }
        Ok(())
    }
}

/// A box in colour may be an icon.
fn has_ticked_box(image: &RgbImage, scene: &Scene, cell: &Node) -> bool {
    tick_box_in(image, cell.rect).is_some_and(|drawn| {
        f64::from(drawn.height) <= MAX_BOX_SIDE * scene.scale.factor()
            && is_grey(image, drawn)
            && tick_in(image, drawn) == Some(Tick::Ticked)
    })
}

/// Whether its window is on top at both its ends.
fn is_uncovered(scene: &Scene, node: &Node) -> bool {
    let is_own =
        |x| scene.layer_at(Point::new(x, node.rect.center().y)).is_some_and(|it| it.window == Some(node.window));
    node.scrolled_out_of.is_none() && is_own(node.rect.x) && is_own(node.rect.right() - 1)
}
