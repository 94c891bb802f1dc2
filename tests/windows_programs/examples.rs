//! The scenarios of examples/installers and examples/editor, as they are.

use std::path::Path;
use std::process::Command;

use crate::harness::{Output, Workspace, repository, require};
use crate::tool;

#[derive(Clone, Copy)]
pub enum Example {
    Inno,
    Msi,
    Editor,
}

impl Example {
    pub fn scenario(self) -> &'static str {
        match self {
            Self::Inno => "inno.yaml",
            Self::Msi => "msi.yaml",
            Self::Editor => "editor.yaml",
        }
    }

    /// A workspace with the example's files in it.
    pub fn copy(self) -> Workspace {
        let workspace = Workspace::new();
        let folder = repository(if matches!(self, Self::Editor) { "examples/editor" } else { "examples/installers" });
        let sources = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|it| !it.ends_with("build"));
        Output::of(Command::new("cp").arg("-r").args(sources).arg(workspace.root())).success();
        workspace
    }

    /// Builds what the scenario needs, and runs it.
    pub fn run(self, workspace: &Workspace) -> Output {
        match self {
            Self::Inno => build(workspace, &["inno", tool("inno/ISCC.exe").to_str().unwrap()]),
            Self::Msi => {
                require("wixl", "wixl");
                require("msibuild", "msitools");
                build(workspace, &["msi"]);
            }
            Self::Editor => {}
        }
        workspace.run(&["test", self.scenario()])
    }
}

fn build(workspace: &Workspace, args: &[&str]) {
    require("wine", "wine");
    let binaries = Path::new(env!("CARGO_BIN_EXE_diorama")).parent().unwrap();
    let mut command = Command::new("bash");
    command.arg(workspace.path("build.sh")).args(args).env("DIORAMA_CONTROL_DIR", workspace.path("control"));
    Output::of(command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))).success();
}

#[track_caller]
fn passes(example: Example) {
    assert!(example.run(&example.copy()).success().contains("1 passed"));
}

#[test]
fn inno_setup_installs_runs_upgrades_and_uninstalls() {
    passes(Example::Inno);
}

#[test]
fn an_msi_installs_runs_upgrades_and_uninstalls() {
    passes(Example::Msi);
}

#[test]
fn the_editor_saves_and_quits() {
    passes(Example::Editor);
}
