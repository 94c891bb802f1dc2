//! Choosing an item by its path through an app's menus.

use diorama_accessibility::Role;
use diorama_compositor::{Cursor, LayerKind, Scene};
use diorama_error::Result;

use super::InputGuard;
use crate::locator::{Intent, Locator, MenuLevel, Narrowing, Place, Reached, Selector, Target};

impl InputGuard<'_> {
    /// Clicks `target`, which `first` has found, and then each of `items` in the menu that the click before has opened.
    /// If an item cannot be clicked, the menus are closed again.
    pub async fn choose_from_menu(&self, first: &Locator, target: Target, items: &[String]) -> Result<Reached> {
        let mut place = first.clone().to(Intent::Press);
        let mut target = target;
        let scene = self.display.compositor.last_scene();
        let is_in_bar = target.point.and_then(|it| scene.layer_at(it)).is_some_and(|it| it.kind != LayerKind::Popup);
        let keeps_bar = is_in_bar && target.window.as_ref().is_some_and(|it| it.app_kind().quirks().stays_in_menu_bar);
        for (level, item) in items.iter().enumerate() {
            let before = self.open_menu(&place, target).await?;
            let narrowing = Narrowing { exact: first.narrowing.exact, ..Narrowing::default() };
            let locator = Locator::new(Selector::text(std::slice::from_ref(item))?, first.window.clone());
            let locator = locator.narrowed(&narrowing, first.lang.as_deref()).in_menu(before);
            let context = format!(
                "That is item {} of the menu path. The one before it was clicked, and has run if it is no submenu.",
                level + 2
            );
            let was_open = has_popup(&self.display.compositor.last_scene());
            let found = self.find_item(locator, level + 1, &context).await;
            if found.is_err() && keeps_bar && was_open {
                self.tap("Escape").await?;
                self.await_effect().await?;
            }
            (place, target) = found?;
        }
        self.click(&place, target).await
    }

    /// Finds an item in the last of some open menus. If it cannot, it closes them and adds `context` to the error.
    pub(super) async fn find_item(&self, item: Locator, menus: usize, context: &str) -> Result<(Place, Target)> {
        let place = item.to(Intent::Press);
        match place.resolve(self.view).await {
            Ok(target) => Ok((place, target)),
            Err(error) => self.close_menus(menus).await.and(Err(error.and(context))),
        }
    }

    /// Returns what identifies the items of the menu that has opened.
    async fn open_menu(&self, place: &Place, target: Target) -> Result<MenuLevel> {
        let mut before = self.view.capture(Cursor::Hidden).await?;
        let target = self.click(place, target).await?.target;
        let after = self.await_effect().await?;
        let is_bar = matches!(place, Place::Locator(locator, _) if matches!(locator.menu, Some(MenuLevel::Bar)));
        let pressed = before.scene.as_ref().zip(target.point).and_then(|(scene, point)| scene.layer_at(point));
        let is_bar = is_bar && pressed.is_none_or(|layer| layer.kind != LayerKind::Popup);
        // If the menu was open already, most toolkits have closed it now. Tk leaves it open.
        if let Some(scene) = before.scene.as_mut().filter(|scene| is_bar && has_popup(scene)) {
            scene.layers.retain(|layer| layer.kind != LayerKind::Popup);
            if !has_popup(&after.scene) {
                self.click(place, target.clone()).await?;
                self.await_effect().await?;
                before = after.into();
            }
        }
        self.keep_submenu_open(&target).await?;
        Ok(MenuLevel::OpenedSince(before))
    }

    /// After a click on `target`, opens its submenu again if the pointer's arrival had opened it and the click has
    /// closed it.
    pub async fn keep_submenu_open(&self, target: &Target) -> Result<()> {
        let closes = target.window.as_ref().is_some_and(|it| it.app_kind().quirks().toggles_submenus);
        let control = target.element.as_ref().and_then(|it| it.control.as_ref());
        let Some(parent) = control.filter(|it| closes && it.role == Role::Menu) else { return Ok(()) };
        if !parent.is_in_popup(&self.display.compositor.last_scene()) {
            return Ok(());
        }
        let scene = self.await_effect().await?.scene;
        let newest = scene.layers.iter().find(|layer| layer.kind == LayerKind::Popup);
        if newest.is_some_and(|menu| menu.rect.contains(parent.rect.center())) {
            self.tap("Right").await?;
            self.await_effect().await?;
        }
        Ok(())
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

pub(super) fn has_popup(scene: &Scene) -> bool {
    scene.layers.iter().any(|layer| layer.kind == LayerKind::Popup)
}
