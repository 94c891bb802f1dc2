//! A target that has been reached, and what about it is unconfirmed.

use diorama_compositor::{Frame, Scene, WindowId};
use diorama_error::Result;
use diorama_vision::Fit;

use super::evidence::Unproven;
use super::{Element, Locator, Place, Selector, Target};
use crate::view::View;

/// A target that is in view and, if that was asked for, on which a button is now down.
pub struct Reached {
    pub target: Target,
    /// The window that got the button.
    pub receiver: Option<WindowId>,
    pub(crate) doubts: Vec<String>,
    /// It has reacted as nothing does that a modal dialog blocks.
    pub(crate) has_reacted: bool,
    pub(super) was_beside_menu: bool,
    pub(super) unproven: Option<Unproven>,
    /// For an animated target, the screen as the press landed.
    pub(super) unchecked: Option<(Locator, Frame)>,
}

impl Reached {
    /// With the doubts that are known before the pointer moves.
    pub(super) fn new(place: &Place, target: Target) -> Self {
        let mut doubts = Vec::new();
        if let (Some(element), Place::Locator(locator, _)) = (&target.element, place) {
            doubts.clone_from(&element.doubts);
            if element.control.is_none() && matches!(&locator.selector, Selector::Control(it) if it.needs_tree()) {
                doubts.push("The app lists no such control: its name was read in a popup.".to_owned());
            }
        }
        Self {
            target,
            receiver: None,
            doubts,
            has_reacted: false,
            was_beside_menu: false,
            unproven: None,
            unchecked: None,
        }
    }

    /// Keeps the frame in which an animated target was pressed, if the pixels alone can show that it was there.
    pub(super) fn check_later(&mut self, locator: &Locator, element: &Element, frame: Frame) {
        let by_pixels = match (&locator.selector, &element.control) {
            (Selector::Control(_), Some(control)) if element.is_read => {
                Selector::text(std::slice::from_ref(&control.name)).ok()
            }
            (Selector::Control(_), _) => None,
            (selector, _) => Some(selector.clone()),
        };
        self.unchecked = by_pixels.map(|selector| (Locator { selector, ..locator.clone() }, frame));
    }

    /// What could not be confirmed, in sentences. It may run OCR, so release the button first.
    pub async fn doubt(&mut self, view: View<'_>) -> Result<Option<String>> {
        if let Some(element) = &self.target.element {
            let had_popup = element.capture.scene.as_ref().is_none_or(Scene::has_popup);
            let own = element.window.as_ref().map(|window| window.id);
            let scene = view.screen.last_scene();
            if self.was_beside_menu && own.is_none_or(|own| scene.window(own).is_some()) {
                self.doubts.push("A menu was open, and the press may only have closed it.".to_owned());
            }
            let has_opened_menu = !had_popup && scene.popups().any(|popup| popup.window == own);
            self.doubts.splice(..0, element.doubt_about_dialog().filter(|_| !(self.has_reacted || has_opened_menu)));
        }
        if let Some(((locator, frame), point)) = self.unchecked.take().zip(self.target.point) {
            let matches = locator.matches_in(view, &view.blank(frame).into()).await?;
            let worst = if locator.narrowing.partial { Fit::Inside } else { Fit::Start };
            if !matches.iter().any(|it| it.fit <= worst && it.rect.grown_by(it.rect.height / 2).contains(point)) {
                self.doubts.push("The target is animated, and could not be recognised as the press landed.".to_owned());
            }
        }
        if let Some(unproven) = self.unproven.take() {
            self.doubts.extend(unproven.doubt(view).await);
        }
        Ok((!self.doubts.is_empty()).then(|| self.doubts.join(" ")))
    }
}
