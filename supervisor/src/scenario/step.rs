//! The tree of a scenario's steps.

use super::source::Place;
use super::yaml::Node;
use diorama_error::Code;

use crate::call::Definition;
use crate::properties::Object;

pub(super) const INCLUDE: &str = "include";
pub(super) const IF: &str = "if";
pub(super) const REPEAT: &str = "repeat";
pub(super) const SAVE: &str = "save";
/// The steps that are no operations.
pub(super) const KEYWORDS: [&str; 4] = [INCLUDE, IF, REPEAT, SAVE];
pub(super) const UNTIL: &str = "until";

pub(super) struct Step {
    pub place: Place,
    /// In the order of the files, from 0 for the opening of the display.
    pub number: usize,
    /// The number of the step that follows this one and all that is in it.
    pub end: usize,
    pub kind: Kind,
}

pub(super) enum Kind {
    /// The opening of the display, which no saved value can change.
    Open(Call),
    Call(Written),
    Save {
        variable: String,
        call: Written,
    },
    Include {
        given: Vec<(String, Node)>,
        defaults: Vec<(String, Node)>,
        steps: Vec<Step>,
    },
    If {
        condition: Written,
        steps: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// `rounds` is `times`, or with a condition `max`.
    Repeat {
        rounds: Node,
        until: Option<Written>,
        steps: Vec<Step>,
    },
}

/// A call as it is written, and as it was checked.
pub(super) struct Written {
    pub node: Node,
    pub checked: Call,
}

#[derive(Clone)]
pub(super) struct Call {
    pub definition: &'static Definition,
    pub arguments: Object,
    pub purpose: Purpose,
    /// The scenario goes on after these.
    pub allowed_errors: Vec<Code>,
    /// Some arguments only stand in for values that are yet to be saved.
    pub has_placeholders: bool,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Purpose {
    Operation,
    Condition,
    Save,
}

impl Step {
    /// What messages call it.
    pub fn name(&self) -> &'static str {
        match &self.kind {
            Kind::Open(call) | Kind::Call(Written { checked: call, .. }) => call.definition.name,
            Kind::Save { .. } => SAVE,
            Kind::Include { .. } => INCLUDE,
            Kind::If { .. } => IF,
            Kind::Repeat { .. } => REPEAT,
        }
    }

    /// The call that it makes itself, as it was checked.
    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            Kind::Open(call) => Some(call),
            Kind::Call(call) | Kind::Save { call, .. } | Kind::If { condition: call, .. } => Some(&call.checked),
            Kind::Repeat { until, .. } => until.as_ref().map(|until| &until.checked),
            Kind::Include { .. } => None,
        }
    }
}

/// These steps and all that are in them, in the order of their numbers.
pub(super) fn flatten(steps: &[Step]) -> Vec<&Step> {
    fn add<'a>(steps: &'a [Step], all: &mut Vec<&'a Step>) {
        for step in steps {
            all.push(step);
            match &step.kind {
                Kind::Include { steps, .. } | Kind::Repeat { steps, .. } => add(steps, all),
                Kind::If { steps, otherwise, .. } => [steps, otherwise].into_iter().for_each(|steps| add(steps, all)),
                Kind::Open(_) | Kind::Call(_) | Kind::Save { .. } => {}
            }
        }
    }
    let mut all = Vec::new();
    add(steps, &mut all);
    all
}
