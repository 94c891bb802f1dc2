//! Clicks, drags, the wheel and menus, as each toolkit receives them.

use diorama_geometry::{Point, Rect};
use serde_json::json;

use super::display::*;

/// One test does it all, since starting the toolkit is what takes the time.
fn the_pointer_works(toolkit: Toolkit, platform: Platform) {
    let display = TestDisplay::open(platform);
    let app = display.testbed(toolkit);
    clicks_land_on_their_pixel(&app);
    a_count_of_two_is_one_double_click(&app);
    a_drag_has_motions_between_press_and_release(&app);
    each_notch_scrolls_once(&app);
    colours_are_exact(&display, &app);
    a_menu_shows_in_its_windows_screenshot_and_takes_a_click(&display, &app);
    a_click_on_the_background_closes_a_menu(&display, &app);

    app.drag(DRAG_SOURCE, DROP_TARGET);
    assert_eq!(app.events_until("dropped").last().unwrap(), "dropped dragged é");
}
in_every_toolkit!(the_pointer_works);

fn clicks_land_on_their_pixel(app: &App) {
    app.at("click", on_pad(0, 0), json!({}));
    assert_eq!(app.events_until("release"), ["press 1 0 0", "release 1 0 0"]);
    // The move, the press and the release reach the app together.
    for x in [20, 40] {
        app.at("click", on_pad(x, 70), json!({"hold_ms": 0, "settle_ms": 0}));
        assert_eq!(app.events_until("release"), [format!("press 1 {x} 70"), format!("release 1 {x} 70")]);
    }
    for (button, number, x) in [("middle", 2, 100), ("right", 3, 200), ("back", 8, 300), ("forward", 9, 599)] {
        app.at("click", on_pad(x, 149), json!({"button": button, "modifiers": ["ctrl"], "hold_ms": 0}));
        let expected = [format!("press {number} {x} 149 ctrl"), format!("release {number} {x} 149")];
        assert_eq!(app.events_until("release"), expected);
    }
}

fn a_count_of_two_is_one_double_click(app: &App) {
    for _ in 0..2 {
        assert_eq!(app.at("pointer_move", on_pad(50, 50), json!({}))["x"], rect_of(&app.window).x + 50);
    }
    // One right after another, elsewhere and in the same place.
    for x in [50, 120, 120] {
        app.at("click", on_pad(x, 50), json!({"count": 2}));
        let (press, release) = (format!("press 1 {x} 50"), format!("release 1 {x} 50"));
        assert_eq!(app.events_until("release"), [&*press, &release]);
        assert_eq!(app.events_until("release"), [&*press, "double", &release]);
    }
}

fn a_drag_has_motions_between_press_and_release(app: &App) {
    // It ends outside the window, which still gets the events.
    app.drag(on_pad(400, 20), on_pad(700, 80));
    let events = app.events_until("release");
    let [press, motions @ .., release] = events.as_slice() else { panic!("{events:?}") };
    assert_eq!([press, release], ["press 1 400 20", "release 1 700 80"]);
    assert!(!motions.is_empty() && motions.iter().all(|event| event.starts_with("motion")), "{events:?}");
}

fn each_notch_scrolls_once(app: &App) {
    for (axis, notches) in [("dy", 1), ("dy", 1), ("dy", -1), ("dx", 1), ("dx", -1)] {
        app.at("scroll", on_pad(10, 10), json!({axis: notches}));
    }
    let expected = ["scroll down", "scroll down", "scroll up", "scroll right", "scroll left"];
    assert_eq!(app.events_until("scroll left"), expected);
}

fn colours_are_exact(display: &TestDisplay, app: &App) {
    let window = rect_of(&app.window);
    assert_eq!(display.find_colour(PAD_COLOUR, &json!({})), Rect::new(window.x, window.y + PAD.y, 600, 150));
}

fn open_menu(display: &TestDisplay, app: &App) -> Point {
    app.at("click", MENU, json!({}));
    display.find_colour(ITEM_COLOUR, &json!({"window": app.id()})).center()
}

fn a_menu_shows_in_its_windows_screenshot_and_takes_a_click(display: &TestDisplay, app: &App) {
    let (item, window) = (open_menu(display, app), rect_of(&app.window));
    assert!(Rect::new(window.x, window.bottom(), 100, 120).contains(item), "{item} is not under its button");
    assert_eq!(display.windows().len(), 1);
    assert_eq!(display.call("click", json!({"x": item.x, "y": item.y}))["window"]["id"], *app.id());
    app.events_until("chosen");
}

fn a_click_on_the_background_closes_a_menu(display: &TestDisplay, app: &App) {
    app.at("click", on_pad(5, 5), json!({}));
    app.events_until("release 1 5 5");
    open_menu(display, app);
    assert!(display.call("click", json!({"x": 5, "y": 5}))["window"].is_null());
    assert_eq!(app.events_until("menu closed"), ["menu closed"]);
    assert_eq!(app.now()["focused"], true);
}
