//! The processes of one display: its keeper, its bus and its apps, with their folders and environment.

mod app;
mod apps;
mod bus;
mod confinement;
mod crash_detector;
mod crashes;
mod environment;
mod folders;
mod freeze;
mod helper;
mod invocation;
mod keeper_handle;
mod launch;
mod launched;
mod portals;
mod program;
mod script;
mod setup;
mod snap;
mod urls;
mod window_owner;
pub mod wine;
mod x11_apps;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use diorama_error::{Code, OrFail, Result};
use tokio::sync::Mutex;

use crate::home::Home;
use crate::keeper::protocol::{Confined, ProgramKind, Request, X11Files};
use crate::packages;
use crate::{off_thread, sandbox};
use apps::Apps;
use bus::Bus;
use confinement::Confinement;
use environment::{Environment, SILENT_ALSA};
use folders::Folders;
use keeper_handle::{Keeper, Terminal};

pub use app::{App, AppId};
pub use folders::user_folder;
pub use freeze::Stopped;
pub use helper::Helper;
pub use portals::check_portals;
pub use setup::{HomeChoice, Launch, Setup, ShellChoice, X11Display};
pub use urls::URL_ROLE;

/// Wakes the tasks that wait on a display.
type Wake = Arc<dyn Fn() + Send + Sync>;

pub struct Processes {
    setup: Setup,
    folders: Folders,
    environment: Environment,
    keeper: Keeper,
    confinement: Option<Confinement>,
    confined: OnceLock<Confined>,
    /// Absent for the user's real home.
    private_home: OnceLock<Arc<Home>>,
    x11_number: OnceLock<u32>,
    bus_daemon: PathBuf,
    bus: Mutex<Option<Bus>>,
    bus_listener: OnceLock<bus::Listener>,
    apps: Apps,
    /// Shared by each program that may be running and is not among `apps` yet.
    starting: tokio::sync::RwLock<()>,
    seeding: wine::Seeding,
    /// The prefix of the last Wine command.
    last_prefix: parking_lot::Mutex<Option<PathBuf>>,
}

impl Processes {
    /// Makes the folders and starts the keeper without waiting for it, so that it and Xwayland start side by side.
    /// `wake` is called whenever an app prints or ends. Needs a tokio runtime.
    pub fn start(setup: Setup, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let bus_daemon = packages::DBUS.program("dbus-daemon")?;
        let folders = Folders::create(&setup)?;
        let wake: Wake = Arc::new(wake);
        let apps = Apps::new(wake.clone());
        let paths = setup.also_remove.iter().cloned().chain(folders.throwaway()).collect();
        let terminal = if setup.foreground && setup.sandbox.is_none() { Terminal::Shared } else { Terminal::Left };
        let keeper =
            Keeper::start(paths, terminal, apps.clone(), wake).or_fail(Code::Limit, "Cannot start the keeper")?;
        let environment = Environment::of_display(&setup, &folders);
        bus::configure(&setup, &folders, &environment)?;
        urls::provide_handlers(&folders, setup.sandbox.is_some()).or_fail(Code::Limit, "Cannot write URL handlers")?;
        let processes = Self {
            starting: Default::default(),
            confinement: Confinement::plan(&setup, &folders, &environment)?,
            confined: OnceLock::new(),
            private_home: OnceLock::new(),
            x11_number: OnceLock::new(),
            bus: Mutex::default(),
            bus_listener: OnceLock::new(),
            seeding: wine::Seeding::default(),
            last_prefix: Default::default(),
            setup,
            folders,
            environment,
            keeper,
            bus_daemon,
            apps,
        };
        processes.provide(SILENT_ALSA.0, SILENT_ALSA.1.as_bytes())?;
        Ok(processes)
    }

    pub fn home(&self) -> &Path {
        &self.folders.home
    }

    pub fn home_is_throwaway(&self) -> bool {
        self.folders.throwaway().iter().any(|folder| self.home().starts_with(folder))
    }

    /// The home, for listing and copying files. The user's real home is refused.
    pub fn private_home(&self) -> Result<Arc<Home>> {
        let reason =
            "This display uses the user's real home. Only a throwaway home or a named folder can be inspected.";
        self.private_home.get().cloned().ok_or_else(|| Code::InvalidArgument.because(reason))
    }

    pub fn is_sandboxed(&self) -> bool {
        self.confinement.is_some()
    }

    /// Whether the apps find at this path what the host has there, as they always do without a sandbox.
    pub fn sees_host_path(&self, path: &Path) -> bool {
        self.confinement.as_ref().is_none_or(|confinement| confinement.shows(path))
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// What the sandbox fails to keep out on this machine, if anything.
    pub fn sandbox_warning(&self) -> Option<&'static str> {
        let exposed = self.setup.sandbox.as_ref()?.network && !self.confined.get()?.abstract_sockets_scoped;
        exposed.then_some(
            "With `network`, apps can reach the host's abstract sockets, which may include those of the user's X server. \
             Keeping them out needs Linux 6.12 with Landlock.",
        )
    }

