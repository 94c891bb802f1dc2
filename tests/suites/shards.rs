//! `diorama merge`.

use serde_json::{Value, json};

use super::{HEAD, assert_has, names};
use crate::harness::{Output, Workspace};
use crate::scenarios::junit;

/// One of two shards of another program's suite, with one test each.
fn write_shard(workspace: &Workspace, folder: &str, shard: u32, changes: Value) {
    let test = json!({
        "number": shard, "name": format!("test_{shard}"), "file": "test_app.py", "status": "passed", "duration_ms": 5,
        "line": null, "report": "a #1/report.html",
    });
    let mut results = json!({
        "version": 1, "suite": "pytest", "fingerprint": "f", "shard": shard, "shards": 2, "total": 2, "duration_ms": 9,
        "tests": [test],
    });
    for (pointer, value) in changes.as_object().unwrap() {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        results.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    workspace.write(&format!("{folder}/results.json"), results.to_string());
    workspace.write(&format!("{folder}/a #1/report.html"), format!("report {shard}"));
}

#[test]
fn the_shards_of_two_suites_merge_into_one_report() {
    let workspace = Workspace::new();
    let scenario =
        format!("{HEAD}matrix: {{FILE: [a.yaml, never, .]}}\nsteps:\n- expect: {{file: '${{FILE}}', timeout_ms: 0}}");
    workspace.write("a.yaml", &scenario);
    let shard = |shard, folder| workspace.run(&["test", "a.yaml", "--shard", shard, "--report", folder]).code;
    assert_eq!([shard("1/2", "all/one"), shard("2/2", "all/two")], [Some(0), Some(1)]);
    write_shard(&workspace, "all/one/pytest", 1, json!({}));
    write_shard(&workspace, "all/two/pytest", 2, json!({}));
    let merge = || workspace.run(&["merge", "all", "--report", "all/merged", "--junit", "junit.xml"]);

    let out = merge();
    assert_eq!(out.code, Some(1), "{out:?}");
    assert_has(&out.stdout, &["a.yaml:5: expect: ", "Test: a [FILE=never]", "4 passed, 1 failed"]);
    let cases = junit(&workspace.path("junit.xml"));
    let expected = ["test_1", "test_2", "a [FILE=a.yaml]", "a [FILE=never]", "a [FILE=.]"];
    assert_eq!((names(cases.as_array().unwrap()), &cases[3]["line"]), (expected.to_vec(), &json!("5")));
    let links = ["href=\"2-scenarios-2/a-2.html\"", "href=\"1-pytest-2/a%20%231/report.html\""];
    assert_has(&workspace.read("all/merged/index.html"), &links);
    assert_has(&workspace.read("all/merged/2-scenarios-2/a-2.html"), &["FILE=never"]);
    assert_eq!(workspace.read("all/merged/1-pytest-2/a #1/report.html"), "report 2");

    workspace.write("a.yaml", scenario + "\n- windows");
    shard("2/2", "all/two");
    assert_has(&merge().stderr, &["all/two is from another suite than all/one"]);
    workspace.write("a.yaml", "steps: [clik]");
    shard("2/2", "all/two");
    assert_has(&merge().stderr, &["its run did not finish", "Shard 2/2 of \"scenarios\" is missing"]);
}

#[test]
fn results_that_do_not_add_up_never_pass() {
    let workspace = Workspace::new();
    write_shard(&workspace, "one", 1, json!({}));
    workspace.write("private", "not for the report");
    let both = ["one", "two"].as_slice();
    for (args, changes, code, words) in [
        (both, json!({}), 0, "2 passed"),
        (both, json!({"/tests/0/status": "flaky"}), 0, "1 passed, 1 flaky"),
        (both, json!({"/interrupted": true}), 1, "The run in two was interrupted"),
        (&["one"], json!({}), 2, "Shard 2/2 of \"pytest\" is missing"),
        (&["one", "two", "home"], json!({}), 2, "home has no results.json"),
        (&["one", "two", "one"], json!({}), 2, "Shard 1/2 of \"pytest\" is there twice"),
        (&["one", "two", "--suite", "scenarios"], json!({}), 2, "Every shard of \"scenarios\" is missing"),
        (both, json!({"/fingerprint": "g"}), 2, "from another suite"),
        (both, json!({"/shards": 3}), 2, "into 3 shards"),
        (both, json!({"/tests": []}), 2, "1 of the 2 tests"),
        (both, json!({"/tests/0/number": 1}), 2, "Test 1 of \"pytest\""),
        (both, json!({"/tests/0/status": "fine"}), 2, "Cannot read two/results.json"),
        (both, json!({"/version": 2}), 2, "reads version 1"),
        (both, json!({"/tests/0/report": "../private"}), 2, "not an ordinary file inside"),
    ] {
        write_shard(&workspace, "two", 2, changes);
        let out = workspace.run(&[&["merge", "--report", "out", "--junit", "junit.xml"], args].concat());
        assert_eq!(out.code, Some(code), "{out:?}");
        assert_has(&out.stdout, &[words]);
        assert_eq!(workspace.read("junit.xml").contains("<error"), code != 0, "{words}");
    }
}

#[test]
fn shards_must_agree_on_their_variables_but_secrets_leave_no_trace() {
    let workspace = Workspace::new();
    let steps = "steps:\n- clipboard_set: ${EDITION}\n- type: {text: '${PASSWORD}', secret: true}";
    workspace.write("a.yaml", format!("vars: {{PASSWORD: 'x-${{PIN}}'}}\n{steps}"));
    // The second of two shards has no test to run, and the fingerprint of the whole suite.
    let fingerprint = |variables: [&str; 3]| {
        let mut command = workspace.command(&["test", "a.yaml", "--shard", "2/2", "--report", "out"]);
        Output::of(command.args(variables.map(|it| format!("--var={it}")))).success();
        serde_json::from_str::<Value>(&workspace.read("out/results.json")).unwrap()["fingerprint"].take()
    };
    let first = fingerprint(["EDITION=Basic", "PIN=1234", "UNUSED=a"]);
    assert_ne!(fingerprint(["EDITION=Pro", "PIN=1234", "UNUSED=a"]), first);
    assert_eq!(fingerprint(["EDITION=Basic", "PIN=9876", "UNUSED=b"]), first);
}
