//! Who has control of a display, the agent or a person in a viewer, and what viewers show of the agent's actions.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use diorama_error::shorten;
use diorama_geometry::Point;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// How long viewers go on marking the point of an action that has ended.
const MARK_TIME: Duration = Duration::from_millis(1500);
/// More than the widest viewer has room for.
const DESCRIPTION_CHARACTERS: usize = 400;

/// `in_control` while a person has control; `acted` if one had it since the last reply, and has handed it back.
#[derive(JsonSchema, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Person {
    InControl,
    Acted,
}

/// What one viewer shows in its bar.
#[derive(Clone, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub struct Status {
    pub control: Control,
    /// What the agent is doing, or else did last.
    pub action: Option<String>,
    pub under_way: bool,
    /// The point of that action, until a moment after it.
    pub mark: Option<Point>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub enum Control {
    #[default]
    Agent,
    ThisViewer,
    AnotherViewer,
}

#[derive(Default)]
pub(crate) struct ControlState {
    pub shared: watch::Sender<SharedControl>,
    has_acted: AtomicBool,
    /// How often control had been handed back when the agent last acted, or last waited for that.
    seen_hand_backs: AtomicU64,
    /// Interrupts the call that got the seat lock last.
    pub seat_holder: Mutex<CancellationToken>,
}

/// The part that viewers subscribe to.
#[derive(Default)]
pub(crate) struct SharedControl {
    /// How many viewers can take control.
    operators: usize,
    /// How many have it.
    in_control: usize,
    hand_backs: u64,
    /// Oldest first.
    under_way: Vec<Arc<Action>>,
    /// The last action that changed something, and when it ended.
    last: Option<(Arc<Action>, Instant)>,
}

struct Action {
    description: String,
    point: Option<Point>,
    began: Instant,
}

impl SharedControl {
    /// What a viewer shows now, and when its mark expires.
    pub fn status(&self, has_control: bool) -> (Status, Option<Instant>) {
        let control = match (has_control, self.in_control) {
            (true, _) => Control::ThisViewer,
            (false, 0) => Control::Agent,
            (false, _) => Control::AnotherViewer,
        };
        let last = self.last.as_ref().map(|(action, ended)| (action, *ended + MARK_TIME));
        let recent = last.filter(|(_, end)| Instant::now() < *end);
        let mark = self.under_way.iter().rev().chain(recent.map(|(action, _)| action)).find_map(|action| action.point);
        let status = Status {
            control,
            action: self.under_way.last().or(last.map(|(action, _)| action)).map(|it| it.description.clone()),
            under_way: !self.under_way.is_empty(),
            mark: mark.filter(|_| control == Control::Agent),
        };
        (status, recent.map(|(_, end)| end))
    }
}

impl ControlState {
    pub fn person_has_control(&self) -> bool {
        self.shared.borrow().in_control > 0
    }

    pub fn person_ever_had_control(&self) -> bool {
        self.person_has_control() || self.shared.borrow().hand_backs > 0
    }

    /// Waits until no person has control.
    pub async fn handed_back(&self) {
        // The sender is ours, so the channel cannot close.
        let _ = self.shared.subscribe().wait_for(|shared| shared.in_control == 0).await;
    }

    /// Waits until a person has taken control and handed it back, even if they have not begun yet: an agent may just
    /// have asked them to type a password. Without a viewer it returns at once.
    pub async fn resumed(&self) {
        let known = self.seen_hand_backs.load(Ordering::Relaxed);
        let is_over = |it: &SharedControl| it.in_control == 0 && (it.hand_backs > known || it.operators == 0);
        let _ = self.shared.subscribe().wait_for(is_over).await;
        self.forget_hand_backs();
    }

    /// Waits for the end of the newest action, until it has lasted for `max`.
    pub async fn await_brief_action(&self, max: Duration) {
        let Some(action) = self.shared.borrow().under_way.last().cloned() else { return };
        let (mut shared, deadline) = (self.shared.subscribe(), action.began + max);
        if Instant::now() < deadline {
            let has_ended = |it: &SharedControl| it.under_way.iter().all(|other| !Arc::ptr_eq(other, &action));
            let _ = tokio::time::timeout_at(deadline, shared.wait_for(has_ended)).await;
        }
    }

    pub fn forget_hand_backs(&self) {
        self.seen_hand_backs.store(self.shared.borrow().hand_backs, Ordering::Relaxed);
    }

    /// The `person` field for the next reply.
    pub fn take_event(&self) -> Option<Person> {
        if self.person_has_control() {
            return Some(Person::InControl);
        }
        self.has_acted.swap(false, Ordering::Relaxed).then_some(Person::Acted)
    }

    pub fn take_control(&self) {
        self.shared.send_modify(|shared| shared.in_control += 1);
    }

    pub fn hand_back(&self) {
        self.has_acted.store(true, Ordering::Relaxed);
        self.shared.send_modify(|shared| {
            shared.in_control -= 1;
            shared.hand_backs += 1;
        });
    }

    pub fn add_operator(&self) -> OperatorGuard<'_> {
        self.shared.send_modify(|shared| shared.operators += 1);
        OperatorGuard(self)
    }

    /// Records which call a person who takes control has to interrupt. False if one has control already.
    pub fn register_seat_holder(&self, interrupted: &CancellationToken) -> bool {
        let mut holder = self.seat_holder.lock();
        let is_free = !self.person_has_control();
        if is_free {
            holder.clone_from(interrupted);
        }
        is_free
    }

    pub fn announce(&self, description: &str, point: Option<Point>) -> Announcement<'_> {
        let action = Arc::new(Action {
            description: shorten(description, DESCRIPTION_CHARACTERS),
            point,
            began: Instant::now(),
        });
        self.shared.send_modify(|shared| shared.under_way.push(action.clone()));
        Announcement { control: self, action, stays_shown: false }
    }
}

/// Counts a viewer that can take control, until it is dropped.
pub(crate) struct OperatorGuard<'a>(&'a ControlState);

impl Drop for OperatorGuard<'_> {
    fn drop(&mut self) {
        self.0.shared.send_modify(|shared| shared.operators -= 1);
    }
}

/// Viewers show the action as in progress until this is dropped.
pub(crate) struct Announcement<'a> {
    control: &'a ControlState,
    action: Arc<Action>,
    /// Whether they show it as the last action afterwards.
    pub stays_shown: bool,
}

impl Drop for Announcement<'_> {
    fn drop(&mut self) {
        self.control.shared.send_modify(|shared| {
            shared.under_way.retain(|action| !Arc::ptr_eq(action, &self.action));
            if self.stays_shown {
                shared.last = Some((self.action.clone(), Instant::now()));
            }
        });
    }
}
