//! Popups that open or close while text is typed.

use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::Node;
use diorama_compositor::{Scene, Shell, Window};
use diorama_error::Result;
use tokio::time::Instant;

use super::InputGuard;

const PAINT_TIMEOUT: Duration = Duration::from_secs(2);
/// GTK updates a list of completions 100 ms after the last key.
const COMPLETION_TIME: Duration = Duration::from_millis(250);
const ROUNDING_PIXELS: u32 = 2;

impl InputGuard<'_> {
    /// If more popups are open than `before`, waits until they are painted. Until then nothing says what is in them.
    pub(super) async fn await_new_popups(&self, before: usize) -> Result<Arc<Scene>> {
        let compositor = &self.display.compositor;
        let is_early = |scene: &Scene| scene.open_popups > before.max(scene.popups().count());
        let mut scene = compositor.last_scene();
        if is_early(&scene) {
            let mut watch = self.view.watch_until(Instant::now() + PAINT_TIMEOUT);
            while is_early(&compositor.last_scene()) && watch.changed().await? {}
            scene = compositor.last_scene();
        }
        Ok(scene)
    }

    /// Lets an open list of completions follow the text. Until then it takes a Return or a Tab for itself, even if it is
    /// about to close.
    pub(super) async fn await_completions(&self) -> Result<()> {
        if self.display.compositor.last_scene().open_popups > 0 {
            self.settle(COMPLETION_TIME).await?;
        }
        Ok(())
    }
}

/// Whether a popup with no listed items is a menu. On Wayland a list of completions has a grab too, but it is as wide as
/// its field.
pub(super) fn has_unlisted_menu(scene: &Scene, window: &Window, field: Option<&Node>) -> bool {
    let is_wider = |field: &Node| scene.popups().all(|popup| popup.rect.width + ROUNDING_PIXELS < field.rect.width);
    window.app_kind().quirks().omits_context_menus
        && scene.has_open_menu
        && (window.shell == Shell::X11 || field.is_some_and(is_wider))
}
