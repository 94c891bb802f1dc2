//! Variables, matrices, tags, and the flags that choose and repeat tests.

use super::{HEAD, assert_has, log, names, test};
use crate::harness::Workspace;

#[test]
fn each_variable_comes_from_the_strongest_source_and_stays_data() {
    let workspace = Workspace::new();
    let scenario = format!(
        "{HEAD}name: As ${{EDITION}}
vars: {{DIR: '${{ROOT}}\\${{EDITION}}', ROOT: 'C:', EDITION: none, BEATEN: '${{BEATEN}}+vars', N: 007, FLAG: '${{UNSET}}'}}
matrix: [{{EDITION: Basic, FLAG: matrix}}, {{EDITION: Full}}]
steps:
- {}
- include: {{file: parts/outer.yaml, vars: {{WHO: 'Ada ${{FLAG}}', EDITION: given}}}}
- launch: {{app: touch, args: '${{LIST}}', wait_for: exit}}
- pointer_move:
    x: ${{N}}
    y: 9
",
        log("${DIR} ${BEATEN} ${FROM_ENV} ${N} $${N} $5")
    );
    workspace.write("a.yaml", scenario);
    let outer = "part: true\nvars: {WHO: nobody, N: 1, OWN: default}\nsteps:\n- include: inner.yaml\n";
    workspace.write("parts/outer.yaml", outer);
    workspace.write("parts/inner.yaml", format!("part: true\nsteps:\n- {}", log("${WHO} ${EDITION} ${N} ${OWN}")));
    let (out, cases) = test(&workspace, &[".", "--var", "FLAG=a: [${N}] # =", "--var", r#"LIST=["x", "y"]"#]);

    assert_eq!((out.code, names(&cases)), (Some(0), vec!["As Basic", "As Full"]), "{out:?}");
    let lines = |edition| format!("C:\\{edition} env+vars env 007 ${{N}} $5\nAda a: [${{N}}] # = given 007 default\n");
    assert_eq!(workspace.read("log"), lines("Basic") + &lines("Full"));
    assert!(workspace.path(r#"["x", "y"]"#).exists() && !workspace.path("x").exists());
    let included = "./parts/inner.yaml:3 (included at ./parts/outer.yaml:4, included at ./a.yaml:8)";
    assert_has(cases[1]["system-out"].as_str().unwrap(), &[included, "(7, 9)"]);
    assert_has(&workspace.read("out/a-2.html"), &[included, "Matrix case: EDITION=Full"]);
    assert_has(&workspace.read("out/junit.xml"), &[r#"name="matrix" value="EDITION=Full""#]);
}

#[test]
fn a_secret_of_a_matrix_or_of_a_save_is_in_no_output() {
    let workspace = Workspace::new();
    let scenario = format!(
        "{HEAD}name: Log in with ${{KEY}}
matrix: [{{KEY: Xq7-walrus-91}}, {{KEY: Zt4-pelican-55}}]
steps:
- clipboard_set: Token is Vb8-ocelot-20
- save: {{as: TOKEN, clipboard: true, matches: 'is (.*)'}}
- expect: {{file: '${{KEY}}-${{TOKEN}}', timeout_ms: 0}}
- include: {{file: login.yaml, vars: {{PASSWORD: '${{KEY}}', CODE: '${{TOKEN}}'}}}}
"
    );
    workspace.write("a.yaml", scenario);
    let steps = "- type: {text: '${PASSWORD}', secret: true}\n- ui_action: {role: password, value: '${CODE}'}";
    workspace.write("login.yaml", format!("part: true\nsteps:\n{steps}"));
    let (out, cases) = test(&workspace, &["a.yaml"]);

    assert_eq!(names(&cases), ["Log in with [secret] [KEY=[secret]] #1", "Log in with [secret] [KEY=[secret]] #2"]);
    assert_has(&out.stdout, &["a.yaml:8: expect", "2 failed"]);
    let files = ["junit.xml", "index.html", "results.json", "a.html", "a-2.html"];
    let listing = workspace.run(&["test", "a.yaml", "--check"]).stdout;
    for text in files.map(|file| workspace.read(&format!("out/{file}"))).iter().chain([&out.stdout, &listing]) {
        assert!(
            text.contains("[secret]") && !["walrus", "pelican", "ocelot"].iter().any(|it| text.contains(it)),
            "{text}"
        );
    }
}

#[test]
fn tags_skip_repeat_and_shards_choose_the_tests() {
    let workspace = Workspace::new();
    workspace.write("a.yaml", "tags: [quick]\nmatrix: {X: [1, 2], Y: [p, q]}\nsteps: [windows]");
    workspace.write("b.yaml", "tags: slow\nvars: {A: '${UNSET}'}\nsteps:\n- type: ${UNSET}");
    workspace.write("c.yaml", "tags: [quick, odd]\nskip: needs a server\nsteps:\n- type: ${UNSET}");
    workspace.write("d.yaml", "part: true\nsteps: [windows]");
    let check = |args: &[&str]| workspace.run(&[&["test", "a.yaml", "b.yaml", "c.yaml", "--check"], args].concat());

    let first = "a.yaml: a [X=1, Y=p]\na.yaml: a [X=2, Y=p]\nc.yaml (skipped: needs a server)\n";
    assert_eq!(check(&["--tag", "quick", "--shard", "1/2"]).success(), first);
    assert_eq!(check(&["--tag=quick", "--shard=2/2"]).success(), "a.yaml: a [X=1, Y=q]\na.yaml: a [X=2, Y=q]\n");
    let twice = check(&["--tag", "none,slow", "--var", "UNSET=", "--repeat", "2", "--var", "TYPO=1"]);
    assert_eq!(twice.success(), "b.yaml: b (run 1)\nb.yaml: b (run 2)\n");
    assert_has(&twice.stderr, &["no file uses ${TYPO}"]);
    for nothing in [check(&[]), check(&["--tag", "qiuck"]), workspace.run(&["test", "d.yaml"])] {
        assert_eq!(nothing.code, Some(2), "{nothing:?}");
    }
    let (out, cases) = test(&workspace, &[".", "--tag", "odd"]);
    assert_has(out.success(), &["skipped  c (./c.yaml, needs a server)", "0 passed, 1 skipped"]);
    assert_eq!(cases[0]["skipped"], "needs a server");
}

#[test]
fn a_pass_on_a_retry_is_flaky_and_flags_beat_the_file() {
    let workspace = Workspace::new();
    let steps = "steps:\n- expect: {file: tried}\n- screenshot: screen.png\nafter:\n- launch: {app: touch, args: tried, wait_for: exit, timeout_ms: 120000}";
    workspace.write("flaky.yaml", format!("{HEAD}{steps}"));
    workspace.write("broken.yaml", format!("{HEAD}steps:\n- expect: {{file: never}}"));
    let flags =
        ["flaky.yaml", "broken.yaml", "--retries", "1", "--timeout-ms", "0", "--size", "640x400", "--jobs", "2"];
    let (out, cases) = test(&workspace, &flags);

    assert_eq!(out.code, Some(1));
    assert_has(&out.stdout, &["0 passed, 1 flaky, 1 failed", "Waited 0 ms", "out/flaky.attempt-1.html"]);
    assert!(cases[0].get("flakyFailure").is_some() && cases[0].get("failure").is_none(), "{cases:?}");
    assert!(cases[1].get("rerunFailure").is_some() && cases[1].get("failure").is_some(), "{cases:?}");
    assert_eq!(image::image_dimensions(workspace.path("screen.png")).unwrap(), (640, 400));
    assert_has(&workspace.read("out/index.html"), &["status flaky", "href=\"flaky.attempt-1.html\""]);
}

#[test]
fn only_a_reason_skips_and_a_failed_save_quotes_no_secret() {
    let workspace = Workspace::new();
    let scenario = format!(
        "{HEAD}matrix: [{{S: '0'}}, {{S: 'null'}}, {{S: later}}]
skip: ${{S}}
steps:
- clipboard_set: is Vb8-ocelot-20 is Zt4-pelican-55
- save: {{as: TOKEN, clipboard: true, matches: 'is (\\S+)', timeout_ms: 0}}
- type: {{text: '${{TOKEN}}', secret: true}}
"
    );
    workspace.write("a.yaml", scenario);
    let (out, _) = test(&workspace, &["a.yaml"]);
    assert_has(&out.stdout, &["a.yaml:7: save", "2 failed", "1 skipped"]);
    assert!(!out.stdout.contains("ocelot"), "{out:?}");
}
