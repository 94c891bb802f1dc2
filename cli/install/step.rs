//! One change to the user's machine, which can be previewed or applied.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use diorama_supervisor::{Code, OrFail, Result};

use super::command::Command;

/// Before the umask, as for any file that a program makes.
const NEW_FILE_MODE: u32 = 0o666;

pub enum Step {
    Write {
        path: PathBuf,
        text: String,
    },
    /// Deletes a file, and its folder if that is then empty.
    Delete(PathBuf),
    Run(Command),
    /// A command that probably has nothing to do, and may say so by failing.
    Attempt(Command),
    /// Nothing is to be done, and this says why.
    Note(String),
}

impl Step {
    pub fn preview(&self) -> String {
        match self {
            Self::Write { path, .. } => format!("Would write {}.", path.display()),
            Self::Delete(path) => format!("Would delete {}.", path.display()),
            Self::Run(command) | Self::Attempt(command) => format!("Would run: {command}"),
            Self::Note(note) => note.clone(),
        }
    }

    /// Makes the change, and returns a message for the user.
    pub fn apply(self) -> Result<String> {
        match self {
            Self::Write { path, text } => {
                replace(&path, &text).or_fail(Code::Failed, format_args!("Cannot write {}", path.display()))?;
                Ok(format!("Wrote {}.", path.display()))
            }
            Self::Delete(path) => {
                fs::remove_file(&path).or_fail(Code::Failed, format_args!("Cannot delete {}", path.display()))?;
                // This fails, as it should, where the user keeps more in the folder.
                path.parent().map(fs::remove_dir);
                Ok(format!("Deleted {}.", path.display()))
            }
            Self::Run(command) => command.run().map(|()| format!("Ran: {command}")),
            Self::Attempt(command) => Self::Run(command).apply().or_else(|error| Ok(error.message)),
            Self::Note(note) => Ok(note),
        }
    }
}

/// Replaces a file atomically. A link stays a link, and the file keeps its owner and permissions.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = if path.is_symlink() { &fs::canonicalize(path)? } else { path };
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().permissions(Permissions::from_mode(NEW_FILE_MODE)).tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(path) {
        if old.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        fchown(&draft, Some(old.uid()), Some(old.gid()))?;
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
