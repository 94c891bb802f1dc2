//! `doctor`: the static checks of [`crate::doctor`], then a trial on real displays.

mod trial;

use std::time::Duration;

use diorama_error::Result;
use diorama_process::wine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::call::{Call, Operation, Plan};
use crate::doctor::{Check, install_command, static_checks};
use crate::properties::{Effect, Group, Properties, WorksOn};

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
    /// One command for root that installs every package that is missing, Wine aside.
    #[serde(skip_serializing_if = "Option::is_none")]
    install: Option<String>,
}

impl Operation for Doctor {
    const PROPERTIES: Properties = Properties {
        // Closing the last display can add 4 s, and MCP clients give up after 60.
        timeout: Duration::from_secs(50),
        works_on: WorksOn::Machine,
        ..Properties::new("doctor", Group::Read, Effect::Reads, None)
    };

    type Reply = Report;

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        Ok(Plan::new("check this machine", async { Ok(report(call).await) }))
    }
}

/// A trial runs only if all before it has passed, since it would otherwise fail for a cause that is already reported.
async fn report(call: &Call) -> Report {
    let passes = |checks: &[Check]| checks.iter().all(|check| check.ok || check.optional);
    let mut checks = static_checks().await;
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
    let install = install_command(&mut checks);
    Report { ready, verdict, checks, install }
}
