//! `doctor`'s live checks: real programs on real displays, through the operations that users call.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use diorama_error::{Code, Error, OrFail, Result};
use diorama_process::packages;
use nix::unistd::{Uid, User};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout_at};

use crate::arguments::millis;
use crate::call::{Call, Operation, Supervisor};
use crate::caller::Caller;
use crate::doctor::{Check, WINDOW_ROLE};
use crate::operations::{DisplayOpen, Launch, Type, Wait, WaitForWindow};
use crate::properties::Object;

const TEXT: &str = "Diorama reads 42 words";
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);
/// The time after the deadline in which an operation that has timed out can still say what was on screen.
const DIAGNOSTICS_GRACE_PERIOD: Duration = Duration::from_secs(2);

/// Types into an X11 window of our own program and reads the text back by OCR. Then connects to that display's bus.
pub(super) async fn linux_app(call: &Call) -> Vec<Check> {
    const NAME: &str = "display";
    let trial = Trial::new(call);
    let steps = async {
        trial.call::<DisplayOpen>(json!({"shell": "x11"})).await?;
        // Apps are started by a process of our own program, in which this path leads to that program.
        trial.call::<Launch>(json!({"app": "/proc/self/exe", "args": [WINDOW_ROLE], "wait_for": "window"})).await?;
        trial.call::<Type>(json!({"text": TEXT})).await?;
        trial.call::<Wait>(json!({"text": TEXT})).await?;
        trial.session_bus().await
    };
    let checks = match trial.run("Typing into a window and reading it back", steps).await {
        Ok(bus) => vec![Check::passed(NAME, "A window opened, and the text typed into it was read back"), bus],
        Err(error) => vec![failed(
            NAME,
            "A window could not be opened, typed into and read",
            &error,
            "Repair or reinstall what the message names. `DIORAMA_LOG=debug diorama doctor` shows more.",
        )],
    };
    trial.supervisor.shut_down().await;
    checks
}

/// Starts Wine's Notepad in a throwaway home, as a user's first display would.
pub(super) async fn windows_program(call: &Call, wine: &Path) -> Check {
    const NAME: &str = "windows program";
    let trial = Trial::new(call);
    let steps = async {
        trial.call::<DisplayOpen>(json!({})).await?;
        trial.call::<Launch>(json!({"app": wine.to_string_lossy(), "args": ["notepad"], "wait_for": "window"})).await?;
        // The first window may be Wine's own, about a new prefix or a crash.
        trial.call::<WaitForWindow>(json!({"pattern": r"^notepad\.exe$"})).await
    };
    let check = match trial.run("Starting Notepad under Wine", steps).await {
        Ok(_) => Check::passed(NAME, "Wine's Notepad showed its window"),
        Err(error) => {
            let fix = format!(
                "`diorama run --home temp -- {} notepad` shows all of Wine's output. If Wine's files are damaged or \
                 missing, remove its packages and install them again. {} Linux apps work meanwhile.",
                shell_words::quote(&wine.to_string_lossy()),
                packages::WINE.fix()
            );
            failed(NAME, "Wine is installed, but its Notepad showed no window", &error, &fix)
        }
    };
    trial.supervisor.shut_down().await;
    check
}

fn failed(name: &'static str, what: &str, error: &Error, fix: &str) -> Check {
    let more_time = "On a slow or busy machine, allow more time: `diorama doctor --timeout-ms 300000`. Otherwise: ";
    let first = if error.code == Code::Timeout { more_time } else { "" };
    Check::failed(name, format!("{what}. {error}"), format!("{first}{fix}"))
}

/// One display, in a supervisor of its own, so that the caller's displays, ids and traces are not affected.
struct Trial<'a> {
    doctor: &'a Call,
    supervisor: Supervisor,
    caller: Caller,
}

impl<'a> Trial<'a> {
    /// No profile applies, so nothing of the caller's may decide what runs. That includes the working folder, in
    /// which Wine looks for a program first.
    fn new(doctor: &'a Call) -> Self {
        let caller = Caller { cwd: "/".into(), ..Caller::unrestricted() };
        Self { doctor, supervisor: Supervisor::with(doctor.supervisor.catalog(), Arc::default(), None), caller }
    }

    async fn call<O: Operation>(&self, arguments: Value) -> Result<()> {
        let tool = O::PROPERTIES.name;
        let mut arguments: Object = serde_json::from_value(arguments).or_fail(Code::Internal, tool)?;
        let time_left = self.doctor.timeout().deadline().saturating_duration_since(Instant::now());
        arguments.insert("timeout_ms".into(), millis(time_left).into());
        self.supervisor.call(&self.caller, tool, arguments).await.map(drop)
    }

    /// Runs `steps` until `doctor`'s deadline, and reports progress meanwhile.
    async fn run<T>(&self, activity: &str, steps: impl Future<Output = Result<T>>) -> Result<T> {
        let limit = self.doctor.timeout().length.as_secs();
        let report_progress = async {
            loop {
                if let Some(progress) = self.doctor.caller.progress {
                    progress(&format!("{activity} ({} s of at most {limit})", self.doctor.elapsed_ms() / 1000));
                }
                sleep(PROGRESS_INTERVAL).await;
            }
        };
        tokio::select! {
            biased;
            never = report_progress => never,
            outcome = timeout_at(self.doctor.timeout().deadline() + DIAGNOSTICS_GRACE_PERIOD, steps) => {
                outcome.unwrap_or_else(|_| Err(Code::Timeout.because(format!("It did not finish within {limit} s."))))
            }
        }
    }

    /// A display opens even if its bus does not start, so this needs a check of its own.
    async fn session_bus(&self) -> Result<Check> {
        const NAME: &str = "session bus";
        let address = self.supervisor.displays().find(None)?.processes.bus_address();
        let connected = async { zbus::connection::Builder::address(address.as_str())?.build().await };
        let Err(cause) = connected.await else { return Ok(Check::passed(NAME, "The display's bus answers")) };
        let detail = format!("The display's bus does not answer, so Linux apps expose no controls: {cause}");
        let user = Uid::effective();
        Ok(if User::from_uid(user).is_ok_and(|account| account.is_none()) {
            // Common in containers, where most apps run without a bus.
            Check::failed(NAME, detail, format!("dbus-daemon needs an account for user id {user} in /etc/passwd."))
                .optional()
        } else {
            let fix = "`DIORAMA_LOG=warn diorama doctor` shows dbus-daemon's output. Repair or reinstall it.";
            Check::failed(NAME, detail, fix.to_owned())
        })
    }
}

impl Drop for Trial<'_> {
    /// Closes the display of a call that was cancelled.
    fn drop(&mut self) {
        self.doctor.supervisor.displays().shut_down_later(self.supervisor.displays().clone());
    }
}
