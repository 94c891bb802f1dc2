//! Asking apps for their focus events. Most toolkits send only those that somebody has registered for.
//!
//! GTK 3 and Qt handle keys more slowly while anybody is registered. GTK 3 stops only when that listener leaves the bus,
//! so the listener has a connection of its own.

use std::time::Duration;

use tokio::time::Instant;
use zbus::Connection;

use super::joining::REGISTER_TIMEOUT;
use super::session::{BUS, Object, Session, ping};

pub(super) const REGISTRY: &str = "org.a11y.atspi.Registry";
const TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Listener(Connection);

impl Listener {
    pub async fn register(own: Connection) -> Self {
        // The registry may still be starting, and no app sends events before it has.
        ping(&own, REGISTRY, REGISTER_TIMEOUT).await;
        let listener = Self(own);
        listener.tell_registry("RegisterEvent").await;
        listener
    }

    /// Returns once the bus has told the apps.
    pub async fn leave(self, bus: Connection) -> Option<()> {
        self.tell_registry("DeregisterEvent").await;
        let name = self.0.unique_name()?.to_string();
        self.0.close().await.ok()?;
        let (session, daemon) = (Session::new(bus, Instant::now() + TIMEOUT), Object::daemon()?);
        while session.call::<bool>(&daemon, BUS, "NameHasOwner", (name.as_str(),)).await? {}
        Some(())
    }

    async fn tell_registry(&self, method: &str) -> Option<()> {
        let registry = Object::at(REGISTRY, "/org/a11y/atspi/registry")?;
        let session = Session::new(self.0.clone(), Instant::now() + TIMEOUT);
        session.call(&registry, REGISTRY, method, ("object:state-changed:focused",)).await
    }
}
