//! What the agent's calls and the people who watch them know of each other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use diorama_geometry::Point;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use super::window::OwnViewer;
use super::{Control, Status};
use crate::call::Call;
use crate::definition::{Effect, Group};
use crate::display::Display;
use crate::{Code, Error, Result};

/// How long a mark outlasts its action, so that an eye can find it.
const MARK_LINGERS: Duration = Duration::from_millis(1500);
/// More than the widest viewer has room for.
const WORDS_CHARACTERS: usize = 400;

/// The news of a person, in a reply.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Person {
    InControl,
    /// Had control since the last reply, and has handed it back.
    Acted,
}

#[derive(Default)]
pub(crate) struct Audience {
    pub(super) stage: watch::Sender<Stage>,
    has_acted: AtomicBool,
    /// How often control had been handed back when the agent last acted, or last waited for that.
    known_hand_backs: AtomicU64,
    /// Ends the call that got the turn at the seat last.
    pub(super) seated_call: Mutex<CancellationToken>,
    pub(super) own_viewer: OwnViewer,
}

#[derive(Default)]
pub(super) struct Stage {
    /// How many viewers can take control.
    operators: usize,
    /// How many have it.
    people: usize,
    hand_backs: u64,
    /// Oldest first.
    under_way: Vec<Arc<Action>>,
    /// The last action that was more than a look, and when it ended.
    last: Option<(Arc<Action>, Instant)>,
}

struct Action {
    words: String,
    point: Option<Point>,
}

impl Stage {
    /// What a viewer shows now, and when that changes by itself.
    pub fn status(&self, has_control: bool) -> (Status, Option<Instant>) {
        let control = match (has_control, self.people) {
            (true, _) => Control::ThisViewer,
            (false, 0) => Control::Agent,
            (false, _) => Control::AnotherViewer,
        };
        let last = self.last.as_ref().map(|(action, ended)| (action, *ended + MARK_LINGERS));
        let fading = last.filter(|(_, end)| Instant::now() < *end);
        let mark = self.under_way.iter().rev().chain(fading.map(|(action, _)| action)).find_map(|action| action.point);
        let status = Status {
            control,
            action: self.under_way.last().or(last.map(|(action, _)| action)).map(|action| action.words.clone()),
            under_way: !self.under_way.is_empty(),
            mark: mark.filter(|_| control == Control::Agent),
        };
        (status, fading.map(|(_, end)| end))
    }
}

impl Audience {
    pub fn has_control(&self) -> bool {
        self.stage.borrow().people > 0
    }

    pub fn has_ever_had_control(&self) -> bool {
        self.has_control() || self.stage.borrow().hand_backs > 0
    }

    /// Answers once no person has control.
    pub async fn handed_back(&self) {
        // The sender is ours, so the channel cannot close.
        let _ = self.stage.subscribe().wait_for(|stage| stage.people == 0).await;
    }

    /// Answers once a person has had their go, which an agent that has asked for a password needs even if they have
    /// not begun yet. Without a viewer there is nobody to wait for.
    pub async fn resumed(&self) {
        let known = self.known_hand_backs.load(Ordering::Relaxed);
        let is_over = |stage: &Stage| stage.people == 0 && (stage.hand_backs > known || stage.operators == 0);
        let _ = self.stage.subscribe().wait_for(is_over).await;
        self.forget_hand_backs();
    }

    fn forget_hand_backs(&self) {
        self.known_hand_backs.store(self.stage.borrow().hand_backs, Ordering::Relaxed);
    }

    pub fn take_news(&self) -> Option<Person> {
        if self.has_control() {
            return Some(Person::InControl);
        }
        self.has_acted.swap(false, Ordering::Relaxed).then_some(Person::Acted)
    }

    pub(super) fn step_in(&self) {
        self.stage.send_modify(|stage| stage.people += 1);
    }

    pub(super) fn step_back(&self) {
        self.has_acted.store(true, Ordering::Relaxed);
        self.stage.send_modify(|stage| {
            stage.people -= 1;
            stage.hand_backs += 1;
        });
    }

    pub(super) fn admit_operator(&self) -> Operator<'_> {
        self.stage.send_modify(|stage| stage.operators += 1);
        Operator(self)
    }

    /// Notes whom a person has to interrupt. False if one has control already.
    pub fn seat(&self, call: &Call) -> bool {
        let mut seated = self.seated_call.lock();
        let is_free = !self.has_control();
        if is_free {
            seated.clone_from(&call.interrupted);
        }
        is_free
    }
}

/// A viewer that can take control.
pub(super) struct Operator<'a>(&'a Audience);

impl Drop for Operator<'_> {
    fn drop(&mut self) {
        self.0.stage.send_modify(|stage| stage.operators -= 1);
    }
}

impl Display {
    /// Holds a call that would get in a person's way, until they hand back or its time is up.
    pub async fn give_way(&self, call: &Call) -> Result<()> {
        let waiting = self.closed.run_until_cancelled(timeout_at(call.deadline(), self.audience.handed_back()));
        let outcome = waiting.await.ok_or_else(|| self.gone())?;
        outcome.map_err(|_| paused(format!("A person has control of display {}, so nothing was done.", self.id)))
    }
}

fn paused(reason: impl Into<String>) -> Error {
    Code::Paused.because(reason).and("Call wait with `resumed: true`, then look at the screen again.")
}

impl Call {
    /// Takes an action in sight of the display's viewers, and out of the way of a person who has control.
    pub async fn in_view<T>(
        &self,
        words: &str,
        point: Option<Point>,
        action: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let (Ok(display), Some(group)) = (self.display(), self.definition.group) else { return action.await };
        let shown = Arc::new(Action { words: crate::shorten(words, WORDS_CHARACTERS), point });
        let mut announcement = Announcement::new(&display.audience, shown);
        if self.definition.effect != Effect::Reads {
            // A new window would take the focus from under their fingers, and a new clipboard change what they paste.
            if self.definition.operates_apps() {
                display.give_way(self).await?;
            }
            announcement.is_memorable = true;
            if group != Group::Display {
                display.audience.forget_hand_backs();
            }
        }
        self.unless_interrupted(action).await
    }

    /// Gives `work` up if a person takes the seat from this call.
    pub async fn unless_interrupted<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            outcome = work => outcome,
            () = self.interrupted.cancelled() => Err(paused("A person took control, which cut this call short.")),
        }
    }
}

/// Viewers show the action as under way for as long as this lives.
struct Announcement<'a> {
    audience: &'a Audience,
    action: Arc<Action>,
    /// Whether they go on showing it afterwards.
    is_memorable: bool,
}

impl<'a> Announcement<'a> {
    fn new(audience: &'a Audience, action: Arc<Action>) -> Self {
        audience.stage.send_modify(|stage| stage.under_way.push(action.clone()));
        Self { audience, action, is_memorable: false }
    }
}

impl Drop for Announcement<'_> {
    fn drop(&mut self) {
        self.audience.stage.send_modify(|stage| {
            stage.under_way.retain(|action| !Arc::ptr_eq(action, &self.action));
            if self.is_memorable {
                stage.last = Some((self.action.clone(), Instant::now()));
            }
        });
    }
}
