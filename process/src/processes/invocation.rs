//! A program with all that it is started with.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, iter};

use nix::unistd::{AccessFlags, access};

use super::environment::{DEFAULT_PATH, Environment};
use crate::keeper::protocol::Spec;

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

    /// The command as one would type it.
    pub fn command_line(&self) -> String {
        shell_words::join(iter::once(&self.program).chain(&self.args).map(|word| word.to_string_lossy()))
    }

    pub fn into_spec(mut self) -> Spec {
        // The inherited value names the caller's folder, and programs that trust it would resolve paths there.
        self.env.set("PWD", &self.cwd);
        Spec { program: self.program, args: self.args, env: self.env.into_pairs(), cwd: self.cwd.into() }
    }
}

/// Where the programs that Diorama itself needs are looked for: our own `PATH`, then the usual places.
pub(crate) fn search_path() -> OsString {
    let mut path = env::var_os("PATH").unwrap_or_default();
    path.push(if path.is_empty() { "" } else { ":" });
    path.push(DEFAULT_PATH);
    path
}

/// Finds a program that Diorama itself needs.
pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    find_in(&search_path(), name.as_ref())
}

fn find_in(path: &OsStr, name: &OsStr) -> Option<PathBuf> {
    let runs = |file: &Path| file.is_absolute() && file.is_file() && access(file, AccessFlags::X_OK).is_ok();
    env::split_paths(path).map(|folder| folder.join(name)).find(|file| runs(file))
}
