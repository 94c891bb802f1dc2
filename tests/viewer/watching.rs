//! What the viewer shows, and that watching changes nothing.

use diorama_geometry::Point;
use image::Rgb;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::fixture::{BAR_HEIGHT, Fixture, MARK_COLOUR, QUADRANTS, TITLE};
use crate::harness::{Output, PYTHON, Server, Workspace, repository};

fn shows_the_display(shell: &str) {
    let fixture = Fixture::open(shell, &[]);
    let Fixture { agent, person, .. } = &fixture;
    let viewer = fixture.view(&[]);
    assert_eq!((&viewer.window["title"], &viewer.window["shell"]), (&json!(TITLE), &json!(shell)));
    viewer.await_mirror();

    // The agent's click has a mark and a description in the viewer, and neither in its own screenshots.
    let desktop_pointer = || person.call("pointer_move", json!({"dx": 0, "dy": 0, "settle_ms": 0}));
    let pointer_before = desktop_pointer()["x"].take();
    let click = agent.begin("click", json!({"x": 200, "y": 100, "hold_ms": 60_000}));
    viewer.await_pixel(200 - 18, 100, MARK_COLOUR);
    viewer.await_text("click");
    assert!(fixture.screen().pixels().all(|pixel| *pixel != MARK_COLOUR));
    agent.cancel(click);
    fixture.events_until("release 1 200 100");
    assert_eq!(desktop_pointer()["x"], pointer_before);
    agent.call("type", json!({"text": "sesame", "secret": true}));
    viewer.await_text("type a secret");
    fixture.events_until("keyup m");
    fixture.events_until("keyup e");
    viewer.await_mirror();

    // Nothing of a mouse that only passes by, or of a modifier meant for the desktop, reaches the app.
    viewer.at("pointer_move", Point::new(500, 300), json!({"duration_ms": 100}));
    viewer.at("scroll", Point::new(500, 300), json!({"dy": 2}));
    person.call("key", json!({"combo": "alt"}));
    // The answer to this button comes after the display has dealt with all that went before.
    viewer.press("Clipboard out");
    viewer.await_text("holds no text");
    assert_eq!(agent.call("key", json!({"combo": "q"}))["person"], Value::Null);
    assert_eq!(fixture.events_until("key q"), ["key q"]);

    // A stalled viewer holds nothing up, and catches up afterwards.
    viewer.signal(Signal::SIGSTOP);
    for x in 300..340 {
        agent.call("pointer_move", json!({"x": x, "y": 50, "settle_ms": 0}));
    }
    agent.call("display_set", json!({"width": 900, "height": 500}));
    viewer.signal(Signal::SIGCONT);
    viewer.await_pixel(899, 499, QUADRANTS[3]);
    viewer.await_mirror();

    // At half the size, with a margin on both sides.
    person.call("window_set", json!({"window": viewer.window["id"], "width": 550, "height": 250 + BAR_HEIGHT}));
    let corners = [(50, 10), (499, 0), (50, 249), (499, 249)];
    corners.into_iter().zip(QUADRANTS).for_each(|((x, y), colour)| viewer.await_pixel(x, y, colour));
    assert!(!QUADRANTS.contains(viewer.pixels().get_pixel(49, 100)));
    viewer.at("click", Point::new(150, 200), json!({}));
    fixture.events_until("press 1 201 401");

    // Closing the viewer hands back, and leaves the app alone. Closing the display ends a viewer.
    viewer.close();
    assert_eq!(viewer.exit_code(), 0);
    assert_eq!(agent.call("key", json!({"combo": "z"}))["person"], "acted");
    fixture.events_until("key z");
    let viewer = fixture.view(&[]);
    agent.call("display_close", json!({}));
    assert_eq!(viewer.exit_code(), 0);
}

#[test]
fn a_wayland_viewer_shows_the_display() {
    shows_the_display("wayland");
}

#[test]
fn an_x11_viewer_shows_the_display() {
    shows_the_display("x11");
}

#[test]
fn a_read_only_viewer_only_watches() {
    let fixture = Fixture::open("wayland", &[]);
    let viewer = fixture.view(&["--read-only"]);
    viewer.await_text("only watching");
    viewer.at("click", Point::new(100, 100), json!({}));
    fixture.person.call("type", json!({"text": "no"}));
    // Frames are acknowledged on the same channel as input, so the input has been dealt with by the second one.
    for x in [600, 610] {
        fixture.agent.call("pointer_move", json!({"x": x, "y": 300}));
        viewer.await_mirror();
    }
    assert_eq!(fixture.agent.call("wait", json!({"resumed": true}))["person"], Value::Null);
    let events = fixture.events_until("motion 610 300");
    assert!(events.iter().all(|event| event.starts_with("motion") && event != "motion 100 100"), "{events:?}");
}

#[test]
fn the_openers_profile_binds_the_viewer() {
    let fixture = Fixture::empty("wayland", |workspace, _| {
        let profile = workspace.write("profile.toml", "block_apps = ['^Quadrants$']\ndeny_tools = ['clipboard_get']");
        Server::start_with(workspace, |command| {
            command.arg("--profile").arg(profile);
        })
    });
    let script = repository("tests/apps/quadrants.py");
    fixture.agent.call("display_open", json!({"id": "viewed", "width": 1000, "height": 300, "shell": "wayland"}));
    fixture.agent.call("launch", json!({"app": PYTHON, "args": [script]}));
    let viewer = fixture.view(&[]);
    viewer.await_pixel(900, 250, Rgb([0, 0, 0]));
    viewer.press("Clipboard out");
    viewer.await_text("does not allow");
    viewer.at("click", Point::new(100, 100), json!({}));
    viewer.await_text("profile blocks");
    assert!(!fixture.agent.workspace.read("quadrants.log").contains("press"));
}

#[test]
fn view_says_why_it_cannot_open() {
    let workspace = Workspace::new();
    let out = workspace.run(&["view"]);
    assert!(out.code == Some(1) && out.stderr.contains("There is no desktop"), "{out:?}");

    let fixture = Fixture::empty("wayland", |workspace, _| Server::start_with(workspace, |_| {}));
    fixture.agent.call("display_open", json!({"id": "viewed", "shell": "wayland"}));
    for (args, message) in [
        (&["view"][..], "Say which display. These are open: desktop, viewed."),
        (&["view", "nope"], "There is no display \"nope\". These are open: desktop, viewed."),
        (&["view", "desktop"], "cannot be viewed from inside itself"),
    ] {
        let mut command = fixture.agent.workspace.command(args);
        let out = Output::of(command.env("WAYLAND_DISPLAY", fixture.desktop["WAYLAND_DISPLAY"].as_str().unwrap()));
        assert!(out.code == Some(1) && out.stderr.contains(message), "{out:?}");
    }
}
