//! Drag and drop between a Wayland app and an X11 app, in both directions.

use diorama_geometry::Point;
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::display::*;
use crate::harness::eventually;

const GTK: &str = "dragging_gtk3.py";
const QT: &str = "dragging_qt.py";

/// The cells of the programs, from the left.
#[derive(Clone, Copy)]
enum Cell {
    Text,
    Uris,
    Bytes,
    Target,
    Refuser,
}

/// Opens a program at the left edge, `y` pixels from the top.
fn open<'a>(display: &'a TestDisplay, name: &str, platform: Platform, script: &str, y: i32) -> App<'a> {
    let mut app = display.script(name, platform, script);
    app.window = display.call("window_set", json!({"window": app.id(), "x": 20, "y": y}))["window"].take();
    app
}

/// A point of the screen, in the third tenth of the cell's width and the eighth of its height.
fn point(app: &App, cell: Cell) -> Point {
    let rect = rect_of(&app.window);
    let width = rect.width as i32 / 5;
    Point::new(rect.x + width * cell as i32 + width / 4, rect.y + rect.height as i32 * 3 / 4)
}

fn drag(display: &TestDisplay, from: Point, to: Point, modifiers: &[&str]) {
    display.call("drag", json!({"x": from.x, "y": from.y, "to_x": to.x, "to_y": to.y, "modifiers": modifiers}));
}

/// Presses the source's text, and moves it a little.
fn lift(display: &TestDisplay, source: &App) {
    let from = point(source, Cell::Text);
    display.call("click", json!({"x": from.x, "y": from.y, "action": "down"}));
    move_to(display, Point::new(from.x + 30, from.y));
    source.events_until("began");
}

fn move_to(display: &TestDisplay, to: Point) {
    display.call("pointer_move", json!(to));
}

fn carry_to_target(display: &TestDisplay, source: &App, target: &App) {
    let to = point(target, Cell::Target);
    lift(display, source);
    move_to(display, Point::new(to.x + 10, to.y));
    move_to(display, to);
    target.events_until("over");
}

fn release() -> Value {
    json!({"action": "up"})
}

#[track_caller]
fn assert_next(app: &App, expected: &str) {
    let kind = expected.split(' ').next().unwrap();
    assert_eq!(app.events_until(kind).last().unwrap(), expected);
}

fn drops(display: &TestDisplay, name: &str) -> usize {
    display.workspace.read(&format!("{name}.log")).matches("dropped").count()
}

/// The app gets the pointer as usual, and has had no drop since its last event that was read.
#[track_caller]
fn assert_free(display: &TestDisplay, app: &App) {
    display.call("click", json!(point(app, Cell::Refuser)));
    let events = app.events_until("pressed");
    assert!(!events.iter().any(|event| event.starts_with("dropped")), "{events:?}");
}

fn data_crosses(wayland_script: &str, x11_script: &str, platform: Platform, arguments: Value) {
    let display = TestDisplay::open_with(platform, arguments);
    let wayland = open(&display, "wayland", Platform::Wayland, wayland_script, 40);
    let x11 = open(&display, "x11", platform, x11_script, 400);
    for (source, target, name) in [(&wayland, &x11, "x11"), (&x11, &wayland, "wayland")] {
        let to = point(target, Cell::Target);
        let drags: [(_, &[&str], _, _); 3] = [
            (Cell::Text, &["shift"], "text", "move"),
            (Cell::Uris, &[], "uris", "copy"),
            (Cell::Bytes, &[], "bytes", "copy"),
        ];
        for (earlier, (cell, modifiers, content, action)) in drags.into_iter().enumerate() {
            drag(&display, point(source, cell), to, modifiers);
            assert_eq!(drops(&display, name), earlier + 1, "when the drag of {content} to {name} answered");
            assert_next(target, &format!("dropped {content} {action} 2 7"));
            assert_next(source, &format!("ended {action}"));
        }

        drag(&display, point(source, Cell::Text), point(target, Cell::Refuser), &[]);
        assert_next(source, "ended none");

        lift(&display, source);
        move_to(&display, to);
        display.call("click", release());
        assert_next(target, "dropped text copy 2 7");
        assert_next(source, "ended copy");

        carry_to_target(&display, source, target);
        display.call("key", json!({"combo": "Escape"}));
        assert_next(source, "ended none");
        target.events_until("left");
        display.call("click", release());
        assert_free(&display, target);
    }
}
cases!(data_crosses:
    gtk3_and_qt(GTK, QT, Platform::X11, json!({})),
    qt_and_gtk3(QT, GTK, Platform::X11, json!({"scale": 2})),
    gtk3_and_gtk3_new_x11(GTK, GTK, Platform::NewX11, json!({"scale": 2})),
    qt_and_qt_new_x11(QT, QT, Platform::NewX11, json!({})),
    gtk3_and_gtk3_rootful(GTK, GTK, Platform::X11, json!({"rootful": true})),
    qt_and_qt_rootful_new_x11(QT, QT, Platform::NewX11, json!({"rootful": true})),
);

