//! Xwayland starts when it is needed and requires the cookie, and its faults never hang a call.

use std::process::Command;

use nix::sys::signal::Signal;
use serde_json::json;

use super::display::{Platform, TestDisplay, Toolkit};
use crate::harness::{Output, Process, eventually};

/// It is not known by its name, since the newer one is started through a loader.
fn xwaylands(display: &TestDisplay) -> Vec<Process> {
    Process::below(display.pid()).into_iter().filter(|process| process.has_argument("-wm")).collect()
}

fn xwayland(display: &TestDisplay) -> Process {
    xwaylands(display).pop().unwrap()
}

#[test]
fn xwayland_starts_for_its_first_client_and_not_before() {
    let display = TestDisplay::open_with(Platform::Wayland, json!({"rootful": false}));
    display.testbed(Toolkit::Gtk3);
    display.call("ui_tree", json!({}));
    display.call("clipboard_set", json!({"text": "earlier"}));
    // Another display looks at this one's number while it searches for a free one.
    display.call("display_open", json!({"id": "other", "rootful": false}));
    display.call("display_close", json!({"id": "other"}));
    assert_eq!(xwaylands(&display).len(), 0);

    let paste = json!({"app": "sh", "args": ["-c", "xclip -out -selection clipboard"], "wait_for": "exit"});
    assert_eq!(display.call("launch", paste)["output"], "earlier");
    assert_eq!(xwaylands(&display).len(), 1);
}

fn a_killed_xwayland_is_replaced_and_wayland_apps_go_on(platform: Platform) {
    let display = TestDisplay::open(platform);
    let survivor = display.terminal("survivor", Platform::Wayland);
    display.terminal("victim", platform);
    display.call("clipboard_set", json!({"text": "kept"}));
    xwayland(&display).signal(Signal::SIGKILL);

    display.call("wait_for_window", json!({"pattern": "victim", "gone": true}));
    display.call("type", json!({"text": "still hére"}));
    survivor.assert_text("still hére");
    let successor = display.terminal("successor", platform);
    display.call("type", json!({"text": "back agaín"}));
    successor.assert_text("back agaín");
    let paste = json!({"app": "xclip", "args": ["-out", "-selection", "clipboard"], "wait_for": "exit"});
    assert_eq!(display.call("launch", paste)["output"], "kept");
}
on_both_xwaylands!(a_killed_xwayland_is_replaced_and_wayland_apps_go_on);

fn a_stopped_xwayland_hangs_nothing_and_ends_with_its_display(platform: Platform) {
    let display = TestDisplay::open(platform);
    let wayland = display.terminal("wayland", Platform::Wayland);
    display.terminal("x11", platform);
    let xwayland = xwayland(&display);
    xwayland.signal(Signal::SIGSTOP);

    display.fail_saying("type", json!({"text": "lost"}), "unresponsive", "Xwayland");
    display.call("type", json!({"window": wayland.id(), "text": "still hére"}));
    wayland.assert_text("still hére");

    display.call("display_close", json!({}));
    eventually("the end of Xwayland", || xwayland.is_reaped().then_some(()));
}
on_both_xwaylands!(a_stopped_xwayland_hangs_nothing_and_ends_with_its_display);

fn only_the_cookie_opens_the_display(platform: Platform) {
    let display = TestDisplay::open(platform);
    display.call("clipboard_set", json!({"text": "secret"}));
    let env = |name: &str| display.opened["env"][name].as_str().unwrap();
    let paste = |cookie_file: &str| {
        let mut xclip = Command::new("xclip");
        xclip.args(["-out", "-selection", "clipboard"]).env("DISPLAY", env("DISPLAY")).env("XAUTHORITY", cookie_file);
        Output::of(&mut xclip)
    };
    assert_eq!(paste(env("XAUTHORITY")).stdout, "secret");
    assert!(paste("/dev/null").stderr.contains("Can't open display"));

    let abstract_name = format!("@/tmp/.X11-unix/X{}", env("DISPLAY").trim_start_matches(':'));
    assert!(!std::fs::read_to_string("/proc/net/unix").unwrap().lines().any(|line| line.ends_with(&abstract_name)));
}
on_both_xwaylands!(only_the_cookie_opens_the_display);

/// Our first keymap is withheld from Xwayland, which is right only while its own is the same.
fn xwayland_keeps_its_us_keymap_until_ours_changes(platform: Platform) {
    let display = TestDisplay::open(platform);
    let terminal = display.terminal("first", platform);
    let output = |app: &str, args: &[&str]| {
        display.call("launch", json!({"app": app, "args": args, "wait_for": "exit"}))["output"].to_string()
    };
    let symbols = || output("sh", &["-c", "xkbcomp -w 0 -xkb $DISPLAY - | grep ^xkb_symbols"]);
    let printable: String = (' '..='~').collect();
    display.call("type", json!({"text": printable}));
    terminal.assert_text(&printable);
    assert!(symbols().contains("pc+us+inet(evdev)"), "{}", symbols());

    display.call("type", json!({"text": "é"}));
    terminal.assert_text(&format!("{printable}é"));
    assert!(!symbols().contains("pc+us+inet(evdev)"), "{}", symbols());
}
on_both_xwaylands!(xwayland_keeps_its_us_keymap_until_ours_changes);

#[test]
fn an_xwayland_that_starts_after_the_keymap_has_changed_gets_that_keymap() {
    let display = TestDisplay::open_with(Platform::Wayland, json!({"rootful": false}));
    let earlier = display.terminal("earlier", Platform::Wayland);
    display.call("type", json!({"text": "жук"}));
    earlier.assert_text("жук");
    assert_eq!(xwaylands(&display).len(), 0);

    let later = display.terminal("later", Platform::X11);
    display.call("type", json!({"text": "жук"}));
    later.assert_text("жук");
}
