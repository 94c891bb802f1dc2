//! `-displayfd`: telling the caller the display's number, once clients can connect.

use std::fs::File;
use std::io::Write;
use std::os::fd::{FromRawFd, RawFd};

use diorama_supervisor::{Code, Foreground, OrFail, Result};
use nix::libc;
use nix::unistd::{dup2_stderr, dup2_stdout};

pub struct DisplayFd {
    file: File,
    number: RawFd,
}

impl DisplayFd {
    /// Call it before any child is started, which would inherit the descriptor and keep its reader waiting.
    pub fn take(number: RawFd) -> Result<Self> {
        // SAFETY: these calls take only integers. Every descriptor that this process opens is closed on exec, so one
        // that is not was inherited and has no owner. The copy is new, and ours alone.
        let file = unsafe {
            let copy = if libc::fcntl(number, libc::F_GETFD) == 0 {
                libc::fcntl(number, libc::F_DUPFD_CLOEXEC, 0)
            } else {
                -1
            };
            if copy < 0 {
                return Err(Code::InvalidArgument.because(format!("`-displayfd {number}`: that file is not open.")));
            }
            if number > libc::STDERR_FILENO {
                libc::close(number);
            }
            File::from_raw_fd(copy)
        };
        Ok(Self { file, number })
    }

    /// Writes the number. A standard stream stays open.
    pub fn write(mut self, display: &Foreground) -> Result<()> {
        let line = display.x11().map(|x11| format!("{}\n", x11.number)).unwrap_or_default();
        self.file.write_all(line.as_bytes()).or_fail(Code::Failed, "Cannot write to -displayfd")
    }

    /// Writes the number and closes even a standard stream, as Xvfb does for a caller that reads to the end.
    pub fn announce(self, display: &Foreground) -> Result<()> {
        let number = self.number;
        self.write(display)?;
        let _ = match (number, File::options().write(true).open("/dev/null")) {
            (libc::STDOUT_FILENO, Ok(null)) => dup2_stdout(null),
            (libc::STDERR_FILENO, Ok(null)) => dup2_stderr(null),
            _ => Ok(()),
        };
        Ok(())
    }
}
