//! An operation's arguments as flags. Values stay strings, which the operation coerces like those of an MCP call.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, ValueHint};
use diorama_supervisor::{Capability, Code, Definition, Effect, Group, Object, Result};
use serde_json::Value;

const POSITIONAL: &str = "positional";
const SIZE: &str = "size";

pub fn dashed(name: &str) -> String {
    name.replace('_', "-")
}

fn takes(definition: &Definition, argument: &str) -> bool {
    definition.arguments().any(|(name, _)| name == argument)
}

/// The argument that can be given as a positional. For closing a display, that is its id.
fn main_argument(definition: &Definition) -> Option<&'static str> {
    definition.main.or((definition.group == Some(Group::Display) && definition.effect == Effect::Ends).then_some("id"))
}

/// The main argument without its flag. A program is followed by its own arguments.
pub fn positional(definition: &Definition) -> Option<Arg> {
    let main = main_argument(definition)?;
    let arg = Arg::new(POSITIONAL).conflicts_with(main).allow_negative_numbers(true);
    Some(match takes(definition, "args") {
        true => arg.value_name("COMMAND").num_args(1..).trailing_var_arg(true).help("The program and its arguments"),
        false => arg.value_name(main.to_uppercase()).help(format!("The same as --{}", dashed(main))),
    })
}

pub fn named(definition: &Definition) -> Vec<Arg> {
    let mut flags: Vec<_> = definition.arguments().flat_map(|(name, schema)| flags_for(name, schema)).collect();
    // Every other command names a window with this flag.
    if definition.provides == Some(Capability::WaitForWindow)
        && let Some(flag) = flags.iter_mut().find(|flag| definition.main == Some(flag.get_id().as_str()))
    {
        *flag = flag.clone().visible_alias("window");
    }
    if definition.group == Some(Group::Display) && takes(definition, "width") {
        let size = Arg::new(SIZE).long(SIZE).value_name("WxH").conflicts_with_all(["width", "height"]);
        flags.push(size.help("Width and height together"));
    }
    flags
}

fn flags_for(name: &str, schema: &Value) -> Vec<Arg> {
    let description = schema["description"].as_str().unwrap_or_default();
    let default = schema.get("default").map(|default| format!(" [default: {default}]")).unwrap_or_default();
    let help = format!("{description}{default}").trim().to_owned();
    let flag =
        Arg::new(name.to_owned()).long(dashed(name)).aliases(name.contains('_').then(|| name.to_owned())).help(help);
    let valued = flag.clone().allow_hyphen_values(true).value_hint(ValueHint::AnyPath);
    let switch = flag.clone().num_args(0..=1).default_missing_value("true").value_name("BOOL");
    match (schema["type"].as_str(), schema["enum"].as_array()) {
        (Some("boolean"), _) if schema["default"] == true => {
            let off =
                Arg::new(negated(name)).long(negated(name)).action(ArgAction::SetTrue).conflicts_with(name.to_owned());
            vec![switch, off.help(format!("The same as --{} false", dashed(name)))]
        }
        // Without the equals sign, a switch would swallow the word after it.
        (Some("boolean"), _) => vec![switch.require_equals(true)],
        (Some("array"), _) => vec![valued.action(ArgAction::Append).value_name("ITEM|JSON")],
        (Some("object"), _) => vec![valued.action(ArgAction::Append).value_name("NAME=VALUE|JSON")],
        (Some("integer" | "number"), _) => vec![flag.allow_negative_numbers(true).value_name("N")],
        (_, Some(choices)) => {
            let choices = choices.iter().filter_map(Value::as_str).map(str::to_owned);
            vec![
                flag.value_parser(PossibleValuesParser::new(choices)).ignore_case(true).value_name(name.to_uppercase()),
            ]
        }
        _ => vec![valued.value_name(name.to_uppercase())],
    }
}

fn negated(name: &str) -> String {
    format!("no-{}", dashed(name))
}

/// Reads back whichever of [`positional`] and [`named`] the command has.
pub fn arguments(definition: &Definition, matches: &ArgMatches) -> Result<Object> {
    let words =
        |id: &str| matches.try_get_many::<String>(id).ok().flatten().map(|words| words.cloned().collect::<Vec<_>>());
    let mut arguments = Object::new();
    for (name, schema) in definition.arguments() {
        if let Some(words) = words(name) {
            arguments.insert(name.clone(), value(name, schema, words)?);
        } else if matches!(matches.try_get_one::<bool>(&negated(name)), Ok(Some(true))) {
            arguments.insert(name.clone(), false.into());
        }
    }
    if let (Some(main), Some([first, rest @ ..])) = (main_argument(definition), words(POSITIONAL).as_deref()) {
        let is_number = definition.arguments().any(|(name, schema)| name == main && schema["type"] == "integer");
        if is_number && takes(definition, "text") && first.trim().parse::<f64>().is_err() {
            let flag = if takes(definition, "until") { "until" } else { "text" };
            let message = format!("{first:?} is no whole number for --{main}. To look for words, give --{flag}.");
            return Err(Code::InvalidArgument.because(message));
        }
        arguments.insert(main.to_owned(), first.as_str().into());
        if !rest.is_empty() {
            arguments.insert("args".to_owned(), rest.into());
        }
    }
    if let Some([size]) = words(SIZE).as_deref() {
        let wrong = || Code::InvalidArgument.because(format!("--size must be like 1280x800, not {size:?}."));
        let (width, height) = size.split_once(['x', 'X']).ok_or_else(wrong)?;
        arguments.extend([("width".to_owned(), width.into()), ("height".to_owned(), height.into())]);
    }
    Ok(arguments)
}

fn value(name: &str, schema: &Value, words: Vec<String>) -> Result<Value> {
    match (schema["type"].as_str(), words.as_slice()) {
        (Some("object"), [json]) if json.starts_with('{') => Ok(json.as_str().into()),
        (Some("object"), _) => {
            let wrong =
                |word| Code::InvalidArgument.because(format!("--{} must be NAME=VALUE, not {word:?}.", dashed(name)));
            words.iter().map(|word| word.split_once('=').ok_or_else(|| wrong(word))).collect()
        }
        (_, [only]) => Ok(only.as_str().into()),
        _ => Ok(words.into()),
    }
}
