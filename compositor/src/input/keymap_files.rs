//! A keymap reaches apps through files. Where one cannot be written they keep the old keymap, and get other text.

use std::env;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use nix::unistd::{AccessFlags, access};

use crate::display::State;
use crate::{Error, Result};

/// More than a keymap takes, as text or compiled.
const MAX_KEYMAP_BYTES: usize = 64 * 1024;
const RUNTIME_VARIABLE: &str = "XDG_RUNTIME_DIR";

/// Where Smithay 0.7 writes the keymap for a client whose `wl_keyboard` is older than version 7, as most are.
fn wayland_folder() -> PathBuf {
    env::var_os(RUNTIME_VARIABLE).map_or_else(env::temp_dir, PathBuf::from)
}

/// After `su` and in containers, this process's variables often name a folder that is missing or another user's.
///
/// # Safety
/// It may set a variable, so no other thread may exist yet.
pub unsafe fn ensure_keymap_folder() {
    if access(&wayland_folder(), AccessFlags::W_OK).is_err() {
        // SAFETY: the caller guarantees that nothing else reads the environment now.
        unsafe { env::set_var(RUNTIME_VARIABLE, "/tmp") };
    }
}

impl State {
    pub(super) fn check_space_for_keymap(&self) -> Result<()> {
        // Xwayland 22.1 compiles it into the first of these, and later versions into the second.
        let x11_folders = self.xwayland.iter().flat_map(|xwayland| ["/tmp".into(), xwayland.config.folder.clone()]);
        for folder in x11_folders.chain([wayland_folder()]) {
            let written = tempfile::tempfile_in(&folder).and_then(|mut file| file.write_all(&[0; MAX_KEYMAP_BYTES]));
            if let Err(error) = written
                && matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
            {
                let folder = folder.display();
                return Err(Error::Limit(format!(
                    "These keys need a new keymap, which cannot be written to {folder}: {error}."
                )));
            }
        }
        Ok(())
    }
}
