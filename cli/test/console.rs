//! A suite's progress and summary. A terminal also gets a line for each running scenario; a CI log gets none.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use diorama_supervisor::scenario::Progress;
use indicatif::{MultiProgress, ProgressBar};

use super::results::{self, Status, Suite, Test};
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

impl Drop for Line {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Console {
    pub fn new(total: usize) -> Self {
        Self { running: MultiProgress::new(), finished: AtomicUsize::new(0), total }
    }

    pub fn begin(&self, name: &str, steps: usize) -> Line {
        Line { bar: self.running.add(ProgressBar::new_spinner()), name: sanitize(name), steps }
    }

    pub fn finish(&self, test: &Test) {
        let number = self.finished.fetch_add(1, Ordering::Relaxed) + 1;
        let remark = match (test.status, test.duration().as_secs_f32()) {
            (Status::Skipped, _) => test.last.message.clone().unwrap_or_default(),
            (_, time) if test.retried.is_empty() => format!("{time:.1} s"),
            (_, time) => format!("{time:.1} s, {} attempts", test.retried.len() + 1),
        };
        let (total, status, Test { name, file, .. }) = (self.total, test.status.label(), test);
        self.running.suspend(|| out(sanitize(&format!("[{number}/{total}] {status}  {name} ({file}, {remark})\n"))));
    }
}

pub fn summarize(suites: &[Suite], reports: Option<&Path>) {
    results::tests(suites).flat_map(|test| &test.warnings).for_each(|it| out(sanitize(&format!("\n{it}\n"))));
    for (test, failure) in results::tests(suites).filter_map(|test| Some((test, test.failure()?))) {
        let message = failure.message.as_deref().unwrap_or(&test.file);
        let report = reports.zip(failure.report.as_ref()).map(|(folder, report)| folder.join(report));
        let report = report.map(|report| format!("  Report: {}\n", report.display())).unwrap_or_default();
        let heading = if test.status == Status::Flaky { "Flaky, passed on a retry" } else { "Test" };
        out(sanitize(&format!("\n{message}\n  {heading}: {}\n{report}", test.name)));
    }
    out(format_args!("\n{}\n", results::summary(suites)));
    if let Some(folder) = reports {
        out(format_args!("Report: {}\n", folder.join(results::INDEX).display()));
    }
}
