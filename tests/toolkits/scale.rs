//! On a scaled display apps draw larger, and coordinates stay the screenshot's pixels.

use diorama_geometry::{Point, Rect};
use serde_json::json;

use super::display::*;
use crate::harness::{PYTHON, Server, require};

const REPORT_MONITOR: &str = "
import gi; gi.require_version('Gdk', '3.0'); from gi.repository import Gdk
monitor = Gdk.Display.get_default().get_monitor(0)
print(monitor.get_scale_factor(), monitor.get_geometry().width)";

fn coordinates_are_pixels(toolkit: Toolkit, platform: Platform, scale: f64) {
    let display = TestDisplay::open_with(platform, json!({"scale": scale, "width": 1400, "height": 1300}));
    assert_eq!(display.opened["scale"].as_f64(), Some(scale));
    let app = display.testbed(toolkit);
    let length = |units: i32| (f64::from(units) * scale) as i32;
    let pixel = |point: Point| Point::new(length(point.x), length(point.y));
    let window = rect_of(&app.window);
    assert_eq!((window.width as i32, window.height as i32), (length(600), length(400)));

    // A picture that is shrunk to a fractional scale has blended edges.
    let pad = Rect::new(window.x, window.y + length(PAD.y), window.width, length(150) as u32);
    let drawn = display.find_colour(PAD_COLOUR, &json!({"window": app.id()}));
    assert!(pad.union(drawn) == pad && drawn.grown_by(1).union(pad) == drawn.grown_by(1), "{drawn} is not {pad}");

    for (x, y) in [(0, 0), (598, 148)] {
        app.at("click", pixel(on_pad(x, y)), json!({}));
        assert_eq!(app.events_until("release"), [format!("press 1 {x} {y}"), format!("release 1 {x} {y}")]);
    }
    app.at("click", pixel(MENU), json!({}));
    let item = display.find_colour(ITEM_COLOUR, &json!({"window": app.id()})).center();
    assert!(Rect::new(window.x, window.bottom(), length(100) as u32, length(120) as u32).contains(item), "{item}");
    display.call("click", json!({"x": item.x, "y": item.y}));
    app.events_until("chosen");
    app.drag(pixel(DRAG_SOURCE), pixel(DROP_TARGET));
    assert_eq!(app.events_until("dropped").last().unwrap(), "dropped dragged é");

    let resized = display.call("window_set", json!({"window": app.id(), "x": 7, "y": 9, "width": 1302, "height": 900}));
    assert_eq!(rect_of(&resized["window"]), Rect::new(7, 9, 1302, 900));
}
cases!(coordinates_are_pixels:
    gtk3_wayland(Toolkit::Gtk3, Platform::Wayland, 2.0),
    qt_wayland(Toolkit::Qt, Platform::Wayland, 1.5),
    gtk3_x11(Toolkit::Gtk3, Platform::X11, 2.0),
    gtk3_new_x11(Toolkit::Gtk3, Platform::NewX11, 2.0),
);

/// An app that does not get the scale would be enlarged by the compositor, to the right size but blurred.
#[test]
fn apps_get_the_scale_on_both_shells() {
    let server = Server::start();
    for scale in [0.5, 3.5] {
        server.fail("display_open", json!({"scale": scale}), "invalid_argument");
    }
    server.call("display_open", json!({"scale": 3, "width": 1200}));
    for (width, expected) in [(1200, "3 400"), (960, "3 320")] {
        server.call("display_set", json!({"width": width}));
        for shell in ["wayland", "x11"] {
            let launch = json!({"app": PYTHON, "args": ["-c", REPORT_MONITOR], "shell": shell, "wait_for": "exit"});
            assert_eq!(server.call("launch", launch)["output"].as_str().unwrap().trim(), expected, "on {shell}");
        }
    }
}

#[test]
fn wine_draws_larger_too() {
    require("wine", "wine");
    let server = Server::start();
    server.call("display_open", json!({"scale": 2, "app": "wine", "args": ["notepad"]}));
    let notepad = server.call("wait_for_window", json!({"pattern": "Notepad"}))["window"].take();
    let search = server.call("wait", json!({"text": "Search"}))["match"].take();
    assert!(rect_of(&search).width > 60, "at scale 1 it is about 40 pixels wide: {search}");
    server.call("click", json!({"text": "Search", "window": notepad["id"]}));
    server.call("wait", json!({"text": "Replace"}));
}
