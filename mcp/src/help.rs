//! The `help` tool, which gives the reference that a short tool list leaves out. It is no operation: only MCP has it.

use diorama_supervisor::{Definition, Object, Profile, Reply, Result, coerce, operations, reply_fields};
use serde_json::{Value, json};

use crate::brief;

pub const NAME: &str = "help";

/// `unlisted` are the operations that the profile allows and the tool list leaves out.
pub fn description(unlisted: &[&Definition]) -> String {
    let own = "An operation's full reference, or without `tool` a list of all. Tools also accept the arguments that only \
               help shows.";
    let names: Vec<_> = unlisted.iter().map(|it| it.name).collect();
    if names.is_empty() { own.to_owned() } else { format!("{own} batch also runs: {}.", names.join(", ")) }
}

pub fn schema() -> Object {
    object([("type", json!("object")), ("properties", json!({"tool": {"type": "string"}}))])
}

/// It describes only the operations that the profile allows.
pub fn answer(profile: &Profile, arguments: Object) -> Result<Reply> {
    let arguments = coerce(NAME, arguments, &schema())?;
    // Some models fill every optional argument, with an empty text if they have no value for it.
    let json = match arguments.get("tool").and_then(Value::as_str).filter(|name| !name.is_empty()) {
        Some(name) => {
            let definition = operations::find(name)?;
            profile.allow(definition)?;
            reference(definition)
        }
        None => overview(profile),
    };
    Ok(Reply { json, pictures: Vec::new() })
}

fn reference(definition: &Definition) -> Object {
    object([
        ("tool", json!(definition.name)),
        ("description", json!(definition.description)),
        ("arguments", json!(definition.schema)),
        ("reply", json!(reply_fields(definition))),
    ])
}

fn overview(profile: &Profile) -> Object {
    let allowed = operations::all().iter().filter(|definition| profile.allows(definition));
    let lines = allowed.map(|it| (it.name, json!(brief::first_sentences(&it.description, 0))));
    object([("operations", object(lines).into())])
}

fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Object {
    entries.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
