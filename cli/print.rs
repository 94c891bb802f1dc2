//! Writing to the standard streams.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;

use diorama_supervisor::{Code, Error, OrFail, Result};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

/// Blocks on a full stream that another process has made non-blocking, as Node does to the pipes that it shares.
pub struct Blocking<W>(pub W);

impl<W: Write + AsFd> Blocking<W> {
    fn retry<T>(&mut self, mut attempt: impl FnMut(&mut W) -> io::Result<T>) -> io::Result<T> {
        loop {
            match attempt(&mut self.0) {
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => {
                    // If the stream has failed, the next attempt says how.
                    let _ = poll(&mut [PollFd::new(self.0.as_fd(), PollFlags::POLLOUT)], PollTimeout::NONE);
                }
                outcome => return outcome,
            }
        }
    }
}

impl<W: Write + AsFd> Write for Blocking<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.retry(W::flush)
    }
}

/// Prints a command's result. A closed pipe, as after `head`, is not an error.
pub fn try_out(text: impl Display) -> Result<()> {
    let mut output = Blocking(io::stdout().lock());
    match write!(output, "{text}").and_then(|()| output.flush()) {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.or_fail(Code::Failed, "Cannot write to standard output"),
    }
}

/// Prints progress, and ignores write errors.
pub fn out(text: impl Display) {
    let _ = try_out(text);
}

pub fn report_error(error: &Error) {
    err(&format!("diorama: {} [{}]", error.message, error.code.name()));
}

pub fn err(line: &str) {
    let _ = writeln!(Blocking(io::stderr().lock()), "{}", sanitize(line));
}

/// Escapes control characters, so that an app's title or output cannot send escape sequences to the terminal.
pub fn sanitize(text: &str) -> String {
    let escaped =
        |c: char| if c.is_control() && !"\n\t".contains(c) { c.escape_default().collect() } else { String::from(c) };
    text.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use std::os::unix::net::UnixStream;

    use super::*;

    #[test]
    fn a_full_stream_that_does_not_block_gets_everything() {
        let (mut writer, reader) = UnixStream::pair().unwrap();
        writer.set_nonblocking(true).unwrap();
        let filled: usize = std::iter::from_fn(|| writer.write(&[b'x'; 4096]).ok()).sum();
        let writing = std::thread::spawn(move || Blocking(writer).write_all(&vec![b'x'; 4 << 20]));
        assert_eq!(io::read_to_string(reader).unwrap().len(), filled + (4 << 20));
        writing.join().unwrap().unwrap();
    }
}
