//! Detects a Wine that was given privileges, such as `cap_net_raw` for ping, which `no_new_privs` would take away.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use nix::{NixPath, libc};

use super::LIBRARY_FOLDERS;
use crate::processes::invocation::Invocation;

/// The loaders and servers. The command itself is often a script that runs them.
const PROGRAMS: [&str; 7] =
    ["wine", "wine64", "wine-preloader", "wine64-preloader", "wineserver", "wineserver32", "wineserver64"];
/// Where they are in a folder of Wine's libraries.
const SUBFOLDERS: [&str; 3] = ["", "i386-unix", "x86_64-unix"];

/// Whether a loader or server of this Wine command has file capabilities, or is setuid or setgid.
pub fn has_privileges(invocation: &Invocation) -> bool {
    let named = ["WINELOADER", "WINESERVER"].into_iter().filter_map(|name| invocation.env.get(name));
    let commands = named.map(PathBuf::from).chain(invocation.program_file());
    commands.filter_map(|command| command.canonicalize().ok()).any(|command| is_installed_with_privileges(&command))
}

fn is_installed_with_privileges(command: &Path) -> bool {
    let libraries = command.ancestors().skip(2).take(2).flat_map(|root| LIBRARY_FOLDERS.map(|it| root.join(it)));
    let folders = libraries.flat_map(|folder| SUBFOLDERS.map(|it| folder.join(it)));
    let folders = folders.chain(command.parent().map(Path::to_owned)).filter(|folder| folder.is_dir());
    is_privileged(command) || folders.flat_map(|it| PROGRAMS.map(|name| it.join(name))).any(|it| is_privileged(&it))
}

fn is_privileged(file: &Path) -> bool {
    let capabilities_size = || {
        // SAFETY: both strings end in NUL and outlive the call, and with a size of 0 it writes nothing.
        file.with_nix_path(|path| unsafe {
            libc::getxattr(path.as_ptr(), c"security.capability".as_ptr(), std::ptr::null_mut(), 0)
        })
    };
    file.metadata().is_ok_and(|metadata| {
        let sets_id = metadata.mode() & (libc::S_ISUID | libc::S_ISGID) != 0;
        metadata.is_file() && (sets_id || capabilities_size().is_ok_and(|size| size > 0))
    })
}

#[cfg(test)]
mod tests {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_setuid_server_behind_a_script_is_found() {
        let root = tempfile::tempdir().unwrap();
        let [script, server] = ["usr/bin/wine", "usr/lib/wine/wineserver64"].map(|file| root.path().join(file));
        for file in [&script, &server] {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        assert!(!is_installed_with_privileges(&script));
        fs::set_permissions(&server, Permissions::from_mode(0o4700)).unwrap();
        assert!(is_installed_with_privileges(&script));
    }
}
