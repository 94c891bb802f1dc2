//! Whether a process is busy, as the kernel sees it.

use std::fs;

/// Fields of `/proc/PID/stat`, counted from the one after the name.
const STATE_FIELD: usize = 0;
const FLAGS_FIELD: usize = 6;
const PF_EXITING: u32 = 4;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Activity {
    /// Every thread sleeps. Two equal counts of context switches mean that none has woken in between.
    Asleep {
        context_switches: u64,
    },
    Busy,
    /// By a signal or a debugger.
    Stopped,
}

/// A process that has exited counts as asleep.
pub fn activity(pid: u32) -> Activity {
    let mut context_switches = 0;
    for status in of_each_thread(pid, "status") {
        let field = |name| status.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim();
        match field("State:").chars().next() {
            Some('R' | 'D') => return Activity::Busy,
            Some('T' | 't') => return Activity::Stopped,
            _ => context_switches += field("voluntary_ctxt_switches:").parse().unwrap_or(0),
        }
    }
    Activity::Asleep { context_switches }
}

/// How often a process has gone to sleep. The counts stand still while one handler sleeps or computes.
#[derive(Clone, Copy)]
pub struct Sleeps {
    main_thread: u64,
    all_threads: u64,
}

impl Sleeps {
    pub fn of(pid: u32) -> Self {
        let all_threads = of_each_thread(pid, "status").filter_map(|status| sleeps_in(&status)).sum();
        Self { main_thread: sleeps_in(&of_main_thread(pid, "status")).unwrap_or(0), all_threads }
    }

    /// Whether the process has woken since, or is gone. Another thread than the main one may be reading its events, as
    /// in Java, but then the main one neither computes nor waits for a timer or a child.
    pub fn has_woken(self, pid: u32) -> bool {
        let (now, waits_in) = (Self::of(pid), of_main_thread(pid, "wchan"));
        let is_in_handler = waits_for_timer_or_child(&waits_in) || of_main_thread(pid, "status").contains("State:\tR");
        now.main_thread != self.main_thread
            || now.all_threads != self.all_threads && !is_in_handler
            || now.all_threads == 0
    }
}

/// How often the threads whose names start so have gone to sleep. `None` if there is no such thread.
pub fn sleeps_of_thread(pid: u32, name: &str) -> Option<u64> {
    let is_named = |status: &String| status.strip_prefix("Name:\t").is_some_and(|rest| rest.starts_with(name));
    of_each_thread(pid, "status")
        .filter(is_named)
        .filter_map(|status| sleeps_in(&status))
        .reduce(|sum, count| sum + count)
}

fn sleeps_in(status: &str) -> Option<u64> {
    status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")?.trim().parse().ok())
}

/// What a process's main thread does.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum MainThread {
    Running,
    Stopped,
    /// It waits for a time or for a child, so no event can wake it.
    Sleeping,
    /// It waits for something else, as an event loop does. So does a process that has exited.
    Waiting,
}

impl MainThread {
    pub fn of(pid: u32) -> Self {
        match stat_field(pid, STATE_FIELD).as_deref() {
            Some("R" | "D") => Self::Running,
            Some("T" | "t") => Self::Stopped,
            _ if waits_for_timer_or_child(&of_main_thread(pid, "wchan")) => Self::Sleeping,
            _ => Self::Waiting,
        }
    }
}

/// How often a process's main thread has gone to sleep, if it now waits as an event loop does.
pub fn event_waits(pid: u32) -> Option<u64> {
    let is_waiting = MainThread::of(pid) == MainThread::Waiting;
    is_waiting.then(|| sleeps_in(&of_main_thread(pid, "status")).unwrap_or(0))
}

/// Whether a process has begun to exit, or is gone. Its sockets close before its parent learns of that.
pub fn is_exiting(pid: u32) -> bool {
    stat_field(pid, FLAGS_FIELD).and_then(|flags| flags.parse::<u32>().ok()).is_none_or(|flags| flags & PF_EXITING != 0)
}

fn waits_for_timer_or_child(waits_in: &str) -> bool {
    ["nanosleep", "do_wait"].iter().any(|function| waits_in.contains(function))
}

fn stat_field(pid: u32, index: usize) -> Option<String> {
    of_main_thread(pid, "stat").rsplit_once(") ")?.1.split(' ').nth(index).map(str::to_owned)
}

fn of_main_thread(pid: u32, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default()).into()
}

/// Whether any thread of a process or its descendants is running, or waits for a core or the disk.
///
/// Java's first thread only waits for the others, and a browser draws its pages in child processes.
pub fn is_process_busy(pid: u32) -> bool {
    let any_child = |children: String| children.split_whitespace().flat_map(str::parse).any(is_process_busy);
    activity(pid) == Activity::Busy || of_each_thread(pid, "children").any(any_child)
}

fn of_each_thread(pid: u32, file: &str) -> impl Iterator<Item = String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads
        .flat_map(move |thread| fs::read(thread.path().join(file)))
        .map(|bytes| String::from_utf8_lossy(&bytes).into())
}
