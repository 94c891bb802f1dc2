//! The supervisor's side of the keeper protocol: starting a program, and receiving its reports.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use diorama_error::{Code, Error, OrFail, Result};
use nix::errno::Errno;
use nix::sys::memfd::{MFdFlags, memfd_create};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::time::timeout;

use crate::keeper::protocol::{self, Packet, ProgramKind, ReaperRequest, Report, Request, Spec};

/// How long a launcher may take to start a program, its own start on a busy machine included.
pub(super) const START_TIMEOUT: Duration = Duration::from_secs(45);

/// Our end of a socket to a launcher or a reaper.
#[derive(Clone)]
pub(super) struct IpcSocket(Arc<AsyncFd<OwnedFd>>);

impl IpcSocket {
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = protocol::pair()?;
        // SAFETY: an `OwnedFd` stays open, under one number, for as long as it lives.
        let ours = unsafe { AsyncFd::register_with_interest(ours, Interest::READABLE) }?;
        Ok((Self(Arc::new(ours)), theirs))
    }

    /// Ignores failure, since the peer may have gone.
    pub fn send(&self, message: &impl Serialize) {
        let _ = protocol::send(self.0.get_ref(), message, &[]);
    }

    /// `None` once the peer has gone, or if its message is invalid.
    pub async fn receive<T: DeserializeOwned>(&self) -> Option<Packet<T>> {
        self.0.async_io(Interest::READABLE, |socket| protocol::receive(socket)).await.ok()
    }
}

/// A program's standard input, output and error.
pub(super) struct Streams(pub [OwnedFd; 3]);

impl Streams {
    /// No input, and both outputs into one pipe.
    pub fn captured() -> Result<(Self, tokio::net::unix::pipe::Receiver)> {
        let make = || {
            let (writer, reader) = tokio::net::unix::pipe::pipe()?;
            let writer = writer.into_blocking_fd()?;
            io::Result::Ok((Self([dev_null()?, writer.try_clone()?, writer]), reader))
        };
        make().or_fail(Code::Limit, "Cannot make a pipe for a program's output")
    }
}

/// A file in memory, positioned at the start of `content`.
pub(super) fn memory_file(name: &CStr, content: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create(name, MFdFlags::MFD_CLOEXEC)?);
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

pub(super) fn dev_null() -> io::Result<OwnedFd> {
    Ok(File::options().read(true).write(true).open("/dev/null")?.into())
}

#[derive(Clone)]
pub(super) struct Program {
    pub pid: u32,
    /// The pid of the reaper, which is an ancestor of all the program's processes and of no others.
    pub reaper: u32,
    pub ipc: IpcSocket,
}

impl Program {
    pub async fn start(launcher: &IpcSocket, kind: ProgramKind, spec: &Spec, streams: Streams) -> Result<Self> {
        let ipc = send_start(launcher, kind, spec, streams)
            .or_fail(Code::LaunchFailed, "Cannot reach the display's keeper")?;
        // After a cancellation or a timeout, a program that starts late would be untracked.
        let mut unclaimed = StopOnDrop(Some(ipc.clone()));
        let late =
            |_| Code::Unresponsive.because("The display's keeper does not answer. Close the display and open another.");
        let program = timeout(START_TIMEOUT, Self::await_start(ipc, spec)).await.map_err(late)?;
        unclaimed.0 = None;
        program
    }

    async fn await_start(ipc: IpcSocket, spec: &Spec) -> Result<Self> {
        let mut pid = None;
        loop {
            match (ipc.receive().await.map(|packet| (packet.message, packet.sender)), pid) {
                (Some((Report::Forked, sender)), None) => pid = sender,
                (Some((Report::Started, Some(reaper))), Some(pid)) => return Ok(Self { pid, reaper, ipc }),
                (Some((Report::Failed(errno), _)), _) => return Err(not_started(spec, Errno::from_raw(errno))),
                (Some((Report::NoFolder(errno), _)), _) => {
                    let (folder, cause) = (Path::new(&spec.cwd).display(), Errno::from_raw(errno).desc());
                    return Err(Code::LaunchFailed.because(format!("Cannot use {folder} as `cwd`: {cause}.")));
                }
                _ => {
                    let reason = "The display's keeper has ended, or the system allows no more processes.";
                    return Err(Code::LaunchFailed.because(reason));
                }
            }
        }
    }
}

pub(super) struct StopOnDrop(pub Option<IpcSocket>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        if let Some(ipc) = &self.0 {
            ipc.send(&ReaperRequest::Stop);
        }
    }
}

fn send_start(
    launcher: &IpcSocket,
    kind: ProgramKind,
    spec: &Spec,
    Streams(streams): Streams,
) -> io::Result<IpcSocket> {
    let file = memory_file(c"spec", &serde_json::to_vec(spec)?)?;
    let (ipc, socket) = IpcSocket::new()?;
    let mut descriptors = vec![socket.as_raw_fd(), file.as_raw_fd()];
    descriptors.extend(streams.iter().map(AsRawFd::as_raw_fd));
    protocol::send(launcher.0.get_ref(), &Request::Start(kind), &descriptors)?;
    Ok(ipc)
}

fn not_started(spec: &Spec, errno: Errno) -> Error {
    let program = spec.program.to_string_lossy();
    let advice = match errno {
        Errno::ENOENT if Path::new(&spec.cwd).join(&spec.program).is_file() => match program.contains('/') {
            true => " The file is there, so the interpreter or loader that it names is missing.".to_owned(),
            false => format!(" To run the file in the working folder, write ./{program}."),
        },
        Errno::ENOENT if program.contains(' ') => {
            " `app` is the program alone: put its arguments in `args`.".to_owned()
        }
        Errno::ENOENT => " Install it, or give its full path.".to_owned(),
        Errno::EACCES => {
            " It has to be a program that may be executed (chmod +x). A JAR or a document goes in `args`.".to_owned()
        }
        _ => String::new(),
    };
    let cause = if errno == Errno::ENOENT { "no such program" } else { errno.desc() };
    Code::LaunchFailed.because(format!("Cannot start `{program}`: {cause}.{advice}")).with("errno", errno as i32)
}
