//! `batch`.

use diorama_error::{Code, Error, Result};
use diorama_pattern::with_regex_budget;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::call::{Call, Operation, Plan, ReleaseOnFailure, Request, Step};
use crate::caller::Caller;
use crate::late_crash;
use crate::properties::{Effect, Group, Object, Properties, WorksOn};

/// Run several operations in order, in one call. All are checked before the first runs. The first error ends it, with
/// `step` (from 1) and the `results` so far. `id`, `timeout_ms`, `settle_ms` and `dry_run` pass to the steps.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Batch {
    #[schemars(length(max = 1000))]
    steps: Vec<Step>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Results {
    /// The reply of each step.
    results: Vec<Object>,
}

/// A reply carries the images of at most this many steps: the last ones.
const MAX_PICTURES: usize = 8;

impl Operation for Batch {
    const PROPERTIES: Properties = Properties {
        group: None,
        stops_apps,
        everyday: &["steps", "id"],
        ..Properties::new("batch", Group::Input, Effect::Operates, Some("steps"))
    };

    type Reply = Results;

    fn check(&self) -> Result<()> {
        if self.steps.is_empty() {
            return Err(Code::InvalidArgument.because("`steps` needs at least one step."));
        }
        self.requests().map(drop)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let mut requests = with_regex_budget(|| self.requests())?;
        let caller = Caller {
            display: call.shared.id.clone().or_else(|| call.caller.display.clone()),
            timeout: call.chosen_timeout(),
            ..call.caller.clone()
        };
        let mut has_opened = false;
        for (index, request) in requests.iter_mut().enumerate() {
            request.shared.dry_run |= call.shared.dry_run;
            request.shared.settle_ms = request.shared.settle_ms.or(call.shared.settle_ms);
            let refused = |error| at_step(error, index, request.definition.name, &[]);
            let admitted = match request.shared.id {
                None if has_opened => call.supervisor.admit_without_display(&caller, request),
                _ => call.supervisor.admit(&caller, request),
            };
            let admitted = admitted.map_err(refused)?;
            if request.shared.id.is_some() && !has_opened {
                admitted.display().map_err(refused)?;
            }
            has_opened |= request.definition.works_on == WorksOn::NewDisplay;
        }
        Ok(Plan::new(format!("run {} steps", requests.len()), run(call, caller, requests, self.steps)))
    }
}

impl Batch {
    fn requests(&self) -> Result<Vec<Request>> {
        let parse = |Step { tool, args }: &Step| match super::find(tool)? {
            definition if definition.group.is_some() => definition.parse(args.clone()),
            _ => Err(Code::InvalidArgument.because("A batch cannot hold another; list its steps in this one.")),
        };
        self.steps
            .iter()
            .enumerate()
            .map(|(index, step)| parse(step).map_err(|error| at_step(error, index, &step.tool, &[])))
            .collect()
    }
}

async fn run(call: &Call, mut caller: Caller, requests: Vec<Request>, steps: Vec<Step>) -> Result<Results> {
    let mut results = Vec::new();
    let mut pictures = Vec::new();
    let mut pressed = ReleaseOnFailure::default();
    for (index, (request, step)) in requests.into_iter().zip(steps).enumerate() {
        // Stopping an app would hide a crash that the step before has set off.
        if caller.fails_on_crash && index > 0 && (request.definition.stops_apps)(&step.args) {
            let displays = call.supervisor.displays().all();
            late_crash::watch_for_late_crash(&displays).await;
            if let Some(crash) = late_crash::find(&displays).await {
                return Err(at_step(crash, index, request.definition.name, &results));
            }
        }
        let Properties { name, works_on, .. } = **request.definition;
        if let Ok(display) = call.supervisor.displays().find(request.shared.id.as_deref().or(caller.display.as_deref()))
        {
            pressed.track(display);
        }
        let reply =
            call.supervisor.perform(&caller, request).await.map_err(|error| at_step(error, index, name, &results))?;
        if let (WorksOn::NewDisplay, Some(Value::String(id))) = (works_on, reply.json.get("id")) {
            caller.display = Some(id.clone());
        }
        results.push(reply.json);
        pictures.extend(reply.pictures);
        pictures.drain(..pictures.len().saturating_sub(MAX_PICTURES));
    }
    pressed.disarm();
    pictures.into_iter().for_each(|picture| call.attach(picture));
    call.move_to(caller.display.as_deref());
    Ok(Results { results })
}

fn stops_apps(arguments: &Object) -> bool {
    let steps = arguments.get("steps").and_then(|steps| Vec::<Step>::deserialize(steps).ok()).unwrap_or_default();
    steps.iter().any(|Step { tool, args }| super::find(tool).is_ok_and(|definition| (definition.stops_apps)(args)))
}

fn at_step(error: Error, index: usize, tool: &str, results: &[Object]) -> Error {
    let message = format!("Step {} ({tool}): {}", index + 1, error.message);
    Error { message, ..error }.with("step", index + 1).with("results", results)
}
