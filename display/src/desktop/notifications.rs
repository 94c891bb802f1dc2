//! `org.freedesktop.Notifications`, which GLib's notifications and those of the portal reach too.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio_util::task::AbortOnDropHandle;
use zbus::message::Header;
use zbus::object_server::SignalEmitter;
use zbus::zvariant::Type;

use super::{Desktop, Notification};
use crate::events::Event;

pub(super) const NAME: &str = "org.freedesktop.Notifications";
pub(super) const PATH: &str = "/org/freedesktop/Notifications";
const MAX_OPEN: usize = 100;
/// For a notification whose app sets no timeout. `notify-send --wait` ends only when its notification has closed.
const DEFAULT_LIFETIME: Duration = Duration::from_secs(5);
/// The reasons of `NotificationClosed`.
const EXPIRED: u32 = 1;
const WITHDRAWN: u32 = 3;

/// Hints are skipped, since a picture among them would take many times its size once it is decoded.
#[derive(Deserialize, Type)]
#[serde(transparent)]
#[zvariant(signature = "a{sv}")]
struct Hints(IgnoredAny);

pub(super) struct Service {
    desktop: Arc<Desktop>,
    last_id: u32,
    /// Each with the task that announces its expiry.
    open: VecDeque<(u32, Option<AbortOnDropHandle<()>>)>,
}

impl Service {
    pub fn new(desktop: Arc<Desktop>) -> Self {
        Self { desktop, last_id: 0, open: VecDeque::new() }
    }
}

// Calls are served one by one, which keeps their order and makes an app that floods us wait.
#[zbus::interface(name = "org.freedesktop.Notifications", spawn = false, introspection_docs = false)]
impl Service {
    #[allow(clippy::too_many_arguments)]
    async fn notify(
        &mut self,
        app_name: &str,
        replaces_id: u32,
        _app_icon: &str,
        summary: &str,
        body: &str,
        actions: Vec<&str>,
        _hints: Hints,
        expire_timeout: i32,
        #[zbus(header)] header: Header<'_>,
        #[zbus(signal_emitter)] emitter: SignalEmitter<'_>,
    ) -> u32 {
        let origin = self.desktop.origin_of(&header).await;
        // Each action is a key and a label. The default one is a click on the notification, and has no button.
        let labels = actions.chunks_exact(2).filter(|action| action[0] != "default").map(|action| action[1]);
        let app = if app_name.is_empty() && origin.app.is_some() { &origin.program } else { app_name };
        let notification = Notification::bounded(app, summary, body, labels);
        self.desktop.inbox.lock().notifications.push((notification, origin));
        self.desktop.events.publish(Event::Desktop);

        self.last_id = self.last_id.checked_add(1).unwrap_or(1);
        let id = if replaces_id == 0 { self.last_id } else { replaces_id };
        let lifetime = u64::try_from(expire_timeout).map_or(DEFAULT_LIFETIME, Duration::from_millis);
        let emitter = emitter.into_owned();
        let expiry = async move {
            tokio::time::sleep(lifetime).await;
            Self::notification_closed(&emitter, id, EXPIRED).await.ok();
        };
        self.open.retain(|(open, _)| *open != id);
        self.open.push_front((id, (!lifetime.is_zero()).then(|| AbortOnDropHandle::new(tokio::spawn(expiry)))));
        self.open.truncate(MAX_OPEN);
        id
    }

    async fn close_notification(&mut self, id: u32, #[zbus(signal_emitter)] emitter: SignalEmitter<'_>) {
        let closed = self.open.iter().position(|(open, _)| *open == id).and_then(|index| self.open.remove(index));
        if closed.is_some_and(|(_, expiry)| expiry.is_none_or(|expiry| !expiry.is_finished())) {
            Self::notification_closed(&emitter, id, WITHDRAWN).await.ok();
        }
    }

    fn get_capabilities(&self) -> Vec<&str> {
        vec!["actions", "body"]
    }

    #[zbus(out_args("name", "vendor", "version", "spec_version"))]
    fn get_server_information(&self) -> (&str, &str, &str, &str) {
        ("Diorama", "Diorama", "1", "1.2")
    }

    #[zbus(signal)]
    async fn notification_closed(emitter: &SignalEmitter<'_>, id: u32, reason: u32) -> zbus::Result<()>;
}
