//! The calls of one read or one action: many in flight, all under one deadline.
//!
//! Every reply is optional, because a control can vanish at any moment and toolkits omit interfaces. Roles and states
//! are read as numbers, since the typed proxies reject a whole reply over one unknown value.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use atspi::{CoordType, State, StateSet};
use diorama_error::shorten;
use diorama_geometry::{Point, Rect};
use diorama_toolkit::Quirks;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};
use zbus::Connection;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type, Value};

use crate::Incomplete;
use crate::node::MAX_TEXT_CHARACTERS;

pub(super) use crate::handle::Object;

pub(super) const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub(super) const ACTION: &str = "org.a11y.atspi.Action";
pub(super) const BUS: &str = "org.freedesktop.DBus";
pub(super) const COMPONENT: &str = "org.a11y.atspi.Component";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
pub(super) const SELECTION: &str = "org.a11y.atspi.Selection";
pub(super) const TEXT: &str = "org.a11y.atspi.Text";
pub(super) const VALUE: &str = "org.a11y.atspi.Value";
const NO_OBJECT: &str = "/org/a11y/atspi/null";
/// How many levels of a tree are followed, up or down. An app's tree may be cyclic or endless.
pub(super) const MAX_DEPTH: usize = 100;
const MAX_IN_FLIGHT: usize = 64;
/// An app that leaves one call unanswered for this long counts as hung.
const TIMEOUT: Duration = Duration::from_secs(2);

/// Waits until the owner of a name on the bus answers, or for `limit`.
pub(super) async fn ping(bus: &Connection, name: &str, limit: Duration) {
    let call = bus.call_method(Some(name), "/", Some("org.freedesktop.DBus.Peer"), "Ping", &());
    timeout_at(Instant::now() + limit, call).await.ok();
}

impl Object {
    pub(super) fn at(app: &str, path: &str) -> Option<Self> {
        Some(Self { app: app.to_owned(), path: path.try_into().ok()? })
    }

    /// The application object of a name on the bus.
    pub(super) fn root(app: &str) -> Option<Self> {
        Self::at(app, "/org/a11y/atspi/accessible/root")
    }

    pub(super) fn daemon() -> Option<Self> {
        Self::at(BUS, "/org/freedesktop/DBus")
    }

    pub(super) fn exists(&self) -> bool {
        self.path.as_str() != NO_OBJECT
    }
}

/// The coordinate system to ask for. Only screen coordinates are the same for a window and its menus.
pub(super) fn origin(quirks: Quirks) -> CoordType {
    if quirks.has_no_screen_coordinates { CoordType::Window } else { CoordType::Screen }
}

pub(super) fn is_showing(quirks: Quirks, states: StateSet) -> bool {
    quirks.omits_showing || states.contains(State::Showing)
}

/// The properties that come in one call. One that is `None` needs a call of its own.
pub(super) struct Properties {
    pub name: String,
    pub description: Option<String>,
    pub id: Option<String>,
    pub child_count: Option<i32>,
}

pub(super) struct Session {
    bus: Connection,
    deadline: Instant,
    in_flight: Semaphore,
    incomplete: Mutex<Option<Incomplete>>,
    page_loading: AtomicBool,
}

impl Session {
    pub fn new(bus: Connection, deadline: Instant) -> Self {
        Self {
            bus,
            deadline,
            in_flight: Semaphore::new(MAX_IN_FLIGHT),
            incomplete: Mutex::default(),
            page_loading: false.into(),
        }
    }

    /// Distinguishes a dead or stopped bus from an app that exposes no tree.
    pub async fn ping_bus(bus: Connection) -> Option<()> {
        let session = Self::new(bus, Instant::now() + TIMEOUT);
        session.call::<String>(&Object::daemon()?, BUS, "GetId", ()).await.map(drop)
    }

    pub fn incomplete(&self) -> Option<Incomplete> {
        *self.incomplete.lock()
    }

    pub fn mark_page_loading(&self) {
        self.page_loading.store(true, Ordering::Relaxed);
    }

    pub fn is_page_loading(&self) -> bool {
        self.page_loading.load(Ordering::Relaxed)
    }

    /// Only the first reason is kept.
    pub fn mark_incomplete(&self, incomplete: Incomplete) {
        self.incomplete.lock().get_or_insert(incomplete);
    }

    /// Makes no more calls.
    fn give_up(&self, incomplete: Incomplete) {
        self.mark_incomplete(incomplete);
        self.in_flight.close();
    }

    pub async fn call<R: DeserializeOwned + Type>(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        arguments: impl Serialize + DynamicType,
    ) -> Option<R> {
        let _permit = self.in_flight.acquire().await.ok()?;
        let hung_at = Instant::now() + TIMEOUT;
        let call = self.bus.call_method(Some(object.app.as_str()), &object.path, Some(interface), method, &arguments);
        let Ok(reply) = timeout_at(hung_at.min(self.deadline), call).await else {
            self.give_up(if hung_at <= self.deadline { Incomplete::Hung } else { Incomplete::TooLarge });
            return None;
        };
        let answer = reply.and_then(|reply| reply.body().deserialize());
        answer.inspect_err(|error| tracing::debug!("{method} of {object:?}: {error}")).ok()
    }

    /// Calls a method that returns an object. `None` for the null object too.
    pub async fn object(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        arguments: impl Serialize + DynamicType,
    ) -> Option<Object> {
        let (answer,): (Object,) = self.call(object, interface, method, arguments).await?;
        answer.exists().then_some(answer)
    }

