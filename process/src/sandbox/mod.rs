//! The bubblewrap commands that confine a display's apps and its Xwayland.

mod mounts;
mod restrict;
mod system;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use diorama_error::{Code, OrFail, Result};

use crate::packages;

pub(crate) use mounts::{Mount, MountTable};
pub(crate) use restrict::confine;

/// Options of every sandbox: no capabilities, no terminal, and it dies with its parent.
const CONFINEMENT: [&str; 8] = [
    "--unshare-user-try",
    "--unshare-ipc",
    "--unshare-uts",
    "--unshare-cgroup-try",
    "--cap-drop",
    "ALL",
    "--new-session",
    "--die-with-parent",
];

/// What a sandbox lets through, beyond the system and the display.
#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    pub network: bool,
    /// Absolute paths of host files and folders that the apps may change.
    pub share: Vec<PathBuf>,
    /// Those that they may only read.
    pub share_ro: Vec<PathBuf>,
}

/// The description in an approval prompt.
impl fmt::Display for Sandbox {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a sandbox {} the network", if self.network { "with" } else { "without" })?;
        self.share.iter().try_for_each(|path| write!(formatter, ", which can change {}", path.display()))?;
        self.share_ro.iter().try_for_each(|path| write!(formatter, ", which can read {}", path.display()))
    }
}

impl Sandbox {
    /// The system and the shares. `ours` are Diorama's own folders, which stay hidden inside a share too.
    pub(crate) fn mounts(&self, ours: &[PathBuf]) -> Result<MountTable> {
        let mut mounts = system::mounts();
        if self.network {
            system::add_resolver(&mut mounts);
        }
        let writable = self.share.iter().map(|path| (path, Mount::Writable));
        for (path, mount) in writable.chain(self.share_ro.iter().map(|path| (path, Mount::ReadOnly))) {
            let real =
                path.canonicalize().or_fail(Code::InvalidArgument, format_args!("Cannot share {}", path.display()))?;
            check_share(&real, ours)?;
            mounts.add_route(path);
            mounts.add(real, mount);
        }
        ours.iter().filter(|folder| folder.exists()).for_each(|folder| mounts.add(folder, Mount::Empty));
        Ok(mounts)
    }

    /// bubblewrap with its options for the apps. The command to run inside has to follow.
    pub(crate) fn command(&self, mounts: &MountTable) -> Result<Vec<OsString>> {
        // As process 1 the launcher cannot be killed from inside, and all else ends with it.
        let mut options = vec!["--unshare-pid", "--as-pid-1", "--proc", "/proc"];
        options.extend((!self.network).then_some("--unshare-net"));
        bubblewrap(&options, mounts)
    }
}

/// Refuses a host path whose sharing would undo the sandbox.
pub(crate) fn check_share(real: &Path, ours: &[PathBuf]) -> Result<()> {
    if real.parent().is_some() && !real.starts_with("/proc") && !ours.iter().any(|folder| real.starts_with(folder)) {
        return Ok(());
    }
    let reason = "which would reach other processes or displays. Name only what the app needs.";
    Err(Code::InvalidArgument.because(format!("{} cannot be shared with a sandbox, {reason}", real.display())))
}

/// Xwayland in a sandbox that holds only the system and its cookie. Its sockets come to it as descriptors.
///
/// It keeps the host's pid namespace, since it could not otherwise tell us which process a window belongs to.
pub(crate) fn xwayland_command(xwayland: PathBuf, auth_file: PathBuf) -> Result<Vec<OsString>> {
    let mut mounts = system::mounts();
    mounts.add("/tmp", Mount::Empty);
    mounts.add(auth_file, Mount::ReadOnly);
    if !mounts.shows(&xwayland) {
        mounts.add(&xwayland, Mount::ReadOnly);
    }
    let mut command = bubblewrap(&["--unshare-net"], &mounts)?;
    command.push(xwayland.into());
    Ok(command)
}

/// A command that succeeds if this machine can make a sandbox.
pub fn probe_command() -> Result<Vec<OsString>> {
    let mut command = Sandbox::default().command(&system::mounts())?;
    command.extend(["/bin/sh", "-c", ":"].map(OsString::from));
    Ok(command)
}

fn bubblewrap(options: &[&str], mounts: &MountTable) -> Result<Vec<OsString>> {
    let mut command = vec![packages::BUBBLEWRAP.program("bwrap")?.into_os_string()];
    command.extend(CONFINEMENT.iter().chain(options).chain(&["--dev", "/dev"]).map(OsString::from));
    command.extend(mounts.arguments());
    command.extend(["--remount-ro", "/", "--chdir", "/", "--"].map(OsString::from));
    Ok(command)
}

/// What usually keeps bubblewrap from running on this machine, and how to change that.
pub fn advice() -> &'static str {
    let setting = |name: &str| std::fs::read_to_string(Path::new("/proc/sys").join(name)).unwrap_or_default();
    if setting("kernel/apparmor_restrict_unprivileged_userns").trim() == "1" {
        "AppArmor restricts user namespaces here. As root, give bwrap an AppArmor profile that allows `userns`, or run \
         `sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
    } else if setting("kernel/unprivileged_userns_clone").trim() == "0" {
        "User namespaces are turned off here. As root, run `sysctl kernel.unprivileged_userns_clone=1`."
    } else if setting("user/max_user_namespaces").trim() == "0" {
        "User namespaces are turned off here. As root, run `sysctl user.max_user_namespaces=15000`."
    } else {
        "A container has to allow new namespaces and mounts. For Docker, add `--security-opt seccomp=unconfined \
         --security-opt apparmor=unconfined --security-opt systempaths=unconfined`."
    }
}
