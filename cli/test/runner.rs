//! Running one test, with its retries.

use std::path::PathBuf;

use diorama_mcp::Host;
use diorama_supervisor::scenario::{Outcome, Verdict};
use diorama_supervisor::{Caller, link_to_index, write_file};
use tokio_util::sync::CancellationToken;

use super::console::Console;
use super::results::{Attempt, INDEX, Status, Test, millis};
use super::suite::Planned;
use crate::print;

pub struct Runner {
    pub caller: Caller,
    pub console: Console,
    pub stop: CancellationToken,
    pub reports: Option<PathBuf>,
    pub retries: usize,
}

impl Runner {
    pub async fn run(&self, planned: &Planned) -> Test {
        let scenario = &planned.scenario;
        let mut test = Test {
            number: planned.number,
            name: planned.name.clone(),
            file: scenario.file.to_string_lossy().into_owned(),
            case: scenario.case.clone(),
            tags: scenario.tags.clone(),
            ..Test::default()
        };
        if self.stop.is_cancelled() {
            test.last.message = Some("The run was interrupted before this test.".to_owned());
            return test;
        }
        match &scenario.skip {
            Some(reason) => test.last.message = Some(reason.clone()),
            None => self.attempt_until_passed(planned, &mut test).await,
        }
        self.console.finish(&test);
        test
    }

    async fn attempt_until_passed(&self, planned: &Planned, test: &mut Test) {
        loop {
            let outcome = self.attempt(planned).await;
            [&mut test.name].into_iter().chain(&mut test.case).for_each(|text| *text = outcome.hide_secrets(text));
            let Outcome { verdict, duration, report, warnings, .. } = outcome;
            let (status, line, code) = match &verdict {
                Verdict::Passed if test.retried.is_empty() => (Status::Passed, None, None),
                Verdict::Passed => (Status::Flaky, None, None),
                Verdict::Failed { at, error, .. } => (Status::Failed, Some(at.line), Some(error.code.name())),
                Verdict::Interrupted { at } => (Status::Error, Some(at.line), None),
            };
            let is_last = status != Status::Failed || test.retried.len() == self.retries || self.stop.is_cancelled();
            let suffix = if is_last { String::new() } else { format!(".attempt-{}", test.retried.len() + 1) };
            let (name, mut written) = (format!("{}{suffix}.html", planned.report_stem), None);
            if let Some(folder) = &self.reports {
                let outcome = write_file(&folder.join(&name), link_to_index(report.html().into(), INDEX)).await;
                written = outcome.inspect_err(print::report_error).ok().map(|()| name);
            }
            let (duration_ms, message, log) = (millis(duration), verdict.describe(), Some(report.log()));
            let attempt = Attempt { duration_ms, message, line, code, log, report: written };
            if is_last {
                test.warnings = warnings.iter().map(|warning| format!("{}: warning: {warning}", test.file)).collect();
                (test.status, test.last) = (status, attempt);
                return;
            }
            test.retried.push(attempt);
        }
    }

    /// A supervisor of its own keeps a scenario's steps, such as closing all displays, from reaching another's.
    async fn attempt(&self, Planned { scenario, name, .. }: &Planned) -> Outcome {
        let host = Host::new(self.caller.profile.clone());
        if self.reports.is_some() {
            host.supervisor.keep_last_frames();
        }
        let line = self.console.begin(name, scenario.step_count());
        let outcome = scenario.replay(&host.supervisor, &self.caller, &self.stop, |step| line.show(&step)).await;
        host.shut_down().await;
        outcome
    }
}
