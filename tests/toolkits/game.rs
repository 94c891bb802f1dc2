//! Games: an SDL program that polls its devices at 30 frames a second, and a Windows one that switches resolution.

use diorama_geometry::{Point, Rect};
use image::Rgb;
use serde_json::json;

use super::display::{Platform, SCREEN, TestDisplay, rect_of};
use crate::harness::eventually;

const FIELD_COLOUR: Rgb<u8> = Rgb([0x20, 0x40, 0x20]);
const WINDOWS_FIELD_COLOUR: Rgb<u8> = Rgb([0xc0, 0xf0, 0xc0]);

/// SDL draws through OpenGL where it can.
fn open(platform: Platform) -> TestDisplay {
    TestDisplay::open_with(platform, json!({"opengl": true}))
}

fn a_game_sees_each_press_once_and_can_hold_the_pointer(platform: Platform) {
    let display = open(platform);
    let game = display.script("game", platform, "game.py");
    let press = |combo: &str| display.call("key", json!({"combo": combo}));
    // The first click is also the one that gives the game the focus.
    let other = display.terminal("other", platform);
    display.call("window_set", json!({"window": other.id(), "x": 1000}));
    let corner = rect_of(&game.window).origin();
    display.call("click", json!({"x": corner.x + 100, "y": corner.y + 50}));
    press("w");
    display.call("key", json!({"combo": "space", "count": 2}));
    press("l");
    assert_eq!(game.events_until("key l"), ["click 100 50", "key w", "key space", "key space", "key l"]);

    let turn = |dx: i32, dy: i32| display.call("pointer_move", json!({"dx": dx, "dy": dy}))["pointer"].take();
    eventually("the lock", || (turn(0, 0) == "locked").then_some(()));
    let error = display.fail("pointer_move", json!({"x": 5, "y": 5}), "invalid_argument");
    assert!(error["message"].as_str().unwrap().contains("dx"), "{error}");
    // Further than the screen is wide.
    turn(2000, -30);
    display.call("click", json!({}));
    press("escape");
    assert_eq!(game.events_until("key escape"), ["turn 2000 -30", "click", "key escape"]);

    eventually("the end of the lock", || turn(0, 0).is_null().then_some(()));
    assert_eq!(display.call("pointer_move", json!({"x": 5, "y": 5}))["x"], 5);

    game.at("pointer_move", Point::new(10, 10), json!({}));
    press("c");
    eventually("the confinement", || (turn(0, 0) == "confined").then_some(()));
    display.call("click", json!({"x": 5, "y": 790}));
    assert_eq!(game.events_until("click"), ["key c", "click 0 239"]);
}
on_every_platform!(a_game_sees_each_press_once_and_can_hold_the_pointer);

fn a_game_that_switches_resolution_fills_the_screen(platform: Platform) {
    let display = open(platform);
    let game = display.script("game", platform, "game.py");
    display.call("key", json!({"combo": "f"}));
    game.events_until("key f");
    eventually("the stretched game", || (display.find_colour(FIELD_COLOUR, &json!({})) == SCREEN).then_some(()));
    display.call("click", json!({"x": 962, "y": 202}));
    assert_eq!(game.events_until("click"), ["click 240 60"]);
}
on_both_xwaylands!(a_game_that_switches_resolution_fills_the_screen);

fn launch_windows_game(display: &TestDisplay) {
    display.workspace.build_windows_program("game", include_str!("../programs/fullscreen.c"), &["-lgdi32"]);
    display.call("launch", json!({"app": "wine", "args": ["game.exe"]}));
}

fn a_windows_game_is_stretched_with_its_dialogs_until_it_switches_back(platform: Platform) {
    let display = open(platform);
    launch_windows_game(&display);
    let game = || display.call("wait_for_window", json!({"pattern": "^Game$"}))["window"].take();
    let await_place = |place: Rect| {
        let shown = || display.find_colour(WINDOWS_FIELD_COLOUR, &json!({}));
        eventually(&format!("the game at {place:?}"), || (rect_of(&game()) == place && shown() == place).then_some(()));
    };
    let assert_prints = |tool: &str, arguments, event: &str| {
        display.call(tool, arguments);
        assert_eq!(display.printed_up_to(event).last().unwrap(), event);
    };

    await_place(SCREEN);
    let label = rect_of(&display.call("wait", json!({"text": "Start game"}))["match"]);
    assert!(label.contains(SCREEN.center()) && label.width > 100, "{label:?}");
    assert_prints("click", json!({"x": 1279, "y": 799}), "click 639 479 of 640x480");
    assert_prints("drag", json!({"x": 900, "y": 700, "to_x": 200, "to_y": 100}), "click 100 60 of 640x480");

    // Left to Wine, both of these would reach beyond 640x480.
    display.call("click", json!({"x": 1270, "y": 790, "button": "right"}));
    assert_prints("click", json!({"text": "Surrender"}), "item 2");
    display.call("key", json!({"combo": "d"}));
    let dialog = rect_of(&display.call("wait_for_window", json!({"pattern": "Question"}))["window"]);
    assert!(dialog.contains(SCREEN.center()), "{dialog:?}");
    let moved = display.call("window_set", json!({"window": "Question", "x": 200, "y": 100}));
    assert_eq!(rect_of(&moved["window"]), Rect { x: 200, y: 100, ..dialog });
    assert_prints("click", json!({"text": "Yes", "window": "Question"}), "yes");
    display.call("key", json!({"combo": "d", "window": "^Game$"}));
    assert_prints("click", json!({"role": "button", "name": "No"}), "no");

    display.call("key", json!({"combo": "h", "window": "^Game$"}));
    eventually("the finer picture", || {
        let finer = rect_of(&display.call("wait", json!({"text": "Start game"}))["match"]);
        (finer.contains(SCREEN.center()) && finer.width < label.width * 9 / 10).then_some(())
    });
    await_place(SCREEN);
    assert_prints("click", json!({"x": 640, "y": 400}), "click 400 300 of 800x600");

    display.call("key", json!({"combo": "w"}));
    await_place(Rect::new(700, 400, 400, 300));
    assert_prints("click", json!({"x": 1000, "y": 600}), "click 1000 600 of 400x300");
}
on_both_xwaylands!(a_windows_game_is_stretched_with_its_dialogs_until_it_switches_back);
