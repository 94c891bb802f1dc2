//! The arguments that many operations take, and that the call path handles for all of them.

use diorama_error::{Code, OrFail, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::schema;
use super::{MAX_SETTLE_MS, MAX_TIMEOUT_MS, millis};
use crate::properties::{Effect, Group, Object, Properties, WorksOn};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Shared {
    /// The display, if there are several.
    pub id: Option<String>,
    /// Longest wait.
    #[schemars(range(max = MAX_TIMEOUT_MS))]
    pub timeout_ms: Option<u64>,
    /// Quiet time to await afterwards, or 0.
    #[schemars(range(max = MAX_SETTLE_MS))]
    pub settle_ms: Option<u64>,
    /// Add a screenshot to the reply.
    pub screenshot: bool,
    /// Only say what it would do.
    pub dry_run: bool,
}

impl Shared {
    pub fn applies(name: &str, to: &Properties) -> bool {
        match name {
            "id" => to.works_on == WorksOn::Display,
            "timeout_ms" => true,
            "screenshot" => to.offers_screenshot,
            "settle_ms" => matches!(to.group, Some(Group::Input) | None),
            "dry_run" => to.effect != Effect::Reads,
            _ => false,
        }
    }

    /// Adds the shared arguments that an operation takes to its schema.
    pub fn add_to(schema: &mut Object, definition: &Properties) {
        let Some(Value::Object(mut shared)) = schema::of::<Self>().shift_remove("properties") else { return };
        shared.retain(|name, _| Self::applies(name, definition));
        if let Some(Value::Object(timeout)) = shared.get_mut("timeout_ms") {
            timeout.insert("default".into(), millis(definition.timeout).into());
        }
        if let Value::Object(properties) = schema.entry("properties").or_insert_with(|| Object::new().into()) {
            properties.extend(shared);
        }
    }

    pub fn read(arguments: &Object, definition: &Properties) -> Result<Self> {
        let taken = arguments.iter().filter(|(name, _)| Self::applies(name, definition));
        let taken = taken.map(|(name, value)| (name.clone(), value.clone())).collect();
        serde_json::from_value(Value::Object(taken)).or_fail(Code::InvalidArgument, definition.name)
    }
}
