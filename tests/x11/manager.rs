//! The window manager keeps to ICCCM and EWMH.

use diorama_geometry::Rect;
use serde_json::json;
use x11rb::protocol::Event;
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{
    ButtonIndex, ChangeWindowAttributesAux, ClipOrdering, ConfigureWindowAux, ConnectionExt as _, EventMask, GrabMode,
    InputFocus, ModMask, Rectangle, StackMode,
};

use super::client::*;
use crate::harness::{PYTHON, repository};

const PLACE: Rect = Rect::new(100, 100, 300, 200);
const NORMAL: u32 = 1;
const ICONIC: u32 = 3;
/// The flags of `WM_HINTS`.
const HAS_INPUT: u32 = 1;
const HAS_STATE: u32 = 2;
/// A flag of `_MOTIF_WM_HINTS`, and one of those modes.
const HAS_INPUT_MODE: u32 = 4;
const APPLICATION_MODAL: u32 = 3;
const SOUTH_EAST_GRAVITY: u32 = 9;

fn await_mapping(desktop: &Desktop, window: u32) {
    desktop
        .next_event("the mapping", |event| matches!(event, Event::MapNotify(it) if it.window == window).then_some(()));
}

fn a_window_has_the_focus_when_it_is_mapped_unless_it_declines(open: impl Opener) {
    let desktop = open(json!({}));
    let first = desktop.create("first", PLACE, RED);
    desktop.x.map_window(first).unwrap();
    await_mapping(&desktop, first);
    assert_eq!(desktop.focus(), first);

    let quiet = desktop.create("quiet", PLACE.moved_by(400, 0), GREEN);
    desktop.set(quiet, "_NET_WM_USER_TIME", "CARDINAL", &[0]);
    assert_eq!(desktop.show(quiet, "quiet")["focused"], false);
    let clock = desktop.create("clock", PLACE.moved_by(0, 300), GREEN);
    desktop.set(clock, "WM_HINTS", "WM_HINTS", &[HAS_INPUT, 0, 0, 0, 0, 0, 0, 0, 0]);
    desktop.show(clock, "clock");
    desktop.call("click", json!({"x": 150, "y": 450}));
    desktop.until("the first window's focus", || desktop.listed("first")["focused"] == true);
    assert_eq!(desktop.focus(), first);
    desktop.call("click", json!({"x": 550, "y": 150}));
    assert_eq!(desktop.focus(), quiet);
    assert_eq!(desktop.get(desktop.root, "_NET_CLIENT_LIST"), [first, quiet, clock]);
}
when_rootful!(a_window_has_the_focus_when_it_is_mapped_unless_it_declines and rootless);

fn a_dialog_that_is_modal_in_motifs_way_keeps_text_from_its_parent(open: impl Opener) {
    let desktop = open(json!({}));
    let parent = desktop.create("parent", PLACE, RED);
    desktop.show(parent, "parent");
    let dialog = desktop.create("dialog", PLACE.moved_by(400, 0), GREEN);
    desktop.set(dialog, "WM_TRANSIENT_FOR", "WINDOW", &[parent]);
    desktop.set(dialog, "_MOTIF_WM_HINTS", "_MOTIF_WM_HINTS", &[HAS_INPUT_MODE, 0, 0, APPLICATION_MODAL, 0]);
    desktop.show(dialog, "dialog");
    desktop.fail_saying("type", json!({"text": "lost", "window": "parent"}), "invalid_argument", "blocks w1");
}
when_rootful!(a_dialog_that_is_modal_in_motifs_way_keeps_text_from_its_parent and rootless);

