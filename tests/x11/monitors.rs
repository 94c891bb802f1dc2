//! Several monitors, as each kind of app sees them.

use diorama_geometry::Rect;
use serde_json::json;
use x11rb::protocol::randr::{Connection, ConnectionExt as _, GetOutputInfoReply, Rotation};

use super::client::*;
use crate::harness::{PYTHON, Server};

const MONITORS: [Rect; 2] = [Rect::new(0, 0, 1280, 800), Rect::new(1280, 0, 1024, 600)];
const GTK_MONITORS: &str = "import gi; gi.require_version('Gdk', '3.0'); from gi.repository import Gdk
display = Gdk.Display.get_default()
rects = [display.get_monitor(index).get_geometry() for index in range(display.get_n_monitors())]
print(sorted((it.x, it.y, it.width, it.height) for it in rects))";
const XINERAMA_MONITORS: &str = "import Xlib.display
print([(it.x, it.y, it.width, it.height) for it in Xlib.display.Display().xinerama_query_screens().screens])";

const WIN32_MONITORS: &str = r#"#include <stdio.h>
#include <windows.h>
static BOOL CALLBACK print(HMONITOR monitor, HDC context, RECT *r, LPARAM unused) {
    return printf("(%ld, %ld, %ld, %ld)", r->left, r->top, r->right - r->left, r->bottom - r->top) > 0;
}
int main(void) { return !EnumDisplayMonitors(NULL, NULL, print, 0); }"#;

fn connected_outputs(desktop: &Desktop) -> Vec<(u32, GetOutputInfoReply)> {
    let outputs = desktop.x.randr_get_screen_resources_current(desktop.root).unwrap().reply().unwrap().outputs;
    let info = |output| (output, desktop.x.randr_get_output_info(output, 0).unwrap().reply().unwrap());
    outputs.into_iter().map(info).filter(|(_, info)| info.connection == Connection::CONNECTED).collect()
}

fn every_protocol_has_the_same_monitors(open: impl Opener) {
    let desktop = open(json!({"monitors": ["1280x800", "1024x600"]}));
    assert_eq!((&desktop.opened["monitors"], &desktop.opened["width"]), (&json!(MONITORS), &json!(2304)));
    let monitors = desktop.x.randr_get_monitors(desktop.root, true).unwrap().reply().unwrap().monitors;
    let rects =
        monitors.iter().map(|it| (Rect::new(it.x.into(), it.y.into(), it.width.into(), it.height.into()), it.primary));
    assert_eq!(rects.collect::<Vec<_>>(), [(MONITORS[0], true), (MONITORS[1], false)]);
    let areas = connected_outputs(&desktop).into_iter().map(|(_, output)| {
        let crtc = desktop.x.randr_get_crtc_info(output.crtc, 0).unwrap().reply().unwrap();
        Rect::new(crtc.x.into(), crtc.y.into(), crtc.width.into(), crtc.height.into())
    });
    assert_eq!(areas.collect::<Vec<_>>(), MONITORS);
    for (script, shell) in [(GTK_MONITORS, "wayland"), (XINERAMA_MONITORS, "x11")] {
        let reply =
            desktop.call("launch", json!({"app": PYTHON, "args": ["-c", script], "shell": shell, "wait_for": "exit"}));
        assert_eq!(reply["output"].as_str().unwrap().trim(), "[(0, 0, 1280, 800), (1280, 0, 1024, 600)]");
    }

    let window = desktop.open_window("window", Rect::new(100, 500, 300, 200), RED);
    desktop.call("window_set", json!({"window": "window", "monitor": 2}));
    desktop.await_place(window, "window", Rect::new(1380, 397, 300, 200));
    let panel = desktop.create("panel", Rect::new(0, 0, 1280, 40), GREEN);
    desktop.set(panel, "_NET_WM_STRUT_PARTIAL", "CARDINAL", &[0, 0, 40, 0, 0, 0, 0, 0, 0, 1279, 0, 0]);
    desktop.set(panel, "_NET_WM_WINDOW_TYPE", "ATOM", &[desktop.atom("_NET_WM_WINDOW_TYPE_DOCK")]);
    desktop.show(panel, "panel");
    desktop.call("window_set", json!({"window": "window", "state": "maximized"}));
    desktop.await_place(window, "window", Rect::new(1280, 24, 1024, 576));
    desktop.call("window_set", json!({"window": "window", "state": "fullscreen"}));
    desktop.await_place(window, "window", MONITORS[1]);
    let second = desktop.screenshot(json!({"monitor": 2}));
    assert!(second.dimensions() == (1024, 600) && second.pixels().all(|pixel| *pixel == RED));
    desktop.call("window_set", json!({"window": "window", "monitor": 1}));
    desktop.await_place(window, "window", MONITORS[0]);

    desktop.fail_saying("screenshot", json!({"monitor": 3}), "invalid_argument", "the display has 2");
    desktop.fail_saying("click", json!({"x": 1500, "y": 700}), "invalid_argument", "off the screen");
    desktop.fail_saying("display_set", json!({"width": 900}), "invalid_argument", "several monitors");
}
when_rootful!(every_protocol_has_the_same_monitors and rootless);

#[test]
fn wine_sees_each_monitor_of_a_new_rootful_xwayland() {
    let desktop = Desktop::opener(Platform::NewX11, true)(json!({"monitors": ["1280x800", "1024x600"]}));
    desktop.workspace.build_windows_program("monitors", WIN32_MONITORS, &["-lgdi32"]);
    let reply = desktop.call("launch", json!({"app": "monitors.exe", "wait_for": "exit"}));
    assert!(reply["output"].as_str().unwrap().contains("(0, 0, 1280, 800)(1280, 0, 1024, 600)"), "{reply}");
}

#[test]
fn setting_the_mode_of_one_output_leaves_the_root_whole() {
    let desktop = Desktop::opener(Platform::NewX11, true)(json!({"monitors": ["1280x800", "1024x600"]}));
    let (output, info) = connected_outputs(&desktop).remove(0);
    for (mode, outputs) in [(x11rb::NONE, &[][..]), (info.modes[0], &[output])] {
        let set = desktop.x.randr_set_crtc_config(info.crtc, 0, 0, 0, 0, mode, Rotation::ROTATE0, outputs);
        set.unwrap().reply().unwrap();
    }
    desktop.until("the whole root", || desktop.place(desktop.root) == Rect::new(0, 0, 2304, 800));
}

/// Elsewhere an output has none, and apps assume 96 dots per inch.
#[test]
fn the_output_of_a_new_rootful_xwayland_has_the_physical_size_of_its_pixels() {
    let open = Desktop::opener(Platform::NewX11, true);
    let (_, output) = connected_outputs(&open(json!({"width": 1200, "height": 900}))).remove(0);
    assert_eq!((output.mm_width, output.mm_height), (317, 238));
}

#[test]
fn a_wrong_monitor_is_named() {
    let server = Server::start();
    server.fail_saying("display_open", json!({"monitors": ["800x600", "wide"]}), "invalid_argument", "\"wide\"");
    server.fail_saying("display_open", json!({"monitors": ["800x600"], "width": 900}), "invalid_argument", "not both");
    server.fail_saying("display_open", json!({"monitors": ["8000x600", "800x600"]}), "limit", "wider than");
}
