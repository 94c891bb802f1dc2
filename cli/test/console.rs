//! A suite's progress and summary. A terminal also gets a line for each running scenario; a CI log gets none.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use diorama_supervisor::scenario::{Progress, Scenario};
use indicatif::{MultiProgress, ProgressBar};

use super::results::Case;
use crate::print::{out, sanitize};

pub struct Console {
    running: MultiProgress,
    finished: AtomicUsize,
    total: usize,
}

pub struct Line {
    bar: ProgressBar,
    name: String,
    steps: usize,
}

impl Line {
    pub fn show(&self, Progress { number, operation }: &Progress) {
        self.bar.set_message(format!("{}: step {number} of {}, {operation}", self.name, self.steps));
    }
}

impl Console {
    pub fn new(total: usize) -> Self {
        Self { running: MultiProgress::new(), finished: AtomicUsize::new(0), total }
    }

    pub fn begin(&self, scenario: &Scenario) -> Line {
        let bar = self.running.add(ProgressBar::new_spinner());
        Line { bar, name: sanitize(&scenario.name), steps: scenario.step_count() }
    }

    pub fn finish(&self, line: Line, case: &Case) {
        line.bar.finish_and_clear();
        let (number, time) = (self.finished.fetch_add(1, Ordering::Relaxed) + 1, case.duration().as_secs_f32());
        let (status, file) = (case.status(), case.scenario.file.display());
        let text = format!("[{number}/{}] {status}  {} ({file}, {time:.1} s)\n", self.total, line.name);
        self.running.suspend(|| out(sanitize(&text)));
    }

    pub fn summarize(&self, cases: &[Case], summary: &str, reports: Option<&Path>) {
        cases.iter().flat_map(Case::warnings).for_each(|warning| out(sanitize(&format!("\n{warning}\n"))));
        for (case, failure) in cases.iter().filter_map(|case| Some((case, case.failure()?))) {
            let report = reports.map(|folder| format!("  Report: {}\n", folder.join(&case.report_name).display()));
            out(sanitize(&format!("\n{failure}\n{}", report.unwrap_or_default())));
        }
        out(format_args!("\n{summary}\n"));
        if let Some(folder) = reports {
            out(format_args!("Report: {}\n", folder.join("index.html").display()));
        }
    }
}
