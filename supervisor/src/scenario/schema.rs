//! The JSON Schema of scenario files, for editors.

use serde_json::{Value, json};

use super::DEFAULT_TIMEOUT;
use super::arguments::ALLOWABLE;
use super::expand::MAX_ROUNDS;
use super::matrix::MAX_CASES;
use super::step::{IF, INCLUDE, REPEAT, SAVE, UNTIL};
use crate::arguments::{MAX_TIMEOUT_MS, millis};
use crate::call::Definition;
use crate::operations;
use crate::properties::{Capability, Object};
use crate::scenario_format::{ALLOW_ERROR, OPTIONAL, VERSION, is_step};

/// Made from the operations, and as lenient as the reader of scenarios is.
pub fn schema() -> Value {
    let (all, opener) = (operations::all(), operations::catalog().providing(Capability::OpenDisplay).name);
    let needs_nothing = |it: &&Definition| !it.arguments().any(|(name, _)| it.requires(name) && name != "window");
    let bare: Vec<_> = all.iter().filter(needs_nothing).map(|definition| definition.name).collect();
    let steps: Object = all.iter().map(|it| (it.name.to_owned(), arguments(it))).collect();
    let timeout = json!({
        "description": "The longest wait of each step.",
        "type": "integer",
        "minimum": 0,
        "maximum": MAX_TIMEOUT_MS,
        "default": millis(DEFAULT_TIMEOUT),
    });
    let mut schema = json!({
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
            "allow_crash": lenient(&json!({"description": "Pass even if an app crashes.", "type": "boolean"})),
            "tags": {
                "description": "Words by which `diorama test --tag` picks scenarios.",
                "type": ["array", "string"],
                "items": text(),
            },
            "skip": lenient(&json!({"description": "Why the scenario is left out.", "type": "string"})),
            "part": lenient(&json!({"description": "The file is only for `include`.", "type": "boolean"})),
            "vars": variables(),
            "matrix": {
                "description": "One test for each item of a list, or for each combination of a mapping's lists.",
                "type": ["array", "object"],
                "minItems": 1,
                "maxItems": MAX_CASES,
                "items": variables(),
                "minProperties": 1,
                "propertyNames": variables()["propertyNames"],
                "additionalProperties": {"type": "array", "minItems": 1, "items": text()},
            },
            "steps": list_of_steps(),
            "after": {
                "description": "Steps that run whether the others have passed or not.",
                "type": "array",
                "items": list_of_steps()["items"],
            },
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
            "keyword": keywords(),
        },
    });
    replace_repeats(&mut schema, "#".to_owned(), &mut Vec::new());
    schema
}

fn text() -> Value {
    lenient(&json!({"type": "string"}))
}

fn variables() -> Value {
    json!({
        "description": "Values for ${NAME}.",
        "type": "object",
        "propertyNames": {"pattern": "^[A-Za-z_][A-Za-z0-9_]*$"},
        "additionalProperties": text(),
    })
}

fn list_of_steps() -> Value {
    let step = json!({"anyOf": [{"$ref": "#/definitions/step"}, {"$ref": "#/definitions/keyword"}]});
    json!({"type": "array", "minItems": 1, "items": step})
}

