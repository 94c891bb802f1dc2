//! A control's children, and what each inherits.

use atspi::{Role as Native, State, StateSet};
use diorama_geometry::{Point, Rect};
use futures::future::join_all;

use super::cells::{self, Child, KnownCells, MANY_CELLS, MAX_CELLS};
use super::inherited::{Inherited, Page};
use super::place::Placer;
use super::session::{Object, Properties};
use super::{estimate, sheet, translate};
use crate::{Extent, Role};

/// How many of a long table's first children are read for its headers.
const MAX_HEADERS: i32 = 24;

/// A control whose children are to be read.
pub(super) struct Parent<'a> {
    pub placer: &'a Placer<'a>,
    pub extent: Extent,
    pub skips_sheets: bool,
    pub object: &'a Object,
    pub native: Native,
    pub role: Role,
    pub states: StateSet,
    pub properties: &'a Properties,
    pub visible: Option<Rect>,
}

impl Parent<'_> {
    /// A stack's page in GTK 4.18 has the place and the size of its child, which then adds that place once more.
    async fn repeated_offset(&self, own: Rect, children: &[Option<Rect>]) -> Option<Point> {
        let [Some(only)] = children else { return None };
        let offset = Point::new(only.x.checked_sub(own.x)?, only.y.checked_sub(own.y)?);
        if only.size() != own.size() || offset.x.min(offset.y) < 0 || offset == Point::default() {
            return None;
        }
        self.placer.session.position_in_parent(self.object).await.filter(|place| *place == offset)
    }

    async fn holds_scroll_pane(&self, children: &[Object]) -> bool {
        let [only] = children else { return false };
        self.placer.session.role(only).await == Some(Native::ScrollPane as u32)
    }

    /// `around` is what the parent has inherited, as [`Placer::place`] has updated it.
    pub async fn children(&self, around: Inherited, known_cells: &KnownCells) -> Vec<(Object, Inherited)> {
        let (session, quirks) = (self.placer.session, around.quirks);
        let mut inside = self.inside(around);
        let children = self.list(&inside, known_cells).await;
        let (mut objects, keys): (Vec<_>, Vec<_>) = children.into_iter().map(|it| (it.object, it.key)).unzip();
        let popup_depth = inside.popup_depth;
        if self.role == Role::Menu && quirks.has_no_menu_object && self.placer.has_popups() {
            self.placer.enter_menu(&objects, &mut inside).await;
        }
        if quirks.misplaces_menu_items {
            match self.native {
                // The items are listed under the open menu too, which gives its place.
                Native::Menu if inside.popup_depth == popup_depth => objects.clear(),
                // Of a drop-down inside the window, the list has its true place, and the menu that of the box.
                Native::PopupMenu if popup_depth > 0 || !self.holds_scroll_pane(&objects).await => {
                    self.placer.centre_items(&objects, &mut inside).await;
                }
                _ => {}
            }
        }

        let needs_corners =
            quirks.hides_scrolled_positions && inside.wants_scrolled(self.extent) && inside.clip.has_panes();
        let (mut extents, mut corners) = (Vec::new(), Vec::new());
        if let Some(container) = inside.container.as_ref().filter(|_| needs_corners || quirks.omits_padding) {
            extents = join_all(objects.iter().map(|child| session.extents(child, quirks))).await;
            if needs_corners {
                corners = estimate::corners(container.extents, self.states, &extents);
            } else if container.object == *self.object {
                inside.is_in_alert |= estimate::is_message_area(container.extents, &extents);
                let padding = estimate::padding(container.extents, &extents, inside.is_in_alert);
                let repeated = self.repeated_offset(container.extents, &extents).await.unwrap_or_default();
                inside.transform = inside.transform.moved_by(padding.x - repeated.x, padding.y - repeated.y);
            }
        }
        let (mut extents, mut corners) = (extents.into_iter(), corners.into_iter());
        let inherit = |(child, key)| {
            let (known_extents, estimated_corner) = (extents.next().flatten(), corners.next().flatten());
            (child, Inherited { known_extents, estimated_corner, key, ..inside.clone() })
        };
        objects.into_iter().zip(keys).map(inherit).collect()
    }

    fn inside(&self, around: Inherited) -> Inherited {
        let Self { native, role, states, .. } = *self;
        let is_other_tab = role == Role::Tab && !states.contains(State::Selected);
        let is_named_by_parts = self.properties.name.is_empty() || around.quirks.repeats_label_in_name;
        let takes_from_parts =
            role == Role::Combobox || (role.is_pressable() || role == Role::Item) && is_named_by_parts;
        Inherited {
            depth: around.depth + 1,
            parent: native,
            page: if native == Native::DocumentWeb { Page::Inside } else { around.page },
            may_be_closed: is_other_tab
                || matches!(role, Role::Menu | Role::MenuItem | Role::Combobox) && !around.is_in_scrolling_menu,
            is_disabled: around.quirks.omits_inherited_disabling && translate::is_disabled(states),
            is_in_alert: native == Native::Alert || around.is_in_alert && !matches!(role, Role::List | Role::Item),
            is_part_of_control: takes_from_parts || around.is_part_of_control && native != Native::ScrollPane,
            ..around
        }
    }

    async fn list(&self, inside: &Inherited, known_cells: &KnownCells) -> Vec<Child> {
        let plain = |objects: Vec<Object>| objects.into_iter().map(Child::from).collect();
        let (session, quirks, object) = (self.placer.session, inside.quirks, self.object);
        let is_simple = matches!(self.native, Native::Button | Native::CheckBox | Native::RadioButton | Native::Label);
        if self.extent == Extent::Window
            || self.properties.child_count == Some(0)
            || is_simple && quirks.has_leaf_buttons
            || matches!(self.role, Role::Image | Role::Password | Role::Slider | Role::Progress)
        {
            return Vec::new();
        }
        let is_branch = self.role == Role::Item && quirks.has_labels_for_rows;
        if is_branch && !self.states.contains(State::Expanded) {
            return Vec::new();
        }
        if !is_branch && !matches!(self.role, Role::List | Role::Tree) {
            let children = session.children(object).await;
            // The socket for a page of another process counts its child, but does not list it.
            let is_socket = children.is_empty() && self.properties.child_count == Some(1);
            return plain(if is_socket { cells::at(session, object, 0..1).await } else { children });
        }
        let count = session.child_count(object, self.properties).await;
        if quirks.has_sheets && count >= sheet::MIN_CELLS {
            let Some(visible) = self.visible.filter(|_| !self.skips_sheets) else { return Vec::new() };
            return sheet::cells(session, object, visible, self.extent, inside).await.unwrap_or_default();
        }
        let makes_cells = self.states.contains(State::ManagesDescendants);
        let most = if makes_cells && self.extent != Extent::WithScrolledAway { MANY_CELLS } else { MAX_CELLS };
        let indices = match self.visible {
            _ if count <= most => 0..count,
            Some(rect) => cells::in_view(session, object, rect, inside.transform, quirks).await,
            None => 0..0,
        };
        let indices = indices.start..indices.end.min(count);
        if quirks.has_labels_for_rows || quirks.recreates_tree_cells && self.role == Role::Tree {
            known_cells.at(session, object, indices, count, quirks).await
        } else if count <= most {
            plain(session.children(object).await)
        } else {
            // Its headers come first, however far it is scrolled.
            let headers = cells::at(session, object, 0..indices.start.min(MAX_HEADERS)).await;
            plain([headers, cells::at(session, object, indices).await].concat())
        }
    }
}
