//! `diorama test`.

use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::harness::{Output, PYTHON, Process, Workspace, eventually, python_tool, repository, require};

/// A scenario that runs a script and expects it to succeed, in line 4.
fn script(name: &str, script: &str) -> String {
    let launch = json!({"app": "sh", "args": ["-c", script], "wait_for": "exit"});
    format!(
        "{{name: {}, display: {{shell: wayland}}, timeout_ms: 120000,\n  steps: [\n  launch: {launch},\n  expect: {{exit_code: 0}}]}}\n",
        json!(name)
    )
}

/// Each test case as Python's XML parser reads it.
pub fn junit(file: &Path) -> Value {
    let code = "import json, sys, xml.etree.ElementTree as xml
print(json.dumps([{**case.attrib, **{part.tag: part.text for part in case}} for case in xml.parse(sys.argv[1]).iter('testcase')]))";
    Output::of(Command::new(PYTHON).args(["-c", code]).arg(file)).json()
}

#[test]
fn a_value_that_yaml_swallowed_is_a_mistake() {
    let workspace = Workspace::new();
    let steps = ["click: &Next", "click: #1", "expect: {file: a, contains: }", "type: {text: Hello, world}"];
    workspace.write("lost.yaml", format!("steps:\n- {}\n- wait: Done\n- click\n- windows:\n", steps.join("\n- ")));
    let out = workspace.run(&["test", "lost.yaml"]);
    let lines: Vec<_> = out.stderr.lines().collect();
    assert_eq!((out.code, lines.len()), (Some(2), 5), "{out:?}");
    for (line, message) in (2..).zip(&lines[..4]) {
        assert!(message.starts_with(&format!("lost.yaml:{line}: A value is missing.")), "{message}");
    }
    assert!(lines[4].contains("{text: Done}"), "{out:?}");
}

#[test]
fn a_stored_scenario_of_version_1_passes() {
    let workspace = Workspace::new();
    let out = Output::of(
        workspace.command(&["test"]).arg(repository("tests/stored/version-1.yaml")).env("GREETING", "a: b # \"c\""),
    );
    assert!(out.code == Some(0) && out.stdout.contains("1 passed"), "{out:?}");
}

