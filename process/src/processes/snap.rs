//! Strictly confined snaps, whose mounts and environment snapd controls.
//!
//! Such a snap has a private `/tmp`, so of a display's sockets it reaches only the one in `/tmp/.X11-unix`. `snap run`
//! copies an X cookie from `/tmp` into `/run/user/UID`, if that exists, and points `HOME` into the account's real home.
//! For any user but root it also asks systemd for a cgroup, over the session bus.

use std::fs::File;
use std::io::{self, Read};
use std::iter::successors;
use std::path::{Path, PathBuf};

use diorama_error::{Code, Result};
use nix::unistd::Uid;

use super::invocation::Invocation;
use super::{HomeChoice, Setup};

/// Where distributions keep the commands of snaps, each a link to the program `snap`.
const COMMAND_FOLDERS: [&str; 2] = ["/snap/bin", "/var/lib/snapd/snap/bin"];
const MAX_TEXT_BYTES: u64 = 64 * 1024;

/// Refuses a strictly confined snap that could not use this display, or would not use its home, and says what to change.
pub(super) fn prepare(invocation: &mut Invocation, setup: &Setup, display_bus: &str) -> Result<()> {
    let Some(name) = strict_snap(invocation) else { return Ok(()) };
    let user = Uid::effective();
    let runtime = format!("/run/user/{user}");
    let has_display_bus = invocation.env.get("DBUS_SESSION_BUS_ADDRESS").is_some_and(|bus| bus == display_bus);
    let needs = [
        (setup.sandbox.is_some(), "no `sandbox`, in which snapd cannot start it".to_owned()),
        (setup.home != HomeChoice::User, format!("`home: \"user\"`, since it always uses your real ~/snap/{name}")),
        (invocation.env.get("DISPLAY").is_none(), "`shell: \"x11\"`, since it cannot reach our Wayland socket".into()),
        (
            has_display_bus && !user.is_root(),
            format!(
                "DBUS_SESSION_BUS_ADDRESS=unix:path={runtime}/bus in `env`, since snapd needs your own session bus \
                 (its file dialogs may then open on your desktop)"
            ),
        ),
        (
            !Path::new(&runtime).is_dir(),
            format!("the folder {runtime} for its X cookie, which `loginctl enable-linger` makes"),
        ),
    ];
    let unmet: Vec<_> = needs.into_iter().filter_map(|(is_unmet, need)| is_unmet.then_some(need)).collect();
    if !unmet.is_empty() {
        return Err(Code::LaunchFailed.because(format!(
            "{name} is a confined snap. Install a build that is not a snap, or give it what it needs: {}.",
            unmet.join("; ")
        )));
    }
    // Without this, the launcher script in desktop snaps falls back to wayland-0, which is the user's own desktop.
    invocation.env.set("DISABLE_WAYLAND", "1");
    invocation.env.set("WAYLAND_DISPLAY", "unavailable");
    invocation.env.set("XDG_SESSION_TYPE", "x11");
    Ok(())
}

/// The name of the snap that the command starts, unless that has classic confinement and so sees the whole host.
fn strict_snap(invocation: &Invocation) -> Option<String> {
    let file = invocation.program_file()?;
    let command = match invocation.args.as_slice() {
        [verb, rest @ ..] if file.ends_with("snap") && verb == "run" => {
            let app = rest.iter().find(|word| !word.as_encoded_bytes().starts_with(b"-"))?;
            COMMAND_FOLDERS.iter().find_map(|folder| link_to_snap(Path::new(folder).join(app)))
        }
        _ => link_to_snap(file.clone()).or_else(|| link_to_snap(wrapped_command(&file)?)),
    }?;
    // A command is called SNAP or SNAP.APP.
    let name = command.file_name()?.to_str()?.split('.').next()?;
    let metadata = read_text(&command.parent()?.parent()?.join(name).join("current/meta/snap.yaml"))?;
    let is_classic = metadata.lines().any(|line| line.starts_with("confinement:") && line.contains("classic"));
    (!is_classic).then(|| name.to_owned())
}

/// Follows links, such as an alias, to the one that points to the program `snap`.
fn link_to_snap(file: PathBuf) -> Option<PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    // A file that exists has no cycle of links.
    let mut links = successors(Some(file).filter(|file| file.exists()), target);
    links.find(|link| target(link).is_some_and(|target| target.ends_with("snap")))
}

/// The program that a wrapper script execs. Ubuntu's /usr/bin/firefox and chromium-browser are such scripts.
fn wrapped_command(script: &Path) -> Option<PathBuf> {
    let text = read_text(script)?;
    text.lines().find_map(|line| line.strip_prefix("exec ")?.split_whitespace().next()).map(PathBuf::from)
}

/// The start of a regular file, if it is text.
fn read_text(file: &Path) -> Option<String> {
    io::read_to_string(file.is_file().then(|| File::open(file))?.ok()?.take(MAX_TEXT_BYTES)).ok()
}
