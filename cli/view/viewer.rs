//! Handles the desktop's events and the display's updates.

use std::num::NonZeroU32;
use std::rc::Rc;

use diorama_geometry::{Point, Size};
use diorama_supervisor::viewing::{Change, Control, Input, Link, MAX_SELECTION_BYTES, Press, Status, Update};
use softbuffer::{Context, Surface};
use winit::event::{ElementState, KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use super::Message;
use super::bar::{Bar, Command, Content};
use super::canvas::Canvas;
use super::clipboard::Clipboard;
use super::keys::Keyboard;
use super::layout::Layout;
use super::mouse::Mouse;
use super::screen::Screen;
use super::window::{self, BoxError, Opener};

pub struct Viewer {
    link: Link,
    window: Rc<Window>,
    surface: Surface<Rc<Window>, Rc<Window>>,
    clipboard: Clipboard,
    screen: Screen,
    /// It is taken only when the desktop wants a redraw, so a hidden viewer is sent no frames.
    pending_frame: Option<Change>,
    layout: Layout,
    bar: Option<Bar>,
    status: Status,
    /// It shows until the person or the agent does something else.
    notice: Option<String>,
    keyboard: Keyboard,
    mouse: Mouse,
    /// The button of the bar on which the mouse went down.
    armed: Option<Command>,
}

impl Viewer {
    pub fn open(
        event_loop: &ActiveEventLoop,
        link: Link,
        opener: Opener,
        proxy: EventLoopProxy<Message>,
    ) -> Result<Self, BoxError> {
        let size = link.welcome.size;
        let window = window::open(event_loop, &link.welcome.title, size, opener)?;
        Ok(Self {
            surface: Surface::new(&Context::new(window.clone())?, window.clone())?,
            screen: Screen::new(size)?,
            clipboard: Clipboard::open(&window, proxy)?,
            layout: Layout::new(inner_size(&window), window.scale_factor(), size),
            pending_frame: None,
            bar: None,
            status: Status::default(),
            notice: None,
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            armed: None,
            window,
            link,
        })
    }

    pub fn handle_message(&mut self, message: Message, event_loop: &ActiveEventLoop) {
        match message {
            Message::DisplayClosed => event_loop.exit(),
            Message::Update(Update::Frame(change)) => {
                // A window that the person has not resized follows the display's size.
                let natural = |screen| window::size_for(event_loop, screen, self.window.scale_factor());
                if change.size != self.screen.size && self.window.inner_size() == natural(self.screen.size) {
                    let _ = self.window.request_inner_size(natural(change.size));
                }
                self.pending_frame = Some(change);
            }
            Message::Update(Update::Status(status)) => {
                if status.control == Control::Agent && status.action != self.status.action {
                    self.notice = None;
                }
                self.status = status;
                self.choose_cursor();
            }
            Message::Update(Update::Clipboard(text)) => self.clipboard.write(text),
            Message::Update(Update::Notice(notice)) => self.notice = Some(notice),
            Message::HostClipboard(Ok(text)) if (1..=MAX_SELECTION_BYTES).contains(&text.len()) => {
                self.link.send(Input::SetClipboard(text));
            }
            Message::HostClipboard(Ok(_)) => {
                self.notice =
                    Some(format!("Your clipboard holds no text, or more than {} MB.", MAX_SELECTION_BYTES >> 20));
            }
            Message::HostClipboard(Err(error)) => self.notice = Some(error.message),
        }
        self.window.request_redraw();
    }

    pub fn handle(&mut self, event: WindowEvent, event_loop: &ActiveEventLoop) -> Result<(), BoxError> {
        match event {
            WindowEvent::RedrawRequested => self.draw()?,
            WindowEvent::Resized(_) => self.window.request_redraw(),
            WindowEvent::ScaleFactorChanged { scale_factor, mut inner_size_writer } => {
                // Otherwise a desktop that reports its scale late would stretch a screen that is shown pixel for pixel.
                if self.window.inner_size() == window::size_for(event_loop, self.screen.size, self.layout.scale)
                    || self.bar.is_none()
                {
                    let _ = inner_size_writer.request_inner_size(window::size_for(
                        event_loop,
                        self.screen.size,
                        scale_factor,
                    ));
                }
                self.window.request_redraw();
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Focused(false) => {
                self.mouse.release_all();
                self.link.send(Input::ReleaseAll);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.link.send(self.keyboard.set_modifiers(modifiers.state())),
            // winit synthesises presses for the keys that are down when the window gains the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::CursorMoved { position, .. } => {
                let input = self.mouse.move_to(Point::new(position.x as i32, position.y as i32), self.layout);
                self.send(input);
                self.choose_cursor();
            }
            WindowEvent::MouseInput { state, button, .. } => self.button(button, state),
            WindowEvent::MouseWheel { delta, .. } => {
                let input = self.mouse.scroll(delta, self.layout);
                self.send(input);
            }
            _ => {}
        }
        Ok(())
    }

    fn send(&self, inputs: impl IntoIterator<Item = Input>) {
        inputs.into_iter().for_each(|input| self.link.send(input));
    }

    fn key(&mut self, event: &KeyEvent) {
        let inputs = match event.state {
            // A key that is still down after the hand-back must not take control again.
            ElementState::Pressed if event.repeat && self.status.control != Control::ThisViewer => Vec::new(),
            ElementState::Pressed => {
                self.dismiss_notice();
                Vec::from_iter(self.keyboard.press(event.physical_key, &event.logical_key, event.text.as_deref()))
            }
            ElementState::Released => self.keyboard.release(event.physical_key),
        };
        self.send(inputs);
    }

    fn button(&mut self, button: MouseButton, state: ElementState) {
        let press = if state.is_pressed() { Press::Down } else { Press::Up };
        let in_bar = Point::new(self.mouse.position.x, self.mouse.position.y - self.layout.bar.y);
        let command = self.bar.as_ref().and_then(|bar| bar.command_at(in_bar)).filter(|_| button == MouseButton::Left);
        let input = self.mouse.button(button, press, self.keyboard.modifiers(), self.layout);
        self.send(input);
        if press == Press::Down {
            self.dismiss_notice();
            self.armed = command;
            return;
        }
        match self.armed.take().filter(|armed| Some(*armed) == command) {
            Some(Command::HandBack) => self.link.send(Input::HandBack),
            Some(Command::ClipboardOut) => self.link.send(Input::GetClipboard),
            Some(Command::ClipboardIn) => self.clipboard.read(),
            None => {}
        }
    }

    fn dismiss_notice(&mut self) {
        if self.notice.take().is_some() {
            self.window.request_redraw();
        }
    }

    /// Hides the desktop's cursor while the person has control, since the display's cursor then follows it.
    fn choose_cursor(&self) {
        self.window
            .set_cursor_visible(self.status.control != Control::ThisViewer || !self.mouse.is_on_screen(self.layout));
    }

    fn draw(&mut self) -> Result<(), BoxError> {
        if let Some(change) = self.pending_frame.take() {
            self.screen.update(&mut self.link.pixels, &change)?;
            self.link.frame_shown();
            tracing::debug!("the viewer shows a frame");
        }
        let size = inner_size(&self.window);
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        let layout = Layout::new(size, self.window.scale_factor(), self.screen.size);
        self.layout = layout;
        let content = Content {
            size: layout.bar.size(),
            scale: layout.scale,
            access: self.link.welcome.access,
            status: self.status.clone(),
            notice: self.notice.clone(),
        };
        let bar = self.bar.take().filter(|bar| bar.content == content).unwrap_or_else(|| Bar::draw(content));

        self.surface.resize(width, height)?;
        let mut buffer = self.surface.buffer_mut()?;
        let (above, below) = buffer.split_at_mut(layout.viewport.area() as usize);
        self.screen.draw(&mut Canvas { pixels: above, size: layout.viewport.size() }, layout, &self.status)?;
        below[..bar.pixels.len()].copy_from_slice(&bar.pixels);
        self.bar = Some(bar);
        self.window.pre_present_notify();
        Ok(buffer.present()?)
    }
}

fn inner_size(window: &Window) -> Size {
    let size = window.inner_size();
    Size::new(size.width, size.height)
}
