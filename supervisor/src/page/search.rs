//! A locator that a person has typed, and its matches.

use diorama_display::{ControlSelector, Locator, Narrowing, Purpose, Selector, WindowSelector};
use diorama_error::{Code, OrFail, Result};
use diorama_geometry::Rect;
use serde::Deserialize;

use super::Session;
use crate::properties::{Capability, Object};
use crate::scenario::parse_arguments;

const MAX_BYTES: usize = 4096;
/// The arguments of `click` that a page may give. `image` is left out, since it names a file of the host.
const ARGUMENTS: [&str; 17] = [
    "text",
    "role",
    "name",
    "label",
    "control_id",
    "ref",
    "window",
    "within",
    "row",
    "right_of",
    "left_of",
    "above",
    "below",
    "exact",
    "partial",
    "nth",
    "lang",
];

#[derive(Deserialize)]
struct Arguments {
    text: Option<String>,
    #[serde(flatten)]
    control: ControlSelector,
    #[serde(flatten)]
    narrowing: Narrowing,
    window: Option<WindowSelector>,
    lang: Option<String>,
}

pub(super) fn allow_only_locator(arguments: &Object, others: &[&str]) -> Result<()> {
    let known = || ARGUMENTS.iter().chain(others).copied();
    match arguments.keys().find(|name| known().all(|other| other != *name)) {
        Some(name) => {
            let hint = crate::arguments::suggest(name, known());
            Err(Code::InvalidArgument.because(format!("`{name}` cannot be used here. {hint}")))
        }
        None => Ok(()),
    }
}

impl Session {
    /// What a click with this locator would choose among. With no match, the error says why.
    pub(super) async fn search(&self, written: &str) -> Result<Vec<Rect>> {
        if written.len() > MAX_BYTES {
            return Err(Code::Limit.because(format!("A locator has at most {MAX_BYTES} bytes.")));
        }
        let click = self.viewer.supervisor.catalog().providing(Capability::Click);
        let arguments = match as_mapping(written, click.name) {
            Some(mapping) => parse_arguments(click, &mapping)?,
            None => Object::from_iter([("text".to_owned(), written.trim().into())]),
        };
        allow_only_locator(&arguments, &[])?;
        let arguments = serde_json::from_value(click.parse(arguments)?.arguments.into());
        let Arguments { text, control, narrowing, window, lang } =
            arguments.or_fail(Code::InvalidArgument, click.name)?;
        let selector = match text {
            Some(text) => Selector::text(&[text])?,
            None if control.is_given() => Selector::Control(control),
            None => return Err(Code::InvalidArgument.because("Give `text`, `role`, `name`, `label` or `control_id`.")),
        };
        let locator = Locator::new(selector, window).narrowed(&narrowing, lang.as_deref());
        let search = locator.search(self.viewer.view().without_waiting(), Purpose::Action).await?;
        match search.matches() {
            [] => Err(search.explain(Code::NotFound.because(format!("Nothing matches {locator}.")))),
            matches => Ok(matches.iter().map(|it| it.found.rect).collect()),
        }
    }
}

/// The YAML of a locator's arguments, if it is written as those or as a whole step. Anything else is a label.
fn as_mapping(written: &str, operation: &str) -> Option<String> {
    let written = written.trim();
    let step = written.trim_start_matches("- ").strip_prefix(operation).and_then(|rest| rest.strip_prefix(": "));
    let is_bare = written.split_once(": ").is_some_and(|(name, _)| ARGUMENTS.contains(&name));
    match step {
        Some(arguments) => Some(arguments.to_owned()),
        None if is_bare => Some(format!("{{{written}}}")),
        None => written.starts_with(['{', '"']).then(|| written.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_with_a_colon_is_not_taken_for_arguments() {
        for (written, mapping) in [
            ("Total: 5", None),
            ("Name:", None),
            ("role: button, name: OK", Some("{role: button, name: OK}")),
            (" {text: OK} ", Some("{text: OK}")),
            ("- press: {text: OK}", Some("{text: OK}")),
            ("press: OK", Some("OK")),
        ] {
            assert_eq!(as_mapping(written, "press").as_deref(), mapping, "{written}");
        }
    }
}
