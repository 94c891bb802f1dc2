//! The apps of `scripts/typing-faults`, each a text field that commits faults on demand.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use super::display::{Platform, TestDisplay};
use crate::harness::{PYTHON, eventually, repository};

/// More distinct characters than there are keys to remap.
pub const PANGRAMS: &str =
    "Съешь же ещё этих мягких французских булок, да выпей чаю. The quick brown fox jumps over the lazy dog";
pub const LETTERS: &str = "abcdefghijklmnopqrstuvwxy";

#[derive(Clone, Copy)]
pub enum Kind {
    Tk,
    Gtk,
    Gtk4,
    Qt,
    QtWithoutTree,
    /// With its argument.
    Xlib(&'static str),
    Win32,
    AnsiWin32,
}

/// One of the apps, which typing_faults/apps/field.py describes.
pub struct Field {
    pub display: TestDisplay,
    pub window: Value,
    link: BufReader<TcpStream>,
    text: String,
}

impl Field {
    pub fn open(kind: Kind, platform: Platform) -> Self {
        let display = TestDisplay::open(platform);
        let source = |name: &str| repository("typing_faults/apps").join(name).to_str().unwrap().to_owned();
        let (app, mut args) = match kind {
            Kind::Tk => (PYTHON, vec![source("field_tk.py")]),
            Kind::Gtk => (PYTHON, vec![source("field_gtk.py"), "3".to_owned()]),
            Kind::Gtk4 => (PYTHON, vec![source("field_gtk.py"), "4".to_owned()]),
            Kind::Xlib(mode) => (PYTHON, vec![source("field_xlib.py"), mode.to_owned()]),
            Kind::Qt => (PYTHON, vec![source("field_qt.py")]),
            Kind::QtWithoutTree => (PYTHON, vec![source("field_qt.py"), "unlisted".to_owned()]),
            Kind::Win32 | Kind::AnsiWin32 => {
                let source = include_str!("../../typing_faults/apps/field.c");
                let program = display.workspace.build_windows_program("field", source, &["-mwindows", "-lws2_32"]);
                let program = program.to_str().unwrap().to_owned();
                ("wine", vec![program, if matches!(kind, Kind::Win32) { "wide" } else { "ansi" }.to_owned()])
            }
        };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        args.push(listener.local_addr().unwrap().port().to_string());
        let env = json!({"PYTHONPATH": repository("forms/renderers")});
        display.call("launch", json!({"app": app, "args": args, "shell": platform.shell(), "env": env}));
        let window = display.call("wait_for_window", json!({"pattern": "Field"}))["window"].take();
        Self { display, window, link: BufReader::new(listener.accept().unwrap().0), text: String::new() }
    }

    /// Returns the field's text once the app has answered, or has ended.
    pub fn tell(&mut self, command: &str) -> &str {
        self.link.get_mut().write_all(format!("{}\n", command.replace(' ', "\t")).as_bytes()).ok();
        for line in (&mut self.link).lines().map_while(Result::ok).take_while(|line| line != "ready") {
            self.text = line.strip_prefix("text\t").unwrap().to_owned();
        }
        &self.text
    }

    pub fn open_dialog(&mut self, action: &str) {
        self.tell(&format!("do {action} 0"));
        self.display.call("wait_for_window", json!({"pattern": "Dialog"}));
    }

    pub fn reset(&mut self) {
        self.tell("reset");
        eventually("the dialog to close", || (self.display.windows().len() == 1).then_some(()));
    }

    pub fn arguments(&self, text: &str) -> Value {
        json!({"text": text, "window": self.window["id"], "settle_ms": 0})
    }

    #[track_caller]
    pub fn assert_exact(&mut self, text: &str) {
        self.display.call("type", self.arguments(text));
        assert_eq!(self.tell("report"), text.replace('\n', "¶"));
    }

    #[track_caller]
    pub fn assert_fails_honestly(&mut self, arguments: Value) -> Value {
        let reply = self.display.finish(self.display.begin("type", arguments.clone())).json;
        let typed = reply["error"]["typed"].as_u64().unwrap_or_else(|| panic!("it did not fail: {reply}"));
        let claimed: String = arguments["text"].as_str().unwrap().chars().take(typed as usize).collect();
        let received = self.tell("report");
        assert!(received.starts_with(&claimed), "the field has {received:?}: {reply}");
        reply
    }
}
