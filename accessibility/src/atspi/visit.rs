//! Reads one control, and decides whether it and those inside it are wanted.

use std::collections::HashSet;

use atspi::{Role as Native, State, StateSet};
use diorama_geometry::{Point, Rect};
use diorama_toolkit::HitTest;
use futures::future::OptionFuture;

use super::cells::KnownCells;
use super::children::Parent;
use super::complete::Found;
use super::detail::Detail;
use super::estimate::has_position;
use super::hit::HitRoot;
use super::inherited::{Inherited, Page};
use super::place::Placer;
use super::session::{Object, is_showing};
use super::transform::{fills, popups};
use super::translate;
use crate::handle::Cell;
use crate::{Extent, Handle, Node, Role};

/// How much of a window a dialog inside it covers, if it is modal. The rest is the window's border.
const MIN_MODAL_COVERAGE: f64 = 0.9;

pub(super) struct Visitor<'a> {
    pub placer: Placer<'a>,
    pub extent: Extent,
    pub skips_sheets: bool,
    pub known_cells: &'a KnownCells,
    /// What the app has at the wanted point. It is read even where an ancestor lies elsewhere.
    pub hit: HashSet<Object>,
}

pub(super) struct Visit {
    /// `None` for a control that only holds others.
    pub found: Option<Found>,
    pub hit_root: Option<HitRoot>,
    pub children: Vec<(Object, Inherited)>,
}

/// What is asked of every control, before it is known to be wanted.
struct Outline {
    native: Native,
    role: Role,
    states: StateSet,
    extents: Option<Rect>,
    /// Whether the app says that it shows. Its ancestors may hide it all the same.
    is_shown: bool,
}

