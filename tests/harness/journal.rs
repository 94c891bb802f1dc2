//! The file in which a test's app notes what it receives, one line at a time.

use std::cell::Cell;
use std::path::PathBuf;

use super::eventually;

pub struct Journal {
    file: PathBuf,
    notes_read: Cell<usize>,
}

impl Journal {
    pub fn new(file: PathBuf) -> Self {
        Self { file, notes_read: Cell::new(0) }
    }

    /// Waits for a note that `is_last`, and gives all notes since the previous call, up to that one.
    #[track_caller]
    pub fn until(&self, what: &str, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let notes = eventually(&format!("the note {what:?}"), || {
            let text = std::fs::read_to_string(&self.file).ok()?;
            let fresh: Vec<String> = text.lines().skip(self.notes_read.get()).map(String::from).collect();
            fresh.iter().position(|note| is_last(note)).map(|end| fresh[..=end].to_vec())
        });
        self.notes_read.set(self.notes_read.get() + notes.len());
        notes
    }
}
