//! Where a control is on the screen, given what it inherits from the controls around it.

use std::sync::Arc;

use atspi::{Role as Native, State, StateSet};
use diorama_geometry::Rect;
use diorama_toolkit::Quirks;
use futures::future::join_all;
use tokio::sync::OnceCell;

use super::cells::MAX_CELLS;
use super::clip::{Clip, is_within};
use super::estimate::{has_position, out_of_view};
use super::inherited::{Container, Inherited, Page};
use super::session::{ACTION, COMPONENT, Object, Session, is_showing};
use super::transform::{Transform, popups};
use crate::WindowContext;

/// What `GetLayer` answers for a popover.
const POPUP_LAYER: u32 = 5;
/// Of a list, at scale 2.
const MAX_FRAME_WIDTH: u32 = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// All of it. `None` if it has no size.
    pub whole: Option<Rect>,
    /// The part that its ancestors do not hide.
    pub visible: Option<Rect>,
    /// The pane that has scrolled it away, if it does not show.
    pub pane: Option<Rect>,
}

impl Place {
    /// Whether so little of a row is inside its list that this may be only the list's frame, which takes no click.
    pub fn is_on_frame(&self) -> bool {
        let heights = self.visible.zip(self.whole).map(|(visible, whole)| (visible.height, whole.height));
        heights.is_some_and(|(visible, whole)| visible <= MAX_FRAME_WIDTH && 5 * visible <= whole)
    }
}

pub(super) struct Placer<'a> {
    pub session: &'a Session,
    pub context: WindowContext<'a>,
}

