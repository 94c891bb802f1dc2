//! Converting a scenario's YAML to the arguments of operations.

use diorama_error::{Error, Result};
use serde_json::{Value, json};

use super::yaml::{Content, Node};
use super::{Baselines, LineError, Step};
use crate::call::Definition;
use crate::operations;
use crate::properties::{Capability, Object};
use crate::scenario_format::{Environment, fill, is_step};

pub(super) const OPTIONAL: &str = "optional";

/// YAML takes `#1` for a comment, `&Next` for an anchor, and the end of `{text: Hello, world}` for another name.
const NO_VALUE: &str = "A value is missing. Put text in quotes if it starts with # or &, or has a comma.";

pub(super) struct StepParser<'a> {
    pub env: &'a Environment,
    pub baselines: Baselines,
}

impl StepParser<'_> {
    /// One of the scenario's own steps.
    pub fn step(&self, node: &Node) -> Result<Step, LineError> {
        let (definition, given) = split(node)?;
        let mut arguments = self.arguments(definition, given)?;
        arguments.shift_remove(OPTIONAL);
        let optional = match given.and_then(|given| given.get(OPTIONAL)) {
            Some(flag) => self.flag(flag)?.ok_or_else(|| flag.error("`optional` must be true or false."))?,
            None => false,
        };
        Ok(Step { optional, ..checked(definition, arguments, given.unwrap_or(node))? })
    }

    /// An operation whose arguments are under another key than its name, such as `display:`.
    pub fn call(&self, definition: &'static Definition, given: &Node) -> Result<Step, LineError> {
        checked(definition, self.arguments(definition, Some(given))?, given)
    }

    /// A step of a batch or a rule, in the form that those operations take. It may be written in that form too.
    fn inner_step(&self, node: &Node) -> Result<Value, LineError> {
        let is_spelled_out =
            node.entries().is_some_and(|all| all.iter().all(|(key, _)| key == "tool" || key == "args"));
        let (definition, given) = match node.get("tool").filter(|_| is_spelled_out) {
            Some(tool) => (find(tool.text().unwrap_or_default(), tool)?, node.get("args")),
            None => split(node)?,
        };
        let arguments = self.arguments(definition, given)?;
        // A rule gives its own window to a step that needs one.
        if !definition.requires("window") || arguments.contains_key("window") {
            checked(definition, arguments.clone(), given.unwrap_or(node))?;
        }
        Ok(json!({"tool": definition.name, "args": arguments}))
    }

    fn arguments(&self, definition: &Definition, given: Option<&Node>) -> Result<Object, LineError> {
        // With its label lost, a click would go wherever the pointer is.
        if let Some(blank) = given.filter(|given| given.is_blank() && definition.provides == Some(Capability::Click)) {
            return Err(blank.error(NO_VALUE));
        }
        let Some(given) = given.filter(|given| !given.is_blank()) else { return Ok(Object::new()) };
        let schema_of = |name: &str| definition.schema["properties"].get(name).unwrap_or(&Value::Null);
        let mut arguments = match (given.entries(), definition.main) {
            (Some(entries), _) => self.object(entries, schema_of)?,
            (None, Some(main)) => Object::from_iter([(main.to_owned(), self.value(given, schema_of(main))?)]),
            (None, None) => {
                let names: Vec<_> = definition.arguments().map(|(name, _)| name.as_str()).collect();
                return Err(given.error(format!(
                    "{} takes its arguments by name: {}.",
                    definition.name,
                    names.join(", ")
                )));
            }
        };
        if self.baselines == Baselines::Update && definition.baseline.is_some_and(|name| arguments.contains_key(name)) {
            arguments.insert("update".into(), true.into());
        }
        Ok(arguments)
    }

    fn object<'s>(
        &self,
        entries: &[(String, Node)],
        schema_of: impl Fn(&str) -> &'s Value,
    ) -> Result<Object, LineError> {
        entries.iter().map(|(name, node)| Ok((name.clone(), self.value(node, schema_of(name))?))).collect()
    }

    /// Scalars stay text, which the operation's own parser turns into numbers where it wants them.
    fn value(&self, node: &Node, schema: &Value) -> Result<Value, LineError> {
        let wants = |kind: &str| schema["type"] == kind;
        match &*node.content {
            _ if is_step(schema) => self.inner_step(node),
            _ if node.is_blank() && (wants("string") || schema.is_null()) => Err(node.error(NO_VALUE)),
            _ if node.is_blank() => Ok(Value::Null),
            Content::Plain(text) if !wants("string") && ["~", "null"].contains(&text.as_str()) => Ok(Value::Null),
            Content::Plain(_) | Content::Quoted(_) => match self.flag(node)? {
                Some(flag) if wants("boolean") => Ok(flag.into()),
                _ => self.text(node).map(Value::from),
            },
            _ if wants("string") => Err(node.error("Text belongs here. Put it in quotes if it starts with a bracket.")),
            Content::List(items) => items.iter().map(|item| self.value(item, &schema["items"])).collect(),
            Content::Map(_) if wants("array") => self.value(node, &schema["items"]),
            Content::Map(entries) => {
                let schema_of = |name: &str| schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
                self.object(entries, schema_of).map(Value::from)
            }
        }
    }

    pub fn text(&self, node: &Node) -> Result<String, LineError> {
        let text = node.text().ok_or_else(|| node.error("One value belongs here, not a list or a mapping."))?;
        fill(text, self.env).map(|(filled, _)| filled).map_err(|message| node.error(message))
    }

    pub fn flag(&self, node: &Node) -> Result<Option<bool>, LineError> {
        Ok(match self.text(node)?.trim().to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        })
    }

    /// Each text that is marked `secret`, and the variables in it. They are wanted even from a file with mistakes.
    pub fn secrets(&self, node: &Node) -> Vec<String> {
        let mut secrets: Vec<_> = node.children().flat_map(|child| self.secrets(child)).collect();
        let is_marked = node.get("secret").is_some_and(|flag| self.flag(flag).ok().flatten() != Some(false));
        let text = node.get("text").or(node.get("value")).and_then(Node::text).filter(|_| is_marked);
        if let Some((whole, values)) = text.and_then(|text| fill(text, self.env).ok()) {
            secrets.extend(values.into_iter().map(str::to_owned).chain([whole]));
        }
        secrets
    }
}

