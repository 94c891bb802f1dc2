//! Messages between the supervisor, launchers and reapers: one JSON value in each packet of a Unix socket.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::path::PathBuf;
use std::time::Duration;

use nix::sys::socket::{
    self, AddressFamily, ControlMessage, ControlMessageOwned, MsgFlags, SockFlag, SockType, UnixCredentials, sockopt,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How long an app has between SIGTERM and SIGKILL.
pub const APP_GRACE: Duration = Duration::from_millis(2000);
/// How long wineserver then has to write the registry.
pub const WINE_GRACE: Duration = Duration::from_millis(1000);
/// How long the bus and its services then have, and how long a killed process may take to go.
pub const LAST_GRACE: Duration = Duration::from_millis(250);
/// The longest that a reaper or a launcher needs to end all its descendants.
pub const SHUTDOWN_TIMEOUT: Duration = APP_GRACE.saturating_add(WINE_GRACE).saturating_add(LAST_GRACE);

/// The descriptors of [`Request::Start`]: the reaper's socket, a file with the [`Spec`], and the standard streams.
pub const START_DESCRIPTORS: usize = 5;
const MAX_PACKET_BYTES: usize = 8192;

/// From the supervisor to a launcher.
#[derive(Deserialize, Serialize)]
pub enum Request {
    Start(ProgramKind),
    /// For the keeper: remove these if the supervisor dies.
    Adopt(X11Files),
    Close,
}

#[derive(Deserialize, Serialize)]
pub struct X11Files {
    pub socket: PathBuf,
    pub lock: PathBuf,
}

/// Decides how a program starts and ends.
#[derive(Clone, Copy, Deserialize, Eq, PartialEq, Serialize)]
pub enum ProgramKind {
    /// Gets a process session of its own.
    App,
    /// An app that stays in its launcher's process group, and so in the caller's terminal.
    Foreground,
    /// Ends after the apps, which may need it to save their work.
    Service,
    /// bubblewrap. It is never asked to end, which would kill its apps at once: the launcher inside ends them.
    Sandbox,
}

/// From the launcher in a sandbox, before it starts anything.
#[derive(Deserialize, Serialize)]
pub struct Confined {
    pub abstract_sockets_scoped: bool,
}

/// What to run. It travels in a file, since an environment can be larger than a packet.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Spec {
    pub program: OsString,
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub cwd: OsString,
    /// Whether to start it without address space randomisation.
    pub has_fixed_addresses: bool,
    /// Whether to report whole Windows exit codes.
    pub is_wine: bool,
    /// Whether it has file capabilities or is setuid, and so must not get `no_new_privs`.
    pub has_privileges: bool,
}

/// From the supervisor to a reaper.
#[derive(Deserialize, Serialize)]
pub enum ReaperRequest {
    /// Ends the program and its descendants by SIGTERM, then SIGKILL. Wine's services stay, as other apps use them.
    Stop,
    /// Sends a signal to the program's own process.
    Signal(i32),
}

/// From a reaper to the supervisor, in this order, except that those about other processes come at any time.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Report {
    /// Sent by the program's own process just before exec, so that the kernel attaches its pid.
    Forked,
    Started,
    /// The program did not start, with this `errno`.
    Failed(i32),
    /// The program did not start, since its working folder cannot be entered.
    NoFolder(i32),
    /// A process that had lost its parent has died of a signal such as SIGSEGV.
    OrphanFaulted {
        pid: u32,
        signal: i32,
    },
    /// Another Windows process than the program's own is ending with this code, which is above 255.
    WindowsChildExit(u32),
    /// The program's own process has died of this signal.
    Signalled(i32),
    /// The program's own process is a Windows one, and has ended with this code.
    WindowsExit(u32),
    /// The program's own process has ended with this code, or with 128 + a signal.
    Exited(i32),
    /// So have its descendants, Wine's services aside.
    Ended,
}

pub struct Packet<T> {
    pub message: T,
    pub descriptors: Vec<OwnedFd>,
    /// The sender's pid in our namespace, from the kernel. Only the first socket of a [`pair`] receives it.
    pub sender: Option<u32>,
}

/// Two connected sockets: the supervisor's, and the other side's.
pub fn pair() -> io::Result<(OwnedFd, OwnedFd)> {
    let (ours, theirs) = socket::socketpair(AddressFamily::Unix, SockType::SeqPacket, None, SockFlag::SOCK_CLOEXEC)?;
    socket::setsockopt(&ours, sockopt::PassCred, &true)?;
    Ok((ours, theirs))
}

/// Never blocks: a peer that has let a socket's whole buffer fill up is not listening.
pub fn send(to: impl AsFd, message: &impl Serialize, descriptors: &[RawFd]) -> io::Result<()> {
    let bytes = serde_json::to_vec(message)?;
    let rights = [ControlMessage::ScmRights(descriptors)];
    let control = if descriptors.is_empty() { &[][..] } else { &rights };
    let flags = MsgFlags::MSG_DONTWAIT | MsgFlags::MSG_NOSIGNAL;
    socket::sendmsg::<()>(to.as_fd().as_raw_fd(), &[IoSlice::new(&bytes)], control, flags, None)?;
    Ok(())
}

/// Never blocks. A closed socket is an error like any other, since an empty packet is no JSON.
pub fn receive<T: DeserializeOwned>(from: impl AsFd) -> io::Result<Packet<T>> {
    let mut bytes = [0; MAX_PACKET_BYTES];
    let mut control = nix::cmsg_space!(UnixCredentials, [RawFd; START_DESCRIPTORS]);
    let mut buffers = [IoSliceMut::new(&mut bytes)];
    let flags = MsgFlags::MSG_DONTWAIT | MsgFlags::MSG_CMSG_CLOEXEC;
    let received = socket::recvmsg::<()>(from.as_fd().as_raw_fd(), &mut buffers, Some(&mut control), flags)?;
    let (mut descriptors, mut sender) = (Vec::new(), None);
    for attachment in received.cmsgs()? {
        match attachment {
            ControlMessageOwned::ScmRights(numbers) => {
                // SAFETY: the kernel has just made these descriptors for us, and nothing else knows of them.
                descriptors.extend(numbers.into_iter().map(|number| unsafe { OwnedFd::from_raw_fd(number) }));
            }
            ControlMessageOwned::ScmCredentials(credentials) => sender = u32::try_from(credentials.pid()).ok(),
            _ => {}
        }
    }
    let length = received.bytes;
    Ok(Packet { message: serde_json::from_slice(&bytes[..length])?, descriptors, sender })
}
