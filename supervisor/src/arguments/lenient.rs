//! Validates arguments against a schema, and coerces each to its declared type.

use diorama_error::{Code, Error, Result, shorten};
use serde_json::{Number, Value};

use super::schema;
use crate::properties::Object;

/// The limit on JSON values in one request. Even `0,` takes dozens of bytes once it is parsed.
pub const MAX_JSON_VALUES: usize = 250_000;
/// Whole numbers beyond this are not exact as floats.
const MAX_EXACT_INTEGER: f64 = (1_u64 << 53) as f64;
/// How similar a known name must be to be suggested for an unknown one.
const MIN_SIMILARITY: f64 = 0.7;
/// How much of a wrong name or value an error repeats.
const QUOTED_CHARACTERS: usize = 200;
/// A point in a shrunk or zoomed image, divided by its `scale`, seldom gives whole pixels.
const COORDINATES: [&str; 4] = ["x", "y", "to_x", "to_y"];

/// Checks the arguments of `tool` against its schema, and gives each its declared type.
pub fn coerce(tool: &str, given: Object, schema: &Object) -> Result<Object> {
    if quoted_values(&given) > MAX_JSON_VALUES {
        return Err(Code::Limit.because(format!("The arguments may have at most {MAX_JSON_VALUES} JSON values.")));
    }
    object(tool, "", given, schema)
}

/// An upper bound on the values that [`unquoted`] parses from JSON strings in `given`. `text` is never parsed.
fn quoted_values(given: &Object) -> usize {
    fn count(value: &Value) -> usize {
        match value {
            // An escape may stand for a comma in a string of JSON inside this one.
            Value::String(text) if text.trim_start().starts_with(['[', '{']) => {
                text.matches([',', '[', '{']).count() + text.matches(r"\u00").count()
            }
            Value::Array(items) => items.iter().map(count).sum(),
            Value::Object(entries) => quoted_values(entries),
            _ => 0,
        }
    }
    given.iter().filter(|(name, value)| *name != "text" || !value.is_string()).map(|(_, value)| count(value)).sum()
}

/// A sentence that offers the nearest of the `known` names, or lists them when none is near.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let unknown: String = unknown.chars().take(64).flat_map(char::to_lowercase).collect();
    let similarity =
        |name: &str| strsim::jaro_winkler(&unknown, name).max(strsim::normalized_damerau_levenshtein(&unknown, name));
    // Among equals `max_by` takes the last, and the first is the likelier.
    match known.iter().rev().max_by(|a, b| similarity(a).total_cmp(&similarity(b))) {
        Some(nearest) if similarity(nearest) >= MIN_SIMILARITY => format!("Did you mean `{nearest}`?"),
        _ => format!("It can be: {}.", known.join(", ")),
    }
}

fn object(owner: &str, prefix: &str, given: Object, schema: &Object) -> Result<Object> {
    let properties = schema.get("properties").and_then(Value::as_object);
    let mut typed = Object::new();
    for (name, value) in given {
        let shown = shorten(&name, QUOTED_CHARACTERS);
        let path = format!("{prefix}{shown}");
        let wanted = match properties {
            Some(properties) => Some(properties.get(&name).ok_or_else(|| {
                let hint = suggest(&name, properties.keys().map(String::as_str));
                invalid(&path, format!("{owner} has no argument `{shown}`. {hint}"))
            })?),
            None => schema.get("additionalProperties"),
        };
        match wanted.and_then(Value::as_object) {
            _ if value.is_null() => None,
            Some(wanted) => typed.insert(name, convert(&path, value, wanted)?),
            None => typed.insert(name, value),
        };
    }
    match schema::required(schema).find(|name| !typed.contains_key(*name)) {
        Some(name) => Err(invalid(&format!("{prefix}{name}"), format!("{owner} needs the argument `{name}`."))),
        None => Ok(typed),
    }
}

