//! A display's own D-Bus session bus.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use diorama_error::{Code, OrFail, Result};
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::time::timeout;

use super::environment::Environment;
use super::folders::Folders;
use super::portals::Portals;
use super::program::{IpcSocket, Program, START_TIMEOUT, Streams};
use super::{Processes, Setup};
use crate::keeper::protocol::{ProgramKind, Report, Spec};
use crate::tree;

/// Services that the bus does not start: they block their callers while waiting for a desktop or a password, or they
/// mount and index file systems. [`Portals`] adds some of them again.
const BLOCKED_SERVICES: [&str; 10] = [
    "org.freedesktop.portal.",
    "org.freedesktop.impl.portal.",
    "org.freedesktop.secrets",
    "org.freedesktop.systemd1",
    "org.freedesktop.Tracker",
    "org.freedesktop.LocalSearch",
    "org.gnome.keyring",
    "org.gtk.vfs.",
    "org.kde.kwallet",
    "org.kde.secretservice",
];

const CONFIGURATION_FILE: &str = "bus.conf";
/// A relative `servicedir` counts from the file. The address is replaced on the command line.
const CONFIGURATION: &str = r#"<busconfig>
  <type>session</type>
  <keep_umask/>
  <listen>unix:tmpdir=/tmp</listen>
  <auth>EXTERNAL</auth>
  <servicedir>services</servicedir>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
  <limit name="max_replies_per_connection">50000</limit>
  <limit name="max_match_rules_per_connection">50000</limit>
  <limit name="max_connections_per_user">2048</limit>
</busconfig>
"#;

pub(super) fn address(folders: &Folders) -> String {
    format!("unix:path={}", folders.runtime.join("bus").display())
}

/// Writes the bus's configuration, with links to the installed services that it may start.
pub(super) fn configure(setup: &Setup, folders: &Folders, env: &Environment) -> Result<()> {
    let services = folders.provided.join("services");
    let data_folders = data_folders(env.get("XDG_DATA_DIRS"));
    fs::write(folders.provided.join(CONFIGURATION_FILE), CONFIGURATION)
        .and_then(|()| link_services(&data_folders, &services))
        .or_fail(Code::Limit, "Cannot configure the display's bus")?;
    if setup.portals { Portals::find(data_folders)?.provide(folders, &services) } else { Ok(()) }
}

/// The folders of `XDG_DATA_DIRS`, and the usual ones.
pub(super) fn data_folders(listed: Option<&OsStr>) -> Vec<PathBuf> {
    listed.into_iter().flat_map(env::split_paths).chain(["/usr/local/share", "/usr/share"].map(PathBuf::from)).collect()
}

fn link_services(data_folders: &[PathBuf], services: &Path) -> io::Result<()> {
    fs::create_dir(services)?;
    let installed = data_folders.iter().flat_map(|folder| fs::read_dir(folder.join("dbus-1/services")));
    for service in installed.flatten().flatten() {
        let name = service.file_name();
        let link = services.join(&name);
        if !link.is_symlink() && !BLOCKED_SERVICES.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            symlink(service.path(), link)?;
        }
    }
    Ok(())
}

pub(super) type Listener = Box<dyn Fn() -> BoxFuture<'static, ()> + Send + Sync>;

impl Processes {
    /// Has `listener` run whenever the bus has started, before any app does. Call it once, before [`Self::attach`].
    pub fn on_bus_start(&self, listener: impl Fn() -> BoxFuture<'static, ()> + Send + Sync + 'static) {
        self.bus_listener.get_or_init(|| Box::new(listener));
    }

    /// Our number for a process that the bus names. In a sandbox, the bus has that of the sandbox's pid namespace.
    pub fn host_pid(&self, pid: u32) -> Option<u32> {
        if !self.is_sandboxed() {
            return Some(pid);
        }
        let depth = tree::pids_by_namespace(self.keeper.pid)?.len();
        let is_it = |own: &u32| tree::pids_by_namespace(*own).is_some_and(|pids| pids.get(depth) == Some(&pid));
        tree::below(&[self.keeper.pid]).into_iter().map(|process| process.pid).find(is_it)
    }
}

pub(super) struct Bus(Program);

impl Bus {
    /// Returns once the bus listens.
    pub async fn start(launcher: &IpcSocket, daemon: PathBuf, folders: &Folders, env: Environment) -> Result<Self> {
        let configuration = folders.provided.join(CONFIGURATION_FILE);
        let options = ["--nofork", "--nopidfile", "--nosyslog", "--print-address", "--address", &address(folders)];
        let mut args: Vec<_> = options.map(Into::into).into();
        args.extend(["--config-file".into(), configuration.into()]);
        let spec = Spec { program: daemon.into(), args, env: env.into_pairs(), cwd: "/".into(), ..Spec::default() };
        let (streams, output) = Streams::captured()?;
        let program = Program::start(launcher, ProgramKind::Service, &spec, streams).await?;
        let mut output = BufReader::new(output);
        let listening = async {
            let mut printed = String::new();
            while output.read_line(&mut printed).await.is_ok_and(|length| length > 0) {
                if printed.lines().last().is_some_and(|line| line.starts_with("unix:")) {
                    return Ok(());
                }
            }
            Err(Code::Unavailable.because(format!("dbus-daemon ended: {}", printed.trim())))
        };
        timeout(START_TIMEOUT, listening).await.or_fail(Code::Unresponsive, "dbus-daemon did not start")??;
        // The bus and its services go on writing there.
        tokio::spawn(async move { tokio::io::copy_buf(&mut output, &mut tokio::io::sink()).await });
        Ok(Self(program))
    }

    pub fn is_running(&self) -> bool {
        // The only report that can follow the start is that of an exit.
        self.0.ipc.receive::<Report>().now_or_never().is_none()
    }
}
