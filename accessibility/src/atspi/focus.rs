//! Watching the keyboard focus move among an app's controls, through its events. Unlike reading a tree, that costs
//! nothing while the focus stays. Where events would slow the app, one control is polled instead.

use std::time::Duration;

use atspi::{Role, State, StateSet};
use diorama_toolkit::Quirks;
use futures::future::join_all;
use futures::{FutureExt, StreamExt};
use tokio::time::{Instant, timeout};
use zbus::message::Type;
use zbus::zvariant::{Structure, Value};
use zbus::{Connection, MatchRule, Message, MessageStream};

use super::frames::apps_of;
use super::listener::REGISTRY;
use super::session::{MAX_DEPTH, Object, Session, TEXT, ping};
use super::translate::{is_disabled, native_role};
use crate::handle::{Cell, Handle};
use crate::node::MAX_TEXT_CHARACTERS;

const QUEUED_EVENTS: usize = 1024;
const MAX_VISITED: usize = 64;
const CALL_TIMEOUT: Duration = Duration::from_secs(2);
/// An app may stall just after it has handled its keys.
const CATCH_UP_TIMEOUT: Duration = Duration::from_secs(15);

pub struct FocusWatch {
    bus: Connection,
    apps: Vec<Object>,
    quirks: Quirks,
    events: MessageStream,
    polls: bool,
    polled: Option<Object>,
    has_moved: bool,
    /// The first control to lose the focus, and whether it has it again.
    former: Option<(Object, bool)>,
    /// The controls that have had it, in that order.
    visited: Vec<Object>,
}

/// What has become of the focus.
#[derive(Clone, Copy, Default)]
pub struct FocusMoves {
    pub has_moved: bool,
    /// The control that had it takes text.
    pub has_left_field: bool,
    /// That control is gone, so it may have been a field.
    pub has_vanished: bool,
    pub has_returned: bool,
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum CellEditor {
    /// It takes one line of text, or a number.
    Line,
    DropDown,
    Other,
}

pub enum LineField {
    /// With its text.
    Focused(String),
    Disabled,
}

/// Waits until a process has acted on what the bus has sent it so far.
pub(super) async fn await_main_thread(bus: &Connection, pid: u32) {
    let session = Session::new(bus.clone(), Instant::now() + CALL_TIMEOUT);
    let apps = apps_of(&session, pid).await.unwrap_or_default();
    join_all(apps.iter().map(|app| session.role(app))).await;
}

impl FocusWatch {
    /// `None` if the process is not on the bus.
    pub(super) async fn begin(bus: Connection, pid: u32, quirks: Quirks, polls: bool) -> Option<Self> {
        let session = Session::new(bus.clone(), Instant::now() + CALL_TIMEOUT);
        let apps = apps_of(&session, pid).await.filter(|apps| !apps.is_empty())?;
        // What an earlier click has caused must not count.
        catch_up(&bus, &apps).await;
        // A web page may belong to another process, so no sender is named.
        let rule = MatchRule::builder().msg_type(Type::Signal).interface("org.a11y.atspi.Event.Object").ok()?;
        let rule = rule.member("StateChanged").ok()?.arg(0, "focused").ok()?.build();
        let events = MessageStream::for_match_rule(rule, &bus, Some(QUEUED_EVENTS));
        let events = timeout(CALL_TIMEOUT, events).await.ok()?.ok()?;
        Some(Self {
            bus,
            apps,
            quirks,
            events,
            polls,
            polled: None,
            has_moved: false,
            former: None,
            visited: Vec::new(),
        })
    }

    /// Whether the app sends no events, so that only the control given to [`Self::poll_from_now`] is watched.
    pub fn polls(&self) -> bool {
        self.polls
    }

    pub fn poll_from_now(&mut self, focused: &Handle) {
        if let Handle::Atspi(object) = focused {
            self.polled = Some(object.clone());
        }
    }

