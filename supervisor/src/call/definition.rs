//! What an operation is. The MCP tool, the command, the scenario step and the reference all come from this.

use std::ops::Deref;

use diorama_error::{Code, OrFail, Result};
use diorama_pattern::with_regex_budget;
use futures::future::BoxFuture;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Call, Plan};
use crate::arguments::{self, Shared, schema, suggest};
use crate::properties::{Capability, Object, Properties};

/// An operation's arguments. The doc comments on the type and its fields are what models and people read.
pub(crate) trait Operation: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    const PROPERTIES: Properties;

    /// The reference lists its fields, with their doc comments.
    type Reply: Serialize + JsonSchema;

    /// Validates what can be checked without a display, so that a batch or a scenario fails before it starts.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Resolves the target and changes nothing. The plan acts, if the call is allowed to go on.
    fn plan(self, call: &Call) -> impl Future<Output = Result<Plan<'_, Self::Reply>>> + Send;
}

/// An [`Operation`] of any type.
pub(super) trait AnyOperation: Send + Sync {
    fn into_plan(self: Box<Self>, call: &Call) -> BoxFuture<'_, Result<Plan<'_, Object>>>;
}

impl<O: Operation> AnyOperation for O {
    fn into_plan(self: Box<Self>, call: &Call) -> BoxFuture<'_, Result<Plan<'_, Object>>> {
        Box::pin(async move { Ok(self.plan(call).await?.into_json()) })
    }
}

/// An operation's properties, with what is derived from its types.
pub struct Definition {
    properties: Properties,
    pub description: String,
    /// A JSON Schema of the arguments, in the subset that every MCP client accepts.
    pub schema: Object,
    pub(crate) reply_schema: fn(&mut SchemaGenerator) -> Schema,
    deserialize: fn(Value) -> Result<Box<dyn AnyOperation>>,
}

/// A call that has passed every check that needs no display.
pub struct Request {
    pub definition: &'static Definition,
    /// The arguments, with each value in its proper type.
    pub arguments: Object,
    pub(crate) shared: Shared,
    pub(super) operation: Box<dyn AnyOperation>,
}

impl Deref for Definition {
    type Target = Properties;

    fn deref(&self) -> &Properties {
        &self.properties
    }
}

impl Request {
    /// For a [`Definition::guarded_as`] of the same operation.
    pub(crate) fn defined_by(self, definition: &'static Definition) -> Self {
        Self { definition, ..self }
    }
}

impl Definition {
    /// The same operation, which profiles take for `tool`.
    pub(crate) fn guarded_as(self, tool: &Properties) -> Self {
        Self { properties: Properties { name: tool.name, group: tool.group, ..self.properties }, ..self }
    }

    pub(crate) fn of<O: Operation>() -> Self {
        let mut schema = schema::of::<O>();
        let description = schema.shift_remove("description").as_ref().and_then(Value::as_str).unwrap_or("").to_owned();
        Shared::add_to(&mut schema, &O::PROPERTIES);
        let deserialize = |arguments| {
            let operation: O = serde_json::from_value(arguments).or_fail(Code::InvalidArgument, O::PROPERTIES.name)?;
            operation.check().map(|()| Box::new(operation) as Box<dyn AnyOperation>)
        };
        Self { properties: O::PROPERTIES, description, schema, reply_schema: O::Reply::json_schema, deserialize }
    }

    /// Each argument's name and schema, the operation's own first.
    pub fn arguments(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.schema.get("properties").and_then(Value::as_object).into_iter().flatten()
    }

    pub fn requires(&self, argument: &str) -> bool {
        schema::required(&self.schema).any(|name| name == argument)
    }

    /// Validates the arguments, and coerces them to their declared types.
    pub fn parse(&'static self, arguments: Object) -> Result<Request> {
        let arguments = arguments::coerce(self.name, arguments, &self.schema)?;
        let shared = Shared::read(&arguments, self)?;
        let operation = with_regex_budget(|| (self.deserialize)(Value::Object(arguments.clone())))?;
        Ok(Request { definition: self, arguments, shared, operation })
    }
}

/// The list of operations, for code that the operations themselves depend on.
#[derive(Clone, Copy)]
pub(crate) struct Catalog(pub &'static [Definition]);

impl Catalog {
    pub fn find(self, name: &str) -> Result<&'static Definition> {
        self.0.iter().find(|definition| definition.name == name).ok_or_else(|| {
            let hint = suggest(name, self.0.iter().map(|definition| definition.name));
            Code::InvalidArgument.because(format!("There is no operation `{name}`. {hint}"))
        })
    }

    pub fn providing(self, capability: Capability) -> &'static Definition {
        let found = self.0.iter().find(|definition| definition.provides == Some(capability));
        found.expect("an operation provides each capability")
    }
}
