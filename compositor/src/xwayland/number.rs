//! An X display number: its lock file and its listening sockets.

use std::fs::TryLockError::WouldBlock;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixListener};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nix::errno::Errno;
use nix::sys::signal::kill;
use nix::sys::socket::{self, AddressFamily, Backlog, SockFlag, SockType, UnixAddr};
use nix::sys::stat::{Mode, fchmod};
use nix::unistd::Pid;

use crate::display::Failure;
use crate::{X11Access, XwaylandConfig};

/// Every X client looks here, whatever `TMPDIR` says.
const LOCK_FOLDER: &str = "/tmp";
const SOCKET_FOLDER: &str = "/tmp/.X11-unix";
/// Well clear of desktops, `ssh -X` and xvfb-run, which count up from 0, 10 and 99.
const FIRST_NUMBER: u32 = 200;
const NUMBERS: u32 = 800;
/// How long a server that has no lock any more may take to close its sockets. Nothing tells us when it has.
const ENDING_TIMEOUT: Duration = Duration::from_secs(2);
const ENDING_POLL_INTERVAL: Duration = Duration::from_millis(10);

pub struct DisplayNumber {
    pub number: u32,
    // The socket file goes first: once nobody listens and the lock is gone, a file of that name may be another's.
    pub socket: OwnedPath,
    pub listeners: Vec<UnixListener>,
    pub lock: OwnedPath,
    /// Held under `flock`, which shows that we are alive even to those who cannot see our pid.
    _lock_file: File,
}

impl DisplayNumber {
    pub fn claim(config: &XwaylandConfig) -> Result<Self, Failure> {
        make_socket_folder().map_err(|error| format!("{SOCKET_FOLDER} could not be made ({error})"))?;
        let unusable = |error| format!("no X socket or lock could be made in {LOCK_FOLDER} ({error})");
        if let Some(number) = config.number.or(config.options.number) {
            return Ok(Self::claim_named(number, config)
                .map_err(unusable)?
                .ok_or(format!("the X display :{number} is in use"))?);
        }
        // Processes that start together begin their search at different numbers.
        for offset in 0..NUMBERS {
            let number = FIRST_NUMBER + (std::process::id() + offset) % NUMBERS;
            if let Some(claimed) = Self::try_claim(number, config).map_err(unusable)? {
                return Ok(claimed);
            }
        }
        Err("every X display number is in use".into())
    }

    /// Waits for a server that has just been told to end, since scripts start the next on its number at once.
    fn claim_named(number: u32, config: &XwaylandConfig) -> io::Result<Option<Self>> {
        let lock = lock_path(number);
        // xvfbwrapper reserves a number with an empty lock, which it holds under `flock`, and which Xvfb replaces.
        if let Some(empty) = fs::symlink_metadata(&lock).ok().filter(|found| found.len() == 0)
            && !has_server(&usual_socket(number))
        {
            remove_if_same(&lock, empty.ino());
        }
        let deadline = Instant::now() + ENDING_TIMEOUT;
        loop {
            let claimed = Self::try_claim(number, config)?;
            let is_held = || File::open(&lock).is_ok_and(|file| names_live_process(&file)) && !names_us(&lock);
            if claimed.is_some() || is_held() || Instant::now() > deadline {
                return Ok(claimed);
            }
            std::thread::sleep(ENDING_POLL_INTERVAL);
        }
    }

