//! A folder of the test's own, with a home and a set of displays that nothing else shares.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace(TempDir);

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// What the command printed, which must have succeeded.
    #[track_caller]
    pub fn success(&self) -> &str {
        assert_eq!(self.code, Some(0), "{self:?}");
        &self.stdout
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.success()).unwrap()
    }
}

impl Workspace {
    pub fn new() -> Self {
        let workspace = Self(tempfile::Builder::new().prefix("e2e-").tempdir().unwrap());
        std::fs::create_dir(workspace.path("home")).unwrap();
        workspace
    }

    /// The working folder of every command.
    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn script(&self, name: &str, body: &str) {
        let draft = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&draft, format!("#!/bin/sh\n{body}\n")).unwrap();
        self.place_program(draft.path(), name);
    }

    /// Another process makes the copy: a file cannot be run while another test's fork has it open for writing.
    pub(super) fn place_program(&self, program: &Path, name: &str) {
        Output::of(Command::new("install").arg("-D").arg(program).arg(self.path(name))).success();
    }

    /// Empty if the file is not there yet.
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    /// The binary, with as little of an environment as MCP clients give it.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_diorama"));
        command.args(args).current_dir(self.root()).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.path("home"));
        command.env("DIORAMA_CONTROL_DIR", self.path("control"));
        command.envs(std::env::var_os("DIORAMA_LOG").map(|level| ("DIORAMA_LOG", level)));
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        Output::of(&mut self.command(args))
    }
}

impl Drop for Workspace {
    /// The background supervisor would outlive a test that failed.
    fn drop(&mut self) {
        if self.path("control/background").exists() {
            self.run(&["close", "--all"]);
        }
    }
}
