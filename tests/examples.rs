//! What examples/ shows. The installer's scenario is replayed in `trace`, which builds that installer anyway.

use std::path::Path;

use crate::harness::{Output, Workspace, python_tool, repository, require};

#[test]
fn the_form_scenarios_pass() {
    require("zenity", "zenity");
    let workspace = Workspace::new();
    let files = ["examples/scenarios/form.yaml", "examples/scenarios/visitors.yaml"].map(repository);
    let out = Output::of(workspace.command(&["test", "--jobs", "2"]).args(files));
    assert!(out.code == Some(0) && out.stdout.contains("3 passed"), "{out:?}");
}

#[test]
fn the_pytest_qt_suite_passes_under_run() {
    let workspace = Workspace::new();
    let binaries = Path::new(env!("CARGO_BIN_EXE_diorama")).parent().unwrap();
    let mut command = workspace.command(&["run", "-a", "-s", "-screen 0 800x600x24", "--report", "report"]);
    command
        .arg(python_tool("python"))
        .args(["-B", "-m", "pytest", "-p", "no:cacheprovider"])
        .arg(repository("examples/pytest-qt"));
    let out = Output::of(command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap())));
    assert!(out.code == Some(0) && out.stdout.contains("3 passed"), "{out:?}");
}
