//! What an operation is. The MCP tool, the CLI verb, the scenario step and the reference all come from this.

mod lenient;
mod reference;
mod schema;
mod shared;

use std::time::Duration;

use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use lenient::{MAX_JSON_VALUES, suggest};
pub use reference::reference;
pub(crate) use shared::Shared;

use crate::call::{Call, Plan};
use crate::{Code, OrFail, Result, with_regex_budget};

/// A JSON object: arguments, a reply or a schema.
pub type Object = Map<String, Value>;

/// How long an operation waits for what it aims at.
pub(crate) const AIM_TIMEOUT: Duration = Duration::from_secs(10);
/// How long an operation waits when waiting is its whole job.
pub(crate) const WAIT_TIMEOUT: Duration = Duration::from_secs(30);
pub(crate) const MAX_TIMEOUT_MS: u64 = 86_400_000;
pub(crate) const MAX_SETTLE_MS: u64 = 60_000;

/// The sets of operations that a profile allows or denies together.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Read,
    Display,
    Process,
    Input,
    Window,
    Clipboard,
    Files,
}

impl Group {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// What an operation does to the world. It decides the MCP annotations, and whether `dry_run` applies.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Effect {
    Reads,
    /// A change that loses nothing, and is the same when made twice.
    Adjusts,
    /// Ends something, with whatever was not saved in it.
    Ends,
    /// Starts or operates programs, which can do anything.
    Operates,
}

/// An operation's arguments. The doc comments on the type and its fields are what models and people read.
pub(crate) trait Operation: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const NAME: &'static str;
    /// `None` for an operation that only runs others.
    const GROUP: Option<Group>;
    const EFFECT: Effect;
    /// Whether `id` names the display to work on.
    const ON_DISPLAY: bool = true;
    /// Whether the apps of a frozen display run meanwhile.
    const NEEDS_APPS: bool = true;
    const TIMEOUT: Duration = AIM_TIMEOUT;
    /// The argument that a bare value stands for, in a scenario or on the command line.
    const MAIN: Option<&'static str>;

    /// An argument that is a secret if the target turns out to be a password field. Reports leave it out until the
    /// target has been found.
    const POSSIBLE_SECRET: Option<&'static str> = None;

    type Reply: Serialize + JsonSchema;

    /// Finds the mistakes that need no display to see, so that a batch or a scenario fails before it starts.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Resolves the target and changes nothing. The plan acts, if the call is allowed to go on.
    fn plan(self, call: &Call) -> impl Future<Output = Result<Plan<'_, Self::Reply>>> + Send;
}

/// An operation with its arguments parsed and its type forgotten.
pub(crate) trait Parsed: Send + Sync {
    fn into_plan(self: Box<Self>, call: &Call) -> BoxFuture<'_, Result<Plan<'_, Object>>>;
}

impl<O: Operation> Parsed for O {
    fn into_plan(self: Box<Self>, call: &Call) -> BoxFuture<'_, Result<Plan<'_, Object>>> {
        Box::pin(async move { Ok(self.plan(call).await?.into_json()) })
    }
}

/// One row of the list of operations.
pub struct Definition {
    pub name: &'static str,
    pub group: Option<Group>,
    pub effect: Effect,
    pub on_display: bool,
    pub main: Option<&'static str>,
    pub description: String,
    /// A JSON Schema of the arguments, in the subset that every MCP client accepts.
    pub schema: Object,
    pub(crate) needs_apps: bool,
    pub(crate) possible_secret: Option<&'static str>,
    pub(crate) timeout: Duration,
    reply_schema: fn() -> Object,
    deserialize: fn(Value) -> Result<Box<dyn Parsed>>,
}

/// A call that has passed every check that needs no display.
pub struct Request {
    pub definition: &'static Definition,
    /// The arguments, with each value in its proper type.
    pub arguments: Object,
    pub(crate) shared: Shared,
    pub(crate) operation: Box<dyn Parsed>,
}

impl Definition {
    pub(crate) fn of<O: Operation>() -> Self {
        let mut definition = Self {
            name: O::NAME,
            group: O::GROUP,
            effect: O::EFFECT,
            on_display: O::ON_DISPLAY,
            main: O::MAIN,
            description: String::new(),
            schema: Object::new(),
            needs_apps: O::NEEDS_APPS,
            possible_secret: O::POSSIBLE_SECRET,
            timeout: O::TIMEOUT,
            reply_schema: schema::of::<O::Reply>,
            deserialize: |arguments| {
                let operation: O = serde_json::from_value(arguments).or_fail(Code::InvalidArgument, O::NAME)?;
                operation.check()?;
                Ok(Box::new(operation))
            },
        };
        let mut schema = schema::of::<O>();
        if let Some(Value::String(description)) = schema.shift_remove("description") {
            definition.description = description;
        }
        Shared::add_to(&mut schema, &definition);
        definition.schema = schema;
        definition
    }

    /// Each argument's name and schema, the operation's own first.
    pub fn arguments(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.schema.get("properties").and_then(Value::as_object).into_iter().flatten()
    }

    /// Whether it starts or stops programs, or gives them input, be it through the clipboard.
    pub(crate) fn operates_apps(&self) -> bool {
        self.effect != Effect::Reads && matches!(self.group, Some(Group::Input | Group::Process | Group::Clipboard))
    }

    pub fn requires(&self, argument: &str) -> bool {
        schema::required(&self.schema).any(|name| name == argument)
    }

    /// Reads arguments as models and people send them.
    pub fn parse(&'static self, arguments: Object) -> Result<Request> {
        let arguments = lenient::arguments(self.name, arguments, &self.schema)?;
        let shared = Shared::read(&arguments, self)?;
        let operation = with_regex_budget(|| (self.deserialize)(Value::Object(arguments.clone())))?;
        Ok(Request { definition: self, arguments, shared, operation })
    }
}

/// Refuses two arguments that exclude each other. Answers whether one of them was given.
pub(crate) fn at_most_one(choices: &[(&str, bool)]) -> Result<bool> {
    let mut given = choices.iter().filter(|(_, given)| *given).map(|(name, _)| name);
    match (given.next(), given.next()) {
        (Some(first), Some(second)) => {
            Err(Code::InvalidArgument.because(format!("Give {first} or {second}, not both.")))
        }
        (first, _) => Ok(first.is_some()),
    }
}

/// Demands one of several arguments.
pub(crate) fn exactly_one(choices: &[(&str, bool)]) -> Result<()> {
    if at_most_one(choices)? {
        return Ok(());
    }
    let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
    Err(Code::InvalidArgument.because(format!("Give one of: {}.", names.join("; "))))
}
