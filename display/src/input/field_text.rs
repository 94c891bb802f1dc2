//! Whether a field's text shows that typed text has arrived. A field may change its case, add separators or mask it.

/// The characters with which toolkits mask a password.
const MASKS: &str = "*•●";

/// Whether the fields, read one after another, hold it, as the boxes of a one-time code do.
pub(super) fn is_held_by(fields: &[String], typed: &str) -> bool {
    holds(&fields.concat(), typed)
}

pub(super) fn holds(field: &str, typed: &str) -> bool {
    let is_masked = field.chars().all(|it| MASKS.contains(it)) && field.chars().count() >= typed.chars().count();
    let (field, typed) = (field.to_lowercase(), typed.to_lowercase());
    is_masked || field.char_indices().any(|(start, _)| begins_with(&field[start..], &typed))
}

/// Whether a field got the start of the text, and stopped somewhere after its first `earlier` bytes.
pub(super) fn ends_early(field: &str, typed: &str, earlier: usize) -> bool {
    (earlier.max(1)..typed.len()).filter_map(|end| typed.get(..end)).any(|start| field.ends_with(start))
}

/// Every typed character must be there. Between them the field may have added what is no letter or digit.
fn begins_with(field: &str, typed: &str) -> bool {
    let mut shown = field.chars();
    field.starts_with(|first| typed.starts_with(first))
        && typed.chars().all(|wanted| shown.find(|&it| it == wanted || it.is_alphanumeric()) == Some(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_may_reformat_a_text_but_not_lose_any_of_it() {
        let is_held = |fields: &[&str], typed| is_held_by(&Vec::from_iter(fields.iter().map(|&it| it.into())), typed);
        assert!(is_held(&["4242 4242"], "42424242") && is_held(&["in MADRID"], "madrid"));
        assert!(is_held(&["1", "2", "34"], "1234") && is_held(&["••••"], "1234"));
        assert!(!is_held(&["hello"], "hello!") && !is_held(&["a b"], "a-b") && !is_held(&["1 x 2"], "12"));
        assert!(!is_held(&["•••"], "1234") && !is_held(&[], "1"));
    }
}
