//! Controls as callers name them.

use std::fmt;

use diorama_compositor::{Scene, Window};
use diorama_vision::{Found, Match, reading_order};
use schemars::JsonSchema;
use serde::Deserialize;

use super::wanted::match_at;
use super::{NEAR_MISSES, Seen, Sight, Survey};
use crate::call::Call;
use crate::controls::{NameFit, Node, Ref, Role};
use crate::definition::at_most_one;
use crate::{Code, Result};

/// A ref, or a role and a name.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub(crate) struct ControlRef {
    /// A control, from ui_tree.
    #[serde(rename = "ref")]
    id: Option<Ref>,
    /// Or a control's role, as in ui_tree,
    #[schemars(with = "Option<String>")]
    role: Option<Role>,
    /// and its name.
    name: Option<String>,
}

/// What finds a control within its window in another run, where its ref means nothing.
#[derive(Clone)]
pub(crate) struct LastingName {
    pub role: Role,
    pub name: String,
    /// Only if others there have the same role and name.
    pub nth: Option<usize>,
}

impl LastingName {
    fn of(call: &Call, node: &Node, all: &[Node], scene: &Scene) -> Result<Self> {
        let namesakes = ControlRef::named(Some(node.role), Some(node.name.clone())).among(call, all)?;
        let mut places: Vec<_> =
            namesakes.into_iter().filter(|it| !is_under_menu(it, all, scene)).map(match_of).collect();
        reading_order(&mut places);
        let index = places.iter().position(|place| place.rect == node.rect).filter(|_| places.len() > 1);
        Ok(Self { role: node.role, name: node.name.clone(), nth: index.map(|index| index + 1) })
    }
}

impl ControlRef {
    pub fn named(role: Option<Role>, name: Option<String>) -> Self {
        Self { id: None, role, name }
    }

    /// Answers whether a control was named at all.
    pub fn check(&self) -> Result<bool> {
        at_most_one(&[("`ref`", self.id.is_some()), ("`role` and `name`", self.role.is_some() || self.name.is_some())])
    }

    pub fn is_given(&self) -> bool {
        self.id.is_some() || self.role.is_some() || self.name.is_some()
    }

    /// Those of `nodes` that fit best. A field is preferred to the label that names it.
    pub fn among<'a>(&self, call: &Call, nodes: &'a [Node]) -> Result<Vec<&'a Node>> {
        let refs = call.display()?.controls.refs.lock();
        let rank = |node: &Node| {
            let fit = self.name.as_ref().map_or(Some(NameFit::Exact), |name| NameFit::of(name, &node.name))?;
            let has_role = self.role.is_none_or(|role| role.includes(node.role));
            (has_role && self.id.is_none_or(|id| refs.names(id, node))).then_some((fit, node.role.is_passive()))
        };
        let best = nodes.iter().filter_map(rank).min();
        Ok(nodes.iter().filter(|node| best.is_some() && rank(node) == best).collect())
    }

    /// Looks in one window or in all. A ref that is not there now never will be.
    pub(super) async fn search(&self, call: &Call, sight: Sight, window: Option<&Window>) -> Result<Seen> {
        let Some(scene) = &sight.scene else { return Ok(Seen::nothing(sight)) };
        let survey = match self.id {
            Some(id) => {
                match Self::window_of(id, call, scene)?.filter(|own| window.is_none_or(|named| named.id == own.id)) {
                    Some(own) => Survey::take(call, scene, Some(own)).await?,
                    None => Survey::default(),
                }
            }
            None => Survey::take(call, scene, window).await?,
        };
        let mut found = self.among(call, &survey.nodes)?;
        // The field that a label names may be among what could not be read.
        if survey.incomplete && self.id.is_none() && self.role.is_none() {
            found.retain(|node| !node.role.is_passive());
        }
        if self.id.is_some() && found.is_empty() && !survey.incomplete {
            let message =
                format!("There is no {self} now: it has gone, changed or is out of view. Call ui_tree again.");
            return Err(Code::NotFound.because(message));
        }
        let (covered, reachable): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|node| is_under_menu(node, &survey.nodes, scene));
        let nearest = if reachable.is_empty() { self.nearest(&survey.nodes) } else { Vec::new() };
        let by_ref = reachable.first().filter(|_| self.id.is_some());
        let lasting_name = by_ref.map(|node| LastingName::of(call, node, &survey.nodes, scene)).transpose()?;
        let mut seen = Seen { nearest, lasting_name, notes: survey.notes, ..Seen::nothing(sight) };
        seen.notes.extend(covered.first().map(|node| format!("The {node} is under an open menu.")));
        Ok(seen.with_controls(reachable.into_iter().cloned().collect()))
    }

    fn window_of<'a>(id: Ref, call: &Call, scene: &'a Scene) -> Result<Option<&'a Window>> {
        let display = call.display()?;
        let own = display.controls.refs.lock().window_of(id);
        let Some(window) = own.and_then(|own| scene.window(own)) else { return Ok(None) };
        call.policy.allow_window(display, scene, window).map(|()| Some(window))
    }

    /// The controls whose names are most like ours, of any role.
    pub fn nearest(&self, nodes: &[Node]) -> Vec<Match> {
        let Some(name) = self.name.as_deref().map(str::to_lowercase) else { return Vec::new() };
        let likeness = |node: &Node| strsim::sorensen_dice(&name, &node.name.to_lowercase());
        let mut alike: Vec<_> =
            nodes.iter().map(|node| (likeness(node), node)).filter(|(score, _)| *score > 0.0).collect();
        alike.sort_by(|a, b| b.0.total_cmp(&a.0));
        let as_match =
            |(_, node): (f64, &Node)| Match { text: format!("{}: {}", node.role, node.name), ..match_of(node) };
        alike.into_iter().take(NEAR_MISSES).map(as_match).collect()
    }
}

pub(super) fn match_of(node: &Node) -> Match {
    match_at(&node.name, Found { rect: node.rect, confidence: 1.0 })
}

/// Whether a click on the control would go to an item of a menu or a list that is open above it.
pub(super) fn is_under_menu(node: &Node, all: &[Node], scene: &Scene) -> bool {
    let point = node.rect.center();
    !node.role.is_choice()
        && node.is_in_popup(scene)
        && all.iter().any(|other| other.role.is_choice() && other.rect.contains(point))
}

impl fmt::Display for ControlRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = self.role.map_or("control".to_owned(), |role| role.to_string());
        match (self.id, &self.name) {
            (Some(id), _) => write!(f, "{role} {id}"),
            (None, Some(name)) => write!(f, "{role} {name:?}"),
            (None, None) => f.write_str(&role),
        }
    }
}
