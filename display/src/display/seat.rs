//! A display's keyboard and pointer: the lock, what is held down, and which windows may get input.

use std::sync::Arc;
use std::time::Duration;

use diorama_accessibility::Node;
use diorama_compositor::{Button, InputScope, Key, Layer, Window, WindowId};
use diorama_error::Result;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

use super::Display;
use crate::filter::WindowFilter;

/// Most toolkits join clicks that are up to 500 ms apart. GTK 3 allows 800 ms for a triple click.
const CLICK_SERIES_GAP: Duration = Duration::from_millis(850);

#[derive(Default)]
pub(crate) struct Seat {
    lock: tokio::sync::Mutex<()>,
    pub held: Mutex<Held>,
    /// When a button was last pressed or released.
    pub last_click: Mutex<Option<Instant>>,
    /// The popup into which the pointer was last sent, unless it has been sent elsewhere since.
    pub entered_popup: Mutex<Option<Layer>>,
    /// The text field that was last set through its toolkit, which gave it the focus.
    pub last_set_field: Mutex<Option<Node>>,
    /// The same for a toolkit that cannot give it the focus, until the next input.
    pub unfocused_field: Mutex<Option<Node>>,
}

/// While it is held, no other call sends input or arranges windows.
pub type SeatLock<'a> = tokio::sync::MutexGuard<'a, ()>;

/// Keys and buttons that are down, in the order in which they were pressed.
#[derive(Clone, Default)]
pub struct Held {
    pub keys: Vec<Key>,
    pub buttons: Vec<Button>,
}

impl Display {
    /// Waits until the next click would be the first of a series. Soon after another click, a double click is a triple
    /// click in the same place, and two single ones elsewhere in a widget of GTK 4.
    pub async fn await_new_click_series(&self) {
        let last = *self.seat.last_click.lock();
        if let Some(last) = last {
            sleep_until(last + CLICK_SERIES_GAP).await;
        }
    }

    /// It has no deadline, since each holder has its own.
    pub async fn lock_seat(&self) -> Result<SeatLock<'_>> {
        self.while_open(self.seat.lock.lock()).await
    }

    pub fn held(&self) -> Held {
        self.seat.held.lock().clone()
    }

    /// Releases whatever has been pressed since `earlier`.
    pub fn release_since(&self, earlier: &Held) {
        let mut held = self.seat.held.lock();
        let mut keys: Vec<_> = held.keys.extract_if(.., |key| !earlier.keys.contains(key)).collect();
        let buttons: Vec<_> = held.buttons.extract_if(.., |button| !earlier.buttons.contains(button)).collect();
        keys.reverse();
        if !keys.is_empty() || !buttons.is_empty() {
            self.compositor.release(&keys, &buttons);
        }
    }

    /// What the compositor checks each input event against. `window` is the one that the caller named.
    pub fn input_scope(&self, filter: &Arc<dyn WindowFilter>, window: Option<WindowId>) -> InputScope {
        let (single_keys, filter, owners) = (filter.may_block_dialogs(), filter.clone(), self.owners.clone());
        let refusal = move |it: &Window| filter.blocks(it, owners.app_of(it).as_ref()).then(|| filter.refusal(it));
        InputScope { window, blocked: Some(Arc::new(refusal)), single_keys, press_check: None }
    }
}
