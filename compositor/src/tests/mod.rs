//! The compositor with Wayland clients in the same process.

mod client;
mod offers;

use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_geometry::{Point, Rect};
use futures::executor::block_on;

use self::client::{Client, Display, config};
use crate::selection::UTF8_TEXT;
use crate::{Button, Compositor, Cursor, Error, Event, InputScope, Key, Press, Selection, Window, XwaylandConfig};

const RED: [u8; 3] = [200, 1, 2];
const BLUE: [u8; 3] = [3, 4, 201];

fn colour_at(display: &Display, x: u32, y: u32) -> [u8; 3] {
    block_on(display.compositor.capture(Cursor::Hidden)).unwrap().image.get_pixel(x, y).0
}

fn small_window_over_large(display: &Display, client: &mut Client) -> [Window; 2] {
    for size in [(200, 200), (10, 10)] {
        let window = client.toplevel();
        client.paint(&window.surface, size, RED);
    }
    [0, 1].map(|depth| display.windows()[depth].clone())
}

#[test]
fn a_window_is_listed_once_it_has_painted_and_without_its_shadow() {
    let display = Display::start();
    let mut client = display.connect();
    let window = client.toplevel();
    window.role.set_title("é".repeat(1500));
    assert!(client.round_trip() && display.windows().is_empty());

    window.xdg.set_window_geometry(10, 20, 100, 50);
    client.paint(&window.surface, (120, 90), RED);
    let [listed] = &display.windows()[..] else { panic!("one window was expected") };
    assert_eq!((listed.rect, listed.surface_origin), (Rect::new(150, 125, 100, 50), Point::new(140, 105)));
    assert_eq!((listed.focused, listed.pid), (true, Some(std::process::id())));
    assert_eq!(listed.title, "é".repeat(512));
}

#[test]
fn a_capture_is_the_same_image_until_a_pixel_changes() {
    let display = Display::start();
    let mut client = display.connect();
    let window = client.toplevel();
    let capture = || block_on(display.compositor.capture(Cursor::Hidden)).unwrap().image;
    client.paint(&window.surface, (101, 51), RED);
    let first = capture();
    assert_eq!(first.pixels().filter(|pixel| pixel.0 == RED).count(), 101 * 51);

    client.paint(&window.surface, (101, 51), RED);
    block_on(display.compositor.move_pointer(Point::new(200, 150), InputScope::default())).unwrap();
    assert!(Arc::ptr_eq(&first, &capture()));
    assert_ne!(block_on(display.compositor.capture(Cursor::Shown)).unwrap().image, first);

    // A client may destroy a buffer that is still on the screen.
    client.paint(&window.surface, (101, 51), BLUE).destroy();
    assert!(client.round_trip());
    assert_eq!((colour_at(&display, 200, 150), first.get_pixel(200, 150).0), (BLUE, RED));
}

#[test]
fn a_canvas_that_has_shrunk_draws_only_damage_and_keeps_the_rest() {
    let display = Display::start();
    let (compositor, mut client) = (&display.compositor, display.connect());
    let capture = || block_on(compositor.capture(Cursor::Hidden)).unwrap().image;
    let [large, small] = [(); 2].map(|()| client.toplevel());
    client.paint(&large.surface, (300, 200), RED);
    client.paint(&small.surface, (11, 11), BLUE);
    let before = capture();
    let versions = compositor.row_versions(&before).unwrap();
    let later = Instant::now() + Duration::from_secs(60);
    compositor.send(move |state| assert_eq!(state.screen.shrink_idle_canvases(later), None));
    assert!(Arc::ptr_eq(&before, &capture()));

    client.paint(&small.surface, (11, 11), [9, 8, 7]);
    let after = capture();
    assert!(
        before.pixels().zip(after.pixels()).all(|(old, new)| new.0 == if old.0 == BLUE { [9, 8, 7] } else { old.0 })
    );
    let newer = compositor.row_versions(&after).unwrap();
    assert_eq!(versions.iter().zip(newer.iter()).filter(|(old, new)| new > old).count(), 11);
    assert_eq!(compositor.row_versions(&before), None);
}

