//! Reads a window's controls. Branches are read concurrently, and those that are not wanted are skipped.

use std::collections::{BTreeMap, HashMap, HashSet};

use atspi::Role as Native;
use futures::StreamExt;
use futures::stream::FuturesUnordered;

use super::cells::KnownCells;
use super::clip::Clip;
use super::complete::{Found, complete};
use super::frames::Frames;
use super::hit::HitRoot;
use super::inherited::Inherited;
use super::place::Placer;
use super::session::{MAX_DEPTH, Object, Session};
use super::visit::{Visit, Visitor};
use crate::tree::MAX_NODES;
use crate::{Extent, Handle, Incomplete, Node, Role, Scope, Tree, WindowContext};

/// Hidden objects count too.
const MAX_VISITS: usize = 4 * MAX_NODES;

/// One pass through a window's tree.
#[derive(Default)]
struct Walk {
    nodes: Vec<Node>,
    /// Each object that was looked at, and its parent.
    parents: HashMap<Object, Option<Object>>,
    /// Those of them that were wanted.
    wanted: HashSet<Object>,
    hit_root: Option<HitRoot>,
}

pub(super) async fn read(
    session: &Session,
    context: WindowContext<'_>,
    Scope { extent, skips_sheets, .. }: Scope,
    frames: &Frames,
    known_cells: &KnownCells,
) -> Tree {
    if frames.quirks.publishes_on_demand && extent != Extent::Window {
        enable_chromium_tree(session, &frames.main).await;
    }
    let mut visitor =
        Visitor { placer: Placer { session, context }, extent, skips_sheets, known_cells, hit: HashSet::new() };
    let mut walk = Walk::through(&visitor, frames).await;
    let mut hit = None;
    if let (Extent::At(point), Some(root)) = (extent, walk.hit_root.clone())
        && let Some(mut objects) = root.test(session, point).await
    {
        let parent = |object: &Object| walk.parents.get(object)?.clone();
        objects.extend(std::iter::successors(Some(root.object), parent));
        if !objects.iter().all(|object| walk.wanted.contains(object)) {
            visitor.hit = objects.iter().cloned().collect();
            walk = Walk::through(&visitor, frames).await;
        }
        hit = Some(objects.into_iter().map(Handle::Atspi).collect());
    }
    Tree { nodes: walk.nodes, incomplete: None, hit }
}

/// Chromium publishes its pages only once it has been asked something that a screen reader would ask.
async fn enable_chromium_tree(session: &Session, frame: &Object) {
    session.attributes(frame).await;
}

impl Walk {
    async fn through(visitor: &Visitor<'_>, frames: &Frames) -> Self {
        let placer = &visitor.placer;
        let window =
            Inherited::of_window(frames.transform, placer.on_screen(placer.context.window.rect), frames.quirks);
        // A drop-down's items may be listed under its box too. They are read here first, where their place can be measured.
        let outside = Inherited { depth: 1, clip: Clip::default(), ..window.clone() };
        let popups = frames.popups.iter().filter(|_| placer.has_popups() && visitor.extent != Extent::Window);
        let mut walk = Self::default();
        let mut menus = walk.visit_all(visitor, popups.map(|popup| (popup.clone(), outside.clone())).collect()).await;
        let window = Inherited { known_extents: Some(frames.extents), ..window };
        walk.nodes = walk.visit_all(visitor, vec![(frames.main.clone(), window)]).await;
        if let Some(first) = walk.nodes.first_mut().filter(|first| first.depth == 0) {
            // Qt reports that a window is modal only to the window manager.
            (first.role, first.is_modal) = (Role::Window, first.is_modal || placer.context.window.is_modal);
        }
        walk.nodes.append(&mut menus);
        walk
    }

    /// These controls and their descendants, in pre-order. It is iterative, so no depth can overflow the stack.
    async fn visit_all(&mut self, visitor: &Visitor<'_>, roots: Vec<(Object, Inherited)>) -> Vec<Node> {
        let mut visits = FuturesUnordered::new();
        // Paths of child indices sort a control before those inside it.
        let mut all = BTreeMap::new();
        let mut next = Some((Vec::new(), None, roots));
        loop {
            if let Some((parent_path, parent, children)) = next.take() {
                for (index, (object, around)) in children.into_iter().enumerate() {
                    if self.admit(visitor.placer.session, &object, &parent, around.depth) {
                        let path: Vec<usize> = [&parent_path[..], &[index]].concat();
                        visits.push(async move { (path, visitor.visit(&object, around).await, object) });
                    }
                }
            }
            let Some((path, visit, object)) = visits.next().await else { break };
            let Some(Visit { found, hit_root, children }) = visit else { continue };
            all.extend(found.map(|found| (path.clone(), found)));
            self.hit_root = self.hit_root.take().or(hit_root);
            self.wanted.insert(object.clone());
            next = Some((path, Some(object), children));
        }
        wanted_nodes(all, visitor.extent)
    }

    /// Guards against a cyclic or endless tree.
    fn admit(&mut self, session: &Session, object: &Object, parent: &Option<Object>, depth: usize) -> bool {
        if self.parents.len() >= MAX_VISITS || depth >= MAX_DEPTH {
            session.mark_incomplete(Incomplete::TooLarge);
            return false;
        }
        let is_new = object.exists() && !self.parents.contains_key(object);
        if is_new {
            self.parents.insert(object.clone(), parent.clone());
        }
        is_new
    }
}

/// Completes each control from those inside it, and drops those that were read only for that.
fn wanted_nodes(all: BTreeMap<Vec<usize>, Found>, extent: Extent) -> Vec<Node> {
    let is_wanted = |Found { node, .. }: &Found| match extent {
        Extent::WithScrolledAway => true,
        Extent::At(point) => node.scrolled_out_of.is_none() && node.rect.contains(point),
        Extent::Window | Extent::InView => node.scrolled_out_of.is_none(),
    };
    let (paths, mut all): (Vec<_>, Vec<_>) = all.into_iter().unzip();
    let is_frame = |found: &Found| found.native == Native::InternalFrame && found.quirks.stacks_inner_frames;
    let frames: Vec<_> =
        paths.iter().zip(&all).filter(|(_, it)| is_frame(it)).map(|(path, it)| (path, it.node.rect)).collect();
    let mut nodes = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let count = paths[index..].partition_point(|other| other.starts_with(path));
        let [found, inside @ ..] = &mut all[index..index + count] else { continue };
        complete(found, inside);
        let is_ancestor = found.node.scrolled_out_of.is_none() && inside.iter().any(is_wanted);
        // What is inside a control is beneath the same frames. A frame inside it covers only the frame's siblings.
        let is_under_frame = |Found { node, popup_depth, .. }: &Found| {
            let middle = node.scrolled_out_of.unwrap_or(node.rect).center();
            *popup_depth == 0 && frames.iter().any(|(frame, rect)| is_beneath(path, frame) && rect.contains(middle))
        };
        let is_covered = is_under_frame(found) && inside.iter().all(is_under_frame);
        nodes.extend(((is_wanted(found) || is_ancestor) && !is_covered).then(|| found.node.clone()));
    }
    nodes
}

/// Whether a control is inside a later sibling of a frame. Each is given by its path of indices from the window.
fn is_beneath(control: &[usize], frame: &[usize]) -> bool {
    frame.split_last().is_some_and(|(place, parent)| {
        control.starts_with(parent) && control.get(parent.len()).is_some_and(|own| own > place)
    })
}
