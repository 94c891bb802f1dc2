//! A rootful display's root window holds the screen.

use diorama_geometry::Rect;
use serde_json::json;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _};

use super::client::*;
use crate::harness::require;

const LOWER: Rect = Rect::new(100, 100, 300, 200);
const UPPER: Rect = Rect::new(200, 150, 300, 200);

fn with_two_windows(desktop: Desktop) -> Desktop {
    desktop.open_window("lower", LOWER, RED);
    desktop.open_window("upper", UPPER, GREEN);
    desktop
}

fn the_root_is_the_screenshot_and_that_of_a_rootless_display(open: impl Opener) {
    let desktop = with_two_windows(open(json!({"width": 900, "height": 500})));
    let rootless = with_two_windows(Desktop::opener(Platform::X11, false)(json!({"width": 900, "height": 500})));
    let screenshot = desktop.screenshot(json!({}));
    assert_eq!((screenshot[(110, 110)], screenshot[(210, 160)]), (RED, GREEN));
    assert!(screenshot == desktop.root_picture(), "the root differs from the screenshot");
    assert!(screenshot == rootless.screenshot(json!({})), "a baseline of a rootless display would not match");

    desktop.call("window_set", json!({"window": "lower", "x": 550, "y": 250}));
    desktop.call("display_set", json!({"width": 1000, "height": 610}));
    let screenshot = desktop.screenshot(json!({}));
    assert_eq!((screenshot.dimensions(), screenshot[(560, 260)]), ((1000, 610), RED));
    require("scrot", "scrot");
    desktop.call("launch", json!({"app": "scrot", "args": ["shot.png"], "wait_for": "exit"}));
    assert!(screenshot == image::open(desktop.workspace.path("shot.png")).unwrap().into_rgb8(), "scrot's differs");
}
when_rootful!(the_root_is_the_screenshot_and_that_of_a_rootless_display);

fn a_window_is_seen_whole_wherever_it_is(open: impl Opener) {
    let desktop = with_two_windows(open(json!({})));
    let is_all_red = || desktop.screenshot(json!({"window": "lower"})).pixels().all(|pixel| *pixel == RED);
    assert!(is_all_red(), "while covered");
    for (change, back) in [
        (json!({"workspace": 2}), json!({"workspace": 1})),
        (json!({"state": "minimized"}), json!({"state": "normal"})),
    ] {
        for (mut arguments, is_shown) in [(change, false), (back, true)] {
            arguments["window"] = "lower".into();
            desktop.call("window_set", arguments.clone());
            assert_eq!(desktop.screenshot(json!({}))[(110, 110)] == RED, is_shown, "after {arguments}");
            assert!(!desktop.is_rootful || (desktop.root_picture()[(110, 110)] == RED) == is_shown);
            assert!(is_all_red(), "after {arguments}");
        }
    }
}
when_rootful!(a_window_is_seen_whole_wherever_it_is and rootless);

fn wayland_windows_lie_between_x11_windows(open: impl Opener) {
    let desktop = open(json!({}));
    desktop.open_window("lower", Rect::new(100, 100, 700, 500), RED);
    let terminal = desktop.terminal("wayland", Platform::Wayland);
    desktop.call("window_set", json!({"window": terminal.id(), "x": 200, "y": 200, "width": 400, "height": 300}));
    desktop.open_window("upper", Rect::new(400, 300, 300, 100), GREEN);
    let screenshot = desktop.screenshot(json!({}));
    assert_eq!((screenshot[(150, 450)], screenshot[(450, 350)]), (RED, GREEN));
    assert!(![RED, GREEN].contains(&screenshot[(250, 450)]));

    desktop.call("click", json!({"x": 250, "y": 450}));
    desktop.call("type", json!({"text": "between"}));
    terminal.assert_text("between");
}
when_rootful!(wayland_windows_lie_between_x11_windows);

fn another_window_manager_can_run(open: impl Opener) {
    require("openbox", "openbox");
    let desktop = open(json!({"window_manager": false}));
    assert_eq!(desktop.get(desktop.root, "_NET_SUPPORTING_WM_CHECK"), Vec::<u32>::new());
    desktop.call("launch", json!({"app": "openbox", "args": ["--startup", "echo started"]}));
    desktop.call("wait", json!({"output": "started"}));
    desktop.call("launch", json!({"app": "xterm", "args": ["-e", "sh", "-c", "stty -icanon; exec cat > typed.txt"]}));
    let is_active = || desktop.get(desktop.root, "_NET_ACTIVE_WINDOW").first().is_some_and(|&window| window != 0);
    desktop.until("a focused terminal", || is_active() && desktop.workspace.path("typed.txt").exists());

    desktop.call("type", json!({"text": "under openbox é"}));
    desktop.until("the text", || desktop.workspace.read("typed.txt") == "under openbox é");
    desktop.fail_saying("window_set", json!({"window": "X11 screen", "x": 9}), "invalid_argument", "whole X11 screen");
}
when_rootful!(another_window_manager_can_run);

fn a_window_that_draws_nothing_does_not_show_what_lies_beneath(open: impl Opener) {
    let desktop = open(json!({}));
    desktop.open_window("lower", LOWER, RED);
    let blank = desktop.create("blank", LOWER, GREEN);
    desktop
        .x
        .change_window_attributes(blank, &ChangeWindowAttributesAux::new().background_pixmap(x11rb::NONE))
        .unwrap();
    desktop.show(blank, "blank");
    assert!(desktop.screenshot(json!({})).pixels().all(|pixel| *pixel != RED));
}
when_rootful!(a_window_that_draws_nothing_does_not_show_what_lies_beneath);
