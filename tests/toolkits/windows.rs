//! Placing, dialogs, states, and moving and resizing by the pointer.

use diorama_geometry::{Point, Rect};
use serde_json::json;

use super::display::*;
use crate::harness::{PYTHON, eventually};

fn windows_behave(toolkit: Toolkit, platform: Platform) {
    let display = TestDisplay::open(platform);
    let app = display.testbed(toolkit);
    assert_eq!(rect_of(&app.window), Rect::new(340, 200, 600, 400));
    assert_eq!((&app.window["title"], &app.window["focused"]), (&json!("testbed"), &json!(true)));
    assert_eq!(app.window["pid"], display.call("apps", json!({}))["apps"][0]["pid"]);

    app.drag(MOVE_GRIP, Point::new(MOVE_GRIP.x - 200, MOVE_GRIP.y - 100));
    assert_eq!(rect_of(&app.now()), Rect::new(140, 100, 600, 400));
    a_dialog_opens_on_its_parent_and_gives_the_focus_back(&display, &app);
    app.drag(RESIZE_GRIP, Point::new(RESIZE_GRIP.x + 60, RESIZE_GRIP.y + 30));
    assert_drawn_at(&display, &app, Rect::new(140, 100, 660, 430));
    states_come_and_go(&display, &app);

    assert_eq!(display.call("window_close", json!({"window": app.id()}))["gone"], true);
    assert_eq!(display.call("wait", json!({"exit": "a1"}))["app"]["exit_code"], 0);
}
in_every_toolkit!(windows_behave);

/// The pad lies along the bottom of a testbed, so its place shows the size that the app has taken on.
#[track_caller]
fn assert_drawn_at(display: &TestDisplay, app: &App, rect: Rect) {
    let pad = Rect::new(rect.x, rect.bottom() - 200, rect.width, 150);
    eventually(&format!("the testbed at {rect}"), || {
        (display.find_colour(PAD_COLOUR, &json!({})) == pad).then_some(())
    });
    assert_eq!(rect_of(&app.now()), rect);
}

fn a_dialog_opens_on_its_parent_and_gives_the_focus_back(display: &TestDisplay, app: &App) {
    app.at("click", DIALOG, json!({}));
    let dialog = display.call("wait_for_window", json!({"pattern": "Question"}))["window"].take();
    assert_eq!((&dialog["parent"], &dialog["focused"]), (app.id(), &json!(true)));
    let (rect, parent) = (rect_of(&dialog), rect_of(&app.now()));
    assert!(rect.contains(parent.center()), "{rect} is not in the middle of {parent}");

    // GTK draws a shadow round a dialog on Wayland, which must not count.
    display.call("click", json!({"x": rect.x + 30, "y": rect.bottom() - 30}));
    assert_eq!(app.events_until("release").last().unwrap(), "release 1 30 120");

    display.call("window_close", json!({"window": dialog["id"]}));
    display.call("wait_for_window", json!({"pattern": "Question", "gone": true}));
    assert_eq!(app.now()["focused"], true);
}

fn states_come_and_go(display: &TestDisplay, app: &App) {
    let floating = Rect::new(10, 20, 700, 500);
    display.call("window_set", json!({"window": app.id(), "x": 10, "y": 20, "width": 700, "height": 500}));
    assert_drawn_at(display, app, floating);
    for (state, rect) in [("maximized", SCREEN), ("normal", floating), ("fullscreen", SCREEN), ("normal", floating)] {
        assert_eq!(display.call("window_set", json!({"window": app.id(), "state": state}))["window"]["state"], state);
        assert_drawn_at(display, app, rect);
    }

    display.call("window_set", json!({"window": app.id(), "state": "minimized"}));
    assert!(display.answer("screenshot", json!({})).image().pixels().all(|pixel| *pixel != PAD_COLOUR));
    display.fail("type", json!({"text": "lost"}), "not_found");
    display.call("type", json!({"window": app.id(), "text": "back"}));
    app.assert_text("back");
    assert_drawn_at(display, app, floating);
}

/// X11 routes a click by its own order of windows, which must follow ours at once.
fn a_click_raises_and_reaches_the_window_under_it(platform: Platform) {
    let display = TestDisplay::open(platform);
    let [lower, upper] = ["lower", "upper"].map(|name| display.script(name, platform, "testbed_gtk3.py"));
    display.call("window_set", json!({"window": upper.id(), "x": 400}));
    let click = |x: i32| display.call("click", json!({"x": x, "y": 410, "hold_ms": 0, "settle_ms": 0}));
    for x in [350, 600, 990, 700] {
        click(x);
    }
    assert_eq!(
        lower.events_until("release 1 260").join(", "),
        "press 1 10 10, release 1 10 10, press 1 260 10, release 1 260 10"
    );
    assert_eq!(
        upper.events_until("release 1 300").join(", "),
        "press 1 590 10, release 1 590 10, press 1 300 10, release 1 300 10"
    );

    assert_eq!(display.call("window_close", json!({"window": upper.id(), "force": true}))["gone"], true);
    display.call("type", json!({"text": "beneath"}));
    lower.assert_text("beneath");
}
on_every_platform!(a_click_raises_and_reaches_the_window_under_it);

fn an_x11_window_opens_where_it_asks_and_keeps_its_size_hints(platform: Platform) {
    let display = TestDisplay::open(platform);
    let xterm = display.launch("xterm", platform, "xterm", &["-geometry", "40x10+70+30", "-fn", "fixed"]);
    let rect = rect_of(&xterm.window);
    assert_eq!((rect.origin(), &xterm.window["app_id"]), (Point::new(70 + 3, 30 + 27), &json!("XTerm")));
    let wider = display.call("window_set", json!({"window": xterm.id(), "width": rect.width + 8}));
    assert_eq!(rect_of(&wider["window"]).width, rect.width + 6, "a cell of this font is 6 pixels wide");
    assert!(wider["note"].as_str().unwrap().contains("not the size that was given"), "{wider}");
}
on_both_xwaylands!(an_x11_window_opens_where_it_asks_and_keeps_its_size_hints);

#[test]
fn a_gtk_window_on_wayland_gets_the_size_that_it_asks_for_as_it_opens() {
    let script = "import gi; gi.require_version('Gtk', '3.0'); from gi.repository import Gtk
window = Gtk.Window(); window.set_titlebar(Gtk.Box()); window.realize(); window.resize(700, 500); window.show(); Gtk.main()";
    let display = TestDisplay::open(Platform::Wayland);
    let app = display.launch("sized", Platform::Wayland, PYTHON, &["-c", script]);
    assert_eq!(rect_of(&app.window).size(), (700, 500).into());
}
