//! Wine's Notepad: type, use the File menu, save, and compare the file.

use diorama_geometry::Rect;
use serde_json::json;

use super::display::{Platform, TestDisplay, rect_of};
use super::typing::type_hard_texts;
use crate::harness::{eventually, require};

const BYTE_ORDER_MARK: &str = "\u{feff}";

fn notepad_saves_what_was_typed(platform: Platform) {
    require("wine", "wine");
    let display = TestDisplay::open(platform);
    // Notepad saves a file in the encoding that it has.
    display.workspace.write("note.txt", BYTE_ORDER_MARK);
    display.call("launch", json!({"app": "wine", "args": ["notepad", "note.txt"]}));
    let notepad = display.call("wait_for_window", json!({"pattern": "note.txt"}))["window"].take();
    // A heap that starts at random in this range may lie on the page at 0x7ffe0000, which Wine needs.
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", notepad["pid"])).unwrap();
    let heap: u64 = stat.split(' ').nth(46).unwrap().parse().unwrap();
    assert!(!(0x7e00_0000..0xbe00_0000).contains(&heap), "the heap starts at {heap:#x}");
    let text = type_hard_texts(&display, 100);

    let file = display.call("click", json!({"text": "File", "window": notepad["id"]}));
    let save = display.call("wait", json!({"text": "Save"}))["match"].take();
    let (file_x, window) = (file["x"].as_i64().unwrap() as i32, rect_of(&notepad));
    let under_file = Rect::new(file_x - 30, window.y + 15, 100, 120);
    assert!(under_file.contains(rect_of(&save).origin()), "the menu is not under File: {save}");
    display.call("click", json!({"x": save["x"], "y": save["y"]}));

    let saved = eventually("the saved file", || Some(display.workspace.read("note.txt")).filter(|text| text.len() > 3));
    assert_eq!(saved, BYTE_ORDER_MARK.to_owned() + &text.replace('\n', "\r\n"));
    assert_eq!(display.call("window_close", json!({"window": notepad["id"]}))["gone"], true);
}
on_both_xwaylands!(notepad_saves_what_was_typed);
