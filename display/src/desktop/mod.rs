//! The services that a desktop offers on its session bus: notifications, the list of tray icons, and opening URLs.
//!
//! They are objects on one connection of the supervisor's, so they need no process or thread of their own. The names
//! are taken at once, since apps look for an owner, and the bus drops a message whose sender ends before one comes.

mod inbox;
mod notifications;
mod urls;
mod watcher;

use std::sync::{Arc, Weak};
use std::time::Duration;

use diorama_accessibility::connect_to_bus;
use diorama_error::{Code, OrFail, Result};
use diorama_process::tree::Process;
use diorama_process::{App, Processes};
use futures::future::try_join_all;
use parking_lot::Mutex;
use serde::Serialize;
use tokio::time::timeout;
use zbus::message::Header;
use zbus::zvariant::DynamicType;
use zbus::{Connection, Message};

pub use self::inbox::Notification;
pub(crate) use self::inbox::{Inbox, Received};
pub use self::urls::run_url_role;
pub(crate) use self::watcher::NotifierItem;
use crate::events::Publisher;

const TIMEOUT: Duration = Duration::from_secs(5);
const BUS: &str = "org.freedesktop.DBus";
/// A flag of `RequestName`: an app that is itself a notification service or a tray may take the name.
const ALLOW_REPLACEMENT: u32 = 1;
/// Apps take the owner of this name for something that shows the icons.
const TRAY_HOST: &str = "org.kde.StatusNotifierHost-1";

/// The process behind a notification, a URL or an icon, as far as it is known.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub pid: Option<u32>,
    /// The kernel's short name of the process.
    pub program: String,
    /// `None` if the process has gone, or works for any app, as a portal and Wine's explorer do.
    pub app: Option<App>,
}

impl Origin {
    pub fn of(pid: Option<u32>, processes: &Processes) -> Self {
        let Some(process) = pid.and_then(Process::find) else { return Self::default() };
        let app = processes.app_of(process.pid).filter(|_| !process.is_wine_service());
        Self { pid, app: app.and_then(|app| processes.app(app)), program: process.name }
    }
}

pub(crate) struct Desktop {
    processes: Weak<Processes>,
    events: Publisher,
    pub inbox: Mutex<Inbox>,
    items: Mutex<Vec<NotifierItem>>,
    /// For our own calls. On the serving connection, a reply could be stuck behind the requests that wait for it.
    client: tokio::sync::Mutex<Option<Connection>>,
}

impl Desktop {
    /// Serves on the display's bus whenever that has started.
    pub fn attach(processes: &Arc<Processes>, events: Publisher) -> Arc<Self> {
        let (inbox, items, client) = Default::default();
        let desktop = Arc::new(Self { processes: Arc::downgrade(processes), events, inbox, items, client });
        let (serving, connection) = (desktop.clone(), Arc::new(Mutex::new(None)));
        processes.on_bus_start(move || {
            let (desktop, connection) = (serving.clone(), connection.clone());
            Box::pin(async move {
                let served = timeout(TIMEOUT, desktop.serve()).await.unwrap_or(Err(zbus::Error::InvalidReply));
                *connection.lock() = served.inspect_err(|error| tracing::warn!("No desktop services: {error}")).ok();
            })
        });
        desktop
    }

    async fn serve(self: Arc<Self>) -> zbus::Result<Connection> {
        self.items.lock().clear();
        let connection = self
            .builder()
            .await?
            .serve_at(notifications::PATH, notifications::Service::new(self.clone()))?
            .serve_at(watcher::PATH, watcher::Service(self.clone()))?
            .serve_at(urls::PATH, urls::Service(self.clone()))?
            .build()
            .await?;
        let requests =
            [notifications::NAME, watcher::NAME, TRAY_HOST, urls::NAME].map(|name| (name, ALLOW_REPLACEMENT));
        try_join_all(requests.iter().map(|request| call_bus(&connection, "RequestName", request))).await?;
        Ok(connection)
    }

    async fn builder(&self) -> zbus::Result<zbus::connection::Builder<'static>> {
        let processes = self.processes.upgrade().ok_or(zbus::Error::InvalidReply)?;
        connect_to_bus(&processes.bus_address(), processes.runtime_folder()).await
    }

    pub async fn client(&self) -> Result<Connection> {
        const WHAT: &str = "Cannot reach the display's session bus";
        let mut client = self.client.lock().await;
        if let Some(open) = client.as_ref().filter(|it| !it.is_closed()) {
            return Ok(open.clone());
        }
        let connected = timeout(TIMEOUT, async { self.builder().await?.build().await }).await;
        Ok(client.insert(connected.or_fail(Code::Unresponsive, WHAT)?.or_fail(Code::Unavailable, WHAT)?).clone())
    }

    /// `None` if the bus fails the call or does not answer.
    async fn ask_bus(&self, method: &str, name: &str) -> Option<Message> {
        timeout(TIMEOUT, call_bus(&self.client().await.ok()?, method, &name)).await.ok()?.ok()
    }

    /// The pid comes from the bus, which has it from the kernel.
    async fn origin_of(&self, header: &Header<'_>) -> Origin {
        let origin = async {
            let pid = self.ask_bus("GetConnectionUnixProcessID", header.sender()?).await?.body().deserialize().ok()?;
            let processes = self.processes.upgrade()?;
            timeout(TIMEOUT, processes.await_launches()).await.ok()?;
            Some(Origin::of(processes.host_pid(pid), &processes))
        };
        origin.await.unwrap_or_default()
    }
}

async fn call_bus(on: &Connection, method: &str, body: &(impl Serialize + DynamicType)) -> zbus::Result<Message> {
    on.call_method(Some(BUS), "/org/freedesktop/DBus", Some(BUS), method, body).await
}
