//! The parts of the host that every sandbox sees, read-only.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use nix::unistd::{AccessFlags, access};

use super::{Mount, MountTable};

#[rustfmt::skip]
const SYSTEM: [&str; 12] = [
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/opt", "/etc", "/nix/store",
    // Without the cache every first window waits for a scan of all fonts. Mesa and Chromium count processors.
    "/var/cache/fontconfig", "/sys/devices/system/cpu",
];
const READABLE_BY_ALL: u32 = 0o004;

pub(super) fn mounts() -> MountTable {
    let mut mounts = MountTable::default();
    for path in SYSTEM.map(Path::new) {
        match (path.is_symlink(), path.canonicalize()) {
            (true, Ok(target)) => mounts.add(path, Mount::Link(target)),
            (false, Ok(_)) => mounts.add(path, Mount::ReadOnly),
            (_, Err(_)) => {}
        }
    }
    // WebKitGTK mounts these into its own sandbox, and aborts if one is missing.
    for path in ["/sys/block", "/sys/bus", "/sys/class", "/sys/dev"] {
        mounts.add(path, Mount::Placeholder);
    }
    hide_secrets(Path::new("/etc"), &mut mounts);
    mounts
}

/// Name resolution is often set up by a link out of `/etc`.
pub(super) fn add_resolver(mounts: &mut MountTable) {
    if let Some(target) = fs::canonicalize("/etc/resolv.conf").ok().filter(|target| !mounts.shows(target)) {
        mounts.add(target, Mount::ReadOnly);
    }
}

/// Hides what this user can read and others cannot. Root needs no capability to read its own keys and passwords.
fn hide_secrets(folder: &Path, mounts: &mut MountTable) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        // Links are most of `/etc`, and have no permissions of their own.
        let Some(metadata) =
            entry.file_type().is_ok_and(|kind| !kind.is_symlink()).then(|| entry.metadata().ok()).flatten()
        else {
            continue;
        };
        let path = entry.path();
        if metadata.mode() & READABLE_BY_ALL == 0 && access(&path, AccessFlags::R_OK).is_ok() {
            mounts.add(path, if metadata.is_dir() { Mount::Empty } else { Mount::File("/dev/null".into()) });
        } else if metadata.is_dir() {
            hide_secrets(&path, mounts);
        }
    }
}
