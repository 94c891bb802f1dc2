//! xvfb-run's `-f`: the display's cookie in an Xauthority file of the caller's.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

/// Our entry in the caller's file, which is taken out again on drop. The other entries stay as they are.
pub struct CookieEntry {
    file: PathBuf,
    entry: Vec<u8>,
}

impl CookieEntry {
    pub fn add(own_file: &Path, file: PathBuf) -> io::Result<Self> {
        let entry = std::fs::read(own_file)?;
        // Clients take the first entry that fits, and an older one may have our display's number.
        edit(&file, |entries| drop(entries.splice(..0, entry.iter().copied())))?;
        Ok(Self { file, entry })
    }
}

impl Drop for CookieEntry {
    fn drop(&mut self) {
        let length = self.entry.len().max(1);
        let _ = edit(&self.file, |entries| {
            if let Some(start) = entries.windows(length).position(|bytes| bytes == self.entry) {
                entries.drain(start..start + length);
            }
        });
    }
}

/// Under a lock, since parallel jobs often name the same file.
fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is no ordinary file"));
    }
    file.lock()?;
    let mut entries = Vec::new();
    file.read_to_end(&mut entries)?;
    change(&mut entries);
    file.rewind()?;
    file.write_all(&entries)?;
    file.set_len(entries.len() as u64)
}
