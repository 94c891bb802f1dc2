//! One running display: finding targets on it, sending input and waiting for the result.
//!
//! [`Display`] owns the compositor and the processes. A [`View`] is a display as one call sees it, with a timeout and a
//! window filter. Whatever decides something works on a `View`, and so also runs against the fake screen of the tests.
//!
//! It never knows operations, profiles, traces, rules or viewers. They subscribe to its [`Event`]s and frames.

mod capture;
mod caret;
mod crashes;
mod desktop;
mod display;
mod event_cursor;
mod events;
#[cfg(test)]
mod fake;
mod faults;
mod filter;
mod history;
mod input;
mod libraries;
mod locator;
mod screen;
mod settle;
mod tray;
mod view;
mod window_selector;

pub use capture::{Capture, is_hidden};
pub use caret::change_beyond_caret;
pub use crashes::ExpectedExit;
pub use desktop::{Notification, run_url_role};
pub use display::{Display, DisplayConfig, Held, SeatLock, ThawGuard};
pub use event_cursor::Changes;
pub use events::{Event, Subscription};
pub use filter::WindowFilter;
pub use input::{Entered, InputGuard, InputOptions, Motion, PRESS, Settling, parse_combo, pause};
pub use libraries::LIBRARIES;
pub use locator::{
    Absence, ControlSelector, Element, Holds, ImageMatches, ImageSelector, Intent, Locator, MenuLevel, NEAR_MISSES,
    Narrowing, Observation, Place, Pointed, Position, Precision, Purpose, Push, Reached, Search, Selector, Suggestion,
    Target, lacks_box,
};
pub use settle::{DEFAULT_SETTLE_MS, await_idle, await_quiet};
pub use tray::{Icon, TraySelector};
pub use view::{DEFAULT_TIMEOUT, DesktopEvents, FrameStream, Snapshot, Timeout, View, WaitKind, tells_of_crash};
pub use window_selector::{WindowSelector, name_of};
