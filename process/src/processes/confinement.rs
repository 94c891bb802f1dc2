//! A display's sandbox: what it sees of the display, and starting the launcher inside it.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, io};

use diorama_error::{Code, OrFail, Result};
use tokio::time::timeout;

use super::apps::read_available;
use super::environment::Environment;
use super::folders::Folders;
use super::invocation::Invocation;
use super::program::{IpcSocket, Program, START_TIMEOUT, Streams, dev_null};
use super::{HomeChoice, Setup, wine};
use crate::keeper::SANDBOX_LAUNCHER;
use crate::keeper::protocol::{Confined, ProgramKind, Report, Spec};
use crate::sandbox::{self, Mount, MountTable, Sandbox};

/// The path of our own binary inside a sandbox.
pub(super) const LAUNCHER: &str = "/run/diorama";

pub(super) struct Confinement {
    sandbox: Sandbox,
    pub mounts: MountTable,
}

impl Confinement {
    /// `None` for a display without a sandbox.
    pub fn plan(setup: &Setup, folders: &Folders, env: &Environment) -> Result<Option<Self>> {
        let Some(sandbox) = setup.sandbox.clone() else { return Ok(None) };
        // The control socket is among the files to remove, and its neighbours are those of the other displays.
        let control = setup.also_remove.iter().filter_map(|file| file.parent()?.canonicalize().ok());
        let mut ours = [folders.places.as_slice(), &["/tmp/.X11-unix".into()]].concat();
        ours.extend(control.filter(|folder| !folder.starts_with(&folders.places[0])));
        match setup.home {
            HomeChoice::User => {
                let reason =
                    "A sandbox has a private home. Leave `home` out, or name a folder, and `share` what is needed.";
                return Err(Code::InvalidArgument.because(reason));
            }
            HomeChoice::Kept(_) => sandbox::check_share(&folders.home, &ours)?,
            HomeChoice::Temp => setup.home_from.iter().try_for_each(|folder| sandbox::check_share(folder, &ours))?,
        }
        let mut mounts = sandbox.mounts(&ours)?;
        mounts.add_fallback("/tmp", Mount::Folder(folders.temporary.clone()));
        mounts.add_fallback("/var/tmp", Mount::Empty);
        mounts.add(&folders.home, Mount::Writable);
        mounts.add(&folders.runtime, Mount::Writable);
        mounts.add(&folders.provided, Mount::ReadOnly);
        // Relative paths then lead to the shares as they do on the host.
        if setup.cwd.is_absolute() {
            let cwd = mounts.add_route(&setup.cwd);
            mounts.add(cwd, Mount::Placeholder);
        }
        env.sound_sockets().for_each(|socket| mounts.add(socket, Mount::ReadOnly));
        Ok(Some(Self { sandbox, mounts }))
    }

    /// Starts the sandbox below the keeper. `sockets` are the display's, which the apps can use and cannot replace.
    pub async fn start(
        &self,
        keeper: &IpcSocket,
        sockets: Vec<PathBuf>,
        x11: Option<super::X11Display>,
    ) -> Result<(IpcSocket, Confined)> {
        let mut mounts = self.mounts.clone();
        sockets.into_iter().filter(|socket| socket.exists()).for_each(|socket| mounts.add(socket, Mount::ReadOnly));
        if let Some(x11) = x11.filter(|x11| x11.socket != x11.usual_socket) {
            mounts.add(x11.usual_socket, Mount::File(x11.socket));
        }
        let (own_program, stdout) = own_program().or_fail(Code::Internal, "Cannot open Diorama's own program")?;
        mounts.add(LAUNCHER, own_program);
        let mut args = self.sandbox.command(&mounts)?;
        args.extend([LAUNCHER.into(), SANDBOX_LAUNCHER.into()]);
        let program = args.remove(0);
        let spec = Spec { program, args, cwd: "/".into(), ..Spec::default() };

        let (launcher, socket) = IpcSocket::new().or_fail(Code::Limit, "Cannot make the sandbox's socket")?;
        let (Streams([_, _, stderr]), errors) = Streams::captured()?;
        let bubblewrap = Program::start(keeper, ProgramKind::Sandbox, &spec, Streams([socket, stdout, stderr])).await?;
        let first_message = timeout(START_TIMEOUT, launcher.receive()).await;
        if let Some(packet) = first_message.or_fail(Code::Unresponsive, "The sandbox did not start")? {
            return Ok((launcher, packet.message));
        }
        let _ = timeout(START_TIMEOUT, bubblewrap.ipc.receive::<Report>()).await;
        let printed = String::from_utf8_lossy(&read_available(&errors)).trim().to_owned();
        let failure =
            Code::Unavailable.because(format!("The sandbox cannot be set up, so nothing was run: {printed}."));
        let is_about_namespaces = ["namespace", "uid map", "not permitted"].iter().any(|words| printed.contains(words));
        Err(if is_about_namespaces { failure.and(sandbox::advice()) } else { failure })
    }

    /// Refuses a command whose program is a host file that the sandbox does not see.
    pub fn check(&self, invocation: &Invocation) -> Result<()> {
        if let Some(folder) = self.hidden(&invocation.cwd).filter(|folder| !self.mounts.leads_through(folder)) {
            return Err(Code::LaunchFailed.because(what_to_share(&folder)).with("share_ro", [folder]));
        }
        let mut needed = invocation.program_file().into_iter().chain(wine::target_file(invocation));
        match needed.find_map(|file| self.hidden(&file)) {
            Some(file) => Err(Code::LaunchFailed.because(what_to_share(&file)).with("share_ro", [file])),
            None => Ok(()),
        }
    }

    /// A hint for when the app fails: that an argument names a host file which it could not see.
    pub fn hint(&self, invocation: &Invocation) -> Option<String> {
        let mut files =
            invocation.args.iter().map(|argument| invocation.cwd.join(argument)).filter(|file| file.is_file());
        files.find_map(|file| self.hidden(&file)).map(|file| format!("diorama: {}\n", what_to_share(&file)))
    }

    /// Whether the apps find at this path what the host has there. It need not exist.
    pub fn shows(&self, path: &Path) -> bool {
        let real = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
        path.ancestors().find_map(real).is_some_and(|real| self.mounts.shows(&real))
    }

    /// Where a host file really is, if the sandbox does not see it.
    fn hidden(&self, path: &Path) -> Option<PathBuf> {
        // A symlink that the app planted must not reveal host paths to the caller.
        let is_apps_own = self.mounts.writable().any(|folder| path.starts_with(folder));
        let is_virtual = path.starts_with("/proc") || path.starts_with("/dev");
        path.canonicalize().ok().filter(|real| !is_apps_own && !is_virtual && !self.mounts.shows(real))
    }
}

fn what_to_share(path: &Path) -> String {
    format!("The sandbox does not see {0}. Open the display with `share_ro: [{path:?}]`.", path.display())
}

/// How our program gets into a sandbox, and the standard output that bubblewrap needs for that.
///
/// It is never run through `/proc/self/exe` there, by which an app could reach the file on a writable mount.
fn own_program() -> io::Result<(Mount, OwnedFd)> {
    let (running, path) = (File::open("/proc/self/exe")?, env::current_exe()?);
    let identity = |metadata: std::fs::Metadata| (metadata.dev(), metadata.ino());
    let is_in_place = path.metadata().ok().map(identity) == Some(identity(running.metadata()?));
    Ok(if is_in_place { (Mount::File(path), dev_null()?) } else { (Mount::CopyOfOutput, running.into()) })
}
