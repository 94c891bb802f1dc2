//! Programs of our own that run beside a display's apps without being one.

use std::io;
use std::path::PathBuf;

use diorama_error::{Code, OrFail, Result};
use tokio::net::unix::pipe;

use super::program::{Program, StopOnDrop, Streams, dev_null};
use super::{Launch, Processes};
use crate::keeper::protocol::ProgramKind;

/// A hidden program. It is not listed, keeps no app running, and is stopped when this is dropped.
pub struct Helper {
    pub input: pipe::Sender,
    pub output: pipe::Receiver,
    _stop: StopOnDrop,
}

impl Processes {
    /// Starts a hidden program as an app would be started, in the display's sandbox if it has one.
    pub async fn start_helper(&self, launch: Launch) -> Result<Helper> {
        let pipes = || {
            let ((input, stdin), (stdout, output)) = (pipe::pipe()?, pipe::pipe()?);
            io::Result::Ok((
                input,
                output,
                Streams([stdin.into_blocking_fd()?, stdout.into_blocking_fd()?, dev_null()?]),
            ))
        };
        let (input, output, streams) = pipes().or_fail(Code::Limit, "Cannot make pipes for a helper")?;
        let spec = self.invocation(launch)?.into_spec();
        let program = Program::start(self.launcher(ProgramKind::App)?, ProgramKind::App, &spec, streams).await?;
        Ok(Helper { input, output, _stop: StopOnDrop(Some(program.ipc)) })
    }

    /// Writes a file that the display's programs can read, and returns its path. It is removed with the display.
    pub fn provide(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.folders.provided.join(name);
        if !path.exists() {
            let write = || {
                let file = tempfile::NamedTempFile::new_in(&self.folders.provided)?;
                std::fs::write(&file, content)?;
                io::Result::Ok(file.persist(&path)?)
            };
            write().or_fail(Code::Limit, format_args!("Cannot write {}", path.display()))?;
        }
        Ok(path)
    }
}
