//! Starts, runs and ends a display's thread. A panic on it ends that display alone.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use futures::channel::oneshot;
use smithay::reexports::calloop::EventLoop;
use smithay::reexports::calloop::channel::{self, Channel, Sender};
use wayland_server::Display;

use super::status::{CLOSED, Status};
use super::{Failure, Listener, State};
use crate::clients::{self, MAX_BACKLOG_BYTES};
use crate::xwayland::Prepared;
use crate::{Config, Error, Event, Result};

/// Room for Smithay's recursion through as many nested subsurfaces as clients may have.
const STACK_BYTES: usize = 16 << 20;

pub type Request = Box<dyn FnOnce(&mut State) + Send>;

/// `listening` is told once the sockets exist, and dropped if they cannot be made.
pub fn spawn(
    config: Config,
    listener: Listener,
    listening: oneshot::Sender<()>,
) -> Result<(Sender<Request>, Arc<Status>)> {
    crate::render::check_size(config.monitors.screen())?;
    let (requests, inbox) = channel::channel();
    let (announce_end, end) = oneshot::channel();
    let status = Arc::new(Status::new(&config, end));
    let thread_status = status.clone();
    let thread = std::thread::Builder::new().name(format!("display {}", config.name.escape_debug()));
    let body = move || {
        let outcome = catch_failure(|| DisplayLoop::new(&config, inbox, listener, thread_status, listening)?.run());
        let _ = announce_end.send(outcome.err().unwrap_or_else(|| CLOSED.to_owned()));
    };
    thread
        .stack_size(STACK_BYTES)
        .spawn(body)
        .map_err(|error| Error::Start(format!("no thread could be made for it ({error})")))?;
    Ok((requests, status))
}

/// The `Display` stays outside the event loop, so that clients can still be dispatched while the display ends.
struct DisplayLoop {
    state: State,
    display: Display<State>,
    event_loop: EventLoop<'static, State>,
}

impl DisplayLoop {
    fn new(
        config: &Config,
        inbox: Channel<Request>,
        listener: Listener,
        status: Arc<Status>,
        listening: oneshot::Sender<()>,
    ) -> Result<Self, Failure> {
        let xwayland = config
            .xwayland
            .clone()
            .map(|xwayland| Prepared::new(xwayland, config.monitors.screen(), config.scale))
            .transpose()?;
        let socket = clients::bind(&config.wayland_socket)?;
        xwayland.iter().for_each(|xwayland| status.set_x11(xwayland.server()));
        let _ = listening.send(());

        let event_loop = EventLoop::try_new()?;
        let display = Display::new()?;
        display.handle().set_default_max_buffer_size(MAX_BACKLOG_BYTES);
        let state = State::new(config, display.handle(), event_loop.handle(), listener, status)?;
        let mut server = Self { state, display, event_loop };
        server.state.listen(socket)?;
        server.take_requests(inbox)?;
        if let Some(xwayland) = xwayland {
            server.state.adopt_xwayland(xwayland)?;
        }
        Ok(server)
    }

    fn take_requests(&self, inbox: Channel<Request>) -> Result<(), Failure> {
        let source = self.event_loop.handle().insert_source(inbox, |event, (), state| match event {
            channel::Event::Msg(request) => {
                state.refresh();
                request(state);
            }
            channel::Event::Closed => state.stop(),
        });
        source.map(drop).map_err(|error| error.error.into())
    }

    fn run(mut self) -> Result<(), Failure> {
        let outcome = catch_failure(|| self.serve());
        if let Err(reason) = &outcome {
            self.state.reporter.emit(Event::Failed(reason.clone()));
        }
        self.state.xwayland = None;
        // A panic may have left locks poisoned, so this can panic too. The first reason is the one to report.
        let _ = catch_failure(|| {
            self.state.disconnect_all(&mut self.display);
            Ok(())
        });
        Ok(outcome?)
    }

    fn serve(&mut self) -> Result<(), Failure> {
        while !self.state.stopping {
            let sleep = if self.state.clients.any_gone() { Some(Duration::ZERO) } else { self.state.waits.time_left() };
            self.event_loop.dispatch(sleep, &mut self.state)?;
            self.state.dispatch_clients(&mut self.display);
            self.state.refresh();
            self.state.poll_waits();
            self.state.flush_clients(&mut self.display);
        }
        Ok(())
    }
}

/// Runs `work`, and turns its failure or its panic into a reason.
pub fn catch_failure(work: impl FnOnce() -> Result<(), Failure>) -> Result<(), String> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.map_err(|failure| failure.to_string()),
        Err(panic) => Err(format!("its compositor crashed ({})", panic_message(panic.as_ref()))),
    }
}

fn panic_message(panic: &dyn Any) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
