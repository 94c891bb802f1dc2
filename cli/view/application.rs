//! winit's event handler: it opens the viewer, dispatches its events, and ends the loop if it fails.

use std::mem::ManuallyDrop;

use diorama_supervisor::viewing::Link;
use diorama_supervisor::{Code, OrFail, Result};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::Message;
use super::viewer::Viewer;
use super::window::{BoxError, Opener};

/// winit lets a window be made only once its loop runs, which is before any other event.
pub struct Application {
    unopened: Option<(Link, Opener, EventLoopProxy<Message>)>,
    /// Never dropped: the clipboard's thread uses the window's connection until the process ends.
    viewer: Option<ManuallyDrop<Viewer>>,
    outcome: Result<(), BoxError>,
}

impl Application {
    pub fn new(link: Link, opener: Opener, proxy: EventLoopProxy<Message>) -> Self {
        Self { unopened: Some((link, opener, proxy)), viewer: None, outcome: Ok(()) }
    }

    pub fn outcome(self) -> Result<()> {
        self.outcome.or_fail(Code::Unavailable, "The viewer's window failed")
    }

    fn stop_on(&mut self, outcome: Result<(), BoxError>, event_loop: &ActiveEventLoop) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Message> for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((link, opener, proxy)) = self.unopened.take() else { return };
        let opened = Viewer::open(event_loop, link, opener, proxy);
        let outcome = opened.map(|viewer| self.viewer = Some(ManuallyDrop::new(viewer)));
        self.stop_on(outcome, event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        if let Some(viewer) = &mut self.viewer {
            viewer.handle_message(message, event_loop);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let outcome = self.viewer.as_mut().map_or(Ok(()), |viewer| viewer.handle(event, event_loop));
        self.stop_on(outcome, event_loop);
    }
}
