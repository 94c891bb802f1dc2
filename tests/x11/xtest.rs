//! XTEST and our seat agree on the pointer, the focus and the held keys.

use diorama_geometry::Rect;
use serde_json::json;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt as _, EventMask, GrabMode, InputFocus, ModMask,
};

use super::client::*;
use crate::harness::eventually;

const KEYCODE_J: u8 = 44;

fn a_click_gives_the_keys_after_it_to_its_window(open: impl Opener) {
    let desktop = open(json!({}));
    let one = desktop.terminal("one", Platform::X11);
    desktop.call("window_set", json!({"window": "one", "x": 10, "y": 40}));
    let two = desktop.terminal("two", Platform::X11);
    // A rootless display holds presses back only once it has learnt that XTEST is in use.
    desktop.xdotool("mousemove 20 50");
    let pointer = || desktop.call("pointer_move", json!({"dx": 0, "dy": 0}));
    eventually("the display to see XTEST", || (pointer()["x"] == 20).then_some(()));
    desktop.xdotool("mousemove 30 60 click 1 type --delay 0 hello");
    one.assert_text("hello");
    assert_eq!(one.now()["focused"], true);

    desktop.call("type", json!({"window": "two", "text": "é"}));
    desktop.xdotool("type abc");
    two.assert_text("éabc");
    desktop.xdotool(if desktop.is_rootful { "mousemove 30 30 click 1 key x" } else { "mousemove 30 60 click 1 key x" });
    one.assert_text("hellox");
}
when_rootful!(a_click_gives_the_keys_after_it_to_its_window and rootless);

fn both_move_the_same_pointer(open: impl Opener) {
    let desktop = open(json!({}));
    assert!(desktop.xdotool("getmouselocation").starts_with(if desktop.is_rootful {
        "x:640 y:400 "
    } else {
        "x:0 y:0 "
    }));
    let window = desktop.open_window("pad", Rect::new(100, 100, 400, 300), RED);
    let pressed_at = || Some(desktop.next_press()).map(|press| (press.root_x, press.root_y)).unwrap();
    desktop.call("pointer_move", json!({"x": 150, "y": 160}));
    desktop.xdotool("mousemove_relative 10 20 click 1");
    assert_eq!(pressed_at(), (160, 180));
    desktop.xdotool("mousemove 300 200");
    desktop.call("pointer_move", json!({"dx": 5, "dy": 5}));
    desktop.xdotool("mousemove_relative 1 1");
    desktop.call("click", json!({}));
    assert_eq!(pressed_at(), (306, 206));

    desktop.xdotool("mousemove 200 90 mousedown 1 mousemove 250 190 mouseup 1");
    desktop.await_place(window, "pad", Rect::new(150, 200, 400, 300));
}
when_rootful!(both_move_the_same_pointer and rootless);

fn keys_that_xtest_holds_change_no_text_and_can_be_released(open: impl Opener) {
    let desktop = open(json!({}));
    let terminal = desktop.terminal("terminal", Platform::X11);
    desktop.xdotool("keydown 50");
    desktop.call("key", json!({"combo": "a"}));
    desktop.call("type", json!({"text": "b"}));
    desktop.xdotool("key c keyup 50 key d keydown 50");
    desktop.call("key", json!({"combo": "shift", "action": "up"}));
    desktop.xdotool("key e key Caps_Lock");
    desktop.call("type", json!({"text": "f"}));
    desktop.xdotool("key 42 key Caps_Lock");
    desktop.call("key", json!({"combo": "h"}));
    terminal.assert_text("AbCdefGh");
}
when_rootful!(keys_that_xtest_holds_change_no_text_and_can_be_released and rootless);

fn a_global_hotkey_needs_no_window(open: impl Opener) {
    let desktop = open(json!({}));
    let (modifiers, mode) = (ModMask::CONTROL | ModMask::M1, GrabMode::ASYNC);
    desktop.x.grab_key(false, desktop.root, modifiers, KEYCODE_J, mode, mode).unwrap().check().unwrap();
    desktop.fail_saying("key", json!({"combo": "ctrl+j"}), "not_found", "focus");
    desktop.call("key", json!({"combo": "ctrl+alt+j"}));
    let pressed = desktop.next_key();
    assert_eq!((pressed.detail, u16::from(pressed.state)), (KEYCODE_J, modifiers.into()));
}
when_rootful!(a_global_hotkey_needs_no_window and rootless);

fn a_lone_borderless_form_that_takes_the_focus_is_a_window(open: impl Opener) {
    let (desktop, rect) = (open(json!({})), Rect::new(300, 300, 300, 120));
    let form = desktop.create("form", rect, RED);
    desktop.x.change_window_attributes(form, &ChangeWindowAttributesAux::new().override_redirect(1)).unwrap();
    desktop.x.map_window(form).unwrap();
    desktop.x.set_input_focus(InputFocus::PARENT, form, x11rb::CURRENT_TIME).unwrap().check().unwrap();
    assert_eq!(rect_of(&desktop.call("wait_for_window", json!({"pattern": "form"}))["window"]), rect);
    desktop.call("key", json!({"combo": "j"}));
    let pressed = desktop.next_key();
    assert_eq!((pressed.event, pressed.detail), (form, KEYCODE_J));
}
when_rootful!(a_lone_borderless_form_that_takes_the_focus_is_a_window and rootless);

fn a_confined_pointer_is_reported_where_x11_has_it(open: impl Opener) {
    let desktop = open(json!({}));
    let cage = desktop.open_window("cage", Rect::new(100, 100, 400, 300), RED);
    let (events, mode) = (EventMask::BUTTON_PRESS, GrabMode::ASYNC);
    desktop.call("pointer_move", json!({"x": 150, "y": 150}));
    desktop
        .x
        .grab_pointer(true, cage, events, mode, mode, cage, x11rb::NONE, x11rb::CURRENT_TIME)
        .unwrap()
        .reply()
        .unwrap();
    desktop
        .until("the confinement", || desktop.call("pointer_move", json!({"dx": 0, "dy": 0}))["pointer"] == "confined");
    let moved = desktop.call("pointer_move", json!({"x": 900, "y": 700}));
    assert_eq!((&moved["x"], &moved["y"]), (&json!(499), &json!(399)));
}
when_rootful!(a_confined_pointer_is_reported_where_x11_has_it);

fn a_launcher_that_grabs_the_keyboard_is_the_window_that_gets_the_keys(open: impl Opener) {
    let desktop = open(json!({}));
    desktop.terminal("terminal", Platform::X11);
    let (launcher, mode) = (desktop.create("launcher", Rect::new(0, 0, 1280, 20), RED), GrabMode::ASYNC);
    desktop.x.grab_keyboard(true, desktop.root, x11rb::CURRENT_TIME, mode, mode).unwrap().reply().unwrap();
    desktop.x.change_window_attributes(launcher, &ChangeWindowAttributesAux::new().override_redirect(1)).unwrap();
    desktop.show(launcher, "launcher");
    assert_eq!(desktop.call("key", json!({"combo": "j"}))["window"]["title"], "launcher");
    assert_eq!(desktop.next_key().detail, KEYCODE_J);
}
when_rootful!(a_launcher_that_grabs_the_keyboard_is_the_window_that_gets_the_keys and rootless);
