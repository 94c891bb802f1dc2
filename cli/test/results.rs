//! Each scenario's result.

use std::collections::HashSet;
use std::time::Duration;

use diorama_supervisor::scenario::{Scenario, Verdict};
use diorama_supervisor::{IndexEntry, index_page};

const NAME_CHARACTERS: usize = 50;

pub struct Case {
    pub scenario: Scenario,
    pub report_name: String,
    /// `None` if the run was interrupted before this scenario started.
    pub run: Option<Run>,
}

pub struct Run {
    pub verdict: Verdict,
    pub duration: Duration,
    pub log: String,
    pub warnings: Vec<String>,
}

impl Case {
    pub fn has_passed(&self) -> bool {
        self.run.as_ref().is_some_and(|run| matches!(run.verdict, Verdict::Passed))
    }

    pub fn status(&self) -> &'static str {
        match &self.run {
            None => "skipped",
            Some(_) if self.has_passed() => "passed",
            Some(_) => "failed",
        }
    }

    pub fn duration(&self) -> Duration {
        self.run.as_ref().map(|run| run.duration).unwrap_or_default()
    }

    /// Each starts with the scenario's file.
    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.run.iter().flat_map(|run| &run.warnings);
        warnings.map(|warning| format!("{}: warning: {warning}", self.scenario.file.display())).collect()
    }

    /// Why it failed, after its file and line.
    pub fn failure(&self) -> Option<String> {
        match &self.run.as_ref()?.verdict {
            Verdict::Passed => None,
            Verdict::Failed { line, operation, error } => {
                Some(format!("{}: {operation}: {error}", self.scenario.place(*line)))
            }
            Verdict::Interrupted { line } => Some(format!("{}: interrupted here.", self.scenario.place(*line))),
        }
    }
}

/// Gives each scenario a unique file name, which is safe in a link and the same in every shard.
pub fn with_report_names(scenarios: Vec<Scenario>) -> Vec<(Scenario, String)> {
    let mut taken = HashSet::from(["index".to_owned()]);
    let name = |scenario: Scenario| {
        let stem = scenario.file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let safe = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
        let stem: String = stem.chars().take(NAME_CHARACTERS).map(safe).collect();
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number: usize| format!("{stem}-{number}")));
        let free = candidates.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default();
        (scenario, format!("{free}.html"))
    };
    scenarios.into_iter().map(name).collect()
}

pub fn summary(cases: &[Case], time: Duration) -> String {
    let count = |status| (cases.iter().filter(|case| case.status() == status).count(), status);
    let counts =
        ["passed", "failed", "skipped"].map(count).into_iter().filter(|&(count, it)| count > 0 || it == "passed");
    let mut counts: Vec<_> = counts.map(|(count, status)| format!("{count} {status}")).collect();
    let warned = cases.iter().filter(|case| !case.warnings().is_empty()).count();
    counts.extend((warned > 0).then(|| format!("{warned} with warnings")));
    format!("{} in {:.1} s", counts.join(", "), time.as_secs_f32())
}

pub fn index(cases: &[Case], summary: &str) -> String {
    let listed = cases.iter().map(|case| IndexEntry {
        name: &case.scenario.name,
        status: case.status(),
        duration: case.duration(),
        report: case.run.as_ref().map(|_| case.report_name.as_str()),
        message: case.failure().or_else(|| case.warnings().into_iter().next()),
    });
    index_page(summary, listed.collect())
}