fn an_iconic_window_is_unmapped_and_mapping_restores_it(open: impl Opener) {
    let desktop = open(json!({}));
    let await_state = |window, title, state| {
        let name = if state == ICONIC { "minimized" } else { "normal" };
        desktop.until(&format!("{title} to be {name}"), || {
            let is_listed = desktop.windows().iter().any(|it| it["title"] == title && it["state"] == name);
            is_listed
                && desktop.get(window, "WM_STATE").first() == Some(&state)
                && desktop.is_viewable(window) == (state == NORMAL)
        });
    };
    let early = desktop.create("early", PLACE, RED);
    desktop.x.map_window(early).unwrap();
    desktop.ask(early, "WM_CHANGE_STATE", [ICONIC, 0, 0, 0, 0]);
    await_state(early, "early", ICONIC);
    assert!(desktop.has_state(early, "HIDDEN"));
    desktop.x.map_window(early).unwrap().check().unwrap();
    await_state(early, "early", NORMAL);

    let born = desktop.create("born", PLACE, GREEN);
    desktop.set(born, "WM_HINTS", "WM_HINTS", &[HAS_STATE, 0, ICONIC, 0, 0, 0, 0, 0, 0]);
    assert_eq!(desktop.show(born, "born")["state"], "minimized");
    desktop.call("focus", json!({"window": "born"}));
    await_state(born, "born", NORMAL);
    assert_eq!(desktop.find_colour(GREEN, &json!({})), PLACE);

    desktop.x.unmap_window(born).unwrap().check().unwrap();
    desktop.await_order(&["early"]);
    desktop.until("its states to go", || desktop.get(born, "_NET_WM_STATE").is_empty() && desktop.focus() == early);
    assert_eq!(rect_of(&desktop.show(born, "born")), PLACE);
}
when_rootful!(an_iconic_window_is_unmapped_and_mapping_restores_it and rootless);

fn the_last_of_a_burst_of_requests_to_iconify_and_map_decides(open: impl Opener) {
    let desktop = open(json!({}));
    let iconify = |window| desktop.ask(window, "WM_CHANGE_STATE", [ICONIC, 0, 0, 0, 0]);
    let map = |window| drop(desktop.x.map_window(window).unwrap());
    let [shown, hidden, withdrawn] = ["shown", "hidden", "withdrawn"].map(|it| desktop.open_window(it, PLACE, RED));
    let born = desktop.create("born", PLACE, RED);
    for window in [born, withdrawn] {
        desktop.set(window, "WM_HINTS", "WM_HINTS", &[HAS_STATE, 0, ICONIC, 0, 0, 0, 0, 0, 0]);
    }
    // The grab keeps the window manager from unmapping a window before its next request. A rootless Xwayland ignores
    // an app's grab, so there the manager may come between any two.
    desktop.x.grab_server().unwrap();
    for window in [shown, hidden, born] {
        iconify(window);
        map(window);
    }
    iconify(hidden);
    iconify(withdrawn);
    desktop.withdraw(withdrawn);
    map(withdrawn);
    desktop.x.ungrab_server().unwrap();
    // By the time that a later window shows, all of that is handled.
    desktop.open_window("later", PLACE, GREEN);
    let states = ["shown", "hidden", "born", "withdrawn"].map(|title| desktop.listed(title)["state"].take());
    assert_eq!(states, ["normal", "minimized", "minimized", "minimized"]);
    assert!(desktop.is_viewable(shown) && desktop.get(shown, "WM_STATE")[0] == NORMAL);
}
when_rootful!(the_last_of_a_burst_of_requests_to_iconify_and_map_decides and rootless);

fn an_app_that_unmaps_its_window_just_before_the_manager_does_has_withdrawn_it(open: impl Opener) {
    let desktop = open(json!({}));
    let window = desktop.open_window("withdrawn", PLACE, RED);
    let first_id = desktop.listed("withdrawn")["id"].take();
    // The grab holds the manager's request to unmap back until after the app's.
    desktop.x.grab_server().unwrap();
    desktop.ask(window, "WM_CHANGE_STATE", [ICONIC, 0, 0, 0, 0]);
    // The manager usually decides to unmap it during this call. It cannot be waited for, since the grab may have caught
    // it in an earlier request.
    desktop.windows();
    desktop.x.unmap_window(window).unwrap();
    desktop.x.ungrab_server().unwrap();
    desktop.open_window("later", PLACE, GREEN);
    assert!(desktop.windows().iter().all(|it| it["id"] != first_id));
}
when_rootful!(an_app_that_unmaps_its_window_just_before_the_manager_does_has_withdrawn_it);

/// A click minimises and restores it. A key ends it, with status 0 if Qt counts it as shown.
const QT_RESTORING: &str = "import sys; sys.path.insert(0, sys.argv[1])
from qt_binding import QtWidgets
class Window(QtWidgets.QLabel):
    def mouseReleaseEvent(self, event):
        self.showMinimized(); self.showNormal(); self.setWindowTitle('restored')
    def keyPressEvent(self, event):
        app.exit(int(self.isMinimized() or not self.windowHandle().isExposed()))
app = QtWidgets.QApplication([]); window = Window(); window.resize(300, 200); window.show(); sys.exit(app.exec())";

