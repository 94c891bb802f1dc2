//! Workspaces and pinned windows.

use serde_json::{Value, json};

use super::display::*;

fn shows_pad(display: &TestDisplay) -> bool {
    display.answer("screenshot", json!({})).image().pixels().any(|pixel| *pixel == PAD_COLOUR)
}

fn shown_workspace(display: &TestDisplay) -> Value {
    display.call("display_list", json!({}))["displays"][0]["workspace"].take()
}

fn input_follows_a_window_to_its_workspace(platform: Platform) {
    let display = TestDisplay::open(platform);
    let (terminal, app) = (display.terminal("terminal", platform), display.testbed(Toolkit::Gtk3));
    let sent = display.call("window_set", json!({"window": app.id(), "workspace": 2}));
    assert_eq!((&sent["window"]["workspace"], &sent["focused"]["id"]), (&json!(2), terminal.id()));
    assert!(!shows_pad(&display));

    // The testbed lay over this point, and X11 still has its window there.
    display.call("click", json!({"x": 640, "y": 450}));
    display.call("type", json!({"text": "here"}));
    terminal.assert_text("here");
    assert_eq!(display.find_colour(PAD_COLOUR, &json!({"window": app.id()})).width, 600);
    assert_eq!(shown_workspace(&display), 1, "looking does not switch");

    app.at("click", on_pad(5, 6), json!({}));
    assert_eq!(app.events_until("release"), ["press 1 5 6", "release 1 5 6"]);
    assert!(shown_workspace(&display) == 2 && shows_pad(&display));
    display.call("type", json!({"window": terminal.id(), "text": " again"}));
    terminal.assert_text("here again");
    assert!(shown_workspace(&display) == 1 && !shows_pad(&display));

    assert_eq!(display.call("display_set", json!({"workspace": 3}))["workspace"], 3);
    display.fail("type", json!({"text": "lost"}), "not_found");
    let pinned = display.call("window_set", json!({"window": app.id(), "pinned": true}))["window"].take();
    assert_eq!((&pinned["pinned"], &pinned["workspace"], &pinned["focused"]), (&json!(true), &json!(3), &json!(true)));
    display.call("display_set", json!({"workspace": 4}));
    assert!(shows_pad(&display));
    assert_eq!(display.call("window_set", json!({"window": app.id(), "pinned": false}))["window"]["workspace"], 4);
    display.call("display_set", json!({"workspace": 1}));
    assert!(!shows_pad(&display));

    display.fail("display_set", json!({"workspace": 0}), "invalid_argument");
    display.fail("window_set", json!({"window": app.id(), "workspace": 2, "pinned": true}), "invalid_argument");
}
cases!(input_follows_a_window_to_its_workspace: wayland(Platform::Wayland), x11(Platform::X11));
