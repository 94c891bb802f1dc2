//! A display, and an X11 client on it that the test itself runs.

use std::ops::Deref;

use diorama_geometry::Rect;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ButtonPressEvent, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask, ImageFormat,
    KeyPressEvent, MapState, PropMode, UNMAP_NOTIFY_EVENT, UnmapNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::harness::{eventually, require};
pub use crate::toolkits::display::{Platform, TestDisplay, rect_of};

pub const RED: Rgb<u8> = Rgb([0xc8, 0x1e, 0x5a]);
pub const GREEN: Rgb<u8> = Rgb([0x20, 0xc0, 0x40]);
/// In `WM_NORMAL_HINTS`: the user has chosen the position, and there is a gravity.
const POSITION_AND_GRAVITY: u32 = 1 | 1 << 9;
const STATIC_GRAVITY: u32 = 10;

pub struct Desktop {
    pub x: RustConnection,
    pub root: u32,
    pub is_rootful: bool,
    display: TestDisplay,
}

/// Opens a display with further arguments.
pub trait Opener: Fn(Value) -> Desktop {}

impl<F: Fn(Value) -> Desktop> Opener for F {}

impl Deref for Desktop {
    type Target = TestDisplay;

    fn deref(&self) -> &TestDisplay {
        &self.display
    }
}

impl Desktop {
    pub fn opener(platform: Platform, is_rootful: bool) -> impl Opener {
        move |mut arguments: Value| {
            arguments["rootful"] = is_rootful.into();
            let display = TestDisplay::open_with(platform, arguments);
            let x = display.connect_x11();
            Self { root: x.setup().roots[0].root, x, is_rootful, display }
        }
    }

    pub fn atom(&self, name: &str) -> u32 {
        self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    /// An unmapped window of one colour, whose content asks to be at `rect`.
    pub fn create(&self, title: &str, rect: Rect, Rgb([red, green, blue]): Rgb<u8>) -> u32 {
        let (window, class) = (self.x.generate_id().unwrap(), WindowClass::INPUT_OUTPUT);
        let events = EventMask::STRUCTURE_NOTIFY | EventMask::BUTTON_PRESS | EventMask::KEY_PRESS;
        let settings =
            CreateWindowAux::new().background_pixel(u32::from_be_bytes([0, red, green, blue])).event_mask(events);
        let (x, y, width, height) = (rect.x as i16, rect.y as i16, rect.width as u16, rect.height as u16);
        self.x.create_window(0, window, self.root, x, y, width, height, 0, class, 0, &settings).unwrap();
        self.x
            .change_property8(PropMode::REPLACE, window, AtomEnum::WM_NAME, AtomEnum::STRING, title.as_bytes())
            .unwrap();
        self.set_gravity(window, STATIC_GRAVITY);
        window
    }

    pub fn set_gravity(&self, window: u32, gravity: u32) {
        let mut hints = [0; 18];
        (hints[0], hints[17]) = (POSITION_AND_GRAVITY, gravity);
        self.set(window, "WM_NORMAL_HINTS", "WM_SIZE_HINTS", &hints);
    }

    /// Maps a window, and returns it as it is listed.
    pub fn show(&self, window: u32, title: &str) -> Value {
        self.x.map_window(window).unwrap().check().unwrap();
        self.call("wait_for_window", json!({"pattern": format!("^{title}$")}))["window"].take()
    }

    pub fn open_window(&self, title: &str, rect: Rect, colour: Rgb<u8>) -> u32 {
        let window = self.create(title, rect, colour);
        self.show(window, title);
        window
    }

    pub fn set(&self, window: u32, name: &str, kind: &str, words: &[u32]) {
        self.x.change_property32(PropMode::REPLACE, window, self.atom(name), self.atom(kind), words).unwrap();
    }

    pub fn get(&self, window: u32, name: &str) -> Vec<u32> {
        let property =
            self.x.get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 256).unwrap().reply().unwrap();
        property.value32().map(Iterator::collect).unwrap_or_default()
    }

