//! Paths as they are written on Windows, for the files of a Wine prefix.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use diorama_error::{Code, Result};
use diorama_process::home::{DRIVE_C, has_drive, split_drive};
use regex::RegexSet;

use crate::call::Call;

/// Forms that name a file on Windows or in a shell and are not understood here, each with its advice.
const NOT_UNDERSTOOD: [(&str, &str); 5] = [
    (
        r"%[A-Za-z][\w()]{2,}%|^\$",
        r"Variables are not expanded. Write the folder out, with * for the user, as in C:\users\*\AppData.",
    ),
    (r"\p{Cc}", "It has a control character. In YAML, put a Windows path in single quotes."),
    (r"(?i)drive_c/(.*/)?[^/.]{1,6}~\d(\.\w{1,3})?(/|$)", "Short names are not understood. Write the long one."),
    (r"\\", r"Backslashes separate folders only on Wine's drive. Start the path with C:\."),
    (r"^(~[^/$]+/|\w+:/|[A-Za-z]:)", "Start it with ~/ for the display's home, or with C: for Wine's drive."),
];

/// Where `C:\…` is in the display's prefix, from `~` if that lies in its home. Any other path stays as it is.
pub(super) fn locate(call: &Call, path: &Path) -> Result<PathBuf> {
    let Some((drive, rest)) = path.to_str().and_then(split_drive) else { return Ok(path.to_owned()) };
    if !drive.eq_ignore_ascii_case("c") {
        let advice = "Of Wine's drives only C: is understood. Write the path as it is on Linux.";
        return Err(Code::InvalidArgument.because(format!("Cannot tell where {} is. {advice}", path.display())));
    }
    let prefix = call.display()?.processes.wine_prefix()?;
    let folder = prefix.in_home.map_or(prefix.path, |(_, part)| Path::new("~").join(part));
    Ok(as_windows_reads(&folder.join(format!("{DRIVE_C}/{rest}"))))
}

/// From `drive_c` on, a backslash separates names, dots and spaces at a name's end do not count, and `*.*` is any name.
pub(super) fn as_windows_reads(path: &Path) -> PathBuf {
    let mut read = PathBuf::new();
    for part in path {
        let starts_drive = |text: &&str| text.split('\\').next().is_some_and(|it| it.eq_ignore_ascii_case(DRIVE_C));
        let Some(text) = part.to_str().filter(|text| has_drive(&read) || starts_drive(text)) else {
            read.push(part);
            continue;
        };
        let names = text.split('\\').map(|name| match name {
            ".." => name,
            "*.*" => "*",
            _ => name.trim_end_matches(['.', ' ']),
        });
        read.extend(names.filter(|name| !name.is_empty()).map(OsString::from));
    }
    read
}

/// Why finding nothing at a path would not show what its writer meant, if there is a reason.
pub(super) fn doubt(path: &Path) -> Option<&'static str> {
    static FORMS: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(NOT_UNDERSTOOD.map(|(form, _)| form)).unwrap_or_default());
    let on_drive = path.to_str().and_then(split_drive).map(|(_, rest)| PathBuf::from(format!("{DRIVE_C}/{rest}")));
    let form =
        FORMS.matches(&as_windows_reads(on_drive.as_deref().unwrap_or(path)).to_string_lossy()).into_iter().next()?;
    NOT_UNDERSTOOD.get(form).map(|(_, advice)| *advice)
}
