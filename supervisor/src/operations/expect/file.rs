//! Expecting a file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_error::{Code, OrFail, Result, shorten};
use diorama_process::home::Home;
use diorama_process::{FileWatch, off_thread};

use crate::call::{Call, HostPath};

const MAX_SEARCHED_BYTES: u64 = 64 << 20;
const QUOTED_CHARACTERS: usize = 300;

enum Location {
    /// In the display's home, where apps can create symlinks, so none is followed.
    Home(Arc<Home>, PathBuf),
    Host(PathBuf),
}

enum Entry {
    Missing,
    File(File),
    /// A folder, a socket or a pipe.
    Other,
}

/// How the file differs from what is expected, if it does. It also registers the file with `watch`.
pub(super) async fn mismatch(
    call: &Call,
    file: &HostPath,
    contains: Option<String>,
    watch: Option<&FileWatch>,
) -> Result<Option<String>> {
    let place = Location::of(call, file)?;
    match (watch, &place) {
        (Some(watch), Location::Home(home, part)) => watch.watch_path(&home.path().join(part)),
        (Some(watch), Location::Host(path)) => watch.watch_path(path),
        (None, _) => {}
    }
    off_thread(move || match (place.open()?, contains) {
        (Entry::Missing, _) => Ok(Some("there is no such file".to_owned())),
        (_, None) => Ok(None),
        (Entry::Other, Some(_)) => Ok(Some("it is not an ordinary file".to_owned())),
        (Entry::File(file), Some(wanted)) => search(file, &wanted),
    })
    .await?
}

fn search(file: File, wanted: &str) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    file.take(MAX_SEARCHED_BYTES + 1).read_to_end(&mut bytes).or_fail(Code::InvalidArgument, "Cannot read `file`")?;
    if bytes.len() as u64 > MAX_SEARCHED_BYTES {
        return Err(Code::Limit.because(format!("`contains` searches at most {} MiB.", MAX_SEARCHED_BYTES >> 20)));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let is_there = text.contains(wanted) || text.replace("\r\n", "\n").contains(wanted);
    Ok((!is_there).then(|| format!("it holds {:?}", shorten(&text, QUOTED_CHARACTERS))))
}

impl Location {
    fn of(call: &Call, file: &HostPath) -> Result<Self> {
        let Ok(home) = call.display()?.processes.private_home() else { return file.for_reading(call).map(Self::Host) };
        let path = match file.in_home() {
            Some(path) => path.to_owned(),
            None => file.for_reading(call)?,
        };
        if path.is_absolute() && !path.starts_with(home.path()) {
            return Ok(Self::Host(path));
        }
        home.relative(&path).map(|part| Self::Home(home, part))
    }

    fn open(&self) -> Result<Entry> {
        match self {
            Self::Home(home, part) if home.is_folder(part) => Ok(Entry::Other),
            Self::Home(home, part) => match home.open(part) {
                Err(error) if error.code == Code::NotFound => Ok(Entry::Missing),
                opened => opened.map(Entry::File),
            },
            Self::Host(path) => open_on_host(path),
        }
    }
}

/// Checks the file's type first, since opening a pipe would block.
fn open_on_host(path: &Path) -> Result<Entry> {
    let entry = match path.metadata() {
        Ok(metadata) if metadata.is_file() => File::open(path).map(Entry::File),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Entry::Missing),
        other => other.map(|_| Entry::Other),
    };
    entry.or_fail(Code::InvalidArgument, format_args!("Cannot read {}", path.display()))
}
