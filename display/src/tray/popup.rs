//! Choosing from a menu that an icon's app draws itself, by reading and clicking it.

use std::time::Duration;

use diorama_compositor::{Cursor, Dismissal, Scene, TrayRequest};
use diorama_error::{Code, Error, Result};
use diorama_geometry::{Point, Rect};
use diorama_vision::{Fit, Match};
use tokio::time::{Instant, sleep_until};

use super::Icon;
use crate::capture::Capture;
use crate::input::InputGuard;
use crate::locator::{Intent, Locator, MenuLevel, Place, Pointer, Selector, Target};
use crate::view::DEFAULT_TIMEOUT;

/// How long a menu may take to close after its item was clicked.
const CLOSING_TIMEOUT: Duration = Duration::from_secs(3);
/// GTK 3 takes a release within 500 ms of a menu's opening for the end of the click that opened it.
const MIN_MENU_AGE: Duration = Duration::from_millis(510);
/// How long the pointer rests on an item for its submenu to open.
const HOVER_TIMEOUT: Duration = Duration::from_millis(1500);
/// How far an item's row reaches beyond its text.
const ROW_MARGIN: u32 = 4;
/// The most open submenus that are closed after a failure.
const MAX_LEVELS: usize = 20;

/// The places of the popups, topmost first, without those that were there `before`.
fn new_popups(scene: &Scene, before: &Capture) -> Vec<Rect> {
    let known = before.scene.as_ref().map_or(&[][..], |scene| &scene.layers);
    scene.popups().filter(|it| !known.contains(it)).map(|it| it.rect).collect()
}

/// A check mark or the arrow of a submenu may be read as a letter, but a further word makes it another item.
fn is_whole_item(found: &Match) -> bool {
    let words = |text: &str| text.split(|c: char| !c.is_alphanumeric()).filter(|it| it.chars().count() > 1).count();
    found.fit == Fit::Whole || words(&found.line) <= words(&found.text)
}

