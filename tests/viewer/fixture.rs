//! An agent's display that runs tests/apps/quadrants.py, and a person's desktop on which to view it.

use std::rc::Rc;

use diorama_geometry::{Point, Rect};
use image::{Rgb, RgbImage, imageops};
use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::harness::{Journal, PYTHON, Process, Server, Workspace, eventually, repository};

pub const TITLE: &str = "Set-up, d\u{e9}mo";
pub const BAR_HEIGHT: u32 = 36;
pub const PERSON_COLOUR: Rgb<u8> = Rgb([0xff, 0xc1, 0x3b]);
pub const MARK_COLOUR: Rgb<u8> = Rgb([0xff, 0x2d, 0x55]);
/// The app's four colours, in reading order.
pub const QUADRANTS: [Rgb<u8>; 4] =
    [Rgb([0x12, 0xa4, 0xf6]), Rgb([0x21, 0xc0, 0x5a]), Rgb([0x7a, 0x3f, 0xd0]), Rgb([0xf0, 0xf0, 0xe0])];

pub struct Fixture {
    pub agent: Server,
    pub person: Server,
    /// What the desktop's clients need in their environment.
    pub desktop: Value,
    journal: Journal,
}

impl Fixture {
    /// A desktop that offers only `shell`, and an agent that has no display yet.
    pub fn empty(shell: &str, agent: impl FnOnce(Rc<Workspace>, &Value) -> Server) -> Self {
        let workspace = Rc::new(Workspace::new());
        let person = Server::start_with(workspace.clone(), |_| {});
        let opening = json!({"id": "desktop", "shell": shell, "width": 1100, "height": 700, "opengl": false});
        let desktop = person.call("display_open", opening)["env"].take();
        let journal = Journal::new(workspace.path("quadrants.log"));
        Self { agent: agent(workspace, &desktop), person, desktop, journal }
    }

    /// The agent's display is `viewed`, of 802x400: rows of that width need padding.
    pub fn open(shell: &str, agent_flags: &[&str]) -> Self {
        let agent = |workspace, _: &Value| {
            Server::start_with(workspace, |command| {
                command.args(agent_flags);
            })
        };
        let fixture = Self::empty(shell, agent);
        fixture.open_display(shell);
        fixture
    }

    pub fn open_display(&self, shell: &str) -> Value {
        let opened = self.agent.call(
            "display_open",
            json!({
                "id": "viewed", "title": TITLE, "width": 802, "height": 400, "shell": shell, "opengl": false,
                "app": PYTHON, "args": [repository("tests/apps/quadrants.py")],
            }),
        );
        eventually("the app's first frame", || (self.screen().get_pixel(801, 399) == &QUADRANTS[3]).then_some(()));
        opened
    }

    /// Runs `diorama view viewed` on the desktop.
    pub fn view(&self, flags: &[&str]) -> Viewer<'_> {
        let args = [&["view", "viewed"], flags].concat();
        let mut launched = self
            .person
            .call("launch", json!({"app": env!("CARGO_BIN_EXE_diorama"), "args": args, "wait_for": "window"}));
        Viewer { fixture: self, window: launched["window"].take(), app: launched["app"]["id"].take() }
    }

    /// The viewer that the agent's server has opened.
    pub fn find_viewer(&self) -> Viewer<'_> {
        let window = self.person.call("wait_for_window", json!({"pattern": "^diorama$"}))["window"].take();
        Viewer { fixture: self, window, app: Value::Null }
    }

    /// The agent's screen, cursor and all.
    pub fn screen(&self) -> RgbImage {
        self.agent.answer("screenshot", json!({"cursor": true, "format": "png"})).image()
    }

    /// Waits for the app to log `last`, and returns its events since the previous call, up to that one.
    #[track_caller]
    pub fn events_until(&self, last: &str) -> Vec<String> {
        self.journal.until(last, |event| event == last)
    }

    /// The keys that went down among those events.
    #[track_caller]
    pub fn keys_until(&self, last: &str) -> String {
        let events = self.events_until(&format!("key {last}"));
        events.iter().filter_map(|event| event.strip_prefix("key ")).collect::<Vec<_>>().join(" ")
    }

    /// The `person` field of the agent's next reply.
    pub fn person_status(&self) -> Value {
        self.agent.call("windows", json!({}))["person"].take()
    }
}

pub struct Viewer<'a> {
    fixture: &'a Fixture,
    /// As it was when it opened.
    pub window: Value,
    pub app: Value,
}

impl Viewer<'_> {
    pub fn rect(&self) -> Rect {
        let windows = self.fixture.person.call("windows", json!({}))["windows"].take();
        let window = windows.as_array().unwrap().iter().find(|window| window["id"] == self.window["id"]).unwrap();
        serde_json::from_value(window["rect"].clone()).unwrap()
    }

    /// The window's content, the bar included.
    pub fn pixels(&self) -> RgbImage {
        let Rect { x, y, width, height } = self.rect();
        let region = json!({"x": x, "y": y, "width": width, "height": height, "format": "png"});
        self.fixture.person.answer("screenshot", region).image()
    }

    #[track_caller]
    pub fn await_pixel(&self, x: u32, y: u32, colour: Rgb<u8>) {
        eventually(&format!("{colour:?} at {x}, {y}"), || {
            (self.pixels().get_pixel_checked(x, y) == Some(&colour)).then_some(())
        });
    }

    /// Waits until all above the bar is the agent's screen, to the pixel.
    #[track_caller]
    pub fn await_mirror(&self) {
        eventually("the viewer to show the screen exactly", || {
            let shown = self.pixels();
            let picture = imageops::crop_imm(&shown, 0, 0, shown.width(), shown.height() - BAR_HEIGHT).to_image();
            (picture == self.fixture.screen()).then_some(())
        });
    }

    #[track_caller]
    pub fn await_text(&self, text: &str) {
        self.fixture.person.call("wait", json!({"text": text, "window": self.window["id"]}));
    }

    /// What the person does with the mouse, at a point that counts from the window's corner.
    #[track_caller]
    pub fn at(&self, tool: &str, point: Point, more: Value) {
        self.fixture.person.call_at(tool, &self.window, point, more);
    }

    #[track_caller]
    pub fn press(&self, label: &str) {
        self.fixture.person.call("click", json!({"text": label, "window": self.window["id"]}));
    }

    pub fn signal(&self, signal: Signal) {
        Process::of(&self.window).signal(signal);
    }

    pub fn close(&self) {
        assert_eq!(self.fixture.person.call("window_close", json!({"window": self.window["id"]}))["gone"], true);
    }

    pub fn exit_code(&self) -> Value {
        self.fixture.person.call("wait", json!({"exit": self.app}))["app"]["exit_code"].take()
    }
}
