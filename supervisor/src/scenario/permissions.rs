//! Finding the steps that a profile refuses, without starting anything.

use diorama_error::{Code, Error, Result};
use serde_json::Value;

use super::Scenario;
use super::source::{Mistake, combined_error};
use super::step::Call;
use crate::call::{Request, Supervisor};
use crate::caller::Caller;
use crate::operations;
use crate::properties::Object;

pub struct PermissionCheck<'a> {
    /// It never has a display.
    supervisor: Supervisor,
    user: &'a Caller,
}

impl<'a> PermissionCheck<'a> {
    pub fn new(user: &'a Caller) -> Self {
        Self { supervisor: Supervisor::with(operations::catalog(), user.profile.clone(), None), user }
    }

    /// The error has one line for each refused step, which starts with `file:line:`.
    pub async fn check(&self, scenario: &Scenario) -> Result<()> {
        let (caller, mut mistakes) = (scenario.caller(self.user), Vec::new());
        for step in scenario.all_steps().collect::<Vec<_>>() {
            let Some(call) = step.call() else { continue };
            if let Some(refusal) = self.refusal(&caller, call).await {
                mistakes.push(Mistake { place: step.place.clone(), message: refusal.message });
            }
        }
        if mistakes.is_empty() { Ok(()) } else { Err(combined_error(&scenario.file, mistakes, &scenario.secrets, &[])) }
    }

    async fn refusal(&self, caller: &Caller, call: &Call) -> Option<Error> {
        let mut requests = Vec::from_iter(call.request().ok());
        add_inner_requests(&call.arguments, &mut requests);
        for request in requests {
            let outcome = match call.has_placeholders {
                // Planning would judge the placeholders.
                true => self.supervisor.admit(caller, &request).map(drop),
                false => self.supervisor.plan_only(caller, request).await,
            };
            if let Some(refusal) = outcome.err().filter(|error| error.code == Code::Denied) {
                return Some(refusal);
            }
        }
        None
    }
}

/// The steps of a batch, and of rules.
fn add_inner_requests(arguments: &Object, requests: &mut Vec<Request>) {
    for item in arguments.values().filter_map(Value::as_array).flatten().filter_map(Value::as_object) {
        let definition = item.get("tool").and_then(Value::as_str).and_then(|tool| operations::find(tool).ok());
        match definition.zip(item.get("args").and_then(Value::as_object)) {
            Some((definition, given)) => {
                add_inner_requests(given, requests);
                let mut given = given.clone();
                // A rule gives its own window to a step that needs one.
                if definition.requires("window") {
                    given.entry("window").or_insert("w1".into());
                }
                requests.extend(definition.parse(given).ok());
            }
            None => add_inner_requests(item, requests),
        }
    }
}