/// X11 knows nothing of the Wayland window, and has one of its own at that place.
fn only_the_window_on_top_gets_the_drop(script: &str, arguments: Value) {
    let display = TestDisplay::open_with(Platform::X11, arguments);
    let beneath = open(&display, "beneath", Platform::X11, GTK, 400);
    let on_top = open(&display, "on top", Platform::Wayland, GTK, 400);
    let source = open(&display, "source", Platform::X11, script, 40);
    lift(&display, &source);
    move_to(&display, point(&on_top, Cell::Target));
    display.call("click", release());
    assert_next(&on_top, "dropped text copy 2 7");
    assert_next(&source, "ended copy");

    // Back from the Wayland window in one motion, the drag is X11's own again.
    carry_to_target(&display, &source, &on_top);
    move_to(&display, point(&source, Cell::Target));
    display.call("click", release());
    assert_next(&source, "dropped text copy 2 7");
    assert_free(&display, &on_top);
    display.call("focus", json!({"window": beneath.id()}));
    assert_free(&display, &beneath);
}
cases!(only_the_window_on_top_gets_the_drop:
    gtk3(GTK, json!({})),
    qt(QT, json!({})),
    qt_rootful(QT, json!({"rootful": true})),
);

fn kill(display: &TestDisplay, app: &App) {
    app.signal(Signal::SIGKILL);
    eventually("its window to close", || display.windows().iter().all(|it| it["id"] != *app.id()).then_some(()));
}

fn nothing_stays_stuck(source_platform: Platform, target_platform: Platform) {
    let display = TestDisplay::open(Platform::X11);
    let source = open(&display, "source", source_platform, GTK, 40);
    let target = open(&display, "target", target_platform, GTK, 400);

    carry_to_target(&display, &source, &target);
    target.signal(Signal::SIGSTOP);
    display.fail_saying("click", release(), "unresponsive", "The drop was cancelled.");
    assert_next(&source, "ended none");
    target.signal(Signal::SIGCONT);
    target.events_until("left");
    assert_free(&display, &target);

    carry_to_target(&display, &source, &target);
    kill(&display, &target);
    display.call("click", release());
    assert_next(&source, "ended none");

    let target = open(&display, "second target", target_platform, GTK, 400);
    carry_to_target(&display, &source, &target);
    kill(&display, &source);
    target.events_until("left");
    display.call("click", release());
    assert_free(&display, &target);
}
cases!(nothing_stays_stuck:
    from_wayland(Platform::Wayland, Platform::X11),
    from_x11(Platform::X11, Platform::Wayland),
);

fn a_source_that_hangs_drops_nothing(source_platform: Platform, target_platform: Platform) {
    let display = TestDisplay::open(Platform::X11);
    let source = open(&display, "source", source_platform, GTK, 40);
    let target = open(&display, "target", target_platform, GTK, 400);
    carry_to_target(&display, &source, &target);
    source.signal(Signal::SIGSTOP);
    display.fail_saying("click", release(), "unresponsive", "The drop was cancelled.");
    target.events_until("left");
    source.signal(Signal::SIGCONT);
    assert_next(&source, "ended none");
    assert_free(&display, &target);
}
cases!(a_source_that_hangs_drops_nothing:
    from_wayland(Platform::Wayland, Platform::X11),
    from_x11(Platform::X11, Platform::Wayland),
);
