//! A client that misbehaves is bounded or disconnected, and the apps beside it go on.

mod wayland;
mod wire;
mod x11;

use std::cell::RefCell;

use serde_json::json;

use crate::harness::eventually;
use crate::toolkits::display::{App, Platform, TestDisplay};

/// A terminal on each shell of the display under test.
struct Bystanders<'a> {
    display: &'a TestDisplay,
    terminals: [App<'a>; 2],
    typed: RefCell<String>,
}

impl<'a> Bystanders<'a> {
    fn join(display: &'a TestDisplay) -> Self {
        let terminals = [display.terminal("foot", Platform::Wayland), display.terminal("xterm", Platform::X11)];
        Self { display, terminals, typed: RefCell::default() }
    }

    /// Both still get their input, and the screen can still be captured.
    #[track_caller]
    fn assert_served(&self) {
        self.typed.borrow_mut().push('k');
        for terminal in &self.terminals {
            self.display.call("type", json!({"window": terminal.id(), "text": "k", "settle_ms": 0}));
            terminal.assert_text(&self.typed.borrow());
        }
        self.display.call("screenshot", json!({"width": 8, "height": 8, "x": 0, "y": 0}));
    }

    /// The hostile client's windows are gone too.
    #[track_caller]
    fn assert_alone(&self) {
        eventually("the hostile windows to go", || (self.display.windows().len() == 2).then_some(()));
        self.assert_served();
    }

    #[track_caller]
    fn warning(&self) -> String {
        eventually("a warning", || self.display.call("windows", json!({}))["warning"].as_str().map(str::to_owned))
    }
}
