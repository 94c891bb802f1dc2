//! What a crash does to a scenario.

use serde_json::Value;

use super::{assert_says, ledger};
use crate::harness::Workspace;
use crate::scenarios::junit;

/// The first step is in line 5.
fn write(workspace: &Workspace, name: &str, script: &str, allows_crash: bool, steps: &[&str]) {
    let (display, steps) = (ledger(workspace, script), steps.join("\n- "));
    let text = format!("display: {display}\ntimeout_ms: 600000\nallow_crash: {allows_crash}\nsteps:\n- {steps}\n");
    workspace.write(&format!("{name}.yaml"), text);
}

fn test_all(workspace: &Workspace) -> Vec<Value> {
    workspace.run(&["test", ".", "--jobs", "2", "--junit", "out/junit.xml", "--report", "out"]);
    junit(&workspace.path("out/junit.xml")).as_array().unwrap().clone()
}

#[test]
fn a_crash_fails_a_scenario_whose_steps_would_pass() {
    let workspace = Workspace::new();
    let optional = "click: {text: Skip, optional: true}";
    let cases: [(&str, &[&str]); 9] = [
        ("exec $LEDGER SIGABRT later", &["batch: {steps: [click: Save, app_stop: a1]}"]),
        ("exec $LEDGER SIGABRT later", &["click: Save", "app_stop: a1"]),
        ("exec $LEDGER SIGABRT later", &["click: Save", "display_close"]),
        (
            "exec $LEDGER SIGABRT later",
            &["click: Save", "batch: {steps: [window_close: {window: Ledger, force: true}]}"],
        ),
        ("exec $LEDGER SIGABRT later", &["click: Save"]),
        ("exec $LEDGER SIGABRT later", &["click: Save", "wait: 600000"]),
        ("exec $LEDGER SIGABRT later", &["click: Save", optional, "windows"]),
        ("$LEDGER SIGABRT on-exit; exit $?", &["click: Save", "expect: {running: false}"]),
        ("exec $LEDGER SIGABRT later", &["click: Save", "wait: {exit: a1}", "expect: {exit_code: 139}"]),
    ];
    for (index, (script, steps)) in cases.iter().enumerate() {
        write(&workspace, &index.to_string(), script, false, steps);
    }
    let results = test_all(&workspace);
    assert_eq!(results.len(), cases.len());
    for (index, result) in results.iter().enumerate() {
        let words = ["crashed: SIGABRT", "writing the ledger"];
        assert_says(&result["failure"], &words);
        assert_says(&workspace.read(&format!("out/{index}.html")).into(), &words);
        assert!(result["line"] == "5" || result["line"] == "6", "{result}");
    }
}

#[test]
fn a_crash_that_is_expected_or_allowed_passes() {
    let workspace = Workspace::new();
    let script = "exec $LEDGER SIGSEGV";
    let gone = "wait_for_window: {pattern: Ledger, gone: true}";
    write(&workspace, "expected", script, false, &["click: Save", gone, "wait: 1", "expect: {exit_code: 139}"]);
    let batch = "batch: {steps: [click: Save, wait: 1, expect: {exit_code: 139, app: a1}]}";
    write(&workspace, "in-batch", "$LEDGER SIGSEGV; exit $?", false, &[batch, "wait: 1"]);
    let steps = ["click: Save", "wait: {exit: a1}", "wait: 1", "expect: {exit_code: 0}"];
    write(&workspace, "allowed", "$LEDGER SIGSEGV; true", true, &steps);
    let results = test_all(&workspace);
    assert!(results.len() == 3 && results.iter().all(|result| result.get("failure").is_none()), "{results:?}");
}
