//! `if`, `repeat`, `save` and `after`.

use super::{HEAD, assert_has, log, test};
use crate::harness::{PYTHON, Workspace, repository};

/// The first two lines of a scenario of labels.py.
fn labels(rows: &[&str], timeout_ms: u32) -> String {
    let script = repository("tests/apps/labels.py");
    let args = [&[script.to_str().unwrap()], rows].concat();
    let display = serde_json::json!({"app": PYTHON, "args": args, "shell": "wayland", "width": 800, "height": 500});
    format!("display: {display}\ntimeout_ms: {timeout_ms}\n")
}

#[test]
fn steps_follow_what_the_app_shows() {
    let workspace = Workspace::new();
    let head = labels(&["turn:Next|off:Back", "say:Serial|entry:"], 120_000);
    let (present, absent, saved) = (log("present"), log("absent"), log("${PAGE} ${COPY}"));
    let scenario = format!(
        "{head}steps:
- if: {{text: Next, steps: [{present}]}}
- if: {{text: Already installed, steps: [{present}], else: [{absent}]}}
- if: {{role: button, name: Back, state: enabled, timeout_ms: 200, steps: [{present}], else: [{absent}]}}
- repeat: {{until: {{role: label, name: Page 3}}, max: 5, steps: [click: Next]}}
- repeat: {{until: Next, max: 5, steps: [click: Next]}}
- save: {{as: PAGE, matches: 'Page (\\d+)'}}
- ui_action: {{label: Serial, value: '$${{PAGE}}: [x]'}}
- save: {{as: COPY, label: Serial}}
- repeat: {{times: '${{PAGE}}', steps: [{saved}]}}
"
    );
    workspace.write("a.yaml", scenario);
    let (out, cases) = test(&workspace, &["a.yaml"]);
    out.success();
    assert_eq!(workspace.read("log"), "present\nabsent\nabsent\n".to_owned() + &"3 ${PAGE}: [x]\n".repeat(3));
    let calls = cases[0]["system-out"].as_str().unwrap();
    assert_has(calls, &["true      if: ", "false     until: ", "a.yaml:7 (round 2)", "Next 0.0 on Page 2"]);
    assert!(!calls.contains("on Page 3"), "{calls}");
}

#[test]
fn a_condition_that_cannot_be_evaluated_is_not_false() {
    let workspace = Workspace::new();
    let crash = "launch: {app: sh, args: [-c, 'ulimit -c 0; kill -SEGV $$'], timeout_ms: 120000}";
    let (twins, no_app) = (labels(&["Save|off:Save"], 120_000), "display: {shell: wayland}\ntimeout_ms: 100\n");
    let cases = [
        (twins.as_str(), "windows", "role: button, name: Save, state: enabled", "holds for only some"),
        (no_app, "windows", "text: Ready", "could not be evaluated"),
        (no_app, "windows", "no_text: Ready", "could not be evaluated"),
        (no_app, "windows", "role: button, count: 1", "could not be evaluated"),
        (no_app, "windows", r"registry: 'HKLM\Software'", "could not be evaluated"),
        (HEAD, crash, "text: Ready", "SIGSEGV"),
    ];
    for (index, (head, first, condition, _)) in cases.iter().enumerate() {
        let steps = format!("[{}]", log("ran"));
        let text = format!("{head}steps:\n- {first}\n- if: {{{condition}, steps: {steps}, else: {steps}}}\n");
        workspace.write(&format!("{index}.yaml"), text);
    }
    let (out, results) = test(&workspace, &[".", "--jobs", "3"]);
    assert_eq!((results.len(), workspace.read("log").as_str()), (cases.len(), ""), "{out:?}");
    for (result, (.., words)) in results.iter().zip(cases) {
        assert_has(result["failure"].as_str().unwrap(), &[words]);
    }
}

