//! What is refused before anything starts.

use super::assert_has;
use crate::harness::Workspace;

#[test]
fn a_mistake_names_its_file_its_line_and_its_cause() {
    let workspace = Workspace::new();
    workspace.write("parts/there.yaml", "steps:\n- windows\n- include: back.yaml");
    workspace.write("parts/back.yaml", "steps:\n- include: ./../parts/there.yaml");
    workspace.write("parts/who.yaml", "steps:\n- type: ${WHO}");
    workspace.write("parts/saves.yaml", "steps:\n- save: {as: WHO, clipboard: true}");
    for level in 0..20 {
        let include = |name| format!("- include: {name}{}.yaml\n", level + 1);
        workspace.write(&format!("parts/deep{level}.yaml"), format!("steps:\n{}", include("deep")));
        let steps = if level < 10 { include("wide").repeat(10) } else { "- windows".to_owned() };
        workspace.write(&format!("parts/wide{level}.yaml"), format!("steps:\n{steps}"));
    }
    nix::unistd::mkfifo(&workspace.path("parts/pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let doubling: String = (1..30).map(|n| format!("  V{n}: ${{V{0}}}${{V{0}}}\n", n - 1)).collect();
    let ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
    let save = "steps:\n- save: {as: A, clipboard: true}\n";
    for (source, place, words) in [
        (
            "steps:\n- include: parts/there.yaml",
            "parts/back.yaml:2",
            "cycle. (included at parts/there.yaml:3, included at a.yaml:2)",
        ),
        ("steps:\n- include: a.yaml", "a.yaml:2", "cycle"),
        ("steps:\n- include: parts/none.yaml", "a.yaml:2", "Cannot read parts/none.yaml"),
        ("steps:\n- include: parts/pipe", "a.yaml:2", "not an ordinary file"),
        ("steps:\n- include: {file: parts/who.yaml, var: {}}", "a.yaml:2", "Did you mean `vars`?"),
        ("steps:\n- include: parts/who.yaml", "parts/who.yaml:2", "WHO is not set"),
        ("steps:\n- include: {file: parts/who.yaml, vars: {WHO: a}}\n- type: ${WHO}", "a.yaml:3", "WHO is not set"),
        ("steps:\n- include: {file: parts/saves.yaml, vars: {WHO: a}}", "parts/saves.yaml:2", "would hide"),
        ("vars: {WHO: a}\nsteps:\n- include: {file: parts/who.yaml, vars: {WHOM: b}}", "a.yaml:3", "do not use WHOM"),
        ("steps:\n- include: parts/deep0.yaml", "parts/deep15.yaml:2", "limit of 16 levels"),
        ("steps:\n- include: parts/wide0.yaml", "parts/wide", "limit of 1000 includes"),
        ("steps:\n- type: ${A}\n- save: {as: A, clipboard: true}", "a.yaml:2", "A is not set"),
        (&format!("{save}- click: {{x: '${{A}}', y: 1, buton: left}}"), "a.yaml:3", "Did you mean `button`?"),
        (&format!("{save}- include: ${{A}}"), "a.yaml:3", "no saved variable"),
        ("steps:\n- save: {as: A}", "a.yaml:2", "Say what to save"),
        ("steps:\n- repeat: {steps: [windows]}", "a.yaml:2", "endless"),
        ("steps:\n- repeat: {until: Done, steps: [windows]}", "a.yaml:2", "Give `max`"),
        ("steps:\n- repeat: {times: 1001, steps: [windows]}", "a.yaml:2", "limit of 1000"),
        ("steps:\n- repeat: {times: 999, steps: [repeat: {times: 999, steps: [windows]}]}", "a.yaml:2", "200000 steps"),
        ("steps:\n- if: {steps: [windows]}", "a.yaml:2", "Say what to expect"),
        ("steps:\n- if: {text: A}\n  steps: [windows]", "a.yaml:3", "put it inside"),
        ("steps:\n- batch: [if: {text: A, steps: [windows]}]", "a.yaml:2", "cannot be a step of a batch"),
        ("vars: {S: '[{\"tool\": \"windows\"}]'}\nsteps:\n- batch: ${S}", "a.yaml:3", "holds only text"),
        ("vars:\n  A: ${B}\n  B: ${A}\nsteps: [windows]", "a.yaml:3", "in terms of each other"),
        ("vars:\n  A: #1\nsteps: [windows]", "a.yaml:2", "has no value"),
        (&format!("vars:\n  V0: x\n{doubling}steps: [windows]"), "a.yaml:26", "over the limit"),
        ("matrix: []\nsteps: [windows]", "a.yaml:1", "at least one case"),
        ("matrix: [{A: 1}, {B: 2}]\nsteps:\n- type: ${A}", "a.yaml:3", "(in case 2 of the matrix)"),
        (&format!("matrix: {{A: &t {ten}, B: *t, C: *t, D: *t}}\nsteps: [windows]"), "a.yaml:1", "1000 cases"),
        (
            &format!("matrix: {{A: &t {ten}, B: *t, C: *t}}\nsteps:\n{}", "- windows\n".repeat(1000)),
            "a.yaml:1",
            "values",
        ),
        ("part: true\nafter: [windows]\nsteps: [windows]", "a.yaml:2", "A part has no `after`"),
        ("version: 1\nname:\u{a0}A\nsteps: [windows]", "a.yaml:2", "no-break space"),
        ("steps:\n- click\u{a0}: A", "a.yaml:2", "no-break space"),
    ] {
        workspace.write("a.yaml", source);
        let out = workspace.run(&["test", "a.yaml"]);
        let first = out.stderr.lines().next().unwrap_or_default();
        assert!(out.code == Some(2) && first.starts_with(place), "{source}\n{out:?}");
        assert_has(first, &[words]);
    }
}

#[test]
fn two_cases_may_compare_with_one_baseline_but_not_both_write_it() {
    let workspace = Workspace::new();
    let run = |step: &str, flags: &[&str]| {
        workspace.write("a.yaml", format!("matrix: {{EDITION: [Basic, Pro]}}\nsteps:\n- {step}"));
        workspace.run(&[&["test", "a.yaml"], flags].concat())
    };
    let shared = "expect: {screenshot: main.png}";
    for step in [shared, "batch: {steps: [expect: {screenshot: main.png}]}"] {
        let out = run(step, &["--update"]);
        assert_eq!((out.code, workspace.path("main.png").exists()), (Some(2), false), "{out:?}");
        assert_has(&out.stderr, &["a.yaml:3: Cases 1 and 2 of the matrix would both write the baseline main.png"]);
    }
    run(shared, &["--check"]).success();
    run(shared, &["--check", "--update", "--var", "EDITION=Pro"]).success();
    run("expect: {screenshot: '${EDITION}.png'}", &["--check", "--update"]).success();
}
