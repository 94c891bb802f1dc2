//! Choosing an item by its path through an app's menus.

use diorama_accessibility::Role;
use diorama_compositor::{Cursor, LayerKind, Scene};
use diorama_error::{Code, Result};
use diorama_geometry::Rect;
use diorama_vision::has_lost_menu;

use super::InputGuard;
use crate::locator::{Element, Intent, Locator, MenuLevel, Narrowing, Place, Reached, Selector, Target};

impl InputGuard<'_> {
    /// Clicks `target`, which `first` has found, and then each of `items` in the menu that the click before has opened.
    /// If an item cannot be clicked, the menus are closed again.
    pub async fn choose_from_menu(&self, first: &Locator, target: Target, items: &[String]) -> Result<Reached> {
        let mut place = first.clone().to(Intent::Press);
        let mut target = target;
        let scene = self.display.compositor.last_scene();
        let title = target.element.as_ref().and_then(|it| it.control.as_ref());
        let is_in_bar =
            title.is_some_and(|it| matches!(it.role, Role::Menu | Role::MenuItem) && !it.is_in_popup(&scene));
        let keeps_bar = is_in_bar && target.window.as_ref().is_some_and(|it| it.app_kind().quirks().stays_in_menu_bar);
        let mut open = Vec::new();
        for (level, item) in items.iter().enumerate() {
            let before = self.open_menu(&place, target).await?;
            let narrowing = Narrowing { exact: first.narrowing.exact, ..Narrowing::default() };
            let locator = Locator::new(Selector::text(std::slice::from_ref(item))?, first.window.clone());
            let locator = locator.narrowed(&narrowing, first.lang.as_deref()).in_menu(before);
            let context = format!(
                "That is item {} of the menu path. The one before it was clicked, and has run if it is no submenu.",
                level + 2
            );
            open = popups(&self.display.compositor.last_scene());
            let found = self.find_item(locator, level + 1, &context).await;
            if found.is_err() && keeps_bar && !open.is_empty() {
                self.escape().await?;
            }
            (place, target) = found?;
        }
        let outcome = self.click(&place, target).await;
        let has_missed = outcome.as_ref().is_err_and(|error| matches!(error.code, Code::NotFound | Code::Ambiguous));
        if has_missed && popups(&self.display.compositor.last_scene()).iter().any(|it| open.contains(it)) {
            self.close_menus(items.len(), &open).await?;
            if keeps_bar {
                self.escape().await?;
            }
        }
        outcome
    }

    /// Finds an item in the last of some open menus. If it cannot, it closes them and adds `context` to the error.
    pub(super) async fn find_item(&self, item: Locator, menus: usize, context: &str) -> Result<(Place, Target)> {
        let outer = match &item.menu {
            Some(MenuLevel::OpenedSince(before)) => before.scene.iter().flat_map(popups).collect(),
            _ => Vec::new(),
        };
        let place = item.to(Intent::Press);
        match place.resolve(self.view).await {
            Ok(target) => Ok((place, target)),
            Err(error) => self.close_menus(menus, &outer).await.and(Err(error.and(context))),
        }
    }

    /// Returns what identifies the items of the menu that has opened.
    async fn open_menu(&self, place: &Place, target: Target) -> Result<MenuLevel> {
        let mut before = self.view.capture(Cursor::Hidden).await?;
        if let Some(scene) = &before.scene
            && self.opens_on_hover(&target, scene).await?
        {
            return Ok(MenuLevel::OpenedSince(before));
        }
        let target = self.click(place, target).await?.target;
        let mut after = self.await_effect().await?;
        let is_bar = matches!(place, Place::Locator(locator, _) if matches!(locator.menu, Some(MenuLevel::Bar)));
        let pressed = before.scene.as_ref().zip(target.point).and_then(|(scene, point)| scene.layer_at(point));
        let is_bar = is_bar && pressed.is_none_or(|layer| layer.kind != LayerKind::Popup);
        // If the menu was open already, most toolkits have closed it now. Tk leaves it open.
        let was_open = is_bar && before.scene.as_ref().is_some_and(Scene::has_popup);
        if let Some(scene) = before.scene.as_mut().filter(|_| was_open) {
            scene.layers.retain(|layer| layer.kind != LayerKind::Popup);
            // GTK 3 may ignore the click, and the items of a submenu that is still open would pass for the menu's own.
            if let open @ 2.. = popups(&after.scene).len() {
                self.close_menus(open, &[]).await?;
                after = self.await_effect().await?;
            }
        }
        let title = target.element.as_ref().filter(|it| is_bar && it.control.is_none());
        // A modal dialog that was about to close has kept the click from the menu.
        let has_lost_dialog =
            before.scene.iter().flat_map(|it| &it.windows).any(|it| after.scene.window(it.id).is_none());
        let has_missed =
            |title: &Element| has_lost_dialog || has_lost_menu(&before.image, &after.image, title.found.rect);
        if !after.scene.has_popup() && (was_open || title.is_some_and(has_missed)) {
            before = after.into();
            self.click(place, target.clone()).await?;
            self.await_effect().await?;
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
        if scene.popups().next().is_some_and(|menu| menu.rect.contains(parent.rect.center())) {
            self.tap("Right").await?;
            self.await_effect().await?;
        }
        Ok(())
    }

    /// For an item that only the pixels show: moves onto it, and returns whether that has opened a submenu. In FLTK a
    /// click on it would close every menu.
    async fn opens_on_hover(&self, target: &Target, before: &Scene) -> Result<bool> {
        let open = popups(before);
        let item = target.element.as_ref().filter(|it| it.control.is_none()).map(|it| it.found.point());
        if !item.is_some_and(|item| open.iter().any(|menu| menu.contains(item))) {
            return Ok(false);
        }
        self.move_onto(target).await?;
        Ok(popups(&self.await_effect().await?.scene).iter().any(|menu| !open.contains(menu)))
    }

    /// `outer` has the popups from before the last was opened. With no menu open, the key would close the window.
    async fn close_menus(&self, levels: usize, outer: &[Rect]) -> Result<()> {
        // If the menus around a submenu have gone, a popup that has come since is a tooltip.
        let is_menu = |popup: &Rect| outer.is_empty() || outer.contains(popup);
        for _ in 0..levels {
            let scene = self.display.scene().await?;
            if popups(&scene).iter().any(|popup| scene.has_open_menu || is_menu(popup)) {
                self.escape().await?;
            }
        }
        Ok(())
    }
}

fn popups(scene: &Scene) -> Vec<Rect> {
    scene.popups().map(|layer| layer.rect).collect()
}
