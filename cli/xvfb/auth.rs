//! `-auth`: admitting the cookies of the caller's Xauthority file, which is never changed.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use diorama_supervisor::Foreground;
use diorama_supervisor::processes::FileWatch;

const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";
const MAX_FILE_BYTES: u64 = 1 << 20;

/// The file's entries that hold a cookie. A missing file has none, as for Xvfb.
pub fn entries(path: &Path) -> io::Result<Vec<Vec<u8>>> {
    let mut bytes = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        file => drop(file?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?),
    }
    let (mut entries, mut rest) = (Vec::new(), bytes.as_slice());
    while let Some((kind, later)) = first_entry(rest) {
        if kind == COOKIE_KIND {
            entries.push(rest[..rest.len() - later.len()].to_vec());
        }
        rest = later;
    }
    Ok(entries)
}

/// An entry is a family and four counted fields: host, display, kind and secret. Returns its kind, and what follows it.
fn first_entry(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    fn field(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        rest.split_at_checked(u16::from_be_bytes(*length).into())
    }
    let (_host, rest) = field(bytes.get(2..)?)?;
    let (_display, rest) = field(rest)?;
    let (kind, rest) = field(rest)?;
    Some((kind, field(rest)?.1))
}

/// Admits cookies that are added to the file later, as Xvfb does. It never returns.
pub async fn follow(path: Option<&Path>, display: &Foreground) {
    let Some((path, watch)) = path.and_then(|path| Some((std::path::absolute(path).ok()?, FileWatch::new()?))) else {
        return std::future::pending().await;
    };
    loop {
        watch.watch_path(&path);
        if let Err(error) = add_new(&path, &display.processes().auth_file()) {
            tracing::warn!(%error, "the cookies of -auth could not be copied");
        }
        watch.changed().await;
    }
}

fn add_new(callers: &Path, own: &Path) -> io::Result<()> {
    let known = entries(own)?;
    let new: Vec<u8> = entries(callers)?.into_iter().filter(|entry| !known.contains(entry)).flatten().collect();
    if new.is_empty() {
        return Ok(());
    }
    let mut file = File::options().append(true).open(own)?;
    let before = file.metadata()?.modified()?;
    file.write_all(&new)?;
    // The X server reads its file again only when that has become newer, in whole seconds.
    file.set_modified(file.metadata()?.modified()?.max(before) + Duration::from_secs(1))
}