impl Visitor<'_> {
    /// `None` if neither the control nor anything inside it is wanted.
    pub async fn visit(&self, object: &Object, mut around: Inherited) -> Option<Visit> {
        let (placer, session) = (&self.placer, self.placer.session);
        if around.page == Page::Outside && around.container.as_ref().is_some_and(|it| it.object.app != object.app) {
            around = Inherited {
                page: Page::Embedding,
                quirks: around.quirks.of_embedded_page(),
                is_disabled: false,
                ..around
            };
        }
        let (quirks, point) = (around.quirks, self.wanted_point(object, &around));
        let wants_scrolled = around.wants_scrolled(self.extent);
        let Outline { native, role, states, extents, is_shown } = self.outline(object, point, &around).await?;
        if native == Native::DocumentWeb && extents.is_none() && is_shown {
            session.mark_page_loading();
        }

        let is_in_scrolling_menu = around.is_in_scrolling_menu;
        let mut place = placer.place(object, native, states, extents, &mut around).await;
        if role == Role::Item && quirks.clips_list_items && place.is_on_frame() {
            (place.visible, place.pane) = (None, around.clip.visible());
        }
        let is_in_page = around.page == Page::Inside;
        // Firefox says of a group that it does not show, although what is inside it does.
        let may_show = is_shown || is_in_page && role.is_passive();
        let visible = place.visible.filter(|_| may_show);
        let pane = place.pane.filter(|_| !is_shown && (is_in_page || is_in_scrolling_menu) || place.visible.is_none());
        // Most controls lie within their parents. A tab's page and an open menu do not, nor does all of a web page.
        let is_panel = matches!(native, Native::Panel | Native::Filler | Native::ScrollPane | Native::SplitPane);
        let is_wanted = match place.whole {
            None if is_panel && quirks.lists_controls_of_empty_panels => false,
            // Qt on Wayland marks a combo box's closed list as showing, but gives it no size. LibreOffice does so
            // with its own menu bar, for which GTK's stands in.
            None => may_show && role != Role::List && native != Native::MenuBar,
            Some(_) => {
                visible.is_some_and(|rect| point.is_none_or(|point| rect.contains(point)))
                    || wants_scrolled && pane.is_some()
                    || is_shown && native == Native::PageTab
                    || is_shown && point.is_none() && (is_in_page || placer.has_popups())
            }
        };
        if !(is_wanted || is_open_branch(states, &around))
            || self.is_on_hidden_page(object, role, extents, &around).await
        {
            return None;
        }

        let rect = match visible.filter(|_| is_shown) {
            Some(visible) => Some((visible, None)),
            None => place.whole.zip(pane.map(Some)),
        };
        let node = rect.map(|(rect, scrolled_out_of)| {
            let handle = match around.key {
                Some(key) => Handle::Cell(Cell { key, object: object.clone() }),
                None => Handle::Atspi(object.clone()),
            };
            let node = Node::new(placer.context.window.id, handle, around.depth, role, rect);
            let is_cut_off = place.whole.is_some_and(|whole| whole != rect);
            let node = translate::with_states(Node { scrolled_out_of, is_cut_off, ..node }, native, states, quirks);
            Node { is_modal: node.is_modal || self.covers_window(native, rect, &around), ..node }
        });
        let hit_root = self.hit_root(object, native, visible, &around).await;
        let (properties, popup_depth) = (&session.properties(object, quirks).await, around.popup_depth);
        let is_in_page = is_in_page || native == Native::DocumentWeb;
        let detail = Detail { session, object, quirks, native, is_in_page, properties };
        let Self { extent, skips_sheets, .. } = *self;
        let parent = Parent { placer, extent, skips_sheets, object, native, role, states, properties, visible };
        let is_named_by_choice = around.is_in_scrolling_menu && !properties.name.is_empty();
        let (mut node, children) = tokio::join!(
            OptionFuture::from(node.map(|node| detail.fill_in(node))),
            parent.children(around, self.known_cells)
        );
        // A drop-down list with the name of its current item would be mistaken for that.
        if let Some(list) = node.as_mut().filter(|_| is_named_by_choice) {
            (list.role, list.name, list.actions) = (Role::List, String::new(), Vec::new());
        }
        let has_popup = states.intersects(State::HasPopup | State::Expanded);
        Some(Visit {
            found: node.map(|node| Found { node, native, quirks, popup_depth, has_popup, visible }),
            hit_root,
            children,
        })
    }

    /// Most controls are ruled out by one call: by their rect if a point is wanted, else by their states.
    async fn outline(&self, object: &Object, point: Option<Point>, around: &Inherited) -> Option<Outline> {
        let (session, quirks) = (self.placer.session, around.quirks);
        let mut known = around.known_extents.map(Some);
        if let Some(point) = point {
            if known.is_none() {
                known = Some(session.extents(object, quirks).await);
            }
            if known.flatten().is_some_and(|extents| lies_elsewhere(extents, point, around)) {
                return None;
            }
        }
        let mut states = session.states(object).await?;
        // A socket, which embeds a page of another process, has no states at all.
        let may_be_socket = states.is_empty() && !around.may_be_closed;
        let may_be_viewport = quirks.hides_scrolled_viewport && around.parent == Native::ScrollPane;
        let is_shown = is_showing(quirks, states) || around.page == Page::Embedding;
        let may_be_scrolled = may_be_scrolled_away(states, around.wants_scrolled(self.extent), around);
        let may_be_scrolled = may_be_scrolled || is_open_branch(states, around);
        if !(is_shown || may_be_socket || may_be_viewport || may_be_scrolled) {
            return None;
        }
        let asked = OptionFuture::from(known.is_none().then(|| session.extents(object, quirks)));
        let (native, asked) = tokio::join!(session.role(object), asked);
        let (native, extents) = (translate::native_role(native?), known.or(asked).flatten());
        let role = translate::role(native, around.parent, states, quirks)?;
        let is_wrapper = !is_shown
            && (may_be_socket && native == Native::Filler && extents.is_some()
                || may_be_viewport && native == Native::Viewport && states.contains(State::Visible));
        if quirks.read_only_implies_enabled && states.contains(State::ReadOnly) {
            states.insert(State::Enabled);
        }
        if around.is_disabled {
            states.remove(State::Enabled);
            states.remove(State::Sensitive);
        }
        let extents = extents.filter(|&extents| !is_wrapper || has_position(extents));
        let is_shown = is_shown || is_wrapper;
        (is_shown || may_be_scrolled).then_some(Outline { native, role, states, extents, is_shown })
    }

    /// The point that a control must contain to be read. A popup's parent may lie anywhere.
    fn wanted_point(&self, object: &Object, around: &Inherited) -> Option<Point> {
        let point = self.point_outside_popups()?;
        (!around.is_part_of_control && !self.hit.contains(object)).then_some(point)
    }

    fn point_outside_popups(&self) -> Option<Point> {
        let Extent::At(point) = self.extent else { return None };
        (!popups(self.placer.context).any(|popup| popup.contains(point))).then_some(point)
    }

    async fn is_on_hidden_page(&self, object: &Object, role: Role, extents: Option<Rect>, around: &Inherited) -> bool {
        let is_decoration = around.is_part_of_control && matches!(role, Role::Label | Role::Image);
        let is_doubtful = around.quirks.keeps_hidden_pages && around.depth > 0 && !is_decoration;
        let Some(extents) = extents.filter(|_| is_doubtful) else { return false };
        self.placer.session.contains(object, extents.center(), around.quirks).await == Some(false)
    }

    fn covers_window(&self, native: Native, rect: Rect, around: &Inherited) -> bool {
        around.quirks.omits_modal_in_window
            && around.depth > 0
            && matches!(native, Native::Dialog | Native::Alert)
            && rect.area() as f64 >= MIN_MODAL_COVERAGE * self.placer.context.window.rect.area() as f64
    }

    async fn hit_root(
        &self,
        object: &Object,
        native: Native,
        visible: Option<Rect>,
        around: &Inherited,
    ) -> Option<HitRoot> {
        let point = self.point_outside_popups().filter(|&point| visible.is_some_and(|rect| rect.contains(point)))?;
        let root = || HitRoot { object: object.clone(), transform: around.transform, quirks: around.quirks };
        match around.quirks.hit_test {
            HitTest::OfWindows if around.depth == 0 => Some(root()),
            HitTest::OfPages if native == Native::DocumentWeb && around.page != Page::Inside => {
                root().request(self.placer.session, point).await;
                Some(root())
            }
            _ => None,
        }
    }
}

