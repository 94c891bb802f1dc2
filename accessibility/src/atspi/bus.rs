//! Connecting to a display's accessibility bus.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use atspi::proxy::bus::BusProxy;
use diorama_error::{Code, OrFail, Result};
use diorama_process::{Processes, packages};
use tokio::net::UnixStream;
use tokio::sync::Mutex;
use tokio::time::timeout;
use zbus::address::transport::{Transport, UnixSocket};
use zbus::connection::Builder;
use zbus::fdo::DBusProxy;
use zbus::names::WellKnownName;
use zbus::{Address, Connection};

use super::joining::JoiningApps;
use super::listener::Listener;

const LAUNCHER: WellKnownName = WellKnownName::from_static_str_unchecked("org.a11y.Bus");
const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct BusConnection(Mutex<Option<Bus>>);

#[derive(Clone)]
pub(super) struct Bus {
    pub connection: Connection,
    pub joining: Arc<JoiningApps>,
    /// Present while apps are asked for their focus events.
    pub listener: Arc<Mutex<Option<Listener>>>,
}

impl BusConnection {
    /// `None` if the bus does not run and is not worth starting.
    pub(super) async fn connect(
        &self,
        processes: &Processes,
        worth_starting: impl FnOnce() -> bool,
    ) -> Result<Option<Bus>> {
        const WHAT: &str = "Cannot reach the display's accessibility bus";
        let mut known = self.0.lock().await;
        if known.as_ref().is_none_or(|bus| bus.connection.is_closed()) {
            let found =
                timeout(TIMEOUT, discover(processes, worth_starting)).await.or_fail(Code::Unresponsive, WHAT)?;
            let found =
                found.or_fail(Code::Unavailable, WHAT).map_err(|error| error.and(packages::ACCESSIBILITY.fix()))?;
            *known = found.map(|connection| Bus { connection, joining: Arc::default(), listener: Arc::default() });
        }
        Ok(known.clone())
    }
}

/// A further connection to a bus that runs.
pub(super) async fn connect_again(processes: &Processes) -> Option<Connection> {
    timeout(TIMEOUT, discover(processes, || false)).await.ok()?.ok()?
}

async fn discover(processes: &Processes, worth_starting: impl FnOnce() -> bool) -> zbus::Result<Option<Connection>> {
    let session = connect(&processes.bus_address(), processes.runtime_folder()).await?;
    if !DBusProxy::new(&session).await?.name_has_owner(LAUNCHER.into()).await? && !worth_starting() {
        return Ok(None);
    }
    let address = BusProxy::new(&session).await?.get_address().await?;
    connect(&address, processes.runtime_folder()).await.map(Some)
}

async fn connect(address: &str, folder: &Path) -> zbus::Result<Connection> {
    connect_to_bus(address, folder).await?.build().await
}

/// Connects only to a socket in the display's folder. An app can answer with any address and plant any link there,
/// and an address can name the user's own bus, or even a command to run.
pub async fn connect_to_bus(address: &str, folder: &Path) -> zbus::Result<Builder<'static>> {
    let elsewhere = || io::Error::other(format!("{address} is not a socket of this display"));
    let parsed: Address = address.parse()?;
    let Transport::Unix(unix) = parsed.transport() else { return Err(elsewhere().into()) };
    let UnixSocket::File(path) = unix.path() else { return Err(elsewhere().into()) };
    let socket = File::options().read(true).custom_flags(nix::libc::O_PATH).open(path)?;
    let pinned = format!("/proc/self/fd/{}", socket.as_raw_fd());
    if !fs::read_link(&pinned)?.starts_with(folder.canonicalize()?) {
        return Err(elsewhere().into());
    }
    Ok(Builder::unix_stream(UnixStream::connect(pinned).await?))
}
