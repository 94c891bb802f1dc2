//! A display's thread, and the state that it alone owns.

mod events;
mod status;
pub mod thread;
mod waits;

use std::collections::BTreeSet;
use std::sync::Arc;

use smithay::reexports::calloop::LoopHandle;
use smithay::utils::{Clock, Monotonic};
use wayland_server::DisplayHandle;

pub use self::events::Listener;
use self::events::Reporter;
pub use self::status::Status;
use self::waits::Waits;
pub use self::waits::{Pause, Then, Wait};
use crate::clients::Clients;
use crate::input::clock::InputClock;
use crate::input::drag_and_drop::DragAndDrop;
use crate::input::keyboard::Keyboard;
use crate::input::pointer::Pointer;
use crate::protocols::Protocols;
use crate::render::Screen;
use crate::selection::Selections;
use crate::windows::Windows;
use crate::xwayland::Xwayland;
use crate::{Config, WindowId};

/// Why a display could not start or go on, as part of a sentence.
pub type Failure = Box<dyn std::error::Error>;

/// Each module defines its own field's type, and adds the methods of `State` that need more than one field.
pub struct State {
    pub display: DisplayHandle,
    pub event_loop: LoopHandle<'static, State>,
    pub clients: Clients,
    pub protocols: Protocols,
    pub screen: Screen,
    pub windows: Windows,
    pub input_clock: InputClock,
    pub keyboard: Keyboard,
    pub pointer: Pointer,
    /// The windows that got input which they have not been asked to acknowledge yet.
    pub recipients: BTreeSet<WindowId>,
    pub selections: Selections,
    pub drag_and_drop: DragAndDrop,
    pub xwayland: Option<Xwayland>,
    pub waits: Waits,
    pub reporter: Reporter,
    pub status: Arc<Status>,
    stopping: bool,
}

impl State {
    fn new(
        config: &Config,
        display: DisplayHandle,
        event_loop: LoopHandle<'static, State>,
        listener: Listener,
        status: Arc<Status>,
    ) -> Result<Self, Failure> {
        let mut protocols = Protocols::new(&display);
        Ok(Self {
            clients: Clients::new(&event_loop)?,
            screen: Screen::new(&display, config)?,
            windows: Windows::new(config),
            input_clock: InputClock::default(),
            keyboard: Keyboard::new(&mut protocols.seat)?,
            pointer: Pointer::new(&mut protocols.seat, config),
            recipients: BTreeSet::new(),
            selections: Selections::default(),
            drag_and_drop: DragAndDrop::default(),
            xwayland: None,
            waits: Waits::default(),
            reporter: Reporter::new(listener),
            stopping: false,
            display,
            event_loop,
            protocols,
            status,
        })
    }

    /// Updates all derived state from what clients have committed and from the window stack.
    ///
    /// Handlers only record what happened. This applies the effects, before each request and after each loop
    /// iteration, and sends nothing when nothing has changed.
    pub fn refresh(&mut self) {
        self.refresh_windows();
        self.refresh_keyboard_focus();
        self.refresh_drag_and_drop();
        self.refresh_pointer();
        self.report_changes();
    }

    /// Runs a request's work and refreshes, so that its effects are visible by the time it returns.
    pub fn run_and_refresh<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outcome = work(self);
        self.refresh();
        outcome
    }

    pub fn stop(&mut self) {
        self.stopping = true;
    }
}

/// Real time as Wayland counts it, in milliseconds.
pub fn timestamp() -> u32 {
    Clock::<Monotonic>::new().now().as_millis()
}
