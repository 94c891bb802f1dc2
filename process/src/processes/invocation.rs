//! A program with its arguments, environment and working folder.

use std::ffi::OsString;
use std::iter;
use std::path::PathBuf;

use super::environment::Environment;
use crate::executable::is_binary_data;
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
        let advice = "If it did not start, launch the program that opens it, as in `java -jar FILE` or `wine FILE`.";
        is_binary_data(&self.program_file()?)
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
