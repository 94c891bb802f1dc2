//! Where a display's files live.

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;
use std::{env, io, thread};

use diorama_error::{Code, OrFail, Result};
use nix::sys::statvfs::{FsFlags, statvfs};
use nix::unistd::{Uid, User};
use tempfile::TempDir;

use super::{HomeChoice, Setup};
use crate::keeper::cleanup;

const OWNER_ONLY: u32 = 0o700;
const DISPLAY_PREFIX: &str = "display.";
/// A display's folder that is younger than this may be about to be locked.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// This user's folder for sockets and locks. No variable moves it, so all of a user's processes agree on it.
pub fn user_folder() -> Result<PathBuf> {
    own_folder_in(Path::new("/tmp"))
}

/// This user's own folder for large files and for programs. `/tmp` comes last, since it is often held in memory.
pub(super) fn disk_folder() -> Result<PathBuf> {
    let cache = env::home_dir().map(|home| home.join(".cache"));
    let runs_programs = |place: &PathBuf| statvfs(place).is_ok_and(|it| !it.flags().contains(FsFlags::ST_NOEXEC));
    let mut places = [PathBuf::from("/var/tmp")].into_iter().chain(cache).filter(runs_programs);
    places.find_map(|place| own_folder_in(&place).ok()).map_or_else(user_folder, Ok)
}

fn own_folder_in(place: &Path) -> Result<PathBuf> {
    let user = Uid::effective().as_raw();
    let folder = place.canonicalize().unwrap_or_else(|_| place.to_owned()).join(format!("diorama-{user}"));
    let found = match make_folder(&folder) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => folder.symlink_metadata(),
    };
    let found = found.or_fail(Code::Unavailable, format_args!("Cannot make {}", folder.display()))?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o777 == OWNER_ONLY {
        return Ok(folder);
    }
    let reason = format!("{} has to be a folder of this user's with mode 700. Remove it.", folder.display());
    Err(Code::Denied.because(reason))
}

fn make_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(OWNER_ONLY).create(path)
}

pub(super) struct Folders {
    /// The apps' `XDG_RUNTIME_DIR`, with the sockets and the X cookie.
    pub runtime: PathBuf,
    pub home: PathBuf,
    pub temporary: PathBuf,
    /// Files that we write and the apps read.
    pub provided: PathBuf,
    /// Files that are ours alone.
    pub private: PathBuf,
    /// The per-user parent folders of all displays' folders.
    pub places: [PathBuf; 2],
    /// Holds all of the above, except for the runtime folder and a home that is kept.
    disk: PathBuf,
    /// These mark the folders as in use.
    _locks: [File; 2],
}

impl Folders {
    pub fn create(setup: &Setup) -> Result<Self> {
        let persistent_home = persistent_home(setup)?;
        let places = [user_folder()?, disk_folder()?];
        let folders =
            Self::create_in(&places, persistent_home).or_fail(Code::Limit, "Cannot make the display's folders");
        static SWEEP: Once = Once::new();
        SWEEP.call_once(|| drop(thread::Builder::new().spawn(move || sweep(&places))));
        folders
    }

    fn create_in(places: &[PathBuf; 2], persistent_home: Option<PathBuf>) -> io::Result<Self> {
        let [for_sockets, on_disk] = places;
        let ((runtime, runtime_lock), (disk, disk_lock)) = (locked_folder(for_sockets)?, locked_folder(on_disk)?);
        let part = |name: &str| make_folder(&disk.path().join(name)).map(|()| disk.path().join(name));
        Ok(Self {
            home: persistent_home.map_or_else(|| part("home"), Ok)?,
            temporary: part("tmp")?,
            provided: part("provided")?,
            private: part("private")?,
            places: places.clone(),
            runtime: runtime.keep(),
            disk: disk.keep(),
            _locks: [runtime_lock, disk_lock],
        })
    }

