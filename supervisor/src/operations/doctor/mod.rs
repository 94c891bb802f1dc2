//! `doctor`: the static checks of [`crate::doctor`], then a trial on real displays.

mod trial;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::call::{Call, Plan};
use crate::definition::{Effect, Group, Operation};
use crate::doctor::{Check, examine};
use crate::processes::wine;

/// Check that this machine can run Diorama, with the fix for each fault. It types into a window on a display of its own
/// and, if Wine is installed, starts a Windows program, which can take 50 s.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Doctor {}

#[derive(Debug, JsonSchema, Serialize)]
pub(crate) struct Report {
    /// Whether a display was opened, typed into and read and, if Wine is installed, a Windows program ran.
    ready: bool,
    /// The same in a sentence, which says so if only Linux apps can run.
    verdict: &'static str,
    checks: Vec<Check>,
}

impl Operation for Doctor {
    const NAME: &'static str = "doctor";
    const GROUP: Option<Group> = Some(Group::Read);
    const EFFECT: Effect = Effect::Reads;
    const ON_DISPLAY: bool = false;
    /// Closing the last display can add 4 s, and MCP clients give up after 60.
    const TIMEOUT: Duration = Duration::from_secs(50);
    const MAIN: Option<&'static str> = None;

    type Reply = Report;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        Ok(Plan::new("check this machine", async { Ok(report(call).await) }))
    }
}

/// A trial runs only if all before it has passed, since it would otherwise fail for a cause that is already reported.
async fn report(call: &Call) -> Report {
    let passes = |checks: &[Check]| checks.iter().all(|check| check.ok || check.optional);
    let mut checks = examine().await;
    if passes(&checks) {
        checks.extend(trial::linux_app(call).await);
    }
    let wine = wine::loader();
    if let Some(wine) = wine.as_ref().filter(|_| passes(&checks)) {
        checks.push(trial::windows_program(call, wine).await);
    }
    let ready = passes(&checks);
    let verdict = match (ready, wine) {
        (false, _) => "Not ready.",
        (true, Some(_)) => "Ready.",
        (true, None) => "Ready for Linux apps. Windows programs need Wine, which is not installed.",
    };
    Report { ready, verdict, checks }
}
