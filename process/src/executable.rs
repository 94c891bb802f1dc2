//! Reads the header of a program's file: its kind, and a few fields of a Windows executable's.

use std::fs::File;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;

/// Offsets from the start of the file.
const HEADER_POINTER: u64 = 0x3c;
const DOS_STUB: u64 = 0x40;
/// Offsets from the PE header. That of the .NET directory holds for 32-bit files.
const MACHINE: u64 = 4;
const SECTION_COUNT: u64 = 6;
const OPTIONAL_HEADER_SIZE: u64 = 20;
const OPTIONAL_HEADER: u64 = 24;
const DOTNET_DIRECTORY: u64 = 232;
/// Offsets in a section's entry.
const SECTION_SIZE: u64 = 16;
const SECTION_START: u64 = 20;
const SECTION_FLAGS: u64 = 36;
const SECTION_ENTRY_BYTES: u64 = 40;

const I386: u64 = 0x14c;
const DISCARDABLE: u64 = 0x0200_0000;
/// What Wine's own programs and libraries have in the place of the DOS stub.
const WINE_SIGNATURES: [&[u8; 16]; 2] = [b"Wine builtin DLL", b"Wine placeholder"];

pub(crate) fn is_wine_builtin(file: &File) -> bool {
    bytes(file, DOS_STUB).is_some_and(|mark| WINE_SIGNATURES.contains(&&mark))
}

/// Whether the file is binary, and neither a Linux program nor a script.
pub(crate) fn is_binary_data(path: &Path) -> bool {
    let start = open_without_waiting(path).and_then(|file| bytes::<64>(&file, 0));
    start.is_some_and(|start| start.contains(&0) && !start.starts_with(b"\x7fELF") && !start.starts_with(b"#!"))
}

pub(super) struct Executable {
    file: File,
    header: u64,
}

impl Executable {
    /// `None` for any other kind of file.
    pub fn open(path: &Path) -> Option<Self> {
        let file = open_without_waiting(path)?;
        let header = u32::from_le_bytes(bytes(&file, HEADER_POINTER)?).into();
        (bytes(&file, 0)? == *b"MZ" && bytes(&file, header)? == *b"PE\0\0").then_some(Self { file, header })
    }

    /// A .NET program's header says 32-bit even when it runs as either, so it does not count.
    pub fn needs_32_bit(&self) -> bool {
        self.short(self.header + MACHINE) == Some(I386) && self.long(self.header + DOTNET_DIRECTORY) == Some(0)
    }

    /// For one of Wine's own files, where the debugging information and symbols at its end begin.
    pub fn length_without_debug_info(&self) -> Option<u64> {
        let table = self.header + OPTIONAL_HEADER + self.short(self.header + OPTIONAL_HEADER_SIZE)?;
        let count =
            self.short(self.header + SECTION_COUNT).filter(|&count| count > 0 && is_wine_builtin(&self.file))?;
        let mut length = table + count * SECTION_ENTRY_BYTES;
        for entry in (0..count).map(|index| table + index * SECTION_ENTRY_BYTES) {
            // A name such as `.debug_info` is too long for its field, which then holds a slash and a number.
            let is_debugging =
                bytes(&self.file, entry)? == *b"/" && self.long(entry + SECTION_FLAGS)? & DISCARDABLE != 0;
            if !is_debugging {
                length = length.max(self.long(entry + SECTION_START)? + self.long(entry + SECTION_SIZE)?);
            }
        }
        Some(length)
    }

    fn short(&self, offset: u64) -> Option<u64> {
        bytes(&self.file, offset).map(|bytes| u16::from_le_bytes(bytes).into())
    }

    fn long(&self, offset: u64) -> Option<u64> {
        bytes(&self.file, offset).map(|bytes| u32::from_le_bytes(bytes).into())
    }
}

/// An app can put a pipe in a file's place, and opening that would wait for a writer.
fn open_without_waiting(path: &Path) -> Option<File> {
    File::options().read(true).custom_flags(nix::libc::O_NONBLOCK).open(path).ok()
}

fn bytes<const COUNT: usize>(file: &File, offset: u64) -> Option<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
}
