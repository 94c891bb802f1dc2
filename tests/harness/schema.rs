//! Checks each reply that a test gets against its operation's published schema.

use std::sync::LazyLock;

use serde_json::Value;

static SCHEMA: LazyLock<Value> = LazyLock::new(diorama_supervisor::operations_schema);

/// Fails on a field that is missing, of another type, or not in the schema at all.
#[track_caller]
pub fn check_reply(tool: &str, reply: &Value) {
    let mut schema = SCHEMA["operations"][tool]["reply"].clone();
    if reply.get("would").is_some() {
        schema = SCHEMA["$defs"]["DryRun"].clone();
    }
    for addition in ["Events", "ScreenshotScale"] {
        for (name, field) in SCHEMA["$defs"][addition]["properties"].as_object().unwrap() {
            schema["properties"].as_object_mut().unwrap().entry(name).or_insert_with(|| field.clone());
        }
    }
    assert!(fits(reply, &schema), "the reply of {tool} does not fit its schema: {reply}");
}

fn fits(value: &Value, schema: &Value) -> bool {
    let each = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
    if let Some(path) = schema["$ref"].as_str() {
        return fits(value, SCHEMA.pointer(&path[1..]).unwrap());
    }
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() || schema["type"] == "number" => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let field_fits = |(name, field): (&String, &Value)| {
        schema["properties"].get(name).or(schema.get("additionalProperties")).is_some_and(|it| fits(field, it))
    };
    match schema {
        Value::Bool(allows_all) => *allows_all,
        _ if schema.get("anyOf").is_some() => each("anyOf").any(|choice| fits(value, choice)),
        _ if schema.get("enum").is_some() => each("enum").any(|choice| choice == value),
        _ if schema["type"] != kind && !each("type").any(|it| it == kind) => false,
        _ => {
            value.as_array().into_iter().flatten().all(|item| fits(item, &schema["items"]))
                && value.as_object().into_iter().flatten().all(field_fits)
                && each("required").all(|name| value.is_null() || value.get(name.as_str().unwrap()).is_some())
        }
    }
}
