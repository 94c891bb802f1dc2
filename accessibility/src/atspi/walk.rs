//! Reading a window's controls. All branches are read at once, and none that is out of view is entered.

use std::collections::{BTreeMap, HashMap, HashSet};

use atspi::Role as Native;
use diorama_geometry::{Point, Rect};
use futures::StreamExt;
use futures::future::{OptionFuture, join_all};
use futures::stream::FuturesUnordered;
use parking_lot::Mutex;

use super::detail::{self, Detail};
use super::frames::Frames;
use super::placement::{Placement, popups};
use super::session::{ACCESSIBLE, COMPONENT, Object, Session};
use super::toolkit::Toolkit;
use super::translate;
use crate::controls::node::MAX_NODES;
use crate::controls::{Gap, Handle, Node, Role, Scope, Subject};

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
    subject: Subject<'a>,
    scope: Scope,
    toolkit: Toolkit,
    has_popups: bool,
    visited: Mutex<HashSet<Object>>,
}

/// What a control takes over from those that hold it.
#[derive(Clone, Copy)]
struct Surroundings {
    depth: usize,
    parent: Native,
    /// The extents of the nearest control around that has any.
    holder: Rect,
    placement: Placement,
    /// Outside of this nothing shows.
    clip: Rect,
}

struct Visit {
    /// `None` for a control that only holds others, or that is not wanted.
    node: Option<Node>,
    children: Vec<Object>,
    inside: Surroundings,
}

pub(super) async fn read(session: &Session, subject: Subject<'_>, scope: Scope, frames: Frames) -> Vec<Node> {
    let Frames { main, placement, toolkit, popups: popup_objects } = frames;
    if matches!(toolkit, Toolkit::Chromium | Toolkit::Other) {
        wake_chromium(session, &main).await;
    }
    let has_popups = popups(subject).next().is_some();
    let walk = Walk { session, subject, scope, toolkit, has_popups, visited: Mutex::default() };
    let window = Surroundings {
        depth: 0,
        parent: Native::Application,
        holder: Rect::default(),
        placement,
        clip: subject.window.rect,
    };
    // A drop-down's items may be listed under its box too. They are read here first, where their place can be measured.
    let outside = Surroundings { depth: 1, clip: Rect::default(), ..window };
    let mut menus = walk.visit_all(popup_objects.into_iter().filter(|_| has_popups).collect(), outside).await;
    let mut nodes = walk.visit_all(vec![main], window).await;
    if let Some(first) = nodes.first_mut().filter(|first| first.depth == 0) {
        first.role = Role::Window;
    }
    nodes.append(&mut menus);
    nodes
}

/// Chromium publishes its pages only once it has been asked something that a screen reader would ask.
async fn wake_chromium(session: &Session, frame: &Object) {
    session.call::<HashMap<String, String>>(frame, ACCESSIBLE, "GetAttributes", ()).await;
}

