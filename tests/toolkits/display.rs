//! A display on a chosen platform, and the programs of tests/apps on it.

use std::ops::Deref;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use diorama_geometry::{Point, Rect};
use image::Rgb;
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use x11rb::rust_connection::{DefaultStream, RustConnection};

use crate::harness::{Journal, Output, PYTHON, Process, Server, Workspace, eventually, repository, require};

pub const SCREEN: Rect = Rect::new(0, 0, 1280, 800);
pub const PAD_COLOUR: Rgb<u8> = Rgb([0x12, 0xa4, 0xf6]);
pub const ITEM_COLOUR: Rgb<u8> = Rgb([0xe0, 0x21, 0x8a]);

/// The parts of a testbed, counted from its corner.
pub const TEXT: Point = Point::new(300, 100);
pub const PAD: Point = Point::new(0, 200);
pub const MENU: Point = Point::new(50, 375);
pub const DIALOG: Point = Point::new(150, 375);
pub const MOVE_GRIP: Point = Point::new(250, 375);
pub const RESIZE_GRIP: Point = Point::new(350, 375);
pub const DRAG_SOURCE: Point = Point::new(450, 375);
pub const DROP_TARGET: Point = Point::new(550, 375);

/// A folder with an Xwayland that is 23.1 or later.
static NEW_XWAYLAND: LazyLock<PathBuf> =
    LazyLock::new(|| Output::of(&mut Command::new(repository("scripts/fetch-xwayland"))).success().trim().into());

/// Newer versions of foot round their size down to whole characters without this option, and older ones refuse it.
const FOOT_EXACT_SIZES: &str = "--override=resize-by-cells=no";
static FOOT_CAN_ROUND_SIZES: LazyLock<bool> = LazyLock::new(|| {
    Output::of(Command::new("foot").args(["--check-config", "--config=/dev/null", FOOT_EXACT_SIZES])).code == Some(0)
});

#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    Wayland,
    /// The installed Xwayland.
    X11,
    NewX11,
}

impl Platform {
    pub fn shell(self) -> &'static str {
        if self == Self::Wayland { "wayland" } else { "x11" }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
}

/// A server with one display, which offers both shells.
pub struct TestDisplay {
    server: Server,
    pub platform: Platform,
    /// The reply to `display_open`.
    pub opened: Value,
}

impl Deref for TestDisplay {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

impl TestDisplay {
    pub fn open(platform: Platform) -> Self {
        Self::open_with(platform, json!({}))
    }

    /// With further arguments of `display_open`. OpenGL is off unless they ask for it, since loading Mesa slows the
    /// start of Xwayland and of each X11 toolkit.
    pub fn open_with(platform: Platform, mut arguments: Value) -> Self {
        let server = Server::start_with(Workspace::new(), |command| {
            if platform == Platform::NewX11 {
                command.env("PATH", format!("{}:{}", NEW_XWAYLAND.display(), std::env::var("PATH").unwrap()));
            }
        });
        arguments.as_object_mut().unwrap().entry("opengl").or_insert(false.into());
        arguments["env"] = json!({"PYTHONDONTWRITEBYTECODE": "1"});
        let opened = server.call("display_open", arguments);
        Self { server, platform, opened }
    }

    /// Launches a program whose window is titled `name`, and which writes `name`.txt or `name`.log.
    pub fn launch(&self, name: &str, platform: Platform, app: &str, args: &[&str]) -> App<'_> {
        let launch = json!({"app": app, "args": args, "shell": platform.shell(), "wait_for": "window"});
        let window = self.call("launch", launch)["window"].take();
        assert_eq!(window["shell"], platform.shell());
        App {
            display: self,
            name: name.to_owned(),
            window,
            journal: Journal::new(self.workspace.path(&format!("{name}.log"))),
        }
    }

