//! A Wayland client that writes the wire format itself, so that no library keeps it from breaking the rules.

use std::fs::File;
use std::io::{BufReader, IoSlice, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use nix::sys::socket::{ControlMessage, MsgFlags, sendmsg};

use crate::harness::TIMEOUT;
use crate::toolkits::display::TestDisplay;

/// A request's opcode.
#[derive(Clone, Copy)]
pub struct Op(u32);

pub const SYNC: Op = Op(0);
const GET_REGISTRY: Op = Op(1);
const BIND: Op = Op(0);
pub const CREATE_SURFACE: Op = Op(0);
pub const CREATE_REGION: Op = Op(1);
pub const ADD_RECT: Op = Op(1);
const ATTACH: Op = Op(1);
pub const DAMAGE: Op = Op(2);
pub const COMMIT: Op = Op(6);
pub const CREATE_POOL: Op = Op(0);
const CREATE_BUFFER: Op = Op(0);
pub const RESIZE_POOL: Op = Op(2);
pub const GET_SUBSURFACE: Op = Op(1);
pub const GET_VIEWPORT: Op = Op(1);
pub const SET_DESTINATION: Op = Op(2);
pub const GET_POINTER: Op = Op(0);
const GET_XDG_SURFACE: Op = Op(2);
const GET_TOPLEVEL: Op = Op(1);
const ACK_CONFIGURE: Op = Op(4);
pub const SET_TITLE: Op = Op(2);

pub const DISPLAY: u32 = 1;
const REGISTRY: u32 = 2;

pub struct Wire {
    socket: BufReader<UnixStream>,
    /// Whether the latest write succeeded.
    pub is_connected: bool,
    last_id: u32,
    /// The sender and the arguments of each event of the latest round trip.
    events: Vec<(u32, Vec<u8>)>,
    globals: Vec<Vec<u8>>,
}

pub struct Toplevel {
    pub surface: u32,
    xdg: u32,
    pub role: u32,
}

pub fn string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((text.len() + 1).next_multiple_of(4), 0);
    [text.len() as u32 + 1].into_iter().chain(bytes.chunks(4).map(word)).collect()
}

fn word(bytes: &[u8]) -> u32 {
    u32::from_ne_bytes(bytes[..4].try_into().unwrap())
}

pub fn request(object: u32, Op(opcode): Op, arguments: &[u32]) -> Vec<u8> {
    let length = 8 + 4 * arguments.len() as u32;
    [object, length << 16 | opcode].iter().chain(arguments).flat_map(|word| word.to_ne_bytes()).collect()
}

impl Wire {
    pub fn connect(display: &TestDisplay) -> Self {
        let variable = |name: &str| display.opened["env"][name].as_str().unwrap();
        let socket = UnixStream::connect(Path::new(variable("XDG_RUNTIME_DIR")).join(variable("WAYLAND_DISPLAY")));
        let socket = socket.unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        let mut wire = Self {
            socket: BufReader::new(socket),
            is_connected: true,
            last_id: DISPLAY,
            events: Vec::new(),
            globals: Vec::new(),
        };
        wire.make(DISPLAY, GET_REGISTRY, &[]);
        if wire.round_trip().is_ok() {
            wire.globals = wire.events.drain(..).map(|(.., arguments)| arguments).collect();
        }
        wire
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.is_connected = self.socket.get_mut().write_all(bytes).is_ok();
    }

    pub fn send(&mut self, object: u32, op: Op, arguments: &[u32]) {
        self.write(&request(object, op, arguments))
    }

    pub fn send_with_files(&mut self, request: &[u8], files: &[RawFd]) {
        let (socket, files) = (self.socket.get_ref().as_raw_fd(), [ControlMessage::ScmRights(files)]);
        self.is_connected =
            sendmsg::<()>(socket, &[IoSlice::new(request)], &files, MsgFlags::MSG_NOSIGNAL, None).is_ok();
    }

    pub fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// Sends a request whose first argument is a new object.
    pub fn make(&mut self, object: u32, op: Op, arguments: &[u32]) -> u32 {
        let id = self.new_id();
        self.send(object, op, &[&[id], arguments].concat());
        id
    }

    pub fn bind(&mut self, interface: &str) -> u32 {
        let global = self.globals.iter().find(|global| global[8..].starts_with(format!("{interface}\0").as_bytes()));
        let (name, id) = (word(global.unwrap()), self.new_id());
        self.send(REGISTRY, BIND, &[&[name], &string(interface)[..], &[1, id]].concat());
        id
    }

    /// If the client is disconnected, this fails with the protocol error's message.
    pub fn round_trip(&mut self) -> Result<(), String> {
        let callback = self.make(DISPLAY, SYNC, &[]);
        self.events.clear();
        loop {
            let header = self.read(8)?;
            let (sender, shape) = (word(&header), word(&header[4..]));
            let arguments = self.read((shape >> 16) as usize - 8)?;
            match (sender, shape & 0xffff) {
                (DISPLAY, 0) => return Err(String::from_utf8_lossy(&arguments[12..]).into_owned()),
                (DISPLAY, _) => {}
                _ if sender == callback => return Ok(()),
                _ => self.events.push((sender, arguments)),
            }
        }
    }

    fn read(&mut self, length: usize) -> Result<Vec<u8>, String> {
        let mut bytes = vec![0; length];
        match self.socket.read_exact(&mut bytes) {
            Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => panic!("the display has stopped answering"),
            outcome => outcome.map(|()| bytes).map_err(|error| error.to_string()),
        }
    }

    /// A pool of white pixels, and the file behind it.
    pub fn pool(&mut self, bytes: u32) -> (u32, File) {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&vec![0xff; bytes as usize]).unwrap();
        let (shm, pool) = (self.bind("wl_shm"), self.new_id());
        self.send_with_files(&request(shm, CREATE_POOL, &[pool, bytes]), &[file.as_raw_fd()]);
        (pool, file)
    }

    pub fn toplevel(&mut self) -> Toplevel {
        let (compositor, shell) = (self.bind("wl_compositor"), self.bind("xdg_wm_base"));
        let surface = self.make(compositor, CREATE_SURFACE, &[]);
        let xdg = self.make(shell, GET_XDG_SURFACE, &[surface]);
        Toplevel { surface, xdg, role: self.make(xdg, GET_TOPLEVEL, &[]) }
    }

    /// Takes a new toplevel to its first frame, and returns its buffer's file.
    pub fn show(&mut self, window: &Toplevel, width: u32, height: u32) -> File {
        self.send(window.surface, COMMIT, &[]);
        self.round_trip().unwrap();
        let serial = word(&self.events.iter().rfind(|(sender, ..)| *sender == window.xdg).unwrap().1);
        self.send(window.xdg, ACK_CONFIGURE, &[serial]);
        let (pool, file) = self.pool(4 * width * height);
        let buffer = self.make(pool, CREATE_BUFFER, &[0, width, height, 4 * width, 0]);
        self.send(window.surface, ATTACH, &[buffer, 0, 0]);
        self.send(window.surface, COMMIT, &[]);
        file
    }
}
