//! Rules: steps that run by themselves when a window or a text appears.

mod rule;
mod watcher;

use std::sync::Arc;

use diorama_error::Result;
use tokio_util::task::AbortOnDropHandle;

use crate::call::{Call, Catalog};
use crate::caller::Caller;
use crate::displays::OpenDisplay;

pub(crate) use rule::{MAX_RULES, Rule};

/// Rules that the profile allows, ready to take effect.
pub(crate) struct AllowedRules {
    rules: Vec<Rule>,
    caller: Caller,
}

impl AllowedRules {
    /// Rules run with the permissions of the caller that set them, but cannot ask it for approval.
    pub fn new(call: &Call, rules: Vec<Rule>) -> Result<Self> {
        let display = call.display().ok().map(|display| display.id().to_owned());
        let caller = Caller { approver: None, timeout: None, display, ..call.caller.clone() };
        for (index, rule) in rules.iter().enumerate() {
            rule.admit(&call.supervisor, &caller).map_err(|error| rule::in_rule(error, index))?;
        }
        Ok(Self { rules, caller })
    }

    /// A suffix for the description of the action that sets them.
    pub fn description(&self, catalog: Catalog) -> String {
        self.rules.iter().map(|rule| format!("; {}", rule.description(catalog))).collect()
    }

    /// Replaces the display's rules.
    pub fn install(self, call: &Call, display: &Arc<OpenDisplay>) {
        let caller = Caller { display: Some(display.id().to_owned()), ..self.caller };
        let watching = (!self.rules.is_empty())
            .then(|| watcher::watch(call.supervisor.clone(), display.clone(), caller, self.rules));
        let task = watching.map(|watching| tokio::spawn(display.closed().clone().run_until_cancelled_owned(watching)));
        let mut state = display.rules.lock();
        (state.watcher, state.running) = (task.map(AbortOnDropHandle::new), None);
    }
}