    /// Whether an app whose main thread sleeps has sent further events. This does not wake that thread.
    pub async fn has_new_events(&mut self) -> bool {
        if self.quirks.has_bus_thread {
            catch_up(&self.bus, &self.apps).await;
        } else {
            // The bus may answer the first ping before it reads what the app has sent by then.
            for _ in 0..2 {
                Session::ping_bus(self.bus.clone()).await;
            }
        }
        self.take_events()
    }

    fn take_events(&mut self) -> bool {
        let mut has_any = false;
        while let Some(Some(Ok(event))) = self.events.next().now_or_never() {
            parse(&event).into_iter().for_each(|(object, has_focus)| self.record(object, has_focus));
            has_any = true;
        }
        self.has_moved |= has_any;
        has_any
    }

    fn record(&mut self, object: Object, has_focus: bool) {
        if !self.visited.contains(&object) && self.visited.len() < MAX_VISITED {
            self.visited.push(object.clone());
        }
        match &mut self.former {
            None if !has_focus => self.former = Some((object, false)),
            Some((former, is_back)) if object == *former => *is_back = has_focus,
            _ => {}
        }
    }

    /// Since the start or [`Self::forget`], with every event that the app has sent by now.
    pub async fn moves(&mut self) -> FocusMoves {
        catch_up(&self.bus, &self.apps).await;
        self.take_events();
        let session = Session::new(self.bus.clone(), Instant::now() + CATCH_UP_TIMEOUT);
        if let Some(polled) = self.polled.clone() {
            let has_focus = session.states(&polled).await.is_some_and(|states| states.contains(State::Focused));
            if session.incomplete().is_none() && (!has_focus || self.former.is_some()) {
                self.record(polled, has_focus);
            }
        }
        let Some((former, has_returned)) = &self.former else {
            return FocusMoves { has_moved: self.has_moved, ..FocusMoves::default() };
        };
        let (states, role) = tokio::join!(session.states(former), session.role(former));
        FocusMoves {
            has_moved: true,
            has_left_field: is_field(states, role),
            has_vanished: states.is_none_or(|states| states.contains(State::Defunct)),
            has_returned: *has_returned,
        }
    }

    /// Waits until the app has handled the keys that it has passed to the registry. A reply comes after all that its
    /// sender has sent before, so each call here waits for one step: the app sends its keys, the registry replies, the
    /// app queues each key once more, and it handles them.
    pub async fn await_deferred_keys(&self) {
        let session = Session::new(self.bus.clone(), Instant::now() + CATCH_UP_TIMEOUT);
        let ask_apps = || join_all(self.apps.iter().map(|app| session.role(app)));
        ask_apps().await;
        if let Some(registry) = Object::root(REGISTRY) {
            session.role(&registry).await;
        }
        ask_apps().await;
        ask_apps().await;
    }

    /// What the controls that have had the focus hold, in that order, and then `focused` if it is not among them.
    pub async fn texts(&self, focused: Option<&Handle>) -> Vec<String> {
        let session = Session::new(self.bus.clone(), Instant::now() + CALL_TIMEOUT);
        let last = focused.and_then(|handle| match handle {
            Handle::Atspi(object) if !self.visited.contains(object) => Some(object),
            _ => None,
        });
        let texts = join_all(self.visited.iter().chain(last).map(|object| typed_text(&session, object))).await;
        texts.into_iter().flatten().collect()
    }

    /// `None` for any other control than a field of one line, and for an enabled one that does not have the focus.
    pub async fn line_field(&self, field: &Handle) -> Option<LineField> {
        let Handle::Atspi(field) = field else { return None };
        let session = Session::new(self.bus.clone(), Instant::now() + CALL_TIMEOUT);
        let states = session.states(field).await.filter(|it| !it.intersects(State::MultiLine | State::Defunct))?;
        match (is_disabled(states), states.contains(State::Focused)) {
            (true, _) => Some(LineField::Disabled),
            (false, true) => typed_text(&session, field).await.map(LineField::Focused),
            (false, false) => None,
        }
    }