#[test]
fn a_press_at_a_point_moves_focuses_and_keeps_to_its_scope() {
    let display = Display::start();
    let (compositor, mut client) = (&display.compositor, display.connect());
    let [small, large] = small_window_over_large(&display, &mut client);
    let press = |scope| block_on(compositor.press_at(large.rect.origin(), Button::Left, true, scope));
    let state = || (compositor.last_scene().pointer, compositor.last_scene().focused().unwrap().id);

    let blocked = InputScope { blocked: Some(Arc::new(|_| Some("no".to_owned()))), ..InputScope::default() };
    assert_eq!(press(blocked), Err(Error::Blocked("no".to_owned())));
    assert_eq!(state(), (Point::default(), small.id));
    let elsewhere = InputScope { window: Some(small.id), ..InputScope::default() };
    assert_eq!(press(elsewhere), Err(Error::Covered { intended: small.id, by: Some(large.id) }));
    assert_eq!(state().1, small.id);
    assert_eq!(press(InputScope::default()), Ok((Some(large.id), Press::Up)));
    assert_eq!(state(), (large.rect.origin(), large.id));
    compositor.send(|state| assert!(!state.pointer.is_pressed()));

    // A button that is down already may be dragging something, so its release takes the usual way.
    block_on(compositor.button(Button::Left, Press::Down, InputScope::default())).unwrap();
    assert_eq!(press(InputScope::default()), Ok((Some(large.id), Press::Down)));
}

#[test]
fn damage_is_reported_once_for_each_capture() {
    let display = Display::start();
    let mut client = display.connect();
    let window = client.toplevel();
    for _ in 0..2 {
        client.paint(&window.surface, (10, 10), RED);
        client.paint(&window.surface, (10, 10), BLUE);
        assert_eq!(colour_at(&display, 200, 150), BLUE);
        assert_eq!(display.events.try_iter().filter(|event| *event == Event::Damage).count(), 1);
    }
}

#[test]
fn input_for_a_covered_window_is_refused_and_its_capture_is_whole() {
    let display = Display::start();
    let (compositor, mut client) = (&display.compositor, display.connect());
    for colour in [RED, BLUE] {
        let window = client.toplevel();
        client.paint(&window.surface, (100, 100), colour);
    }
    let [upper, lower] = [0, 1].map(|depth| display.windows()[depth].id);
    let scope = InputScope { window: Some(lower), ..InputScope::default() };
    let covered = Err(Error::Covered { intended: lower, by: Some(upper) });
    block_on(compositor.move_pointer(Point::new(200, 150), InputScope::default())).unwrap();
    assert_eq!(block_on(compositor.button(Button::Left, Press::Down, scope.clone())), covered);
    assert_eq!(block_on(compositor.key(Key::SHIFT, Press::Down, scope.clone())), covered);
    assert_eq!(block_on(compositor.capture_window(lower)).unwrap().image.get_pixel(200, 150).0, RED);
    assert_eq!(colour_at(&display, 200, 150), BLUE);
}

#[test]
fn the_last_scene_has_the_effect_of_each_answered_request() {
    let display = Display::start();
    let (compositor, mut client) = (&display.compositor, display.connect());
    let [small, large] = small_window_over_large(&display, &mut client);
    for _ in 0..100 {
        block_on(compositor.focus(small.id)).unwrap();
        assert_eq!(compositor.last_scene().focused().unwrap().id, small.id);
        for point in [small.rect.origin(), large.rect.origin()] {
            block_on(compositor.move_pointer(point, InputScope::default())).unwrap();
            assert_eq!(compositor.last_scene().pointer, point);
        }
        block_on(compositor.button(Button::Left, Press::Down, InputScope::default())).unwrap();
        assert_eq!(compositor.last_scene().focused().unwrap().id, large.id);
        block_on(compositor.button(Button::Left, Press::Up, InputScope::default())).unwrap();
    }
}

