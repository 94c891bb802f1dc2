//! Controls as callers name them.

use std::fmt;

use diorama_accessibility::{NameFit, Node, Ref, Role};
use diorama_compositor::{Scene, Window};
use diorama_error::{Code, Result};
use diorama_vision::{Match, reading_order};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{NEAR_MISSES, Search};
use crate::capture::Capture;
use crate::view::{Snapshot, View};

/// A ref, or a role and a name.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct ControlSelector {
    /// A control, from ui_tree.
    #[serde(rename = "ref")]
    pub id: Option<Ref>,
    /// Or a control's role, as in ui_tree,
    #[schemars(with = "Option<String>")]
    pub role: Option<Role>,
    /// and its name.
    pub name: Option<String>,
}

/// Identifies a control within its window across runs, which a ref cannot.
#[derive(Clone)]
pub struct StableName {
    pub role: Role,
    pub name: String,
    /// Only if others there have the same role and name.
    pub nth: Option<usize>,
}

impl StableName {
    fn of(view: View<'_>, node: &Node, all: &[Node], scene: &Scene) -> Self {
        let selector = ControlSelector { id: None, role: Some(node.role), name: Some(node.name.clone()) };
        let similar = selector.among(view, all).into_iter().filter(|other| !is_under_menu(other, all, scene));
        let mut places: Vec<_> = similar.map(match_of).collect();
        reading_order(&mut places);
        let index = places.iter().position(|place| place.rect == node.rect).filter(|_| places.len() > 1);
        Self { role: node.role, name: node.name.clone(), nth: index.map(|index| index + 1) }
    }
}

impl ControlSelector {
    pub fn is_given(&self) -> bool {
        self.id.is_some() || self.role.is_some() || self.name.is_some()
    }

    /// Those of `nodes` that fit best. A field is preferred to the label that names it.
    pub fn among<'a>(&self, view: View<'_>, nodes: &'a [Node]) -> Vec<&'a Node> {
        let refs = view.screen.state().refs.lock();
        let rank = |node: &Node| {
            let fit = self.name.as_ref().map_or(Some(NameFit::Exact), |name| NameFit::of(name, &node.name))?;
            let has_role = self.role.is_none_or(|role| role.includes(node.role));
            (has_role && self.id.is_none_or(|id| refs.names(id, node))).then_some((fit, node.role.is_passive()))
        };
        let best = nodes.iter().filter_map(rank).min();
        nodes.iter().filter(|node| best.is_some() && rank(node) == best).collect()
    }

    /// Searches one window or all. A missing ref is an error at once, since it cannot appear later.
    pub(super) async fn search(&self, view: View<'_>, capture: Capture, window: Option<&Window>) -> Result<Search> {
        let Some(scene) = &capture.scene else { return Ok(Search::empty(capture)) };
        let snapshot = match self.id {
            Some(id) => match window_of(id, view, scene)?.filter(|own| window.is_none_or(|named| named.id == own.id)) {
                Some(own) => view.snapshot(scene, Some(own)).await?,
                None => Snapshot::default(),
            },
            None => view.snapshot(scene, window).await?,
        };
        let mut found = self.among(view, &snapshot.nodes);
        // The field that a label names may be among what could not be read.
        if snapshot.incomplete && self.id.is_none() && self.role.is_none() {
            found.retain(|node| !node.role.is_passive());
        }
        if self.id.is_some() && found.is_empty() && !snapshot.incomplete {
            let message =
                format!("There is no {self} now: it has gone, changed or is out of view. Call ui_tree again.");
            return Err(Code::NotFound.because(message));
        }
        let (covered, reachable): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|node| is_under_menu(node, &snapshot.nodes, scene));
        let nearest = if reachable.is_empty() { self.nearest(&snapshot.nodes) } else { Vec::new() };
        let by_ref = reachable.first().filter(|_| self.id.is_some());
        let stable_name = by_ref.map(|node| StableName::of(view, node, &snapshot.nodes, scene));
        let mut search = Search { nearest, stable_name, notes: snapshot.notes, ..Search::empty(capture) };
        search.notes.extend(covered.first().map(|node| format!("The {node} is under an open menu.")));
        Ok(search.with_controls(reachable.into_iter().cloned().collect()))
    }

    /// The controls whose names are most like ours, of any role.
    pub fn nearest(&self, nodes: &[Node]) -> Vec<Match> {
        let Some(name) = self.name.as_deref().map(str::to_lowercase) else { return Vec::new() };
        let similarity = |node: &Node| strsim::sorensen_dice(&name, &node.name.to_lowercase());
        let mut similar: Vec<_> =
            nodes.iter().map(|node| (similarity(node), node)).filter(|(score, _)| *score > 0.0).collect();
        similar.sort_by(|a, b| b.0.total_cmp(&a.0));
        let as_match = |(_, node): (f64, &Node)| Match::whole(&format!("{}: {}", node.role, node.name), node.rect, 1.0);
        similar.into_iter().take(NEAR_MISSES).map(as_match).collect()
    }
}

fn window_of<'a>(id: Ref, view: View<'_>, scene: &'a Scene) -> Result<Option<&'a Window>> {
    let own = view.screen.state().refs.lock().window_of(id);
    own.and_then(|own| scene.window(own)).map(|window| view.allow_window(scene, window).map(|()| window)).transpose()
}

pub(super) fn match_of(node: &Node) -> Match {
    Match::whole(&node.name, node.rect, 1.0)
}

/// Whether a click on the control would go to an item of a menu or a list that is open above it.
pub(super) fn is_under_menu(node: &Node, all: &[Node], scene: &Scene) -> bool {
    let point = node.rect.center();
    !node.role.is_choice()
        && node.is_in_popup(scene)
        && all.iter().any(|other| other.role.is_choice() && other.rect.contains(point))
}

impl fmt::Display for ControlSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = self.role.map_or("control".to_owned(), |role| role.to_string());
        match (self.id, &self.name) {
            (Some(id), _) => write!(f, "{role} {id}"),
            (None, Some(name)) => write!(f, "{role} {name:?}"),
            (None, None) => f.write_str(&role),
        }
    }
}
