//! The Xwayland process.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use diorama_geometry::Size;
use nix::fcntl::{FcntlArg, FdFlag, OFlag, fcntl};
use nix::sys::prctl;
use nix::sys::signal::{SigSet, Signal, killpg};
use nix::sys::socket::{setsockopt, sockopt};
use nix::unistd::Pid;

use super::number::DisplayNumber;
use crate::{Scale, X11Access, XwaylandConfig};

/// How much of the end of Xwayland's output is kept, to explain a crash.
const KEPT_OUTPUT_BYTES: usize = 600;
/// Xwayland dies when it finds its socket full. The kernel grants as much of this as `net.core.wmem_max` allows.
const WAYLAND_SOCKET_BYTES: usize = 4 << 20;

/// Dropping it ends the process, even a stopped one.
pub struct Process {
    child: Child,
    pub output: PipeReader,
    last_output: Vec<u8>,
}

/// Our ends of Xwayland's two private connections.
pub struct Connections {
    pub wayland: UnixStream,
    pub wm: UnixStream,
}

impl Process {
    pub fn spawn(
        config: &XwaylandConfig,
        number: &DisplayNumber,
        screen: Size,
        scale: Scale,
    ) -> io::Result<(Self, Connections)> {
        let (program, arguments) = config.command.split_first().ok_or(io::ErrorKind::NotFound)?;
        let (wayland, child_wayland) = UnixStream::pair()?;
        setsockopt(&child_wayland, sockopt::SndBuf, &WAYLAND_SOCKET_BYTES)?;
        let (wm, child_wm) = UnixStream::pair()?;
        let (output, child_output) = io::pipe()?;
        fcntl(&output, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        let connections = [child_wayland.as_raw_fd(), child_wm.as_raw_fd()];
        let [wayland_fd, wm_fd] = connections.map(|fd| fd.to_string());
        let listeners = number.listeners.iter().map(AsRawFd::as_raw_fd);
        let inherited: Vec<_> = listeners.clone().chain(connections).collect();

        let mut command = Command::new(program);
        command.args(arguments).arg(format!(":{}", number.number));
        command.args((!config.mode.is_rootful()).then_some("-rootless")).args(["-shm", "-noreset", "-wm", &wm_fd]);
        // Given a socket, Xwayland opens none of its own.
        command.args(listeners.flat_map(|fd| ["-listenfd".to_owned(), fd.to_string()]));
        match config.options.access {
            X11Access::Cookie => command.arg("-auth").arg(&config.auth_file),
            // With no cookies, Xwayland admits its own user alone: `xhost` shows SI:localuser.
            X11Access::ThisUser => &mut command,
            X11Access::SocketOwner | X11Access::Anyone => command.arg("-ac"),
        };
        command.arg("-dpi").arg(scale.dpi().to_string()).args(&config.options.arguments);
        if !config.opengl {
            command.args(["-extension", "GLX"]);
        }
        if config.mode.is_rootful() {
            // From 23.1 on, the physical size of its output follows from this alone. An earlier Xwayland would refuse the
            // flag, but `-I` ends the check of the arguments, and a later one still looks through them all.
            command.args(["-I", "-geometry", &format!("{}x{}", screen.width, screen.height)]);
        }
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("WAYLAND_SOCKET", wayland_fd).env("XDG_RUNTIME_DIR", &config.folder);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(child_output).process_group(0);
        let prepare = move || {
            for &fd in &inherited {
                // SAFETY: the parent keeps these open until `spawn` returns, so the child has them too.
                fcntl(unsafe { BorrowedFd::borrow_raw(fd) }, FcntlArg::F_SETFD(FdFlag::empty()))?;
            }
            // `diorama xvfb` blocks SIGTERM, and a child would inherit that.
            SigSet::empty().thread_set_mask()?;
            // This fires when the display's thread ends, however it ends.
            Ok(prctl::set_pdeathsig(Signal::SIGKILL)?)
        };
        // SAFETY: `prepare` only makes system calls, and neither allocates nor takes a lock.
        let child = unsafe { command.pre_exec(prepare) }.spawn()?;
        Ok((Self { child, output, last_output: Vec::new() }, Connections { wayland, wm }))
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn read_output(&mut self) {
        // This ends with `WouldBlock`, having read what there is.
        let _ = self.output.read_to_end(&mut self.last_output);
        self.last_output.drain(..self.last_output.len().saturating_sub(KEPT_OUTPUT_BYTES));
    }

    /// Kills the process if it still runs, and returns its exit status and last output.
    pub fn exit_report(mut self) -> String {
        self.kill();
        self.read_output();
        let status = self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let output = String::from_utf8_lossy(&self.last_output);
        let words: Vec<&str> = output.split_whitespace().collect();
        if words.is_empty() { status } else { format!("{status}; it said: {}", words.join(" ")) }
    }

    /// The whole group is killed, since the command may be a wrapper with Xwayland beneath it.
    fn kill(&mut self) {
        if let (Ok(None), Ok(group)) = (self.child.try_wait(), i32::try_from(self.child.id())) {
            let _ = killpg(Pid::from_raw(group), Signal::SIGKILL);
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