    /// Runs a script of tests/apps with Debian's Python, which has the toolkits' bindings.
    pub fn script(&self, name: &str, platform: Platform, script: &str) -> App<'_> {
        let script = repository("tests/apps").join(script);
        self.launch(name, platform, PYTHON, &[script.to_str().unwrap(), name])
    }

    pub fn testbed(&self, toolkit: Toolkit) -> App<'_> {
        let script = match toolkit {
            Toolkit::Gtk3 => "testbed_gtk3.py",
            Toolkit::Gtk4 => "testbed_gtk4.py",
            Toolkit::Qt => "testbed_qt.py",
        };
        self.script("testbed", self.platform, script)
    }

    /// foot or xterm, with what is typed into it going to `name`.txt.
    pub fn terminal(&self, name: &str, platform: Platform) -> App<'_> {
        let (program, title) = if platform == Platform::Wayland { ("foot", "--title") } else { ("xterm", "-T") };
        require(program, program);
        let script = format!("stty -icanon; exec cat > {name}.txt");
        let mut args = vec![title, name, "-e", "sh", "-c", &script];
        if program == "foot" && *FOOT_CAN_ROUND_SIZES {
            args.insert(0, FOOT_EXACT_SIZES);
        }
        let terminal = self.launch(name, platform, program, &args);
        eventually("the terminal's program", || self.workspace.path(&format!("{name}.txt")).exists().then_some(()));
        terminal
    }

    pub fn connect_x11(&self) -> RustConnection {
        const COOKIE_BYTES: usize = 16;
        let variable = |name: &str| self.opened["env"][name].as_str().unwrap();
        let socket = UnixStream::connect(variable("DISPLAY").replace(':', "/tmp/.X11-unix/X")).unwrap();
        let entry = std::fs::read(variable("XAUTHORITY")).unwrap();
        let (method, cookie) = (b"MIT-MAGIC-COOKIE-1".to_vec(), entry[entry.len() - COOKIE_BYTES..].to_vec());
        let stream = DefaultStream::from_unix_stream(socket).unwrap().0;
        RustConnection::connect_to_stream_with_auth_info(stream, 0, method, cookie).unwrap()
    }

    /// Topmost first.
    pub fn windows(&self) -> Vec<Value> {
        serde_json::from_value(self.call("windows", json!({}))["windows"].take()).unwrap()
    }

    /// Waits for a colour to show in a screenshot, and returns the area that it spans on the screen.
    #[track_caller]
    pub fn find_colour(&self, colour: Rgb<u8>, screenshot: &Value) -> Rect {
        eventually(&format!("{colour:?}"), || {
            let shot = self.answer("screenshot", screenshot.clone());
            let origin: Point = serde_json::from_value(shot.json["origin"].clone()).unwrap();
            let image = shot.image();
            let found = image.enumerate_pixels().filter(|(.., pixel)| **pixel == colour);
            found.map(|(x, y, _)| Rect::new(origin.x + x as i32, origin.y + y as i32, 1, 1)).reduce(Rect::union)
        })
    }
}

pub struct App<'a> {
    display: &'a TestDisplay,
    name: String,
    /// As it was when it opened.
    pub window: Value,
    journal: Journal,
}

impl App<'_> {
    pub fn id(&self) -> &Value {
        &self.window["id"]
    }

    /// As it is now.
    pub fn now(&self) -> Value {
        self.display.windows().into_iter().find(|window| window["id"] == *self.id()).unwrap()
    }

    /// Calls a tool at a point that counts from the window's corner.
    #[track_caller]
    pub fn at(&self, tool: &str, point: Point, more: Value) -> Value {
        self.display.call_at(tool, &self.window, point, more)
    }

    pub fn drag(&self, from: Point, to: Point) {
        self.at("drag", from, json!({"to_x": to.x, "to_y": to.y}));
    }

    pub fn signal(&self, signal: Signal) {
        Process::of(&self.window).signal(signal);
    }

    /// Waits until the app's text is as long as `expected`, or has reached its ending with characters missing, and
    /// compares them.
    #[track_caller]
    pub fn assert_text(&self, expected: &str) {
        let ending: String = expected.chars().skip(expected.chars().count().saturating_sub(4)).collect();
        let text = eventually(&format!("a text that ends with {ending:?}"), || {
            let text = self.display.workspace.read(&format!("{}.txt", self.name));
            // The ending may also come earlier in the text.
            let has_lost_some = text.ends_with(&ending) && !expected.starts_with(&text);
            (text.len() >= expected.len() || has_lost_some).then_some(text)
        });
        assert_eq!(text, expected);
    }

    /// Waits for an event that starts with `last`, and returns all events since the previous call, up to that one.
    #[track_caller]
    pub fn events_until(&self, last: &str) -> Vec<String> {
        self.journal.until(last, |event| event.starts_with(last))
    }
}

pub fn rect_of(window: &Value) -> Rect {
    serde_json::from_value(window["rect"].clone()).unwrap()
}

pub fn on_pad(x: i32, y: i32) -> Point {
    Point::new(PAD.x + x, PAD.y + y)
}
