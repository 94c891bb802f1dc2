//! Reads a prefix's registry: from its files, or from its wineserver while that runs and has changes to save.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use diorama_error::{Code, OrFail, Result};
use tokio::time::{sleep, timeout};

use super::{has_fixed_loader, server};
use crate::home::{Folder, Home};
use crate::keeper::protocol::{ProgramKind, Report, Spec};
use crate::processes::Processes;
use crate::processes::environment::Environment;
use crate::processes::invocation::Invocation;
use crate::processes::program::{Program, StopOnDrop, Streams, dev_null, memory_file};
use crate::registry::{RegistryPath, Snapshot};
use crate::tree::{self, Process};
use crate::{off_thread, packages};

/// Empty in a build that had no cross-compiler.
const READER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/reader.exe"));
/// Variables that Wine passes between its own processes, and that would mislead a new one.
const WINE_INTERNAL: [&str; 3] = ["WINELOADERNOEXEC", "WINEPRELOADRESERVE", "WINESERVERSOCKET"];
/// How often to look for the services of a Wine that is starting, which raise no event.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A Wine that is shutting down refuses new programs, and exits within about this time.
const SHUTDOWN_TIME: Duration = Duration::from_secs(2);
const ATTEMPTS: usize = 3;

/// The folder of a Wine prefix, which need not exist.
#[derive(Clone)]
pub struct Prefix {
    pub path: PathBuf,
    /// The private home that it lies in, if it does, and its path from there.
    pub in_home: Option<(Arc<Home>, PathBuf)>,
}

impl Prefix {
    pub fn is_in_use(&self) -> bool {
        server::find(&self.path).is_some()
    }

    /// `None` if Wine has not made it yet.
    fn saved_registry(&self) -> Result<Option<Snapshot>> {
        let folder = match &self.in_home {
            Some((home, part)) => home.enter(part),
            None => Folder::open(&self.path),
        };
        match folder.and_then(|folder| Snapshot::of_saved(|name| folder.read(name.as_ref()))) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).or_fail(Code::Unavailable, self.unreadable()),
        }
    }

    fn unreadable(&self) -> String {
        format!("Cannot read the registry of {}", self.path.display())
    }
}

impl Processes {
    /// A command with a `WINEPREFIX` counts as one of Wine's, since it may be a script that calls Wine.
    pub(in crate::processes) fn note_prefix(&self, command: &Invocation) {
        let is_own = command.env.get("WINEPREFIX") != self.display_environment().get("WINEPREFIX");
        if is_own || super::is_wine(command) {
            *self.last_prefix.lock() = super::prefix(&command.env);
        }
    }

    fn display_environment(&self) -> Environment {
        self.environment_for(self.setup.shell, &Default::default())
    }

    /// The prefix of the last Wine command or, before any, the one that the display's variables name.
    pub fn wine_prefix(&self) -> Result<Prefix> {
        let of_display = || super::prefix(&self.display_environment());
        let path = self.last_prefix.lock().clone().or_else(of_display).unwrap_or_default();
        let home = self.private_home().ok().filter(|home| path.starts_with(home.path()));
        let in_home = home.map(|home| home.relative(&path).map(|part| (home, part))).transpose()?;
        let is_hidden = self.confinement.as_ref().is_some_and(|confinement| !confinement.mounts.shows(&path));
        if is_hidden || !path.is_absolute() {
            let reason =
                format!("The Wine prefix {} is neither in the home nor in a folder of the host.", path.display());
            return Err(Code::InvalidArgument.because(reason));
        }
        Ok(Prefix { path, in_home })
    }

    /// The registry as it is now: all of it, or at least what a lookup of `only` needs. `None` if there is no prefix.
    pub async fn read_registry(
        &self,
        prefix: &Prefix,
        only: Option<&RegistryPath>,
        limit: Duration,
    ) -> Result<Option<Snapshot>> {
        let request = only.map(RegistryPath::request).unwrap_or_default();
        timeout(limit, self.read_current(prefix, &request)).await.map_err(|_| {
            let cause = "its Wine is still starting, is stopped, or runs outside this display and has changes to save";
            Code::Unresponsive.because(format!("{}: {cause}.", prefix.unreadable()))
        })?
    }

    async fn read_current(&self, prefix: &Prefix, request: &[u8]) -> Result<Option<Snapshot>> {
        let mut failures = 0;
        while let Some(server) = server::find(&prefix.path) {
            // A program that joins a Wine which has not booted yet would boot it, in the place of the app.
            if !server::has_services(&prefix.path, self.keeper.pid) {
                sleep(POLL_INTERVAL).await;
            } else if let Some(snapshot) = self.ask(&server, request).await? {
                return Ok(Some(snapshot));
            } else if timeout(SHUTDOWN_TIME, server.exited()).await.ok().flatten().is_none() {
                failures += 1;
            }
            if failures == ATTEMPTS {
                let cause = "while Wine runs, that needs a 64-bit prefix";
                return Err(Code::Unavailable.because(format!("{}: {cause}.", prefix.unreadable())));
            }
        }
        let prefix = prefix.clone();
        off_thread(move || prefix.saved_registry()).await?
    }

    /// Runs `reader.c` in the server's prefix. `None` if it fails.
    async fn ask(&self, server: &Process, request: &[u8]) -> Result<Option<Snapshot>> {
        if READER.is_empty() {
            let detail =
                "Diorama was built without a Windows cross-compiler, so it cannot read a running Wine's registry.";
            return Err(Code::Unavailable.because(detail).and(packages::CROSS_COMPILER.fix()));
        }
        let Some(spec) = command_beside(server, &self.provide("diorama-registry.exe", READER)?) else {
            return Ok(None);
        };
        let (streams, mut output) = streams(request).or_fail(Code::Limit, "Cannot make files to read the registry")?;
        let reader = Program::start(self.launcher(ProgramKind::App)?, ProgramKind::App, &spec, streams).await?;
        let _stop = StopOnDrop(Some(reader.ipc.clone()));
        while reader.ipc.receive().await.is_some_and(|packet| !matches!(packet.message, Report::Exited(_))) {}
        let read = off_thread(move || output.rewind().and_then(|()| Snapshot::of_output(&output)));
        read.await?.or_fail(Code::Limit, "Cannot read the registry")
    }
}

/// What runs a program with the same Wine and variables as a server. `None` if that has gone.
fn command_beside(server: &Process, program: &Path) -> Option<Spec> {
    let server_file = fs::read_link(format!("/proc/{}/exe", server.pid)).ok()?;
    // The 32-bit loader would hand the program to start.exe.
    let loader = ["wine64", "wine"].map(|name| server_file.with_file_name(name)).into_iter().find(|it| it.exists());
    let mut env = Environment::from(tree::environment(server.pid)?);
    super::prefix(&env)?;
    env.remove(&WINE_INTERNAL);
    // If the server exits just now, the reader starts another. Booting that would run the RunOnce keys, and delete them.
    env.set("WINEDLLOVERRIDES", "wineboot.exe=");
    let loader = loader.or_else(super::loader)?;
    let invocation = Invocation { program: loader.into(), args: vec![program.into()], env, cwd: "/".into() };
    Some(Spec { has_fixed_addresses: has_fixed_loader(), ..invocation.into_spec() })
}

/// Files in memory: with a pipe, wineserver and so every program would wait while we read.
fn streams(request: &[u8]) -> io::Result<(Streams, File)> {
    let (input, output) = (memory_file(c"registry", request)?, memory_file(c"registry", &[])?);
    Ok((Streams([input.into(), output.try_clone()?.into(), dev_null()?]), output))
}
