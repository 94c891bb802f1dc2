//! A display's keyboard and pointer: the lock, what is held down, and which windows may get input.

use std::sync::Arc;

use diorama_compositor::{Button, InputScope, Key, Window, WindowId};
use diorama_error::Result;
use parking_lot::Mutex;

use super::Display;
use crate::filter::WindowFilter;

#[derive(Default)]
pub(crate) struct Seat {
    lock: tokio::sync::Mutex<()>,
    pub held: Mutex<Held>,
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