/// The steps that are no operations, and so cannot be in a batch or a rule.
fn keywords() -> Value {
    let mut condition = lenient(&operations::condition_definition().schema.clone().into());
    let timeout = json!({"description": "How long it has to come true.", "type": "integer", "maximum": MAX_TIMEOUT_MS});
    condition["properties"]["timeout_ms"] = lenient(&timeout);
    condition["properties"].as_object_mut().and_then(|properties| properties.shift_remove("update"));
    let mut conditional = condition.clone();
    conditional["description"] = "Run steps if a condition holds. It takes the arguments of expect.".into();
    conditional["properties"]["steps"] = list_of_steps();
    conditional["properties"]["else"] = list_of_steps();
    conditional["required"] = json!(["steps"]);
    let rounds = lenient(&json!({"type": "integer", "minimum": 0, "maximum": MAX_ROUNDS}));
    json!({
        "type": "object",
        "minProperties": 1,
        "maxProperties": 1,
        "additionalProperties": false,
        "properties": {
            INCLUDE: {
                "description": "Run the steps of another file, which counts from this file's folder.",
                "type": ["object", "string"],
                "required": ["file"],
                "additionalProperties": false,
                "properties": {"file": text(), "vars": variables()},
            },
            IF: conditional,
            REPEAT: {
                "description": "Run steps a number of times, or until a condition holds and at most `max` times.",
                "type": "object",
                "required": ["steps"],
                "oneOf": [{"required": ["times"]}, {"required": [UNTIL]}],
                "dependencies": {UNTIL: ["max"], "max": [UNTIL]},
                "additionalProperties": false,
                "properties": {
                    "times": rounds,
                    UNTIL: {"anyOf": [condition, text()]},
                    "max": rounds,
                    "steps": list_of_steps(),
                },
            },
            SAVE: arguments(operations::save_definition()),
        },
    })
}

/// Replaces each subschema that is in `earlier` with a `$ref` to it. `pointer` is the JSON Pointer of `schema`.
fn replace_repeats(schema: &mut Value, pointer: String, earlier: &mut Vec<(Value, String)>) {
    if let Some((_, first)) = earlier.iter().find(|(other, _)| other == schema) {
        *schema = json!({"$ref": first});
        return;
    }
    let Value::Object(keywords) = schema else { return };
    // A schema of one keyword with a plain value is no longer than a reference to it.
    if keywords.len() > 1 || keywords.values().any(Value::is_array) {
        earlier.push((keywords.clone().into(), pointer.clone()));
    }
    for (keyword, value) in keywords {
        let mut visit = |inner, rest: String| replace_repeats(inner, format!("{pointer}/{keyword}{rest}"), earlier);
        match (keyword.as_str(), value) {
            ("properties" | "definitions", Value::Object(all)) => {
                all.iter_mut().for_each(|(name, inner)| visit(inner, format!("/{name}")))
            }
            ("anyOf", Value::Array(all)) => (0..).zip(all).for_each(|(index, inner)| visit(inner, format!("/{index}"))),
            ("items" | "additionalProperties", inner) => visit(inner, String::new()),
            _ => {}
        }
    }
}

/// The arguments by name, or a bare value for the main one.
fn arguments(definition: &Definition) -> Value {
    let mut named = lenient(&definition.schema.clone().into());
    let optional = json!({"description": "Go on if what the step waits for does not come.", "type": "boolean"});
    named["properties"][OPTIONAL] = lenient(&optional);
    named["properties"][ALLOW_ERROR] = json!({"description": "Go on after an error of this code.", "enum": ALLOWABLE});
    // In a rule, the window that set it off is the default.
    if let Some(required) = named.get_mut("required").and_then(Value::as_array_mut) {
        required.retain(|name| name != "window");
    }
    named["type"] = json!(["object", "null"]);
    let mut schema = match definition.main {
        Some(main) => json!({"anyOf": [named, named["properties"][main]]}),
        None => named,
    };
    schema["description"] = definition.description.as_str().into();
    schema
}

fn lenient(strict: &Value) -> Value {
    if is_step(strict) {
        return json!({"anyOf": [{"$ref": "#/definitions/step"}, strict]});
    }
    let mut schema = strict.clone();
    match strict["type"].as_str() {
        Some("string") => match schema.as_object_mut().and_then(|schema| schema.shift_remove("enum")) {
            Some(choices) => schema["anyOf"] = json!([{"enum": choices}, {"pattern": r"\$\{"}]),
            // An editor reads `007` as a number.
            None => schema["type"] = json!(["string", "number", "boolean"]),
        },
        Some(kind @ ("integer" | "number" | "boolean")) => {
            schema["type"] = json!([kind, "string"]);
            schema["pattern"] =
                if kind == "boolean" { r"\$\{|^(yes|no|on|off)$" } else { r"\$\{|^-?[0-9.]+$|^0[xX][0-9a-fA-F]+$" }
                    .into();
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
