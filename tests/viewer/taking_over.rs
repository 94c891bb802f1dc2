//! A person takes control, and hands it back.

use diorama_geometry::Point;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::fixture::{Fixture, PERSON_COLOUR, Viewer};
use crate::harness::{PYTHON, TIMEOUT_MS, eventually, repository, require};

fn takes_over(shell: &str) {
    let fixture = Fixture::open(shell, &[]);
    let viewer = fixture.view(&[]);
    viewer.await_mirror();
    pauses_the_agent(&fixture, &viewer);
    types_in_any_layout(&fixture, &viewer);
    moves_the_clipboard_when_asked(&fixture, &viewer);
    if shell == "x11" {
        types_on_a_german_keyboard(&fixture, &viewer);
    }
    cuts_a_long_call_short(&fixture, &viewer);
    leaves_no_trace(&fixture);
}

fn pauses_the_agent(fixture: &Fixture, viewer: &Viewer) {
    let agent = &fixture.agent;
    agent.fail_saying("wait", json!({"resumed": true, "timeout_ms": 50}), "timeout", "nobody has taken control");
    let resumed = agent.begin("wait", json!({"resumed": true, "timeout_ms": TIMEOUT_MS}));

    viewer.at("click", Point::new(120, 80), json!({}));
    let events = fixture.events_until("release 1 120 80");
    assert!(events.contains(&"press 1 120 80".to_owned()), "{events:?}");
    viewer.await_pixel(0, 200, PERSON_COLOUR);
    viewer.await_text("You have control");
    viewer.at("drag", Point::new(10, 10), json!({"to_x": 500, "to_y": 420, "button": "right"}));
    fixture.events_until("press 3 10 10");
    fixture.events_until("release 3 500 399");
    viewer.at("scroll", Point::new(300, 300), json!({"dy": 1}));
    fixture.events_until("scroll down");

    for (tool, mut arguments) in [
        ("click", json!({"x": 5, "y": 5})),
        ("type", json!({"text": "x"})),
        ("window_close", json!({"window": "Quadrants"})),
        ("launch", json!({"app": "true"})),
        ("clipboard_set", json!({"text": "x"})),
        ("display_set", json!({"width": 500})),
    ] {
        arguments["timeout_ms"] = 50.into();
        assert_eq!(agent.fail(tool, arguments, "paused")["person"], "in_control");
    }
    agent.fail("wait", json!({"resumed": true, "timeout_ms": 50}), "timeout");
    assert_eq!(fixture.person_status(), "in_control");

    viewer.press("Hand back");
    assert_eq!(agent.finish(resumed).json["person"], "acted");
    assert_eq!(fixture.person_status(), Value::Null);
    viewer.await_mirror();
    agent.call("key", json!({"combo": "F5"}));
    let events = fixture.events_until("key F5");
    assert!(events.iter().all(|event| event.starts_with("motion") || event == "key F5"), "{events:?}");
}

/// The desktop remaps keys of its US layout to other symbols, so their key codes match no real layout.
fn types_in_any_layout(fixture: &Fixture, viewer: &Viewer) {
    let Fixture { agent, person, .. } = fixture;
    agent.call("key", json!({"combo": "ctrl", "action": "down"}));
    agent.call("display_set", json!({"frozen": true}));
    person.call("type", json!({"text": "aZ/?ß€Ж\n"}));
    assert_eq!(fixture.keys_until("Return"), "a Z / ? ß € Ж Return");
    for combo in ["dead_acute", "e", "ctrl+s", "Left", "F2"] {
        person.call("key", json!({"combo": combo}));
    }
    assert_eq!(fixture.keys_until("F2"), "é ctrl+s Left F2");

    // Input that is waiting goes on after the hand-back, and a key that the person still holds comes up first.
    let waiting = agent.begin("key", json!({"combo": "F6", "timeout_ms": TIMEOUT_MS}));
    viewer.await_text("The agent wants to");
    person.call("key", json!({"combo": "w", "action": "down"}));
    fixture.events_until("key w");
    viewer.press("Hand back");
    assert_eq!(agent.finish(waiting).json["person"], "acted");
    let mut events = fixture.events_until("key F6");
    events.retain(|event| event.starts_with("key"));
    assert_eq!(events[events.len() - 2..], ["keyup w", "key F6"]);
    person.call("key", json!({"combo": "w", "action": "up"}));
    agent.call("display_set", json!({"frozen": false}));
}

fn moves_the_clipboard_when_asked(fixture: &Fixture, viewer: &Viewer) {
    let Fixture { agent, person, .. } = fixture;
    let texts = || [agent, person].map(|side| side.call("clipboard_get", json!({}))["text"].take());
    agent.call("clipboard_set", json!({"text": "the agent's é\n2"}));
    person.call("clipboard_set", json!({"text": "the person's"}));
    viewer.at("click", Point::new(30, 30), json!({}));
    person.call("key", json!({"combo": "ctrl+v"}));
    fixture.events_until("key ctrl+v");
    assert_eq!(texts(), ["the agent's é\n2", "the person's"]);

    viewer.press("Clipboard out");
    eventually("the display's text on the desktop", || (texts() == ["the agent's é\n2"; 2]).then_some(()));
    person.call("clipboard_set", json!({"text": "日本語"}));
    viewer.press("Clipboard in");
    eventually("the desktop's text on the display", || (texts() == ["日本語"; 2]).then_some(()));
    viewer.press("Hand back");
    agent.call("wait", json!({"resumed": true}));
}