#[test]
fn a_suite_runs_in_parallel_and_locates_failures() {
    let workspace = Workspace::new();
    let name = "<b id=\"injected\"> & ]]>";
    // Each of these two can end only while the other runs.
    nix::unistd::mkfifo(&workspace.path("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    workspace.write("suite/a.yaml", script("A", "echo $DIORAMA_DISPLAY > ../pipe"));
    workspace.write("suite/deep/a.yml", script("B", "cat ../../pipe > ids; echo $DIORAMA_DISPLAY >> ids"));
    workspace.write("suite/fails.yaml", script(name, r"printf 'it <broke> \033\001\357\277\277'; exit 7"));
    workspace.write("suite/.github/no-scenario.yaml", "on: push");
    let out = workspace.run(&["test", "suite", "--jobs", "2", "--junit", "out/junit.xml", "--report", "out"]);
    assert_eq!(out.code, Some(1), "{out:?}");
    for words in ["suite/fails.yaml:4: expect: Expected exit code 0", "out/fails.html", "2 passed, 1 failed"] {
        assert!(out.stdout.contains(words), "{words}: {out:?}");
    }
    let ids = workspace.read("suite/deep/ids");
    assert!(matches!(ids.lines().collect::<Vec<_>>()[..], [one, other] if one != other), "{ids}");

    let cases = junit(&workspace.path("out/junit.xml"));
    assert_eq!([&cases[0]["name"], &cases[1]["name"], &cases[2]["name"]], ["A", "B", name]);
    assert!(cases[0].get("failure").is_none());
    assert_eq!([&cases[2]["file"], &cases[2]["line"]], ["suite/fails.yaml", "4"]);
    assert!(cases[2]["system-out"].as_str().unwrap().contains("it <broke>"));
    let index = workspace.read("out/index.html");
    for report in ["a.html", "a-2.html", "fails.html"] {
        assert!(index.contains(&format!("href=\"{report}\"")) && workspace.path("out").join(report).exists());
    }
    assert!(!index.contains("<b id"));

    let shard = |shard| workspace.run(&["test", "suite", "--check", "--shard", shard]);
    assert_eq!(shard("1/2").stdout, "suite/a.yaml\nsuite/fails.yaml\n");
    assert_eq!(shard("2/2").stdout, "suite/deep/a.yml\n");
    assert_eq!([shard("0/2").code, shard("3/2").code], [Some(2); 2]);
    workspace.run(&["test", "suite", "--shard", "4/4"]).success();
}

#[test]
fn a_suite_follows_links_once_and_not_out_of_a_wine_prefix() {
    let workspace = Workspace::new();
    for file in ["suite/own/a.yaml", "common/b.yaml", "documents/c.yaml", "beside.yaml"] {
        workspace.write(file, script("A", "true"));
    }
    workspace.write("suite/prefix/dosdevices/com1", "");
    workspace.write("suite/prefix/drive_c/win.ini", "");
    let links = [
        ("common", "suite/linked"),
        ("suite/own", "suite/again"),
        ("suite", "common/loop"),
        ("", "suite/above"),
        ("documents", "suite/prefix/dosdevices/d:"),
        ("documents", "suite/prefix/drive_c/Documents"),
    ];
    for (target, link) in links {
        std::os::unix::fs::symlink(workspace.path(target), workspace.path(link)).unwrap();
    }
    assert_eq!(workspace.run(&["test", "suite", "--check"]).success(), "suite/linked/b.yaml\nsuite/own/a.yaml\n");
}

#[test]
fn a_rule_that_fails_is_reported_everywhere() {
    let workspace = Workspace::new();
    let broken = json!({"window": "foot", "steps": [{"launch": "no-such-program"}]});
    let endless =
        json!({"window": "Second", "steps": [{"launch": {"app": "touch", "args": ["fired"]}}, {"wait": 600_000}]});
    let display = json!({"app": "foot", "args": ["-T", "Second", "cat"], "shell": "wayland", "rules": [broken]});
    let steps = json!([{"wait_for_window": "Second"}]);
    workspace.write("a.yaml", json!({"display": display, "timeout_ms": 120_000, "steps": steps}).to_string());
    let steps = json!([{"display_set": {"rules": [endless]}}, {"expect": {"file": "fired"}}]);
    let display = json!({"app": "foot", "args": ["-T", "Second", "cat"], "shell": "wayland"});
    workspace.write("b.yaml", json!({"display": display, "timeout_ms": 120_000, "steps": steps}).to_string());
    let out = workspace.run(&["test", ".", "--jobs", "2", "--junit", "out/junit.xml", "--report", "out"]);

    let cases = junit(&workspace.path("out/junit.xml"));
    let failure = "Rule 1 failed: Cannot start `no-such-program`";
    for text in [out.success(), cases[0]["system-err"].as_str().unwrap(), &workspace.read("out/a.html")] {
        assert!(text.contains(failure), "{text}");
    }
    assert!(out.stdout.contains("b.yaml: warning: Rule 1 had fired, and had not finished"), "{out:?}");
    assert!(out.stdout.contains("2 passed, 2 with warnings"), "{out:?}");
}

#[test]
fn a_mistake_in_any_file_stops_all_before_they_start() {
    let workspace = Workspace::new();
    workspace.write("suite/a.yaml", script("A", "touch started"));
    workspace.write("suite/b.yaml", "\u{feff}# From Windows\r\nsteps:\r\n  - clik: Next\r\n  - type: ${SERIAL}\r\n");
    workspace.write("suite/c.yaml", "#".repeat((8 << 20) + 1));
    workspace.write("junit.xml", "<testsuite><testcase name='An earlier pass'/></testsuite>");
    let out = workspace.run(&["test", "suite", "missing.yaml", "--junit", "junit.xml"]);
    assert_eq!(out.code, Some(2));
    let cases = junit(&workspace.path("junit.xml"));
    let errors: Vec<_> = cases.as_array().unwrap().iter().map(|case| case["error"].as_str().unwrap()).collect();
    for words in [
        "suite/b.yaml:3: There is no operation `clik`. Did you mean `click`?",
        "suite/b.yaml:4: The variable SERIAL is not set",
        "suite/c.yaml is over the limit",
        "Cannot read missing.yaml",
    ] {
        assert!(out.stderr.contains(words), "{words}: {out:?}");
        assert!(errors.iter().any(|error| error.contains(words)), "{words}: {errors:?}");
    }
    assert!(!workspace.path("suite/started").exists());
}

#[test]
fn a_baseline_is_missing_then_written_then_compared() {
    require("xterm", "xterm");
    let workspace = Workspace::new();
    let scenario = r#"
display: {app: xterm, args: [-fa, DejaVu Sans Mono, -fs, 12, -e, 'printf "\033[?25lTotal ${WORD}"; cat'], opengl: no}
timeout_ms: 120000
steps:
  - expect: Total
  - expect: {screenshot: baselines/total.png, timeout_ms: "${WAIT}"}
"#;
    workspace.write("suite/look.yaml", scenario);
    let test = |flags: &[&str], word, wait| {
        Output::of(workspace.command(&["test", "suite"]).args(flags).env("WORD", word).env("WAIT", wait))
    };
    let out = test(&[], "due", "120000");
    assert!(out.code == Some(1) && out.stdout.contains("look.yaml:6") && out.stdout.contains("--update"), "{out:?}");
    test(&["--update"], "due", "120000").success();
    test(&[], "due", "120000").success();
    assert_eq!(test(&["--report", "out"], "paid", "0").code, Some(1));
    assert!(workspace.path("suite/baselines/total.diff.png").exists());
    assert!(workspace.read("out/look.html").contains("Difference"));
}

#[test]
fn a_busy_display_settles_before_it_closes() {
    let workspace = Workspace::new();
    let work = "read go; i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); echo $i; done; echo saved > result; cat";
    let display = json!({"app": "foot", "args": ["sh", "-c", work], "shell": "wayland"});
    let steps = json!([{"wait_for_window": {}}, {"key": {"combo": "Return", "settle_ms": 0, "hold_ms": 0}}]);
    workspace.write("busy.yaml", json!({"display": display, "timeout_ms": 120_000, "steps": steps}).to_string());
    let out = workspace.run(&["test", "busy.yaml"]);
    assert_eq!((out.code, workspace.read("result").as_str()), (Some(0), "saved\n"), "{out:?}");
}

#[test]
fn ctrl_c_leaves_no_process_and_a_report_of_what_ran() {
    let workspace = Workspace::new();
    workspace.write("suite/1.yaml", script("Quick", "true"));
    workspace.write("suite/2.yaml", script("Endless", "echo $$ > pid; exec sleep 1000"));
    workspace.write("suite/3.yaml", script("Never", "touch started"));
    let mut command = workspace.command(&["test", "suite", "--junit", "junit.xml", "--report", "out"]);
    let child = command.process_group(0).stdout(Stdio::piped()).spawn().unwrap();
    let app = eventually("the app to start", || Process::find(workspace.read("suite/pid").trim().parse().ok()?));
    killpg(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    let output = child.wait_with_output().unwrap();

    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed, 1 failed, 1 skipped"), "{output:?}");
    assert!(app.is_reaped() && !workspace.path("suite/started").exists());
    let cases = junit(&workspace.path("junit.xml"));
    assert!(cases[1]["error"].as_str().unwrap().contains("2.yaml:3") && cases[2].get("skipped").is_some(), "{cases}");
    assert!(workspace.read("out/2.html").contains("cancelled"));
}

#[test]
fn the_published_schema_is_current_and_rejects_invalid_scenarios() {
    let workspace = Workspace::new();
    let schema = repository("docs/scenario.schema.json");
    let is_current = workspace.run(&["schema"]).stdout == std::fs::read_to_string(&schema).unwrap();
    assert!(is_current, "run: diorama schema > docs/scenario.schema.json");

    let right = [
        "tests/stored/version-1.yaml",
        "examples/scenarios/form.yaml",
        "examples/scenarios/installer.yaml",
        "examples/scenarios/visitors.yaml",
        "examples/scenarios/parts/sign-in.yaml",
    ];
    let steps =
        "steps: [include: a.yaml, repeat: {times: 2, steps: [repeat: {until: Done, max: 3, steps: [windows]}]}]";
    workspace.write("right.yaml", format!("skip: later\nmatrix: {{A: [1, b]}}\n{steps}"));
    let wrong = [
        "steps: [clik: A]",
        "steps: [click: {buton: left}]",
        "steps: [click: {button: top}]",
        "steps: [type]",
        "name: A",
        "steps: [repeat: {until: Done, steps: [windows]}]",
        "steps: [if: {text: A, steps: [clik: B]}]",
        "steps: [batch: [include: a.yaml]]",
        "steps: [save: {label: A}]",
        "{vars: {A: [1]}, steps: [windows]}",
    ];
    let mut command = Command::new(python_tool("check-jsonschema"));
    command.current_dir(workspace.root()).args(["--output-format", "json", "--schemafile"]).arg(schema);
    let names: BTreeSet<_> = (0..wrong.len()).map(|index| format!("{index}.yaml")).collect();
    names.iter().zip(wrong).for_each(|(name, text)| drop(workspace.write(name, text)));
    let out = Output::of(command.args(right.map(repository)).arg("right.yaml").args(&names));
    let verdict: Value = serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("{out:?}"));
    let refused = verdict["errors"].as_array().unwrap().iter().map(|error| error["filename"].as_str().unwrap().into());
    assert_eq!((refused.collect(), &verdict["parse_errors"]), (names, &json!([])), "{verdict}");
}