    /// Whether a control is in another dialog than the one that lost the focus. Its size and place do not matter, since
    /// it may be too new to have any.
    pub async fn is_in_other_dialog(&self, control: &Handle) -> bool {
        let (Handle::Atspi(control), Some((former, false))) = (control, &self.former) else { return false };
        let session = Session::new(self.bus.clone(), Instant::now() + CALL_TIMEOUT);
        let (now, before) = tokio::join!(dialog_around(&session, control), dialog_around(&session, former));
        now.is_some() && now != before
    }

    /// The control in this cell to which the focus has moved. No tree lists it.
    pub async fn editor_in(&mut self, cell: &Handle) -> Option<CellEditor> {
        let (Handle::Atspi(cell) | Handle::Cell(Cell { object: cell, .. })) = cell else { return None };
        catch_up(&self.bus, &self.apps).await;
        self.take_events();
        let session = Session::new(self.bus.clone(), Instant::now() + CALL_TIMEOUT);
        let area = session.extents(cell, self.quirks).await?;
        let editor = async |object| {
            let (states, role, extents) =
                tokio::join!(session.states(object), session.role(object), session.extents(object, self.quirks));
            let (states, native) = (states?, native_role(role?));
            // An editor may be larger than its cell, and then has that one's corner.
            let is_in_cell = extents.is_some_and(|it| area.contains(it.center()) || it.origin() == area.origin());
            let is_view = matches!(native, Role::TableCell | Role::ListItem | Role::Table | Role::Tree | Role::List);
            let is_line =
                native == Role::SpinButton || is_field(Some(states), role) && !states.contains(State::MultiLine);
            (states.contains(State::Focused) && is_in_cell && !is_view).then_some(match native {
                _ if is_line => CellEditor::Line,
                Role::ComboBox => CellEditor::DropDown,
                _ => CellEditor::Other,
            })
        };
        join_all(self.visited.iter().filter(|it| *it != cell).map(editor)).await.into_iter().flatten().min()
    }

    /// Clears the moves so far.
    pub fn forget(&mut self) {
        if matches!(self.former, Some((_, false))) {
            self.polled = None;
        }
        (self.has_moved, self.former) = (false, None);
        self.visited.clear();
    }
}

async fn dialog_around(session: &Session, control: &Object) -> Option<Object> {
    let mut object = control.clone();
    for _ in 0..MAX_DEPTH {
        let (role, parent) = tokio::join!(session.role(&object), session.parent(&object));
        if matches!(native_role(role?), Role::Dialog | Role::Alert) {
            return Some(object);
        }
        object = parent?;
    }
    None
}

/// The text of a field. Of a long one, the part that ends at its caret.
async fn typed_text(session: &Session, object: &Object) -> Option<String> {
    let (states, role) = tokio::join!(session.states(object), session.role(object));
    if !is_field(states, role) {
        return None;
    }
    session.require(object, TEXT).await?;
    let length: i32 = session.property(object, TEXT, "CharacterCount").await?;
    let limit = MAX_TEXT_CHARACTERS as i32;
    let end = if length > limit { session.property(object, TEXT, "CaretOffset").await? } else { length };
    session.call(object, TEXT, "GetText", (end.saturating_sub(limit).max(0), end)).await
}

/// A page's field is no longer editable while a modal dialog is open.
fn is_field(states: Option<StateSet>, role: Option<u32>) -> bool {
    matches!(role.map(native_role), Some(Role::Entry | Role::PasswordText))
        || states.is_some_and(|states| states.contains(State::Editable))
}

/// Waits until the events that the apps have sent so far have arrived, which they do before the reply to a ping.
async fn catch_up(bus: &Connection, apps: &[Object]) {
    join_all(apps.iter().map(|app| ping(bus, &app.app, CATCH_UP_TIMEOUT))).await;
}

/// The control, and whether it has gained the focus. Toolkits differ in the arguments after that.
fn parse(event: &Message) -> Option<(Object, bool)> {
    let (header, body) = (event.header(), event.body());
    let object = Object::at(header.sender()?.as_str(), header.path()?.as_str())?;
    let arguments: Structure = body.deserialize().ok()?;
    Some((object, *arguments.fields().get(1)? != Value::I32(0)))
}