    /// Sends the window manager a message about a window.
    pub fn ask(&self, window: u32, kind: &str, data: [u32; 5]) {
        let message = ClientMessageEvent::new(32, window, self.atom(kind), data);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.x.send_event(false, self.root, mask, message).unwrap().check().unwrap();
    }

    /// As ICCCM has it. The event tells the window manager even if the window is not mapped, as a minimised one is not.
    pub fn withdraw(&self, window: u32) {
        let event =
            UnmapNotifyEvent { response_type: UNMAP_NOTIFY_EVENT, event: self.root, window, ..Default::default() };
        self.x.unmap_window(window).unwrap();
        self.x.send_event(false, self.root, EventMask::SUBSTRUCTURE_REDIRECT, event).unwrap();
    }

    pub fn ask_for_state(&self, window: u32, state: &str, on: bool) {
        self.ask(window, "_NET_WM_STATE", [on.into(), self.atom(&format!("_NET_WM_STATE_{state}")), 0, 1, 0]);
    }

    pub fn has_state(&self, window: u32, state: &str) -> bool {
        self.get(window, "_NET_WM_STATE").contains(&self.atom(&format!("_NET_WM_STATE_{state}")))
    }

    pub fn is_viewable(&self, window: u32) -> bool {
        self.x.get_window_attributes(window).unwrap().reply().unwrap().map_state == MapState::VIEWABLE
    }

    pub fn focus(&self) -> u32 {
        self.x.get_input_focus().unwrap().reply().unwrap().focus
    }

    /// Where X11 has a window.
    pub fn place(&self, window: u32) -> Rect {
        let corner = self.x.translate_coordinates(window, self.root, 0, 0).unwrap().reply().unwrap();
        let size = self.x.get_geometry(window).unwrap().reply().unwrap();
        Rect::new(corner.dst_x.into(), corner.dst_y.into(), size.width.into(), size.height.into())
    }

    pub fn listed(&self, title: &str) -> Value {
        self.windows().into_iter().find(|window| window["title"] == title).unwrap()
    }

    /// Waits until X11 and `windows` both have a window there.
    #[track_caller]
    pub fn await_place(&self, window: u32, title: &str, rect: Rect) {
        self.until(&format!("{title} at {rect}"), || {
            self.place(window) == rect && rect_of(&self.listed(title)) == rect
        });
    }

    #[track_caller]
    pub fn await_order(&self, titles: &[&str]) {
        self.until(&format!("the order {titles:?}"), || self.windows().iter().map(|it| &it["title"]).eq(titles));
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn() -> bool) {
        eventually(what, || holds().then_some(()));
    }

    #[track_caller]
    pub fn next_event<T>(&self, what: &str, pick: impl Fn(Event) -> Option<T>) -> T {
        self.x.flush().unwrap();
        eventually(what, || std::iter::from_fn(|| self.x.poll_for_event().unwrap()).find_map(&pick))
    }

    #[track_caller]
    pub fn next_press(&self) -> ButtonPressEvent {
        self.next_event("a press", |event| if let Event::ButtonPress(press) = event { Some(press) } else { None })
    }

    #[track_caller]
    pub fn next_key(&self) -> KeyPressEvent {
        self.next_event("a key", |event| if let Event::KeyPress(press) = event { Some(press) } else { None })
    }

    pub fn root_picture(&self) -> RgbImage {
        let Rect { width, height, .. } = self.place(self.root);
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, self.root, 0, 0, width as u16, height as u16, u32::MAX);
        let pixels = image.unwrap().reply().unwrap().data;
        RgbImage::from_raw(width, height, pixels.chunks(4).flat_map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect()).unwrap()
    }

    pub fn screenshot(&self, arguments: Value) -> RgbImage {
        self.answer("screenshot", arguments).image()
    }

    /// Runs xdotool to its end, and returns what it printed.
    pub fn xdotool(&self, words: &str) -> String {
        require("xdotool", "xdotool");
        let args: Vec<_> = words.split(' ').collect();
        let reply = self.call("launch", json!({"app": "xdotool", "args": args, "wait_for": "exit"}));
        assert_eq!(reply["app"]["exit_code"], 0, "{reply}");
        reply["output"].as_str().unwrap_or_default().to_owned()
    }
}
