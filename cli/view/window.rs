//! The viewer's window on the desktop.

use std::error::Error as StdError;
use std::rc::Rc;

use diorama_geometry::Size;
use diorama_supervisor::{Code, Error};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::error::EventLoopError;
use winit::event_loop::ActiveEventLoop;
use winit::platform::wayland::WindowAttributesExtWayland;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::layout::{self, BAR_HEIGHT};

const APP_ID: &str = "diorama";
/// Enough for the heading and the buttons of the bar.
const MIN_WIDTH: u32 = 500;
/// How much of a monitor a window may cover at first, in tenths, so that its frame and the panels have room.
const MONITOR_TENTHS: u32 = 9;

pub type BoxError = Box<dyn StdError>;

#[derive(Clone, Copy, PartialEq)]
pub enum Opener {
    Person,
    /// By `visible`, while the person may be typing somewhere else.
    Agent,
}

pub fn open(event_loop: &ActiveEventLoop, title: &str, screen: Size, opener: Opener) -> Result<Rc<Window>, BoxError> {
    let attributes = Window::default_attributes()
        .with_title(title.replace(char::is_control, " "))
        .with_name(APP_ID, APP_ID)
        .with_min_inner_size(LogicalSize::new(MIN_WIDTH, 2 * BAR_HEIGHT))
        .with_inner_size(size_for(event_loop, screen, 1.0))
        .with_visible(false);
    let window = event_loop.create_window(attributes)?;
    let _ = window.request_inner_size(size_for(event_loop, screen, window.scale_factor()));
    if opener == Opener::Agent {
        decline_focus(&window)?;
    }
    window.set_visible(true);
    Ok(Rc::new(window))
}

/// The size that shows the screen pixel for pixel, or as much smaller as the largest monitor demands.
pub fn size_for(event_loop: &ActiveEventLoop, screen: Size, scale: f64) -> PhysicalSize<u32> {
    let bar = layout::scaled(BAR_HEIGHT, scale);
    let monitor = event_loop.available_monitors().map(|monitor| monitor.size()).max_by_key(|size| size.height);
    let picture = match monitor.filter(|size| size.width < screen.width || size.height < screen.height + bar) {
        Some(monitor) if monitor.height > bar => {
            let [width, height] = [monitor.width, monitor.height - bar].map(|side| side * MONITOR_TENTHS / 10);
            layout::fitted(screen, Size::new(width, height)).size()
        }
        _ => screen,
    };
    PhysicalSize::new(picture.width.max(layout::scaled(MIN_WIDTH, scale)), picture.height + bar)
}

/// An X11 window declines the focus with a user time of 0. On Wayland only the desktop decides.
fn decline_focus(window: &Window) -> Result<(), BoxError> {
    let RawWindowHandle::Xlib(handle) = window.window_handle()?.as_raw() else { return Ok(()) };
    let (x11, _) = x11rb::connect(None)?;
    let user_time = x11.intern_atom(false, b"_NET_WM_USER_TIME")?.reply()?.atom;
    Ok(x11
        .change_property32(PropMode::REPLACE, handle.window.try_into()?, user_time, AtomEnum::CARDINAL, &[0])?
        .check()?)
}

/// winit starts its messages with a source location, which is of no use to a user.
pub fn unreachable_desktop(error: EventLoopError) -> Error {
    let message = error.to_string();
    let cause =
        message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*message, |it| it.1);
    Code::Unavailable.because(format!("The desktop cannot be reached: {}.", cause.trim_end_matches('.')))
}
