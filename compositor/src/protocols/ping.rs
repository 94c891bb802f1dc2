//! xdg-shell's ping. A client that answers one has read every event that was sent before it.

use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use smithay::utils::SERIAL_COUNTER;
use smithay::wayland::shell::xdg::ShellClient;

#[derive(Default)]
struct Pongs(AtomicU64);

pub struct Ping {
    shell: Rc<ShellClient>,
    /// The number of pongs at the time this ping went out.
    sent_at: Option<u64>,
}

impl Ping {
    pub fn new(shell: Rc<ShellClient>) -> Self {
        Self { shell, sent_at: None }
    }

    /// One that has gone out, unless an earlier one is outstanding.
    pub fn now(shell: Rc<ShellClient>) -> Option<Self> {
        let mut ping = Self::new(shell);
        ping.poll();
        ping.sent_at.is_some().then_some(ping)
    }

    /// Whether the client has answered, or is gone. Sends the ping as soon as no earlier one is outstanding.
    pub fn poll(&mut self) -> bool {
        let Some(pongs) = add_pongs(&self.shell, 0) else { return true };
        if self.sent_at.is_none() && self.shell.send_ping(SERIAL_COUNTER.next_serial()).is_ok() {
            self.sent_at = Some(pongs);
        }
        self.sent_at.is_some_and(|sent_at| pongs > sent_at)
    }
}

pub fn count_pong(shell: &ShellClient) {
    add_pongs(shell, 1);
}

/// Returns the count before the addition, or `None` if the client is gone.
fn add_pongs(shell: &ShellClient, more: u64) -> Option<u64> {
    shell.with_data(|data| data.get_or_insert_threadsafe(Pongs::default).0.fetch_add(more, Ordering::Relaxed)).ok()
}
