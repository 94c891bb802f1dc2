//! Running a client's own `mcp add` or `mcp remove`.

use std::fmt;
use std::io::{ErrorKind, Write};
use std::process::{self, Stdio};

use diorama_supervisor::{Code, OrFail, Result};

pub struct Command {
    program: &'static str,
    args: Vec<String>,
}

impl Command {
    pub fn new(program: &'static str, args: &[&str]) -> Self {
        Self { program, args: args.iter().map(|&arg| arg.to_owned()).collect() }
    }

    /// Runs it, with its output going to the user.
    pub fn run(&self) -> Result<()> {
        let mut child = match process::Command::new(self.program).args(&self.args).stdin(Stdio::piped()).spawn() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                let advice = format!("`{}` is not on PATH. Where it is, run: {self}", self.program);
                return Err(Code::Unavailable.because(advice));
            }
            spawned => spawned.or_fail(Code::LaunchFailed, format_args!("Cannot run `{self}`"))?,
        };
        // Hermes 0.19 asks one question, and aborts at the end of input. An empty line takes its default answer.
        // The other clients read nothing, and may have exited already.
        if let Some(mut input) = child.stdin.take() {
            input.write_all(b"\n").ok();
        }
        let status = child.wait().or_fail(Code::Internal, format_args!("Cannot wait for `{self}`"))?;
        if status.success() { Ok(()) } else { Err(Code::Failed.because(format!("`{self}` failed ({status})."))) }
    }
}

/// Quoted for a shell.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.program, shell_words::join(&self.args))
    }
}