#[test]
fn a_client_that_never_answers_is_unresponsive_until_it_is_gone() {
    let display = Display::start();
    let (compositor, mut client) = (&display.compositor, display.connect());
    let window = client.toplevel();
    client.paint(&window.surface, (10, 10), RED);
    let id = block_on(compositor.key(Key::SHIFT, Press::Down, InputScope::default())).unwrap().unwrap();
    assert!(matches!(block_on(compositor.acknowledged(Duration::from_millis(1))), Err(Error::Unresponsive(_))));

    compositor.release(&[Key::SHIFT], &[]);
    block_on(compositor.disconnect(id)).unwrap();
    assert_eq!(block_on(compositor.acknowledged(Duration::from_secs(60))), Ok(()));
    assert!(!client.round_trip());
    assert_eq!(block_on(compositor.scene()).unwrap().held_keys, []);
}

#[test]
fn a_reader_of_a_selection_is_refused_at_once_while_too_many_transfers_are_pending() {
    let display = Display::start();
    let (compositor, which) = (&display.compositor, Selection::Clipboard);
    block_on(compositor.set_selection(which, "x".repeat(2 << 20))).unwrap();
    let request = || {
        let (reader, writer) = std::io::pipe().unwrap();
        compositor.send(move |state| state.write_selection(which, UTF8_TEXT.to_owned(), writer.into()));
        reader
    };
    let mut unread: Vec<_> = (0..64).map(|_| request()).collect();
    assert_eq!(std::io::read_to_string(request()).unwrap().len(), 0);

    compositor.send(move |state| state.x11_took_selection(which, vec![UTF8_TEXT.to_owned()]));
    assert!(matches!(block_on(compositor.selection(which)), Err(Error::Limit(_))));
    assert_eq!(std::io::read_to_string(unread.pop().unwrap()).unwrap().len(), 2 << 20);
}

#[test]
fn a_panic_ends_its_own_display_and_says_why() {
    let (broken, healthy) = (Display::start(), Display::start());
    let mut client = broken.connect();
    broken.compositor.send(|_| panic!("on purpose"));
    let reason = "its compositor crashed (on purpose)".to_owned();
    assert_eq!(block_on(broken.compositor.scene()), Err(Error::Gone(reason.clone())));
    assert_eq!(broken.events.try_iter().last(), Some(Event::Failed(reason)));
    assert!(!client.round_trip());
    assert!(healthy.connect().round_trip());
}

#[test]
fn shutting_down_disconnects_clients_and_leaves_no_file() {
    let display = Display::start();
    let mut client = display.connect();
    for _ in 0..2 {
        block_on(display.compositor.shut_down());
    }
    assert!(!client.round_trip());
    assert_eq!(display.folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_xwayland_that_cannot_start_says_why_and_gives_its_number_up() {
    let folder = tempfile::tempdir().unwrap();
    let command = ["sh", "-c", "echo no such luck >&2; exit 3"].map(Into::into).into();
    let auth_file = folder.path().join("cookie");
    let xwayland = XwaylandConfig {
        mode: crate::X11Mode::Rootless,
        command,
        number: None,
        opengl: false,
        folder: folder.path().into(),
        auth_file,
        abstract_fallback: true,
        starts_at_once: true,
        options: Default::default(),
    };
    let compositor = block_on(Compositor::start(config(&folder, Some(xwayland)), drop)).unwrap();

    let error = block_on(compositor.x11_ready()).unwrap_err().to_string();
    assert!(error.contains("no such luck"), "{error}");
    let holder = std::fs::read_to_string(compositor.x11().unwrap().lock).unwrap_or_default();
    assert_ne!(holder.trim(), std::process::id().to_string());
}
