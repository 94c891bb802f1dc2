//! The results of a run, as `results.json` holds them. The pytest plugin writes that file too.

use std::time::Duration;

use diorama_supervisor::{IndexEntry, index_page};
use serde::{Deserialize, Serialize};

pub const FILE: &str = "results.json";
pub const INDEX: &str = "index.html";
pub const VERSION: u32 = 1;

/// One shard of one suite.
#[derive(Deserialize, Serialize)]
pub struct Results {
    pub version: u32,
    pub suite: String,
    /// The same in all shards of the same tests.
    pub fingerprint: String,
    /// From 1.
    pub shard: usize,
    pub shards: usize,
    /// How many tests all shards have together.
    pub total: usize,
    pub duration_ms: u64,
    #[serde(default)]
    pub interrupted: bool,
    pub tests: Vec<Test>,
}

#[derive(Clone, Copy, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    /// It passed on a retry.
    Flaky,
    Failed,
    /// It did not get to a verdict.
    Error,
    #[default]
    Skipped,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Test {
    /// Its place among the tests of all shards, from 1.
    pub number: usize,
    pub name: String,
    pub file: String,
    /// The variables of its case of a matrix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub status: Status,
    #[serde(flatten)]
    pub last: Attempt,
    /// The attempts before the last, which all failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub retried: Vec<Attempt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// More files beside the report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Attempt {
    pub duration_ms: u64,
    /// Why it failed or was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// A path from the folder of the results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
}

pub fn millis(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Flaky => "flaky",
            Self::Failed | Self::Error => "failed",
            Self::Skipped => "skipped",
        }
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Error)
    }
}

impl Test {
    /// A failure of `command` itself, in the form of a test so that CI services show it.
    pub fn error(number: usize, title: &str, command: &str, message: &str) -> Self {
        Self {
            number,
            name: format!("{title} ({number})"),
            file: command.to_owned(),
            status: Status::Error,
            last: Attempt { message: Some(message.to_owned()), ..Attempt::default() },
            ..Self::default()
        }
    }

    /// Of all its attempts.
    pub fn duration(&self) -> Duration {
        let attempts = self.retried.iter().chain([&self.last]);
        Duration::from_millis(attempts.map(|attempt| attempt.duration_ms).fold(0, u64::saturating_add))
    }

    /// The attempt that explains why it failed or is flaky.
    pub fn failure(&self) -> Option<&Attempt> {
        match self.status {
            Status::Failed | Status::Error => Some(&self.last),
            Status::Flaky => self.retried.last().or(Some(&self.last)),
            Status::Passed | Status::Skipped => None,
        }
    }
}

/// The tests of one suite, from all of its shards.
pub struct Suite {
    pub name: String,
    pub duration: Duration,
    pub tests: Vec<Test>,
}

pub fn tests(suites: &[Suite]) -> impl Iterator<Item = &Test> {
    suites.iter().flat_map(|suite| &suite.tests)
}

/// The suites are taken to have run side by side.
pub fn duration(suites: &[Suite]) -> Duration {
    suites.iter().map(|suite| suite.duration).max().unwrap_or_default()
}

pub fn summary(suites: &[Suite]) -> String {
    let count = |label| (tests(suites).filter(|test| test.status.label() == label).count(), label);
    let counts = ["passed", "flaky", "failed", "skipped"].map(count).into_iter();
    let counts = counts.filter(|&(count, label)| count > 0 || label == "passed");
    let mut counts: Vec<_> = counts.map(|(count, label)| format!("{count} {label}")).collect();
    let warned = tests(suites).filter(|test| !test.warnings.is_empty()).count();
    counts.extend((warned > 0).then(|| format!("{warned} with warnings")));
    format!("{} in {:.1} s", counts.join(", "), duration(suites).as_secs_f32())
}

pub fn index(suites: &[Suite]) -> String {
    let mut entries = Vec::new();
    for (suite, test) in suites.iter().flat_map(|suite| suite.tests.iter().map(move |test| (suite, test))) {
        let details = [Some(&suite.name).filter(|_| suites.len() > 1), Some(&test.file), test.case.as_ref()];
        let earlier = test.retried.iter().filter_map(|attempt| attempt.report.as_ref());
        entries.push(IndexEntry {
            name: &test.name,
            status: test.status.label(),
            duration: test.duration(),
            details: details.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" · "),
            report: test.last.report.as_deref(),
            attachments: earlier.chain(&test.attachments).map(String::as_str).collect(),
            message: test.failure().unwrap_or(&test.last).message.as_ref().or(test.warnings.first()).cloned(),
        });
    }
    index_page(&summary(suites), entries)
}
