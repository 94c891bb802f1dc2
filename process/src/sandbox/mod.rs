//! The bubblewrap commands that confine a display's apps and its Xwayland.

mod mounts;
mod scope;
mod system;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use mounts::{Mount, View};
pub(crate) use scope::confine;

use crate::doctor::packages;
use crate::{Code, OrFail, Result};

/// What every one of our sandboxes has: no capabilities, no terminal, and no life beyond its parent's.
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

/// In words, for whoever has to approve it.
impl fmt::Display for Sandbox {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a sandbox {} the network", if self.network { "with" } else { "without" })?;
        self.share.iter().try_for_each(|path| write!(formatter, ", which can change {}", path.display()))?;
        self.share_ro.iter().try_for_each(|path| write!(formatter, ", which can read {}", path.display()))
    }
}

impl Sandbox {
    /// The system and the shares. `ours` are Diorama's own folders, which stay hidden inside a share too.
    pub(crate) fn view(&self, ours: &[PathBuf]) -> Result<View> {
        let mut view = system::view();
        if self.network {
            system::add_resolver(&mut view);
        }
        let writable = self.share.iter().map(|path| (path, Mount::Writable));
        for (path, mount) in writable.chain(self.share_ro.iter().map(|path| (path, Mount::ReadOnly))) {
            let real =
                path.canonicalize().or_fail(Code::InvalidArgument, format_args!("Cannot share {}", path.display()))?;
            check_share(&real, ours)?;
            view.add_route(path);
            view.add(real, mount);
        }
        ours.iter().filter(|folder| folder.exists()).for_each(|folder| view.add(folder, Mount::Empty));
        Ok(view)
    }

    /// bubblewrap with its options for the apps. The command to run inside has to follow.
    pub(crate) fn command(&self, view: &View) -> Result<Vec<OsString>> {
        // As process 1 the launcher cannot be killed from inside, and all else ends with it.
        let mut options = vec!["--unshare-pid", "--as-pid-1", "--proc", "/proc"];
        options.extend((!self.network).then_some("--unshare-net"));
        bubblewrap(&options, view)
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
    let mut view = system::view();
    view.add("/tmp", Mount::Empty);
    view.add(auth_file, Mount::ReadOnly);
    if !view.shows(&xwayland) {
        view.add(&xwayland, Mount::ReadOnly);
    }
    let mut command = bubblewrap(&["--unshare-net"], &view)?;
    command.push(xwayland.into());
    Ok(command)
}

/// A command that succeeds if this machine can make a sandbox.
pub(crate) fn trial_command() -> Result<Vec<OsString>> {
    let mut command = Sandbox::default().command(&system::view())?;
    command.extend(["/bin/sh", "-c", ":"].map(OsString::from));
    Ok(command)
}

fn bubblewrap(options: &[&str], view: &View) -> Result<Vec<OsString>> {
    let mut command = vec![packages::BUBBLEWRAP.program("bwrap")?.into_os_string()];
    command.extend(CONFINEMENT.iter().chain(options).chain(&["--dev", "/dev"]).map(OsString::from));
    command.extend(view.arguments());
    command.extend(["--remount-ro", "/", "--chdir", "/", "--"].map(OsString::from));
    Ok(command)
}

/// What usually keeps bubblewrap from running on this machine, and how to change that.
pub(crate) fn advice() -> &'static str {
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
