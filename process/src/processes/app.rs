//! An app, as replies show it.

use std::fmt;
use std::str::FromStr;

use diorama_error::{Code, Error, Result};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::crash::{Crash, is_windows_code};

/// Written as `a1`.
#[derive(Clone, Copy, Debug, Eq, Hash, JsonSchema, Ord, PartialEq, PartialOrd)]
#[schemars(with = "String")]
pub struct AppId(pub u32);

impl fmt::Display for AppId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a{}", self.0)
    }
}

impl FromStr for AppId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = text.strip_prefix('a').and_then(|number| number.parse().ok());
        let wrong =
            || Code::InvalidArgument.because(format!("{text:?} is not an app id such as \"a1\". `apps` lists them."));
        number.map(Self).ok_or_else(wrong)
    }
}

impl Serialize for AppId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A program that was launched.
#[derive(Clone, Debug, JsonSchema, Serialize)]
pub struct App {
    pub id: AppId,
    pub command: String,
    pub pid: u32,
    /// True until the launched process and all its descendants have ended, Wine's services aside.
    pub running: bool,
    /// The launched process's own, or 128 + a signal. Its children may still be running.
    pub exit_code: Option<i32>,
    /// All 32 bits of a Windows program's exit code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub windows_exit_code: Option<u32>,
    /// True after a fatal signal, also in a child that owns a window, or an unhandled exception under Wine.
    pub crashed: bool,
    /// The signal or the exception.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
}

impl App {
    /// One that has just started.
    pub fn new(id: AppId, command: String, pid: u32) -> Self {
        Self { id, command, pid, running: true, exit_code: None, windows_exit_code: None, crashed: false, crash: None }
    }

    /// Whether this is its exit code, or its Windows exit code.
    pub fn has_exit_code(&self, code: i64) -> bool {
        self.exit_code.map(i64::from) == Some(code)
            || self.windows_exit_code.is_some_and(|it| is_windows_code(code, it))
    }

    /// Its exit code for a message, with the Windows one where that differs.
    pub fn describe_exit_code(&self) -> Option<String> {
        let code = self.exit_code?;
        Some(match self.windows_exit_code {
            Some(whole @ 0x1_0000..) => format!("{code} (Windows exit code 0x{whole:08X})"),
            Some(whole @ 0x100..) => format!("{code} (Windows exit code {whole})"),
            _ => code.to_string(),
        })
    }

    pub fn awaits_backtrace(&self) -> bool {
        self.crash.as_ref().is_some_and(|crash| crash.awaits_backtrace)
    }
}
