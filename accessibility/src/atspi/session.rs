//! The calls of one read or one action: many in flight, all under one deadline.
//!
//! Every answer is optional, because a control can go at any moment and toolkits leave interfaces out. Roles and states
//! are read as numbers, since the typed proxies refuse a whole answer for one value that is newer than they are.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use atspi::{State, StateSet};
use diorama_geometry::Rect;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};
use zbus::Connection;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type};

use super::toolkit::Toolkit;
use crate::controls::Gap;
use crate::controls::node::MAX_TEXT_CHARACTERS;
use crate::shorten;

pub(super) const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub(super) const BUS: &str = "org.freedesktop.DBus";
pub(super) const COMPONENT: &str = "org.a11y.atspi.Component";
pub(super) const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
pub(super) const SELECTION: &str = "org.a11y.atspi.Selection";
pub(super) const VALUE: &str = "org.a11y.atspi.Value";
const NO_OBJECT: &str = "/org/a11y/atspi/null";
const IN_FLIGHT: usize = 64;
/// An app that leaves one call unanswered for this long counts as hung.
const PATIENCE: Duration = Duration::from_secs(2);

/// A control, by its app's name on the bus and its path there.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Type)]
pub(crate) struct Object {
    app: String,
    path: OwnedObjectPath,
}

impl Object {
    pub(super) fn at(app: &str, path: &str) -> Option<Self> {
        Some(Self { app: app.to_owned(), path: path.try_into().ok()? })
    }

    /// The bus itself.
    pub(super) fn daemon() -> Option<Self> {
        Self::at(BUS, "/org/freedesktop/DBus")
    }

    pub(super) fn exists(&self) -> bool {
        self.path.as_str() != NO_OBJECT
    }
}

pub(super) struct Session {
    bus: Connection,
    deadline: Instant,
    in_flight: Semaphore,
    gap: Mutex<Option<Gap>>,
    page_to_come: AtomicBool,
}

impl Session {
    pub fn new(bus: Connection, deadline: Instant) -> Self {
        Self { bus, deadline, in_flight: Semaphore::new(IN_FLIGHT), gap: Mutex::default(), page_to_come: false.into() }
    }

    /// Tells a dead or stopped bus from an app that says nothing.
    pub async fn bus_answers(bus: Connection) -> Option<()> {
        let session = Self::new(bus, Instant::now() + PATIENCE);
        session.call::<String>(&Object::daemon()?, BUS, "GetId", ()).await.map(drop)
    }

    pub fn gap(&self) -> Option<Gap> {
        *self.gap.lock()
    }

    /// Notes that a browser is still building the tree of its page.
    pub fn note_page_to_come(&self) {
        self.page_to_come.store(true, Ordering::Relaxed);
    }

    pub fn has_page_to_come(&self) -> bool {
        self.page_to_come.load(Ordering::Relaxed)
    }

    /// The first one counts.
    pub fn note_gap(&self, gap: Gap) {
        self.gap.lock().get_or_insert(gap);
    }

    /// Makes no more calls.
    fn give_up(&self, gap: Gap) {
        self.note_gap(gap);
        self.in_flight.close();
    }

    pub async fn call<R: DeserializeOwned + Type>(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        arguments: impl Serialize + DynamicType,
    ) -> Option<R> {
        let _place = self.in_flight.acquire().await.ok()?;
        let hung_at = Instant::now() + PATIENCE;
        let call = self.bus.call_method(Some(object.app.as_str()), &object.path, Some(interface), method, &arguments);
        let Ok(reply) = timeout_at(hung_at.min(self.deadline), call).await else {
            self.give_up(if hung_at <= self.deadline { Gap::Hung } else { Gap::TooLarge });
            return None;
        };
        let answer = reply.and_then(|reply| reply.body().deserialize());
        answer.inspect_err(|error| tracing::debug!("{method} of {object:?}: {error}")).ok()
    }

    /// A call that answers with a control.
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

    /// An app that is asked for an interface which the control lacks complains of it in its output.
    pub async fn require(&self, object: &Object, interface: &str) -> Option<()> {
        let interfaces: Vec<String> = self.call(object, ACCESSIBLE, "GetInterfaces", ()).await?;
        interfaces.iter().any(|name| name == interface).then_some(())
    }

    pub async fn children(&self, object: &Object) -> Vec<Object> {
        self.call(object, ACCESSIBLE, "GetChildren", ()).await.unwrap_or_default()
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

    /// Where the app believes the control to be, in its own units.
    pub async fn extents(&self, object: &Object, toolkit: Toolkit) -> Option<Rect> {
        let reply = self.call::<((i32, i32, i32, i32),)>(object, COMPONENT, "GetExtents", (toolkit.origin(),)).await;
        let ((x, y, width, height),) = reply?;
        Some(Rect::new(x, y, width.try_into().ok()?, height.try_into().ok()?)).filter(|rect| !rect.is_empty())
    }
}
