//! Which of a display's crashes its caller knows of, and which it expects.

use std::collections::BTreeSet;

use diorama_process::{App, AppId};

/// An exit code that a caller is going to check.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct ExpectedExit {
    /// `None` stands for any app.
    pub app: Option<AppId>,
    pub code: i64,
}

#[derive(Default)]
pub(crate) struct CrashLog {
    /// Apps whose crash a reply or an error has reported.
    pub reported: BTreeSet<AppId>,
    /// Apps that had crashed before the latest launch.
    pub set_aside: BTreeSet<AppId>,
    /// Apps whose crash gave the exit code that the caller asked for.
    pub accepted: BTreeSet<AppId>,
    pub expected: Vec<ExpectedExit>,
    pub allows_all: bool,
}

impl CrashLog {
    pub fn is_unexpected(&self, app: &App) -> bool {
        let Some(crash) = &app.crash else { return false };
        let explains = |exit: &ExpectedExit| exit.app.is_none_or(|id| id == app.id) && crash.may_lead_to(exit.code);
        !(self.allows_all || self.accepted.contains(&app.id) || self.expected.iter().any(explains))
    }
}
