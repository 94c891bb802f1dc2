//! Hostile Wayland clients.

use std::os::fd::AsRawFd;
use std::sync::Arc;

use serde_json::json;

use super::Bystanders;
use super::wire::*;
use crate::harness::eventually;
use crate::toolkits::display::{Platform, TestDisplay};

/// Far more than any bound.
const MAX_ATTEMPTS: u32 = 1_000_000;

/// What a client does, and a part of the reason for which it is then disconnected.
type Abuse = (fn(&mut Wire), &'static str);

const ABUSES: [Abuse; 11] = [
    (countless_windows, "256 windows"),
    (countless_surfaces, "2048 surfaces"),
    (nested_subsurfaces, "512 subsurfaces"),
    (countless_pointers, "1024 devices"),
    (countless_objects, "16384 Wayland objects"),
    (endless_damage, "piled up requests in a wl_surface"),
    (endless_region, "piled up requests in a wl_region"),
    (a_huge_buffer, "beyond 32767 pixels"),
    (a_huge_viewport, "beyond 32767 pixels"),
    (countless_pools, "open files"),
    (files_that_nothing_asked_for, "open files"),
];

/// Repeats `abuse` until the compositor disconnects the client.
fn repeat_until_dropped<T>(wire: &mut Wire, mut abuse: impl FnMut(&mut Wire) -> T) {
    let is_connected = |_| {
        abuse(wire);
        wire.is_connected
    };
    assert!(!(0..MAX_ATTEMPTS).all(is_connected), "the client was never stopped");
}

fn countless_windows(wire: &mut Wire) {
    repeat_until_dropped(wire, Wire::toplevel);
}

fn countless_surfaces(wire: &mut Wire) {
    let compositor = wire.bind("wl_compositor");
    repeat_until_dropped(wire, |wire| wire.make(compositor, CREATE_SURFACE, &[]));
}

fn nested_subsurfaces(wire: &mut Wire) {
    let (compositor, subcompositor) = (wire.bind("wl_compositor"), wire.bind("wl_subcompositor"));
    let mut parent = wire.toplevel().surface;
    repeat_until_dropped(wire, |wire| {
        let child = wire.make(compositor, CREATE_SURFACE, &[]);
        wire.make(subcompositor, GET_SUBSURFACE, &[child, std::mem::replace(&mut parent, child)]);
    });
}

fn countless_pointers(wire: &mut Wire) {
    let seat = wire.bind("wl_seat");
    repeat_until_dropped(wire, |wire| wire.make(seat, GET_POINTER, &[]));
}

fn countless_objects(wire: &mut Wire) {
    let compositor = wire.bind("wl_compositor");
    repeat_until_dropped(wire, |wire| wire.make(compositor, CREATE_REGION, &[]));
}

fn endless_damage(wire: &mut Wire) {
    let surface = wire.toplevel().surface;
    repeat_until_dropped(wire, |wire| wire.send(surface, DAMAGE, &[0, 0, 1, 1]));
}

fn endless_region(wire: &mut Wire) {
    let compositor = wire.bind("wl_compositor");
    let region = wire.make(compositor, CREATE_REGION, &[]);
    repeat_until_dropped(wire, |wire| wire.send(region, ADD_RECT, &[0, 0, 1, 1]));
}

fn a_huge_buffer(wire: &mut Wire) {
    let window = wire.toplevel();
    wire.show(&window, 100_000, 1);
}

fn a_huge_viewport(wire: &mut Wire) {
    stretch_a_pixel(wire, i32::MAX as u32);
}

fn stretch_a_pixel(wire: &mut Wire, side: u32) {
    let (window, viewporter) = (wire.toplevel(), wire.bind("wp_viewporter"));
    wire.show(&window, 1, 1);
    let viewport = wire.make(viewporter, GET_VIEWPORT, &[window.surface]);
    wire.send(viewport, SET_DESTINATION, &[side, side]);
    wire.send(window.surface, COMMIT, &[]);
}

fn countless_pools(wire: &mut Wire) {
    let (shm, (_, file)) = (wire.bind("wl_shm"), wire.pool(4));
    repeat_until_dropped(wire, |wire| {
        let pool = wire.new_id();
        wire.send_with_files(&request(shm, CREATE_POOL, &[pool, 4]), &[file.as_raw_fd()]);
    });
}

fn files_that_nothing_asked_for(wire: &mut Wire) {
    let (surface, file) = (wire.toplevel().surface, tempfile::tempfile().unwrap());
    repeat_until_dropped(wire, |wire| wire.send_with_files(&request(surface, COMMIT, &[]), &[file.as_raw_fd(); 4]));
}

fn open_files(display: &TestDisplay) -> usize {
    std::fs::read_dir(format!("/proc/{}/fd", display.pid())).unwrap().count()
}

#[test]
fn a_client_that_takes_too_much_is_disconnected_with_the_reason() {
    let display = TestDisplay::open(Platform::X11);
    let bystanders = Bystanders::join(&display);
    let files_before = open_files(&display);
    for (abuse, reason) in ABUSES {
        let mut wire = Wire::connect(&display);
        abuse(&mut wire);
        let (error, warning) = (wire.round_trip().expect_err(reason), bystanders.warning());
        assert!(error.contains(reason), "{error:?} is not about {reason}");
        assert!(warning.contains(reason) && warning.contains(&format!("pid {}", std::process::id())), "{warning}");
        bystanders.assert_alone();
    }

    let mut clients: Vec<Wire> = (0..300).map(|_| Wire::connect(&display)).collect();
    assert!(clients[0].round_trip().unwrap_err().contains("256 connections"));
    drop(clients);
    bystanders.assert_alone();
    eventually("their files to close", || (open_files(&display) < files_before + 50).then_some(()));

    display.call("display_open", json!({"id": "next", "app": "xterm"}));
    display.call("wait_for_window", json!({"id": "next"}));
}

#[test]
fn a_flood_gets_only_its_share_and_a_client_that_never_reads_is_disconnected() {
    let display = TestDisplay::open(Platform::X11);
    let bystanders = Bystanders::join(&display);
    let mut wire = Wire::connect(&display);
    let window = wire.toplevel();
    wire.show(&window, 10, 10);
    let burst = [request(window.surface, DAMAGE, &[0, 0, 5, 5]), request(window.surface, COMMIT, &[])].concat();
    let burst = burst.repeat(10_000);
    wire.write(&burst);
    // The flood ends when this is dropped, which a failure does too.
    let flooding = Arc::new(());
    let goes_on = Arc::downgrade(&flooding);
    let flood = std::thread::spawn(move || {
        while goes_on.strong_count() > 0 && wire.is_connected {
            wire.write(&burst);
        }
        wire
    });
    bystanders.assert_served();
    drop(flooding);
    let mut wire = flood.join().unwrap();
    assert_eq!(wire.round_trip(), Ok(()));

    repeat_until_dropped(&mut wire, |wire| wire.make(DISPLAY, SYNC, &[]));
    assert!(bystanders.warning().contains("unread"));
    bystanders.assert_alone();
}

#[test]
fn broken_buffers_and_long_titles_harm_only_their_client() {
    let display = TestDisplay::open(Platform::X11);
    let bystanders = Bystanders::join(&display);

    let mut wire = Wire::connect(&display);
    let window = wire.toplevel();
    let file = wire.show(&window, 900, 700);
    wire.round_trip().unwrap();
    file.set_len(0).unwrap();
    display.call("screenshot", json!({}));
    assert!(wire.round_trip().unwrap_err().contains("Bad pool size"));
    bystanders.assert_alone();

    let mut wire = Wire::connect(&display);
    let (pool, _file) = wire.pool(4096);
    wire.send(pool, RESIZE_POOL, &[0]);
    assert!(wire.round_trip().unwrap_err().contains("invalid wl_shm_pool size"));
    bystanders.assert_alone();

    let mut wire = Wire::connect(&display);
    stretch_a_pixel(&mut wire, 32_767);
    wire.round_trip().unwrap();
    bystanders.assert_served();
    drop(wire);
    bystanders.assert_alone();

    let mut wire = Wire::connect(&display);
    let window = wire.toplevel();
    wire.show(&window, 10, 10);
    wire.send(window.role, SET_TITLE, &string(&"t".repeat(4000)));
    wire.round_trip().unwrap();
    assert_eq!(display.windows()[0]["title"], "t".repeat(512));
    // A request has 16 bits for its length, so this one is malformed.
    wire.send(window.role, SET_TITLE, &string(&"t".repeat(1 << 20)));
    assert!(wire.round_trip().is_err());
    bystanders.assert_alone();
}
