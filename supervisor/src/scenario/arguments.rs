//! Converting a scenario's YAML to the arguments of operations.

use std::cell::Cell;
use std::collections::BTreeSet;

use diorama_accessibility::Role;
use diorama_error::{Code, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::expand::MAX_ROUNDS;
use super::step::{Call, KEYWORDS, Purpose};
use super::variables::{Filled, Scope};
use super::yaml::{Content, Node};
use super::{Baselines, LineError};
use crate::arguments::suggest;
use crate::call::Definition;
use crate::operations;
use crate::properties::{Capability, Object};
use crate::scenario_format::{ALLOW_ERROR, OPTIONAL, is_step};

/// What `optional: true` allows for.
const ABSENCES: [Code; 3] = [Code::NotFound, Code::Timeout, Code::Failed];
/// What `allow_error` may name. The other codes say that the display, the app or the machine is out of order.
pub(super) const ALLOWABLE: [Code; 6] =
    [Code::InvalidArgument, Code::NotFound, Code::Ambiguous, Code::Timeout, Code::Denied, Code::Failed];

/// YAML takes `#1` for a comment, `&Next` for an anchor, and the end of `{text: Hello, world}` for another name.
const NO_VALUE: &str = "A value is missing. Put text in quotes if it starts with # or &, or has a comma.";

/// An operation's arguments, written as in a step of a scenario that has no variables.
pub(crate) fn parse_arguments(definition: &Definition, source: &str) -> Result<Object> {
    let scope = Scope::new(&Default::default(), Default::default());
    let parse =
        || StepParser::new(&scope, Baselines::Compare).arguments(definition, super::yaml::parse(source)?.as_ref());
    parse().map_err(|error| Code::InvalidArgument.because(error.message))
}

/// Each step needs a new one, since it remembers whether it has met a placeholder.
pub(super) struct StepParser<'a> {
    scope: &'a Scope,
    baselines: Baselines,
    has_placeholders: Cell<bool>,
}

impl<'a> StepParser<'a> {
    pub fn new(scope: &'a Scope, baselines: Baselines) -> Self {
        Self { scope, baselines, has_placeholders: Cell::new(false) }
    }

    /// Whether it has met a variable whose value is not known yet.
    pub fn has_placeholders(&self) -> bool {
        self.has_placeholders.get()
    }

    /// A step that is an operation.
    pub fn step(&self, node: &Node) -> Result<Call, LineError> {
        let (definition, given) = split(node)?;
        self.optional_call(definition, given, node)
    }

    pub fn save(&self, given: &Node) -> Result<Call, LineError> {
        Ok(Call { purpose: Purpose::Save, ..self.optional_call(operations::save_definition(), Some(given), given)? })
    }

    /// The condition of an `if` or an `until`.
    pub fn condition(&self, given: &Node) -> Result<Call, LineError> {
        let definition = operations::condition_definition();
        let call = self.checked(definition, self.arguments(definition, Some(given))?, given)?;
        Ok(Call { purpose: Purpose::Condition, ..call })
    }

    /// What is `given` under `display:`, with the `size` in place of its own. Several monitors keep their sizes.
    pub fn opening(&self, given: Option<&Node>, top: &Node, size: Option<(u32, u32)>) -> Result<Call, LineError> {
        let definition = operations::catalog().providing(Capability::OpenDisplay);
        let mut arguments = self.arguments(definition, given)?;
        if let Some((width, height)) = size.filter(|_| !arguments.contains_key("monitors")) {
            arguments.extend([("width".to_owned(), width.into()), ("height".to_owned(), height.into())]);
        }
        self.checked(definition, arguments, given.unwrap_or(top))
    }

    fn optional_call(
        &self,
        definition: &'static Definition,
        given: Option<&Node>,
        step: &Node,
    ) -> Result<Call, LineError> {
        let mut arguments = self.arguments(definition, given)?;
        arguments.retain(|name, _| ![OPTIONAL, ALLOW_ERROR].contains(&name.as_str()));
        let optional = given.and_then(|given| given.get(OPTIONAL)).map_or(Ok(false), |it| self.switch(it, OPTIONAL))?;
        let named = given.and_then(|given| given.get(ALLOW_ERROR)).map(|it| self.allowable_code(it)).transpose()?;
        let allowed_errors = ABSENCES.into_iter().filter(|_| optional).chain(named).collect();
        Ok(Call { allowed_errors, ..self.checked(definition, arguments, given.unwrap_or(step))? })
    }