/// Whether a control's extents prove that nothing in it is at the point. They do not for a tab, whose page lies outside
/// it, for a viewport, which may give no position, or for a control that fills its container, which may use other
/// coordinates.
fn lies_elsewhere(extents: Rect, point: Point, around: &Inherited) -> bool {
    let is_there = has_position(extents) && around.transform.apply(extents).contains(point);
    let is_plain = !matches!(around.parent, Native::PageTabList | Native::ScrollPane)
        && around.container.as_ref().is_some_and(|container| !fills(extents, container.extents));
    is_plain && !is_there && !around.is_misplaced_page()
}

/// A row of Swing's tree holds the rows of its branch, which may be in view while it is not.
fn is_open_branch(states: StateSet, around: &Inherited) -> bool {
    around.quirks.has_labels_for_rows
        && matches!(around.parent, Native::Tree | Native::Label)
        && states.contains(State::Expanded)
}

/// Whether a control that reports that it does not show is worth reading: it may be scrolled away or, in a web page,
/// have children that show.
fn may_be_scrolled_away(states: StateSet, is_wanted: bool, around: &Inherited) -> bool {
    let is_cell = matches!(around.parent, Native::List | Native::Table | Native::Tree | Native::TreeTable);
    (states.contains(State::Visible) || is_cell)
        && !around.may_be_closed
        && (around.page == Page::Inside || is_wanted && around.clip.has_panes())
}
