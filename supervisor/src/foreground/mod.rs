//! The one display of `run`, `xvfb` or `record`, which lasts as long as this process.

mod recording;

use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use diorama_compositor::X11Server;
use diorama_display::Event;
use diorama_error::{Code, Result};
use diorama_process::{AppId, Processes};

use crate::call::Supervisor;
use crate::caller::Caller;
use crate::displays::OpenDisplay;
use crate::properties::{Capability, Object};
use crate::report::Report;

pub struct Foreground(Arc<OpenDisplay>);

impl Supervisor {
    /// Opens this supervisor's one display, for a command in this process's own terminal.
    pub async fn open_foreground(&self, caller: &Caller, arguments: Object) -> Result<Foreground> {
        self.open_only(&Caller { foreground: true, ..caller.clone() }, arguments).await
    }

    /// Opens this supervisor's one display. The arguments are those of `display_open`.
    pub async fn open_only(&self, caller: &Caller, arguments: Object) -> Result<Foreground> {
        self.call(caller, self.catalog().providing(Capability::OpenDisplay).name, arguments).await?;
        self.displays().find(None).map(Foreground)
    }
}

impl Foreground {
    pub fn processes(&self) -> &Processes {
        &self.0.processes
    }

    pub fn x11(&self) -> Option<X11Server> {
        self.0.compositor.x11()
    }

    /// Returns when somebody closes the display. Fails if the display does, or loses its X server for good.
    pub async fn wait_until_closed(&self) -> Result<()> {
        let mut events = self.0.subscribe(&[Event::Apps, Event::Fault]);
        loop {
            let health = self.0.request_within(Duration::MAX, self.0.compositor.x11_ready()).await;
            if self.0.closed().is_cancelled() {
                return Ok(());
            }
            health?;
            let _ = self.0.while_open(events.next()).await;
        }
    }

    pub async fn launch(&self, command: &[OsString], streams: [OwnedFd; 3]) -> Result<AppId> {
        let (program, args) = command.split_first().ok_or_else(|| Code::InvalidArgument.because("Name a command."))?;
        Ok(self.0.processes.launch_in_foreground(program.clone(), args.to_vec(), streams).await?.id)
    }

    pub async fn report(&self, supervisor: &Supervisor, title: &str) -> Report {
        Report::of(title, supervisor, std::slice::from_ref(&self.0)).await
    }

    /// Waits for the command's own process, and not for what it leaves behind. Fails if the X server does not start.
    pub async fn exit_code(&self, app: AppId) -> Result<u8> {
        let mut exit = pin!(self.0.processes.exit_code(app));
        let code = tokio::select! {
            biased;
            started = self.0.compositor.x11_ready() => match started {
                Err(failure @ diorama_compositor::Error::Start(_)) => return Err(failure.into()),
                _ => exit.await,
            },
            code = &mut exit => {
                // It may have failed for want of the X server, which is then the error to report.
                if code != Some(0) && let Err(failure @ diorama_compositor::Error::Start(_)) = self.0.compositor.x11_ready().await {
                    return Err(failure.into());
                }
                code
            }
        };
        let code = code.and_then(|code| code.try_into().ok());
        match (self.0.processes.failure(), code) {
            (Some(reason), _) => Err(Code::Internal.because(reason)),
            (None, code) => {
                code.ok_or_else(|| Code::Internal.because("The process that watched the command was killed."))
            }
        }
    }
}
