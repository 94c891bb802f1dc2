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
const CHUNK_BYTES: usize = 4096;
const CHUNK_FILES: usize = 28;

pub struct Relay {
    pub outer: UnixStream,
    inner: UnixStream,
    /// Events that do not fit into the client's socket yet.
    backlog: VecDeque<Chunk>,
    replacement: Option<OwnedFd>,
}

pub struct Chunk {
    pub bytes: Vec<u8>,
    pub files: Vec<OwnedFd>,
}

impl Relay {
    /// `outer` leads to the client, and `inner` to wayland-server.
    pub fn new(outer: UnixStream, inner: UnixStream) -> Self {
        Self { outer, inner, backlog: VecDeque::new(), replacement: None }
    }

    /// The client gets this in place of the next file that an event carries.
    pub fn replace_next_file(&mut self, replacement: Option<OwnedFd>) {
        self.replacement = replacement;
    }

    pub fn backlog(&self) -> impl Iterator<Item = &Chunk> {
        self.backlog.iter()
    }

    /// Forwards one chunk of requests, after `inspect` has seen it. Fails with `WouldBlock` if there is none.
    pub fn pass_requests(&self, inspect: impl FnOnce(&Chunk)) -> io::Result<()> {
        let mut chunk = Chunk::receive(&self.outer)?;
        inspect(&chunk);
        // wayland-server drains its socket in every iteration, so a full socket is a real error here.
        chunk.send(&self.inner).map_err(io::Error::other)
    }

    pub fn pass_events(&mut self) {
        while let Ok(mut chunk) = Chunk::receive(&self.inner) {
            if let Some(file) = chunk.files.first_mut()
                && let Some(replacement) = self.replacement.take()
            {
                *file = replacement;
            }
            self.backlog.push_back(chunk);
        }
        while let Some(chunk) = self.backlog.front_mut() {
            match chunk.send(&self.outer) {
                Ok(()) => drop(self.backlog.pop_front()),
                // The client has left, but its last requests may still wait to be read.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.backlog.clear(),
                Err(_) => return,
            }
        }
    }
}

impl Chunk {
    fn receive(socket: &UnixStream) -> io::Result<Self> {
        let (mut bytes, mut space) = ([0; CHUNK_BYTES], [MaybeUninit::uninit(); cmsg_space!(ScmRights(CHUNK_FILES))]);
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
        Ok(Self { bytes: bytes[..length].to_vec(), files: files.flatten().take(CHUNK_FILES).collect() })
    }

    /// On failure, the chunk keeps the part that has not been sent.
    fn send(&mut self, socket: &UnixStream) -> io::Result<()> {
        while !self.bytes.is_empty() {
            let sent = {
                let files: Vec<_> = self.files.iter().map(AsFd::as_fd).collect();
                let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(CHUNK_FILES))];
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
