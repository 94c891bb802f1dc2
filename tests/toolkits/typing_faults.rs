//! Typing into the apps of `scripts/typing-faults`, one fault at a time.

use nix::sys::signal::Signal;
use serde_json::json;

use super::display::Platform;
use super::field::{Field, Kind, LETTERS, PANGRAMS};
use crate::harness::{Process, eventually, require};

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

#[test]
fn a_dead_key_of_another_layout_does_not_reach_into_the_next_text() {
    require("setxkbmap", "x11-xkb-utils");
    let mut field = Field::open(Kind::Gtk4, Platform::X11);
    // The key of the bracket is the French circumflex.
    field.tell("arm french 0 1");
    field.assert_fails_honestly(field.arguments("xxxxxxxx[x"));
    let before = field.tell("report").to_owned();
    field.display.call("type", field.arguments("east"));
    assert_eq!(field.tell("report"), before + "east");
}

#[test]
fn a_final_return_does_not_go_to_a_dialog_that_the_app_is_about_to_open() {
    let mut field = Field::open(Kind::Xlib("pings"), Platform::X11);
    field.tell("arm busy 20 2");
    let reply = field.display.call("type", field.arguments("ok\n"));
    assert!(field.tell("report") == "ok¶" || reply["confirmed"] == false, "{reply}");
}

#[test]
fn a_dialog_that_opens_before_the_app_reads_a_final_return_is_not_its_effect() {
    let mut field = Field::open(Kind::Xlib("stamps"), Platform::X11);
    field.tell("arm ahead 0 2");
    assert_eq!(field.assert_fails_honestly(field.arguments("ok\n"))["error"]["typed"], 2);
    field.reset();
    field.tell("arm modal 0 3");
    field.assert_exact("ok\n");
}

fn a_paste_that_timed_out_never_inserts_the_earlier_clipboard(kind: Kind, platform: Platform) {
    let mut field = Field::open(kind, platform);
    field.display.call("clipboard_set", json!({"text": "OLD"}));
    field.tell("stop_at_key");
    field.display.fail("type", json!({"text": "new", "method": "paste", "timeout_ms": 500}), "unresponsive");
    assert_eq!(field.display.call("clipboard_get", json!({}))["text"], "OLD");
    // The app stops itself when it gets to the key, which may be after the timeout.
    eventually("the app to stop", || Process::of(&field.window).is_stopped.then_some(()));
    Process::of(&field.window).signal(Signal::SIGCONT);
    field.assert_exact("end");
}
cases!(a_paste_that_timed_out_never_inserts_the_earlier_clipboard:
    tk(Kind::Tk, Platform::X11),
    gtk(Kind::Gtk, Platform::Wayland),
);
