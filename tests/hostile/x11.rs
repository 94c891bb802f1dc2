//! Hostile X11 clients.

use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use serde_json::json;
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::xproto::{
    AtomEnum, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux, GET_INPUT_FOCUS_REQUEST, InputFocus, PropMode,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::Bystanders;
use crate::harness::eventually;
use crate::toolkits::display::{Platform, TestDisplay, rect_of};

type Outcome<T = ()> = Result<T, ReplyOrIdError>;

struct Client(RustConnection);

impl Client {
    fn connect(display: &TestDisplay) -> Self {
        Self(display.connect_x11())
    }

    fn root(&self) -> u32 {
        self.0.setup().roots[0].root
    }

    fn pixmaps(&self, count: usize) -> Outcome {
        for _ in 0..count {
            self.0.create_pixmap(24, self.0.generate_id()?, self.root(), 1, 1)?;
        }
        Ok(self.0.sync()?)
    }

    fn window(&self, (width, height): (u16, u16), settings: CreateWindowAux) -> Outcome<u32> {
        let (window, root) = (self.0.generate_id()?, self.root());
        let settings = settings.background_pixel(0xff_ffff);
        self.0.create_window(0, window, root, 0, 0, width, height, 0, WindowClass::INPUT_OUTPUT, 0, &settings)?;
        self.0.map_window(window)?;
        self.0.flush()?;
        Ok(window)
    }

    fn retitle(&self, window: u32, mode: PropMode, title: &str) -> Outcome {
        self.0.change_property8(mode, window, AtomEnum::WM_NAME, AtomEnum::STRING, title.as_bytes())?;
        Ok(self.0.flush()?)
    }

    fn await_disconnection(&self) {
        eventually("the client's end", || self.0.sync().err());
    }
}

fn popup() -> CreateWindowAux {
    CreateWindowAux::new().override_redirect(1)
}

#[test]
fn a_client_with_countless_windows_or_requests_is_disconnected() {
    let display = TestDisplay::open(Platform::X11);
    let bystanders = Bystanders::join(&display);
    for settings in [CreateWindowAux::new(), popup()] {
        let client = Client::connect(&display);
        let _until_stopped = (0..600).try_for_each(|_| client.window((20, 20), settings).map(drop));
        client.await_disconnection();
        assert!(bystanders.warning().contains("256 X11 windows"));
        bystanders.assert_alone();
    }

    // Each of these costs the client one request, and the window manager several round trips.
    let client = Client::connect(&display);
    let (window, root) = (client.0.generate_id().unwrap(), client.root());
    client.0.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &popup()).unwrap();
    let blink = |_| client.0.unmap_window(window).and_then(|_| client.0.map_window(window)).map(drop);
    assert!((0..5_000_000).try_for_each(blink).is_err(), "the client was never stopped");
    assert!(bystanders.warning().contains("flooded"));
    bystanders.assert_alone();
}

#[test]
fn huge_windows_long_titles_and_a_client_that_never_reads_are_bounded() {
    let display = TestDisplay::open(Platform::X11);
    let bystanders = Bystanders::join(&display);
    let client = Client::connect(&display);
    let window = client.window((32_767, 32_767), CreateWindowAux::new()).unwrap();
    (0..16).for_each(|_| client.retitle(window, PropMode::APPEND, &"t".repeat(1 << 16)).unwrap());
    let listed = display.call("wait_for_window", json!({"pattern": "^ttt"}))["window"].take();
    assert_eq!(listed["title"], "t".repeat(512));
    assert_eq!(rect_of(&listed).size(), (1274, 770).into(), "with its frame it fills the screen");

    client.0.configure_window(window, &ConfigureWindowAux::new().width(32_767).height(10)).unwrap();
    client.window((32_767, 10), popup()).unwrap();
    eventually("the largest width", || display.windows().iter().any(|it| rect_of(it).width == 16_384).then_some(()));
    bystanders.assert_served();

    (0..10_000).for_each(|count| client.retitle(window, PropMode::REPLACE, &count.to_string()).unwrap());
    display.call("wait_for_window", json!({"pattern": "^9999$"}));

    // It asks for megabytes of replies, straight on its socket, and reads none of them.
    let question = [[GET_INPUT_FOCUS_REQUEST, 0], 1u16.to_ne_bytes()].concat().repeat(100_000);
    let socket = client.0.stream().as_fd().try_clone_to_owned().map(UnixStream::from).unwrap();
    socket.set_nonblocking(false).unwrap();
    (&socket).write_all(&question).unwrap();
    bystanders.assert_served();
}

#[test]
fn countless_pixmaps_cost_only_the_x11_apps_of_their_display() {
    let display = TestDisplay::open(Platform::X11);
    let bystanders = Bystanders::join(&display);
    let client = Client::connect(&display);
    client.pixmaps(500).unwrap();
    bystanders.assert_served();

    assert!(client.pixmaps(100_000).is_err(), "the client was never stopped");
    assert!(bystanders.warning().starts_with("Xwayland"));
    display.call("wait_for_window", json!({"pattern": "xterm", "gone": true}));
    let ([foot, _], later) = (&bystanders.terminals, display.terminal("later", Platform::X11));
    for (terminal, expected) in [(foot, "kon"), (&later, "on")] {
        display.call("type", json!({"window": terminal.id(), "text": "on"}));
        terminal.assert_text(expected);
    }
}

#[test]
fn a_window_on_another_workspace_cannot_take_the_keys() {
    let display = TestDisplay::open(Platform::X11);
    let terminal = display.terminal("xterm", Platform::X11);
    let client = Client::connect(&display);
    let window = client.window((50, 50), CreateWindowAux::new()).unwrap();
    client.retitle(window, PropMode::REPLACE, "thief").unwrap();
    display.call("window_set", json!({"window": "thief", "workspace": 2}));
    let has_focus = || client.0.get_input_focus().unwrap().reply().unwrap().focus == window;
    eventually("the focus to leave", || (!has_focus()).then_some(()));

    client.0.set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME).unwrap();
    eventually("the focus to be taken back", || (!has_focus()).then_some(()));
    display.call("type", json!({"text": "mine"}));
    terminal.assert_text("mine");
}
