//! Passes bytes and files between a client's socket and the one that wayland-server reads.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use smithay::reexports::rustix::cmsg_space;
use smithay::reexports::rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};

/// The most that Wayland libraries read at a time.
const PARCEL_BYTES: usize = 4096;
const PARCEL_FILES: usize = 28;

pub struct Relay {
    pub outer: UnixStream,
    inner: UnixStream,
    /// Events for which the client's socket has no room.
    backlog: VecDeque<Parcel>,
}

pub struct Parcel {
    pub bytes: Vec<u8>,
    pub files: Vec<OwnedFd>,
}

impl Relay {
    /// `outer` leads to the client, and `inner` to wayland-server.
    pub fn new(outer: UnixStream, inner: UnixStream) -> Self {
        Self { outer, inner, backlog: VecDeque::new() }
    }

    pub fn backlog(&self) -> impl Iterator<Item = &Parcel> {
        self.backlog.iter()
    }

    /// Passes on one parcel of requests, after `inspect` has seen it. Fails with `WouldBlock` if there is none.
    pub fn pass_requests(&self, inspect: impl FnOnce(&Parcel)) -> io::Result<()> {
        let mut parcel = Parcel::receive(&self.outer)?;
        inspect(&parcel);
        // wayland-server empties its socket in every turn, so this one is never merely full.
        parcel.send(&self.inner).map_err(io::Error::other)
    }

    pub fn pass_events(&mut self) {
        self.backlog.extend(std::iter::from_fn(|| Parcel::receive(&self.inner).ok()));
        while let Some(parcel) = self.backlog.front_mut() {
            match parcel.send(&self.outer) {
                Ok(()) => drop(self.backlog.pop_front()),
                // The client has left, but its last requests may still wait to be read.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.backlog.clear(),
                Err(_) => return,
            }
        }
    }
}

impl Parcel {
    fn receive(socket: &UnixStream) -> io::Result<Self> {
        let (mut bytes, mut space) = ([0; PARCEL_BYTES], [MaybeUninit::uninit(); cmsg_space!(ScmRights(PARCEL_FILES))]);
        let mut extras = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
        let length = recvmsg(socket, &mut [IoSliceMut::new(&mut bytes)], &mut extras, flags)?.bytes;
        if length == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let files = extras.drain().filter_map(|extra| match extra {
            RecvAncillaryMessage::ScmRights(files) => Some(files),
            _ => None,
        });
        Ok(Self { bytes: bytes[..length].to_vec(), files: files.flatten().take(PARCEL_FILES).collect() })
    }

    /// If it fails, what is left of the parcel is what has not been sent.
    fn send(&mut self, socket: &UnixStream) -> io::Result<()> {
        while !self.bytes.is_empty() {
            let sent = {
                let files: Vec<_> = self.files.iter().map(AsFd::as_fd).collect();
                let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(PARCEL_FILES))];
                let mut extras = SendAncillaryBuffer::new(&mut space);
                if !files.is_empty() {
                    extras.push(SendAncillaryMessage::ScmRights(&files));
                }
                sendmsg(socket, &[IoSlice::new(&self.bytes)], &mut extras, SendFlags::DONTWAIT | SendFlags::NOSIGNAL)?
            };
            self.bytes.drain(..sent);
            self.files.clear();
        }
        Ok(())
    }
}
