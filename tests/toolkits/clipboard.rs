//! The clipboard and the primary selection, between the caller, Wayland apps and X11 apps.

use serde_json::json;

use super::display::{Platform, TEXT, TestDisplay};
use crate::harness::{eventually, require};

fn start(display: &TestDisplay, script: &str) {
    display.call("launch", json!({"app": "sh", "args": ["-c", script]}));
}

/// Runs a command that prints a selection until it prints `expected`: its owner may still be starting.
#[track_caller]
fn assert_pastes(display: &TestDisplay, command: &str, expected: &[u8]) {
    let script = format!("{command} > pasted");
    eventually(command, || {
        display.call("launch", json!({"app": "sh", "args": ["-c", script], "wait_for": "exit"}));
        (std::fs::read(display.workspace.path("pasted")).unwrap() == expected).then_some(())
    });
}

fn every_side_reads_what_any_side_copied(platform: Platform) {
    require("xclip", "xclip");
    require("wl-copy", "wl-clipboard");
    let display = TestDisplay::open(platform);
    // Over a megabyte, which X11 apps send in pieces.
    let long = |side: &str| format!("{side}: Grüße 日本語 😀\n").repeat(40_000);
    for (selection, flag) in [("clipboard", ""), ("primary", "--primary")] {
        let get = || display.call("clipboard_get", json!({"selection": selection}))["text"].take();
        let pastes = [format!("wl-paste --no-newline {flag}"), format!("xclip -out -selection {selection}")];
        assert_eq!(get(), "");

        display.call("clipboard_set", json!({"selection": selection, "text": long("caller")}));
        pastes.iter().for_each(|paste| assert_pastes(&display, paste, long("caller").as_bytes()));
        for copy in [format!("xclip -in -selection {selection}"), format!("wl-copy {flag}")] {
            display.workspace.write("copied", long(&copy));
            start(&display, &format!("{copy} < copied"));
            pastes.iter().for_each(|paste| assert_pastes(&display, paste, long(&copy).as_bytes()));
            assert!(get() == long(&copy).as_str(), "the caller misread what {copy} copied");
        }
    }
}
on_both_xwaylands!(every_side_reads_what_any_side_copied);

fn an_image_crosses_between_the_shells(platform: Platform) {
    let display = TestDisplay::open(platform);
    let copies = ["xclip -in -selection clipboard -target image/png", "wl-copy --type image/png"];
    let pastes = ["wl-paste --type image/png", "xclip -out -selection clipboard -target image/png"];
    for (copy, paste) in copies.into_iter().zip(pastes) {
        let bytes: Vec<u8> = (0..=255).chain(copy.bytes()).collect();
        display.workspace.write("copied", &bytes);
        start(&display, &format!("{copy} < copied"));
        assert_pastes(&display, paste, &bytes);
        assert_eq!(display.call("clipboard_get", json!({}))["text"], "");
    }
}
on_both_xwaylands!(an_image_crosses_between_the_shells);

fn apps_copy_and_paste_across_the_shells(platform: Platform) {
    let display = TestDisplay::open(platform);
    let wayland = display.script("wayland", Platform::Wayland, "testbed_gtk3.py");
    let x11 = display.script("x11", platform, "testbed_qt.py");
    let press = |window, combo| display.call("key", json!({"window": window, "combo": combo}));
    let copied = |text: &str| {
        eventually("the copy", || (display.call("clipboard_get", json!({}))["text"] == text).then_some(()));
    };

    display.call("type", json!({"window": x11.id(), "text": "Grüße 😀", "method": "paste"}));
    x11.assert_text("Grüße 😀");
    display.call("type", json!({"text": " hin"}));
    press(x11.id(), "ctrl+a");
    press(x11.id(), "ctrl+c");
    copied("Grüße 😀 hin");
    press(wayland.id(), "ctrl+v");
    wayland.assert_text("Grüße 😀 hin");

    display.call("type", json!({"text": " und her"}));
    press(wayland.id(), "ctrl+a");
    press(wayland.id(), "ctrl+c");
    copied("Grüße 😀 hin und her");
    press(x11.id(), "ctrl+v");
    x11.assert_text("Grüße 😀 hin und her");

    display.call("clipboard_set", json!({"selection": "primary", "text": ", middle"}));
    x11.at("click", TEXT, json!({"button": "middle"}));
    x11.assert_text("Grüße 😀 hin und her, middle");
}
on_both_xwaylands!(apps_copy_and_paste_across_the_shells);
