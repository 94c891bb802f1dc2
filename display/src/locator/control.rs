//! Controls as callers name them.

use std::collections::HashMap;
use std::fmt;

use diorama_accessibility::{Node, Ref, Role};
use diorama_vision::{Fit, Match, Spelling};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, in_reading_order, merge_nested};
use super::observation::{NodeIndex, Observation};
use super::tick_boxes::box_of_item;
use super::words::{Quality, Words};
use super::{NEAR_MISSES, Narrowing, Purpose, field, label_fallbacks};
use crate::view::View;

pub(super) const WHOLE: Quality = (Fit::Whole, Spelling::Same);

/// A ref, or any of a role, a name, a label and an id.
#[derive(Clone, Default, Deserialize, JsonSchema, Serialize)]
pub struct ControlSelector {
    /// A control, from ui_tree.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub id: Option<Ref>,
    /// A control's role.
    #[schemars(with = "Option<String>")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// A control's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// As in ui_tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_id: Option<String>,
    /// The field of this label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Decides among the fields of one label.
    #[serde(skip)]
    pub holds: Holds,
}

/// What a caller means to put into a field, or to find there.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub enum Holds {
    #[default]
    Anything,
    Text,
    /// A text that may be meant for a check box, such as "yes", and so must not be typed into the field beside one.
    TextOrTick,
    Tick,
}

impl Holds {
    pub fn of_value(value: &str) -> Self {
        match value.to_lowercase().as_str() {
            "true" | "false" => Self::Tick,
            "yes" | "no" | "on" | "off" | "1" | "0" | "checked" | "unchecked" => Self::TextOrTick,
            _ => Self::Text,
        }
    }
}

impl ControlSelector {
    pub fn is_given(&self) -> bool {
        self.id.is_some() || self.has_attributes()
    }

    /// Whether anything but a ref is given.
    pub fn has_attributes(&self) -> bool {
        self.role.is_some() || self.name.is_some() || self.control_id.is_some() || self.label.is_some()
    }

    /// False if pixels alone may do.
    pub(super) fn needs_tree(&self) -> bool {
        Self { label: None, ..self.clone() }.is_given()
    }

    pub(super) fn candidates(
        &self,
        view: View<'_>,
        seen: &Observation,
        narrowing: &Narrowing,
        purpose: Purpose,
    ) -> Vec<Candidate> {
        let exact = narrowing.exact;
        let refs = view.screen.state().refs.lock();
        // A control with no name is counted among all of its role, whether the caller repeats that empty name or not.
        let name = self.name.as_deref().filter(|name| !name.is_empty() || narrowing.nth.is_none());
        let name = name.map(|name| Words::new(name, exact));
        let quality = |node: &Node| {
            let fits = self.role.is_none_or(|role| node.has_role(role))
                && self.id.is_none_or(|id| refs.names(id, node))
                && (self.control_id.is_none() || self.control_id == node.control_id);
            let quality = fits.then(|| name.as_ref().map_or(Some(WHOLE), |name| name.fit_name_of(node)))?;
            quality.filter(|(fit, _)| *fit <= Fit::Start)
        };
        if let Some(label) = &self.label {
            let accepts = |node: Option<&Node>| node.map_or(!self.needs_tree(), |node| quality(node).is_some());
            let holds = match (self.holds, self.role) {
                _ if narrowing.nth.is_some() => Holds::Anything,
                (Holds::Anything, Some(Role::Textbox | Role::Combobox | Role::Spinbox)) => Holds::Text,
                (holds, _) => holds,
            };
            let label = Words::new(label, exact);
            let fields = field::candidates(&label, (holds, purpose), seen, accepts);
            let is_unsure = |it: &Candidate| it.label.is_some() && it.scrolled_out_of(seen).is_some();
            let has_no_sure_field = narrowing.nth.is_none() && fields.iter().all(is_unsure);
            let far_label = has_no_sure_field.then(|| label_fallbacks::to_scroll_to(&label, seen)).flatten();
            return far_label.map_or(fields, |it| vec![it]);
        }
        let candidate = |(index, node): (NodeIndex, &Node)| {
            let candidate = Candidate::of_node(seen, index, quality(node)?);
            Some(Candidate { is_identical: name.as_ref().is_some_and(|name| name.text == node.name), ..candidate })
        };
        let mut controls: Vec<_> = seen.nodes().filter_map(candidate).collect();
        let is_named = narrowing.has_relations() || name.is_some();
        if self.role == Some(Role::Checkbox) && self.id.is_none() && self.control_id.is_none() && is_named {
            let fit = |node: &Node| name.as_ref().map_or(Some(WHOLE), |name| name.fit_start(&node.name));
            let items = seen.nodes().filter(|(_, node)| node.role == Role::Item);
            controls.extend(items.filter_map(|(index, node)| box_of_item(seen, index, fit(node)?)));
        }
        let is_by_name = self.id.is_none() && self.control_id.is_none() && self.role.is_none_or(Role::is_pressable);
        let query = name.as_ref().and_then(|name| name.query.as_ref()).filter(|_| is_by_name && controls.is_empty());
        let Some((page, query)) = seen.page.as_ref().zip(query) else { return controls };
        let popups = seen.popups_without_controls();
        let is_in_popup = |found: &Match| found.fit == Fit::Whole && popups.iter().any(|it| it.contains(found.point()));
        page.find(query).into_iter().filter(is_in_popup).map(|found| Candidate::of_pixels(seen, found)).collect()
    }