#[test]
fn qt_shows_a_window_that_it_minimises_and_restores_with_no_pause() {
    let desktop = Desktop::opener(Platform::X11, true)(json!({}));
    let apps = repository("tests/apps");
    let qt = desktop.launch("qt", Platform::X11, PYTHON, &["-c", QT_RESTORING, apps.to_str().unwrap()]);
    let middle = rect_of(&qt.window).center();
    desktop.call("click", json!({"x": middle.x, "y": middle.y}));
    desktop.call("wait_for_window", json!({"pattern": "restored"}));
    desktop.open_window("later", PLACE, GREEN);
    assert_eq!(desktop.listed("restored")["state"], "normal");
    desktop.call("key", json!({"combo": "a", "window": "restored"}));
    desktop.call("expect", json!({"exit_code": 0}));
}

fn windows_keep_their_levels_and_can_be_restacked(open: impl Opener) {
    let desktop = open(json!({}));
    let pinned = desktop.open_window("pinned", PLACE, RED);
    desktop.ask_for_state(pinned, "ABOVE", true);
    let [a, b] = ["a", "b"].map(|title| desktop.open_window(title, PLACE, GREEN));
    desktop.await_order(&["pinned", "b", "a"]);
    assert!(desktop.has_state(pinned, "ABOVE") && desktop.focus() == b);
    assert_eq!(desktop.screenshot(json!({}))[(150, 150)], RED);

    desktop.x.configure_window(b, &ConfigureWindowAux::new().stack_mode(StackMode::BELOW)).unwrap().check().unwrap();
    desktop.await_order(&["pinned", "a", "b"]);
    desktop.ask(b, "_NET_RESTACK_WINDOW", [2, a, StackMode::ABOVE.into(), 0, 0]);
    desktop.await_order(&["pinned", "b", "a"]);
    desktop.ask_for_state(pinned, "BELOW", true);
    desktop.until("the lists", || desktop.get(desktop.root, "_NET_CLIENT_LIST_STACKING") == [pinned, a, b]);
    assert!(!desktop.has_state(pinned, "ABOVE"));
}
when_rootful!(windows_keep_their_levels_and_can_be_restacked and rootless);

fn places_follow_gravity_and_panels(open: impl Opener) {
    let desktop = open(json!({}));
    let window = desktop.create("window", Rect::new(980, 600, 300, 200), RED);
    desktop.ask(window, "_NET_REQUEST_FRAME_EXTENTS", [0; 5]);
    desktop.until("the frame's extents", || desktop.get(window, "_NET_FRAME_EXTENTS") == [3, 3, 27, 3]);
    desktop.set_gravity(window, SOUTH_EAST_GRAVITY);
    desktop.show(window, "window");
    desktop.await_place(window, "window", Rect::new(977, 597, 300, 200));
    desktop.ask(window, "_NET_MOVERESIZE_WINDOW", [0xc00, 0, 0, 400, 300]);
    desktop.await_place(window, "window", Rect::new(877, 497, 400, 300));
    desktop.ask(window, "_NET_MOVERESIZE_WINDOW", [0x301, 50, 60, 0, 0]);
    desktop.await_place(window, "window", Rect::new(53, 87, 400, 300));

    desktop.ask(window, "_NET_MOVERESIZE_WINDOW", [0x10a, 5000, 0, 0, 0]);
    desktop.await_place(window, "window", Rect::new(if desktop.is_rootful { 5000 } else { 1248 }, 87, 400, 300));
    assert!(rect_of(&desktop.call("focus", json!({"window": "window"}))["window"]).x < 1280);
    desktop.call("window_set", json!({"window": "window", "x": 53}));

    let panel = desktop.create("panel", Rect::new(0, 760, 1280, 40), GREEN);
    desktop.set(panel, "_NET_WM_WINDOW_TYPE", "ATOM", &[desktop.atom("_NET_WM_WINDOW_TYPE_DOCK")]);
    desktop.set(panel, "_NET_WM_STRUT", "CARDINAL", &[0, 0, 0, 40]);
    desktop.show(panel, "panel");
    desktop.ask_for_state(window, "MAXIMIZED_VERT", true);
    desktop.await_place(window, "window", Rect::new(53, 27, 400, 730));
    desktop.ask(window, "_NET_MOVERESIZE_WINDOW", [0x10a, 70, 0, 0, 0]);
    desktop.ask_for_state(window, "MAXIMIZED_VERT", false);
    desktop.await_place(window, "window", Rect::new(70, 87, 400, 300));
    desktop.ask_for_state(window, "MAXIMIZED_VERT", true);
    desktop.ask_for_state(window, "MAXIMIZED_HORZ", true);
    desktop.await_place(window, "window", Rect::new(0, 24, 1280, 736));
    assert_eq!(desktop.listed("window")["state"], "maximized");
    assert_eq!(desktop.get(desktop.root, "_NET_WORKAREA"), [0, 0, 1280, 760]);
    desktop.ask_for_state(window, "FULLSCREEN", true);
    desktop.await_order(&["window", "panel"]);
}
when_rootful!(places_follow_gravity_and_panels and rootless);