fn convert(path: &str, value: Value, schema: &Object) -> Result<Value> {
    let wrong = |wanted: &str| invalid(path, format!("`{path}` must be {wanted}."));
    match schema.get("type").and_then(Value::as_str) {
        Some("string") => match value {
            Value::String(text) => choice(path, text, schema),
            Value::Number(_) | Value::Bool(_) => choice(path, value.to_string(), schema),
            _ => Err(wrong("text")),
        },
        Some("boolean") => match value {
            Value::Bool(_) => Ok(value),
            Value::String(text) => {
                text.trim().to_lowercase().parse().map(Value::Bool).map_err(|_| wrong("true or false"))
            }
            _ => Err(wrong("true or false")),
        },
        Some("integer") => {
            let is_coordinate = path.rsplit('.').next().is_some_and(|name| COORDINATES.contains(&name));
            let whole = number(&value).filter(|number| is_coordinate || number.fract() == 0.0);
            let whole = whole.ok_or_else(|| wrong("a whole number"))?.round();
            check_range(path, whole, schema, Code::Limit)?;
            if whole.abs() > MAX_EXACT_INTEGER {
                return Err(wrong("a smaller number"));
            }
            Ok((whole as i64).into())
        }
        Some("number") => {
            let number = number(&value).ok_or_else(|| wrong("a number"))?;
            check_range(path, number, schema, Code::InvalidArgument)?;
            Number::from_f64(number).map(Value::Number).ok_or_else(|| wrong("a number"))
        }
        Some("array") => list(path, value, schema),
        Some("object") => match unquoted(value) {
            Value::Object(entries) => Ok(object(&format!("`{path}`"), &format!("{path}."), entries, schema)?.into()),
            _ => Err(wrong("an object")),
        },
        _ => Ok(value),
    }
}

fn list(path: &str, value: Value, schema: &Object) -> Result<Value> {
    let items = match unquoted(value) {
        Value::Array(items) => items,
        Value::String(text) if text.trim_start().starts_with('[') => {
            return Err(invalid(path, format!("`{path}` must be a list, and this text is not one in JSON.")));
        }
        single => vec![single],
    };
    if let Some(max) = schema.get("maxItems").and_then(Value::as_u64).filter(|max| items.len() as u64 > *max) {
        return Err(Code::Limit.because(format!("`{path}` may have at most {max} items.")).with("argument", path));
    }
    let Some(wanted) = schema.get("items").and_then(Value::as_object) else { return Ok(items.into()) };
    items.into_iter().enumerate().map(|(index, item)| convert(&format!("{path}[{index}]"), item, wanted)).collect()
}

/// The list or object that was sent as a string of JSON, or else the value as it is.
fn unquoted(value: Value) -> Value {
    let parsed = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    parsed.filter(|parsed| parsed.is_array() || parsed.is_object()).unwrap_or(value)
}

/// Text may be hexadecimal, as Windows exit codes usually are.
pub(crate) fn number(value: &Value) -> Option<f64> {
    let parse = |text: &str| match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok(),
    };
    value.as_f64().or_else(|| parse(value.as_str()?.trim())).filter(|number| number.is_finite())
}

fn check_range(path: &str, number: f64, schema: &Object, too_large: Code) -> Result<()> {
    let bound = |keyword| schema.get(keyword).and_then(Value::as_f64);
    if let Some(min) = bound("minimum").filter(|min| number < *min) {
        // Below a negative bound, the amount is too large in the other direction.
        let code = if min < 0.0 { too_large } else { Code::InvalidArgument };
        return Err(code.because(format!("`{path}` must be at least {min}, not {number}.")).with("argument", path));
    }
    if let Some(max) = bound("maximum").filter(|max| number > *max) {
        return Err(too_large.because(format!("`{path}` may be at most {max}, not {number}.")).with("argument", path));
    }
    Ok(())
}