    /// The controls whose names or ids are most like ours, of any role.
    pub(super) fn nearest(&self, nodes: &[Node]) -> Vec<Match> {
        let Some(given) = self.name.as_ref().or(self.label.as_ref()).or(self.control_id.as_ref()) else {
            return Vec::new();
        };
        let by_id = self.name.is_none() && self.label.is_none();
        let scored = nodes.iter().filter_map(|node| {
            let own = if by_id { node.control_id.as_ref()? } else { &node.name };
            let score = strsim::sorensen_dice(&given.to_lowercase(), &own.to_lowercase());
            (score > 0.0).then(|| (score, Match::whole(&format!("{}: {own}", node.role), node.rect, 1.0)))
        });
        let mut similar: Vec<_> = scored.collect();
        similar.sort_by(|a, b| b.0.total_cmp(&a.0));
        similar.into_iter().take(NEAR_MISSES).map(|(_, found)| found).collect()
    }
}

impl Observation {
    /// For each of these controls, the value of the `nth` argument that tells it from others of its role and name.
    /// A control with no name is counted among all of its role. `None` for one that is unique.
    pub fn nth_of(&self, indices: &[usize]) -> Vec<Option<usize>> {
        let mut namesakes = HashMap::new();
        let nth = |&index: &NodeIndex| {
            let Node { role, name, .. } = self.node(index);
            let (counted, only) = namesakes.entry((role, name)).or_insert_with(|| self.namesakes(*role, name));
            counted.iter().position(|&other| other == index).filter(|_| *only != Some(index)).map(|place| place + 1)
        };
        indices.iter().map(nth).collect()
    }

    /// What `nth` counts, and what is picked without it.
    fn namesakes(&self, role: Role, name: &str) -> (Vec<NodeIndex>, Option<NodeIndex>) {
        let counts = |(_, node): &(NodeIndex, &Node)| {
            node.has_role(role)
                && (name.is_empty() || node.name == name)
                && node.scrolled_out_of.is_none()
                && !self.is_under_menu(node, node.rect.center())
        };
        let all: Vec<_> =
            self.nodes().filter(counts).map(|(index, _)| Candidate::of_node(self, index, WHOLE)).collect();
        let mut all = in_reading_order(&all);
        let counted = all.iter().filter_map(|candidate| candidate.node).collect();
        merge_nested(self, &mut all);
        (counted, all.first().filter(|_| all.len() == 1).and_then(|only| only.node))
    }
}

impl fmt::Display for ControlSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.role {
            Some(role) => write!(f, "{role}")?,
            None => f.write_str(if self.label.is_some() { "field" } else { "control" })?,
        }
        self.id.iter().try_for_each(|id| write!(f, " {id}"))?;
        self.name.iter().try_for_each(|name| write!(f, " {name:?}"))?;
        self.control_id.iter().try_for_each(|id| write!(f, " with the id {id:?}"))?;
        self.label.iter().try_for_each(|label| write!(f, " labelled {label:?}"))
    }
}
