//! Expecting how an app has ended.

use std::fmt;

use diorama_error::{Code, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Checked;
use super::{goes_with, unmet};
use crate::call::Call;
use crate::operations::process::find_app;

#[derive(Deserialize, JsonSchema)]
pub(super) struct AppChecks {
    /// The app has ended with this code.
    exit_code: Option<i32>,
    /// That app's id; the last one launched by default.
    app: Option<String>,
}

pub(super) struct AppCondition {
    app: Option<String>,
    code: i32,
}

impl AppChecks {
    pub fn check(&self) -> Result<()> {
        goes_with("`app`", self.app.is_some(), "`exit_code`", self.exit_code.is_some())
    }

    pub fn conditions(&self) -> Vec<AppCondition> {
        self.exit_code.iter().map(|&code| AppCondition { app: self.app.clone(), code }).collect()
    }
}

impl AppCondition {
    pub fn evaluate(&self, call: &Call) -> Result<Checked> {
        let display = call.display()?;
        let app = match &self.app {
            Some(id) => find_app(display, id)?,
            None => call
                .view()?
                .last_app()
                .ok_or_else(|| Code::NotFound.because("No app was launched, so there is no exit code."))?,
        };
        if app.running {
            return Ok(Checked::NotYet(unmet(self, format!("app {} is still running", app.id)).with("app", app)));
        }
        display.expect_exit(app.id);
        Ok(match app.exit_code {
            Some(actual) if actual == self.code => Checked::Holds,
            Some(actual) => Checked::Never(unmet(self, format!("app {} ended with {actual}", app.id)).with("app", app)),
            None => Checked::Never(unmet(self, format!("that of app {} is unknown", app.id)).with("app", app)),
        })
    }
}

/// Completes a sentence that starts with "expect".
impl fmt::Display for AppCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit code {}", self.code)
    }
}
