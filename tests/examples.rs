//! What examples/ shows. The installer's scenario is replayed in `trace`, which builds that installer anyway.

use std::path::Path;

use crate::harness::{Ran, Workspace, python_tool, repository, require};

#[test]
fn the_form_scenario_passes() {
    require("zenity", "zenity");
    let workspace = Workspace::new();
    let ran = Ran::of(workspace.command(&["test"]).arg(repository("examples/scenarios/form.yaml")));
    assert!(ran.code == Some(0) && ran.stdout.contains("1 passed"), "{ran:?}");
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
    let ran = Ran::of(command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap())));
    assert!(ran.code == Some(0) && ran.stdout.contains("3 passed"), "{ran:?}");
}