#[test]
fn after_runs_whatever_has_happened_and_hides_no_failure() {
    let workspace = Workspace::new();
    let missing = "expect: {file: never, timeout_ms: 0}";
    let crash = "launch: {app: sh, args: [-c, 'ulimit -c 0; kill -SEGV $$'], wait_for: exit}";
    let unsaved = "if: {file: never, steps: [save: {as: FROM_ENV, clipboard: true}]}\n- clipboard_set: ${FROM_ENV}";
    let cases = [
        ("windows", "0.yaml:6: expect: Expected the file never"),
        (crash, "SIGSEGV"),
        ("include: part.yaml", "part.yaml:3: repeat: `until` does not hold after `max: 2` rounds"),
        (unsaved, "FROM_ENV has no value"),
        // The step that would excuse the crash does not run.
        (&format!("{crash}\n- if: {{file: never, steps: [expect: {{exit_code: 139}}]}}"), "SIGSEGV"),
    ];
    workspace.write("part.yaml", "part: true\nsteps:\n- repeat: {until: {file: never}, max: 2, steps: [windows]}");
    for (index, (steps, _)) in cases.iter().enumerate() {
        let text = format!("{HEAD}steps:\n- {steps}\nafter:\n- {missing}\n- {}\n", log("cleaned"));
        workspace.write(&format!("{index}.yaml"), text);
    }
    let (out, results) = test(&workspace, &[".", "--jobs", "3"]);
    assert_eq!(workspace.read("log"), "cleaned\n".repeat(cases.len()), "{out:?}");
    for (result, (_, words)) in results.iter().zip(cases) {
        assert_has(result["failure"].as_str().unwrap(), &[words]);
    }
    assert_eq!(results[2]["line"], "4");
    assert_has(results[2]["system-err"].as_str().unwrap(), &["2.yaml:6: expect: ", "(under `after`)"]);
}

#[test]
fn a_profile_holds_for_every_kind_of_step_and_check_says_so() {
    let workspace = Workspace::new();
    workspace.write("profile.toml", "deny_tools = ['clipboard_get', 'ui_tree', 'read_text', 'key']\npaths = ['suite']");
    let steps = [
        "save: {as: A, clipboard: true}",
        "save: {as: A, label: Serial}",
        "save: {as: A, matches: x}",
        "if: {clipboard: x, steps: [windows]}",
        "repeat: {until: {role: button}, max: 1, steps: [windows]}",
        "repeat: {times: 1, steps: [batch: [key: a]]}",
        "display_open: {home_from: ../home}",
    ];
    for (index, step) in steps.iter().enumerate() {
        workspace.write(&format!("suite/{index}.yaml"), format!("{HEAD}steps:\n- {step}\n"));
    }
    let checked = workspace.run(&["test", "suite", "--profile", "profile.toml", "--check"]);
    let (_, results) = test(&workspace, &["suite", "--profile", "profile.toml", "--jobs", "2"]);
    assert_eq!((checked.code, results.len()), (Some(2), steps.len()), "{checked:?}");
    for (index, result) in results.iter().enumerate() {
        assert_has(&checked.stderr, &[&format!("suite/{index}.yaml:4: ")]);
        assert_has(result["failure"].as_str().unwrap(), &["Only the user can change that."]);
    }
    workspace.run(&["test", "suite", "--check"]).success();

    workspace.write("outside.yaml", "steps: [windows]");
    workspace.write("suite/including.yaml", "steps: [include: ../outside.yaml]");
    let out = workspace.run(&["test", "suite/including.yaml", "--profile", "profile.toml"]);
    assert_has(&out.stderr, &["including.yaml:1: ", "outside the folders that the profile allows"]);
}

#[test]
fn a_file_is_unreadable_by_its_encoding_and_not_by_its_words() {
    let workspace = Workspace::new();
    workspace.write("a.txt", "its text cannot be compared");
    workspace.write("b.txt", b"Zo\xeb");
    for (index, file) in ["a.txt", "b.txt", "*.txt"].iter().enumerate() {
        let condition = format!("file: '{file}', contains: Zoë, steps: [windows], else: [windows]");
        let text = format!("display: {{shell: wayland}}\ntimeout_ms: 100\nsteps:\n- if: {{{condition}}}");
        workspace.write(&format!("{index}.yaml"), text);
    }
    let (out, results) = test(&workspace, &[".", "--jobs", "3"]);
    assert!(results.len() == 3 && results[0]["failure"].is_null(), "{out:?}");
    for result in &results[1..] {
        assert_has(result["failure"].as_str().unwrap(), &["could not be evaluated", "Windows-1252"]);
    }
}