impl Placer<'_> {
    pub fn has_popups(&self) -> bool {
        popups(self.context).next().is_some()
    }

    pub fn on_screen(&self, rect: Rect) -> Clip {
        Clip::new(rect.intersection(self.context.scene.size.into()))
    }

    /// Also turns `around`, which the control has inherited, into what its children inherit.
    pub async fn place(
        &self,
        object: &Object,
        native: Native,
        states: StateSet,
        extents: Option<Rect>,
        around: &mut Inherited,
    ) -> Place {
        let is_in_scrolling_menu = std::mem::take(&mut around.is_in_scrolling_menu);
        let Some(given) = extents else { return Place::default() };
        let extents = match around.estimated_corner {
            _ if has_position(given) => given,
            Some(corner) => Rect::at(corner, given.size()),
            None => return Place::default(),
        };
        let own = Container { object: object.clone(), extents, states, scrolls: OnceCell::new() };
        let container = around.container.replace(Arc::new(own));
        let parent = container.as_ref().map(|it| around.transform.apply(it.extents));
        match &container {
            Some(container) if native == Native::DocumentWeb => {
                around.transform = around.transform.of_page(extents, container.extents);
            }
            Some(container) if around.quirks.has_nested_origins => {
                around.transform = around.transform.of_nested(extents, container.extents);
            }
            _ => {}
        }
        if self.is_popover(object, native, around).await {
            // Until it is drawn, nothing tells where it is.
            let unplaced = (around.transform, Rect::default());
            let found = around.transform.of_popover(extents, around.popup_depth, self.context);
            self.enter_popup(found.unwrap_or(unplaced), around);
        } else if may_be_popup(native, around)
            && let Some(found) = around.transform.of_popup(extents, self.context)
        {
            self.enter_popup(found, around);
        } else if let Some(container) = container.filter(|_| around.page == Page::Inside)
            && !is_within(extents, container.extents)
            && *container.scrolls.get_or_init(|| self.scrolls(&container)).await
        {
            around.clip.enter_scrolling_box(around.transform.apply(container.extents));
        }

        let is_container = matches!(native, Native::Panel | Native::ScrollPane | Native::SplitPane);
        let page = around.tab_list.filter(|_| is_container && around.is_misplaced_page());
        let whole = page.unwrap_or(around.transform.apply(extents));
        if native == Native::PageTabList {
            around.tab_list = Some(whole);
        }
        let place = if has_position(given) {
            // WebKit leaves a page's scrolling boxes out of the tree, so that a hidden control may be inside every pane.
            let page = around.clip.visible().filter(|_| around.page == Page::Inside || is_in_scrolling_menu);
            let pane = around.clip.pane_without(whole).or(page);
            Place { whole: Some(whole), visible: around.clip.visible_part(whole), pane }
        } else {
            let hidden = parent.zip(around.clip.visible()).and_then(|(parent, view)| out_of_view(whole, parent, view));
            let whole = hidden.unwrap_or(whole);
            let centre = Rect::new(whole.center().x, whole.center().y, 1, 1);
            Place { whole: Some(whole), visible: None, pane: around.clip.pane_without(centre) }
        };
        if let Some(menu) = self.scrolling_menu(native, states, whole, around) {
            (around.clip, around.is_in_scrolling_menu) = (self.on_screen(menu), true);
            around.clip.enter_pane(menu);
        } else if around.depth > 0 && is_pane(native, around.quirks) {
            around.clip.enter_pane(whole);
        } else if around.page == Page::Inside && states.contains(State::Showing) {
            around.clip.enter_possible_pane(whole);
        }
        place
    }

    /// Where an open menu is drawn, if it scrolls its items itself.
    fn scrolling_menu(&self, native: Native, states: StateSet, whole: Rect, around: &Inherited) -> Option<Rect> {
        // A menu's title has the same role, and has a popup.
        let is_title = states.intersects(State::HasPopup | State::Expandable);
        if native != Native::Menu || is_title || !states.contains(State::Showing) {
            None
        } else if around.quirks.misplaces_drop_downs && around.parent == Native::ComboBox {
            popups(self.context).next()
        } else {
            (around.quirks.has_scrolling_menus && around.page == Page::Outside).then_some(whole)
        }
    }

    async fn is_popover(&self, object: &Object, native: Native, around: &Inherited) -> bool {
        let is_likely = matches!(native, Native::Filler | Native::Menu) || self.has_popups() && native != Native::Label;
        around.quirks.tells_popups_by_layer
            && is_likely
            && self.session.call(object, COMPONENT, "GetLayer", ()).await == Some(POPUP_LAYER)
    }

    fn enter_popup(&self, (transform, drawn): (Transform, Rect), around: &mut Inherited) {
        (around.transform, around.clip) = (transform, self.on_screen(drawn));
        (around.popup_depth, around.is_part_of_control) = (around.popup_depth + 1, false);
    }

    /// For an open menu that has no object, only a title and items. Together the items have its size.
    pub async fn enter_menu(&self, items: &[Object], around: &mut Inherited) {
        let menu = self.joint_extents(items, around.quirks).await;
        if let Some(found) = menu.and_then(|menu| around.transform.of_popup(menu, self.context)) {
            self.enter_popup(found, around);
        }
    }

    /// For an open menu that reports its own position correctly, but not those of its items.
    pub async fn centre_items(&self, items: &[Object], around: &mut Inherited) {
        if let Some((items, menu)) = self.joint_extents(items, around.quirks).await.zip(around.container.as_ref()) {
            around.transform = around.transform.centred_on(items, around.transform.apply(menu.extents));
        }
    }

    async fn joint_extents(&self, items: &[Object], quirks: Quirks) -> Option<Rect> {
        let extents = items.iter().take(MAX_CELLS as usize).map(async |item| {
            self.session.states(item).await.filter(|&states| is_showing(quirks, states))?;
            self.session.extents(item, quirks).await
        });
        join_all(extents).await.into_iter().flatten().reduce(Rect::union)
    }

    /// Whether a box of a web page scrolls. Firefox makes such a box focusable, and Chromium gives it actions.
    async fn scrolls(&self, container: &Container) -> bool {
        let last_action = async {
            self.session.require(&container.object, ACTION).await?;
            let count: i32 = self.session.property(&container.object, ACTION, "NActions").await?;
            let last = (count > 0).then(|| count - 1)?;
            self.session.call::<String>(&container.object, ACTION, "GetName", (last,)).await
        };
        match last_action.await {
            Some(name) => name.starts_with("scroll"),
            None => container.states.contains(State::Focusable),
        }
    }
}

/// Whether to look for an open popup of this control's size. Size alone would match controls inside the window too.
fn may_be_popup(native: Native, around: &Inherited) -> bool {
    use Native::{ComboBox, List, ListBox, Menu, PopupMenu, Window};
    match native {
        _ if around.depth == 0 || around.quirks.tells_popups_by_layer => false,
        Menu | List | ListBox if around.parent == ComboBox => true,
        _ if around.page == Page::Inside => false,
        Window | PopupMenu => true,
        Menu => !around.quirks.has_no_menu_object,
        List | ListBox => around.quirks.has_bare_popup_lists || around.parent == Window,
        _ => false,
    }
}

/// Whether it hides what lies outside it.
fn is_pane(native: Native, quirks: Quirks) -> bool {
    use Native::*;
    match native {
        ScrollPane | Viewport | DocumentWeb | Table | TreeTable | Tree => true,
        List => quirks.clips_list_items,
        Filler => quirks.has_plain_scroll_panes,
        _ => false,
    }
}
