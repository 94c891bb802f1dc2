//! The one path of every call: parse, policy, plan, approval, act, trace, reply.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use diorama_compositor::Cursor;
use diorama_error::{Code, Result};
use diorama_vision::Format;
use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::time::Instant;

use super::definition::AnyOperation;
use super::plan::to_object;
use super::span::Span;
use super::{Call, Reply, Request, Supervisor};
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::picture::Rendering;
use crate::properties::{Capability, Effect, Group, Object, Properties, WorksOn};

/// The whole reply of a dry run.
#[derive(JsonSchema, Serialize)]
pub(crate) struct DryRun {
    /// What the call would have done.
    would: String,
}

/// What `screenshot: true` adds to a reply, beside the image.
#[derive(JsonSchema, Serialize)]
pub(crate) struct ScreenshotScale {
    /// If the image was shrunk, by how much.
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f64>,
}

impl Supervisor {
    /// Runs one operation. Dropping the future cancels it, and leaves no key or button down.
    pub async fn call(&self, caller: &Caller, tool: &str, arguments: Object) -> Result<Reply> {
        let definition = self.catalog().find(tool)?;
        self.policy(caller, None).allow(definition)?;
        self.perform(caller, definition.parse(arguments)?).await
    }

    /// Runs an operation that is already parsed. Boxed, because an operation may run others.
    pub fn perform<'a>(&'a self, caller: &'a Caller, request: Request) -> BoxFuture<'a, Result<Reply>> {
        Box::pin(async move {
            let call = self.admit(caller, &request)?;
            let mut span = Span::begin(&call, request.arguments)?;
            let outcome = AssertUnwindSafe(call.run(request.operation, &mut span)).catch_unwind().await;
            let json = outcome.unwrap_or_else(|_| {
                Err(Code::Internal.because("Diorama failed inside this call; its standard error has the cause."))
            });
            let json = match (json, call.display()) {
                (Err(error), Ok(display)) if call.reports_events() => {
                    Err(display.add_events_to_error(display.view(&call.filter), display.add_fault_to(error)).await)
                }
                (Err(error), Ok(display)) => Err(display.add_fault_to(error)),
                (json, _) => json,
            };
            Ok(Reply { json: span.end(json)?, pictures: call.pictures.into_inner() })
        })
    }

    /// Goes as far as the plan, which changes nothing, to learn whether a call would be refused.
    pub(crate) async fn plan_only(&self, caller: &Caller, request: Request) -> Result<()> {
        let call = self.admit(caller, &request)?;
        request.operation.into_plan(&call).await.map(drop)
    }

    /// Runs an operation that only reads, for a person in a viewer. It stays out of the trace and takes no events.
    pub(crate) async fn read_untraced(
        &self,
        display: &Arc<OpenDisplay>,
        caller: &Caller,
        request: Request,
    ) -> Result<()> {
        let call = self.admit_on(Ok(display.clone()), caller, &request)?;
        if request.definition.has_effect() {
            return Err(Code::Internal.because(format!("{} does more than read.", request.definition.name)));
        }
        request.operation.into_plan(&call).await?.action.await.map(drop)
    }

    /// Finds the display, and refuses what the caller's profile or the display's does not allow.
    pub(crate) fn admit(&self, caller: &Caller, request: &Request) -> Result<Call> {
        if request.definition.works_on != WorksOn::Display {
            return self.admit_without_display(caller, request);
        }
        self.admit_on(self.displays().find(request.shared.id.as_deref().or(caller.display.as_deref())), caller, request)
    }

    /// Applies the caller's profile to an operation that needs no display, or whose display is yet to be opened.
    pub(crate) fn admit_without_display(&self, caller: &Caller, request: &Request) -> Result<Call> {
        let none = Code::Internal.because(format!("{} works on no display.", request.definition.name));
        self.admit_on(Err(none), caller, request)
    }

