//! Inspects a server's descendant processes, and the files that they leave behind.

use std::fs;
use std::path::PathBuf;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use super::{Server, eventually};

#[derive(Clone, Debug)]
pub struct Process {
    pub pid: u32,
    pub name: String,
    pub parent: u32,
    pub is_stopped: bool,
    started: String,
}

impl Process {
    /// `None` for one that has ended, reaped or not.
    pub fn find(pid: u32) -> Option<Self> {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let (name, fields) = stat.split_once(" (")?.1.rsplit_once(") ")?;
        let fields: Vec<_> = fields.split(' ').collect();
        (fields[0] != "Z").then(|| Self {
            pid,
            name: name.into(),
            parent: fields[1].parse().unwrap(),
            is_stopped: fields[0] == "T",
            started: fields[19].into(),
        })
    }

    /// The running process of an app or a window in a reply.
    #[track_caller]
    pub fn of(owner: &Value) -> Self {
        let pid = owner["pid"].as_u64().and_then(|pid| pid.try_into().ok());
        pid.and_then(Self::find).unwrap_or_else(|| panic!("{owner} has no process"))
    }

    pub fn below(pid: u32) -> Vec<Self> {
        let pids =
            fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let all: Vec<_> = pids.filter_map(Self::find).collect();
        let (mut found, mut parents) = (Vec::new(), vec![pid]);
        while let Some(parent) = parents.pop() {
            for child in all.iter().filter(|process| process.parent == parent) {
                parents.push(child.pid);
                found.push(child.clone());
            }
        }
        found
    }

    pub fn is_running(&self) -> bool {
        Self::find(self.pid).is_some_and(|now| now.started == self.started)
    }

    /// Ended, and not left as a zombie either.
    pub fn is_reaped(&self) -> bool {
        !PathBuf::from(format!("/proc/{}", self.pid)).exists()
    }

    pub fn has_argument(&self, argument: &str) -> bool {
        let line = fs::read_to_string(format!("/proc/{}/cmdline", self.pid)).unwrap_or_default();
        line.split('\0').any(|word| word == argument)
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.pid.cast_signed()), signal).unwrap();
    }
}

/// The processes and files of a server that has one display.
#[derive(Debug)]
pub struct Footprint {
    processes: Vec<Process>,
    files: Vec<PathBuf>,
    /// Another test may take the X display's number as soon as it is free, so the lock is known by its owner.
    x11: Option<(PathBuf, String)>,
}

impl Footprint {
    /// `display` is the reply of `display_open`.
    pub fn of(server: &Server, display: &Value) -> Self {
        let path = |value: &Value| PathBuf::from(value.as_str().unwrap());
        let files = vec![path(&display["home"]).parent().unwrap().to_owned(), path(&display["env"]["XDG_RUNTIME_DIR"])];
        let lock = display["env"]["DISPLAY"].as_str().map(|name| PathBuf::from(format!("/tmp/.X{}-lock", &name[1..])));
        let x11 = lock.map(|lock| (lock.clone(), fs::read_to_string(lock).unwrap()));
        assert!(files.iter().all(|file| file.exists()));
        Self { processes: Process::below(server.pid()), files, x11 }
    }

    #[track_caller]
    pub fn named(&self, name: &str) -> &Process {
        self.processes.iter().find(|process| process.name == name).unwrap_or_else(|| panic!("no {name} in {self:?}"))
    }

    #[track_caller]
    pub fn await_gone(&self) {
        for process in &self.processes {
            eventually(&format!("the end of {process:?}"), || (!process.is_running()).then_some(()));
        }
        for file in &self.files {
            eventually(&format!("the removal of {file:?}"), || (!file.exists()).then_some(()));
        }
        if let Some((lock, owner)) = &self.x11 {
            eventually("the removal of the X lock", || {
                (fs::read_to_string(lock).ok().as_ref() != Some(owner)).then_some(())
            });
        }
    }
}

impl Server {
    /// Runs a shell script as an app, which must succeed, and returns its output.
    #[track_caller]
    pub fn shell(&self, display: &Value, script: &str) -> String {
        let app =
            self.call("launch", json!({"id": display["id"], "app": "sh", "args": ["-ec", script], "wait_for": "exit"}));
        let listed = self.call("apps", json!({"id": display["id"], "app": app["app"]["id"], "tail": 1000}));
        assert_eq!(listed["apps"][0]["exit_code"], 0, "{listed}");
        listed["apps"][0]["output"].as_str().unwrap().to_owned()
    }
}