impl InputGuard<'_> {
    /// Leaves no menu open, whatever fails.
    pub(super) async fn choose_from_popup(&self, icon: &Icon, path: &[String]) -> Result<String> {
        let before = self.view.capture(Cursor::Hidden).await?;
        let chosen = self.follow_path(icon, &before, path).await;
        if chosen.is_err() {
            self.dismiss_popups(&before).await?;
            self.await_effect().await?;
        }
        // Any further request tells the window manager that later popups are no menus of an icon.
        self.display.request(self.display.compositor.tray(TrayRequest::List)).await?;
        chosen
    }

    /// An item is clicked for its submenu only if the pointer alone does not open that, as in Java. In GTK and Qt the
    /// click would close it again.
    async fn follow_path(&self, icon: &Icon, before: &Capture, path: &[String]) -> Result<String> {
        let deadline = self.view.timeout.deadline();
        let mut menu = self.open_popup(icon, before).await?;
        let (mut chosen, mut opened) = (Vec::new(), Instant::now());
        for (level, name) in path.iter().enumerate() {
            let (place, target, found) = match self.find_popup_item(icon, menu, name).await {
                Err(error) if error.code == Code::NotFound => return Err(self.with_items(error, menu).await),
                outcome => outcome?,
            };
            chosen.push(found.text.clone());
            if level + 1 == path.len() {
                self.hover(Point::new(found.x + 1, found.y)).await?;
                sleep_until(opened + MIN_MENU_AGE).await;
                self.click(&place, target).await?;
                break;
            }
            // A menu that opens under the pointer may have opened the submenu of another item by itself.
            let scene = self.display.scene().await?;
            let is_on_row = |y: i32| found.rect.grown_by(ROW_MARGIN).contains(Point::new(found.x, y));
            let other_submenu = new_popups(&scene, before).into_iter().rev().nth(level + 1);
            let other_submenu = other_submenu.filter(|_| !is_on_row(scene.pointer.y));
            // Two movements, since the pointer may be there already.
            self.hover(Point::new(found.x + 1, found.y)).await?;
            self.hover(found.point()).await?;
            let is_its_own = |it: &Rect| Some(*it) != other_submenu && it.contains(Point::new(it.x, found.y));
            let mut submenu = self.await_popup(before, level + 1, Instant::now() + HOVER_TIMEOUT, is_its_own).await?;
            if submenu.is_none() {
                self.click(&place, target).await?;
                let deadline = deadline.max(Instant::now() + CLOSING_TIMEOUT);
                submenu = self.await_popup(before, level + 1, deadline, is_its_own).await?;
            }
            let Some(submenu) = submenu else {
                let message = format!("{name:?} in the menu of {icon} was clicked, and opened no submenu.");
                return Err(self.with_items(Code::NotFound.because(message), menu).await);
            };
            (menu, opened) = (submenu, Instant::now());
        }
        let chosen = chosen.join(" > ");
        let mut watch = self.view.watch_until(Instant::now() + CLOSING_TIMEOUT);
        loop {
            let open = new_popups(&self.display.scene().await?, before);
            let Some(&newest) = open.first().filter(|_| open.contains(&menu)) else { return Ok(chosen) };
            if !watch.changed().await? {
                let why = "was clicked and left the menu open, so it is probably disabled or a submenu";
                let error = Code::NotFound.because(format!("{chosen:?} in the menu of {icon} {why}."));
                return Err(self.with_items(error, newest).await);
            }
        }
    }

    async fn open_popup(&self, icon: &Icon, before: &Capture) -> Result<Rect> {
        self.ask_for_menu(icon).await?;
        let menu = self.await_popup(before, 0, self.view.timeout.deadline(), |_| true).await?;
        menu.ok_or_else(|| Code::NotFound.because(format!("Right-clicking {icon} opened no menu.")))
    }

    async fn find_popup_item(&self, icon: &Icon, menu: Rect, name: &String) -> Result<(Place, Target, Match)> {
        // The locator takes the items that are new, so it is given a screen that lacks only this menu.
        let mut without = self.view.capture(Cursor::Hidden).await?;
        without.scene.iter_mut().for_each(|scene| scene.layers.retain(|layer| layer.rect != menu));
        let locator = Locator::new(Selector::text(std::slice::from_ref(name))?, None);
        let place = locator.in_menu(MenuLevel::OpenedSince(without)).to(Intent::Press);
        let missing = || Code::NotFound.because(format!("The menu of {icon} has no {name:?}."));
        let disabled =
            || Code::NotFound.because(format!("The menu of {icon} has {name:?} greyed out.")).with("disabled", true);
        let target = place.resolve(self.view).await.map_err(|error| match error.code {
            Code::NotFound if error.details.contains_key("disabled") => disabled(),
            Code::NotFound => missing(),
            _ => error,
        })?;
        let found = target.element.as_ref().map(|element| element.found.clone());
        let found = found.filter(|it| menu.contains(it.point()) && is_whole_item(it)).ok_or_else(missing)?;
        if found.faint { Err(disabled()) } else { Ok((place, target, found)) }
    }

    /// Waits until a menu that `fits` is drawn at this level. `None` at the timeout.
    async fn await_popup(
        &self,
        before: &Capture,
        level: usize,
        deadline: Instant,
        fits: impl Fn(&Rect) -> bool,
    ) -> Result<Option<Rect>> {
        let mut watch = self.view.watch_until(deadline);
        loop {
            let open = new_popups(&self.await_effect().await?.scene, before);
            if let Some(menu) = open.into_iter().rev().nth(level).filter(&fits) {
                return Ok(Some(menu));
            }
            if !watch.changed().await? {
                return Ok(None);
            }
        }
    }

    async fn with_items(&self, error: Error, menu: Rect) -> Error {
        let read = async {
            let capture = self.view.capture(Cursor::Hidden).await.ok()?;
            let capture = Capture { area: menu.intersection(capture.area)?, ..capture };
            self.view.screen.ocr(&capture, None, None, Instant::now() + DEFAULT_TIMEOUT).await.ok()
        };
        let items: Vec<_> = read.await.iter().flat_map(|page| page.lines()).map(|line| line.text).collect();
        error.and(format_args!("Its items read {items:?}.")).with("menu", items)
    }

    async fn dismiss_popups(&self, before: &Capture) -> Result<()> {
        let mut scene = self.display.scene().await?;
        let outside = Point::new(scene.size.width as i32 - 1, scene.size.height as i32 - 1);
        for how in [Dismissal::Escape, Dismissal::ClickAt(outside)] {
            for _ in 0..MAX_LEVELS {
                let open = new_popups(&scene, before);
                let Some(newest) = open.first() else { return Ok(()) };
                let request = TrayRequest::Dismiss { menu: newest.center(), how };
                self.display.request(self.display.compositor.tray(request)).await?;
                let mut watch = self.view.watch_until(Instant::now() + CLOSING_TIMEOUT);
                while new_popups(&self.display.scene().await?, before) == open && watch.changed().await? {}
                scene = self.display.scene().await?;
                if new_popups(&scene, before) == open {
                    break;
                }
            }
        }
        Ok(())
    }
}
