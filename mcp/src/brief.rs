//! The short form of an operation's schema. Every conversation pays for the whole tool list, and clients limit its size.
//!
//! What is left out here is in the reference, and is still enforced, with an error that names the limit.

use diorama_supervisor::{Definition, Object};
use serde_json::Value;

/// A maximum from here on guards against absurd values, and tells a model nothing.
const LARGE: f64 = 1000.0;
/// A tool whose description has these words leaves it to `click` to describe the arguments that both have.
const REFERS_TO_CLICK: &str = "as for click";

pub fn first_paragraph(text: &str) -> &str {
    text.split("\n\n").next().unwrap_or(text)
}

/// The whole sentences at the start of `text` that fit in `max` bytes, and at least the first.
pub fn first_sentences(text: &str, max: usize) -> &str {
    let text = first_paragraph(text);
    let mut ends = text.match_indices(". ").map(|(stop, _)| stop + 1).chain([text.len()]);
    let first = ends.next().unwrap_or(text.len());
    &text[..ends.take_while(|end| *end <= max).last().unwrap_or(first)]
}

/// `click` is absent if the profile does not list it.
pub fn schema(definition: &Definition, click: Option<&Definition>) -> Object {
    let mut schema = definition.schema.clone();
    let click = click.filter(|_| definition.description.contains(REFERS_TO_CLICK));
    for (name, argument) in properties(&mut schema) {
        let is_as_in_click = click.into_iter().flat_map(Definition::arguments).any(|it| it == (name, &*argument));
        let Value::Object(argument) = argument else { continue };
        if name == "rules" {
            properties_of_items(argument).for_each(|(_, part)| describe_only_itself(part));
        }
        if name == "timeout_ms" || (is_as_in_click && name != "id") {
            argument.shift_remove("description");
        }
        shorten(argument);
    }
    schema
}

/// Leaves out all but the first paragraph of each description, and the limits that only absurd values reach.
pub fn shorten(schema: &mut Object) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        description.truncate(first_paragraph(description).len());
    }
    schema.shift_remove("maxItems");
    if schema.get("maximum").and_then(Value::as_f64).is_none_or(|maximum| maximum >= LARGE) {
        schema.shift_remove("minimum");
        schema.shift_remove("maximum");
    }
    if let Some(Value::Object(items)) = schema.get_mut("items") {
        shorten(items);
    }
    properties(schema).filter_map(|(_, inner)| inner.as_object_mut()).for_each(shorten);
}

/// A rule's steps are as in `batch`, which describes their parts.
fn describe_only_itself(part: &mut Value) {
    for (_, inner) in part.as_object_mut().into_iter().flat_map(properties_of_items) {
        inner.as_object_mut().and_then(|inner| inner.shift_remove("description"));
    }
}

fn properties_of_items(list: &mut Object) -> impl Iterator<Item = (&String, &mut Value)> {
    list.get_mut("items").and_then(Value::as_object_mut).into_iter().flat_map(properties)
}

pub fn properties(schema: &mut Object) -> impl Iterator<Item = (&String, &mut Value)> {
    schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::first_sentences;

    #[test]
    fn only_whole_sentences_of_the_first_paragraph_are_kept() {
        let text = "Öne .png. Two. Three.\n\nFour.";
        let kept = [0, 14, 15, 100].map(|max| first_sentences(text, max));
        assert_eq!(kept, ["Öne .png.", "Öne .png.", "Öne .png. Two.", "Öne .png. Two. Three."]);
    }
}
