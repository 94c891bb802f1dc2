//! Scenarios: files of steps that replay without a model.
//!
//! `load` makes a scenario of each case of a file's matrix, and `expand` makes its tree of steps, checking each with
//! what is known by then. `replay` walks that tree, and fills each step in again with the values that have been saved.

mod arguments;
mod baselines;
mod exits;
mod expand;
mod fingerprint;
mod flow;
mod load;
mod matrix;
mod outline;
mod perform;
mod permissions;
mod replay;
mod schema;
mod source;
mod step;
#[cfg(test)]
mod tests;
mod variables;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use crate::secrets::Secrets;
use step::Step;
use variables::Scope;

pub use crate::scenario_format::is_name;
pub(crate) use arguments::parse_arguments;
pub use fingerprint::fingerprint;
pub use load::Loader;
pub use permissions::PermissionCheck;
pub use replay::{Outcome, Progress, Verdict};
pub use schema::schema;
pub use source::Location;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// What `expect: {screenshot}` does.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Baselines {
    #[default]
    Compare,
    Update,
}

/// What the command line says about all the files of a suite.
#[derive(Clone, Default)]
pub struct Options {
    pub baselines: Baselines,
    /// They beat a file's own variables.
    pub variables: BTreeMap<String, String>,
    /// If there are any, only scenarios with one of them are loaded.
    pub tags: Vec<String>,
    /// In place of each file's width and height.
    pub size: Option<(u32, u32)>,
    /// In place of each file's `timeout_ms`.
    pub timeout: Option<Duration>,
}

/// One test: a file, or one case of its matrix. It has passed every check that needs no display.
pub struct Scenario {
    /// As the user named it.
    pub file: PathBuf,
    pub name: String,
    /// The variables of its case of the matrix, as in `EDITION=Basic, LANG=de`.
    pub case: Option<String>,
    pub tags: Vec<String>,
    /// Why it is left out. It then has no steps.
    pub skip: Option<String>,
    timeout: Duration,
    allows_crash: bool,
    baselines: Baselines,
    scope: Scope,
    /// The first opens the display.
    steps: Vec<Step>,
    after: Vec<Step>,
    secrets: Secrets,
    /// The saved variables that some step uses as a secret.
    secret_saves: BTreeSet<String>,
    /// The hashes of its file and of those that it includes.
    digests: Vec<u64>,
}

#[derive(Clone, Debug)]
struct LineError {
    line: usize,
    message: String,
}

impl Scenario {
    /// With those of included files, and each repeated step once.
    pub fn step_count(&self) -> usize {
        self.after.last().or(self.steps.last()).map_or(0, |last| last.end - 1)
    }
}
