//! Expecting that an app runs, or how it has ended.

use std::fmt;

use diorama_display::ExpectedExit;
use diorama_error::{Code, Error, Result};
use diorama_process::App;
use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Checked;
use super::{goes_with, unmet};
use crate::call::Call;
use crate::operations::process::{await_exit, find_app};

#[derive(Deserialize, JsonSchema)]
pub(super) struct AppChecks {
    /// The app has ended with this Unix or Windows code.
    exit_code: Option<i64>,
    /// It runs and has not crashed, or has ended.
    running: Option<bool>,
    /// That app's id; the last one launched by default.
    app: Option<String>,
}

pub(super) struct AppCondition {
    app: Option<String>,
    state: AppState,
}

#[derive(Clone, Copy)]
enum AppState {
    Running,
    Ended,
    EndedWith(i64),
}

impl AppChecks {
    pub fn check(&self) -> Result<()> {
        if self.running == Some(true) && self.exit_code.is_some() {
            return Err(
                Code::InvalidArgument.because("`exit_code` says that the app has ended, so it cannot be `running`.")
            );
        }
        let has_condition = self.exit_code.is_some() || self.running.is_some();
        goes_with("`app`", self.app.is_some(), "`exit_code` or `running`", has_condition)
    }

    pub fn conditions(&self) -> Vec<AppCondition> {
        let running = self.running.map(|runs| if runs { AppState::Running } else { AppState::Ended });
        let state = self.exit_code.map(AppState::EndedWith).or(running);
        state.into_iter().map(|state| AppCondition { app: self.app.clone(), state }).collect()
    }
}

impl AppCondition {
    pub fn evaluate(&self, call: &Call) -> Result<Checked> {
        let (display, view) = (call.display()?, call.view()?);
        let app = self.app(call)?;
        if let AppState::EndedWith(code) = self.state {
            // A crash with this code must not end the wait, since the app may take a moment to go.
            view.also_expect_exit(ExpectedExit { app: Some(app.id), code });
        }
        if !app.running {
            display.expect_exit(app.id);
        }
        Ok(match self.state {
            AppState::Running if app.crashed => Checked::Never(self.mismatch(&app, "has crashed")),
            AppState::Running if app.running => Checked::Holds,
            _ if app.running => Checked::NotYet(self.mismatch(&app, "is still running")),
            AppState::Ended => Checked::Holds,
            AppState::EndedWith(code) if app.has_exit_code(code) => match &app.crash {
                Some(crash) if crash.leads_to(code) => {
                    view.accept_crash(&app);
                    Checked::Holds
                }
                Some(crash) if !view.excuses_crash(&app) => {
                    Checked::Never(self.mismatch(&app, &format!("has crashed: {crash}")))
                }
                _ => Checked::Holds,
            },
            _ => Checked::Never(self.mismatch(&app, &self.ending(&app))),
        })
    }

    /// A crash is noticed a moment before the end that it causes. If it was this app's, this waits for that end.
    pub async fn ends_by_crash(&self, call: &Call) -> Result<bool> {
        let app = self.app(call)?;
        Ok(app.crashed && await_exit(call, app.id).await.is_ok())
    }

    fn app(&self, call: &Call) -> Result<App> {
        match &self.app {
            Some(id) => find_app(call.display()?, id),
            None => {
                call.view()?.last_app().ok_or_else(|| Code::NotFound.because("No app was launched in this display."))
            }
        }
    }

    fn mismatch(&self, app: &App, state: &str) -> Error {
        unmet(self, format!("app {} {state}", app.id)).with("app", app)
    }

    fn ending(&self, app: &App) -> String {
        let Some(code) = app.describe_exit_code() else { return "ended with an unknown exit code".to_owned() };
        let reason = match self.state {
            AppState::EndedWith(0..=255) | AppState::Running | AppState::Ended => "",
            AppState::EndedWith(_) if app.windows_exit_code.is_none() => {
                " (a whole Windows exit code is known only where Wine is launched directly, and not by a script)"
            }
            AppState::EndedWith(wanted) if wanted % 256 == 0 && app.exit_code == Some(1) => {
                " (which is also what Wine makes of any multiple of 256)"
            }
            AppState::EndedWith(_) => "",
        };
        format!("ended with {code}{reason}")
    }
}

/// Completes a sentence that starts with "expect".
impl fmt::Display for AppCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.state {
            AppState::Running => f.write_str("the app to be running"),
            AppState::Ended => f.write_str("the app to have ended"),
            AppState::EndedWith(code @ 0x1_0000..) => write!(f, "exit code 0x{code:08X}"),
            AppState::EndedWith(code) => write!(f, "exit code {code}"),
        }
    }
}
