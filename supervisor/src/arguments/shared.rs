//! The arguments that many operations take, and that the call path handles for all of them.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Definition, Effect, Group, MAX_SETTLE_MS, MAX_TIMEOUT_MS, Object, schema};
use crate::{Code, OrFail, Result};

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Shared {
    /// The display. Not needed while there is only one.
    pub id: Option<String>,
    /// Longest wait.
    #[schemars(range(max = MAX_TIMEOUT_MS))]
    pub timeout_ms: Option<u64>,
    /// Quiet time to wait for afterwards; 0 answers at once.
    #[schemars(range(max = MAX_SETTLE_MS))]
    pub settle_ms: Option<u64>,
    /// Add an image of the screen to the reply.
    pub screenshot: bool,
    /// Only say what this would do.
    pub dry_run: bool,
}

impl Shared {
    fn applies(name: &str, to: &Definition) -> bool {
        match name {
            "id" => to.on_display,
            "timeout_ms" => true,
            "screenshot" if to.name == "ui_tree" => true,
            "settle_ms" | "screenshot" => matches!(to.group, Some(Group::Input) | None),
            "dry_run" => to.effect != Effect::Reads,
            _ => false,
        }
    }

    /// Lists in an operation's schema those that it takes.
    pub(super) fn add_to(schema: &mut Object, definition: &Definition) {
        let Some(Value::Object(mut shared)) = schema::of::<Self>().shift_remove("properties") else { return };
        shared.retain(|name, _| Self::applies(name, definition));
        if let Some(Value::Object(timeout)) = shared.get_mut("timeout_ms") {
            timeout.insert("default".into(), crate::call::millis(definition.timeout).into());
        }
        if let Value::Object(properties) = schema.entry("properties").or_insert_with(|| Object::new().into()) {
            properties.extend(shared);
        }
    }

    pub(super) fn read(arguments: &Object, definition: &Definition) -> Result<Self> {
        let taken = arguments.iter().filter(|(name, _)| Self::applies(name, definition));
        let taken = taken.map(|(name, value)| (name.clone(), value.clone())).collect();
        serde_json::from_value(Value::Object(taken)).or_fail(Code::InvalidArgument, definition.name)
    }
}
