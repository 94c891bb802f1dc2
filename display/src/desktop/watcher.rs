//! `org.kde.StatusNotifierWatcher`, with which apps register their tray icons.

use std::sync::Arc;

use zbus::fdo;
use zbus::message::Header;
use zbus::names::BusName;
use zbus::object_server::SignalEmitter;
use zbus::zvariant::ObjectPath;

use super::{Desktop, Origin};
use crate::events::Event;

pub(super) const NAME: &str = "org.kde.StatusNotifierWatcher";
pub(super) const PATH: &str = "/StatusNotifierWatcher";
const DEFAULT_ITEM_PATH: &str = "/StatusNotifierItem";
const MAX_ITEMS: usize = 64;
const MAX_ADDRESS_BYTES: usize = 1024;

/// Where on the bus an icon is.
#[derive(Clone)]
pub(crate) struct NotifierItem {
    pub service: String,
    pub path: String,
    pub origin: Origin,
}

impl NotifierItem {
    pub fn address(&self) -> String {
        format!("{}{}", self.service, self.path)
    }
}

impl Desktop {
    /// The icons whose apps are still on the bus, oldest first.
    pub async fn items(&self) -> Vec<NotifierItem> {
        let services: Vec<_> = self.items.lock().iter().map(|item| item.service.clone()).collect();
        for service in services {
            let answer = self.ask_bus("NameHasOwner", &service).await;
            if answer.and_then(|answer| answer.body().deserialize().ok()) != Some(true) {
                self.items.lock().retain(|item| item.service != service);
            }
        }
        self.items.lock().clone()
    }
}

pub(super) struct Service(pub Arc<Desktop>);

#[zbus::interface(name = "org.kde.StatusNotifierWatcher", spawn = false, introspection_docs = false)]
impl Service {
    /// Qt gives a name on the bus, libappindicator a path, and Chromium both.
    async fn register_status_notifier_item(
        &self,
        service: &str,
        #[zbus(header)] header: Header<'_>,
        #[zbus(signal_emitter)] emitter: SignalEmitter<'_>,
    ) -> fdo::Result<()> {
        let (name, path) = service.find('/').map_or((service, DEFAULT_ITEM_PATH), |at| service.split_at(at));
        let name = header.sender().filter(|_| name.is_empty()).map_or(name, |sender| sender.as_str());
        if service.len() > MAX_ADDRESS_BYTES || BusName::try_from(name).is_err() || ObjectPath::try_from(path).is_err()
        {
            return Err(fdo::Error::InvalidArgs("That is neither a name on the bus nor an object's path".to_owned()));
        }
        let item =
            NotifierItem { service: name.to_owned(), path: path.to_owned(), origin: self.0.origin_of(&header).await };
        let (address, known) = (item.address(), self.0.items().await);
        if known.iter().all(|known| known.address() != address) {
            if known.len() >= MAX_ITEMS {
                return Err(fdo::Error::LimitsExceeded(format!("The tray has room for {MAX_ITEMS} icons")));
            }
            self.0.items.lock().push(item);
            self.0.events.publish(Event::Desktop);
        }
        Ok(Self::status_notifier_item_registered(&emitter, &address).await?)
    }

    /// Another host changes nothing, since there is always ours.
    fn register_status_notifier_host(&self, _service: &str) {}

    #[zbus(property(emits_changed_signal = "false"))]
    async fn registered_status_notifier_items(&self) -> Vec<String> {
        self.0.items().await.iter().map(NotifierItem::address).collect()
    }

    #[zbus(property(emits_changed_signal = "const"))]
    fn is_status_notifier_host_registered(&self) -> bool {
        true
    }

    #[zbus(property(emits_changed_signal = "const"))]
    fn protocol_version(&self) -> i32 {
        0
    }

    #[zbus(signal)]
    async fn status_notifier_item_registered(emitter: &SignalEmitter<'_>, service: &str) -> zbus::Result<()>;
}
