//! Writes the shell scripts that a display provides to its apps and its bus.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// A path as one word of a shell script, or of a service's command.
pub(super) fn quoted(path: &Path) -> String {
    shell_words::quote(&path.to_string_lossy()).into_owned()
}

pub(super) fn write_script(path: &Path, script: &str) -> io::Result<()> {
    let mut file = File::options().write(true).create_new(true).mode(0o755).open(path)?;
    file.write_all(format!("#!/bin/sh\n{script}\n").as_bytes())
}
