//! A scenario's steps as they are written, for its report.

use super::Scenario;
use super::arguments::boolean;
use super::replay::Verdict;
use super::step::{Kind, Step, UNTIL};
use super::yaml::{Content, Node};
use crate::operations;
use crate::report::{Outline, Report, WrittenStep};
use crate::scenario_format::is_name;
use crate::secrets::Secrets;

/// In place of a value that may be a secret.
const LEFT_OUT: &str = "…";

impl Scenario {
    pub(super) fn outline(&self, verdict: &Verdict, report: &Report, secrets: &Secrets) -> Outline {
        let written = |step: &Step| {
            let under = |keyword: &str, node: &Node| format!("{keyword}: {}", flow(node, None, secrets));
            let text = match &step.kind {
                Kind::Open(call) => report.notation(call.definition, &call.arguments, true),
                Kind::Call(call) => match call.node.entries() {
                    Some([(name, given)]) => entry(name, given, &call.node, None, secrets),
                    _ => flow(&call.node, None, secrets),
                },
                Kind::Save { call, .. } | Kind::If { condition: call, .. } => under(step.name(), &call.node),
                Kind::Repeat { until, .. } => under(UNTIL, &until.as_ref()?.node),
                Kind::Include { .. } => return None,
            };
            let place = step.place.locate(secrets, &[]).in_full();
            Some(WrittenStep { number: step.number, place, text, operation: step.call()?.definition })
        };
        let failed = match verdict {
            Verdict::Passed => None,
            Verdict::Failed { at, .. } | Verdict::Interrupted { at } => {
                let next = self.after.iter().map(|step| step.number).find(|number| *number > at.step);
                Some((at.step, next.unwrap_or(usize::MAX)))
            }
        };
        let file = self.file.to_string_lossy().into_owned();
        Outline { file, steps: self.all_steps().filter_map(written).collect(), failed }
    }
}

/// The node on one line. `unsure` names the argument in it that is a secret if it is meant for a password field.
fn flow(node: &Node, unsure: Option<&str>, secrets: &Secrets) -> String {
    let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
    match &*node.content {
        Content::Plain(text) if !text.contains(['\n', ',']) => secrets.hide(text),
        Content::Plain(text) | Content::Quoted(text) => quoted(&secrets.hide(text)),
        Content::List(items) => format!("[{}]", list(&mut items.iter().map(|item| flow(item, None, secrets)))),
        Content::Map(entries) => {
            format!("{{{}}}", list(&mut entries.iter().map(|(name, value)| entry(name, value, node, unsure, secrets))))
        }
    }
}

/// One entry of the mapping `owner`, without the values that a report leaves out of a call's arguments.
fn entry(name: &str, value: &Node, owner: &Node, unsure: Option<&str>, secrets: &Secrets) -> String {
    // With a variable in it, such a text is known as a secret only once its step runs.
    let is_marked = owner.get("secret").is_some_and(|flag| flag.text().and_then(boolean) != Some(false));
    let is_hidden = name == "env" || unsure == Some(name) || is_marked && ["text", "value"].contains(&name);
    let is_variable = |text: &str| text.strip_prefix("${").and_then(|it| it.strip_suffix('}')).is_some_and(is_name);
    if is_hidden && !value.text().is_some_and(is_variable) {
        return format!("{name}: {LEFT_OUT}");
    }
    let operation = owner.get("tool").and_then(Node::text).filter(|_| name == "args").unwrap_or(name);
    let operation = operation.replace('-', "_");
    let unsure = operations::all().iter().find(|it| it.name == operation).and_then(|it| it.possible_secret);
    format!("{}: {}", secrets.hide(name), flow(value, unsure, secrets)).trim_end().to_owned()
}

fn quoted(text: &str) -> String {
    match text.contains(['\\', '"']) && !text.contains(char::is_control) {
        true => format!("'{}'", text.replace('\'', "''")),
        false => serde_json::Value::from(text).to_string(),
    }
}
