//! The events that a display publishes to its subscribers.

use tokio::sync::watch;

/// Something that has changed. A subscriber reads the new state from the display.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Event {
    /// Pixels may have changed. It does not come again until the screen has been captured.
    Damage,
    /// A window opened, closed, moved, was retitled or got the focus.
    Windows,
    /// An app printed something, or ended.
    Apps,
    /// A selection has a new owner, or an app has read ours.
    Selection,
    /// Xwayland, the keeper or the sandbox has failed, or an app was disconnected.
    Fault,
    /// An app has sent a notification or a URL, or has registered a tray icon.
    Desktop,
}

impl Event {
    pub const ALL: [Self; 6] = [Self::Damage, Self::Windows, Self::Apps, Self::Selection, Self::Fault, Self::Desktop];
}

/// How often each event has occurred. With counts in place of a queue, a slow subscriber costs no memory.
type Counts = [u64; Event::ALL.len()];

#[derive(Clone, Default)]
pub(crate) struct Publisher(watch::Sender<Counts>);

impl Publisher {
    pub fn publish(&self, event: Event) {
        self.0.send_modify(|counts| counts[event as usize] += 1);
    }

    pub fn subscribe(&self, wanted: &'static [Event]) -> Subscription {
        Subscription { counts: self.0.subscribe(), seen: *self.0.borrow(), wanted }
    }
}

pub struct Subscription {
    counts: watch::Receiver<Counts>,
    seen: Counts,
    wanted: &'static [Event],
}

impl Subscription {
    /// Waits for a wanted event that occurred after the last call. Those that have piled up count as one.
    pub async fn next(&mut self) -> Event {
        loop {
            let counts = *self.counts.borrow_and_update();
            if let Some(&event) = self.wanted.iter().find(|&&it| counts[it as usize] != self.seen[it as usize]) {
                self.seen = counts;
                return event;
            }
            if self.counts.changed().await.is_err() {
                return std::future::pending().await;
            }
        }
    }

    /// Discards pending events. Call it before a check that will see their effects.
    pub fn clear(&mut self) {
        self.seen = *self.counts.borrow();
    }
}
