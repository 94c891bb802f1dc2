use std::path::Path;
use std::sync::Arc;

use diorama_error::Result;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::caller::Caller;
use crate::export::{Draft, DraftStep};
use crate::operations;
use crate::properties::Object;
use crate::scenario_format::escape;

fn parse(source: &str) -> Result<Scenario> {
    let env = [("SERIAL", "K7-hunter-2291"), ("COUNT", "2")].map(|(name, value)| (name.into(), value.into()));
    let (caller, options) = (Caller { env: Arc::new(env.into()), ..Caller::here() }, Options::default());
    Ok(Loader::new(&caller, &options).parse(Path::new("a.yaml"), source)?.remove(0))
}

/// Those of the step with this number, which is 0 for the opening of the display.
fn arguments_at(scenario: &Scenario, number: usize) -> Value {
    scenario.steps[number].call().unwrap().arguments.clone().into()
}

fn arguments(step: &str) -> Value {
    arguments_at(&parse(&format!("steps:\n  - {step}\n")).unwrap(), 1)
}

#[test]
fn values_mean_what_their_author_meant() {
    for (step, meant) in [
        ("click: Yes", json!({"text": "Yes"})),
        ("type: 007", json!({"text": "007"})),
        ("type: 1.10", json!({"text": "1.10"})),
        ("type: null", json!({"text": "null"})),
        ("type: ~", json!({"text": "~"})),
        ("type: 2024-01-02 # a date", json!({"text": "2024-01-02"})),
        ("type: {text: no, secret: no}", json!({"text": "no", "secret": false})),
        ("type: $${HOME} ${COUNT} $5", json!({"text": "${HOME} 2 $5"})),
        ("key: {combo: 1, count: '${COUNT}', optional: yes}", json!({"combo": "1", "count": 2})),
        (
            "launch: {app: a, args: [010, ~], env: {A: off}}",
            json!({"app": "a", "args": ["010", "~"], "env": {"A": "off"}}),
        ),
        ("wait-for-window", json!({})),
        ("click: {<<: {x: 1, y: 2}, y: 3}", json!({"x": 1, "y": 3})),
        ("batch: [click: No]", json!({"steps": [{"tool": "click", "args": {"text": "No"}}]})),
    ] {
        assert_eq!(arguments(step), meant, "{step}");
    }
}

#[test]
fn a_scenario_keeps_its_own_variable_with_the_name_of_the_homes() {
    let scenario = parse("vars: {DISPLAY_HOME: mine}\nsteps:\n- type: ${DISPLAY_HOME}").unwrap();
    assert_eq!(arguments_at(&scenario, 1), json!({"text": "mine"}));
}

#[test]
fn an_error_names_its_line_and_its_fix() {
    let alias_bomb: String = (1..20).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let chain: String = (1..40).map(|n| format!("k{n}: &a{n} [*a{}]\n", n - 1)).collect();
    for (source, line, words) in [
        ("", 1, "empty"),
        ("step:\n- click: A", 1, "Did you mean `steps`?"),
        ("version: 2\nnovelty: 1", 1, "later Diorama"),
        ("steps:\n- click: A\n- clik: B", 3, "Did you mean `click`?"),
        ("steps:\n- click:\n    text: A\n    buton: left", 4, "Did you mean `button`?"),
        ("steps:\n- click: A\n  optional: true", 3, "put it inside"),
        ("steps:\n- click:\n    text: A\n    allow_error: internal", 4, "one of: invalid_argument, not_found"),
        ("steps:\n- click: A\n  click: B", 3, "twice"),
        ("name:\u{a0}A\nsteps: [windows]", 1, "no-break space"),
        ("steps:\n- click:A", 2, "space after the colon"),
        ("steps:\n- type: ${UNSET}", 2, "UNSET is not set"),
        ("display: {app: '${DISPLAY_HOME}/a'}\nsteps: [windows]", 1, "only steps can use it"),
        ("steps:\n- type: [Desktop Entry]", 2, "quotes"),
        ("steps:\n- type: !important", 2, "quotes"),
        ("steps:\n- type: \"C:\\Users\"", 2, "single quotes"),
        ("steps:\n- type:", 2, "needs the argument `text`"),
        ("timeout_ms: 1m\nsteps: [windows]", 1, "milliseconds"),
        ("display:\n  rules:\n  - text: A\n    steps:\n    - clik: B\nsteps: [windows]", 5, "`click`"),
        ("steps: [windows]\n---\nsteps: [windows]", 3, "one scenario"),
        (&format!("k0: &a0 x\n{alias_bomb}"), 11, "limit of 200000 values"),
        (&format!("k0: &a0 x\n{chain}"), 32, "limit of 32 levels"),
    ] {
        let message = parse(source).err().unwrap().message;
        assert!(message.starts_with(&format!("a.yaml:{line}: ")) && message.contains(words), "{source}\n{message}");
    }
}

#[test]
fn an_error_does_not_quote_a_secret() {
    let source = "steps:\n- click: {button: '${SERIAL}'}\n- type: {text: '${SERIAL}', secret: true}";
    let message = parse(source).err().unwrap().message;
    assert!(message.contains("[secret]") && !message.contains("hunter"), "{message}");
}

#[test]
fn the_secret_of_a_field_is_its_value_and_not_its_label() {
    let scenario = parse("steps:\n- ui_action: {text: Licence, value: '${SERIAL}', secret: true}").unwrap();
    assert_eq!(scenario.secrets.hide("Licence: K7-hunter-2291"), "Licence: [secret]");
}

const FRAGMENTS: [&str; 30] = [
    "if: ",
    "repeat: ",
    "times: 2",
    "save: ",
    "as: ",
    "\nvars: ",
    "steps:",
    "\n",
    "\n- ",
    "\n  ",
    "click: ",
    "type: ",
    "batch: ",
    "display: ",
    "rules: ",
    "{",
    "}",
    "[",
    "]",
    ", ",
    "&a ",
    "*a",
    "<<: ",
    "text: ",
    "'",
    "${",
    "é",
    "\t",
    "|",
    "secret: ",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_written_so_that_it_comes_back(text in "(?s)(.|[\\x00-\\x20$${}'\"\\\\#:~\u{85}\u{2028}\u{feff}]|\\$\\{|null){0,12}") {
        let written = Object::from_iter([("text".to_owned(), escape(&text).into())]);
        let steps = vec![DraftStep { definition: operations::find("clipboard_set").unwrap(), arguments: written }];
        let display = json!({"app": "a", "args": [escape(&text)]}).as_object().cloned().unwrap();
        let draft = Draft { uses_variables: false, notes: vec![text.clone()], name: "n".into(), timeout: DEFAULT_TIMEOUT, display, steps };
        let scenario = parse(&draft.to_yaml(operations::catalog()).unwrap()).unwrap();
        let (opening, step) = (arguments_at(&scenario, 0), arguments_at(&scenario, 1));
        prop_assert_eq!(&step["text"], &text);
        prop_assert_eq!(&opening["args"][0], &text);
    }

    #[test]
    fn any_file_is_read_or_refused_with_a_line(pieces in prop::collection::vec(prop::sample::select(&FRAGMENTS[..]), 0..16)) {
        let source = format!("steps:\n- {}", pieces.concat());
        match parse(&source) {
            Ok(scenario) => prop_assert!(scenario.step_count() > 0),
            Err(error) => {
                let line: usize = error.message.split(':').nth(1).unwrap().parse().unwrap();
                prop_assert!((1..=source.lines().count() + 1).contains(&line), "{}", error);
            }
        }
    }
}
