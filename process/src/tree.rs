//! The tree of processes, as `/proc` shows it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use nix::sys::signal::{self, Signal};
use nix::unistd::Pid;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;

/// Wine starts these for a whole prefix, below whichever app comes first. They belong to no app.
const WINE_SERVICES: [&str; 7] =
    ["conhost.exe", "plugplay.exe", "rpcss.exe", "services.exe", "svchost.exe", "tabtip.exe", "winedevice.exe"];
/// These are services only with this argument.
const WINE_SERVICE_MODES: [(&str, &str); 2] = [("explorer.exe", "/desktop"), ("msiexec.exe", "/V")];

#[derive(Clone, Debug)]
pub struct Process {
    pub pid: u32,
    pub parent: u32,
    /// The kernel's short name.
    pub name: String,
}

impl Process {
    pub fn find(pid: u32) -> Option<Self> {
        Self::parse(&String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/stat")).ok()?))
    }

    fn parse(stat: &str) -> Option<Self> {
        let (pid, rest) = stat.split_once(" (")?;
        let (name, rest) = rest.rsplit_once(") ")?;
        Some(Self { pid: pid.parse().ok()?, parent: rest.split(' ').nth(1)?.parse().ok()?, name: name.to_owned() })
    }

    /// A process that has gone meanwhile is no error.
    pub fn signal(&self, signal: Signal) {
        if let Some(pid) = local_pid(self.pid) {
            let _ = signal::kill(pid, signal);
        }
    }

    /// Sends SIGTERM, and SIGCONT in case it is stopped.
    pub fn terminate(&self) {
        self.signal(Signal::SIGTERM);
        self.signal(Signal::SIGCONT);
    }

    /// Waits for its end. `None` at once if that cannot be watched for.
    pub async fn exited(&self) -> Option<()> {
        self.pidfd()?.readable().await.ok().map(drop)
    }

    /// A descriptor that becomes readable when it ends.
    pub(crate) fn pidfd(&self) -> Option<AsyncFd<OwnedFd>> {
        // SAFETY: the call takes only integers. What it gives is a new descriptor, which stays open as an `OwnedFd`.
        unsafe {
            let opened = nix::libc::syscall(nix::libc::SYS_pidfd_open, local_pid(self.pid)?.as_raw(), 0);
            let pidfd = OwnedFd::from_raw_fd(opened.try_into().ok().filter(|number| *number >= 0)?);
            AsyncFd::register_with_interest(pidfd, Interest::READABLE).ok()
        }
    }

    /// Whether Wine has started it for an unhandled exception.
    pub fn is_wine_crash_debugger(&self) -> bool {
        self.name.starts_with("winedbg") && self.has_argument("--auto")
    }

    pub(crate) fn is_wineserver(&self) -> bool {
        self.name.starts_with("wineserver")
    }

    pub fn is_wine_service(&self) -> bool {
        let in_service_mode = |&(name, mode): &(&str, &str)| self.name == name && self.has_argument(mode);
        self.is_wineserver()
            || WINE_SERVICES.contains(&self.name.as_str())
            || WINE_SERVICE_MODES.iter().any(in_service_mode)
    }

    /// Whether this is Wine's loader, which has yet to take the name of the program that it loads.
    pub(crate) fn is_wine_loader(&self) -> bool {
        matches!(self.name.as_str(), "wine" | "wine64" | "wine-preloader" | "wine64-preloade")
    }

    /// The file whose code it has at this address. The path is empty for code that is from no file.
    pub(crate) fn code_at(&self, address: u64) -> Option<PathBuf> {
        let maps = fs::read(format!("/proc/{}/maps", self.pid)).ok()?;
        String::from_utf8_lossy(&maps).lines().find_map(|line| {
            let mut fields = line.splitn(6, ' ');
            let (start, end) = fields.next()?.split_once('-')?;
            let range = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
            let is_there = range.contains(&address) && fields.next()?.contains('x');
            is_there.then(|| fields.nth(3).unwrap_or_default().trim_start().into())
        })
    }

    pub fn has_argument(&self, wanted: &str) -> bool {
        let line = fs::read(format!("/proc/{}/cmdline", self.pid)).unwrap_or_default();
        line.split(|&byte| byte == 0 || byte == b' ').any(|argument| argument == wanted.as_bytes())
    }
}

pub fn all() -> impl Iterator<Item = Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Process::find(entry.file_name().to_str()?.parse().ok()?))
}

/// The process, its parent, and so on upwards.
pub fn lineage(pid: u32) -> impl Iterator<Item = Process> {
    std::iter::successors(Process::find(pid), |process| Process::find(process.parent))
}

/// Every process below this one, parents first. One that has ended counts until it is reaped.
pub(crate) fn descendants() -> Vec<Process> {
    below(own_pid().as_slice())
}

/// Every process below one of `roots`, parents first.
pub fn below(roots: &[u32]) -> Vec<Process> {
    // A kernel that is built without CONFIG_PROC_CHILDREN lists no children, and then every process has to be read.
    let everything = (!Path::new("/proc/thread-self/children").exists()).then(|| all().collect::<Vec<_>>());
    let children_of = |parent: u32| match &everything {
        Some(everything) => everything.iter().filter(|process| process.parent == parent).cloned().collect(),
        None => children(parent),
    };
    let mut found: Vec<_> = roots.iter().flat_map(|&root| children_of(root)).collect();
    let mut next = 0;
    while let Some(process) = found.get(next) {
        found.extend(children_of(process.pid));
        next += 1;
    }
    found
}

fn children(parent: u32) -> Vec<Process> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let pids: String = threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    pids.split_whitespace().filter_map(|pid| Process::find(pid.parse().ok()?)).collect()
}

/// The variables that a process was started with. `None` for one of another user.
pub fn environment(pid: u32) -> Option<BTreeMap<OsString, OsString>> {
    let block = fs::read(format!("/proc/{pid}/environ")).ok()?;
    let pair = |entry: &[u8]| {
        let mut parts = entry.splitn(2, |&byte| byte == b'=').map(|part| OsStr::from_bytes(part).to_owned());
        parts.next().zip(parts.next())
    };
    Some(block.split(|&byte| byte == 0).filter_map(pair).collect())
}

/// Our pid in the namespace of `/proc`.
fn own_pid() -> Option<u32> {
    fs::read_link("/proc/self").ok()?.to_str()?.parse().ok()
}

/// The pid by which we can signal a process. It is not `/proc`'s when that belongs to an outer pid namespace, as it
/// does under `unshare --pid --fork`.
pub(crate) fn local_pid(pid: u32) -> Option<Pid> {
    let own = own_pid()?;
    let local = match own == std::process::id() {
        true => pid,
        false => *pids_by_namespace(pid)?.get(pids_by_namespace(own)?.len().checked_sub(1)?)?,
    };
    Some(Pid::from_raw(local.try_into().ok()?))
}

pub fn pids_by_namespace(pid: u32) -> Option<Vec<u32>> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let pids = status.lines().find_map(|line| line.strip_prefix("NSpid:"))?;
    pids.split_whitespace().map(|pid| pid.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_forge_the_fields_after_it() {
        let process = Process::parse("7 (a) S 1 (b) S 42 7 7 0").unwrap();
        assert_eq!((process.pid, process.parent, process.name.as_str()), (7, 42, "a) S 1 (b"));
    }
}
