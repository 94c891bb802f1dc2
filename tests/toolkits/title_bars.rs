//! The title bar and border of a window that leaves them to the desktop.

use diorama_geometry::{Point, Rect};
use image::Rgb;
use serde_json::json;

use super::display::*;
use crate::harness::{PYTHON, eventually, repository};

const FOCUSED: Rgb<u8> = Rgb([0x2b, 0x62, 0xa8]);
const UNFOCUSED: Rgb<u8> = Rgb([0xa9, 0xb1, 0xbc]);

fn framed(content: Rect) -> Rect {
    Rect::new(content.x - 3, content.y - 27, content.width + 6, content.height + 30)
}

fn a_frame_moves_resizes_and_closes_its_window(platform: Platform) {
    let display = TestDisplay::open(platform);
    let terminal = display.terminal("first", platform);
    let start = rect_of(&terminal.now());
    assert_eq!(display.find_colour(FOCUSED, &json!({})), framed(start));
    let shot = display.answer("screenshot", json!({"window": terminal.id()})).image();
    assert_eq!(shot.dimensions(), (start.width, start.height), "a window's picture is its content");

    let drag = |from: Point, dx: i32, dy: i32| {
        display.call("drag", json!({"x": from.x, "y": from.y, "to_x": from.x + dx, "to_y": from.y + dy}));
        rect_of(&terminal.now())
    };
    let moved = drag(Point::new(start.x + 100, start.y - 12), -150, -40);
    assert_eq!(moved, start.moved_by(-150, -40));
    // xterm's cells are 6 by 13 pixels.
    drag(Point::new(moved.right() + 1, moved.bottom() + 1), 60, 26);
    let resized = Rect { width: moved.width + 60, height: moved.height + 26, ..moved };
    eventually("the larger frame", || (display.find_colour(FOCUSED, &json!({})) == framed(resized)).then_some(()));
    for earlier in [moved, start] {
        display.call("layout", json!({"action": "undo"}));
        assert_eq!(rect_of(&terminal.now()), earlier, "a whole drag is one operation");
    }

    let other = display.terminal("second", platform);
    display.call("window_set", json!({"window": other.id(), "x": start.x + 20, "y": start.y + 60}));
    assert_eq!(display.find_colour(UNFOCUSED, &json!({})).origin(), framed(start).origin());
    display.call("click", json!({"x": start.x + 100, "y": start.y - 12}));
    display.call("type", json!({"text": "by its bar"}));
    terminal.assert_text("by its bar");

    let button = Point::new(start.right() - 12, start.y - 12);
    assert_eq!(drag(button, -100, 0), start, "a press that leaves the button does nothing");
    display.call("click", json!({"x": button.x, "y": button.y}));
    display.call("wait_for_window", json!({"pattern": "first", "gone": true}));
    assert_eq!(other.now()["focused"], true);
}
cases!(a_frame_moves_resizes_and_closes_its_window: wayland(Platform::Wayland), x11(Platform::X11));

#[test]
fn a_title_never_competes_with_a_label() {
    let display = TestDisplay::open(Platform::X11);
    let script = repository("tests/apps/labels.py");
    let app = display.launch("Labels", Platform::X11, PYTHON, &[script.to_str().unwrap(), "Labels|Other"]);
    let content = rect_of(&app.window);
    // An X11 window's first frame can be its bare background.
    display.call("wait", json!({"text": "Other"}));
    display.call("screenshot", json!({"path": "screen.png", "include_image": false}));
    let drawn = display.call("find_text", json!({"text": "Labels", "path": "screen.png"}));
    assert_eq!(drawn["matches"].as_array().unwrap().len(), 2, "the title is drawn, and is legible: {drawn}");

    assert!(display.call("click", json!({"text": "Labels"}))["y"].as_i64().unwrap() > content.y.into());
    assert_eq!(display.printed_up_to("Labels 0.0"), ["Labels 0.0 on Page 1"]);
}
