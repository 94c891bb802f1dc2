//! Reads a window's controls. Branches are read concurrently, and those out of view are skipped.

use std::collections::{BTreeMap, HashMap, HashSet};

use atspi::Role as Native;
use diorama_geometry::{Point, Rect};
use diorama_toolkit::Quirks;
use futures::StreamExt;
use futures::future::{OptionFuture, join_all};
use futures::stream::FuturesUnordered;
use parking_lot::Mutex;

use super::detail::{self, Detail};
use super::frames::Frames;
use super::placement::{Placement, popups};
use super::session::{ACCESSIBLE, COMPONENT, Object, Session, is_showing, origin};
use super::translate;
use crate::node::MAX_NODES;
use crate::{Extent, Handle, Incomplete, Node, Role, Scope, WindowContext};

const MAX_DEPTH: usize = 100;
/// Hidden objects count too.
const MAX_VISITS: usize = 4 * MAX_NODES;
/// Of a list with more cells than this, only those in view are read.
const MANY_CELLS: i32 = 100;
const MAX_CELLS: i32 = 1000;
/// How far from its top and bottom edges to look for a list's cells, past a header or a scroll bar.
const CELL_PROBES: [i32; 3] = [4, 20, 44];
/// How many cells to read before and after those that were hit, for the rest of their rows.
const CELLS_AROUND: i32 = 12;

struct Walk<'a> {
    session: &'a Session,
    context: WindowContext<'a>,
    scope: Scope,
    quirks: Quirks,
    has_popups: bool,
    visited: Mutex<HashSet<Object>>,
}

#[derive(Clone, Copy)]
struct Inherited {
    depth: usize,
    parent: Native,
    /// The extents of the nearest ancestor that has any.
    container: Rect,
    placement: Placement,
    clip: Rect,
}

struct Visit {
    /// `None` for a control that only holds others, or that is not wanted.
    node: Option<Node>,
    children: Vec<Object>,
    inside: Inherited,
}

pub(super) async fn read(session: &Session, context: WindowContext<'_>, scope: Scope, frames: Frames) -> Vec<Node> {
    let Frames { main, placement, quirks, popups: popup_objects } = frames;
    if quirks.publishes_on_demand {
        enable_chromium_tree(session, &main).await;
    }
    let has_popups = popups(context).next().is_some();
    let walk = Walk { session, context, scope, quirks, has_popups, visited: Mutex::default() };
    let window = Inherited {
        depth: 0,
        parent: Native::Application,
        container: Rect::default(),
        placement,
        clip: context.window.rect,
    };
    // A drop-down's items may be listed under its box too. They are read here first, where their place can be measured.
    let outside = Inherited { depth: 1, clip: Rect::default(), ..window };
    let mut menus = walk.visit_all(popup_objects.into_iter().filter(|_| has_popups).collect(), outside).await;
    let mut nodes = walk.visit_all(vec![main], window).await;
    if let Some(first) = nodes.first_mut().filter(|first| first.depth == 0) {
        first.role = Role::Window;
    }
    nodes.append(&mut menus);
    nodes
}

/// Chromium publishes its pages only once it has been asked something that a screen reader would ask.
async fn enable_chromium_tree(session: &Session, frame: &Object) {
    session.call::<HashMap<String, String>>(frame, ACCESSIBLE, "GetAttributes", ()).await;
}