    pub(crate) fn admit_on(
        &self,
        display: Result<Arc<OpenDisplay>>,
        caller: &Caller,
        request: &Request,
    ) -> Result<Call> {
        let definition = request.definition;
        let policy = self.policy(caller, display.as_deref().ok());
        policy.allow(definition)?;
        if let (Ok(display), true) = (&display, definition.has_effect()) {
            policy.allow_operating(display)?;
        }
        if request.shared.screenshot {
            policy.allow(self.catalog().providing(Capability::Screenshot))?;
        }
        let call = Call {
            supervisor: self.clone(),
            caller: caller.clone(),
            definition,
            shared: request.shared.clone(),
            has_acted: Arc::default(),
            filter: Arc::new(policy.clone()),
            policy,
            interrupted: Default::default(),
            display,
            moved_to: Default::default(),
            started: Mutex::new(Instant::now()),
            pictures: Mutex::default(),
        };
        if call.needs_approval() && caller.approver.is_none() {
            let name = definition.name;
            return Err(Code::Denied.because(format!(
                "The profile wants the user's approval for {name}, and this client cannot ask for it. Nothing was done."
            )));
        }
        Ok(call)
    }
}

impl Call {
    async fn run(&self, operation: Box<dyn AnyOperation>, span: &mut Span<'_>) -> Result<Object> {
        let (definition, display) = (self.definition, self.display().ok().filter(|_| !self.stops_after_planning()));
        let _thaw = display.filter(|_| definition.needs_apps).map(|display| display.thaw());
        if let Some(display) = display.filter(|_| self.caller.rule.is_none() && definition.effect != Effect::Reads) {
            display.rules.lock().actions += 1;
        }
        let mut plan = operation.into_plan(self).await?;
        span.planned(&mut plan);
        if self.stops_after_planning() {
            return to_object(DryRun { would: plan.description });
        }
        if self.needs_approval() {
            self.request_approval(&plan.description, &plan.mark).await?;
        }
        if let Some(display) = display.filter(|_| definition.effect != Effect::Reads) {
            display.trace.update_last_frames().await;
        }
        let action = self.with_announcement(&plan.description, plan.mark.point, plan.action);
        let mut reply = match display.filter(|_| definition.group == Some(Group::Input)) {
            // A press or a movement can take a minute, in which it makes no request that would notice a closed display.
            Some(display) => display.while_open(action).await??,
            None => action.await?,
        };
        if let Some(display) = self.display().ok().filter(|display| !display.closed().is_cancelled()) {
            if self.shared.screenshot {
                let rendering = Rendering::new(self.view()?.capture(Cursor::Hidden).await?, Format::Png, Some(display));
                let rendered = rendering.inline(1.0).await?;
                reply.extend(to_object(ScreenshotScale { scale: Some(rendered.scale).filter(|scale| *scale < 1.0) })?);
                self.attach(rendered.picture);
            }
            if self.reports_events()
                && let Some(events) = display.take_events(definition, self.view()?).await
            {
                for (name, event) in to_object(events)? {
                    match (reply.get_mut(&name), event) {
                        // The operation's own warning must not hide the display's, which comes only once.
                        (Some(serde_json::Value::String(own)), serde_json::Value::String(more))
                            if name == "warning" =>
                        {
                            *own += &format!(" {more}")
                        }
                        (Some(_), _) => {}
                        (None, event) => _ = reply.insert(name, event),
                    }
                }
            }
        }
        Ok(reply)
    }

    /// The steps of a batch report their own events, and no client reads the reply to a rule's step.
    fn reports_events(&self) -> bool {
        self.definition.group.is_some() && self.caller.rule.is_none()
    }

    pub fn is_dry_run(&self) -> bool {
        self.shared.dry_run || self.policy.forces_dry_run()
    }

    /// A batch goes on in a dry run, and each of its steps stops.
    pub(super) fn stops_after_planning(&self) -> bool {
        self.is_dry_run() && self.definition.has_effect()
    }

    /// For an operation that reveals what `other` does, and so must not get round a profile that guards that.
    pub fn allow_as(&self, other: &Properties) -> Result<()> {
        if self.policy.asks_about(other) && !self.policy.asks_about(self.definition) {
            return Err(Code::Denied.because(format!("The profile wants approval for this. Use {}.", other.name)));
        }
        self.policy.allow(other)
    }
}
