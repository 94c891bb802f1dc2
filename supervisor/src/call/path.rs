//! The one path of every call: parse, policy, resolve the target, act, settle, trace, reply.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::{Call, Caller, Reply};
use crate::definition::{Effect, Group, Object, Parsed, Request};
use crate::display::Display;
use crate::policy::Policy;
use crate::trace::Note;
use crate::{Code, Result, Supervisor, operations, picture};

impl Supervisor {
    /// Runs one operation. Dropping the future cancels it, and leaves no key or button down.
    pub async fn call(&self, caller: &Caller, tool: &str, arguments: Object) -> Result<Reply> {
        let definition = operations::find(tool)?;
        Policy::of(self, caller, None).allow(definition)?;
        self.perform(caller, definition.parse(arguments)?).await
    }

    /// Runs an operation that is already parsed. Boxed, because an operation may run others.
    pub fn perform<'a>(&'a self, caller: &'a Caller, request: Request) -> BoxFuture<'a, Result<Reply>> {
        Box::pin(async move {
            let call = self.admit(caller, &request)?;
            let mut note = Note::begin(&call, request.arguments)?;
            let outcome = AssertUnwindSafe(carry_out(&call, request.operation, &mut note)).catch_unwind().await;
            let json = outcome.unwrap_or_else(|_| {
                Err(Code::Internal.because("Diorama failed inside this call; its standard error has the cause."))
            });
            let json = json.map_err(|error| match call.display() {
                Ok(display) => display.add_news_to_error(&call, display.account_for_failure(error)),
                Err(_) => error,
            });
            Ok(Reply { json: note.end(json)?, pictures: call.pictures.into_inner() })
        })
    }

    /// Finds the display, and refuses what the caller's profile or the display's does not allow.
    pub(crate) fn admit(&self, caller: &Caller, request: &Request) -> Result<Call> {
        match request.definition.on_display {
            true => {
                self.admit_on(self.display(request.shared.id.as_deref().or(caller.display.as_deref())), caller, request)
            }
            false => self.admit_without_display(caller, request),
        }
    }

    /// The same for an operation that needs no display, and for a step whose display is yet to be opened.
    pub(crate) fn admit_without_display(&self, caller: &Caller, request: &Request) -> Result<Call> {
        let none = Code::Internal.because(format!("{} works on no display.", request.definition.name));
        self.admit_on(Err(none), caller, request)
    }

    fn admit_on(&self, display: Result<Arc<Display>>, caller: &Caller, request: &Request) -> Result<Call> {
        let definition = request.definition;
        let policy = Policy::of(self, caller, display.as_deref().ok());
        policy.allow(definition)?;
        if let (Ok(display), true) = (&display, definition.operates_apps()) {
            policy.allow_operating(display)?;
        }
        if request.shared.screenshot {
            policy.allow(operations::find("screenshot")?)?;
        }
        let call = Call {
            supervisor: self.clone(),
            caller: caller.clone(),
            definition,
            shared: request.shared.clone(),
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

async fn carry_out(call: &Call, operation: Box<dyn Parsed>, note: &mut Note<'_>) -> Result<Object> {
    let display = call.display().ok().filter(|_| !call.only_rehearses());
    let _thaw = display.filter(|_| call.definition.needs_apps).map(|display| display.thaw());
    if let Some(display) = display.filter(|_| call.caller.rule.is_none() && call.definition.effect != Effect::Reads) {
        display.rules.lock().note_action();
    }
    let mut plan = operation.into_plan(call).await?;
    note.planned(&mut plan);
    if call.only_rehearses() {
        return Ok(Object::from_iter([("would".to_owned(), plan.words.into())]));
    }
    if call.needs_approval() {
        call.seek_approval(&plan.words, &plan.mark).await?;
    }
    let action = call.in_view(&plan.words, plan.mark.point, plan.action);
    let mut reply = match display.filter(|_| call.definition.group == Some(Group::Input)) {
        // A press or a movement can take a minute, in which it asks nothing of its display.
        Some(display) => display.closed.run_until_cancelled(action).await.ok_or_else(|| display.gone())??,
        None => action.await?,
    };
    if let Some(display) = call.display().ok().filter(|display| display.is_open()) {
        if call.shared.screenshot {
            picture::add_screen(call, &mut reply).await?;
        }
        display.add_news(call, &mut reply).await;
    }
    Ok(reply)
}

impl Call {
    pub fn is_dry_run(&self) -> bool {
        self.shared.dry_run || self.policy.forces_dry_run()
    }

    /// For an operation that reveals what `tool` does, and so must not get round a profile that guards that.
    pub fn allow_as(&self, tool: &str) -> Result<()> {
        let tool = operations::find(tool)?;
        if self.policy.asks_about(tool) && !self.policy.asks_about(self.definition) {
            return Err(Code::Denied.because(format!("The profile wants approval for this. Use {}.", tool.name)));
        }
        self.policy.allow(tool)
    }

    /// An operation that only runs others leaves the rehearsing to them.
    pub(super) fn only_rehearses(&self) -> bool {
        self.is_dry_run() && self.definition.effect != Effect::Reads && self.definition.group.is_some()
    }
}
