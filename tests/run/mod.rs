//! `diorama run` and `diorama xvfb`.

mod command;
mod links;
mod machine;
mod snap;
mod terminal;
mod xvfb;

use std::process::Command;

use crate::harness::Workspace;

/// `diorama run FLAGS sh -c SCRIPT`, where the script has the binary as `$0`.
fn run(workspace: &Workspace, flags: &[&str], script: &str) -> Command {
    let mut command = workspace.command(&["run", "--no-opengl"]);
    command.args(flags).args(["sh", "-c", script, env!("CARGO_BIN_EXE_diorama")]);
    command
}
