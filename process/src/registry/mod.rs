//! Wine's registry as data: its text format, the paths that testers write, and what differs between two moments.

mod changes;
mod keys;
mod lookup;
mod noise;
mod path;
mod root;
mod scope;
mod syntax;
mod value;

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

pub use changes::{Changes, KeyChange, ValueChange};
pub use lookup::{Found, Lookup};
pub use path::RegistryPath;
pub use value::Value;

use root::ROOTS;

/// For a whole registry. A new one has 3 MB.
const MAX_BYTES: u64 = 128 << 20;
const FILE_HEADER: &[u8] = b"WINE REGISTRY Version 2";
/// What `reader.c` prints before the keys of each root, with its index, and after everything.
const ROOT_LINE: &str = ";; root ";
const END_LINE: &str = "\n;; end\n";

/// A registry, or a part of one, at one moment. It is kept as text, since most of it is never looked at.
#[derive(Clone)]
pub struct Snapshot(Arc<[u8]>);

impl Snapshot {
    /// What Wine has saved. `open` opens a file of the prefix by its name.
    pub(crate) fn of_saved(open: impl Fn(&str) -> io::Result<File>) -> io::Result<Self> {
        let mut text = Vec::new();
        for (index, root) in ROOTS.iter().enumerate() {
            let file = match open(root.file) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && root.is_optional => continue,
                opened => opened?,
            };
            text.extend(format!("\n{ROOT_LINE}{index}\n").bytes());
            let start = text.len();
            (&file).take(FILE_HEADER.len() as u64).read_to_end(&mut text)?;
            if text[start..] != *FILE_HEADER {
                return Err(io::Error::other(format!("{} is not in Wine's format", root.file)));
            }
            append(&mut text, &file)?;
        }
        Ok(Self(text.into()))
    }

    /// What `reader.c` has printed. `None` if it did not get to the end.
    pub(crate) fn of_output(output: &File) -> io::Result<Option<Self>> {
        let mut text = Vec::new();
        append(&mut text, output)?;
        Ok(text.ends_with(END_LINE.as_bytes()).then(|| Self(text.into())))
    }
}

/// Whether a file of this name shows that its folder is a prefix.
pub(crate) fn is_main_file(name: &std::ffi::OsStr) -> bool {
    name == ROOTS[0].file
}

fn append(text: &mut Vec<u8>, file: &File) -> io::Result<()> {
    file.take((MAX_BYTES + 1).saturating_sub(text.len() as u64)).read_to_end(text)?;
    if text.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
