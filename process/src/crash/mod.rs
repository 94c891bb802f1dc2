//! What counts as a crash, and how it is described.

pub(crate) mod signal;
pub(crate) mod wine;

use std::fmt;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

/// A fatal signal, or an unhandled exception under Wine. A reply has only its cause.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(with = "String")]
pub struct Crash {
    cause: String,
    kind: Kind,
    /// Wine's debugger is still writing its report.
    pub awaits_backtrace: bool,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Signal(i32),
    /// With the exception's code, if that is known.
    Exception(Option<u32>),
}

impl Crash {
    /// Whether a process that crashes in this way ends with that exit code.
    pub fn leads_to(&self, exit_code: i64) -> bool {
        match self.kind {
            Kind::Signal(number) => exit_code == i64::from(signal::SIGNALLED + number),
            Kind::Exception(code) => code.is_some_and(|code| {
                // Wine exits with 1 where the low byte is 0.
                is_windows_code(exit_code, code) || exit_code == i64::from(code & 0xff).max(1)
            }),
        }
    }

    /// The same, but also true while Wine's debugger has yet to say which exception it was.
    pub fn may_lead_to(&self, exit_code: i64) -> bool {
        self.leads_to(exit_code)
            || self.awaits_backtrace && exit_code != 0 && matches!(self.kind, Kind::Exception(None))
    }

    /// Splits the crashed app's output into what came before Wine's report, and the backtrace in that.
    pub fn split_output<'a>(&self, output: &'a str) -> (&'a str, Option<&'a str>) {
        match self.kind {
            Kind::Signal(_) => (output, None),
            Kind::Exception(_) => wine::split_output(output),
        }
    }

    /// Takes from later evidence of the same crash what the first lacked.
    pub(crate) fn complete_with(&mut self, later: Self) {
        if matches!((self.kind, later.kind), (Kind::Exception(None), Kind::Exception(Some(_)))) {
            (self.cause, self.kind) = (later.cause, later.kind);
        }
    }
}

/// Windows programs show their exit codes both signed and unsigned.
pub(crate) fn is_windows_code(given: i64, code: u32) -> bool {
    given == i64::from(code) || given == i64::from(code.cast_signed())
}

impl fmt::Display for Crash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.cause)
    }
}

impl Serialize for Crash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
