//! A display for one command, which runs in this process's own terminal.

use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::sync::Arc;

use diorama_error::{Code, Result};
use diorama_process::{AppId, Processes};

use crate::call::Supervisor;
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::properties::{Capability, Object};
use crate::report::Report;

pub struct Foreground(Arc<OpenDisplay>);

impl Supervisor {
    /// Opens this supervisor's one display. The arguments are those of `display_open`.
    pub async fn open_foreground(&self, caller: &Caller, arguments: Object) -> Result<Foreground> {
        let open = self.catalog().providing(Capability::OpenDisplay).name;
        self.call(&Caller { foreground: true, ..caller.clone() }, open, arguments).await?;
        self.displays().find(None).map(Foreground)
    }
}

impl Foreground {
    pub fn processes(&self) -> &Processes {
        &self.0.processes
    }

    pub async fn launch(&self, command: &[OsString], streams: [OwnedFd; 3]) -> Result<AppId> {
        let (program, args) = command.split_first().ok_or_else(|| Code::InvalidArgument.because("Name a command."))?;
        Ok(self.0.processes.launch_in_foreground(program.clone(), args.to_vec(), streams).await?.id)
    }

    pub async fn report(&self, supervisor: &Supervisor, title: &str) -> Report {
        Report::of(title, supervisor, std::slice::from_ref(&self.0)).await
    }

    /// Waits for the command's own process, and not for what it leaves behind.
    pub async fn exit_code(&self, app: AppId) -> Result<u8> {
        let code = self.0.processes.exit_code(app).await.and_then(|code| code.try_into().ok());
        match (self.0.processes.failure(), code) {
            (Some(reason), _) => Err(Code::Internal.because(reason)),
            (None, code) => {
                code.ok_or_else(|| Code::Internal.because("The process that watched the command was killed."))
            }
        }
    }
}