fn choice(path: &str, text: String, schema: &Object) -> Result<Value> {
    let Some(choices) = schema.get("enum").and_then(Value::as_array) else { return Ok(text.into()) };
    let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
    match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim())) {
        Some(choice) => Ok((*choice).into()),
        None => {
            let text = shorten(&text, QUOTED_CHARACTERS);
            Err(invalid(path, format!("`{path}` must be one of {}, not {text:?}.", choices.join(", "))))
        }
    }
}

/// `argument` lets a scenario point at the line of the mistake.
fn invalid(path: &str, message: String) -> Error {
    Code::InvalidArgument.because(message).with("argument", path)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::operations;

    fn parse(tool: &str, given: Value) -> Result<Value> {
        let Value::Object(given) = given else { panic!("arguments are an object") };
        Ok(operations::find(tool)?.parse(given)?.arguments.into())
    }

    #[test]
    fn values_get_the_type_that_was_meant() {
        let given = json!({"x": "330", "y": 12.0, "button": "Right", "modifiers": "[\"ctrl\"]", "screenshot": "true", "text": null});
        let meant = json!({"x": 330, "y": 12, "button": "right", "modifiers": ["ctrl"], "screenshot": true});
        assert_eq!(parse("click", given).unwrap(), meant);
        let given = json!({"app": "a", "args": "-v", "env": "{\"N\": 1}"});
        assert_eq!(parse("launch", given).unwrap(), json!({"app": "a", "args": ["-v"], "env": {"N": "1"}}));
        assert_eq!(parse("type", json!({"text": "[1]"})).unwrap(), json!({"text": "[1]"}));
    }

    #[test]
    fn mistakes_name_their_cause() {
        for (tool, given, code, words) in [
            ("click", json!({"buton": "left"}), Code::InvalidArgument, "Did you mean `button`?"),
            ("clik", json!({}), Code::InvalidArgument, "Did you mean `click`?"),
            ("click", json!({"x": "left", "y": 1}), Code::InvalidArgument, "`x` must be a whole number"),
            ("click", json!({"x": 1}), Code::InvalidArgument, "`y`"),
            ("click", json!({"count": 0}), Code::InvalidArgument, "at least 1"),
            ("type", json!({}), Code::InvalidArgument, "needs the argument `text`"),
            (
                "drag",
                json!({"x": 1, "y": 1, "to_x": 2, "to_y": 2, "via": [{"x": 1}]}),
                Code::InvalidArgument,
                "`via[0]`",
            ),
            ("display_open", json!({"width": 100_000}), Code::Limit, "at most 8192"),
            ("click", json!({"b".repeat(1 << 20): 1}), Code::InvalidArgument, "b…`"),
            ("click", json!({"button": "b".repeat(1 << 20)}), Code::InvalidArgument, "b…\"."),
            (&"b".repeat(1 << 20), json!({}), Code::InvalidArgument, "b…"),
        ] {
            let error = parse(tool, given).unwrap_err();
            assert_eq!(error.code, code, "{error}");
            assert!(error.message.contains(words), "{error}");
        }
    }

    fn any_json() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            (-9..999_i64).prop_map(Value::from),
            any::<f64>().prop_map(Value::from),
            "[\\[\\]{}\"0-9a-z.+,é-]{0,6}".prop_map(Value::from),
        ];
        leaf.prop_recursive(2, 8, 3, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::vec(("[xy]", inner), 0..3).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn any_arguments_are_refused_or_read_the_same_twice(
            tool in any::<prop::sample::Index>(),
            given in prop::collection::vec((any::<prop::sample::Index>(), any_json()), 0..3),
        ) {
            let definition = tool.get(operations::all());
            let names: Vec<_> = definition.arguments().map(|(name, _)| name.clone()).collect();
            let given = given.into_iter().map(|(name, value)| (name.get(&names).clone(), value)).collect();
            match parse(definition.name, given) {
                Ok(typed) => prop_assert_eq!(parse(definition.name, typed.clone()).unwrap(), typed),
                Err(error) => prop_assert!(matches!(error.code, Code::InvalidArgument | Code::Limit), "{}", error),
            }
        }
    }
}