    pub async fn property<R: TryFrom<OwnedValue>>(&self, object: &Object, interface: &str, name: &str) -> Option<R> {
        self.call::<OwnedValue>(object, PROPERTIES, "Get", (interface, name)).await?.try_into().ok()
    }

    pub async fn name(&self, object: &Object) -> String {
        self.text_property(object, "Name").await.unwrap_or_default()
    }

    pub async fn text_property(&self, object: &Object, name: &str) -> Option<String> {
        Some(shorten(&self.property::<String>(object, ACCESSIBLE, name).await?, MAX_TEXT_CHARACTERS))
    }

    pub async fn properties(&self, object: &Object, quirks: Quirks) -> Properties {
        let all: Option<HashMap<String, OwnedValue>> = match quirks.gives_properties_singly {
            true => None,
            false => self.call(object, PROPERTIES, "GetAll", (ACCESSIBLE,)).await,
        };
        let Some(all) = all else {
            return Properties { name: self.name(object).await, description: None, id: None, child_count: None };
        };
        let text = |name| {
            let text = all.get(name).and_then(|value| <&str>::try_from(value).ok());
            shorten(text.unwrap_or_default(), MAX_TEXT_CHARACTERS)
        };
        let child_count = all.get("ChildCount").and_then(|value| value.try_into().ok());
        Properties {
            name: text("Name"),
            description: Some(text("Description")),
            id: Some(text("AccessibleId")),
            child_count,
        }
    }

    pub async fn child_count(&self, object: &Object, known: &Properties) -> i32 {
        match known.child_count {
            Some(count) => count,
            None => self.property(object, ACCESSIBLE, "ChildCount").await.unwrap_or_default(),
        }
    }

    pub async fn number(&self, object: &Object, name: &str) -> Option<f64> {
        self.property(object, VALUE, name).await
    }

    pub async fn set_number(&self, object: &Object, number: f64) -> Option<()> {
        self.call(object, PROPERTIES, "Set", (VALUE, "CurrentValue", Value::F64(number))).await
    }

    pub async fn parent(&self, object: &Object) -> Option<Object> {
        let (app, path): (String, OwnedObjectPath) = self.property(object, ACCESSIBLE, "Parent").await?;
        Some(Object { app, path }).filter(Object::exists)
    }

    /// An object and its ancestors below `root`, nearest first. `None` unless it is within `max_depth` of that.
    pub async fn ancestry(&self, mut object: Object, root: &Object, max_depth: usize) -> Option<Vec<Object>> {
        let mut found = Vec::new();
        while object != *root {
            let parent = self.parent(&object).await.filter(|_| found.len() < max_depth)?;
            found.push(std::mem::replace(&mut object, parent));
        }
        Some(found)
    }

    pub async fn index_in_parent(&self, object: &Object) -> Option<i32> {
        self.call(object, ACCESSIBLE, "GetIndexInParent", ()).await
    }

    pub async fn contains(&self, object: &Object, point: Point, quirks: Quirks) -> Option<bool> {
        self.call(object, COMPONENT, "Contains", (point.x, point.y, origin(quirks))).await
    }

    /// A descendant at this point, which is in the app's own coordinates.
    pub async fn object_at(&self, object: &Object, point: Point, quirks: Quirks) -> Option<Object> {
        self.object(object, COMPONENT, "GetAccessibleAtPoint", (point.x, point.y, origin(quirks))).await
    }

    /// Checks for an interface first, since calling a missing one makes the app print a warning.
    pub async fn require(&self, object: &Object, interface: &str) -> Option<()> {
        let interfaces: Vec<String> = self.call(object, ACCESSIBLE, "GetInterfaces", ()).await?;
        interfaces.iter().any(|name| name == interface).then_some(())
    }

    pub async fn children(&self, object: &Object) -> Vec<Object> {
        self.call(object, ACCESSIBLE, "GetChildren", ()).await.unwrap_or_default()
    }

    pub async fn child(&self, parent: &Object, index: i32) -> Option<Object> {
        self.object(parent, ACCESSIBLE, "GetChildAtIndex", (index,)).await
    }

    pub async fn attributes(&self, object: &Object) -> Option<HashMap<String, String>> {
        self.call(object, ACCESSIBLE, "GetAttributes", ()).await
    }

    pub async fn role(&self, object: &Object) -> Option<u32> {
        self.call(object, ACCESSIBLE, "GetRole", ()).await
    }

    pub async fn states(&self, object: &Object) -> Option<StateSet> {
        const KNOWN: u64 = ((State::ReadOnly as u64) << 1) - 1;
        let (low, high) = match self.call::<Vec<u32>>(object, ACCESSIBLE, "GetState", ()).await?.as_slice() {
            [low, high, ..] => (u64::from(*low), u64::from(*high)),
            _ => return None,
        };
        StateSet::from_bits((high << u32::BITS | low) & KNOWN).ok()
    }

    pub async fn position_in_parent(&self, object: &Object) -> Option<Point> {
        let (x, y) = self.call(object, COMPONENT, "GetPosition", (CoordType::Parent,)).await?;
        Some(Point::new(x, y))
    }

    /// The control's rect in the app's own coordinates.
    pub async fn extents(&self, object: &Object, quirks: Quirks) -> Option<Rect> {
        let reply = self.call::<((i32, i32, i32, i32),)>(object, COMPONENT, "GetExtents", (origin(quirks),)).await;
        let ((x, y, width, height),) = reply?;
        Some(Rect::new(x, y, width.try_into().ok()?, height.try_into().ok()?)).filter(|rect| !rect.is_empty())
    }
}