impl Walk<'_> {
    /// These controls and their descendants, in pre-order. It is iterative, so no depth can overflow the stack.
    async fn visit_all(&self, objects: Vec<Object>, inherited: Inherited) -> Vec<Node> {
        let visits_under = |parent: Vec<usize>, objects: Vec<Object>, inherited| {
            let admitted = objects.into_iter().take(MAX_VISITS).filter(move |object| self.admit(object, inherited));
            admitted.enumerate().map(move |(index, object)| {
                let path = [&parent[..], &[index]].concat();
                async move { (path, self.visit(object, inherited).await) }
            })
        };
        let mut visits: FuturesUnordered<_> = visits_under(Vec::new(), objects, inherited).collect();
        // Paths of child indices sort a control before those inside it.
        let mut found = BTreeMap::new();
        while let Some((path, visit)) = visits.next().await {
            let Some(Visit { node, children, inside }) = visit else { continue };
            found.extend(node.map(|node| (path.clone(), node)));
            visits.extend(visits_under(path, children, inside));
        }
        let (paths, mut nodes): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        for (index, path) in paths.iter().enumerate() {
            let count = paths[index..].partition_point(|other| other.starts_with(path));
            if let [node, inside @ ..] = &mut nodes[index..index + count] {
                detail::complete(node, inside, self.quirks);
            }
        }
        nodes
    }

    /// `None` if the control does not show.
    async fn visit(&self, object: Object, inherited: Inherited) -> Option<Visit> {
        let session = self.session;
        let mut states = session.states(&object).await.filter(|&states| is_showing(self.quirks, states))?;
        if self.quirks.read_only_implies_enabled && states.contains(atspi::State::ReadOnly) {
            states.insert(atspi::State::Enabled);
        }
        let (native, extents) = tokio::join!(session.role(&object), session.extents(&object, self.quirks));
        let native = translate::native_role(native?);
        let role = translate::role(native, inherited.parent, states)?;
        let (rect, inside) = self.place(native, extents, inherited);
        if native == Native::DocumentWeb && extents.is_none() {
            session.mark_page_loading();
        }
        // Qt on Wayland marks a combo box's closed list as showing, but gives it no size.
        if extents.map_or(role == Role::List, |_| !self.may_hold_wanted(native, rect)) {
            return None;
        }
        let node = rect.map(|rect| Node {
            states: translate::states(native, states),
            actions: translate::actions(role, states),
            ..Node::new(self.context.window.id, Handle::Atspi(object.clone()), inherited.depth, role, rect)
        });
        let detail = Detail { session, object: &object, quirks: self.quirks, native };
        let filled_in = OptionFuture::from(node.map(|node| detail.fill_in(node)));
        let (node, children) = tokio::join!(filled_in, self.children(&object, role, rect, inside));
        let lacks_object = role == Role::Menu && self.has_popups && self.quirks.has_no_menu_object;
        let menu = if lacks_object { self.inside_menu(&children, inside).await } else { None };
        Some(Visit { node, children, inside: menu.unwrap_or(inside) })
    }

    /// Guards against a cyclic or endless tree.
    fn admit(&self, object: &Object, inherited: Inherited) -> bool {
        let mut visited = self.visited.lock();
        if visited.len() >= MAX_VISITS || inherited.depth >= MAX_DEPTH {
            self.session.mark_incomplete(Incomplete::TooLarge);
            return false;
        }
        object.exists() && visited.insert(object.clone())
    }

    /// The visible part of a control, and what its children inherit.
    fn place(&self, native: Native, extents: Option<Rect>, inherited: Inherited) -> (Option<Rect>, Inherited) {
        use Native::*;
        let mut inside = Inherited { depth: inherited.depth + 1, parent: native, ..inherited };
        let Some(extents) = extents else { return (None, inside) };
        inside.container = extents;
        if native == DocumentWeb {
            inside.placement = inherited.placement.of_page(extents, inherited.container);
        }
        if matches!(native, Window | PopupMenu | Menu | List | ListBox)
            && inherited.depth > 0
            && let Some((placement, clip)) = inherited.placement.of_popup(extents, self.context)
        {
            inside = Inherited { placement, clip, ..inside };
        }
        let rect = inside.placement.apply(extents).intersection(inside.clip);
        let rect = rect.and_then(|rect| rect.intersection(self.context.scene.size.into()));
        if matches!(native, ScrollPane | DocumentWeb | Table | TreeTable | Tree)
            || native == List && self.quirks.clips_list_items
        {
            inside.clip = rect.unwrap_or_default();
        }
        (rect, inside)
    }

    /// Most controls lie within their parents. A tab's page and an open menu do not, nor does all of a web page.
    fn may_hold_wanted(&self, native: Native, rect: Option<Rect>) -> bool {
        let is_wanted = |rect: Rect| match self.scope.extent {
            Extent::At(point) => rect.contains(point),
            Extent::Window | Extent::InView | Extent::WithScrolledAway => true,
        };
        rect.is_some_and(is_wanted) || self.has_popups || native == Native::PageTab
    }

    async fn children(&self, object: &Object, role: Role, rect: Option<Rect>, inside: Inherited) -> Vec<Object> {
        let session = self.session;
        let is_simple =
            matches!(inside.parent, Native::Button | Native::CheckBox | Native::RadioButton | Native::Label);
        match (role, rect) {
            _ if is_simple && self.quirks.has_leaf_buttons => Vec::new(),
            (Role::Image | Role::Password | Role::Slider | Role::Progress, _) => Vec::new(),
            (Role::List | Role::Tree, Some(rect)) => match session.property(object, ACCESSIBLE, "ChildCount").await {
                Some(MANY_CELLS..) => self.visible_cells(object, rect, inside.placement).await,
                _ => session.children(object).await,
            },
            _ => session.children(object).await,
        }
    }

    /// Asking a long list for all its children makes the app build an object for each, which can take minutes.
    async fn visible_cells(&self, list: &Object, rect: Rect, placement: Placement) -> Vec<Object> {
        let session = self.session;
        let heights =
            CELL_PROBES.iter().flat_map(|&inset| [rect.y.saturating_add(inset), rect.bottom().saturating_sub(inset)]);
        let probes = heights.map(async |y| {
            let point = placement.to_app(Point::new(rect.center().x, y));
            let cell = session
                .object(list, COMPONENT, "GetAccessibleAtPoint", (point.x, point.y, origin(self.quirks)))
                .await?;
            session.call::<i32>(&cell, ACCESSIBLE, "GetIndexInParent", ()).await
        });
        let hits: Vec<_> = join_all(probes).await.into_iter().flatten().collect();
        let last = hits.iter().max().map_or(MANY_CELLS, |last| last.saturating_add(CELLS_AROUND));
        // A header is among the first children, however far the list is scrolled.
        let first = hits
            .iter()
            .filter(|&&hit| hit > last.saturating_sub(MAX_CELLS))
            .min()
            .map_or(0, |first| first.saturating_sub(CELLS_AROUND));
        let cells = (first.max(0)..last).map(|index| session.object(list, ACCESSIBLE, "GetChildAtIndex", (index,)));
        join_all(cells).await.into_iter().flatten().collect()
    }

    /// GTK3 has no object for an open menu, only for its title and its items. Together the items have its size.
    async fn inside_menu(&self, items: &[Object], inherited: Inherited) -> Option<Inherited> {
        let extents = items.iter().take(MAX_CELLS as usize).map(async |item| {
            self.session.states(item).await.filter(|&states| is_showing(self.quirks, states))?;
            self.session.extents(item, self.quirks).await
        });
        let menu = join_all(extents).await.into_iter().flatten().reduce(Rect::union)?;
        let (placement, clip) = inherited.placement.of_popup(menu, self.context)?;
        Some(Inherited { placement, clip, ..inherited })
    }
}