    /// A folder on disk that is removed with the display, and that no sandbox sees.
    pub fn private_folder(&self) -> &Path {
        &self.folders.private
    }

    /// The apps' `XDG_RUNTIME_DIR`. A sandbox has it at the same path, and can write to it.
    pub fn runtime_folder(&self) -> &Path {
        &self.folders.runtime
    }

    pub fn wayland_socket(&self) -> PathBuf {
        self.folders.wayland_socket()
    }

    pub fn auth_file(&self) -> PathBuf {
        self.folders.auth_file()
    }

    pub fn bus_address(&self) -> String {
        bus::address(&self.folders)
    }

    /// What starts this display's Xwayland, without its arguments.
    pub fn xwayland_command(&self) -> Result<Vec<OsString>> {
        let xwayland = packages::XWAYLAND.program("Xwayland")?;
        if self.is_sandboxed() {
            sandbox::xwayland_command(xwayland, self.auth_file())
        } else {
            Ok(vec![xwayland.into()])
        }
    }

    /// Call it once, when the compositor listens. Returns when apps can be launched.
    pub async fn attach(&self, x11: Option<X11Display>) -> Result<()> {
        let mut sockets = vec![self.wayland_socket()];
        if let Some(X11Display { number, socket, lock, .. }) = x11.clone() {
            self.x11_number.get_or_init(|| number);
            sockets.extend([socket.clone(), self.auth_file()]);
            self.keeper.ipc.send(&Request::Adopt(X11Files { socket, lock }));
        }
        if self.setup.home != HomeChoice::User {
            self.open_home().await?;
        }
        if let Some(confinement) = &self.confinement {
            let (launcher, confined) = confinement.start(&self.keeper.ipc, sockets, x11).await?;
            self.keeper.adopt_sandbox(launcher);
            self.confined.get_or_init(|| confined);
        }
        self.ensure_bus().await
    }

    async fn open_home(&self) -> Result<()> {
        let root = self.home().to_owned();
        if let Some(source) = self.setup.home_from.clone().filter(|_| self.home_is_throwaway()) {
            let (home, cancel) = (root.clone(), tokio_util::sync::CancellationToken::new());
            let _stop_if_dropped = cancel.clone().drop_guard();
            off_thread(move || crate::home::seed(&source, &home, &cancel)).await??;
        }
        let writable = self.confinement.iter().flat_map(|it| it.mounts.writable()).map(Path::to_owned).collect();
        let home = off_thread(|| Home::new(root, writable)).await??;
        self.private_home.get_or_init(|| Arc::new(home));
        Ok(())
    }

    /// Starts the bus, or starts it again if it has died.
    async fn ensure_bus(&self) -> Result<()> {
        let mut bus = self.bus.lock().await;
        if bus.as_ref().is_some_and(Bus::is_running) {
            return Ok(());
        }
        let env = self.environment_for(self.setup.shell, &BTreeMap::new());
        match Bus::start(self.launcher(ProgramKind::Service)?, self.bus_daemon.clone(), &self.folders, env).await {
            Ok(started) => {
                *bus = Some(started);
                if let Some(listener) = self.bus_listener.get() {
                    listener().await;
                }
            }
            // dbus-daemon 1.14 refuses a user id that has no account, as in many containers. Most apps do without it.
            Err(error) if error.code == Code::Unavailable => tracing::warn!("The display has no session bus. {error}"),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// What a program outside needs to connect to the display.
    pub fn client_env(&self) -> BTreeMap<String, String> {
        let mut env = Environment::default();
        env.offer(self.setup.shell, &self.folders, self.x11_number.get().copied());
        env.set("XDG_RUNTIME_DIR", &self.folders.runtime);
        env.set("DBUS_SESSION_BUS_ADDRESS", self.bus_address());
        let text = |value: OsString| value.to_string_lossy().into_owned();
        env.into_pairs().into_iter().map(|(name, value)| (text(name), text(value))).collect()
    }

    /// The ancestor of all the display's processes.
    pub fn keeper_pid(&self) -> u32 {
        self.keeper.pid
    }

    /// Why the display can run no more apps, if that is so.
    pub fn failure(&self) -> Option<String> {
        self.keeper.failure()
    }

    /// Ends the apps by SIGTERM, then SIGKILL, and removes the display's files. It takes less than 4 s.
    pub async fn close(&self) {
        self.apps().iter().for_each(|app| self.apps.update(app.id, |entry| entry.detector.before_we_end_it()));
        self.seeding.abandon().await;
        self.keeper.close().await;
    }
}
