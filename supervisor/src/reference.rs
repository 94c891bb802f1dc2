//! The reference page, written from the definitions.

use serde_json::Value;

use super::Definition;
use crate::operations;

const INTRODUCTION: &str = "\
# Operations

Each operation is an MCP tool, a CLI verb (with dashes for underscores) and a scenario step. What they have in common is
in [conventions.md](conventions.md). This page is generated: `diorama reference > docs/reference.md`.
";

/// The whole page, in Markdown.
pub fn reference() -> String {
    let sections: String = operations::all().iter().map(section).collect();
    format!("{INTRODUCTION}{sections}")
}

fn section(definition: &Definition) -> String {
    let Definition { name, description, .. } = definition;
    let rows: String = definition.arguments().map(|(name, schema)| row(definition, name, schema)).collect();
    let group = definition.group.map(|group| format!("Group: `{}`. ", group.name())).unwrap_or_default();
    let reply = (definition.reply_schema)();
    let fields = reply.get("properties").and_then(Value::as_object).into_iter().flatten();
    let fields: Vec<_> = fields.map(|(name, _)| format!("`{name}`")).collect();
    let header = "| Argument | Type | Default | Meaning |\n|---|---|---|---|";
    format!("\n## {name}\n\n{description}\n\n{header}\n{rows}\n{group}Reply: {}.\n", fields.join(", "))
}

fn row(definition: &Definition, name: &str, schema: &Value) -> String {
    let main = if definition.main == Some(name) { " (main)" } else { "" };
    let default = match schema.get("default") {
        Some(default) => format!("`{default}`"),
        None if definition.requires(name) => "required".to_owned(),
        None => String::new(),
    };
    let meaning = schema["description"].as_str().unwrap_or_default().replace('|', "\\|");
    format!("| `{name}`{main} | {} | {default} | {meaning} |\n", kind(schema))
}

fn kind(schema: &Value) -> String {
    if let Some(choices) = schema["enum"].as_array() {
        return choices
            .iter()
            .filter_map(Value::as_str)
            .map(|choice| format!("`{choice}`"))
            .collect::<Vec<_>>()
            .join(", ");
    }
    match (schema["type"].as_str().unwrap_or("any"), schema.get("minimum"), schema.get("maximum")) {
        ("array", ..) => format!("list of {}", kind(&schema["items"])),
        (name, Some(least), Some(most)) => format!("{name}, {least} to {most}"),
        (name, ..) => name.to_owned(),
    }
}
