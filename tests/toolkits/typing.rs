//! Typed text arrives exactly, or the call says how much did.

use nix::sys::signal::Signal;
use serde_json::json;

use super::display::{Platform, TestDisplay, Toolkit};

/// Types texts that other tools are known to garble, pastes one more, and returns them all.
///
/// Nothing waits between the calls, so only the product's own pacing keeps them apart.
pub fn type_hard_texts(display: &TestDisplay, distinct_cjk: u32) -> String {
    let cjk = (0..distinct_cjk).filter_map(|index| char::from_u32(0x4e00 + 7 * index)).collect();
    let ascii = (' '..='~').collect();
    let fixed = ["abcdefghijklmnopqrstuvwxyz", "héllo wörld ß € Ж 日本語 😀", "Maß ÀÉÎ", "After, World!\n"];
    let texts: Vec<String> = fixed.map(String::from).into_iter().chain([cjk, ascii, "\n\t".to_owned()]).collect();
    for text in &texts {
        let reply = display.call("type", json!({"text": text, "settle_ms": 0}));
        assert_eq!(reply["typed"], text.chars().count());
    }
    let pasted = "pasted: Grüße 日本語 😀 end";
    display.call("type", json!({"text": pasted, "method": "paste"}));
    texts.concat() + pasted
}

fn any_text_reaches_a_terminal(platform: Platform) {
    let display = TestDisplay::open(platform);
    display.terminal("terminal", platform).assert_text(&type_hard_texts(&display, 300));
}
on_every_platform!(any_text_reaches_a_terminal);

fn any_text_reaches_a_toolkit(toolkit: Toolkit, platform: Platform) {
    let display = TestDisplay::open(platform);
    display.testbed(toolkit).assert_text(&type_hard_texts(&display, 300));
}
in_every_toolkit!(any_text_reaches_a_toolkit);

fn keys_and_locks_do_what_they_say_and_leave_text_alone(platform: Platform) {
    let display = TestDisplay::open(platform);
    let terminal = display.terminal("terminal", platform);
    let press = |combo: &str| display.call("key", json!({"combo": combo, "hold_ms": 0, "settle_ms": 0}));
    for combo in ["A", "shift+b", "+", "KP_7", "eacute", "ctrl+L", "`", "Caps_Lock", "c"] {
        press(combo);
    }
    display.call("key", json!({"combo": "ctrl", "action": "down"}));
    display.call("type", json!({"text": " still ü\r\n"}));
    display.call("key", json!({"combo": "ctrl", "action": "up"}));
    press("d");
    display.call("key", json!({"combo": "1", "hold_ms": 800}));
    display.fail("type", json!({"text": "never\u{7}"}), "invalid_argument");
    display.call("type", json!({"text": " done"}));
    terminal.assert_text("aB+7é\u{c}`C still ü\nD1 done");
}
on_every_platform!(keys_and_locks_do_what_they_say_and_leave_text_alone);

fn a_stopped_app_is_unresponsive_and_lives(platform: Platform) {
    let display = TestDisplay::open(platform);
    let terminal = display.terminal("terminal", platform);
    let text = "0123456789".repeat(1000) + "done";
    terminal.signal(Signal::SIGSTOP);
    let error = display.fail("type", json!({"text": text}), "unresponsive");
    assert_eq!(error["typed"], 0);

    terminal.signal(Signal::SIGCONT);
    display.call("type", json!({"text": text}));
    terminal.assert_text(&text);
}
on_every_platform!(a_stopped_app_is_unresponsive_and_lives);

fn text_follows_the_focus_between_shells(platform: Platform) {
    let display = TestDisplay::open(platform);
    let platforms = [("one", platform), ("two", Platform::Wayland), ("three", platform)];
    let terminals = platforms.map(|(name, platform)| display.terminal(name, platform));
    let piece = |round: usize, index: usize| format!("{round}{}.", ["é", "Ж", "日"][(round + index) % 3]);
    for round in 0..3 {
        for (index, terminal) in terminals.iter().enumerate() {
            display.call("type", json!({"window": terminal.id(), "text": piece(round, index), "settle_ms": 0}));
        }
    }
    for (index, terminal) in terminals.iter().enumerate() {
        terminal.assert_text(&(0..3).map(|round| piece(round, index)).collect::<String>());
    }
}
on_both_xwaylands!(text_follows_the_focus_between_shells);