fn a_hole_shows_what_is_behind_it_and_lets_clicks_through(open: impl Opener) {
    let desktop = open(json!({}));
    let behind = desktop.open_window("behind", PLACE, GREEN);
    let shaped = desktop.open_window("shaped", PLACE, RED);
    let hole = [Rectangle { x: 50, y: 50, width: 100, height: 100 }];
    desktop
        .x
        .shape_rectangles(SO::SUBTRACT, SK::BOUNDING, ClipOrdering::UNSORTED, shaped, 0, 0, &hole)
        .unwrap()
        .check()
        .unwrap();
    assert_eq!(desktop.find_colour(GREEN, &json!({})), Rect::new(150, 150, 100, 100));
    desktop.call("click", json!({"x": 200, "y": 200}));
    assert_eq!(desktop.next_press().event, behind);
}
when_rootful!(a_hole_shows_what_is_behind_it_and_lets_clicks_through and rootless);

fn a_window_that_is_withdrawn_at_once_never_shows(open: impl Opener) {
    let desktop = open(json!({}));
    let windows: Vec<u32> = (0..40).map(|_| desktop.create("brief", PLACE, RED)).collect();
    for (round_trips, &window) in windows.iter().enumerate() {
        desktop.x.map_window(window).unwrap();
        (0..round_trips).for_each(|_| _ = desktop.focus());
        desktop.withdraw(window);
    }
    desktop.open_window("last", PLACE, GREEN);
    desktop.await_order(&["last"]);
    assert_eq!(windows.iter().filter(|&&window| desktop.is_viewable(window)).count(), 0);
}
when_rootful!(a_window_that_is_withdrawn_at_once_never_shows and rootless);

fn an_app_keeps_its_own_grabs_and_keys_go_to_the_listed_focus(open: impl Opener) {
    let desktop = open(json!({}));
    let [hovered, focused] = [0, 400].map(|x| desktop.open_window(&format!("at {x}"), PLACE.moved_by(x, 0), RED));
    let (events, mode, none) = (EventMask::BUTTON_PRESS, GrabMode::ASYNC, x11rb::NONE);
    let grab = desktop.x.grab_button(false, hovered, events, mode, mode, none, none, ButtonIndex::M1, ModMask::M1);
    grab.unwrap().check().unwrap();

    desktop.call("pointer_move", json!({"x": 150, "y": 150}));
    desktop
        .x
        .set_input_focus(InputFocus::NONE, InputFocus::POINTER_ROOT, x11rb::CURRENT_TIME)
        .unwrap()
        .check()
        .unwrap();
    desktop.call("key", json!({"combo": "j"}));
    assert_eq!(desktop.next_key().event, focused);
}
when_rootful!(an_app_keeps_its_own_grabs_and_keys_go_to_the_listed_focus and rootless);

fn a_click_goes_to_the_window_that_the_reply_names_beside_a_menu_of_another_workspace(open: impl Opener) {
    let desktop = open(json!({}));
    let [staying, _] = ["staying", "leaving"].map(|title| desktop.open_window(title, PLACE, RED));
    let menu = desktop.create("menu", Rect::new(120, 120, 100, 100), GREEN);
    desktop.x.change_window_attributes(menu, &ChangeWindowAttributesAux::new().override_redirect(1)).unwrap();
    desktop.x.map_window(menu).unwrap().check().unwrap();
    desktop.find_colour(GREEN, &json!({}));
    desktop.call("window_set", json!({"window": "leaving", "workspace": 2}));
    let named = desktop.call("click", json!({"x": 150, "y": 150}))["window"]["title"].take();
    let expected = if desktop.is_rootful { (json!("leaving"), menu) } else { (json!("staying"), staying) };
    assert_eq!((named, desktop.next_press().event), expected);
}
when_rootful!(a_click_goes_to_the_window_that_the_reply_names_beside_a_menu_of_another_workspace and rootless);
