//! The X11 app that `doctor` types into: one window, which shows the ASCII text that it has received.

use std::error::Error;
use std::process::ExitCode;

use diorama_compositor::render_text;
use diorama_geometry::Size;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ConnectionExt, CreateGCAux, CreateWindowAux, EventMask, ImageFormat, KeyButMask, WindowClass,
};
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT};

const WIDTH: u16 = 480;
const HEIGHT: u16 = 120;
const MARGIN: i16 = 40;
const LINE: Size = Size::new(400, 32);

pub fn run() -> ExitCode {
    let Err(error) = show();
    crate::print::err(&format!("diorama: the X11 connection failed: {error}"));
    ExitCode::FAILURE
}

fn show() -> Result<std::convert::Infallible, Box<dyn Error>> {
    let (x, screen) = x11rb::connect(None)?;
    let screen = x.setup().roots.get(screen).ok_or("there is no screen")?;
    let (window, context) = (x.generate_id()?, x.generate_id()?);
    let events = EventMask::EXPOSURE | EventMask::KEY_PRESS;
    let options = CreateWindowAux::new().background_pixel(screen.white_pixel).event_mask(events);
    let (depth, class) = (COPY_DEPTH_FROM_PARENT, WindowClass::INPUT_OUTPUT);
    x.create_window(depth, window, screen.root, 0, 0, WIDTH, HEIGHT, 0, class, COPY_FROM_PARENT, &options)?;
    x.create_gc(context, window, &CreateGCAux::new())?;
    x.map_window(window)?.check()?;
    let mut text = String::new();
    loop {
        match x.wait_for_event()? {
            Event::KeyPress(key) => {
                let keysyms = x.get_keyboard_mapping(key.detail, 1)?.reply()?.keysyms;
                let keysym = keysyms.get(usize::from(key.state.contains(KeyButMask::SHIFT)));
                // The keysym of a printable ASCII character is its code.
                text.extend(keysym.and_then(|&keysym| char::from_u32(keysym)).filter(|it| (' '..='~').contains(it)));
            }
            Event::Expose(_) => {}
            _ => continue,
        }
        let ink = render_text(&text, LINE);
        let pixels: Vec<u8> = ink.iter().flat_map(|coverage| [u8::MAX - coverage; 4]).collect();
        let (width, height, depth) = (ink.width().try_into()?, ink.height().try_into()?, screen.root_depth);
        x.put_image(ImageFormat::Z_PIXMAP, window, context, width, height, MARGIN, MARGIN, 0, depth, &pixels)?
            .check()?;
    }
}
