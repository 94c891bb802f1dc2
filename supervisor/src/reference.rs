//! The operations' arguments and replies as one JSON document, and the reference page that is written from it.

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::arguments::Shared;
use crate::call::{Definition, DryRun, ScreenshotScale};
use crate::displays::Events;
use crate::operations;
use crate::properties::Object;

const INTRODUCTION: &str = "\
# Operations

Each operation is an MCP tool, a command (with dashes for underscores) and a scenario step. What they have in common is
in [conventions.md](conventions.md), and the objects in replies are under [Types](#types). A field with `?` may be absent.
This page is generated: `diorama reference > docs/reference.md`.
";

/// For generating clients. Each operation has the JSON Schemas `arguments` and `reply`. Any reply may also have the
/// fields of `Events` and `ScreenshotScale`, or be a `DryRun`, and a failure is an `Error`.
pub fn operations_schema() -> Value {
    let mut generator = reply_generator();
    let mut describe = |it: &Definition| {
        let reply = (it.reply_schema)(&mut generator);
        json!({"description": it.description, "main": it.main, "arguments": it.schema, "reply": reply})
    };
    let operations: Object = operations::all().iter().map(|it| (it.name.to_owned(), describe(it))).collect();
    generator.subschema_for::<(Events, ScreenshotScale, DryRun)>();
    json!({"operations": operations, "$defs": generator.definitions()})
}

/// The reference page, in Markdown.
pub fn reference() -> String {
    let schema = operations_schema();
    let section = |it: &Definition| operation(it, &schema["operations"][it.name]["reply"]);
    let sections: String = operations::all().iter().map(section).collect();
    let mut types: Vec<_> = entries(&schema["$defs"]).collect();
    types.sort_by_key(|(name, _)| *name);
    let row = |(name, it): (&String, &Value)| {
        let content = if it.get("properties").is_some() { fields(it).join("<br>") } else { kind(it) };
        format!("| {name} | {} | {content} |\n", meaning(it))
    };
    let types: String = types.into_iter().map(row).collect();
    format!("{INTRODUCTION}{sections}\n## Types\n\n| Type | What it is | Fields |\n|---|---|---|\n{types}")
}

/// The fields of an operation's reply, a line each, as the reference page has them.
pub fn reply_fields(definition: &Definition) -> Vec<String> {
    fields((definition.reply_schema)(&mut reply_generator()).as_value())
}

fn reply_generator() -> SchemaGenerator {
    SchemaSettings::draft2020_12().for_serialize().into_generator()
}

fn operation(definition: &Definition, reply: &Value) -> String {
    let (shared, own): (Vec<_>, Vec<_>) =
        definition.arguments().partition(|(name, _)| Shared::applies(name, definition));
    let rows: String = own.iter().map(|(name, schema)| argument(definition, name, schema)).collect();
    let header = if rows.is_empty() { "" } else { "\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n" };
    let shared_argument = |(name, schema): &(&String, &Value)| match schema.get("default") {
        Some(default) => format!("`{name}` ({default} by default)"),
        None => format!("`{name}`"),
    };
    let shared = shared.iter().map(shared_argument).collect::<Vec<_>>().join(", ");
    let group = definition.group.map(|group| format!("Group: `{}`. ", group.name())).unwrap_or_default();
    let reply: String = fields(reply).iter().map(|field| format!("- {field}\n")).collect();
    let (name, description) = (definition.name, &definition.description);
    format!("\n## {name}\n\n{description}\n{header}{rows}\n{group}It also takes {shared}. The reply has:\n\n{reply}")
}

fn argument(definition: &Definition, name: &str, schema: &Value) -> String {
    let main = if definition.main == Some(name) { " (main)" } else { "" };
    let default = match schema.get("default") {
        Some(default) => format!("`{default}`"),
        None if definition.requires(name) => "required".to_owned(),
        None => String::new(),
    };
    format!("| `{name}`{main} | {} | {default} | {} |\n", kind(schema), meaning(schema))
}

fn fields(object: &Value) -> Vec<String> {
    let field = |(name, schema): (&String, &Value)| {
        let is_required = object["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
        let kind = if is_required { kind(schema) } else { kind(schema).replace(" or null", "") };
        let line = format!("`{name}`{} ({kind}) {}", if is_required { "" } else { "?" }, meaning(schema));
        line.trim_end().to_owned()
    };
    entries(&object["properties"]).map(field).collect()
}

fn kind(schema: &Value) -> String {
    let each =
        |list: &Value, word: &dyn Fn(&Value) -> String| Some(list.as_array()?.iter().map(word).collect::<Vec<_>>());
    let quoted = |choice: &Value| format!("`{}`", choice.as_str().unwrap_or("null"));
    let alternatives = each(&schema["anyOf"], &kind).or(each(&schema["type"], &|it| kind(&json!({"type": it}))));
    match (schema["$ref"].as_str(), each(&schema["enum"], &quoted), alternatives, schema["type"].as_str()) {
        (Some(path), ..) => path.trim_start_matches("#/$defs/").to_owned(),
        (_, Some(choices), ..) => choices.join(", "),
        (_, _, Some(_), _) if schema.get("items").is_some() => format!("list of {} or null", kind(&schema["items"])),
        (_, _, Some(alternatives), _) => alternatives.join(" or "),
        (.., Some("array")) => format!("list of {}", kind(&schema["items"])),
        (.., name) => match (schema.get("minimum"), schema.get("maximum")) {
            (Some(min), Some(max)) => format!("{}, {min} to {max}", name.unwrap_or("any")),
            _ => name.unwrap_or("any").to_owned(),
        },
    }
}

fn meaning(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('|', "\\|").replace("\n\n", " ").replace('\n', " ")
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
