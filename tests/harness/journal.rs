//! The file in which a test's app logs the events that it receives, one on each line.

use std::cell::Cell;
use std::path::PathBuf;

use super::eventually;

pub struct Journal {
    file: PathBuf,
    lines_read: Cell<usize>,
}

impl Journal {
    pub fn new(file: PathBuf) -> Self {
        Self { file, lines_read: Cell::new(0) }
    }

    /// Waits for an event that `is_last`, and returns all events since the previous call, up to that one.
    #[track_caller]
    pub fn until(&self, what: &str, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let events = eventually(&format!("the event {what:?}"), || {
            let text = std::fs::read_to_string(&self.file).ok()?;
            let fresh: Vec<String> = text.lines().skip(self.lines_read.get()).map(String::from).collect();
            fresh.iter().position(|event| is_last(event)).map(|end| fresh[..=end].to_vec())
        });
        self.lines_read.set(self.lines_read.get() + events.len());
        events
    }
}
