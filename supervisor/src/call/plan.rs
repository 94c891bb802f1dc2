//! An action that is resolved but not yet taken.

use diorama_error::{Code, Result};
use futures::future::BoxFuture;
use serde::Serialize;
use serde_json::Value;

use crate::properties::Object;
use crate::trace::Mark;

pub(crate) struct Plan<'a, R> {
    /// It completes "Diorama would", in dry runs, requests for approval and reports. It never holds a secret.
    pub description: String,
    pub mark: Mark,
    pub action: BoxFuture<'a, Result<R>>,
}

impl<'a, R: Serialize + 'a> Plan<'a, R> {
    pub fn new(description: impl Into<String>, action: impl Future<Output = Result<R>> + Send + 'a) -> Self {
        Self { description: description.into(), mark: Mark::default(), action: Box::pin(action) }
    }

    pub fn marked(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }

    pub fn into_json(self) -> Plan<'a, Object> {
        let Self { description, mark, action } = self;
        Plan { description, mark, action: Box::pin(async move { to_object(action.await?) }) }
    }
}

pub(super) fn to_object(reply: impl Serialize) -> Result<Object> {
    match serde_json::to_value(reply) {
        Ok(Value::Object(reply)) => Ok(reply),
        other => Err(Code::Internal.because(format!("The reply is no JSON object: {other:?}."))),
    }
}
