//! The programs that several topics drive.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use super::{Output, Server, Workspace, repository, require};

/// The system's Python, which has the GTK and Qt bindings.
pub const PYTHON: &str = "/usr/bin/python3";

/// A program of tests/requirements.txt.
pub fn python_tool(name: &str) -> PathBuf {
    PathBuf::from(Output::of(&mut Command::new(repository("scripts/python-tools"))).success().trim()).join(name)
}

impl Workspace {
    /// Builds tests/apps/wizard.nsi as `setup.exe`. `defines` are such as `TARGET=x86-unicode`.
    pub fn build_wizard(&self, defines: &[&str]) -> PathBuf {
        require("makensis", "nsis");
        require("wine", "wine");
        let setup = self.path("setup.exe");
        let mut command = Command::new("makensis");
        command.arg(format!("-DOUT={}", setup.display())).args(defines.iter().map(|define| format!("-D{define}")));
        Output::of(command.arg(repository("tests/apps/wizard.nsi"))).success();
        setup
    }
}

impl Server {
    /// Opens a display with tests/apps/labels.py in it, and returns its window.
    pub fn open_labels(&self, rows: &[&str]) -> Value {
        let script = repository("tests/apps/labels.py");
        let args: Vec<_> = [script.to_str().unwrap()].into_iter().chain(rows.iter().copied()).collect();
        self.call("display_open", json!({"app": PYTHON, "args": args, "shell": "wayland"}));
        self.call("wait_for_window", json!({"pattern": "Labels"}))["window"].take()
    }

    /// Drives the wizard, which is the first app, to its end by labels alone.
    #[track_caller]
    pub fn complete_wizard(&self) {
        let click = |labels: &[&str]| labels.iter().for_each(|label| drop(self.call("click", json!({"text": label}))));
        click(&["Next", "I accept the terms", "Next", "Next", "Install", "Yes"]);
        self.call("wait", json!({"text": "Installation Complete"}));
        click(&["Next", "Finish"]);
        assert_eq!(self.call("wait", json!({"exit": "a1"}))["app"]["exit_code"], 0);
    }

    /// The lines that the first app has printed, once one of them matches `last`.
    #[track_caller]
    pub fn printed_up_to(&self, last: &str) -> Vec<String> {
        self.call("wait", json!({"output": last}));
        let apps = self.call("apps", json!({"tail": 1000}));
        let lines = apps["apps"][0]["output"].as_str().unwrap().lines();
        // GTK's warning of a missing icon has a second line.
        let is_warning = |line: &str| line.contains("WARNING") || line.contains("pixbuf loaders");
        lines.filter(|line| !line.is_empty() && !is_warning(line)).map(str::to_owned).collect()
    }
}