    fn checked(&self, definition: &'static Definition, arguments: Object, given: &Node) -> Result<Call, LineError> {
        let unchecked = self.has_placeholders().then(|| arguments.clone());
        let arguments = definition.parse(arguments).map(|request| request.arguments).or_else(|error| {
            let argument = error.details.get("argument").and_then(Value::as_str).unwrap_or_default();
            // A placeholder has its argument's type, but may break the operation's own rules, or those of a rule's step.
            if let Some(arguments) = unchecked.filter(|_| argument.is_empty() || argument.starts_with("rules[")) {
                return Ok(arguments);
            }
            let hint = definition.main_hint.filter(|_| definition.main == Some(argument) && given.entries().is_none());
            let message = hint.into_iter().fold(error.clone(), Error::and).message;
            Err(LineError { line: given.line_of(argument), message })
        })?;
        let has_placeholders = self.has_placeholders();
        Ok(Call { definition, arguments, purpose: Purpose::Operation, allowed_errors: Vec::new(), has_placeholders })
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
            self.checked(definition, arguments.clone(), given.unwrap_or(node))?;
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
            Content::Plain(_) | Content::Quoted(_) => self.scalar(node, schema),
            _ if wants("string") => Err(node.error("Text belongs here. Put it in quotes if it starts with a bracket.")),
            Content::List(items) => items.iter().map(|item| self.value(item, &schema["items"])).collect(),
            Content::Map(_) if wants("array") => self.value(node, &schema["items"]),
            Content::Map(entries) => {
                let schema_of = |name: &str| schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
                self.object(entries, schema_of).map(Value::from)
            }
        }
    }

    /// Operations also take a list or a mapping as a text of JSON. Only what is written in the file or comes from the
    /// environment is passed on like that: any other variable is one value, whatever is in it.
    fn scalar(&self, node: &Node, schema: &Value) -> Result<Value, LineError> {
        let filled = self.fill(node)?;
        Ok(match schema["type"].as_str() {
            Some("array") if filled.has_own_variable => json!([self.scalar(node, &schema["items"])?]),
            Some("object") if filled.has_own_variable => {
                return Err(node.error("A mapping belongs here, and a variable holds only text."));
            }
            _ if filled.awaits.is_some() => placeholder(schema, filled.text),
            Some("boolean") => boolean(&filled.text).map_or_else(|| filled.text.into(), Value::from),
            _ => filled.text.into(),
        })
    }

    fn fill(&self, node: &Node) -> Result<Filled, LineError> {
        self.scope.fill(node).inspect(|it| self.has_placeholders.set(self.has_placeholders() || it.awaits.is_some()))
    }

    pub fn text(&self, node: &Node) -> Result<String, LineError> {
        self.fill(node).map(|filled| filled.text)
    }

    pub fn switch(&self, node: &Node, name: &str) -> Result<bool, LineError> {
        let Filled { text, awaits, .. } = self.fill(node)?;
        boolean(&text).or(awaits.map(|_| false)).ok_or_else(|| node.error(format!("`{name}` must be true or false.")))
    }

    fn allowable_code(&self, node: &Node) -> Result<Code, LineError> {
        let Filled { text, awaits, .. } = self.fill(node)?;
        let named = ALLOWABLE.into_iter().find(|code| code.name() == text).or(awaits.map(|_| Code::NotFound));
        named.ok_or_else(|| {
            node.error(format!("`{ALLOW_ERROR}` takes one of: {}.", ALLOWABLE.map(Code::name).join(", ")))
        })
    }

    /// The `times` or the `max` of a `repeat`.
    pub fn rounds(&self, node: &Node) -> Result<usize, LineError> {
        let Filled { text, awaits, .. } = self.fill(node)?;
        let rounds = awaits.map(|_| 1).or(text.trim().parse().ok()).filter(|rounds| *rounds <= MAX_ROUNDS);
        rounds.ok_or_else(|| {
            node.error(format!("A `repeat` takes a whole number of rounds, to a limit of {MAX_ROUNDS}."))
        })
    }

    /// Each text that is marked `secret` or meant for a password field, with the values of its variables, and the names
    /// of the saved variables that such texts wait for.
    pub fn secrets(&self, node: &Node) -> (Vec<String>, BTreeSet<String>) {
        let (mut texts, mut saves) = (Vec::new(), BTreeSet::new());
        for (more_texts, more_saves) in node.children().map(|child| self.secrets(child)) {
            texts.extend(more_texts);
            saves.extend(more_saves);
        }
        let written = |node: &Node| self.scope.fill(node).map(|filled| filled.text).unwrap_or_default();
        let is_marked = node.get("secret").is_some_and(|flag| boolean(&written(flag)) != Some(false));
        let is_password = |role: &Node| matches!(Role::deserialize(Value::from(written(role))), Ok(Role::Password));
        // Beside a `value`, `text` is the label of the field.
        let marked = node.get("value").or(node.get("text")).filter(|_| is_marked);
        let secret = marked.or(node.get("value").filter(|_| node.get("role").is_some_and(is_password)));
        if let Some(Filled { text, values, awaits, .. }) = secret.and_then(|text| self.scope.fill(text).ok()) {
            texts.extend(values.iter().map(|value| value.to_string()).chain(awaits.is_none().then_some(text)));
            saves.extend(awaits.unwrap_or_default());
        }
        (texts, saves)
    }
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// A value of the argument's type, for checking a step whose real value is yet to be saved.
fn placeholder(schema: &Value, text: String) -> Value {
    match (schema["type"].as_str(), schema["enum"].get(0)) {
        (_, Some(choice)) => choice.clone(),
        (Some("boolean"), _) => false.into(),
        (Some("integer" | "number"), _) => schema["minimum"].as_f64().unwrap_or_default().max(1.0).into(),
        _ => text.into(),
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
    if KEYWORDS.contains(&name) {
        return Err(place.error(format!("`{name}` needs arguments, and cannot be a step of a batch or a rule.")));
    }
    operations::find(&name.replace('-', "_")).map_err(|_| {
        let known = operations::all().iter().map(|definition| definition.name).chain(KEYWORDS);
        place.error(format!("There is no operation `{name}`. {}", suggest(name, known)))
    })
}