    /// `None` if the number is somebody else's.
    fn try_claim(number: u32, config: &XwaylandConfig) -> io::Result<Option<Self>> {
        let lock_path = lock_path(number);
        let socket_path = usual_socket(number);
        // The lock comes first, since a connection would start the Xwayland of a display that needs none.
        let is_locked = File::open(&lock_path).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(WouldBlock)));
        if is_locked || has_server(&socket_path) {
            return Ok(None);
        }
        remove_if_stale(&lock_path);
        let Some(lock_file) = create_lock(&lock_path)? else { return Ok(None) };
        let lock = OwnedPath::new(lock_path)?;
        let _ = fs::remove_file(&socket_path);
        match listen(socket_path, config) {
            Ok((socket, listeners)) => Ok(Some(Self { number, listeners, socket, lock, _lock_file: lock_file })),
            Err(error) if error.kind() == ErrorKind::AddrInUse => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Takes a number's lock ahead of the display that this process is about to start. Returns false if it is in use.
///
/// `xvfb-run -a` takes the first number without a lock and has ten tries, so among many at once a late lock fails.
pub fn reserve_x11_number(number: u32) -> bool {
    let path = lock_path(number);
    remove_if_stale(&path);
    // Any other obstacle is reported when the display starts.
    !matches!(create_lock(&path), Ok(None)) || !File::open(&path).is_ok_and(|file| names_live_process(&file))
}

fn lock_path(number: u32) -> PathBuf {
    Path::new(LOCK_FOLDER).join(format!(".X{number}-lock"))
}

pub fn usual_socket(number: u32) -> PathBuf {
    Path::new(SOCKET_FOLDER).join(format!("X{number}"))
}

/// Listens at the usual path if it can. WSL mounts that folder read-only, and elsewhere it may be another user's or a
/// dangling link. Then apps connect to the abstract socket of the same name, and a socket beside the cookie serves the
/// window manager and sandboxes, which mount it at the usual path.
fn listen(usual: PathBuf, config: &XwaylandConfig) -> io::Result<(OwnedPath, Vec<UnixListener>)> {
    use ErrorKind::{NotFound, PermissionDenied, ReadOnlyFilesystem};
    let options = &config.options;
    let checks_clients = options.access != X11Access::SocketOwner;
    match bind_private(&usual) {
        Ok(listener) => {
            let socket = OwnedPath::new(usual)?;
            if options.access == X11Access::Anyone || !options.cookies.is_empty() {
                fs::set_permissions(&socket.path, Permissions::from_mode(0o777))?;
            }
            let is_wanted = options.abstract_socket && config.abstract_fallback && checks_clients;
            let second = is_wanted.then(|| bind_abstract(&socket.path)).transpose()?;
            Ok((socket, [listener].into_iter().chain(second).collect()))
        }
        Err(error) if checks_clients && matches!(error.kind(), ReadOnlyFilesystem | PermissionDenied | NotFound) => {
            let mut listeners = Vec::from_iter(config.abstract_fallback.then(|| bind_abstract(&usual)).transpose()?);
            let path = config.auth_file.with_file_name("x11");
            listeners.push(bind_private(&path)?);
            Ok((OwnedPath::new(path)?, listeners))
        }
        Err(error) => Err(error),
    }
}

/// Only this user can connect, whatever the umask. The file takes the socket's mode, so it is never open to others.
fn bind_private(path: &Path) -> io::Result<UnixListener> {
    let listener = socket::socket(AddressFamily::Unix, SockType::Stream, SockFlag::SOCK_CLOEXEC, None)?;
    fchmod(&listener, Mode::from_bits_truncate(0o755))?;
    socket::bind(listener.as_raw_fd(), &UnixAddr::new(path)?)?;
    socket::listen(&listener, Backlog::MAXALLOWABLE)?;
    Ok(listener.into())
}

fn bind_abstract(name: &Path) -> io::Result<UnixListener> {
    UnixListener::bind_addr(&SocketAddr::from_abstract_name(name.as_os_str().as_encoded_bytes())?)
}

/// A file that is removed on drop, unless somebody has removed it already and another has taken its name.
pub struct OwnedPath {
    pub path: PathBuf,
    inode: u64,
}

impl OwnedPath {
    fn new(path: PathBuf) -> io::Result<Self> {
        Ok(Self { inode: fs::symlink_metadata(&path)?.ino(), path })
    }
}

impl Drop for OwnedPath {
    fn drop(&mut self) {
        remove_if_same(&self.path, self.inode);
    }
}

fn remove_if_same(path: &Path, inode: u64) {
    if fs::symlink_metadata(path).is_ok_and(|found| found.ino() == inode) {
        let _ = fs::remove_file(path);
    }
}

fn make_socket_folder() -> io::Result<()> {
    match fs::create_dir(SOCKET_FOLDER) {
        Ok(()) => fs::set_permissions(SOCKET_FOLDER, Permissions::from_mode(0o1777)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
}

/// A server may run without a lock. Clients try the abstract name first, so one there would get our apps.
fn has_server(path: &Path) -> bool {
    let bound = bind_abstract(path).map(drop);
    let answers = || {
        let flags = SockFlag::SOCK_NONBLOCK | SockFlag::SOCK_CLOEXEC;
        let probe = socket::socket(AddressFamily::Unix, SockType::Stream, flags, None)?;
        socket::connect(probe.as_raw_fd(), &UnixAddr::new(path)?)
    };
    bound.is_err_and(|error| error.kind() == ErrorKind::AddrInUse) || matches!(answers(), Ok(()) | Err(Errno::EAGAIN))
}

/// The lock appears complete or not at all, in the format of X servers. `None` if there is one already.
fn create_lock(path: &Path) -> io::Result<Option<File>> {
    let mut draft = tempfile::Builder::new().prefix(".tX").tempfile_in(LOCK_FOLDER)?;
    writeln!(draft, "{:>10}", std::process::id())?;
    draft.as_file().set_permissions(Permissions::from_mode(0o444))?;
    draft.as_file().lock()?;
    match draft.persist_noclobber(path) {
        Ok(file) => Ok(Some(file)),
        Err(refusal) if refusal.error.kind() == ErrorKind::AlreadyExists => Ok(None),
        Err(refusal) => Err(refusal.error),
    }
}

/// If several processes find the same stale lock, `flock` lets only one remove it, so none removes a new lock.
fn remove_if_stale(path: &Path) {
    let Ok(file) = File::open(path) else { return };
    // One with our own pid that no display holds is our reservation.
    let is_free = file.try_lock().is_ok() && (!names_live_process(&file) || names_us(path));
    if let (true, Ok(metadata)) = (is_free, file.metadata()) {
        remove_if_same(path, metadata.ino());
    }
}

fn names_us(lock: &Path) -> bool {
    fs::read_to_string(lock).is_ok_and(|pid| pid.trim() == std::process::id().to_string())
}

/// A lock that cannot be read counts as a live process's.
fn names_live_process(lock: &File) -> bool {
    let mut content = String::new();
    if lock.take(32).read_to_string(&mut content).is_err() {
        return true;
    }
    let owner = content.trim().parse().ok().filter(|&pid| pid > 0).map(Pid::from_raw);
    owner.is_some_and(|owner| kill(owner, None) != Err(Errno::ESRCH))
}
