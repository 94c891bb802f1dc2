//! Standard input and output, read and written on the runtime's own threads.
//!
//! tokio's versions hand every read, write and flush to another thread, so they serve only for files and terminals.
//! `O_NONBLOCK` is never set on what was inherited, since other processes may share that flag.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::FileTypeExt;
use std::path::PathBuf;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use nix::fcntl::{FcntlArg, fcntl};
use nix::sys::socket::{MsgFlags, recv, send};
use tokio::io::unix::AsyncFd;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::unix::pipe::OpenOptions;

/// Room for a usual screenshot, which is then written at once.
const OUTPUT_PIPE_BYTES: i32 = 256 << 10;

type Input = Box<dyn AsyncRead + Send + Unpin>;
type Output = Box<dyn AsyncWrite + Send + Unpin>;

pub fn input() -> Input {
    direct_input(io::stdin().as_fd()).unwrap_or_else(|| Box::new(tokio::io::stdin()))
}

pub fn output() -> Output {
    direct_output(io::stdout().as_fd()).unwrap_or_else(|| Box::new(tokio::io::stdout()))
}

fn direct_input(stream: BorrowedFd) -> Option<Input> {
    match pipe_path(stream) {
        Some(path) => Some(Box::new(OpenOptions::new().open_receiver(path).ok()?)),
        None => Some(Box::new(Socket::new(stream)?)),
    }
}

fn direct_output(stream: BorrowedFd) -> Option<Output> {
    let Some(path) = pipe_path(stream) else { return Some(Box::new(Socket::new(stream)?)) };
    if fcntl(stream, FcntlArg::F_GETPIPE_SZ).is_ok_and(|bytes| bytes < OUTPUT_PIPE_BYTES) {
        // The user's quota may forbid it, which costs only time.
        let _ = fcntl(stream, FcntlArg::F_SETPIPE_SZ(OUTPUT_PIPE_BYTES));
    }
    Some(Box::new(OpenOptions::new().open_sender(path).ok()?))
}

/// Where a pipe can be opened again, with flags of its own. A named one is left out: if its writer has gone by now,
/// epoll would never report its end.
fn pipe_path(stream: BorrowedFd) -> Option<PathBuf> {
    let path = PathBuf::from(format!("/proc/self/fd/{}", stream.as_raw_fd()));
    fs::read_link(&path).ok()?.to_str()?.starts_with("pipe:").then_some(path)
}

/// Node.js gives its children sockets. One cannot be opened again, but each call can be told not to block.
struct Socket(AsyncFd<File>);

impl Socket {
    fn new(stream: BorrowedFd) -> Option<Self> {
        let file = File::from(stream.try_clone_to_owned().ok()?);
        if !file.metadata().ok()?.file_type().is_socket() {
            return None;
        }
        // SAFETY: a `File` stays open, under one number, for as long as it lives.
        unsafe { AsyncFd::register(file) }.ok().map(Self)
    }
}

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        loop {
            let mut readable = ready!(self.0.poll_read_ready(context))?;
            let space = buffer.initialize_unfilled();
            if let Ok(length) = readable.try_io(|it| Ok(recv(it.as_raw_fd(), space, MsgFlags::MSG_DONTWAIT)?)) {
                return Poll::Ready(length.map(|length| buffer.advance(length)));
            }
        }
    }
}

impl AsyncWrite for Socket {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        loop {
            let mut writable = ready!(self.0.poll_write_ready(context))?;
            if let Ok(length) = writable.try_io(|it| Ok(send(it.as_raw_fd(), bytes, MsgFlags::MSG_DONTWAIT)?)) {
                return Poll::Ready(length);
            }
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;

    use nix::fcntl::OFlag;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    fn channels() -> [(OwnedFd, OwnedFd); 2] {
        let (pipe, sockets) = (io::pipe().unwrap(), UnixStream::pair().unwrap());
        [(pipe.0.into(), pipe.1.into()), (sockets.0.into(), sockets.1.into())]
    }

    /// The runtime has one thread, so a call that blocked would hang this.
    #[tokio::test]
    async fn more_than_a_buffer_passes_and_the_inherited_flags_stay() {
        let sent: Vec<u8> = (0..=250).cycle().take(3 << 20).collect();
        for (reader, writer) in channels() {
            let (mut input, mut output) =
                (direct_input(reader.as_fd()).unwrap(), direct_output(writer.as_fd()).unwrap());
            for inherited in [&reader, &writer] {
                assert_eq!(fcntl(inherited, FcntlArg::F_GETFL).unwrap() & OFlag::O_NONBLOCK.bits(), 0);
            }
            let writing = async {
                output.write_all(&sent).await.unwrap();
                drop((output, writer));
            };
            let mut received = Vec::new();
            tokio::join!(input.read_to_end(&mut received), writing).0.unwrap();
            assert!(received == sent);
        }
    }

    #[tokio::test]
    async fn a_client_that_has_gone_before_the_start_is_noticed() {
        for (reader, writer) in channels() {
            nix::unistd::write(writer, b"last").unwrap();
            let mut received = String::new();
            direct_input(reader.as_fd()).unwrap().read_to_string(&mut received).await.unwrap();
            assert_eq!(received, "last");
        }
        for (reader, writer) in channels() {
            drop(reader);
            let error = direct_output(writer.as_fd()).unwrap().write_all(b"late").await.unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::BrokenPipe);
        }
    }

    #[tokio::test]
    async fn files_and_devices_are_left_to_tokio() {
        for path in ["/dev/null", "/proc/self/exe"] {
            let file = File::open(path).unwrap();
            assert!(direct_input(file.as_fd()).is_none() && direct_output(file.as_fd()).is_none(), "{path}");
        }
    }
}
