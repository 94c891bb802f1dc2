//! JSON Schemas in the small subset that every MCP client accepts: no references, unions, type lists or formats.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::properties::Object;

pub(crate) fn of<T: JsonSchema>() -> Object {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    simplify(&mut schema);
    match schema {
        Value::Object(schema) => schema,
        _ => Object::new(),
    }
}

pub(crate) fn required(schema: &Object) -> impl Iterator<Item = &str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn simplify(schema: &mut Value) {
    let Value::Object(schema) = schema else { return };
    for keyword in ["$schema", "title", "format"] {
        schema.shift_remove(keyword);
    }
    // An optional argument is one that may be left out, so nothing needs to say that it may be null.
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned().unwrap_or_default();
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if schema.get("default").is_some_and(is_implicit_default) {
        schema.shift_remove("default");
    }
    if schema.get("additionalProperties").is_some_and(Value::is_boolean) {
        schema.shift_remove("additionalProperties");
    }
    if schema.get("description").is_some_and(|description| description == "") {
        schema.shift_remove("description");
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        // The MCP tool list has only the first paragraph, so the breaks between paragraphs stay.
        *description = description.split("\n\n").map(|it| it.replace('\n', " ")).collect::<Vec<_>>().join("\n\n");
    }
    for (keyword, inner) in schema.iter_mut() {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(simplify),
            ("items" | "additionalProperties", inner) => simplify(inner),
            _ => {}
        }
    }
}

fn is_implicit_default(default: &Value) -> bool {
    match default {
        Value::Null | Value::Bool(false) => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        _ => false,
    }
}
