//! `launch`.

use std::collections::BTreeMap;

use diorama_compositor::{Window, WindowId};
use diorama_error::{Code, Result};
use diorama_process::{App, AppId, ShellChoice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{await_exit, check_env, describe_command, find_app, working_folder};
use crate::call::{Call, HostPath, Operation, Plan};
use crate::properties::{Effect, Group, Properties, WAIT_TIMEOUT};

/// Start another program in an open display. Answers as soon as it has started, unless `wait_for` says otherwise.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Launch {
    /// A name on PATH, or a path. No shell is involved.
    app: String,
    /// A leading ~ is the display's home.
    #[serde(default)]
    args: Vec<String>,
    /// Variables on top of the display's.
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// The working folder.
    cwd: Option<HostPath>,
    /// Offer it only this protocol.
    shell: Option<ShellChoice>,
    /// Wait for its first window, or for its exit and output.
    wait_for: Option<WaitFor>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum WaitFor {
    Window,
    Exit,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Launched {
    app: App,
    #[serde(skip_serializing_if = "Option::is_none")]
    window: Option<Window>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
}

impl Operation for Launch {
    const PROPERTIES: Properties = Properties {
        timeout: WAIT_TIMEOUT,
        starts_app: true,
        everyday: &["app", "args", "wait_for"],
        ..Properties::new("launch", Group::Process, Effect::Operates, Some("app"))
    };

    type Reply = Launched;

    fn check(&self) -> Result<()> {
        check_env(&self.env)
    }

    async fn plan(self, call: &Call) -> Result<Plan<'_, Self::Reply>> {
        let display = call.display()?;
        let Self { app, args, env, cwd, shell, wait_for } = self;
        call.policy.allow_command(&app, &args)?;
        let description = describe_command(&app, &args, &env);
        let launch = diorama_process::Launch { app, args, env, cwd: working_folder(call, cwd.as_ref())?, shell };
        Ok(Plan::new(description, async move {
            let earlier: Vec<_> = display.scene().await?.windows.iter().map(|window| window.id).collect();
            call.view()?.set_crashes_aside();
            let app = display.launch(launch).await?;
            let id = app.id;
            Ok(match wait_for {
                None => Launched { app, window: None, output: None },
                Some(WaitFor::Window) => {
                    let window = await_window(call, id, &earlier).await?;
                    Launched { app: display.processes.app(id).unwrap_or(app), window: Some(window), output: None }
                }
                Some(WaitFor::Exit) => {
                    let app = await_exit(call, id).await?;
                    let output = call.view()?.output(&app);
                    Launched { app, window: None, output: Some(output) }
                }
            })
        }))
    }
}

/// The first new window of the app. One that has ended may have handed its work to a copy that was already running.
async fn await_window(call: &Call, id: AppId, earlier: &[WindowId]) -> Result<Window> {
    let display = call.display()?;
    // Only this app's crash matters here, and not that of one which it replaces.
    let mut watch = call.view()?.watch_until(call.timeout().deadline());
    loop {
        let app = find_app(display, &id.to_string())?;
        let is_own = |window: &Window| !app.running || display.app_of(window).is_none_or(|owner| owner.id == id);
        let windows = display.scene().await?.windows;
        let others_run = !earlier.is_empty() || display.processes.apps().iter().any(|other| other.running);
        if app.crashed {
            return Err(call.view()?.crash_error(app).await);
        }
        if !app.running && (app.exit_code != Some(0) || !others_run) {
            return Err(call.view()?.early_exit_error(&app));
        }
        if let Some(window) = windows.into_iter().find(|window| !earlier.contains(&window.id) && is_own(window)) {
            return Ok(window);
        }
        if !watch.changed().await? {
            let message = format!("App {id} was started, but showed no window within {} ms.", call.timeout().millis());
            return Err(call.view()?.diagnose(Code::Timeout.because(message).with("app", app)).await);
        }
    }
}
