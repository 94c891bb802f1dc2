//! The listening sockets of an X display number.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::sys::socket::{self, AddressFamily, Backlog, SockFlag, SockType, UnixAddr};
use nix::sys::stat::{Mode, fchmod};

use super::owned_path::OwnedPath;
use crate::{X11Access, XwaylandConfig};

/// Every X client looks here, whatever `TMPDIR` says.
pub const SOCKET_FOLDER: &str = "/tmp/.X11-unix";

pub fn usual_socket(number: u32) -> PathBuf {
    Path::new(SOCKET_FOLDER).join(format!("X{number}"))
}

/// Listens at the usual path if it can. WSL mounts that folder read-only, and elsewhere it may be another user's or a
/// dangling link. Then apps connect to the abstract socket of the same name, and a socket beside the cookie serves the
/// window manager and sandboxes, which mount it at the usual path.
pub fn listen(usual: PathBuf, config: &XwaylandConfig) -> io::Result<(OwnedPath, Vec<UnixListener>)> {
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

pub fn make_socket_folder() -> io::Result<()> {
    match fs::create_dir(SOCKET_FOLDER) {
        Ok(()) => fs::set_permissions(SOCKET_FOLDER, Permissions::from_mode(0o1777)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
}

/// A server may run without a lock. Clients try the abstract name first, so one there would get our apps.
pub fn has_server(path: &Path) -> bool {
    let bound = bind_abstract(path).map(drop);
    let answers = || {
        let flags = SockFlag::SOCK_NONBLOCK | SockFlag::SOCK_CLOEXEC;
        let probe = socket::socket(AddressFamily::Unix, SockType::Stream, flags, None)?;
        socket::connect(probe.as_raw_fd(), &UnixAddr::new(path)?)
    };
    bound.is_err_and(|error| error.kind() == ErrorKind::AddrInUse) || matches!(answers(), Ok(()) | Err(Errno::EAGAIN))
}
