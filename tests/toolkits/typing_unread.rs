//! A key keeps its symbol until the apps that got it have proved that they have read it.

use nix::sys::signal::Signal;
use serde_json::json;

use super::display::Platform;
use super::field::{Field, Kind, PANGRAMS};
use crate::harness::Process;

fn ideographs(count: u32) -> String {
    (0..count).filter_map(|index| char::from_u32(0x4e00 + index)).collect()
}

#[test]
fn an_app_that_is_never_idle_gets_text_until_no_key_is_free_and_ascii_after_that() {
    let mut field = Field::open(Kind::Xlib("polls"), Platform::X11);
    field.assert_exact(PANGRAMS);
    field.reset();
    let mut arguments = field.arguments(&ideographs(250));
    arguments["timeout_ms"] = 1000.into();
    let reply = field.assert_fails_honestly(arguments);
    assert!(reply.to_string().contains("No key is free"), "{reply}");
    field.reset();
    field.assert_exact(&String::from_iter(' '..='~'));
}

#[test]
fn a_long_handler_in_an_app_with_no_ping_does_not_change_its_text() {
    let mut field = Field::open(Kind::Xlib("waits"), Platform::X11);
    // Longer than it takes to be taken for an app that is never idle, and to wait for such an app's proof.
    field.tell("arm naps 7000 3");
    field.assert_exact(&ideographs(100));
}

#[test]
fn a_hung_app_keeps_its_keys_and_others_get_their_text() {
    let mut field = Field::open(Kind::Xlib("pings"), Platform::X11);
    // It has proved that it read these, so they hold no key.
    field.assert_exact(&ideographs(47));
    Process::of(&field.window).signal(Signal::SIGSTOP);
    field.display.call("key", json!({"combo": ideographs(1), "hold_ms": 0, "settle_ms": 0}));

    let terminal = field.display.terminal("terminal", Platform::X11);
    field.display.call("type", json!({"text": PANGRAMS, "window": terminal.id()}));
    terminal.assert_text(PANGRAMS);
    Process::of(&field.window).signal(Signal::SIGCONT);
    assert_eq!(field.tell("report"), ideographs(47) + &ideographs(1));
}
