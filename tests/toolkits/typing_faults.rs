//! Typing into the apps of `scripts/typing-faults`, one fault at a time.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::display::{Platform, TestDisplay};
use crate::harness::{Output, PYTHON, Process, eventually, repository, require};

/// More distinct characters than there are keys to remap.
const PANGRAMS: &str =
    "Съешь же ещё этих мягких французских булок, да выпей чаю. The quick brown fox jumps over the lazy dog";
const LETTERS: &str = "abcdefghijklmnopqrstuvwxy";

#[derive(Clone, Copy)]
enum Kind {
    Tk,
    Gtk,
    Qt,
    Win32,
    AnsiWin32,
}

/// One of the apps, which typing_faults/apps/field.py describes.
struct Field {
    display: TestDisplay,
    window: Value,
    link: BufReader<TcpStream>,
    text: String,
}

impl Field {
    fn open(kind: Kind, platform: Platform) -> Self {
        let display = TestDisplay::open_with(platform, json!({"opengl": false}));
        let source = |name: &str| repository("typing_faults/apps").join(name).to_str().unwrap().to_owned();
        let (app, mut args) = match kind {
            Kind::Tk => (PYTHON, vec![source("field_tk.py")]),
            Kind::Gtk => (PYTHON, vec![source("field_gtk.py"), "3".to_owned()]),
            Kind::Qt => (PYTHON, vec![source("field_qt.py")]),
            Kind::Win32 | Kind::AnsiWin32 => {
                require("wine", "wine");
                let program = display.workspace.path("field.exe").to_str().unwrap().to_owned();
                let flags = ["-mwindows", "-o", &program, &source("field.c"), "-lws2_32"];
                Output::of(Command::new("x86_64-w64-mingw32-gcc").args(flags)).success();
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
    fn tell(&mut self, command: &str) -> &str {
        self.link.get_mut().write_all(format!("{}\n", command.replace(' ', "\t")).as_bytes()).ok();
        for line in (&mut self.link).lines().map_while(Result::ok).take_while(|line| line != "ready") {
            self.text = line.strip_prefix("text\t").unwrap().to_owned();
        }
        &self.text
    }

    fn open_dialog(&mut self, action: &str) {
        self.tell(&format!("do {action} 0"));
        self.display.call("wait_for_window", json!({"pattern": "Dialog"}));
    }

    fn reset(&mut self) {
        self.tell("reset");
        eventually("the dialog to close", || (self.display.windows().len() == 1).then_some(()));
    }

    fn arguments(&self, text: &str) -> Value {
        json!({"text": text, "window": self.window["id"], "settle_ms": 0})
    }

    #[track_caller]
    fn assert_exact(&mut self, text: &str) {
        self.display.call("type", self.arguments(text));
        assert_eq!(self.tell("report"), text.replace('\n', "¶"));
    }

    #[track_caller]
    fn assert_fails_honestly(&mut self, arguments: Value) {
        let reply = self.display.finish(self.display.begin("type", arguments.clone())).json;
        let typed = reply["error"]["typed"].as_u64().unwrap_or_else(|| panic!("it did not fail: {reply}"));
        let claimed: String = arguments["text"].as_str().unwrap().chars().take(typed as usize).collect();
        let received = self.tell("report");
        assert!(received.starts_with(&claimed), "the field has {received:?}: {reply}");
    }
}

macro_rules! in_every_field {
    ($check:ident) => {
        cases!($check:
            tk(Kind::Tk, Platform::X11),
            gtk_wayland(Kind::Gtk, Platform::Wayland),
            gtk_x11(Kind::Gtk, Platform::X11),
            qt_wayland(Kind::Qt, Platform::Wayland),
            qt_x11(Kind::Qt, Platform::NewX11),
            win32(Kind::Win32, Platform::X11),
        );
    };
}

fn typing_is_exact_or_fails(kind: Kind, platform: Platform) {
    let mut field = Field::open(kind, platform);
    for stall in ["sleep", "naps"] {
        field.tell(&format!("arm {stall} 200 3"));
        field.assert_exact(PANGRAMS);
        field.reset();
    }

    field.open_dialog("dialog");
    field.assert_exact(LETTERS);
    field.reset();
    field.open_dialog("modal");
    field.assert_fails_honestly(field.arguments(LETTERS));
    let unseen = field.display.finish(field.display.begin("type", field.arguments("\n")));
    assert!(unseen.is_error || unseen.json["confirmed"] == false, "{}", unseen.json);
    field.reset();

    // The dialog is what the Return is for.
    field.tell("arm modal 0 3");
    field.assert_exact("ok\n");
    field.reset();
    field.tell("arm modal 0 10");
    field.assert_fails_honestly(json!({"text": format!("{}\n", LETTERS.repeat(8))}));
    field.reset();

    field.tell("arm abort 0 3");
    field.assert_fails_honestly(field.arguments(LETTERS));
}
in_every_field!(typing_is_exact_or_fails);

#[test]
fn the_last_key_may_open_or_close_a_window_but_not_crash_its_app() {
    let mut field = Field::open(Kind::Gtk, Platform::Wayland);
    field.tell("arm modal 0 4");
    field.assert_exact("1234");
    field.reset();
    field.tell("arm close 0 4");
    field.assert_exact("1234");
    field.reset();
    field.tell("arm abort 0 4");
    field.assert_fails_honestly(json!({"text": "123\n"}));
}

#[test]
fn text_follows_a_return_into_the_dialog_that_it_opens() {
    let mut field = Field::open(Kind::Gtk, Platform::X11);
    field.tell("arm modal 0 2");
    field.display.call("type", json!({"text": "a\nin the dialog"}));
    assert_eq!(field.tell("report"), "a¶");
    field.display.call("expect", json!({"window": "Dialog", "role": "textbox", "value": "in the dialog"}));
}

#[test]
fn characters_that_an_ansi_control_would_lose_are_refused() {
    let mut field = Field::open(Kind::AnsiWin32, Platform::X11);
    let error = field.display.fail_saying("type", field.arguments("é日本Ж"), "invalid_argument", "paste");
    assert_eq!(error["typed"], 0);
    field.assert_exact("Zoë");
}

fn a_layout_that_an_app_sets_does_not_change_what_is_typed(platform: Platform) {
    require("setxkbmap", "x11-xkb-utils");
    let mut field = Field::open(Kind::Tk, platform);
    field.tell("layout fr");
    field.assert_exact("quiz 2024 a.m");
    field.tell("layout de");
    field.display.call("key", json!({"combo": "z"}));
    assert_eq!(field.tell("report"), "quiz 2024 a.mz");

    field.reset();
    field.tell("arm french 0 3");
    field.assert_fails_honestly(field.arguments(&"quiz".repeat(20)));
    field.reset();
    field.assert_exact("quiz");
}
on_both_xwaylands!(a_layout_that_an_app_sets_does_not_change_what_is_typed);

fn a_paste_that_timed_out_never_inserts_the_earlier_clipboard(kind: Kind, platform: Platform) {
    let mut field = Field::open(kind, platform);
    field.display.call("clipboard_set", json!({"text": "OLD"}));
    field.tell("stop_at_key");
    field.display.fail("type", json!({"text": "new", "method": "paste", "timeout_ms": 500}), "unresponsive");
    assert_eq!(field.display.call("clipboard_get", json!({}))["text"], "OLD");
    Process::of(&field.window).signal(Signal::SIGCONT);
    field.assert_exact("end");
}
cases!(a_paste_that_timed_out_never_inserts_the_earlier_clipboard:
    tk(Kind::Tk, Platform::X11),
    gtk(Kind::Gtk, Platform::Wayland),
);