/// A step's operation, and what it is given.
fn split(node: &Node) -> Result<(&'static Definition, Option<&Node>), LineError> {
    match (node.text(), node.entries()) {
        (Some(name), _) if name.contains(':') => Err(node.error("Put a space after the colon, as in `- click: Next`.")),
        (Some(name), _) if !name.is_empty() => Ok((find(name, node)?, None)),
        (_, Some([(name, given)])) => Ok((find(name, given)?, Some(given))),
        (_, Some([(first, given), (second, stray), ..])) => {
            find(first, given)?;
            Err(stray.error(format!(
                "A step has one operation. If `{second}` is an argument of `{first}`, put it inside, as in \
                 `{first}: {{{second}: ...}}`; if it is the next step, start it with `- `."
            )))
        }
        _ => Err(node.error("A step is an operation and its arguments, such as `- click: Next`.")),
    }
}

/// The command line's spelling, with dashes, works too.
fn find(name: &str, place: &Node) -> Result<&'static Definition, LineError> {
    operations::find(&name.replace('-', "_")).map_err(|error| place.error(error.message))
}

fn checked(definition: &'static Definition, arguments: Object, given: &Node) -> Result<Step, LineError> {
    let request = definition.parse(arguments).map_err(|error| {
        let argument = error.details.get("argument").and_then(Value::as_str).unwrap_or_default();
        let hint = definition.main_hint.filter(|_| definition.main == Some(argument) && given.entries().is_none());
        let message = hint.into_iter().fold(error.clone(), Error::and).message;
        LineError { line: given.line_of(argument), message }
    })?;
    Ok(Step { definition, arguments: request.arguments, line: given.line, optional: false })
}
