//! The JSON Schema of scenario files, for editors.

use serde_json::{Value, json};

use super::DEFAULT_TIMEOUT;
use super::arguments::OPTIONAL;
use crate::arguments::{MAX_TIMEOUT_MS, millis};
use crate::call::Definition;
use crate::operations;
use crate::properties::{Capability, Object};
use crate::scenario_format::{VERSION, is_step};

/// Made from the operations, and as lenient as the reader of scenarios is.
pub fn schema() -> Value {
    let (all, opener) = (operations::all(), operations::catalog().providing(Capability::OpenDisplay).name);
    let needs_nothing = |it: &&Definition| !it.arguments().any(|(name, _)| it.requires(name) && name != "window");
    let bare: Vec<_> = all.iter().filter(needs_nothing).map(|definition| definition.name).collect();
    let mut shared = Object::new();
    let steps: Object = all.iter().map(|it| (it.name.to_owned(), arguments(it, &mut shared))).collect();
    let timeout = json!({
        "description": "The longest wait of each step.",
        "type": "integer",
        "minimum": 0,
        "maximum": MAX_TIMEOUT_MS,
        "default": millis(DEFAULT_TIMEOUT),
    });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Diorama scenario",
        "type": "object",
        "required": ["steps"],
        "additionalProperties": false,
        "properties": {
            "version": {"const": VERSION},
            "name": lenient(&json!({"description": "The file's name by default.", "type": "string"})),
            "display": {"$ref": format!("#/definitions/step/properties/{opener}")},
            "timeout_ms": lenient(&timeout),
            "steps": {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/step"}},
        },
        "definitions": {
            "step": {
                "type": ["object", "string"],
                "pattern": format!("^({})$", bare.join("|")),
                "minProperties": 1,
                "maxProperties": 1,
                "additionalProperties": false,
                "properties": steps,
            },
            "shared": {"properties": shared},
        },
    })
}

/// The arguments by name, or a bare value for the main one. Those that other operations take too go to `shared`.
fn arguments(definition: &Definition, shared: &mut Object) -> Value {
    let mut named = lenient(&definition.schema.clone().into());
    let optional = json!({"description": "Go on if what the step waits for does not come.", "type": "boolean"});
    named["properties"][OPTIONAL] = lenient(&optional);
    // In a rule, the window that set it off is the default.
    if let Some(required) = named.get_mut("required").and_then(Value::as_array_mut) {
        required.retain(|name| name != "window");
    }
    for (name, schema) in named["properties"].as_object_mut().into_iter().flatten() {
        let own = definition.schema["properties"].get(name);
        let users = operations::all().iter().filter(|other| other.schema["properties"].get(name) == own);
        if users.count() > 1 && shared.entry(name).or_insert_with(|| schema.clone()) == schema {
            *schema = json!({"$ref": format!("#/definitions/shared/properties/{name}")});
        }
    }
    let bare = definition.main.map(|main| named["properties"][main].clone());
    let forms: Vec<_> = [named, json!({"type": "null"})].into_iter().chain(bare).collect();
    json!({"description": definition.description, "anyOf": forms})
}

fn lenient(strict: &Value) -> Value {
    if is_step(strict) {
        return json!({"anyOf": [{"$ref": "#/definitions/step"}, strict]});
    }
    let mut schema = strict.clone();
    match strict["type"].as_str() {
        Some("string") => {
            // An editor reads `007` as a number.
            schema["type"] = json!(["string", "number", "boolean"]);
            if let Some(choices) = schema.as_object_mut().and_then(|schema| schema.shift_remove("enum")) {
                schema["anyOf"] = json!([{"enum": choices}, {"type": "string", "pattern": r"\$\{"}]);
            }
        }
        Some(kind @ ("integer" | "number" | "boolean")) => {
            schema["type"] = json!([kind, "string"]);
            schema["pattern"] = if kind == "boolean" { r"\$\{|^(yes|no|on|off)$" } else { r"\$\{|^-?[0-9.]+$" }.into();
        }
        Some("array") => {
            schema["items"] = lenient(&strict["items"]);
            if strict["items"]["type"] == "string" {
                schema["type"] = json!(["array", "string"]);
            }
        }
        Some("object") => match strict["properties"].as_object() {
            Some(properties) => {
                schema["properties"] = properties.iter().map(|(name, it)| (name.clone(), lenient(it))).collect();
                schema["additionalProperties"] = false.into();
            }
            None => schema["additionalProperties"] = strict.get("additionalProperties").map_or(true.into(), lenient),
        },
        _ => {}
    }
    schema
}