/// An X11 desktop can be given a real layout. `key` would put the US one back, so the keys are pressed by their codes.
fn types_on_a_german_keyboard(fixture: &Fixture, viewer: &Viewer) {
    require("setxkbmap", "x11-xkb-utils");
    let person = &fixture.person;
    let switched = person.call("launch", json!({"app": "setxkbmap", "args": ["de"], "wait_for": "exit"}));
    assert_eq!(switched["app"]["exit_code"], 0);
    // On a US keyboard: y, shift+7, shift+2, equal, e, altgr+q, ctrl+z and F3.
    let args = json!([
        repository("tests/apps/press_keycodes.py"),
        "29",
        "50+16",
        "50+11",
        "21",
        "26",
        "108+24",
        "37+52",
        "69"
    ]);
    let pressed = person.call("launch", json!({"app": PYTHON, "args": args, "wait_for": "exit"}));
    assert_eq!(pressed["app"]["exit_code"], 0);
    assert_eq!(fixture.keys_until("F3"), "z / \" é @ ctrl+y F3");
    viewer.press("Hand back");
    fixture.agent.call("wait", json!({"resumed": true}));
}

fn leaves_no_trace(fixture: &Fixture) {
    let agent = &fixture.agent;
    let exported = agent.call("trace_export", json!({"path": "trace.yaml"}));
    assert!(exported["warnings"].to_string().contains("A person took control"), "{exported}");
    agent.call("trace_export", json!({"path": "trace.html"}));
    assert!(agent.workspace.read("trace.html").contains("A person had control."));
    for trace in ["trace.yaml", "trace.html"].map(|file| agent.workspace.read(file)) {
        assert!(trace.contains("F5") && !trace.contains(['Ж', '日']));
    }
}

fn cuts_a_long_call_short(fixture: &Fixture, viewer: &Viewer) {
    let Fixture { agent, person, .. } = fixture;
    let typing = agent.begin("type", json!({"text": "123", "delay_ms": 60_000}));
    fixture.events_until("key 1");
    person.call("key", json!({"combo": "p", "action": "down"}));
    let error = agent.finish(typing).json["error"].take();
    assert_eq!((&error["code"], &error["typed"]), (&json!("paused"), &json!(1)), "{error}");
    assert_eq!(fixture.keys_until("p"), "p");

    // A viewer that dies leaves neither a key down nor the agent paused.
    viewer.signal(Signal::SIGKILL);
    fixture.events_until("keyup p");
    assert_eq!(agent.call("wait", json!({"resumed": true}))["person"], "acted");
}

#[test]
fn a_person_takes_over_in_a_wayland_viewer() {
    takes_over("wayland");
}

#[test]
fn a_person_takes_over_in_an_x11_viewer() {
    takes_over("x11");
}

#[test]
fn a_person_steers_a_game_while_rules_wait_and_others_watch() {
    let fixture = Fixture::open("wayland", &[]);
    let Fixture { agent, person, .. } = &fixture;
    let (watcher, viewer) = (fixture.view(&["--read-only"]), fixture.view(&[]));
    viewer.await_mirror();

    // A key comes up when the viewer loses the focus, since the viewer will not get its release.
    person.call("key", json!({"combo": "k", "action": "down"}));
    fixture.events_until("key k");
    person.call("focus", json!({"window": watcher.window["id"]}));
    fixture.events_until("keyup k");
    person.call("key", json!({"combo": "k", "action": "up"}));
    watcher.await_text("A person has control");
    watcher.close();
    viewer.press("Hand back");

    let game = json!({"app": PYTHON, "args": ["-B", repository("tests/apps/game.py"), "game"], "wait_for": "window"});
    agent.call("launch", game);
    let await_event =
        |event: &str| eventually(event, || agent.workspace.read("game.log").contains(event).then_some(()));
    viewer.at("pointer_move", Point::new(400, 200), json!({}));
    viewer.at("click", Point::new(400, 200), json!({"action": "down"}));
    await_event("click");
    viewer.at("click", Point::new(400, 200), json!({"action": "up"}));
    let rule = json!({"window": "^game$", "steps": [{"tool": "key", "args": {"combo": "space", "hold_ms": 60_000}}]});
    agent.call("display_set", json!({"rules": [rule]}));
    person.call("key", json!({"combo": "l", "action": "down"}));
    eventually("the lock", || (agent.call("windows", json!({}))["pointer"] == "locked").then_some(()));
    person.call("key", json!({"combo": "l", "action": "up"}));
    viewer.at("pointer_move", Point::new(430, 190), json!({}));
    await_event("turn 30 -10");

    let reply = agent.call("windows", json!({}));
    assert!(reply["rules"].is_null() && !agent.workspace.read("game.log").contains("space"), "{reply}");
    viewer.press("Hand back");
    await_event("key space");
}
