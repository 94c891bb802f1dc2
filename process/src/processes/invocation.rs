//! A program with its arguments, environment and working folder.

use std::ffi::OsString;
use std::fs::File;
use std::iter;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;

use super::environment::Environment;
use crate::keeper::protocol::Spec;
use crate::search_path::find_in;

pub(super) struct Invocation {
    pub program: OsString,
    pub args: Vec<OsString>,
    pub env: Environment,
    pub cwd: PathBuf,
}

impl Invocation {
    /// The file that would run, if there is one.
    pub fn program_file(&self) -> Option<PathBuf> {
        if self.program.as_encoded_bytes().contains(&b'/') {
            return Some(self.cwd.join(&self.program)).filter(|file| file.is_file());
        }
        find_in(self.env.get("PATH")?, &self.program)
    }

    /// A hint for when the app fails: that its file holds binary data. Unless the kernel has a handler for that format,
    /// libc has then given it to `sh`, whose errors only quote its bytes.
    pub fn data_file_hint(&self) -> Option<String> {
        let file = File::options().read(true).custom_flags(nix::libc::O_NONBLOCK).open(self.program_file()?).ok()?;
        let mut start = [0; 64];
        file.read_exact_at(&mut start, 0).ok()?;
        let is_program = start.starts_with(b"\x7fELF") || start.starts_with(b"#!");
        let advice = "If it did not start, launch the program that opens it, as in `java -jar FILE` or `wine FILE`.";
        (start.contains(&0) && !is_program)
            .then(|| format!("diorama: {} is no Linux program or script. {advice}\n", self.program.display()))
    }

    /// The command as one would type it.
    pub fn command_line(&self) -> String {
        shell_words::join(iter::once(&self.program).chain(&self.args).map(|word| word.to_string_lossy()))
    }

    pub fn into_spec(mut self) -> Spec {
        // The inherited value names the caller's folder, and programs that trust it would resolve paths there.
        self.env.set("PWD", &self.cwd);
        Spec {
            program: self.program,
            args: self.args,
            env: self.env.into_pairs(),
            cwd: self.cwd.into(),
            ..Spec::default()
        }
    }
}
