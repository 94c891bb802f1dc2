//! Claims an X display number, by taking its lock file and listening on its sockets.

mod lock;
mod owned_path;
mod sockets;

use std::fs::TryLockError::WouldBlock;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;
use std::time::{Duration, Instant};

use self::lock::{LOCK_FOLDER, create_lock, is_held, lock_path, names_us, remove_if_stale};
use self::owned_path::{OwnedPath, remove_if_same};
pub use self::sockets::usual_socket;
use self::sockets::{SOCKET_FOLDER, has_server, listen, make_socket_folder};
use crate::XwaylandConfig;
use crate::display::Failure;

/// Well clear of desktops, `ssh -X` and xvfb-run, which count up from 0, 10 and 99.
const FIRST_NUMBER: u32 = 200;
const NUMBERS: u32 = 800;
/// How long a server that is ending may take to give up its number. Nothing tells us when it has.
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
            if claimed.is_some() || (is_held(&lock) && !names_us(&lock)) || Instant::now() > deadline {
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
    !matches!(create_lock(&path), Ok(None)) || !is_held(&path)
}
