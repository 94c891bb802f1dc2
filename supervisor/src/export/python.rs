//! Writing a scenario as a test for pytest.

use diorama_error::{Code, Result};
use serde_json::Value;

use super::write::{Draft, comment};
use crate::call::{Catalog, Definition};
use crate::properties::{Capability, Object};
use crate::scenario_format::{ALLOW_ERROR, DISPLAY_HOME, OPTIONAL, fill};

/// Marks both ends of a variable's name in a text. No argument can hold it.
const VARIABLE_MARK: char = '\0';

impl Draft {
    pub fn to_python(&self, catalog: Catalog) -> Result<String> {
        let name: String = self.name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        let mut body = vec![
            "monkeypatch.chdir(Path(__file__).parent)".to_owned(),
            format!(
                "display = diorama.open({})",
                arguments(catalog.providing(Capability::OpenDisplay), &self.display)?
            ),
            format!("display.timeout_ms = {}", self.timeout.as_millis()),
        ];
        let mut imports = vec!["from pathlib import Path"];
        for step in &self.steps {
            let mut given = step.arguments.clone();
            if given.shift_remove(OPTIONAL).or(given.shift_remove(ALLOW_ERROR)).is_some() {
                body.extend([
                    "with suppress(diorama.Error):".to_owned(),
                    format!("    {}", call(step.definition, &given)?),
                ]);
                imports.push("from contextlib import suppress");
            } else {
                body.push(call(step.definition, &given)?);
            }
        }
        imports.extend(self.uses_variables.then_some("import os"));
        imports.sort_by_key(|line| (line.starts_with("from"), *line));
        imports.dedup();
        let notes: String = self.notes.iter().map(|note| comment(note) + "\n").collect();
        let (imports, name, body) = (imports.join("\n"), name.trim_start_matches("test_"), body.join("\n    "));
        Ok(format!("{notes}{imports}\n\n\ndef test_{name}(diorama, monkeypatch):\n    {body}\n"))
    }
}

/// For arguments whose texts are escaped as in a scenario.
pub(super) fn call(definition: &Definition, given: &Object) -> Result<String> {
    Ok(format!("display.{}({})", definition.name, arguments(definition, given)?))
}

fn arguments(definition: &Definition, given: &Object) -> Result<String> {
    let is_main = |(name, value): &(&String, &Value)| definition.main == Some(name) && value.is_string();
    let (main, named): (Vec<_>, Vec<_>) = given.iter().partition(is_main);
    let keyword = |name: &str| if name == "from" { "from_=".to_owned() } else { format!("{name}=") };
    let main = main.into_iter().map(|(_, value)| literal(value));
    let all = main.chain(named.into_iter().map(|(name, value)| Ok(keyword(name) + &literal(value)?)));
    Ok(all.collect::<Result<Vec<_>>>()?.join(", "))
}

fn literal(value: &Value) -> Result<String> {
    Ok(match value {
        Value::Null => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Number(number) => number.to_string(),
        Value::String(escaped) => text(escaped)?,
        Value::Array(items) => format!("[{}]", items.iter().map(literal).collect::<Result<Vec<_>>>()?.join(", ")),
        Value::Object(entries) => {
            let entry = |(name, value): (&String, &Value)| Ok(format!("{}: {}", Value::from(&**name), literal(value)?));
            format!("{{{}}}", entries.iter().map(entry).collect::<Result<Vec<_>>>()?.join(", "))
        }
    })
}

/// JSON's string is Python's too. Secrets come from the environment.
fn text(escaped: &str) -> Result<String> {
    if escaped.contains(VARIABLE_MARK) {
        return Err(Code::InvalidArgument.because("A text with a NUL character cannot be written as Python."));
    }
    let marked = fill(escaped, |name| Ok(format!("{VARIABLE_MARK}{name}{VARIABLE_MARK}").into()));
    let marked = marked.map_err(|cause| Code::Limit.because(cause))?;
    let pieces = marked.split(VARIABLE_MARK).enumerate().filter(|(_, piece)| !piece.is_empty() || marked.is_empty());
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => Value::from(piece).to_string(),
        _ if piece == DISPLAY_HOME => "display.home".to_owned(),
        _ => format!("os.environ[\"{piece}\"]"),
    };
    Ok(pieces.map(piece).collect::<Vec<_>>().join(" + "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_stays_text_and_a_variable_comes_from_the_environment() {
        for (escaped, python) in [
            ("", r#""""#),
            ("C:\\\"x\"\n$${HOME}", r#""C:\\\"x\"\n${HOME}""#),
            ("${DISPLAY_HOME}/a", r#"display.home + "/a""#),
            ("${SECRET_1}", r#"os.environ["SECRET_1"]"#),
            ("a${SECRET_1}\n", r#""a" + os.environ["SECRET_1"] + "\n""#),
        ] {
            assert_eq!(text(escaped).unwrap(), python);
        }
    }
}