    /// Replaces a leading `~` with the home.
    pub fn expand(&self, path: &Path) -> PathBuf {
        match path.strip_prefix("~") {
            Ok(rest) if rest.as_os_str().is_empty() => self.home.clone(),
            Ok(rest) => self.home.join(rest),
            Err(_) => path.to_owned(),
        }
    }

    /// The folders that are removed when the display closes.
    pub fn throwaway(&self) -> [PathBuf; 2] {
        [self.runtime.clone(), self.disk.clone()]
    }

    pub fn wayland_socket(&self) -> PathBuf {
        // Not wayland-0, which GTK tries even when it is offered only X11.
        self.runtime.join("wayland")
    }

    pub fn auth_file(&self) -> PathBuf {
        self.runtime.join("Xauthority")
    }
}

fn persistent_home(setup: &Setup) -> Result<Option<PathBuf>> {
    match &setup.home {
        HomeChoice::Temp => Ok(None),
        HomeChoice::Kept(folder) => {
            let made = DirBuilder::new().mode(OWNER_ONLY).recursive(true).create(folder);
            let what = format!("Cannot use {} as `home`", folder.display());
            made.and_then(|()| folder.canonicalize()).map(Some).or_fail(Code::InvalidArgument, what)
        }
        HomeChoice::User => {
            let inherited = setup.inherited.get(std::ffi::OsStr::new("HOME")).filter(|home| !home.is_empty());
            let home = inherited.map(PathBuf::from).or_else(|| Some(User::from_uid(Uid::effective()).ok()??.dir));
            // A container may run as a user id that has no account. It gets a throwaway home.
            Ok(home)
        }
    }
}

pub(super) fn locked_folder(place: &Path) -> io::Result<(TempDir, File)> {
    let permissions = fs::Permissions::from_mode(OWNER_ONLY);
    let folder = tempfile::Builder::new().prefix(DISPLAY_PREFIX).permissions(permissions).tempdir_in(place)?;
    let lock = File::open(folder.path())?;
    lock.lock_shared()?;
    Ok((folder, lock))
}

/// Removes the folders of displays whose supervisor and keeper died together, as in a power cut.
fn sweep(places: &[PathBuf]) {
    let abandoned = |entry: &fs::DirEntry| {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        entry.file_name().to_string_lossy().starts_with(DISPLAY_PREFIX)
            && age.is_some_and(|age| age > ABANDONED_AFTER)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok())
    };
    let entries = places.iter().flat_map(fs::read_dir).flatten().flatten();
    let paths: Vec<_> = entries.filter(abandoned).map(|entry| entry.path()).collect();
    if !paths.is_empty() {
        cleanup::remove(&paths);
    }
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn a_folder_that_others_can_enter_or_a_link_is_refused() {
        let place = tempfile::tempdir().unwrap();
        let folder = own_folder_in(place.path()).unwrap();
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
        assert_eq!(own_folder_in(place.path()).unwrap_err().code, Code::Denied);
        fs::remove_dir(&folder).unwrap();
        make_folder(&place.path().join("elsewhere")).unwrap();
        std::os::unix::fs::symlink("elsewhere", &folder).unwrap();
        assert_eq!(own_folder_in(place.path()).unwrap_err().code, Code::Denied);
    }

    #[test]
    fn only_old_folders_that_nobody_holds_are_swept() {
        let place = tempfile::tempdir().unwrap();
        let [held, abandoned, young] = [(); 3].map(|()| locked_folder(place.path()).unwrap());
        for (_, lock) in [&held, &abandoned] {
            lock.set_modified(SystemTime::now() - 2 * ABANDONED_AFTER).unwrap();
        }
        for (_, lock) in [&abandoned, &young] {
            lock.unlock().unwrap();
        }
        sweep(&[place.path().to_owned()]);
        assert_eq!([&held, &abandoned, &young].map(|(folder, _)| folder.path().exists()), [true, false, true]);
    }
}
