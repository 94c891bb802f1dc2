//! Choosing an item by its path through an app's menus.

use std::time::Duration;

use diorama_accessibility::Role;
use diorama_compositor::{Cursor, Layer, LayerKind, Scene};
use diorama_error::Result;
use tokio::time::Instant;

use super::InputGuard;
use crate::locator::{Intent, Locator, MenuLevel, Narrowing, Place, Reached, Selector, Target};

const SUBMENU_DELAY: Duration = Duration::from_millis(500);

impl InputGuard<'_> {
    /// Clicks `target`, which `first` has found, and then each of `items` in the menu that the click before has opened.
    /// If an item cannot be clicked, the menus are closed again.
    pub async fn choose_from_menu(&self, first: &Locator, target: Target, items: &[String]) -> Result<Reached> {
        let mut place = first.clone().to(Intent::Press);
        let mut target = target;
        for (level, item) in items.iter().enumerate() {
            let before = self.open_menu(&place, target).await?;
            let narrowing = Narrowing { exact: first.narrowing.exact, ..Narrowing::default() };
            let locator = Locator::new(Selector::text(std::slice::from_ref(item))?, first.window.clone());
            place = locator.narrowed(&narrowing, first.lang.as_deref()).in_menu(before).to(Intent::Press);
            target = match place.resolve(self.view).await {
                Ok(target) => target,
                Err(error) => {
                    self.close_menus(level + 1).await?;
                    return Err(error.and(format_args!("That is item {} of the menu path.", level + 2)));
                }
            };
        }
        self.click(&place, target).await
    }

    /// Returns what identifies the items of the menu that has opened.
    async fn open_menu(&self, place: &Place, target: Target) -> Result<MenuLevel> {
        let mut before = self.view.capture(Cursor::Hidden).await?;
        let target = self.click(place, target).await?.target;
        let after = self.await_effect().await?;
        let layers = after.scene.layers.clone();
        let is_bar = matches!(place, Place::Locator(locator, _) if matches!(locator.menu, Some(MenuLevel::Bar)));
        // If the menu was open already, most toolkits have closed it now. Tk leaves it open.
        if let Some(scene) = before.scene.as_mut().filter(|scene| is_bar && has_popup(scene)) {
            scene.layers.retain(|layer| layer.kind != LayerKind::Popup);
            if !has_popup(&after.scene) {
                self.click(place, target.clone()).await?;
                self.await_effect().await?;
                before = after.into();
            }
        }
        // GTK 3 opens a submenu under the pointer, and closes it again at a click that comes a second later.
        let is_submenu =
            target.element.as_ref().and_then(|it| it.control.as_ref()).is_some_and(|it| it.role == Role::Menu);
        let is_as_before =
            is_submenu && before.scene.as_ref().is_some_and(|scene| has_popup(scene) && scene.layers == layers);
        if is_as_before && !self.await_new_layer(&layers).await? && target.is_unchanged(self.view).await? {
            self.click(place, target).await?;
            self.await_effect().await?;
        }
        Ok(MenuLevel::OpenedSince(before))
    }

    /// Whether a menu or a window opens or closes within the time that toolkits delay a submenu.
    async fn await_new_layer(&self, layers: &[Layer]) -> Result<bool> {
        let mut watch = self.view.watch_until(Instant::now() + SUBMENU_DELAY);
        while self.display.scene().await?.layers == layers {
            if !watch.changed().await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn close_menus(&self, levels: usize) -> Result<()> {
        for _ in 0..levels {
            // With no menu open, the key would close the dialog.
            if has_popup(&self.display.scene().await?) {
                self.tap("Escape").await?;
                self.await_effect().await?;
            }
        }
        Ok(())
    }
}

fn has_popup(scene: &Scene) -> bool {
    scene.layers.iter().any(|layer| layer.kind == LayerKind::Popup)
}
