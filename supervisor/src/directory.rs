//! Where this user's displays are found: one control socket each, in a folder that only that user can enter.

use std::fs::{self, DirBuilder, File};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, PermissionsExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use diorama_error::{Code, OrFail, Result};
use tempfile::TempPath;

use crate::doctor::sockets;

/// Names another folder, which gives a set of displays and a background supervisor apart from the usual ones.
const FOLDER_VARIABLE: &str = "DIORAMA_CONTROL_DIR";
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

pub struct Directory {
    folder: PathBuf,
}

/// A display's id, reserved for as long as its socket accepts connections.
pub(crate) struct Claim {
    pub id: String,
    pub listener: UnixListener,
    pub socket: TempPath,
}

impl Directory {
    /// Fails if this process may not use sockets, since every display would then look closed.
    pub fn open() -> Result<Self> {
        sockets::require()?;
        let folder = match std::env::var_os(FOLDER_VARIABLE) {
            Some(folder) => folder.into(),
            None => diorama_process::user_folder()?.join("control"),
        };
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        made.or_fail(Code::Unavailable, format_args!("Cannot make the folder {}", folder.display()))?;
        Ok(Self { folder })
    }

    /// The socket of the background supervisor, which `diorama open` starts.
    pub fn background_socket(&self) -> PathBuf {
        self.folder.join("background")
    }

    /// Keeps every other process from creating or removing a control socket until the returned file is dropped.
    pub fn lock(&self) -> Result<File> {
        let locked = File::open(&self.folder).and_then(|folder| folder.lock().map(|()| folder));
        locked.or_fail(Code::Unavailable, format_args!("Cannot lock {}", self.folder.display()))
    }

    /// Each display's id and socket. One whose supervisor was killed is listed until its keeper has cleaned up.
    pub fn displays(&self) -> Vec<(String, PathBuf)> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let named =
            |entry: fs::DirEntry| Some((entry.file_name().to_str()?.split_once('.')?.0.to_owned(), entry.path()));
        let sockets = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_socket()));
        sockets.filter_map(named).filter(|(id, _)| !id.is_empty()).collect()
    }

    /// The ids of the displays that accept connections, sorted.
    pub fn open_ids(&self) -> Vec<String> {
        let mut ids: Vec<_> =
            self.displays().into_iter().filter(|(_, socket)| listens(socket)).map(|it| it.0).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// It changes whenever a display opens or closes.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub async fn connect(&self, id: &str) -> Option<tokio::net::UnixStream> {
        for (_, socket) in self.displays().iter().filter(|(other, _)| other == id) {
            if let Ok(stream) = tokio::net::UnixStream::connect(socket).await {
                return Some(stream);
            }
        }
        None
    }

    /// Connects to the display that is named or, if none is, to the user's only one. Returns its id too.
    pub async fn connect_to_one(&self, id: Option<&str>) -> Result<(String, tokio::net::UnixStream)> {
        let ids = self.open_ids();
        let open = if ids.is_empty() {
            "No display is open.".to_owned()
        } else {
            format!("These are open: {}.", ids.join(", "))
        };
        let id = match (id, ids.as_slice()) {
            (Some(id), _) => id,
            (None, [only]) => only,
            (None, []) => return Err(Code::NoDisplay.because(open)),
            (None, _) => return Err(Code::Ambiguous.because("Say which display.").and(open)),
        };
        let stream = self.connect(id).await;
        Ok((
            id.to_owned(),
            stream.ok_or_else(|| Code::NoDisplay.because(format!("There is no display {id:?}. {open}")))?,
        ))
    }

    /// Takes the first of `ids` that no display of this user has.
    pub(crate) fn claim(&self, ids: impl IntoIterator<Item = String>) -> Result<Option<Claim>> {
        let _lock = self.lock()?;
        let listed = self.displays();
        let is_free = |id: &String| !listed.iter().any(|(other, socket)| other == id && is_alive(socket));
        let Some(id) = ids.into_iter().find(is_free) else { return Ok(None) };
        self.bind(&format!("{id}."), id).map(Some)
    }

    /// Makes a socket that [`Self::displays`] leaves out, so that nobody finds the display and `id` stays free.
    pub(crate) fn claim_unlisted(&self, id: &str) -> Result<Claim> {
        self.bind(".", id.to_owned())
    }

    fn bind(&self, prefix: &str, id: String) -> Result<Claim> {
        // The random suffix keeps the keeper of a dead display from removing the socket of its successor.
        let bound = tempfile::Builder::new().prefix(prefix).make_in(&self.folder, listen);
        let (listener, socket) =
            bound.or_fail(Code::Unavailable, "Cannot make the display's control socket")?.into_parts();
        Ok(Claim { id, listener, socket })
    }
}

/// Binds a socket for this user alone, ready for tokio.
pub fn listen(path: &Path) -> std::io::Result<UnixListener> {
    let listener = UnixListener::bind(path)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

/// Whether someone listens on the socket. One that was left behind is removed.
///
/// Hold [`Directory::lock`]: a socket that is bound and about to listen looks just the same.
pub fn is_alive(socket: &Path) -> bool {
    let is_socket = || socket.symlink_metadata().is_ok_and(|it| it.file_type().is_socket());
    listens(socket) || is_socket() && fs::remove_file(socket).is_err_and(|error| error.kind() != ErrorKind::NotFound)
}

fn listens(socket: &Path) -> bool {
    let is_unbound = |error: std::io::Error| matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::NotFound);
    !UnixStream::connect(socket).is_err_and(is_unbound)
}

/// Accepts the next connection to a control socket. If no file descriptor is free, it retries until one is.
pub async fn accept_connection(listener: &tokio::net::UnixListener) -> tokio::net::UnixStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            // The socket stays readable, so trying again at once would spin.
            Err(_) => tokio::time::sleep(ACCEPT_RETRY_DELAY).await,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn other_files_in_the_folder_are_neither_displays_nor_removed() {
        let folder = tempfile::tempdir().unwrap();
        let directory = Directory { folder: folder.path().to_owned() };
        let notes = folder.path().join("d1.txt");
        fs::write(&notes, "mine").unwrap();

        assert_eq!(directory.displays(), []);
        assert_eq!(directory.connect_to_one(None).await.unwrap_err().code, Code::NoDisplay);
        assert_eq!(directory.claim(["d1".to_owned()]).unwrap().unwrap().id, "d1");
        assert!(!is_alive(&notes));
        assert_eq!(fs::read_to_string(notes).unwrap(), "mine");
    }
}
