//! Operations' arguments: their schemas, the ones that many share, and reading them as models and people send them.

mod lenient;
pub(crate) mod schema;
mod shared;

use std::time::Duration;

use diorama_error::{Code, Result};
pub(crate) use lenient::number;
pub use lenient::{MAX_JSON_VALUES, coerce, suggest};
pub(crate) use shared::Shared;

pub const MAX_TIMEOUT_MS: u64 = 86_400_000;
pub(crate) const MAX_SETTLE_MS: u64 = 60_000;

/// Rejects mutually exclusive arguments. Returns whether one of them was given.
pub(crate) fn at_most_one(choices: &[(&str, bool)]) -> Result<bool> {
    let mut given = choices.iter().filter(|(_, given)| *given).map(|(name, _)| name);
    match (given.next(), given.next()) {
        (Some(first), Some(second)) => {
            Err(Code::InvalidArgument.because(format!("Give {first} or {second}, not both.")))
        }
        (first, _) => Ok(first.is_some()),
    }
}

pub(crate) fn exactly_one(choices: &[(&str, bool)]) -> Result<()> {
    if at_most_one(choices)? {
        return Ok(());
    }
    let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
    Err(Code::InvalidArgument.because(format!("Give one of: {}.", names.join("; "))))
}

pub(crate) fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}

/// The default of an argument that is on unless turned off.
pub(crate) fn yes() -> bool {
    true
}