impl Walk<'_> {
    /// These controls and all inside them, in order. One flat set of visits, so that no depth can exhaust the stack.
    async fn visit_all(&self, objects: Vec<Object>, around: Surroundings) -> Vec<Node> {
        let visits_under = |parent: Vec<usize>, objects: Vec<Object>, around| {
            let admitted = objects.into_iter().take(MAX_VISITS).filter(move |object| self.admit(object, around));
            admitted.enumerate().map(move |(index, object)| {
                let path = [&parent[..], &[index]].concat();
                async move { (path, self.visit(object, around).await) }
            })
        };
        let mut visits: FuturesUnordered<_> = visits_under(Vec::new(), objects, around).collect();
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
                detail::complete(node, inside, self.toolkit);
            }
        }
        nodes
    }

    /// `None` if the control does not show.
    async fn visit(&self, object: Object, around: Surroundings) -> Option<Visit> {
        let session = self.session;
        let states = session.states(&object).await.filter(|&states| self.toolkit.is_showing(states))?;
        let (native, extents) = tokio::join!(session.role(&object), session.extents(&object, self.toolkit));
        let native = translate::native_role(native?);
        let role = translate::role(native, around.parent, states)?;
        let (rect, inside) = self.place(native, extents, around);
        if native == Native::DocumentWeb && extents.is_none() {
            session.note_page_to_come();
        }
        // Qt on Wayland calls a combo box's closed list showing. It has no size.
        if extents.map_or(role == Role::List, |_| !self.may_hold_wanted(native, rect)) {
            return None;
        }
        let node = rect.filter(|_| self.wants(role)).map(|rect| Node {
            window: self.subject.window.id,
            handle: Handle::Atspi(object.clone()),
            depth: around.depth,
            role,
            name: String::new(),
            value: None,
            states: translate::states(native, self.toolkit.completed(states)),
            rect,
            actions: translate::actions(role, states),
        });
        let detail = Detail { session, object: &object, toolkit: self.toolkit, native };
        let filled_in = OptionFuture::from(node.map(|node| detail.fill_in(node)));
        let (node, children) = tokio::join!(filled_in, self.children(&object, role, rect, inside));
        let is_gtk3_menu = role == Role::Menu && self.has_popups && self.toolkit == Toolkit::Gtk3;
        let menu = if is_gtk3_menu { self.inside_menu(&children, inside).await } else { None };
        Some(Visit { node, children, inside: menu.unwrap_or(inside) })
    }

    /// An app can send a tree with loops in it, or one without end.
    fn admit(&self, object: &Object, around: Surroundings) -> bool {
        let mut visited = self.visited.lock();
        if visited.len() >= MAX_VISITS || around.depth >= MAX_DEPTH {
            self.session.note_gap(Gap::TooLarge);
            return false;
        }
        object.exists() && visited.insert(object.clone())
    }

    /// The part of a control that shows, and the surroundings of what is inside it.
    fn place(&self, native: Native, extents: Option<Rect>, around: Surroundings) -> (Option<Rect>, Surroundings) {
        use Native::*;
        let mut inside = Surroundings { depth: around.depth + 1, parent: native, ..around };
        let Some(extents) = extents else { return (None, inside) };
        inside.holder = extents;
        if native == DocumentWeb {
            inside.placement = around.placement.of_page(extents, around.holder);
        }
        if matches!(native, Window | PopupMenu | Menu | List | ListBox)
            && around.depth > 0
            && let Some((placement, clip)) = around.placement.of_popup(extents, self.subject)
        {
            inside = Surroundings { placement, clip, ..inside };
        }
        let rect = inside.placement.apply(extents).intersection(inside.clip);
        let rect = rect.and_then(|rect| rect.intersection(self.subject.scene.size.into()));
        // A list in a web page may have items outside it.
        if matches!(native, ScrollPane | DocumentWeb | Table | TreeTable | Tree)
            || native == List && self.toolkit == Toolkit::Qt
        {
            inside.clip = rect.unwrap_or_default();
        }
        (rect, inside)
    }

    /// Most controls lie within their parents. A tab's page and an open menu do not, nor does all of a web page.
    fn may_hold_wanted(&self, native: Native, rect: Option<Rect>) -> bool {
        let is_wanted = |rect: Rect| match self.scope {
            Scope::ButtonAt(point) => rect.contains(point),
            Scope::Everything | Scope::Buttons => true,
        };
        rect.is_some_and(is_wanted) || self.has_popups || native == Native::PageTab
    }

    fn wants(&self, role: Role) -> bool {
        matches!(self.scope, Scope::Everything) || role.is_pressable() || role == Role::Label
    }

    async fn children(&self, object: &Object, role: Role, rect: Option<Rect>, inside: Surroundings) -> Vec<Object> {
        let session = self.session;
        match (role, rect) {
            _ if self.toolkit.is_leaf(inside.parent) => Vec::new(),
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
            let point = placement.undo(Point::new(rect.center().x, y));
            let cell = session
                .object(list, COMPONENT, "GetAccessibleAtPoint", (point.x, point.y, self.toolkit.origin()))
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
    async fn inside_menu(&self, items: &[Object], around: Surroundings) -> Option<Surroundings> {
        let extents = items.iter().take(MAX_CELLS as usize).map(async |item| {
            self.session.states(item).await.filter(|&states| self.toolkit.is_showing(states))?;
            self.session.extents(item, self.toolkit).await
        });
        let menu = join_all(extents).await.into_iter().flatten().reduce(Rect::union)?;
        let (placement, clip) = around.placement.of_popup(menu, self.subject)?;
        Some(Surroundings { placement, clip, ..around })
    }
}
